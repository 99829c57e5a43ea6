//! A sentence word by word. Gates turn on small words that the grammar's phrases would hide.

use crate::passages::markdown::Passage;
use crate::readers::offline::grammar::Tag::{self, *};
use crate::readers::offline::grammar::{self, Place, Term};

/// A longer sentence is no gate.
const LONGEST: usize = 80;

/// The usual names of a project's tasks.
const TASKS: &str = "test tests check lint build verify validate fmt format typecheck analyze ci";

pub(super) struct Sentence<'a> {
    pub text: &'a str,
    pub line: usize,
    pub words: Vec<Word<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    /// A word with its hyphens, a sign, or the inside of a code span or quotation.
    pub text: &'a str,
    /// The term that it is part of.
    pub term: Term<'a>,
    /// It stands just after "run" or in a list that does, or before "must pass".
    pub is_run: bool,
}

/// Whether `word` is in a list that is parted by spaces.
pub(super) fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether `code` is a command by its own look, be its program known or not: `lein test`, `vendor/bin/phpunit`.
pub(super) fn is_command(code: &str) -> bool {
    let mut words = code.split_whitespace();
    let (program, task) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_name = program.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_./".contains(c));
    let is_tool = program.rsplit_once("bin/").is_some_and(|(_, name)| abide_judge::knows_program(name));
    let after_setting =
        code.split_once("=\"").filter(|(name, _)| !name.contains(|c: char| !c.is_ascii_uppercase() && c != '_'));
    crate::readers::offline::families::is_command(code)
        || (is_name && (is_tool || (among(TASKS, task) && !among("fn def func function mod class", program))))
        || after_setting.and_then(|(_, rest)| rest.split_once("\" ")).is_some_and(|(_, rest)| is_command(rest))
}

/// Whether `code` has the shape of a command: `dune runtest`, `tflint`. Any other lone word may name a task or an agent.
pub(super) fn can_be_command(code: &str) -> bool {
    let (program, rest) = code.split_once(' ').unwrap_or((code, ""));
    let is_name = program.starts_with(|c: char| c.is_ascii_lowercase())
        && program.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    let is_linter = program.ends_with("lint") && !program.contains('-');
    is_name && !among(TASKS, program) && !rest.contains(['(', '{', '=']) && (is_linter || !rest.is_empty())
}

/// Whether `code` can be a script, where the sentence says that it is run.
pub(super) fn is_script(code: &str) -> bool {
    let program = code.split(' ').next().unwrap_or_default();
    let name = program.rsplit('/').next().unwrap_or_default();
    let is_task =
        ["check", "lint", "verify", "validate", "ci", "run", "build", "gen"].iter().any(|it| name.starts_with(it))
            || (name == "test" && program.starts_with("script"));
    is_task && !program.starts_with('/') && program.contains('/') && !program.contains('*') && !program.ends_with(".md")
}

impl<'a> Word<'a> {
    /// A word that a heading lends to the sentence.
    pub fn implied(text: &'a str) -> Self {
        Self { text, term: Term::default(), is_run: false }
    }

    pub fn is(&self, list: &str) -> bool {
        let contracted = self.text.contains('’').then(|| self.text.replace('’', "'"));
        !self.term.is(Span | Quote) && among(list, contracted.as_deref().unwrap_or(self.text))
    }

    pub fn is_sign(&self) -> bool {
        !self.term.is(Span | Quote) && !self.text.contains(char::is_alphanumeric)
    }

    pub fn is_plain(&self) -> bool {
        !self.term.is(Span | Quote) && !self.is_sign()
    }

    pub fn is_command(&self) -> bool {
        let is_script = self.text.ends_with(".sh") && !self.text.contains(' ')
            || self.is_run && (is_script(self.text) || can_be_command(self.text));
        self.term.is(Span)
            && (is_script
                || is_command(self.text)
                || abide_judge::knows_program(self.text)
                || self.text.contains(" && "))
    }

    pub fn is_path(&self) -> bool {
        self.term.is(Tag::Path)
    }
}

pub(super) trait Words<'a> {
    fn has(&self, list: &str) -> bool;
    fn find(&self, list: &str) -> Option<usize>;
    /// The files that the words name.
    fn place(&self) -> Place;
}

impl<'a> Words<'a> for [Word<'a>] {
    fn has(&self, list: &str) -> bool {
        self.find(list).is_some()
    }

    fn find(&self, list: &str) -> Option<usize> {
        self.iter().position(|word| word.is(list))
    }

    fn place(&self) -> Place {
        let mut terms: Vec<Term<'a>> =
            self.iter().map(|word| word.term).filter(|term| term.is(Path | Kind | Tests)).collect();
        terms.dedup_by_key(|term| term.start);
        Place::gather(&terms)
    }
}

pub(super) fn sentences(passage: &Passage) -> Vec<Sentence<'_>> {
    let (text, terms) = (passage.text.as_str(), grammar::terms(&passage.text));
    let (mut line, mut counted, first) = (passage.line, 0, terms.first().map_or(0, |term| term.start));
    let sentence = |terms: &[Term<'_>]| {
        let last = terms[terms.len() - 1];
        let (start, end) = (terms[0].start, if last.is(Bar) { last.start } else { last.end });
        (line, counted) = (line + text[counted..start].matches('\n').count(), start);
        (if start == first { 0 } else { start }, end, line)
    };
    let all = grammar::sentences(text, &terms);
    let spans: Vec<_> = all.iter().copied().map(sentence).collect();
    let wanted =
        all.into_iter().zip(spans).filter(|(terms, _)| terms.len() <= LONGEST && !terms[terms.len() - 1].is(Question));
    wanted
        .map(|(terms, (start, end, line))| Sentence { text: text[start..end].trim(), line, words: words(text, terms) })
        .collect()
}

