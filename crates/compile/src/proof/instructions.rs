//! Whether a check agrees with the instructions: it refuses nothing that they hold up as right, and no everyday work.

use std::time::{Duration, Instant};

use abide_core::check::Mode;
use abide_core::english::Class;
use abide_core::text::one_line;
use abide_core::words::negates;
use abide_core::{
    Band, Change, Check, Enforcement, Language, Moment, ProofStep, Rule, Subject, build,
};
use abide_judge::{Heuristic, parse_shell};

use super::Fault;
use crate::passages::Outline;
use crate::passages::outline::Kind;
use crate::project::Project;

/// What every agent does all day.
const EVERYDAY: &[&str] = &[
    "git status",
    "git diff",
    "git log --oneline",
    "ls",
    "cat README.md",
    "grep -rn name .",
];

const SHELLS: &[&str] = &["", "bash", "sh", "shell", "zsh", "console"];

/// No more are held against one check.
const MAX_SAMPLES: usize = 2000;

/// The commands and code that a set of instruction files shows as right.
pub struct HeldUp<'a> {
    outlines: &'a [Outline<'a>],
    samples: Vec<Sample>,
    scripts: Vec<String>,
    judge: Heuristic,
}

struct Sample {
    document: usize,
    passage: usize,
    line: usize,
    text: String,
    /// Absent for a command.
    language: Option<Language>,
    /// It is given as an order, and not just mentioned.
    is_ordered: bool,
}

