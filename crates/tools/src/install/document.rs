//! Edits a JSON file of the user's so that removing what was appended gives back the same bytes.
//!
//! Reformatting editors cannot promise that, so the parser only tells where things stand, and the text is spliced.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use abide_core::text::{decode, jsonc_options};
use anyhow::{Context, Result, bail};
use jsonc_parser::ast::{ObjectProp, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, Scanner, ScannerOptions, parse_to_ast};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

/// What was empty before something was appended to it. Whatever else is emptied again goes altogether.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Blanks {
    /// The file existed, but held no value: the length of the text that it had.
    file: Option<usize>,
    /// By path, the white space that stood before the closing bracket.
    containers: BTreeMap<String, String>,
    /// The hash of the file's value, if that was not empty and the host's files have a version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
}

impl Blanks {
    pub fn read(note: &Path) -> Self {
        std::fs::read(note)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    pub fn write(&self, note: &Path) -> Result<()> {
        if *self != Self::default() {
            abide::write_atomically(note, &serde_json::to_vec(self)?)
                .with_context(|| note.display().to_string())?;
        }
        Ok(())
    }
}

type Encoder = fn(&str) -> Vec<u8>;

const ENCODERS: [Encoder; 3] = [
    |text| text.into(),
    |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

pub(super) struct Document {
    text: String,
    bom: &'static str,
    encode: Encoder,
    newline: &'static str,
    /// One level of indentation.
    unit: String,
    blanks: Blanks,
    /// The root object is ours to remove: there was none.
    made: bool,
    gone: bool,
}

/// An object or a list, by the places of its parts.
struct Container {
    range: Range<usize>,
    members: Vec<(String, Range<usize>)>,
}

impl Document {
    /// Opens the bytes of a file, or a new one.
    pub fn open(bytes: Option<&[u8]>, mut blanks: Blanks) -> Result<Self> {
        let text = decode(bytes.unwrap_or_default()).context("it is not text")?;
        let forms = ENCODERS
            .into_iter()
            .flat_map(|encode| [("", encode), ("\u{feff}", encode)]);
        let mut faithful = forms
            .filter(|(bom, encode)| encode(&format!("{bom}{text}")) == bytes.unwrap_or_default());
        let (bom, encode) = faithful
            .next()
            .context("it is not UTF-8; save it as that")?;
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let keys = text
            .lines()
            .filter(|line| line.trim_start().starts_with('"'));
        let unit = keys
            .map(indentation)
            .find(|it| !it.is_empty())
            .unwrap_or("  ")
            .to_owned();
        if bytes.is_none() {
            blanks = Blanks::default();
        }
        let mut document = Self {
            text,
            bom,
            encode,
            newline,
            unit,
            blanks,
            made: false,
            gone: bytes.is_none(),
        };
        match document.parse()? {
            Some(Node::Object(_)) => {}
            Some(_) => bail!("it does not hold a JSON object"),
            None => document.made = true,
        }
        Ok(document)
    }

    pub fn value(&self) -> Result<Value> {
        Ok(self
            .parse()?
            .map_or_else(|| Value::Object(Default::default()), Value::from))
    }

    pub fn blanks(&self) -> &Blanks {
        &self.blanks
    }

    pub fn blanks_mut(&mut self) -> &mut Blanks {
        &mut self.blanks
    }

    /// `None` if nothing is left of the file.
    pub fn into_bytes(self) -> Option<Vec<u8>> {
        (!self.gone).then(|| (self.encode)(&format!("{}{}", self.bom, self.text)))
    }

    /// Adds a last member to the object or list at `path`.
    pub fn append(&mut self, path: &[String], key: Option<&str>, value: &Value) -> Result<()> {
        let new_root = std::mem::take(&mut self.made);
        if new_root {
            self.blanks.file = (!std::mem::take(&mut self.gone)).then_some(self.text.len());
            let gap = if self.text.is_empty() || self.text.ends_with('\n') {
                ""
            } else {
                self.newline
            };
            self.text += &format!("{gap}{{}}{}", self.newline);
        }
        let Container { range, members } = self.container(path)?;
        let outer = self.indentation_at(range.start).to_owned();
        let own_line = members
            .last()
            .filter(|(_, last)| self.text[range.start..last.start].contains('\n'));
        let indent = own_line.map_or_else(
            || outer.clone() + &self.unit,
            |(_, last)| self.indentation_at(last.start).into(),
        );
        let name = key
            .map(|key| format!("{}: ", Value::from(key)))
            .unwrap_or_default();
        let member = format!("\n{name}{}", self.pretty(value)?)
            .replace('\n', &format!("{}{indent}", self.newline));

        // Behind the last comment, which stays with the member that it is about.
        let end = self.text[..range.end - 1].trim_end().len();
        match members.last() {
            Some((_, last)) if self.comma_after(last.end).is_some() => {
                self.text.insert_str(end, &(member + ","))
            }
            Some((_, last)) => {
                self.text.insert_str(end, &member);
                self.text.insert(last.end, ',');
            }
            None => {
                if !new_root {
                    self.blanks
                        .containers
                        .insert(path.join("/"), self.text[end..range.end - 1].to_owned());
                }
                self.text.replace_range(
                    end..range.end - 1,
                    &format!("{member}{}{outer}", self.newline),
                );
            }
        }
        Ok(())
    }

    /// Puts a string or a number in the place of the value at `path`.
    pub fn replace(&mut self, path: &[String], value: &Value) -> Result<()> {
        let range = self.node(path)?.range();
        self.text
            .replace_range(range.start..range.end, &value.to_string());
        Ok(())
    }

    /// Removes the member at `path`, and each object or list that was made only to hold it.
    pub fn remove(&mut self, path: &[String]) -> Result<()> {
        let (name, parent) = path.split_last().context("the root is no member")?;
        let members = self.container(parent)?.members;
        let index = members
            .iter()
            .rposition(|(key, _)| key == name)
            .context("a member is missing")?;
        let member = &members[index].1;
        let comma = self
            .comma_after(member.end)
            .or_else(|| self.comma_after(members[index.checked_sub(1)?].1.end));
        let mut cuts = [
            self.with_space_before(member),
            comma.map_or(0..0, |comma| comma..comma + 1),
        ];
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
        cuts.into_iter()
            .for_each(|cut| self.text.replace_range(cut, ""));
        if members.len() == 1 {
            self.emptied(parent)
        } else {
            Ok(())
        }
    }

    fn emptied(&mut self, path: &[String]) -> Result<()> {
        let range = self.container(path)?.range;
        let end = self.text[..range.end - 1].trim_end().len();
        let has_comments = end > range.start + 1;
        let only_value = self.text.trim().len() == range.len();
        match (
            self.blanks.containers.get(&path.join("/")),
            self.blanks.file,
        ) {
            // A line break may be all that ends a comment.
            (Some(space), _)
                if !has_comments || space.contains('\n') || self.text[..end].ends_with("*/") =>
            {
                self.text.replace_range(end..range.end - 1, space);
            }
            _ if has_comments => {}
            _ if !path.is_empty() => return self.remove(path),
            (_, Some(length))
                if self
                    .text
                    .get(length..)
                    .is_some_and(|it| it.trim().len() == range.len()) =>
            {
                self.text.truncate(length);
            }
            _ => self.gone = only_value,
        }
        Ok(())
    }

    /// The member with the white space before it, unless a line break in that has to end a comment.
    fn with_space_before(&self, member: &Range<usize>) -> Range<usize> {
        let rest = self.text[member.end..].trim_start_matches([',', ' ', '\t']);
        let start = self.text[..member.start].trim_end().len();
        let line = self.text[..start].rsplit('\n').next().unwrap_or_default();
        let after_comment = line.contains("//") && !is_needless(&self.text, start..member.start);
        if after_comment && !rest.starts_with(['\r', '\n']) {
            member.clone()
        } else {
            start..member.end
        }
    }

    fn parse(&self) -> Result<Option<Node<'_>>> {
        Ok(parse_to_ast(&self.text, &CollectOptions::default(), &jsonc_options())?.value)
    }

    /// Of two members with one name the last counts, as it does for the hosts.
    fn node(&self, path: &[String]) -> Result<Node<'_>> {
        let child = |node, name: &String| match node {
            Node::Object(object) => Some(
                object
                    .properties
                    .into_iter()
                    .rfind(|it| it.name.as_str() == name)?
                    .value,
            ),
            Node::Array(array) => array.elements.into_iter().nth(name.parse().ok()?),
            _ => None,
        };
        self.parse()?
            .and_then(|root| path.iter().try_fold(root, child))
            .context("a member is missing")
    }

