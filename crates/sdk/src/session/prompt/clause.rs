//! One clause of the user's, and whether it gives an order.

use super::among;

/// Words that may stand before the verb of an order.
pub(super) const LEAD_INS: &str = "afterwards ahead allow allowed also are authorise authorize be can could feel finally fine first \
    free give go have i i'd is it it's just let's like may my need now ok okay only permission please pls quickly remember \
    should so sure time to want we will would yes you you're \
    actually again claude codex definitely for hey lastly next once really task this today \
    am asking exception explicitly hereby i'm override permit telling";

/// Phrases that say something else than their words do, and what they come to.
const IDIOMS: &[(&str, &str)] = &[
    ("don't forget to", "please"),
    ("do not forget to", "please"),
    ("don't hesitate to", "please"),
    ("why not", "please"),
    ("why don't you", "please"),
    ("make sure", "please"),
    ("you mind running", "you run"),
    ("doesn't matter what", "whatever"),
    ("no matter what", "whatever"),
    ("go ahead with", "run"),
    ("proceed with", "run"),
    ("anything but", "not"),
    ("other than", "not"),
    (" so run", " then run"),
    (" so please", " then"),
    (" so just", " then"),
];
const RUN_VERBS: &str = "call do execute invoke launch re-run rerun restart run start try use boot fire kick spin \
    ejecuta esegui executa exécute führe lance uruchom запусти";

/// These order the command that follows "with" or "using". "Replace it with" does not.
const DEEDS: &str = "bring build check clean clear commit confirm delete deploy discard drop install migrate open preview publish push \
    rebase release remove reproduce reset revert serve test undo verify wipe";

/// These may stand between "run" and its command.
const LINKS: &str = "a an the this these following command commands running using to run off up again just exactly or";
const MAKE_VERBS: &str = "add create make open raise submit";

/// What may follow the thing that is asked for: "make a commit for each", not "add a commit hook".
const SEQUELS: &str = "for with of to on from against in when after once that afterwards now please too at as";
const REPORTS: &str = "breaks broke crashes crashed failed fails gives hangs is prints was works";
const NEGATIONS: &str = "avoid cannot dont except instead never no nor not rather stop without";

/// These deny a fact and forbid nothing: "it isn't up, run it".
const DENIED_FACTS: &str = "aren't can't couldn't didn't doesn't hasn't haven't isn't wasn't won't";
const QUESTION_WORDS: &str = "are did do does has have how is shall should was what what's when where which who why";

/// These git commands are more often plain verbs: "clean up the parser", "merge the two loops".
const EVERYDAY_VERBS: &str = "apply clean merge pull reset restore switch tag";
const GIT_THINGS: &str = "branch branches change changes ci commit commits develop fix fork git github gitlab head latest \
    main master origin patch pr release remote repo repository stash tags tree untracked upstream work";
const OTHER_THINGS: &str = "back button notification notifications transaction transactions";
const PRONOUNS: &str = "all everything it that them these this those";

#[derive(Default)]
pub(super) struct Clause {
    lead_ins: Vec<String>,
    /// In lower case, without the lead-ins. Each code span stands as one word.
    pub words: Vec<String>,
    /// Each code span, after its index in `words`.
    pub spans: Vec<(usize, String)>,
    /// The indexes of the words that come after a bracket or a colon.
    pub set_off: Vec<usize>,
}

impl Clause {
    pub fn starts_with(&self, verbs: &str) -> bool {
        self.words.first().is_some_and(|verb| among(verbs, verb))
    }

    /// "I run it daily" and "I will commit" say what the user does, and "this commit" is a thing.
    fn only_tells(&self) -> bool {
        let has = |list: &str| self.lead_ins.iter().any(|word| among(list, word));
        let is_noun =
            self.lead_ins.last().is_some_and(|word| among("for my this next", word)) && !self.starts_with("run");
        is_noun || (has("i i'm") && !has("you want like")) || self.lead_ins == ["we"] || (has("it it's") && !has("to"))
    }

