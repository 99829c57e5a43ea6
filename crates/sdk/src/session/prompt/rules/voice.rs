//! The sentences of a prompt that are the user's own. A paste has often no fence, so this is stricter than `pasted`.

use abide_core::english::Class::{self, *};
use abide_core::english::{Word, sentences, words};

use crate::session::prompt::pasted::{Block, blocks};
use crate::session::prompt::shorthand::spelled_out;

/// Limit (turns): Bytes at each end of a prompt's own words that are read for rules. The middle states and ends none.
const END_BYTES: usize = 3000;

/// A program marks its line within so many words.
const MARKED_WORDS: usize = 4;

/// What is left of a prompt.
pub(super) struct Voice {
    pub text: String,
    /// For each line, whether it may be pasted after all.
    doubts: Vec<bool>,
}

pub(super) struct Sentence<'a> {
    pub text: &'a str,
    /// Where it starts in the text of its voice, in which the spans of its words are too.
    pub start: usize,
    pub words: Vec<Word>,
    pub may_be_pasted: bool,
}

/// Whether `prompt` has a word without which no rule is stated.
pub(super) fn may_state_rule(prompt: &str) -> bool {
    let has_cue = |line: &str| {
        let bare = |word| str::trim_matches(word, |c: char| c.is_ascii_punctuation());
        let words: Vec<&str> = line.split_whitespace().map(bare).collect();
        MayRule.find(&words).is_some()
    };
    prompt.len() > 2 * END_BYTES || prompt.lines().any(has_cue)
}

impl Voice {
    pub fn of(prompt: &str) -> Self {
        let own = blocks(prompt).into_iter().filter_map(|it| match it {
            Block::Own(line) => Some(line),
            Block::Fenced(_) => None,
        });
        let lines = ends(own.collect());
        let start = |line: &str| line.as_ptr().addr() - prompt.as_ptr().addr();
        let gap = |at: usize| match at.checked_sub(1).map(|it| lines[it]) {
            Some(before) => &prompt[start(before) + before.len()..start(lines[at])],
            None => "",
        };
        let opens_paragraph = |at: &usize| gap(*at).matches('\n').nth(1).is_some();
        let last_paragraph = (0..lines.len()).rfind(opens_paragraph);
        let (mut kept, mut doubts) = (Vec::new(), Vec::new());
        let (mut is_quoted, mut is_doubted) = (false, false);
        for (at, line) in lines.iter().enumerate() {
            if at > 0 && gap(at).trim().is_empty() && announces_paste(lines[at - 1]) {
                (is_quoted, is_doubted) = (true, true);
            } else if opens_paragraph(&at) {
                is_quoted = false;
                // After a paste, the user's own request comes last.
                is_doubted &= Some(at) != last_paragraph || !opens_request(line);
            }
            let title = line.split(':').next().unwrap_or_default();
            is_doubted |= IssueHeading.has(title.trim_matches(['#', '*', ' ']));
            if !is_quoted && !is_output(line) {
                kept.push(*line);
                doubts.push(is_doubted);
            }
        }
        let is_request = |line: &&str| {
            WorksOnText
                .starts(&Vec::from_iter(line.split(' ')))
                .is_some()
        };
        if lines
            .last()
            .filter(|_| lines.len() > 1)
            .is_some_and(is_request)
        {
            doubts.fill(true);
        }
        Self {
            text: spelled_out(&kept.join("\n")),
            doubts,
        }
    }