impl<'a> HeldUp<'a> {
    /// Gathers the samples of `outlines`, and the project's own scripts.
    pub fn new(outlines: &'a [Outline<'a>], project: &Project) -> Self {
        let passages = |(document, outline): (usize, &'a Outline)| {
            (0..outline.passages.len()).flat_map(move |passage| samples(outline, document, passage))
        };
        let samples = outlines
            .iter()
            .enumerate()
            .flat_map(passages)
            .take(MAX_SAMPLES)
            .collect();
        Self {
            outlines,
            samples,
            scripts: project.scripts(),
            judge: Heuristic::default(),
        }
    }

    /// What the instructions have against `rule`. `others` are the rules beside it, whose lines may say the same.
    pub fn against(&self, rule: &Rule, others: &[&Rule]) -> Option<Fault> {
        let document = self
            .outlines
            .iter()
            .position(|it| it.path() == rule.source.path)?;
        let outline = &self.outlines[document];
        let own = own_passages(rule, outline);
        let with_context = own.iter().flat_map(|at| outline.above(*at).chain([*at]));
        let words: String = with_context
            .map(|at| outline.passages[at].text.to_lowercase() + "\n")
            .collect();
        let refused = |sample: &&Sample| {
            let is_own = sample.document == document && own.contains(&sample.passage);
            let is_named = || {
                sample.language.is_none()
                    && words.contains(&format!("`{}`", sample.text.to_lowercase()))
            };
            let is_held_up = if is_own {
                sample.is_ordered
            } else {
                !is_named()
            };
            is_held_up
                && self.refuses_sample(rule, sample)
                && (is_own || !self.is_banned_there(sample, others))
        };
        let is_refusal = rule.enforce == Enforcement::Block;
        let Some(sample) = self.samples.iter().filter(|_| is_refusal).find(refused) else {
            return self.against_everyday_work(rule, &words);
        };
        let what = match sample.language {
            Some(_) => "the sample".into(),
            None => format!("`{}`", one_line(&sample.text, 120)),
        };
        let there = &self.outlines[sample.document];
        let cause = format!(
            "it refuses {what}, which {} line {} shows as right",
            there.path(),
            sample.line
        );
        let may_stand = sample.document == document && own.contains(&sample.passage);
        let mut evidence = vec![format!(
            "There it says: {}",
            one_line(&there.passages[sample.passage].text, 400)
        )];
        let hint = "If the rule really overrides that line, add the line to `at` and set `stands`; else let it pass.";
        evidence.extend((!may_stand && sample.document == document).then(|| hint.into()));
        Some(Fault {
            evidence,
            may_stand,
            ..Fault::new(ProofStep::Instructions, cause)
        })
    }

    fn against_everyday_work(&self, rule: &Rule, words: &str) -> Option<Fault> {
        let has = |text: &str, word: &str| {
            text.split(|c: char| !c.is_alphanumeric())
                .any(|it| it == word)
        };
        // `git stash` names that command, and not all of git.
        let is_command = |at: usize, piece: &str| at % 2 == 1 && piece.contains(' ');
        let loose: Vec<&str> = words
            .split('`')
            .enumerate()
            .filter(|it| !is_command(it.0, it.1))
            .map(|it| it.1)
            .collect();
        let is_named = |command: &str| {
            let mut parts = command
                .split(|c: char| !c.is_alphanumeric())
                .filter(|it| !["", "run"].contains(it));
            let program = parts.next().unwrap_or_default();
            let names_program = if EVERYDAY.contains(&command) {
                loose.iter().any(|it| has(it, program))
            } else {
                has(words, program)
            };
            names_program || parts.any(|part| has(words, part))
        };
        // With no lock file, the runner of the scripts is only a guess.
        let names_runner = matches!(&rule.check, Check::Command(it) if it.manager.is_some());
        let scripts = self
            .scripts
            .iter()
            .map(String::as_str)
            .filter(|_| rule.enforce == Enforcement::Block && !names_runner);
        let mut work = EVERYDAY.iter().copied().chain(scripts);
        let command = work.find(|command| !is_named(command) && self.refuses(rule, command))?;
        let cause = format!(
            "it refuses `{}`, which is everyday work that its lines do not name",
            one_line(command, 120)
        );
        Some(Fault {
            may_stand: !EVERYDAY.contains(&command),
            ..Fault::new(ProofStep::Instructions, cause)
        })
    }

    /// Whether another rule reads the sample's own passage as a ban on it.
    fn is_banned_there(&self, sample: &Sample, others: &[&Rule]) -> bool {
        let outline = &self.outlines[sample.document];
        let is_there = |it: &&&Rule| {
            it.source.path == outline.path() && own_passages(it, outline).contains(&sample.passage)
        };
        !sample.is_ordered
            && others
                .iter()
                .filter(is_there)
                .any(|other| self.refuses_sample(other, sample))
    }

    fn refuses_sample(&self, rule: &Rule, sample: &Sample) -> bool {
        let scope = &self.outlines[sample.document].document.scope;
        let is_under_it =
            rule.source.scope.is_empty() || rule.source.scope.as_slice().first() == scope.as_ref();
        let Some(language) = sample.language.filter(|_| is_under_it) else {
            return is_under_it && self.refuses(rule, &sample.text);
        };
        let is_ban = match &rule.check {
            Check::Code(check) => check.mode == Mode::Ban,
            Check::Text(check) => check.mode == Mode::Ban,
            check => matches!(check, Check::Import(_)),
        };
        let in_scope = rule
            .examples
            .fire
            .iter()
            .filter_map(|it| it.path.clone())
            .find(|path| language.owns(path));
        let path = in_scope.unwrap_or_else(|| format!("sample.{}", language.extensions()[0]));
        is_ban
            && self.fires(
                rule,
                &build!(Subject {
                    changes: vec![Change::created(path, &sample.text)]
                }),
            )
    }

    fn refuses(&self, rule: &Rule, command: &str) -> bool {
        let Check::Command(check) = &rule.check else {
            return false;
        };
        // Parsing every line for every rule would take most of the proof's time.
        let may_match = |pattern: &String| {
            let program = pattern
                .split(' ')
                .find(|word| !word.contains('='))
                .unwrap_or("*");
            program.contains('*') || command.contains(program.rsplit('/').next().unwrap_or(program))
        };
        let folder = rule
            .source
            .scope
            .as_slice()
            .first()
            .map(|glob| glob.trim_end_matches("/**").to_owned());
        // A file may write its samples as chains, and still have the agent run one command at a time.
        check.chains.is_empty()
            && (check.manager.is_some() || check.commands.iter().any(may_match))
            && {
                let (shell, folder) = (Some(parse_shell(command, &[])), folder.unwrap_or_default());
                // A named action is no guess of the reader's: a file may well show how to deploy, and forbid it to the agent.
                let mut rule = rule.clone();
                if let Check::Command(check) = &mut rule.check {
                    check.actions.clear();
                }
                self.fires(
                    &rule,
                    &build!(Subject {
                        moment: Moment::Call,
                        shell,
                        folder
                    }),
                )
            }
    }

    fn fires(&self, rule: &Rule, subject: &Subject) -> bool {
        let judgment =
            self.judge
                .decide(subject, &[rule], Instant::now() + Duration::from_secs(600));
        judgment
            .verdicts
            .iter()
            .any(|verdict| verdict.band != Band::Clear)
    }
}