/// The words of a text that is no passage, such as a comment.
pub(super) fn of(text: &str) -> Vec<Word<'_>> {
    words(text, &grammar::terms(text))
}

fn words<'a>(text: &'a str, terms: &[Term<'a>]) -> Vec<Word<'a>> {
    let mut words: Vec<Word<'a>> = Vec::with_capacity(terms.len());
    let is_bare = |term: &Term<'_>| term.end - term.start == term.text.len() && !term.text.contains('/');
    let is_unquoted = |term: &Term<'_>| term.is(Span) && is_bare(term);
    for compound in terms.chunk_by(|a, b| is_bare(a) && is_bare(b) && text.get(a.end..b.start) == Some("-")) {
        match compound {
            [term] if term.is(Stop | Bar) || term.text.starts_with(['✅', '✓']) => {}
            // Without backticks, `uv run pytest` comes as two commands.
            [term] if is_unquoted(term) && words.last().is_some_and(|last| is_unquoted(&last.term)) => {
                words.last_mut().into_iter().for_each(|last| last.text = &text[last.term.start..term.end]);
            }
            [term] if term.is(Span | Quote) || !term.text.contains(char::is_whitespace) => {
                words.push(Word { text: term.text, term: *term, is_run: false })
            }
            _ => {
                let term = if compound.len() == 1 { compound[0] } else { Term::default() };
                let whole = &text[compound[0].start..compound[compound.len() - 1].end];
                words.extend(whole.split_whitespace().map(|text| Word { text, term, is_run: false }));
            }
        }
    }
    // "Run make check" has a command that is also plain words.
    let is_task = |it: &[Word<'_>]| {
        it[0].is("run") && it[1].is("make just go") && it[2].is(TASKS) && it[1].term.start < it[2].term.start
    };
    if let Some(at) = words.windows(3).position(is_task) {
        let task = words.remove(at + 2);
        let text = &text[words[at + 1].term.start..task.term.end];
        words[at + 1] = Word { text, term: Term::implied(text, Span), is_run: true };
    }
    for at in 1..words.len() {
        words[at].is_run = words[at - 1].is("run running execute re-run rerun")
            || (words[at - 1].is("and ,") && at > 1 && words[at - 2].is_run && words[at - 2].is_command());
    }
    for at in 2..words.len() {
        words[at - 2].is_run |= words[at - 1].is("must") && words[at].is("pass succeed");
    }
    while let Some(remark) = remark(&words) {
        words.drain(remark);
    }
    words.truncate(emphasis(&words).unwrap_or(words.len()));
    words
}

/// Words that change no duty: "to catch regressions,", ", not `npm test`,", "(not documentation changes)".
fn remark(words: &[Word<'_>]) -> Option<std::ops::Range<usize>> {
    if let [to, aim, ..] = words
        && to.is("to")
        && aim.is("avoid catch ensure keep maintain prevent")
        && words.has("before")
    {
        let is_prose = |comma: &usize| {
            words[..*comma].iter().all(Word::is_plain) && !words[..*comma].has("when if on for before after")
        };
        return words.find(",").filter(is_prose).map(|comma| 0..comma + 1);
    }
    (1..words.len()).filter(|at| words[*at].is("not") && words[at - 1].is(", (")).find_map(|at| {
        let end = at + words[at..].find(", )")?;
        let is_rival = end == at + 2 && words[at + 1].is_command() && at > 1 && words[at - 2].is_command();
        (is_rival || is_granted(&words[at..end])).then_some(at - 1..end + 1)
    })
}

/// Whether an exception is one that every gate makes anyway: for prose, or at the user's word.
fn is_granted(exception: &[Word<'_>]) -> bool {
    const IDLE: &str = "unless except for if when you you've it the a only change changes changed edited touched is are to \
        pure purely files or explicitly otherwise not skip";
    const PROSE: &str = "docs documentation markdown docs-only documentation-only";
    const WORD: &str = "user i says say tells tell told asks ask asked instructed";
    let is_all =
        |list: &str| exception.has(list) && exception.iter().all(|it| it.is_sign() || it.is(IDLE) || it.is(list));
    is_all(PROSE) || is_all(WORD)
}

/// Where a closing "even for small changes", "never skip it" or "if it fails, fix it" starts. It only insists.
fn emphasis(words: &[Word<'_>]) -> Option<usize> {
    const INSISTS: &str = "and no exception exceptions excuses without fail never don't do not skip ignore it this step every \
        time always ever any failure failures";
    let command = words.iter().position(Word::is_command)?;
    (command + 1..words.len()).filter(|at| words[*at].is(", ; — – - ( and unless except")).find(|at| {
        let rest = &words[at + usize::from(!words[*at].is("unless except"))..];
        let mut plain = rest.iter().filter(|it| !it.is_sign());
        let opens = |list: &str| plain.clone().next().is_some_and(|it| it.is(list));
        let is_remedy = opens("if") && rest.has("fail fails breaks red") && rest.has("fix address resolve repair");
        let is_prose = rest.iter().all(|it| it.is_plain() || it.is_sign());
        let is_about_failure = words[..*at].has("run running") && is_remedy;
        let holds_back =
            rest.has("not don't never") && rest.has("stop finish commit push proceed continue claim report");
        is_prose
            && ((holds_back && rest.has("fail fails failing passes pass") && rest.has("it they"))
                || opens("even regardless")
                || (opens("not") && rest.get(1).is_some_and(|it| it.is("just only")))
                || (opens("no") && rest.has("matter"))
                || (opens("unless except") && is_granted(rest))
                || is_about_failure
                || (opens(INSISTS) && plain.all(|it| it.is(INSISTS))))
    })
}