    /// Whether the clause says to run the command that starts at the word `at`.
    pub fn orders(&self, at: usize) -> bool {
        let before: Vec<&str> = self.words.iter().take(at).map(String::as_str).collect();
        let is_link = |(index, word): (usize, &&str)| among(LINKS, word) || self.spans.iter().any(|it| it.0 == index);
        match before[..] {
            [] => {
                let mut rest = self.words.iter().skip(1).take_while(|word| !among("so to", word));
                rest.all(|word| self.spans.is_empty() || among("again now please", word))
                    && !self.words.iter().any(|word| among(REPORTS, word))
            }
            ["running" | "using"] => {
                matches!(&self.words[at..], [_, is, leave, ..] if is == "is" && among("allowed fine ok okay", leave))
            }
            [.., "by", "running"] => !among("the this that they he she", before[0]),
            [verb, .., "command" | "script"] => among(RUN_VERBS, verb),
            [verb, .., "with" | "using" | "via"] => among(RUN_VERBS, verb) || among(DEEDS, verb),
            ["after" | "once" | "before", .., last, "run"] => !among("i we you they to", last),
            [verb, .., "run"] if self.set_off.contains(&(at - 1)) => among(RUN_VERBS, verb) || among(DEEDS, verb),
            [verb, ..] => {
                among(RUN_VERBS, verb) && (self.set_off.contains(&at) || before.iter().enumerate().skip(1).all(is_link))
            }
        }
    }

    /// Whether the clause says to use `name` and gives it no operand of its own: "install it with sudo".
    pub fn says_to_use(&self, name: &str) -> bool {
        let name: Vec<&str> = name.split(' ').collect();
        let stands_at = |at: &usize| {
            let mut words = self.words[*at..].iter();
            words.by_ref().take(name.len()).eq(&name)
                && words.next().is_none_or(|next| among(SEQUELS, next) || among("again here this today", next))
        };
        self.spans.is_empty() && (1..self.words.len()).filter(stands_at).any(|at| self.orders(at))
    }

    /// Whether the clause starts with the order `phrase`, such as "start the server". With `takes_object`, a phrase of
    /// one word is a verb, which any object may follow.
    pub fn echoes(&self, phrase: &str, takes_object: bool) -> bool {
        fn stem(word: &str) -> Option<&str> {
            (!among("- a an do don't never new not the", word)).then(|| word.trim_end_matches(['e', 's']))
        }
        let phrase = prose(phrase);
        let deed: Vec<&str> = phrase.split_whitespace().filter_map(stem).collect();
        let is_verb = !phrase.contains(' ');
        let mut words = self.words.iter().filter_map(|word| stem(word));
        let may_follow = |next: &str| {
            SEQUELS.split(' ').chain(["called", "named"]).any(|it| stem(it) == Some(next))
                || (takes_object && is_verb && !self.words.iter().any(|word| among(REPORTS, word)))
        };
        !deed.is_empty() && words.by_ref().take(deed.len()).eq(deed) && words.next().is_none_or(may_follow)
    }