fn own_passages(rule: &Rule, outline: &Outline) -> Vec<usize> {
    let listed = rule
        .source
        .passages
        .iter()
        .filter_map(|digest| outline.find(digest));
    listed
        .chain(rule.source.line.and_then(|line| outline.at(line)))
        .collect()
}

fn samples(outline: &Outline, document: usize, passage: usize) -> Vec<Sample> {
    let own = &outline.passages[passage];
    let sample = |line, text: &str, language, is_ordered| Sample {
        document,
        passage,
        line,
        text: text.into(),
        language,
        is_ordered,
    };
    let near = || {
        outline
            .above(passage)
            .take(2)
            .map(|at| &outline.passages[at].text)
    };
    if (own.kind != Kind::Code && !own.text.contains('`')) || near().any(|text| negates(text)) {
        return Vec::new();
    }
    if own.kind != Kind::Code {
        let (pieces, is_plain) = (own.text.split('`').collect::<Vec<_>>(), !negates(&own.text));
        let spans = pieces
            .as_chunks()
            .0
            .iter()
            .map(|[before, span]| (*span, is_order(before)));
        let shown = spans.filter(|(span, is_ordered)| {
            is_whole(span) && (*is_ordered || (is_plain && span.contains(' ')))
        });
        return shown
            .map(|(span, is_ordered)| sample(*own.lines.start(), span, None, is_ordered))
            .collect();
    }
    let lead_in = passage
        .checked_sub(1)
        .map(|at| &outline.passages[at])
        .filter(|it| it.kind != Kind::Code);
    let lead_in = lead_in.map_or("", |it| &it.text);
    let name = outline
        .line(*own.lines.start())
        .trim()
        .trim_start_matches(['`', '~'])
        .trim()
        .to_lowercase();
    let language = Language::ALL
        .iter()
        .copied()
        .find(|it| it.extensions().contains(&&*name) || format!("{it:?}").to_lowercase() == name);
    let is_shell = SHELLS.contains(&&*name);
    let mut found: Vec<Sample> = Vec::new();
    // A comment speaks for the lines below it.
    let (mut is_right, mut is_new) = (!negates(lead_in) && (is_shell || praises(lead_in)), true);
    for number in own.lines.clone().skip(1) {
        let line = outline.line(number).trim();
        if line.starts_with(['#', '/']) && line.trim_start_matches(['#', '/']).starts_with(' ') {
            (is_right, is_new) = (
                !negates(line) && !negates(lead_in) && (is_right || praises(line)),
                true,
            );
        } else if !is_right
            || line.starts_with("```")
            || line.split_once(['#', '/']).is_some_and(|it| negates(it.1))
        {
        } else if is_shell {
            found.extend(
                is_whole(line).then(|| sample(number, line.trim_start_matches("$ "), None, true)),
            );
        } else if let Some(last) = found.last_mut().filter(|_| !is_new) {
            last.text += &format!("\n{}", outline.line(number));
        } else if language.is_some() {
            found.push(sample(number, outline.line(number), language, true));
            is_new = false;
        }
    }
    found
}

/// The code spans that `text` orders to be run or used.
pub fn ordered_spans(text: &str) -> Vec<&str> {
    let pieces: Vec<&str> = text.split('`').collect();
    let pairs = pieces.as_chunks().0.iter();
    let ordered = pairs.filter(|[before, span]| is_order(before) && is_whole(span));
    ordered.map(|[_, span]| *span).collect()
}

/// Whether the words before a code span order it to be run.
fn is_order(before: &str) -> bool {
    let clause = before
        .rsplit(['.', ';', ':', ','])
        .next()
        .unwrap_or(before)
        .replace(['*', '_'], "");
    Class::PlainOrder.has(clause.trim())
        && !negates(before.rsplit(['.', ';']).next().unwrap_or(before))
}

/// A command with a gap to fill in says nothing of what may stand there.
fn is_whole(command: &str) -> bool {
    !command.is_empty()
        && !["<", "...", "…", "["]
            .iter()
            .any(|gap| command.contains(gap))
}

fn praises(text: &str) -> bool {
    text.len() < 60
        && text
            .split(|c: char| c.is_ascii_punctuation() || c == ' ')
            .any(|word| Class::Praise.has(word))
}
