//! A passage as tagged words, phrases, code and signs.

use super::lexicon;
use super::stem::Stem;
use super::tag::Tag::*;
use super::tag::{Tags, VERBS};
use crate::readers::offline::knowledge::{files, packages, tools};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Term<'a> {
    /// As written, without backticks or quotation marks.
    pub text: &'a str,
    pub stem: Stem,
    pub tags: Tags,
    /// Where it stands in its passage, with its backticks or quotation marks.
    pub start: usize,
    pub end: usize,
}

impl<'a> Term<'a> {
    /// A word that the sentence implies.
    pub fn implied(text: &'a str, tags: impl Into<Tags>) -> Self {
        Self { text, stem: Stem::of(text), tags: tags.into(), ..Self::default() }
    }

    pub fn is(&self, any_of: impl Into<Tags>) -> bool {
        self.tags.has(any_of)
    }

    /// Whether it is a form of one of `words`, which are parted by spaces. `_` joins the words of a phrase.
    pub fn says(&self, words: &str) -> bool {
        std::slice::from_ref(self).says(words)
    }

    /// Whether its first word has an ending, as a verb that gives an order has not.
    pub fn is_inflected(&self) -> bool {
        let word = self.text.split(' ').next().unwrap_or_default();
        self.is_participle() || word.ends_with("ing") || (word.ends_with('s') && !word.ends_with("ss"))
    }

    pub fn is_participle(&self) -> bool {
        let word = self.text.split(' ').next().unwrap_or_default();
        (word.ends_with("ed") && !["need", "embed"].contains(&word)) || ["written", "left", "kept"].contains(&word)
    }

    pub fn is_order(&self) -> bool {
        self.is(VERBS) && !self.is_inflected()
    }

    /// Whether it adds nothing to a clause whose force is known.
    pub fn is_idle(&self) -> bool {
        self.is(Filler | Pivot | Comma | Be)
    }
}

/// Questions about a run of terms.
pub(crate) trait Terms<'a> {
    fn has(&self, any_of: impl Into<Tags>) -> bool;
    fn find(&self, any_of: impl Into<Tags>) -> Option<usize>;
    fn says(&self, words: &str) -> bool;
    /// Whether every term is idle or has one of `tags`: the test that every word is accounted for.
    fn are_all(&self, tags: impl Into<Tags>) -> bool;
    /// The same, with more `words` that may stand.
    fn are_all_or(&self, tags: impl Into<Tags>, words: &str) -> bool;
    /// The text of each term that has one of `tags`.
    fn texts(&self, tags: impl Into<Tags>) -> Vec<&'a str>;
    /// The first term that is not idle.
    fn head(&self) -> Option<&Term<'a>>;
}

impl<'a> Terms<'a> for [Term<'a>] {
    fn has(&self, any_of: impl Into<Tags>) -> bool {
        self.find(any_of).is_some()
    }

    fn find(&self, any_of: impl Into<Tags>) -> Option<usize> {
        let tags = any_of.into();
        self.iter().position(|term| term.is(tags))
    }

    fn says(&self, words: &str) -> bool {
        // Few words need stemming: all forms of a word start with the same letter.
        let initial = |byte: &u8| 1u32 << (byte & 31);
        let said = || self.iter().filter(|term| !term.is(Span | Quote));
        let initials = said().filter_map(|term| term.text.as_bytes().first()).fold(0, |all, byte| all | initial(byte));
        let likely = words.split_ascii_whitespace().filter(|word| initials & initial(&word.as_bytes()[0]) != 0);
        likely.map(Stem::of_phrase).any(|stem| said().any(|term| term.stem == stem))
    }

    fn are_all(&self, tags: impl Into<Tags>) -> bool {
        let tags = tags.into();
        self.iter().all(|term| term.is_idle() || term.is(tags))
    }

    fn are_all_or(&self, tags: impl Into<Tags>, words: &str) -> bool {
        let tags = tags.into();
        self.iter().all(|term| term.is_idle() || term.is(tags) || term.says(words))
    }

    fn texts(&self, tags: impl Into<Tags>) -> Vec<&'a str> {
        let tags = tags.into();
        self.iter().filter(|term| term.is(tags)).map(|term| term.text).collect()
    }

    fn head(&self) -> Option<&Term<'a>> {
        self.iter().find(|term| !term.is_idle())
    }
}

const ADJECTIVES: &str = "old legacy deprecated removed system standalone stdlib standard usual regular dangerous insecure \
    obsolete libc synchronous";