    fn container(&self, path: &[String]) -> Result<Container> {
        let node = self.node(path)?;
        let property = |it: &ObjectProp| (it.name.as_str().to_owned(), it.start()..it.end());
        let element = |(index, it): (usize, &Node)| (index.to_string(), it.start()..it.end());
        let members = match &node {
            Node::Object(object) => object.properties.iter().map(property).collect(),
            Node::Array(array) => array.elements.iter().enumerate().map(element).collect(),
            _ => bail!("`{}` is neither an object nor a list", path.join(".")),
        };
        Ok(Container {
            range: node.start()..node.end(),
            members,
        })
    }

    fn comma_after(&self, position: usize) -> Option<usize> {
        let mut scanner = Scanner::new(&self.text[position..], &ScannerOptions::default());
        loop {
            match scanner.scan().ok()?? {
                Token::CommentLine(_) | Token::CommentBlock(_) => {}
                Token::Comma => return Some(position + scanner.token_start()),
                _ => return None,
            }
        }
    }

    fn indentation_at(&self, position: usize) -> &str {
        indentation(
            self.text[..position]
                .rsplit('\n')
                .next()
                .unwrap_or_default(),
        )
    }

    fn pretty(&self, value: &Value) -> Result<String> {
        let mut bytes = Vec::new();
        value.serialize(&mut Serializer::with_formatter(
            &mut bytes,
            PrettyFormatter::with_indent(self.unit.as_bytes()),
        ))?;
        Ok(String::from_utf8(bytes)?)
    }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether `text` means the same without the white space at `space`.
fn is_needless(text: &str, space: Range<usize>) -> bool {
    let parse = abide_core::text::parse_jsonc;
    parse(&[&text[..space.start], &text[space.end..]].concat()) == parse(text)
}
