//! Reads the sentences of one passage, carrying leads, topics and labels from each part to the next.

mod neighbours;

use std::rc::Rc;

use abide_core::Enforcement;

use super::exception;
use super::foreign::is_foreign;
use super::{Finding, Frame, Lead, Reader, Topic};
use crate::passages::markdown::{Passage, Role};
use crate::passages::quote::GAP;
use crate::readers::offline::families::{self, Context};
use crate::readers::offline::grammar::Tag::*;
use crate::readers::offline::grammar::{self, Clause, Force, Link, Part, Place, Term, Terms, VERBS};

/// A longer sentence gets no exact check, which also bounds the cost of reading it.
const LONGEST_SENTENCE: usize = 100;
/// In a longer sentence, only what is worded as an order gets an exact check.
const LONGEST_DESCRIPTION: usize = 24;
/// The checks of a longer sentence only advise.
const LONGEST_ORDER: usize = 50;
/// In bytes.
const LONGEST_TOPIC: usize = 150;
/// How many earlier sentences an exception reaches, and how many pieces of code or permits are kept in mind.
const REACH: usize = 16;

pub(super) fn read<'a>(reader: &mut Reader, passage: &'a Passage, outer: &Frame<'a>, introduces: bool) -> Frame<'a> {
    let first = reader.findings.len();
    let is_listed = passage.role != Role::Paragraph;
    let topic = if passage.role == Role::Heading { Rc::default() } else { outer.topic.clone() };
    let frame = Frame { lead: outer.lead.clone().filter(|_| is_listed), topic, sets_section: false, ..outer.clone() };
    let mut walk = Walk {
        reader,
        passage,
        frame,
        introduces,
        first,
        cures: Vec::new(),
        line: (0, passage.line),
        advice: None,
        ban: None,
        follows_leave: false,
    };
    match &passage.role {
        Role::Heading => return walk.heading(),
        Role::Sample => walk.sample(),
        Role::Row(columns) => walk.prose(columns),
        Role::Paragraph | Role::Item => walk.prose(&[]),
    }
    let Walk { reader, mut frame, .. } = walk;
    let own = first..reader.findings.len();
    if reader.findings[own.clone()].iter().any(|finding| !finding.drafts.is_empty()) {
        (frame.findings, reader.latest) = (own.clone(), own);
    }
    let is_turn = |lead: &Lead<'_>| lead.turns() && passage.text.contains(lead.text);
    if passage.role == Role::Paragraph && frame.lead.as_ref().is_none_or(|lead| !lead.binds && !is_turn(lead)) {
        frame.lead = outer.lead.clone().filter(|lead| lead.binds).or(frame.lead);
    }
    frame
}

struct Walk<'r, 'a> {
    reader: &'r mut Reader,
    passage: &'a Passage,
    frame: Frame<'a>,
    introduces: bool,
    /// The index of the passage's first finding.
    first: usize,
    /// Code that the passage names without banning it.
    cures: Vec<&'a str>,
    /// An offset into the passage, and its line.
    line: (usize, usize),
    /// The last order, which is the fix of a ban that follows it.
    advice: Option<&'a str>,
    /// The last exact ban and its sentence, for "the same goes for ...".
    ban: Option<(Clause<'a>, &'a str)>,
    /// The last part said that something is fine.
    follows_leave: bool,
}

/// A sentence while its parts are read.
#[derive(Default)]
struct Sentence<'a> {
    text: &'a str,
    /// Words from elsewhere that it needs.
    borrowed: Vec<&'a str>,
    finding: Finding,
    /// The strongest of its clauses that no exact check takes.
    inexact: Option<Clause<'a>>,
    /// The force of the last part that was more than a label and had no exact check.
    host: Option<Force>,
    is_long: bool,
    /// It rambles, or an earlier part set a condition that nothing has taken.
    is_doubtful: bool,
    /// It opens with a label that is no place, and so says what a contrast after it is about.
    topic: Option<Label>,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// "Logging:".
    Common,
    /// Something that only the project knows: "Edge stubs:".
    Strange,
}