/// A quotation is not looked for further than this many bytes.
const LONGEST_QUOTE: usize = 240;

pub(crate) fn terms(text: &str) -> Vec<Term<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 5 + 2);
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        at = if first.is_whitespace() { at + first.len_utf8() } else { scan(text, at, first, &mut tokens) };
    }
    let mut terms: Vec<Term<'_>> = Vec::with_capacity(tokens.len());
    let mut rest = &tokens[..];
    while !rest.is_empty() {
        let (count, term) = bare_command(text, rest, terms.last()).unwrap_or_else(|| phrase(text, rest));
        // An adjective only describes the code that it stands before: "the old `docker-compose`".
        if let Some(before) =
            terms.last_mut().filter(|before| term.is(Span) && !term.is(Path) && before.says(ADJECTIVES))
        {
            before.tags = if before.says("remove") && !before.is_participle() { before.tags } else { Filler.into() };
        }
        terms.push(term);
        rest = &rest[count..];
    }
    terms
}

pub(crate) fn span(text: &str, start: usize, end: usize) -> Term<'_> {
    let tags = if files::looks_like_path(text) { Span | Path } else { Span.into() };
    Term { text, stem: Stem::of(text.trim_matches(|c: char| !c.is_alphanumeric())), tags, start, end }
}

/// Adds the tokens that start at `start`, and returns where they end. Words get no tags yet.
fn scan<'a>(text: &'a str, start: usize, first: char, tokens: &mut Vec<Term<'a>>) -> usize {
    let rest = &text[start..];
    let inner = start + first.len_utf8();
    if let Some((length, closer)) = enclosed(&text[inner..], first) {
        let (content, end) = (text[inner..inner + length].trim(), inner + length + closer.len_utf8());
        let quote =
            Term { text: content.trim_end_matches([',', '.']), tags: Quote.into(), start, end, ..Term::default() };
        tokens.push(if first == '`' { span(content, start, end) } else { quote });
        let is_plural = text[end..].starts_with('s') && !text[end + 1..].starts_with(char::is_alphanumeric);
        return end + usize::from(is_plural);
    }
    let word = word_at(rest);
    if word.is_empty() {
        let length =
            ["->", "=>", "--", "<="].iter().find(|sign| rest.starts_with(**sign)).map_or(first.len_utf8(), |_| 2);
        let (text, end) = (&rest[..length], start + length);
        tokens.extend(sign(text).map(|tags| Term { text, tags, start, end, ..Term::default() }));
        return end;
    }
    // In "boolean/`Option`", the slash is "or".
    if is_code(word) && !(word.ends_with('/') && rest[word.len()..].starts_with('`')) {
        tokens.push(span(word, start, start + word.len()));
        return start + word.len();
    }
    let mut at = start;
    for piece in word.split_inclusive(['-', '/']) {
        let text = piece.trim_end_matches(['-', '/']);
        let is_number =
            text.starts_with(|c: char| c.is_ascii_digit()) && text.bytes().all(|b| b.is_ascii_digit() || b == b',');
        let tags = if is_number { Number.into() } else { Tags::default() };
        tokens.push(Term { text, stem: Stem::of(text), tags, start: at, end: at + text.len() });
        at += piece.len();
        if piece.ends_with('/') {
            tokens.push(Term { start: at - 1, end: at, ..Term::implied("or", And) });
        }
    }
    at
}

/// The length of the code span or quotation that `opener` starts, and the sign that ends it.
fn enclosed(rest: &str, opener: char) -> Option<(usize, char)> {
    let closer = match opener {
        '`' => return Some((rest.find('`')?, '`')),
        '"' | '\'' => opener,
        '“' => '”',
        '‘' => '’',
        _ => return None,
    };
    let mut ends = rest.char_indices().take_while(|(at, _)| *at < LONGEST_QUOTE).filter(|(_, c)| *c == closer);
    let (length, _) = ends.find(|(at, _)| !rest[at + closer.len_utf8()..].starts_with(char::is_alphanumeric))?;
    (!rest.starts_with(' ') && rest[..length].matches('`').count().is_multiple_of(2)).then_some((length, closer))
}

