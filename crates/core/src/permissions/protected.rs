//! Which files are tests, and whether the user's words name one.

/// The reason for which a change to a protected test asks.
pub const UNNAMED_TEST: &str = "edits a test the task did not name";

/// What stands before a test's title in quotes, as the last word before it or the first of a chain (`it.each`).
const TITLED: &[&str] = &["it", "test", "specify", "scenario", "should", "fit", "xit", "xtest", "run", "displayname"];

/// What marks the next function as a test.
const MARKERS: &[&str] = &["test", "rstest", "fact", "theory", "testmethod", "testcase", "parameterizedtest"];

const NEGATIONS: &[&str] = &["not", "don't", "dont", "never", "without", "mustn't", "shouldn't", "cannot", "avoid"];
const CHANGES: &[&str] = &["alter", "chang", "delet", "edit", "modif", "remov", "rewrit", "touch", "updat", "weaken"];

/// Whether `path` is a test by its folder or its name.
pub fn is_test(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders.split('/').any(|folder| matches!(folder, "tests" | "test" | "__tests__" | "spec")) || is_test_name(name)
}

fn is_test_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    name.starts_with("test_")
        || ["_test.", ".test.", ".spec."].iter().any(|mark| name.contains(mark))
        || ["Test", "Tests"].iter().any(|end| stem.len() > end.len() && stem.ends_with(end))
}

/// The user's own words in a session.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In lower case, with single spaces and forward slashes, less what the user says to leave as it is.
    text: String,
}

impl Request {
    /// Reads what the user typed, one paragraph a line.
    pub fn new(words: &str) -> Self {
        let words = words.to_lowercase().replace('\\', "/").replace('’', "'");
        let ends = |word: &&str| word.ends_with(['.', '!', '?', ';']);
        let mut text = String::new();
        for line in words.lines() {
            let line: Vec<&str> = line.split_whitespace().collect();
            line.split_inclusive(ends).flat_map(without_prohibitions).for_each(|word| text.extend([word, " "]));
        }
        Self { text }
    }

    /// Whether the words give the file's name, its path, or a test in its `content`.
    pub fn names(&self, path: &str, content: &str) -> bool {
        self.names_file(path) || tests_in(content).any(|name| self.names_test(name))
    }

    fn names_file(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let stems = Some(stem).filter(|stem| is_test_name(&format!("{stem}."))).into_iter();
        // `tests/run` is not named by the word "run".
        let distinct = name.contains('.') || is_test_name(name);
        let whole = format!("/{}", path.to_lowercase());
        stems.chain([name]).map(str::to_lowercase).any(|name| {
            let here = whole[..whole.rfind('/').unwrap_or(0)].to_owned() + "/";
            self.occurrences(&name).any(|(before, _)| {
                let folders = &before[before.trim_end_matches(is_in_path).len()..];
                match folders.trim_start_matches("../").trim_start_matches("./") {
                    "" => distinct,
                    absolute if absolute.starts_with('/') => absolute.ends_with(&here) || here.ends_with(absolute),
                    relative => here.ends_with(&format!("/{relative}")),
                }
            })
        })
    }

    /// A name that is one plain word, such as "works", counts only next to the word "test".
    fn names_test(&self, name: &str) -> bool {
        let plain = name.chars().skip(1).all(char::is_lowercase);
        let name = name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let quoted = |c: char| c == ' ' || "\"'`“”".contains(c);
        let beside_test = |(before, after): (&str, &str)| {
            before.trim_end_matches(quoted).ends_with("test")
                || after.trim_start_matches(quoted).split([' ', '.', ',']).next() == Some("test")
        };
        !name.is_empty() && name != "test" && self.occurrences(&name).any(|around| !plain || beside_test(around))
    }

