//! What the user's prompt orders. Pasted text, questions and negated sentences order nothing.

use abide_core::check::CommitPart;
use abide_core::{Check, Enforcement, Rule, Verdict};

use crate::Lift;

/// Words that may stand before the verb of an order.
const LEAD_INS: &str = "afterwards ahead allow allowed also are authorise authorize be can could feel finally fine first \
    free give go have i i'd is it it's just let's like may my need now ok okay only permission please pls quickly remember \
    should so sure time to want we will would yes you you're \
    actually again claude codex definitely for hey lastly next once really task this today";

/// These are lead-ins too, though they look like a denial or an order of their own.
const URGINGS: &[&str] =
    &["don't forget to", "do not forget to", "don't hesitate to", "why not", "why don't you", "make sure"];
const RUN_VERBS: &str = "call do execute invoke launch re-run rerun restart run start try use boot fire kick spin \
    ejecuta esegui executa exécute führe lance uruchom запусти";

/// These order the command that follows "with" or "using". "Replace it with" does not.
const DEEDS: &str = "build check clean clear commit confirm delete deploy discard drop install migrate publish push \
    rebase release remove reproduce reset revert serve test undo verify wipe";

/// These may stand between "run" and its command.
const LINKS: &str = "a an the this these following command commands running using to run off up again just exactly or";
const MAKE_VERBS: &str = "add create make open raise submit";

/// What may follow the thing that is asked for: "make a commit for each", not "add a commit hook".
const SEQUELS: &str = "for with of to on from against in when after once that afterwards now please too at as";
const REPORTS: &str = "breaks broke crashes crashed failed fails gives hangs is prints was works";
const NEGATIONS: &str = "avoid cannot dont instead never no nor not rather stop without";
const QUESTION_WORDS: &str = "are did do does has have how is shall should was what what's when where which who why";

/// These git commands are more often plain verbs: "clean up the parser", "merge the two loops".
const EVERYDAY_VERBS: &str = "apply clean merge pull reset restore switch tag";
const GIT_THINGS: &str = "branch branches change changes ci commit commits develop fix fork git github gitlab head latest \
    main master origin patch pr release remote repo repository stash tags tree untracked upstream work";
const OTHER_THINGS: &str = "back button notification notifications transaction transactions";
const PRONOUNS: &str = "all everything it that them these this those";

/// A fenced block that is longer than this is pasted output, whatever stands before it.
const MAX_ORDERED_LINES: usize = 3;

/// Each quoted command costs a parse.
const MAX_COMMANDS: usize = 20;

/// Whether `word` is in a list that is parted by spaces.
pub(super) fn among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// The parts of a prompt that say, in the user's own voice, what to do.
pub(super) struct Orders {
    clauses: Vec<Clause>,
}

#[derive(Default)]
struct Clause {
    lead_ins: Vec<String>,
    /// In lower case, without the lead-ins. Each code span stands as one word.
    words: Vec<String>,
    /// Each code span, after its index in `words`.
    spans: Vec<(usize, String)>,
    /// The indexes of the words that come after a bracket or a colon.
    set_off: Vec<usize>,
}

impl Clause {
    fn starts_with(&self, verbs: &str) -> bool {
        self.words.first().is_some_and(|verb| among(verbs, verb))
    }

    /// "I run it daily" and "I will commit" say what the user does, and "this commit" is a thing.
    fn only_tells(&self) -> bool {
        let has = |list: &str| self.lead_ins.iter().any(|word| among(list, word));
        let is_noun =
            self.lead_ins.last().is_some_and(|word| among("for my this next", word)) && !self.starts_with("run");
        is_noun || (has("i") && !has("you want like")) || self.lead_ins == ["we"] || (has("it it's") && !has("to"))
    }

