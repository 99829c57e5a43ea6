//! From words as written to the arguments that a program gets, as far as the line shows them.

use std::rc::Rc;

use abide_core::build;
use abide_core::shell::Word;

use super::variables::{key, unknown, unset};
use super::walker::{Context, Outcome, Walker};
use crate::shell::limits::MAX_LENGTH;
use crate::shell::parse::{Piece, RawWord, unescape};

/// Limit (shell): Words from the braces of one word.
const MAX_ALTERNATIVES: usize = 64;
/// Braces are sought in words of at most this many bytes.
const MAX_BRACED: usize = 1024;

/// The words that one written word expands to.
#[derive(Default)]
struct Fields {
    done: Vec<Word>,
    open: Option<Word>,
    /// Whether unquoted values are cut at white space.
    splits: bool,
    /// The outcome of the last substitution.
    outcome: Outcome,
}

impl Fields {
    fn push(&mut self, text: &str, dynamic: bool, is_glob: bool) {
        let word = self.open.get_or_insert_default();
        word.text.push_str(text);
        word.dynamic |= dynamic;
        word.is_glob |= is_glob;
    }

    fn push_value(&mut self, value: &Word, quoted: bool) {
        if quoted || !self.splits || value.dynamic {
            return self.push(&value.text, value.dynamic, value.is_glob);
        }
        for (index, field) in value.text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.done.extend(self.open.take());
            }
            if !field.is_empty() {
                self.push(field, false, has_wildcard(field));
            }
        }
    }
}

impl Walker<'_> {
    /// A command's words. The substitutions in them run.
    pub fn words(&mut self, written: &[RawWord], context: &Context) -> Vec<Word> {
        let mut words = Vec::with_capacity(written.len());
        for raw in written {
            let mut fields = Fields {
                splits: true,
                ..Fields::default()
            };
            self.expand(&raw.pieces, &mut fields, context);
            let fields = fields.done.into_iter().chain(fields.open);
            if raw
                .pieces
                .iter()
                .any(|piece| matches!(piece, Piece::Bare(text) if text.contains('{')))
            {
                words.extend(fields.flat_map(alternatives));
            } else {
                words.extend(fields);
            }
        }
        words
    }

    /// A word that is not split, such as a variable's value, with the outcome of its last substitution.
    pub fn value(&mut self, raw: &RawWord, context: &Context) -> (Word, Outcome) {
        let mut fields = Fields::default();
        self.expand(&raw.pieces, &mut fields, context);
        (fields.open.unwrap_or_default(), fields.outcome)
    }

    fn expand(&mut self, pieces: &[Piece], fields: &mut Fields, context: &Context) {
        let dialect = self.shell.dialect;
        for piece in pieces {
            match piece {
                Piece::Bare(text) => fields.push(text, false, has_wildcard(text)),
                Piece::Quoted(text) => fields.push(text, false, false),
                Piece::Variable {
                    name,
                    written,
                    quoted,
                } => {
                    let variables = Rc::clone(&self.shell.variables);
                    let (name, _) = key(name, dialect);
                    match variables
                        .get(&*name)
                        .filter(|value| self.is_within_budget() && self.spend(weight(value)))
                    {
                        Some(value) => fields.push_value(value, *quoted),
                        None => fields.push(&unset(&name, written, dialect), true, false),
                    }
                }
                Piece::Substitution {
                    script,
                    written,
                    quoted,
                } => {
                    let context = Context {
                        stdin: None,
                        substituted: true,
                        ..context.clone()
                    };
                    fields.outcome = self.subshell(|walker| walker.script(script, &context));
                    match fields
                        .outcome
                        .output
                        .take()
                        .filter(|_| !written.starts_with(['<', '>']))
                    {
                        Some(output) => {
                            let mut output = Rc::unwrap_or_clone(output);
                            output
                                .text
                                .truncate(output.text.trim_end_matches('\n').len());
                            fields.push_value(&output, *quoted);
                        }
                        None => fields.push(&unknown(written, dialect), true, false),
                    }
                }
                Piece::Opaque { inner, written } => {
                    self.expand(inner, &mut Fields::default(), context);
                    fields.push(&unknown(written, dialect), true, false);
                }
            }
        }
    }
}

/// About what a copy of a word costs, in bytes, should it be split.
fn weight(word: &Word) -> usize {
    word.text.len()
        + size_of::<Word>() * memchr::memchr3_iter(b' ', b'\t', b'\n', word.text.as_bytes()).count()
}

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?']) || (text.contains('[') && text.contains(']'))
}

/// Expands `a.{js,ts}`. A range such as `{1..9}`, or too many alternatives, leaves a dynamic word.
fn alternatives(word: Word) -> Vec<Word> {
    if word.dynamic || word.text.len() > MAX_BRACED {
        return vec![word];
    }
    let (mut open, mut done) = (vec![word.text.clone()], Vec::new());
    while let Some(text) = open.pop() {
        let braces = text
            .split_once('}')
            .and_then(|(before, tail)| Some((before.rsplit_once('{')?, tail)));
        match braces {
            Some(((head, list), tail))
                if list.contains(',') && open.len() + done.len() < MAX_ALTERNATIVES =>
            {
                open.extend(list.rsplit(',').map(|choice| [head, choice, tail].concat()));
            }
            Some(((_, list), _)) if list.contains(',') || list.contains("..") => {
                return vec![build!(Word {
                    text: word.text,
                    dynamic: true
                })];
            }
            _ if text.is_empty() => {}
            _ => done.push(build!(Word {
                text,
                is_glob: word.is_glob
            })),
        }
    }
    done
}

pub(super) fn joined(words: &[Word]) -> Word {
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    build!(Word {
        text: texts.join(" "),
        dynamic: words.iter().any(|word| word.dynamic)
    })
}

/// What `echo` prints.
pub(super) fn echoed(args: &[Word]) -> Word {
    let is_option = |word: &&Word| matches!(word.text.as_str(), "-n" | "-e" | "-E" | "-ne" | "-en");
    let (options, words) = args.split_at(args.iter().take_while(is_option).count());
    let has = |letter: char| options.iter().any(|option| option.text.contains(letter));
    let mut output = joined(words);
    output.dynamic |= words.iter().any(|word| word.is_glob);
    if has('e') {
        output.text = unescape(&output.text);
    }
    output.text.extend((!has('n')).then_some('\n'));
    output
}

/// What `printf` prints, if its only conversion is `%s`.
pub(super) fn printed(args: &[Word]) -> Option<Word> {
    let (format, values) = args
        .split_first()
        .filter(|(format, _)| !format.text.starts_with('-'))?;
    let text = unescape(&format.text);
    let parts: Vec<&str> = text.split("%s").collect();
    // The format is printed again for values that are left over.
    if parts.iter().any(|part| part.contains('%'))
        || text.len().saturating_mul(values.len()) > MAX_LENGTH
    {
        return None;
    }
    let mut output = build!(Word {
        dynamic: args.iter().any(|word| word.dynamic || word.is_glob)
    });
    let mut values = values.iter().map(|value| value.text.as_str());
    loop {
        output.text.push_str(parts[0]);
        parts[1..].iter().for_each(|part| {
            output
                .text
                .extend([values.next().unwrap_or_default(), part])
        });
        if values.len() == 0 || parts.len() == 1 {
            return Some(output);
        }
    }
}
