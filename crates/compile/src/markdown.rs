//! Markdown as a list of passages, each linked to the one that introduces it.

use std::borrow::Cow;
use std::rc::Rc;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Tags that only format text. Any other inline tag is something that the author names: `<iostream>`, `<img>`.
const FORMATTING: &[&str] = &["b", "i", "u", "em", "strong", "br", "code", "kbd", "sub", "sup", "summary", "details"];

/// A heading, paragraph, list item, table row or code block.
pub(crate) struct Passage {
    /// Without emphasis and link targets. Code spans keep their backticks, lines their breaks; `|` parts the cells.
    pub text: String,
    pub line: usize,
    pub role: Role,
    /// The heading, lead-in or outer item: always an earlier passage.
    pub parent: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Role {
    Heading,
    Paragraph,
    Item,
    /// With the heads of the table's columns.
    Row(Rc<[String]>),
    Sample,
}

pub(crate) fn passages(text: &str) -> Vec<Passage> {
    // Text pasted from a web page has no-break spaces, after which Markdown sees no list or heading.
    let text = without_tag_lines(text).replace('\u{a0}', " ");
    let mut builder = Builder::default();
    let (mut line, mut counted) = (1, 0);
    for (event, range) in parser(&text).into_offset_iter() {
        if range.start > counted && !matches!(event, Event::End(_)) {
            line += text.as_bytes()[counted..range.start].iter().filter(|byte| **byte == b'\n').count();
            counted = range.start;
        }
        builder.take(event, line);
    }
    builder.passages
}

/// The `@path` imports of a Markdown text, outside code spans and fences.
pub fn imports(text: &str) -> Vec<String> {
    if !text.contains('@') {
        return Vec::new();
    }
    let passages = passages(text);
    let prose = passages.iter().filter(|it| it.role != Role::Sample).flat_map(|it| it.text.split('`').step_by(2));
    let paths = prose.flat_map(str::split_whitespace).filter_map(|word| word.trim_start_matches('(').strip_prefix('@'));
    let paths = paths.map(|path| path.trim_end_matches(['.', ',', ';', ':', ')', '!', '?']));
    let mut seen = std::collections::HashSet::new();
    paths.filter(|path| !path.is_empty() && seen.insert(*path)).map(String::from).collect()
}

fn parser(text: &str) -> Parser<'_> {
    let lists = Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS;
    Parser::new_ext(text, lists | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_GFM)
}

/// Empties the front matter and lines such as `<rules>`, which would make raw HTML of the Markdown below them.
fn without_tag_lines(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{feff}');
    let is_tag = |line: &str| {
        let name = line.trim().strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        name.is_some_and(|name| !name.starts_with('!') && !name.contains(['<', '>']))
    };
    let front = crate::front_matter::line_count(text);
    if front == 0 && !text.lines().any(is_tag) {
        return Cow::Borrowed(text);
    }
    let kept = text.lines().enumerate().map(|(at, line)| if at < front || is_tag(line) { "" } else { line });
    Cow::Owned(kept.flat_map(|line| [line, "\n"]).collect())
}

#[derive(Default)]
struct Builder {
    passages: Vec<Passage>,
    text: String,
    line: usize,
    /// The open headings, with their levels.
    headings: Vec<(usize, usize)>,
    /// For each open list: what introduces it, and the first passage of its open item.
    lists: Vec<(Option<usize>, Option<usize>)>,
    /// The paragraph or item that has just ended, and so introduces a list, table or sample that starts now.
    lead_in: Option<usize>,
    columns: Rc<[String]>,
    in_sample: bool,
    struck: usize,
}

impl Builder {
    fn take(&mut self, event: Event<'_>, line: usize) {
        if self.text.is_empty() {
            self.line = line;
        }
        match event {
            Event::Start(Tag::Strikethrough) => self.struck += 1,
            Event::End(TagEnd::Strikethrough) => self.struck -= 1,
            _ if self.struck > 0 => {}
            Event::Start(tag) => self.open(&tag),
            Event::End(tag) => self.close(tag),
            Event::Text(text) if self.in_sample => self.text.push_str(&text),
            Event::Text(text) if text.contains(['`', '|']) => self.text += &text.replace('`', "'").replace('|', "/"),
            Event::Text(text) => self.text.push_str(&text),
            Event::Code(code) => self.push_code(&code),
            Event::InlineHtml(html) => {
                let name = html.trim_matches(['<', '>', '/', ' ']);
                if !html.starts_with("<!") && !html.starts_with("</") && !FORMATTING.contains(&name) {
                    self.push_code(&html);
                }
            }
            Event::SoftBreak | Event::HardBreak => self.text.push('\n'),
            Event::Rule => self.lead_in = None,
            _ => {}
        }
    }

    fn push_code(&mut self, code: &str) {
        self.text.extend(["`", &code.replace('`', "'"), "`"]);
    }

    fn open(&mut self, tag: &Tag<'_>) {
        match tag {
            Tag::List(_) => {
                self.end_prose();
                self.lists.push((self.introducer(), None));
            }
            Tag::Item => {
                self.lead_in = None;
                self.lists.last_mut().into_iter().for_each(|list| list.1 = None);
            }
            Tag::CodeBlock(_) => {
                self.end_prose();
                self.in_sample = true;
            }
            Tag::Paragraph | Tag::Heading { .. } | Tag::Table(_) => self.end_prose(),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item => self.end_prose(),
            TagEnd::List(_) => {
                self.lists.pop();
                self.lead_in = None;
            }
            TagEnd::Heading(level) => {
                self.headings.retain(|(outer, _)| *outer < level as usize);
                let heading = self.end(Role::Heading, self.heading());
                self.headings.extend(heading.map(|heading| (level as usize, heading)));
                self.lead_in = None;
            }
            TagEnd::TableCell => self.text.push_str(" | "),
            TagEnd::TableHead => {
                self.columns = std::mem::take(&mut self.text).split(" | ").map(String::from).collect();
            }
            TagEnd::TableRow => drop(self.end(Role::Row(self.columns.clone()), self.introducer())),
            TagEnd::Table => self.lead_in = None,
            TagEnd::CodeBlock => {
                self.end(Role::Sample, self.introducer());
                (self.in_sample, self.lead_in) = (false, None);
            }
            _ => {}
        }
    }

    fn end_prose(&mut self) {
        let (role, parent) = match self.lists.last() {
            Some((lead_in, None)) => (Role::Item, *lead_in),
            Some((_, item)) => (Role::Paragraph, *item),
            None => (Role::Paragraph, self.heading()),
        };
        let Some(passage) = self.end(role, parent) else { return };
        self.lead_in = Some(passage);
        if let Some((_, item)) = self.lists.last_mut() {
            item.get_or_insert(passage);
        }
    }

    fn end(&mut self, role: Role, parent: Option<usize>) -> Option<usize> {
        let text = std::mem::take(&mut self.text);
        (!text.trim().is_empty()).then(|| {
            self.passages.push(Passage { text, line: self.line, role, parent });
            self.passages.len() - 1
        })
    }

    fn heading(&self) -> Option<usize> {
        self.headings.last().map(|(_, heading)| *heading)
    }

    fn introducer(&self) -> Option<usize> {
        self.lead_in.or(self.lists.last().and_then(|(lead_in, item)| item.or(*lead_in))).or(self.heading())
    }
}
