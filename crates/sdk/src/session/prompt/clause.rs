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

/// These deny a fact and forbid nothing, so their force ends at a comma: "it isn't up, run it".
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
            [verb, ..] => {
                among(RUN_VERBS, verb) && (self.set_off.contains(&at) || before.iter().enumerate().skip(1).all(is_link))
            }
        }
    }

    /// Whether the clause asks for the thing `key`: "commit it", "make a commit", "open a PR".
    pub fn asks_for(&self, key: &str) -> bool {
        let text = self.parts().join(" ").replace("pull request", "pr");
        let parts: Vec<&str> = text.split(' ').skip_while(|part| *part == "git").collect();
        let is_object = |at: usize| {
            parts[at].trim_end_matches('s') == key.trim_end_matches('s')
                && !among("called named", parts[at - 1])
                && parts.get(at + 1).is_none_or(|next| among(SEQUELS, next))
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

    /// The words, with `force-push` as two.
    pub fn parts(&self) -> Vec<&str> {
        self.words.iter().flat_map(|word| word.split(['-', ' '])).filter(|part| !part.is_empty()).collect()
    }
}

/// The clauses of a sentence that are neither asked, negated nor reported.
pub(super) fn affirmed(sentence: &str) -> Vec<Clause> {
    let prose = |piece: &str| {
        IDIOMS.iter().fold(piece.to_lowercase().replace('’', "'"), |text, (idiom, sense)| text.replace(idiom, sense))
    };
    if sentence.ends_with('?') && prose(sentence).split(' ').next().is_some_and(|first| among(QUESTION_WORDS, first)) {
        return Vec::new();
    }
    let (mut clauses, mut clause, mut negated) = (Vec::new(), Clause::default(), false);
    let (mut after_comma, mut is_fact) = (false, false);
    for (index, piece) in sentence.split('`').enumerate() {
        if index % 2 == 1 {
            if !negated {
                clause.spans.push((clause.words.len(), piece.to_owned()));
                clause.words.push(piece.to_lowercase());
            }
            continue;
        }
        for raw in prose(piece).split_whitespace() {
            let word = raw.trim_end_matches(['.', ',', '!', '?', ';', ':']).trim_matches(['"', '\'', '*', '(', ')']);
            let opens = among("and & then but -", word);
            if !negated || among("don't never not", word) {
                is_fact = among(DENIED_FACTS, word);
            }
            negated &= !(is_fact && after_comma && !among("or nor", word));
            negated = (negated && !among("but just then", word) && !(word == "only" && after_comma))
                || among(NEGATIONS, word) && !raw.ends_with(',')
                || word.ends_with("n't")
                || among("says said prints printed", word);
            clause.set_off.extend(raw.starts_with('(').then_some(clause.words.len()));
            if !negated && !opens && !word.is_empty() {
                let leads_in = clause.words.is_empty() && among(LEAD_INS, word);
                if leads_in { &mut clause.lead_ins } else { &mut clause.words }.push(word.to_owned());
            }
            clause.set_off.extend(raw.ends_with(':').then_some(clause.words.len()));
            after_comma = raw.ends_with(',');
            if opens || after_comma {
                clauses.push(std::mem::take(&mut clause));
            }
        }
    }
    clauses.push(clause);
    clauses.retain(|clause| !clause.words.is_empty() && !clause.only_tells());
    clauses
}