impl Sentence<'_> {
    /// Whether the exact checks of `part` may rest on a description, a sample, or words of the sentence that they lack.
    fn casts_doubt_on(&self, part: &Part<'_>, clause: &Clause<'_>) -> bool {
        let subject = &clause.cure[..clause.cure.find(Span | Quote).unwrap_or(0)];
        // "The route is `/a/b`, not `/b`", "nothing imports `app`".
        let describes = clause.is_statement
            && (subject.has(Be) && !subject.has(Must | Command | Module) || clause.terms[0].says("nothing"));
        let is_sample =
            !clause.cure.is_empty() && clause.terms.iter().any(|it| it.is(Quote) && it.text.matches(' ').count() > 1);
        let is_remark = part.is_aside && self.inexact.as_ref().is_some_and(|host| host.force == Force::Ban)
            || clause.force == Force::Ban && !part.terms.has(VERBS) && self.is_long && self.host.is_some();
        let is_local = self.topic.is_some_and(|label| label == Label::Strange || clause.is_statement)
            && !clause.cure.is_empty()
            && !clause.terms.texts(Span).into_iter().any(families::is_command);
        self.is_doubtful || is_local || describes || is_sample || is_remark
    }

    /// Whether `part` only shows or describes what the words before it say: "Name keys well: `show_all`, not `button`".
    fn is_glossed_by(&self, part: &Part<'_>, clause: &Clause<'_>) -> bool {
        let is_sample = !clause.cure.is_empty() && part.terms.are_all(Span | Quote | Not | Instead);
        let is_fragment = clause.force == Force::Ban && !part.terms.has(VERBS | Forbidden | No);
        match self.host {
            _ if self.is_long && clause.is_statement && clause.force == Force::Ban => true,
            Some(Force::None) if self.is_long && is_fragment => true,
            Some(Force::None) => is_sample || part.is_aside && !part.terms.has(Never | Forbidden),
            Some(Force::Order | Force::Must) => is_sample,
            _ => false,
        }
    }
}