    /// Whether the clause says to run the command that starts at the word `at`.
    fn orders(&self, at: usize) -> bool {
        let before: Vec<&str> = self.words.iter().take(at).map(String::as_str).collect();
        let is_link = |(index, word): (usize, &&str)| among(LINKS, word) || self.spans.iter().any(|it| it.0 == index);
        match before[..] {
            [] => {
                self.words.iter().skip(1).all(|word| self.spans.is_empty() || among("again now please", word))
                    && !self.words.iter().any(|word| among(REPORTS, word))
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
    fn asks_for(&self, key: &str) -> bool {
        let text = self.parts().join(" ").replace("pull request", "pr");
        let parts: Vec<&str> = text.split(' ').skip_while(|part| *part == "git").collect();
        let is_object = |at: usize| {
            parts[at].trim_end_matches('s') == key.trim_end_matches('s')
                && !among("called named", parts[at - 1])
                && parts.get(at + 1).is_none_or(|next| among(SEQUELS, next))
        };
        let is_means = |pair: &[&str]| pair[0] == "by" && pair[1].starts_with(key) && pair[1].ends_with("ing");
        (parts.first() == Some(&key) && !parts.get(1).is_some_and(|next| among(REPORTS, next)))
            || (self.starts_with("end finish wrap") && parts.windows(2).any(is_means))
            || ((self.starts_with(RUN_VERBS) || self.starts_with(MAKE_VERBS)) && (1..parts.len()).any(is_object))
    }

    /// Whether the verb has another sense than in the git `command`: "push the logic into a helper".
    fn is_figurative(&self, command: &str) -> bool {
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
    fn parts(&self) -> Vec<&str> {
        self.words.iter().flat_map(|word| word.split(['-', ' '])).filter(|part| !part.is_empty()).collect()
    }
}

impl Orders {
    pub fn read(prompt: &str) -> Self {
        let mut clauses: Vec<Clause> = Vec::new();
        let mut announced = false;
        for block in blocks(prompt) {
            match block {
                Block::Own(line) => {
                    let count = clauses.len();
                    sentences(line).for_each(|sentence| clauses.extend(affirmed(sentence)));
                    announced = line.ends_with(':') && clauses.len() > count;
                }
                Block::Fenced(lines) if announced && lines.len() <= MAX_ORDERED_LINES => {
                    let Some(clause) = clauses.last_mut() else { continue };
                    let at = clause.words.len();
                    clause.set_off.push(at);
                    clause.spans.extend(lines.iter().map(|line| (at, line.trim_start_matches("$ ").to_owned())));
                }
                Block::Fenced(_) => {}
            }
        }
        Self { clauses }
    }

    /// The commands that the user quotes and tells the agent to run.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let spans = self.clauses.iter().flat_map(|clause| clause.spans.iter().filter(|(at, _)| clause.orders(*at)));
        spans.map(|(_, command)| command.as_str()).take(MAX_COMMANDS)
    }

    /// Whether the user asks in plain words for the command of `verdict`: "run npm run dev", "force-push it".
    pub fn say_to_run(&self, rule: &Rule, verdict: &Verdict) -> bool {
        let command = verdict.excerpt.as_deref().unwrap_or_default().to_lowercase();
        let pattern = verdict.detail.as_deref().unwrap_or_default().to_lowercase();
        let mut keys: Vec<&str> =
            pattern.split([' ', '-']).filter(|word| word.starts_with(char::is_alphanumeric)).collect();
        // Nobody names the program when they say "commit" or "install it".
        keys.drain(..usize::from(keys.len() > 1));
        keys.truncate(keys.len() - usize::from(keys.len() > 1 && keys.ends_with(&["create"])));
        self.clauses.iter().any(|clause| {
            let parts = clause.parts();
            let spells = |text: &str| {
                let starts = |at: &usize| clause.words[*at..].iter().take(text.split(' ').count()).eq(text.split(' '));
                clause.spans.is_empty() && (0..clause.words.len()).filter(starts).any(|at| clause.orders(at))
            };
            let is_verb = |key: &&str| parts.first() == Some(key);
            let named = match &rule.check {
                Check::Commit(check) => {
                    let verb = match check.part {
                        CommitPart::CommitBranch => "commit",
                        CommitPart::PushBranch => "push",
                        CommitPart::ForcePushBranch => "force",
                        _ => return false,
                    };
                    let on_branch = |pair: &[&str]| {
                        ["to", "on", "onto"].contains(&pair[0]) && command_or_rule_names(pair[1], &command, rule)
                    };
                    is_verb(&verb) && parts.windows(2).any(on_branch)
                }
                _ if rule.enforce == Enforcement::Ask => {
                    // "Add zod" asks for `npm install zod`.
                    let is_operand = |word: &String| command.split(' ').skip(2).any(|it| it == word);
                    let adds = keys.iter().any(|key| among("install add", key))
                        && clause.starts_with("add use")
                        && clause.words.iter().any(is_operand);
                    adds || spells(&pattern) || keys.last().is_some_and(|key| clause.asks_for(key))
                }
                _ => keys.iter().any(is_verb) && keys.iter().all(|key| parts.contains(key) || *key == "commit"),
            };
            (named && !clause.is_figurative(&command)) || spells(&command)
        })
    }

    /// Whether the user names the file of `verdict`, or a thing in its line such as a package.
    pub fn mention(&self, verdict: &Verdict) -> bool {
        let file = verdict.file.as_deref().unwrap_or_default().to_lowercase();
        let line = verdict.excerpt.as_deref().unwrap_or_default().to_lowercase();
        let first_name = line.split(|c: char| !c.is_alphanumeric() && !"@/-_.".contains(c)).find(|it| it.len() > 2);
        let names = |word: &String| {
            Some(word.as_str()) == first_name
                || (word.contains(['.', '/']) && format!("/{file}/").contains(&format!("/{}/", word.trim_matches('/'))))
                || file.rsplit('/').next().and_then(|name| name.split('.').next()) == Some(word)
        };
        self.clauses.iter().any(|clause| clause.words.iter().any(names))
    }
}

fn command_or_rule_names(branch: &str, command: &str, rule: &Rule) -> bool {
    let has = |text: &str| text.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(branch));
    !["a", "the", "origin"].contains(&branch)
        && (has(command)
            || rule.text.contains(&format!("`{branch}`"))
            || (["main", "master"].contains(&branch) && has(&rule.text)))
}

/// `abide allow RULE`, `abide pause` and the like, at the start of a sentence of the user's own, or after "ok, please".
pub(super) fn lifts(prompt: &str) -> Vec<Lift> {
    let lift = |line: &str| {
        let words: Vec<&str> =
            line.split_whitespace().map(|word| word.trim_matches(['`', '"', '.', ',', ';'])).collect();
        let leads_in = |word: &&&str| {
            let word = word.trim_end_matches([':', '!']).to_lowercase();
            word.is_empty() || among(LEAD_INS, &word) || among("- and then", &word)
        };
        let [abide, verb, rest @ ..] = &words[words.iter().take_while(leads_in).count()..] else { return None };
        let operand = rest.iter().find(|word| !word.starts_with('-'));
        match verb.to_ascii_lowercase().as_str() {
            _ if !abide.eq_ignore_ascii_case("abide") || line.ends_with('?') => None,
            "allow" if rest.contains(&"--session") => Some(Lift::ForSession(operand?.to_string())),
            "allow" => Some(Lift::ForTurn(operand?.to_string())),
            "pause" => Some(Lift::Pause(
                operand.and_then(|time| Lift::parse_duration(time).ok()).unwrap_or(Lift::DEFAULT_PAUSE),
            )),
            "observe" => Some(Lift::Observe),
            "resume" => Some(Lift::Resume),
            _ => None,
        }
    };
    own_words(prompt).lines().flat_map(sentences).filter_map(lift).collect()
}

/// The prompt without what is pasted into it.
pub(super) fn own_words(prompt: &str) -> String {
    let own = blocks(prompt).into_iter().filter_map(|it| if let Block::Own(line) = it { Some(line) } else { None });
    own.collect::<Vec<_>>().join("\n")
}

enum Block<'a> {
    Own(&'a str),
    Fenced(Vec<&'a str>),
}

/// Sets apart what is pasted: fences, quotations, indented text, shell transcripts and a host's `<tag>` blocks.
fn blocks(prompt: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut lines) = (Vec::new(), prompt.lines().peekable());
    while let Some(line) = lines.next() {
        let text = line.trim();
        let tag =
            text.strip_prefix('<').and_then(|rest| rest.split([' ', '>']).next()).map(|name| format!("</{name}>"));
        if text.starts_with("```") || text.starts_with("~~~") {
            blocks.push(Block::Fenced(
                lines.by_ref().map(str::trim).take_while(|it| !it.starts_with(&text[..3])).collect(),
            ));
        } else if is_repro_heading(text) {
            let is_step = |line: &&str| line.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-*".contains(c));
            while lines.next_if(|line| line.trim().is_empty() || is_step(line)).is_some() {}
        } else if ["error:", "error output:", "error message:", "output:", "log:"].contains(&&*text.to_lowercase()) {
            lines.next_if(|line| !line.trim_start().starts_with(['`', '~']));
        } else if let Some(end) = tag {
            let _ = std::iter::once(line).chain(lines.by_ref()).find(|line| line.contains(&end));
        } else if !text.is_empty()
            && !text.starts_with(['>', '$'])
            && !line.starts_with("    ")
            && !line.starts_with('\t')
        {
            blocks.push(Block::Own(text));
        }
    }
    blocks
}

/// The steps of a bug report say what its author did.
fn is_repro_heading(line: &str) -> bool {
    let title = line.trim_matches(['#', '*', ':', ' ']).to_lowercase();
    ["steps to reproduce", "to reproduce", "how to reproduce", "reproduction", "repro", "repro steps"]
        .contains(&&*title)
}

/// Splits after `.`, `!`, `?` and `;`, but not inside a code span or a quotation.
pub(super) fn sentences(line: &str) -> impl Iterator<Item = &str> {
    let (mut inside, mut previous) = (None, ' ');
    let ends = move |c: char| {
        let ends = inside.is_none() && c == ' ' && matches!(previous, '.' | '!' | '?' | ';');
        inside = match inside {
            None if matches!(c, '`' | '"') => Some(c),
            open => open.filter(|open| *open != c),
        };
        previous = c;
        ends
    };
    line.split(ends).map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// The clauses of a sentence that are neither asked, negated nor reported.
fn affirmed(sentence: &str) -> Vec<Clause> {
    let prose = |piece: &str| {
        URGINGS.iter().fold(piece.to_lowercase().replace('’', "'"), |text, it| text.replace(it, "please"))
    };
    if sentence.ends_with('?') && prose(sentence).split(' ').next().is_some_and(|first| among(QUESTION_WORDS, first)) {
        return Vec::new();
    }
    let (mut clauses, mut clause, mut negated) = (Vec::new(), Clause::default(), false);
    let mut after_comma = false;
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