/// The word at the start of `rest`, with the signs that belong to it if it is code: `--force`, `src/**`, `eval()`.
fn word_at(rest: &str) -> &str {
    let is_inner = |c: char| c.is_alphanumeric() || "_-./*@#+'’=~$".contains(c);
    let mut end = 0;
    loop {
        end += rest[end..].find(|c| !is_inner(c)).unwrap_or(rest.len() - end);
        let is_digit = |at: usize| rest.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
        match rest.as_bytes()[end..] {
            [b'(', b')', ..] | [b':', b':', ..] if end > 0 => end += 2,
            [b',', ..] if end > 0 && is_digit(end - 1) && is_digit(end + 3) => end += 1,
            _ => break,
        }
    }
    let word = rest[..end].trim_end_matches(['.', '\'', '’', '-', '=']);
    let is_word = word.contains(char::is_alphanumeric) && !word.starts_with(['\'', '’', '=', '+']);
    if is_word && (!word.starts_with('~') || word.starts_with("~/")) && !word.starts_with("..") {
        word
    } else {
        &rest[..0]
    }
}

/// Whether a word is code although it has no backticks.
fn is_code(word: &str) -> bool {
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        let is_camel_case = word.len() > 5 && word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
        return is_camel_case || packages::is_bare_name(word);
    }
    let is_dotted = word.contains('.') && word.len() > 3 && word.starts_with(char::is_alphabetic);
    word.starts_with(['-', '.', '*', '@', '#', '~', '/', '$'])
        || word.contains(['_', '(', ':', '=', '*'])
        || (is_dotted && !word.eq_ignore_ascii_case("node.js"))
        || (word.contains('/') && files::starts_like_folder(word))
        || packages::is_bare_name(word)
}

fn sign(text: &str) -> Option<Tags> {
    Some(match text {
        "." | "!" | "。" | "！" => Stop.into(),
        "?" | "？" => Stop | Question,
        ":" | "：" => Colon.into(),
        ";" | "-" | "--" | "–" | "—" => Break.into(),
        "," => Comma.into(),
        "(" => Open.into(),
        ")" => Close.into(),
        "|" => Bar.into(),
        "/" | "&" | "+" => And.into(),
        "->" | "=>" | "→" | "⇒" => Arrow | Break,
        "<" | "<=" | "≤" => AtMost.into(),
        ">" => Exceed.into(),
        "~" | "≈" => Hedge.into(),
        "❌" | "✗" | "✘" | "✖" | "🚫" | "⛔" | "❎" | "👎" | "🛑" => Cross.into(),
        "✅" | "✓" | "✔" | "👍" => Filler | May,
        _ => return None,
    })
}

/// Joins the words of the longest known phrase at the start of `tokens`.
fn phrase<'a>(text: &'a str, tokens: &[Term<'a>]) -> (usize, Term<'a>) {
    let first = tokens[0];
    let words = tokens.iter().take_while(|token| token.tags == Tags::default());
    let Some((count, stem, mut tags)) = lexicon::longest(words.map(|word| (word.stem, word.text))) else {
        return (1, first);
    };
    let end = tokens[count - 1].end;
    let is_in_compound = text[end..].starts_with('-') || text[..first.start].ends_with('-');
    if is_in_compound && !text[end..].starts_with("--") {
        tags = tags - (Never | No | Not | Must | May | If | Before | In | To | For | With | Even | Like | So | And);
    }
    match first.text {
        "Go" if count == 1 => tags = Kind.into(),
        "exception" | "exceptions" if count == 1 && !text[end..].starts_with(':') => tags = Tags::default(),
        "commits" | "Commits" if count == 1 => tags |= Message,
        "there's" | "There's" => tags = Filler | Be,
        "go" | "goes" | "c" => tags = tags - Kind,
        _ => {}
    }
    (count, Term { text: &text[first.start..end], stem, tags, start: first.start, end })
}

/// Joins a command that is written without backticks: "git push --force".
fn bare_command<'a>(text: &'a str, tokens: &[Term<'a>], before: Option<&Term<'a>>) -> Option<(usize, Term<'a>)> {
    let is_bare = |token: &Term<'_>| token.end - token.start == token.text.len();
    let (first, rest) = tokens.split_first().filter(|(first, _)| is_bare(first) && tools::is_program(first.text))?;
    let is_argument = |token: &&Term<'_>| {
        is_bare(token) && (tools::is_subcommand(token.text) || (token.is(Span) && token.text.starts_with('-')))
    };
    let count = rest.iter().take_while(is_argument).count();
    let is_prose = rest.get(count).is_some_and(|next| next.says("message hook history name"))
        || (tools::is_english(first.text) && !before.is_some_and(|verb| verb.is(Run | Use)));
    let end = tokens[count].end;
    let stands_alone = count == 0 && tools::is_bare_program(first.text);
    (!is_prose && (count > 0 || stands_alone)).then(|| (count + 1, span(&text[first.start..end], first.start, end)))
}
