//! What the user's prompt orders. Pasted text, questions and negated sentences order nothing.

use abide_core::check::CommitPart;
use abide_core::english::{Class, Clause, Force, clauses};
use abide_core::{Check, Enforcement, Rule, Verdict};

use super::foreign;
use super::order::Order;
use super::pasted::{Block, blocks, own_words};

/// A fenced block that is longer than this is pasted output, whatever stands before it.
const MAX_ORDERED_LINES: usize = 3;

/// Limit (turns): Commands that one prompt can order. Each costs a parse, and the rest do not count.
const MAX_COMMANDS: usize = 20;

/// The parts of a prompt that say, in the user's own voice, what to do.
pub(crate) struct Orders {
    orders: Vec<Order>,
    /// The user's own sentences, in lower case, for those that are not in English.
    own_words: String,
}

impl Orders {
    pub fn read(prompt: &str) -> Self {
        let text = own_words(prompt);
        let mut clauses = clauses(&text).into_iter().peekable();
        let (mut orders, mut lines, mut announces) = (Vec::<Order>::new(), 0, false);
        for block in blocks(prompt) {
            match block {
                Block::Own(line) => {
                    let own: Vec<Clause> =
                        std::iter::from_fn(|| clauses.next_if(|it| it.line == lines)).collect();
                    let count = orders.len();
                    orders.extend(own.iter().filter_map(|clause| Order::of(clause, &text)));
                    let ends_in_ban = own.last().is_some_and(|last| last.force == Force::Ban);
                    announces = line.ends_with(':') && orders.len() > count && !ends_in_ban;
                    lines += 1;
                }
                Block::Fenced(commands) if announces && commands.len() <= MAX_ORDERED_LINES => {
                    orders
                        .last_mut()
                        .into_iter()
                        .for_each(|order| order.add_block(&commands));
                }
                Block::Fenced(_) => {}
            }
        }
        Self {
            orders,
            own_words: text.to_lowercase(),
        }
    }

    /// The commands that the user quotes and tells the agent to run.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        let spans = self
            .orders
            .iter()
            .flat_map(|clause| clause.spans.iter().filter(|(at, _)| clause.orders(*at)));
        spans
            .map(|(_, command)| command.as_str())
            .take(MAX_COMMANDS)
    }

    /// Whether the user asks in plain words for the command of `verdict`: "run npm run dev", "force-push it".
    pub fn say_to_run(&self, rule: &Rule, verdict: &Verdict) -> bool {
        let command = verdict
            .excerpt
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        let pattern = verdict.detail.as_deref().unwrap_or_default().to_lowercase();
        let mut keys: Vec<&str> = pattern
            .split([' ', '-'])
            .filter(|word| word.starts_with(char::is_alphanumeric))
            .collect();
        // Nobody names the program when they say "commit" or "install it".
        keys.drain(..usize::from(keys.len() > 1));
        keys.truncate(keys.len() - usize::from(keys.len() > 1 && keys.ends_with(&["create"])));
        self.orders.iter().any(|clause| {
            let parts = clause.parts();
            let spells = |text: &str| {
                let starts = |at: &usize| {
                    clause.words[*at..]
                        .iter()
                        .take(text.split(' ').count())
                        .eq(text.split(' '))
                };
                clause.spans.is_empty()
                    && (0..clause.words.len())
                        .filter(starts)
                        .any(|at| clause.orders(at))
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
                        Class::Onto.has(pair[0])
                            && command_or_check_names(pair[1], &command, &check.pattern)
                    };
                    is_verb(&verb) && parts.windows(2).any(on_branch)
                }
                _ if rule.enforce == Enforcement::Ask => {
                    // "Add zod" asks for `npm install zod`.
                    let is_operand =
                        |word: &String| command.split(' ').skip(2).any(|it| it == word);
                    let adds = keys.iter().any(|key| matches!(*key, "install" | "add"))
                        && clause.starts_with(Class::WantsPackage)
                        && clause.words.iter().any(is_operand);
                    adds || spells(&pattern) || keys.last().is_some_and(|key| clause.asks_for(key))
                }
                _ => {
                    (keys.iter().any(is_verb) || parts.starts_with(&["do", "a"]))
                        && keys
                            .iter()
                            .all(|key| parts.contains(key) || *key == "commit")
                }
            };
            let flag = pattern
                .rsplit(' ')
                .next()
                .filter(|word| word.starts_with("--"));
            (named && !clause.is_figurative(&command))
                || spells(&command)
                || clause.says_to_use(&pattern)
                || flag.is_some_and(|flag| clause.says_to_use(flag))
        })
    }

    /// Whether the user orders the command by one of the phrases that the rule lists for it.
    pub fn use_its_phrase(&self, rule: &Rule, verdict: &Verdict) -> bool {
        let command = verdict
            .excerpt
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        let takes_object =
            |clause: &Order| rule.enforce == Enforcement::Ask && !clause.is_figurative(&command);
        rule.asked.iter().any(|phrase| {
            self.orders
                .iter()
                .any(|clause| clause.echoes(phrase, takes_object(clause)))
                || foreign::orders(&self.own_words, phrase)
        })
    }

    /// Whether the user names the file of `verdict`, or a thing in its line such as a package.
    pub fn mention(&self, verdict: &Verdict) -> bool {
        let file = verdict.file.as_deref().unwrap_or_default().to_lowercase();
        let line = verdict
            .excerpt
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        let first_name = line
            .split(|c: char| !c.is_alphanumeric() && !"@/-_.".contains(c))
            .find(|it| it.len() > 2);
        let names = |word: &String| {
            Some(word.as_str()) == first_name
                || (word.contains(['.', '/'])
                    && format!("/{file}/").contains(&format!("/{}/", word.trim_matches('/'))))
                || file
                    .rsplit('/')
                    .next()
                    .and_then(|name| name.split('.').next())
                    == Some(word)
        };
        self.orders
            .iter()
            .any(|clause| clause.words.iter().any(names))
    }
}

fn command_or_check_names(branch: &str, command: &str, pattern: &str) -> bool {
    let has = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric())
            .any(|word| word.eq_ignore_ascii_case(branch))
    };
    let matches = || {
        pattern
            .split(['^', '$', '|', '(', ')', ':'])
            .any(|name| name.replace('\\', "") == branch)
    };
    !Class::Article.has(branch) && branch != "origin" && (has(command) || matches())
}