impl<'a> Walk<'_, 'a> {
    fn heading(mut self) -> Frame<'a> {
        let text = self.passage.text.as_str();
        let mut terms = grammar::terms(text);
        terms.retain(|term| !term.is(Open | Close | Colon | Break | Stop | Number));
        terms.truncate(LONGEST_SENTENCE);
        if terms.has(Never | No) && terms.has(Span) {
            self.prose(&[]);
        }
        let setting = Rc::make_mut(&mut self.frame.setting);
        setting.enter(&terms, text);
        setting.heading = text;
        if !terms.has(Except) {
            self.reader.latest = 0..0;
        }
        let part = Part { terms, ..Part::default() };
        self.frame.topic = Topic::of(&part, text).map(Rc::new).unwrap_or_default();
        let lead = Lead::of_title(part, text);
        let inherited = self.frame.lead.take().filter(|outer| outer.binds && !lead.binds && !lead.turns());
        self.frame.lead = inherited.or(Some(Rc::new(lead)));
        self.frame
    }

    /// A code block is an item of the lead-in that bans or requires it.
    fn sample(&mut self) {
        let text = self.passage.text.trim();
        if self.frame.lead.as_ref().is_some_and(|lead| lead.binds && lead.part.link == Link::Introduces) {
            let part = Part { terms: vec![grammar::span(text, 0, 0)], ..Part::default() };
            self.sentence(&[], vec![part], text, true);
        }
    }

    fn prose(&mut self, columns: &'a [String]) {
        let text = self.passage.text.as_str();
        let mut terms = grammar::terms(text);
        // A frozen folder that takes no new files may still have its own mended.
        if text.contains("frozen") && text.contains("new file") && !text.contains("a new file") {
            terms.iter_mut().filter(|term| term.says("frozen")).for_each(|term| term.tags = Default::default());
        }
        let cut = |sentence: &'_ [Term<'a>]| grammar::parts(&sentence[..sentence.len().min(LONGEST_SENTENCE)]);
        let sentences: Vec<_> =
            grammar::sentences(text, &terms).into_iter().map(|sentence| (sentence, cut(sentence))).collect();
        let advised = sentences
            .iter()
            .flat_map(|(_, parts)| parts)
            .filter(|part| !part.terms.has(Never | No | Forbidden | Cross) && !part.terms[0].is(If));
        self.cures = advised.flat_map(|part| part.terms.texts(Span | Quote)).take(REACH).collect();

        let (mut columns, mut starts_cell, count) = (columns.iter(), true, sentences.len());
        for (at, (sentence, parts)) in sentences.into_iter().enumerate() {
            if let Some(head) = starts_cell.then(|| columns.next()).flatten() {
                let own = Lead::of_column(head);
                let is_inherited = at == 0 && own.as_ref().is_none_or(|own| !own.turns());
                self.frame.lead =
                    self.frame.lead.take().filter(|outer| is_inherited && outer.binds).or(own.map(Rc::new));
            }
            let last = sentence[sentence.len() - 1];
            starts_cell = last.is(Bar);
            let start = if at == 0 { 0 } else { sentence[0].start };
            let words = text[start..if last.is(Bar) { last.start } else { last.end }].trim();
            self.line = (start, self.line.1 + text[self.line.0..start].matches('\n').count());
            if !last.is(Question) {
                self.sentence(sentence, parts, words, at + 1 == count);
            }
        }
    }

    fn sentence(&mut self, terms: &[Term<'a>], parts: Vec<Part<'a>>, text: &'a str, is_last: bool) {
        let mut sentence = Sentence {
            text,
            is_long: terms.len() > LONGEST_DESCRIPTION,
            is_doubtful: terms.len() > LONGEST_ORDER,
            ..Sentence::default()
        };
        let outer = self.frame.setting.clone();
        let is_foreign = is_foreign(terms);
        let count = parts.len();
        let spelled_out =
            parts.iter().rposition(|part| part.terms.has(Never | No) && part.terms.has(Span | Quote)).unwrap_or(0);
        for (at, mut part) in parts.into_iter().enumerate().filter(|_| !is_foreign) {
            let is_final = at + 1 == count;
            let is_title = count == 1 && terms.len() <= 4 && !is_last && !part.terms.has((VERBS - Do) | Span);
            let hands_down =
                is_final && is_last && self.introduces && (part.terms.says("following these") || !terms.has(Stop));
            if hands_down || is_title {
                part.link = Link::Introduces;
            }
            // "Do not silence the checkers: no `# noqa`" says what it means after the colon.
            let is_summary =
                at + 1 < count && part.link == Link::Introduces && spelled_out > at && part.terms.has(Never | No);
            if is_summary && part.terms.has(No) && Clause::read(&part).is_statement {
                // "It carries no settings: no `[env]`" describes.
                break;
            }
            if is_summary {
                let place = Place::take(&mut part.terms.clone(), In).within(&self.frame.setting.place);
                Rc::make_mut(&mut self.frame.setting).place = place;
            }
            if !is_summary || part.terms.has(Span) || part.terms.are_all(Never | No) {
                self.part(part, &mut sentence, is_final && is_last);
            }
        }
        // "`sandbox` (default: `true`): not recommended" describes a setting.
        let is_setting =
            matches!(terms, [name, open, word, ..] if name.is(Span) && open.is(Open) && word.says("default"));
        if (terms.len() > LONGEST_SENTENCE || is_setting) && !sentence.finding.drafts.is_empty() {
            sentence.finding.drafts.clear();
        } else if !is_foreign && sentence.inexact.is_none() && sentence.finding.drafts.is_empty() {
            return;
        }
        self.record(sentence, terms);
        // "In `docs/`, ..." holds for its own sentence; a label holds for the passage.
        if terms.first().is_some_and(|first| first.is(In | For)) && !terms.has(Colon) && !self.frame.topic.is_folder() {
            self.frame.setting = outer;
        }
    }

    fn part(&mut self, mut own: Part<'a>, sentence: &mut Sentence<'a>, is_last: bool) {
        if std::mem::replace(&mut self.follows_leave, own.terms.iter().any(|it| it.is(May) && !it.says("may can"))) {
            own.deny_leave();
        }
        let lead = self.frame.lead.take();
        let bound = lead.as_deref().filter(|lead| lead.takes(&own));
        // "Star imports: never."
        let is_verdict = own.terms.has(Never | Forbidden | Cross)
            && own.terms.are_all(Never | Forbidden | Cross)
            && own.link != Link::Introduces;
        let bound = bound.or(lead.as_deref().filter(|lead| {
            is_verdict
                && !lead.binds
                && sentence.text.contains(lead.text)
                && (!lead.part.terms.has(Span) || lead.part.terms.len() < 4 && !lead.part.terms.are_all(Span | And))
        }));
        let is_fact = matches!(self.passage.role, Role::Row(_))
            && lead.as_ref().is_some_and(|head| !head.part.terms.says("status verdict policy rule use usage"));
        let is_answer = |only: &Term<'_>| only.says("no") || is_fact && (only.is(Cross) || only.says("never"));
        if (bound.is_none() || is_fact && lead.as_ref().is_some_and(|it| !it.binds))
            && matches!(&own.terms[..], [only] if is_answer(only))
            && own.link != Link::Introduces
        {
            // It answers some question, such as a column's "Required".
            return;
        }
        let part = bound.map_or_else(|| own.clone(), |lead| lead.join(&own));
        let mut clause = Clause::read(&part);
        let mut borrowed: Vec<&str> = bound.iter().map(|lead| lead.text).collect();
        if own.terms.has(Span) {
            let is_placed = self.frame.setting.place.names_files() || Place::gather(&own.terms).names_files();
            self.reader.leave.note(&clause, is_placed, || one_line(sentence.text));
        }
        if let Some((echo, text)) = self.echo(&own) {
            clause = echo;
            borrowed.push(text);
        } else if self.amend(&clause, &part, sentence) {
            return;
        }
        let introduces = own.link == Link::Introduces && (!is_last || self.introduces);
        let topic = self.frame.topic.clone();
        if clause.force != Force::None && !(introduces && clause.lacks_object()) && topic.fill(&mut clause) {
            borrowed.insert(0, topic.text);
        }
        let mut compiled = self.compile(&clause).filter(|_| !(introduces && clause.lacks_object()));
        if let Some(lead) =
            lead.as_deref().filter(|lead| compiled.is_none() && !lead.binds && clause.force != Force::Ban)
        {
            compiled = self.compile(&Clause::read(&lead.join(&own)));
            borrowed.extend(compiled.is_some().then_some(lead.text));
        }

        let mut compiled = compiled.filter(|_| !sentence.is_glossed_by(&own, &clause));
        // A pronoun may point at anything in a long sentence.
        let is_far_fetched = borrowed.iter().any(|words| words.len() > LONGEST_TOPIC && !sentence.text.contains(words));
        let is_loose = own.terms.are_all(Span | And)
            && lead.as_ref().is_some_and(|it| it.is_ambiguous() && borrowed.contains(&it.text));
        if is_far_fetched || is_loose || sentence.casts_doubt_on(&own, &clause) {
            compiled.iter_mut().flat_map(|(drafts, _)| drafts).for_each(families::Draft::doubt);
        }
        let is_exact = compiled.is_some();
        if own.link == Link::Introduces && clause.force == Force::None && !own.terms.has(Path | Kind | Tests | Filler) {
            let is_strange = own.terms.len() > 1 && own.terms[0].tags == Default::default() && !own.terms.has(VERBS);
            sentence.topic = Some(if is_strange { Label::Strange } else { Label::Common });
        }
        sentence.is_doubtful |= !is_exact && own.terms[0].is(If) && own.link != Link::Introduces;
        if clause.force == Force::Ban {
            self.ban = is_exact.then(|| (clause.clone(), sentence.text));
        }
        if !own.is_aside {
            let force = if clause.force == Force::May && sentence.is_long { Force::None } else { clause.force };
            let is_label =
                own.terms.len() < 3 || own.terms.says("syntax spelling") || Place::read(&own.terms).is_some();
            let is_host = !is_exact && !is_label && (force == Force::None || own.link == Link::Introduces);
            sentence.host = is_host.then_some(force);
        }
        let topic =
            Topic::of(&own, sentence.text).or_else(|| Topic::of_ban(&clause, sentence.text).filter(|_| is_exact));
        // What is shown as good is not what a later "it" bans.
        let is_praised =
            lead.as_ref().is_some_and(|lead| lead.part.terms.len() == 1 && lead.part.terms.says("good right correct"));
        if let Some(topic) = topic.filter(|_| !is_praised) {
            self.frame.topic = Rc::new(topic);
        }
        if introduces && (!is_exact || !clause.terms.has(Span)) {
            let text = if is_last { sentence.text } else { self.words(&own.terms) };
            self.lead_on(part, &clause, text, bound.is_some());
            if self.frame.lead.as_ref().is_some_and(|lead| lead.binds || clause.force == Force::None) && !is_exact {
                return;
            }
        }
        match compiled {
            Some((drafts, is_partial)) => {
                sentence.finding.drafts.extend(drafts);
                let banned = clause
                    .terms
                    .iter()
                    .chain(&clause.examples)
                    .filter(|it| it.is(Span) && clause.force == Force::Ban && !clause.terms.has(Without | With));
                let is_banned =
                    |it: &&Term<'_>| !it.is(Path) || !clause.terms.iter().any(|it| it.is(Span) && !it.is(Path));
                sentence.finding.banned.extend(banned.filter(is_banned).map(|it| it.text.into()));
                sentence.finding.is_partial |= is_partial;
                sentence.finding.is_broad |= !clause.terms.has(Span);
                sentence
                    .finding
                    .code
                    .extend(clause.terms.iter().filter(|it| it.is(Span) && !it.is(Path)).map(|it| it.text.into()));
                let cure = (!clause.cure.is_empty()).then(|| self.words(&clause.cure)).filter(|_| bound.is_none());
                sentence.finding.fix = cure.or(self.advice).map(as_advice).or(sentence.finding.fix.take());
            }
            None if self.advise(&clause, &own, lead.as_deref(), sentence) || !families::is_normative(&clause) => return,
            None => {
                sentence.finding.is_partial |= clause.force == Force::Ban;
                sentence.inexact = sentence.inexact.take().filter(|it| it.force == Force::Ban).or(Some(clause));
            }
        }
        sentence.borrowed.extend(borrowed);
    }

    fn compile(&self, clause: &Clause<'a>) -> Option<(Vec<families::Draft>, bool)> {
        let mut place = Place::default();
        self.frame
            .topic
            .paths()
            .filter(|_| self.frame.topic.is_scope || clause.terms.has(Number) && !self.frame.topic.is_object)
            .filter(|path| !clause.terms.iter().any(|term| term.text == *path))
            .for_each(|path| place.add_path(path));
        let outer = place.within(&self.frame.setting.place);
        // "No new files there" needs a place to point to.
        if clause.terms.last().is_some_and(|last| last.text == "there") && !outer.names_files() {
            return None;
        }
        families::compile(clause, &Context { setting: &self.frame.setting, outer, cures: &self.cures })
    }

    /// Makes `part` the lead of what follows.
    fn lead_on(&mut self, part: Part<'a>, clause: &Clause<'a>, text: &'a str, is_bound: bool) {
        let is_label = !is_bound && !part.terms.has(Never | No | Forbidden);
        if is_label
            && (clause.force == Force::None
                || part.terms.has(Apply)
                || part.terms.says("spelling")
                || part.terms[0].is(In | For | If))
        {
            Rc::make_mut(&mut self.frame.setting).enter(&part.terms, text);
        }
        let mut lead = Lead::of_title(part, text);
        lead.binds |= clause.cure.is_empty()
            && (matches!(clause.force, Force::Ban | Force::Must)
                || clause.force == Force::May && exception::permits(&lead.part.terms));
        if is_bound && lead.part.terms.len() < 6 && !lead.part.terms.has(Span) && !clause.lacks_object() {
            // "Never:" > "Git:" > items. The inner label only groups them.
            lead.part.terms.retain(|term| {
                term.is(Never | Forbidden | Must | (VERBS - Do - Commit) | Agent | Consent | Before | In)
            });
        }
        self.frame.lead = Some(Rc::new(lead));
    }

    fn record(&mut self, sentence: Sentence<'a>, terms: &[Term<'a>]) {
        let Sentence { text, mut borrowed, mut finding, inexact, .. } = sentence;
        borrowed.retain(|words| !text.contains(words));
        borrowed.dedup();
        let pieces: Vec<String> = borrowed.iter().chain([&text]).map(|words| one_line(words)).collect();
        finding.text = pieces.join(&format!(" {GAP} "));
        finding.line = self.line.1;
        let setting = &self.frame.setting;
        finding.context.extend(setting.meaning.iter().map(|words| one_line(words)));
        finding.fallback = families::fallback(&finding.text, terms, inexact.as_ref(), setting);
        if setting.is_hedged {
            finding
                .drafts
                .iter_mut()
                .chain([&mut finding.fallback])
                .for_each(|draft| draft.enforce = Enforcement::Advise);
        }
        self.reader.findings.push(finding);
    }

    /// The source of `terms`, which stand in this passage.
    fn words(&self, terms: &[Term<'a>]) -> &'a str {
        let written = || terms.iter().filter(|term| term.end > 0);
        let (start, end) = (written().map(|term| term.start).min(), written().map(|term| term.end).max());
        self.passage.text.get(start.unwrap_or(0)..end.unwrap_or(0)).unwrap_or_default()
    }
}

/// Bounded, since one lead-in is quoted for each of its items.
fn one_line(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(2400)];
    if text.contains(['\n', '\r']) { text.split_whitespace().collect::<Vec<_>>().join(" ") } else { text.into() }
}

fn as_advice(words: &str) -> String {
    let mut advice = one_line(words.trim_end_matches([',', '.']));
    advice.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    advice + "."
}
