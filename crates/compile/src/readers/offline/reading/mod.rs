//! Walks a document and finds its normative sentences, each with the context that gives it meaning.

mod doubt;
mod exception;
mod foreign;
mod gates;
mod lead;
mod passage;
mod setting;
mod topic;

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;
use std::rc::Rc;

use abide_core::Check;
use abide_core::text::fingerprint;
use exception::{Amendment, bare_code};
use lead::Lead;
pub(crate) use setting::{Domain, Setting};
use topic::Topic;

use crate::passages::markdown::{self, Passage};
use crate::passages::quote::GAP;
use crate::readers::offline::families::Draft;

/// How many headings and lead-ins above a sentence are heeded.
const DEEPEST: usize = 12;

/// One sentence that asks for something.
#[derive(Debug, Default)]
pub(crate) struct Finding {
    /// The sentence, after the words elsewhere that it needs.
    pub text: String,
    /// `text` with the signs that the grammar was given, if those are others.
    as_read: Option<String>,
    pub line: usize,
    /// Other words that change its meaning: labels that confine it, and exceptions.
    context: String,
    /// Its exact checks.
    pub drafts: Vec<Draft>,
    /// What judges it if there is no exact check, or if they leave something out.
    pub fallback: Draft,
    pub is_partial: bool,
    pub fix: Option<String>,
    /// The code that it bans.
    code: Vec<String>,
    /// The code and the paths that it bans.
    banned: Vec<String>,
    /// It bans a whole class of things, so any code that is allowed may be one of them.
    is_broad: bool,
}

impl Finding {
    /// `globs` are those of the document's front matter.
    pub fn digest(&self, globs: &[String]) -> String {
        fingerprint([self.as_read.as_deref().unwrap_or(&self.text), &self.context, &globs.join(",")].join("\n"))
    }

    pub fn sentence(&self) -> &str {
        self.text.rsplit(GAP).next().unwrap_or(&self.text)
    }

    /// Puts back the file's own signs and capitals, where the grammar was given others.
    fn quote(&mut self, passages: &[Passage]) {
        let above = || above(passages, self.line).map(|at| &passages[at]);
        if !above().all(Passage::is_verbatim) {
            let gap = format!(" {GAP} ");
            let written = |words: &str| above().find_map(|it| it.as_written(words)).unwrap_or_else(|| words.into());
            let text = self.text.split(&gap).map(written).collect::<Vec<_>>().join(&gap);
            self.as_read =
                Some(std::mem::replace(&mut self.text, text)).filter(|it| !it.eq_ignore_ascii_case(&self.text));
        }
    }

    fn has(&self, kind: impl Fn(&Check) -> bool) -> bool {
        self.drafts.iter().any(|draft| kind(&draft.check))
    }

    fn amend(&mut self, amendment: &Amendment, words: &str) {
        if !self.drafts.is_empty() && amendment.apply(self) {
            self.context += words;
            self.fallback.qualify(words);
        }
    }
}

/// The passage on `line`, and then those that introduce it.
fn above(passages: &[Passage], line: usize) -> impl Iterator<Item = usize> {
    let own = passages.partition_point(|passage| passage.line <= line).checked_sub(1);
    successors(own, |at| passages[*at].parent).take(DEEPEST)
}

/// What a passage hands down to those that it introduces.
#[derive(Clone, Default)]
struct Frame<'a> {
    setting: Rc<Setting<'a>>,
    lead: Option<Rc<Lead<'a>>>,
    topic: Rc<Topic<'a>>,
    /// The findings that an exception below it would amend.
    findings: Range<usize>,
    /// Its setting also holds for the rest of its section: "These rules apply to `src/api/`."
    sets_section: bool,
}

#[derive(Default)]
struct Reader {
    findings: Vec<Finding>,
    /// The findings of the last passage that had any, in this section.
    latest: Range<usize>,
    /// Leave that is given anywhere in the document, by the code that it names.
    permits: HashMap<String, Vec<(Amendment, String)>>,
    leave: doubt::Leave,
}

pub(crate) fn read(text: &str) -> Vec<Finding> {
    let passages = markdown::passages(text);
    let mut introduces = vec![false; passages.len()];
    passages.iter().filter_map(|passage| passage.parent).for_each(|parent| introduces[parent] = true);

    let (mut reader, root) = (Reader::default(), Frame::default());
    let mut frames: Vec<Frame<'_>> = Vec::with_capacity(passages.len());
    for (passage, introduces) in passages.iter().zip(introduces) {
        let outer = passage.parent.map_or(&root, |parent| &frames[parent]);
        let frame = passage::read(&mut reader, passage, outer, introduces);
        if let Some(parent) = passage.parent.filter(|_| frame.sets_section) {
            frames[parent].setting = frame.setting.clone();
        }
        frames.push(frame);
    }

    let Reader { mut findings, permits, leave, .. } = reader;
    for finding in &mut findings {
        let given: Vec<_> = finding.code.iter().filter_map(|code| permits.get(bare_code(code))).flatten().collect();
        for (amendment, words) in given {
            if !finding.context.contains(words.as_str()) && !finding.text.contains(words.as_str()) {
                finding.amend(amendment, words);
            }
        }
    }
    gates::add(&passages, &frames, &mut findings);
    doubt::weigh(&passages, &leave, &mut findings);
    findings.iter_mut().for_each(|finding| finding.quote(&passages));
    findings
}