    /// The text before and after each place where `name` stands whole.
    fn occurrences<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let around = self.text.match_indices(name).map(|(at, _)| (&self.text[..at], &self.text[at + name.len()..]));
        around.filter(|(before, after)| {
            !before.ends_with(is_in_name) && !after.strip_prefix('.').unwrap_or(after).starts_with(is_in_name)
        })
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

fn is_in_path(c: char) -> bool {
    is_in_name(c) || matches!(c, '/' | '.')
}

/// A sentence's words, less those after "don't touch" and those between "leave" and "alone".
fn without_prohibitions<'a>(sentence: &[&'a str]) -> Vec<&'a str> {
    let bare = |at: usize| sentence.get(at).map_or("", |word| word.trim_matches(|c: char| c.is_ascii_punctuation()));
    let as_is = |at: &usize| {
        matches!((bare(*at), bare(at + 1)), ("alone" | "untouched" | "unchanged", _) | ("as", "is" | "it" | "they"))
    };
    let last_as_is = (0..sentence.len()).rfind(as_is);
    let (mut kept, mut forbidden) = (Vec::new(), false);
    for (at, word) in sentence.iter().enumerate() {
        let changes = |at: usize| CHANGES.iter().any(|verb| bare(at).starts_with(verb));
        forbidden |= NEGATIONS.contains(&bare(at)) && (changes(at + 1) || changes(at + 2));
        forbidden |= matches!(bare(at), "leave" | "keep") && last_as_is.is_some_and(|end| end > at);
        forbidden &= !matches!(bare(at), "but" | "just" | "only" | "instead" | "except" | "alone" | "" if at > 0);
        kept.extend((!forbidden).then_some(*word));
        // A comma ends the prohibition, unless a list of files goes on.
        forbidden &= !word.ends_with(',') || bare(at + 1).contains(['.', '/']) || matches!(bare(at + 1), "or" | "nor");
    }
    kept
}

/// The titles and function names of the tests in a file, in any language.
fn tests_in(content: &str) -> impl Iterator<Item = &str> {
    let mut marked = false;
    content.lines().map(str::trim).flat_map(move |line| {
        let (attribute, code) = split_attribute(line);
        marked |= code.starts_with("TEST") && code.contains('(');
        marked |= attribute.split(|c: char| !c.is_alphanumeric()).any(|word| is_one_of(word, MARKERS));
        let function = declared(code).filter(|name| std::mem::take(&mut marked) || is_named_as_test(name));
        function.into_iter().chain(title(line))
    })
}

/// `#[test]`, `@Test` or `[Fact]` at the start of a line, and the code after it.
fn split_attribute(line: &str) -> (&str, &str) {
    match line.as_bytes() {
        [b'#', b'[', ..] | [b'[', ..] => line.split_once(']').unwrap_or((line, "")),
        [b'@', ..] if line.ends_with(')') => (line, ""),
        [b'@', ..] => line.split_once(' ').unwrap_or((line, "")),
        _ => ("", line),
    }
}

/// The name of the function or class that a line declares; for `TEST(Suite, Name)`, the test's.
fn declared(code: &str) -> Option<&str> {
    let code = match code.strip_prefix("func (") {
        Some(method) => method.split_once(')')?.1,
        None => code,
    };
    let (head, rest) = code.split_once(['(', ':', '{']).unwrap_or((code, ""));
    if head.starts_with("TEST") {
        return Some(rest.split_once(')')?.0.split_once(',')?.1.trim());
    }
    let (before, name) = match head.trim_end().strip_suffix('`') {
        Some(quoted) => quoted.rsplit_once('`')?,
        None => head.trim_end().rsplit_once(' ').filter(|(_, name)| name.chars().all(is_in_name))?,
    };
    let keywords = ["", "def", "fn", "func", "fun", "function", "void", "Task", "class", "sub"];
    keywords.contains(&before.trim_end().rsplit(' ').next()?).then_some(name)
}

fn is_named_as_test(name: &str) -> bool {
    let starts = name.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("test"));
    (starts && name[4..].starts_with(|c: char| c == '_' || c.is_uppercase())) || is_test_name(name)
}

/// The title in `test("…")`, `it.each(…)('…')`, `it "…" do`, `t.Run("…")` and their like.
fn title(line: &str) -> Option<&str> {
    let start = line.find(['"', '\'', '`'])?;
    let mut words = line[..start].split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    let (first, last) = (words.next()?, words.next_back());
    let is_group = line[..start].contains("describe");
    let titled = is_one_of(first, TITLED) || last.is_some_and(|word| is_one_of(word, TITLED)) || first == "TEST_CASE";
    let title = line[start + 1..].split_once(&line[start..=start])?.0;
    // A group is often titled after the code that it tests, which the user names for other reasons.
    ((titled && !is_group) || (is_group && title.contains(' '))).then_some(title)
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}