    /// Whether the clause asks for the thing `key`: "commit it", "make a commit", "open a PR".
    pub fn asks_for(&self, key: &str) -> bool {
        let text = self.parts().join(" ").replace("pull request", "pr");
        let parts: Vec<&str> = text.split(' ').skip_while(|part| *part == "git").collect();
        let is_object = |at: usize| {
            parts[at].trim_end_matches('s') == key.trim_end_matches('s')
                && !among("called named", parts[at - 1])
                && parts.get(at + 1).is_none_or(|next| among(SEQUELS, next) || *next == "server")
        };
        let is_means = |pair: &[&str]| pair[0] == "by" && pair[1].starts_with(key) && pair[1].ends_with("ing");
        // In "commit 4f2a9c1 broke it" the word is a noun.
        let is_hash = |word: &str| {
            word.len() > 5 && word.contains(char::is_numeric) && word.chars().all(|c| c.is_ascii_hexdigit())
        };
        let is_noun = parts.get(1).is_some_and(|next| among(REPORTS, next) || (key == "commit" && is_hash(next)));
        let is_roundabout = match parts[..] {
            // "When the tests pass commit it."
            ["after" | "if" | "when", .., before, verb, thing] if among(PRONOUNS, thing) => {
                verb == key && !among("i to we you they", before)
            }
            // "Get this committed."
            ["get", thing, done] => among(PRONOUNS, thing) && done.starts_with(key) && done.ends_with("ed"),
            // "Save it as a commit."
            ["put" | "save" | "split", .., "as" | "in" | "into", _, thing] => thing.trim_end_matches('s') == key,
            _ => false,
        };
        is_roundabout
            || (parts.first() == Some(&key) && !is_noun)
            || (self.starts_with("end finish wrap") && parts.windows(2).any(is_means))
            || ((self.starts_with(RUN_VERBS) || self.starts_with(MAKE_VERBS)) && (1..parts.len()).any(is_object))
    }

    /// Whether the verb has another sense than in the git `command`: "push the logic into a helper".
    pub fn is_figurative(&self, command: &str) -> bool {
        let Some((verb, rest)) = self.words.split_first().filter(|_| command.starts_with("git ")) else { return false };
        let is_of_git = |words: &[String]| {
            let is_given = |word: &str| command.split(' ').any(|it| it.trim_start_matches('-') == word);
            words.iter().any(|word| among(GIT_THINGS, word) || is_given(word))
        };
        let object = &rest[..rest.iter().position(|word| among(SEQUELS, word) && word != "that").unwrap_or(rest.len())];
        let is_bare = object.iter().all(|word| among(PRONOUNS, word));
        match rest.iter().position(|word| among("into onto down through", word)) {
            Some(at) if verb == "push" || among(EVERYDAY_VERBS, verb) => !is_of_git(&rest[at..]),
            _ if is_of_git(rest) => false,
            // "Commit to one approach."
            _ if is_bare => {
                verb == "commit" && matches!(rest, [to, one, _, ..] if to == "to" && among("a an one", one))
            }
            _ => {
                among(EVERYDAY_VERBS, verb)
                    || (verb == "push" && rest.get(object.len()).is_some_and(|word| word == "to"))
                    || (among("commit push", verb)
                        && object.iter().find(|it| !among("a the", it)).is_some_and(|it| among(OTHER_THINGS, it)))
            }
        }
    }

    /// The words, with `force-push` and `commit+push` as two.
    pub fn parts(&self) -> Vec<&str> {
        self.words.iter().flat_map(|word| word.split(['-', ' ', '+'])).filter(|part| !part.is_empty()).collect()
    }
}

/// How far a negation reaches. "But", "just" and "then" end any.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reach {
    /// It is part of a statement: "fix the login that doesn't work and commit".
    Clause,
    /// "No need to stage and commit", but "no more changes, commit".
    Comma,
    /// It forbids, or reports another's words: "don't stage, commit and push".
    Sentence,
}

impl Reach {
    /// The reach of `word`, if it negates what follows it in `clause`.
    fn of(word: &str, before_comma: bool, clause: &Clause) -> Option<Self> {
        let has = |list: &str| clause.lead_ins.iter().chain(&clause.words).any(|it| among(list, it));
        let is_first =
            clause.words.iter().all(|it| among("do try", it)) || clause.set_off.contains(&clause.words.len());
        let is_negation = among(NEGATIONS, word) || word.ends_with("n't");
        match word {
            // "Whatever the file says, run it."
            "says" | "said" if has("what whatever") => Some(Self::Comma),
            "avoid" | "never" | "says" | "said" | "prints" | "printed" => Some(Self::Sentence),
            // "No, run it", "if not, run it".
            _ if !is_negation || (before_comma && !has("do you")) => None,
            "stop" | "without" | "instead" => Some(Self::Clause),
            _ if has("you must should under") && !has("if") => Some(Self::Sentence),
            _ if !is_first => Some(Self::Clause),
            _ if among(DENIED_FACTS, word) || word == "no" => Some(Self::Comma),
            _ => Some(Self::Sentence),
        }
    }
}

