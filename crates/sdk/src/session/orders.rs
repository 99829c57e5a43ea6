//! What the user's prompt orders. Pasted text, questions and negated sentences order nothing.

use abide_core::check::CommitPart;
use abide_core::{Check, Enforcement, Rule, Verdict};

use crate::Lift;

/// Words that may stand before the verb of an order.
const LEAD_INS: &[&str] = &[
    "afterwards",
    "ahead",
    "allowed",
    "also",
    "are",
    "can",
    "could",
    "feel",
    "finally",
    "first",
    "free",
    "go",
    "i",
    "i'd",
    "just",
    "let's",
    "like",
    "may",
    "need",
    "now",
    "ok",
    "okay",
    "please",
    "pls",
    "should",
    "so",
    "sure",
    "to",
    "want",
    "will",
    "would",
    "yes",
    "you",
    "you're",
];
const RUN_VERBS: &[&str] =
    &["call", "do", "execute", "invoke", "launch", "re-run", "rerun", "restart", "run", "start", "try", "use"];
const MAKE_VERBS: &[&str] = &["add", "create", "make", "open"];
const NEGATIONS: &[&str] =
    &["avoid", "cannot", "dont", "instead", "never", "no", "nor", "not", "rather", "stop", "without"];
const QUESTION_WORDS: &[&str] =
    &["did", "does", "how", "is", "shall", "should", "was", "what", "when", "where", "which", "who", "why"];

/// A fenced block that is longer than this is pasted output, whatever stands before it.
const MAX_ORDERED_LINES: usize = 3;

/// Each quoted command costs a parse.
const MAX_COMMANDS: usize = 20;

/// The parts of a prompt that say, in the user's own voice, what to do.
pub(super) struct Orders {
    clauses: Vec<Clause>,
}

#[derive(Default)]
struct Clause {
    /// In lower case, without the lead-ins. Each code span stands as one word.
    words: Vec<String>,
    spans: Vec<String>,
}

impl Clause {
    fn starts_with(&self, verbs: &[&str]) -> bool {
        self.words.first().is_some_and(|verb| verbs.contains(&verb.as_str()))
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
                    let commands = lines.iter().map(|line| line.trim_start_matches("$ ").to_owned());
                    clauses.last_mut().into_iter().for_each(|clause| clause.spans.extend(commands.clone()));
                }
                Block::Fenced(_) => {}
            }
        }
        Self { clauses }
    }

    /// The commands that the user quotes and tells the agent to run.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let orders =
            self.clauses.iter().filter(|it| it.starts_with(RUN_VERBS) || (it.words.len() == 1 && it.spans.len() == 1));
        orders.flat_map(|clause| &clause.spans).map(String::as_str).take(MAX_COMMANDS)
    }

    /// Whether the user asks in plain words for the command of `verdict`: "run npm run dev", "force-push it".
    pub fn say_to_run(&self, rule: &Rule, verdict: &Verdict) -> bool {
        let command = verdict.excerpt.as_deref().unwrap_or_default().to_lowercase();
        let pattern = verdict.detail.as_deref().unwrap_or_default().to_lowercase();
        let mut keys: Vec<&str> =
            pattern.split([' ', '-']).filter(|word| word.starts_with(char::is_alphanumeric)).collect();
        // Nobody names the program when they say "commit" or "install it".
        keys.drain(..usize::from(keys.len() > 1));
        self.clauses.iter().any(|clause| {
            let (parts, text) = (clause.parts(), format!("{} ", clause.words.join(" ")));
            let spelled =
                clause.spans.is_empty() && !command.is_empty() && format!(" {text}").contains(&format!(" {command} "));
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
                    let led =
                        keys.iter().any(is_verb) || clause.starts_with(RUN_VERBS) || clause.starts_with(MAKE_VERBS);
                    led && keys.last().is_some_and(|key| {
                        parts.iter().any(|part| part.trim_end_matches('s') == key.trim_end_matches('s'))
                    })
                }
                _ => keys.iter().any(is_verb) && keys.iter().all(|key| parts.contains(key) || *key == "commit"),
            };
            named || (spelled && (clause.starts_with(RUN_VERBS) || text.starts_with(&command)))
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
            LEAD_INS.contains(&word.as_str()) || ["", "-", "and", "fine", "then"].contains(&word.as_str())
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
    let (mut blocks, mut lines) = (Vec::new(), prompt.lines());
    while let Some(line) = lines.next() {
        let text = line.trim();
        let tag =
            text.strip_prefix('<').and_then(|rest| rest.split([' ', '>']).next()).map(|name| format!("</{name}>"));
        if text.starts_with("```") || text.starts_with("~~~") {
            blocks.push(Block::Fenced(
                lines.by_ref().map(str::trim).take_while(|it| !it.starts_with(&text[..3])).collect(),
            ));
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
    let first = sentence.split_whitespace().next().unwrap_or_default().to_lowercase();
    if sentence.ends_with('?') && QUESTION_WORDS.contains(&first.as_str()) {
        return Vec::new();
    }
    let (mut clauses, mut negated) = (vec![Clause::default()], false);
    for (index, piece) in sentence.split('`').enumerate() {
        if index % 2 == 1 {
            if let Some(clause) = clauses.last_mut().filter(|_| !negated) {
                clause.words.push(piece.to_lowercase());
                clause.spans.push(piece.to_owned());
            }
            continue;
        }
        for raw in piece.split_whitespace() {
            let word = raw.to_lowercase().replace('’', "'");
            let word = word.trim_end_matches(['.', ',', '!', '?', ';', ':']).trim_matches(['"', '*', '(', ')']);
            let opens = matches!(word, "and" | "then" | "but" | "-");
            negated = (negated && !matches!(word, "but" | "just" | "then"))
                || NEGATIONS.contains(&word) && !raw.ends_with(',')
                || word.ends_with("n't")
                || matches!(word, "says" | "said" | "prints" | "printed");
            if let Some(clause) = clauses.last_mut().filter(|_| !negated && !opens && !word.is_empty()) {
                if !clause.words.is_empty() || !LEAD_INS.contains(&word) {
                    clause.words.push(word.to_owned());
                }
            }
            if opens || raw.ends_with(',') {
                clauses.push(Clause::default());
            }
        }
    }
    clauses.retain(|clause| !clause.words.is_empty());
    clauses
}
