//! Which files are tests, and what the tests in them are called.

use crate::english::Class;

/// The reason for which a change to a protected test asks.
pub const UNNAMED_TEST: &str = "edits a test the task did not name";

/// Whether `path` is a test by its folder or its name.
pub fn is_test(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders
        .split('/')
        .any(|folder| matches!(folder, "tests" | "test" | "__tests__" | "spec"))
        || is_test_name(name)
}

pub(super) fn is_test_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    name.starts_with("test_")
        || ["_test.", ".test.", ".spec."]
            .iter()
            .any(|mark| name.contains(mark))
        || ["Test", "Tests"]
            .iter()
            .any(|end| stem.len() > end.len() && stem.ends_with(end))
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// The titles and function names of the tests in a file, in any language.
pub(super) fn tests_in(content: &str) -> impl Iterator<Item = &str> {
    let mut marked = false;
    content.lines().map(str::trim).flat_map(move |line| {
        let (attribute, code) = split_attribute(line);
        marked |= code.starts_with("TEST") && code.contains('(');
        marked |= attribute
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| Class::MarksTest.has(word));
        let function =
            declared(code).filter(|name| std::mem::take(&mut marked) || is_named_as_test(name));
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
        None => head
            .trim_end()
            .rsplit_once(' ')
            .filter(|(_, name)| name.chars().all(is_in_name))?,
    };
    let keyword = before.trim_end().rsplit(' ').next()?;
    (keyword.is_empty() || Class::Declares.has(keyword)).then_some(name)
}

fn is_named_as_test(name: &str) -> bool {
    let starts = name
        .get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("test"));
    (starts && name[4..].starts_with(|c: char| c == '_' || c.is_uppercase())) || is_test_name(name)
}

/// The title in `test("…")`, `it.each(…)('…')`, `it "…" do`, `t.Run("…")` and their like.
fn title(line: &str) -> Option<&str> {
    let start = line.find(['"', '\'', '`'])?;
    let mut words = line[..start]
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let (first, last) = (words.next()?, words.next_back());
    let is_group = line[..start].contains("describe");
    let titled = Class::BeforeTitle.has(first)
        || last.is_some_and(|word| Class::BeforeTitle.has(word))
        || first == "TEST_CASE";
    let title = line[start + 1..].split_once(&line[start..=start])?.0;
    // A group is often titled after the code that it tests, which the user names for other reasons.
    ((titled && !is_group) || (is_group && title.contains(' '))).then_some(title)
}