    pub fn sentences(&self) -> Vec<Sentence<'_>> {
        let mut all = Vec::new();
        for (line, may_be_pasted) in self.text.lines().zip(self.doubts.iter().copied()) {
            for text in sentences(line) {
                let start = text.as_ptr().addr() - self.text.as_ptr().addr();
                let mut words = words(text);
                for word in &mut words {
                    word.span = word.span.start + start..word.span.end + start;
                }
                all.push(Sentence {
                    text,
                    start,
                    words,
                    may_be_pasted,
                });
            }
        }
        all
    }

    /// Whether the byte `at` stands in quotation marks, or opens them.
    pub fn is_quoted(&self, at: usize) -> bool {
        let Some((before, rest)) = self.text.split_at_checked(at) else {
            return false;
        };
        let line = before.rsplit('\n').next().unwrap_or(before);
        let single = line.split(' ').fold(false, |is_open, word| {
            let is_closed = word.trim_end_matches(['.', ',']).ends_with(['\'', '’']);
            (is_open || word.starts_with(['\'', '‘'])) && !is_closed
        });
        single
            || rest.starts_with(['"', '“', '\'', '‘'])
            || before.matches(['"', '“', '”']).count() % 2 == 1
    }
}

impl Sentence<'_> {
    pub fn has(&self, class: Class) -> bool {
        class.find(&self.words).is_some()
    }

    /// Its words that start at the byte `at` or later.
    pub fn from(&self, at: usize) -> &[Word] {
        &self.words[self.words.partition_point(|it| it.span.start < at)..]
    }

    pub fn before(&self, at: usize) -> &[Word] {
        &self.words[..self.words.len() - self.from(at).len()]
    }
}

/// The first and the last of `lines`, of which the two in the middle may be cut.
fn ends(lines: Vec<&str>) -> Vec<&str> {
    let total: usize = lines.iter().map(|it| it.len()).sum();
    if total <= 2 * END_BYTES {
        return lines;
    }
    let (mut kept, mut start) = (Vec::new(), 0);
    for line in lines {
        let head = line.floor_char_boundary(END_BYTES.saturating_sub(start));
        let tail = line.ceil_char_boundary((total - END_BYTES).saturating_sub(start));
        start += line.len();
        // Half a sentence may say the opposite of the whole.
        let whole = |at: usize| at + ". ".len();
        let head = match head == line.len() {
            true => line,
            false => &line[..line[..head].rfind(". ").map_or(0, whole)],
        };
        let tail = match tail {
            0 => line,
            _ => line[tail..].split_once(". ").map_or("", |it| it.1),
        };
        kept.extend([head, tail].into_iter().filter(|it| !it.is_empty()));
    }
    kept
}

fn announces_paste(line: &str) -> bool {
    let last = line
        .strip_suffix(':')
        .map(|it| it.rsplit([',', '!']).next());
    let last = last.flatten().and_then(|it| sentences(it).last());
    last.is_some_and(|it| heads_quotation(&words(it)))
}

/// Whether what follows `head` and a colon is another's text.
pub(super) fn heads_quotation(head: &[Word]) -> bool {
    Quoting.find(head).is_some() && !head.last().is_some_and(|it| it.is(RuleHeading))
}

fn opens_request(line: &str) -> bool {
    let first = words(line).into_iter().next();
    line.starts_with(char::is_lowercase)
        || first.is_some_and(|it| it.is(ChangesFiles) || it.is(Investigates) || it.is(Courtesy))
}

/// A line of a log, a diff or a comment in code, or one of our own messages.
fn is_output(line: &str) -> bool {
    let is_mark = |word: &str| {
        let name = word.trim_matches(|c: char| !c.is_alphanumeric());
        let is_set_apart = word.ends_with([':', ']']) || name == name.to_uppercase();
        LogMark.has(name) && is_set_apart
    };
    let first = line.split(' ').next().unwrap_or_default();
    let is_time = first.starts_with(|c: char| c.is_ascii_digit()) && first.contains([':', '-']);
    let is_comment = first == "#" && line.len() > "# a heading of some words".len();
    is_time
        || is_comment
        || ["//", "/*", "+", "|", "--", "Abide:"]
            .iter()
            .any(|it| line.starts_with(it))
        || line.split(' ').take(MARKED_WORDS).any(is_mark)
}