/// Whether a sentence only asks. "Commit it, ok?" and "can you commit?" order.
pub(super) fn is_question(sentence: &str) -> bool {
    let text = prose(sentence);
    let is_tag = text.rsplit_once(", ").is_some_and(|(_, end)| ["ok?", "okay?", "will you?", "please?"].contains(&end));
    text.ends_with('?') && !is_tag && text.split(' ').next().is_some_and(|first| among(QUESTION_WORDS, first))
}

fn prose(text: &str) -> String {
    IDIOMS.iter().fold(text.to_lowercase().replace('’', "'"), |text, (idiom, sense)| text.replace(idiom, sense))
}

/// Whether a sentence opens with a ban.
pub(super) fn forbids(sentence: &str) -> bool {
    let text = prose(sentence);
    ["don't", "do not", "never", "avoid"].iter().any(|ban| text.trim_start_matches("please ").starts_with(ban))
}

/// The clauses of a sentence that are neither asked, negated nor reported.
pub(super) fn affirmed(sentence: &str) -> Vec<Clause> {
    if is_question(sentence) || ["only if i ", "only when i "].iter().any(|it| sentence.to_lowercase().contains(it)) {
        return Vec::new();
    }
    let (mut clauses, mut clause, mut negation) = (Vec::new(), Clause::default(), None);
    let (mut after_comma, mut after_and, mut commas) = (false, false, 0);
    for (index, piece) in sentence.split('`').enumerate() {
        if index % 2 == 1 {
            if negation.is_none() {
                clause.spans.push((clause.words.len(), piece.to_owned()));
                clause.words.push(piece.to_lowercase());
            }
            continue;
        }
        for raw in prose(piece).split_whitespace() {
            let word = raw.trim_end_matches(['.', ',', '!', '?', ';', ':']).trim_matches(['"', '\'', '*', '(', ')']);
            let opens = among("and & then but -", word);
            let has_ended = |reach: &mut Reach| match reach {
                _ if among("but just then", word) || (word == "only" && after_comma) => true,
                _ if opens || word.is_empty() || among("or nor", word) => false,
                Reach::Clause => after_comma || after_and,
                Reach::Comma => after_comma,
                // "Don't push, and commit it." A second comma would make it a list.
                Reach::Sentence => after_and && after_comma && commas == 1,
            };
            negation.take_if(has_ended);
            clause.set_off.extend(raw.starts_with('(').then_some(clause.words.len()));
            if let Some(reach) = Reach::of(word, raw.ends_with(','), &clause).filter(|it| Some(*it) > negation) {
                (negation, commas) = (Some(reach), 0);
            }
            if negation.is_none() && !opens && !word.is_empty() {
                let leads_in = clause.words.is_empty() && among(LEAD_INS, word);
                if leads_in { &mut clause.lead_ins } else { &mut clause.words }.push(word.to_owned());
            }
            clause.set_off.extend(raw.ends_with(':').then_some(clause.words.len()));
            (after_comma, after_and) = (raw.ends_with(',') || (opens && after_comma), opens);
            commas += usize::from(raw.ends_with(','));
            if opens || after_comma {
                clauses.push(std::mem::take(&mut clause));
            }
        }
    }
    clauses.push(clause);
    // "Do" is all that is left of "do not".
    clauses.retain(|clause| !clause.words.is_empty() && clause.words != ["do"] && !clause.only_tells());
    clauses
}
