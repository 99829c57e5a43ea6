//! Whether a ban is said to the agent in earnest, to judge by the words before it. "The tests don't run" is none.

use abide_core::english::Class::*;
use abide_core::english::{Clause, Force, Word};

use super::scene::{after, ends_part, until};
use super::voice::{Sentence, heads_quotation};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Address {
    /// It may be for one step, on a condition, or for the program that is being written.
    Unsure,
    Sure,
}

/// The words of a sentence before its cue.
pub(super) struct Opening<'a> {
    /// The parts that have ended.
    pub earlier: Vec<&'a [Word]>,
    /// The part in which the cue stands, without what may lead in to it.
    pub own: &'a [Word],
    whole: &'a [Word],
}

impl<'a> Opening<'a> {
    pub fn new(sentence: &'a Sentence, at: usize) -> Self {
        let whole = sentence.before(at);
        let is_bullet = |word: &Word| !word.text.contains(char::is_alphabetic);
        let whole = &whole[whole.iter().take_while(|it| is_bullet(it)).count()..];
        let ends = |word: &Word| ends_part(word) || word.text == "so";
        let mut earlier: Vec<&[Word]> = whole.split_inclusive(ends).collect();
        let is_set_off = sentence.from(at).first().is_some_and(|it| it.is_set_off);
        let own = earlier.pop_if(|it| !is_set_off && !it.last().is_some_and(ends));
        Self {
            earlier,
            own: after(BeforeBan, own.unwrap_or_default()),
            whole,
        }
    }

    /// What the earlier parts make of an order that follows them.
    pub fn frame(&self, sentence: &Sentence) -> Option<Address> {
        let mut is_sure = !sentence.may_be_pasted && !sentence.has(Wavers);
        for part in &self.earlier {
            let body = after(BeforeBan, part);
            if part.last().is_some_and(|it| it.has_colon) && !body.is_empty() {
                (!heads_quotation(part)).then_some(())?;
                // "Add a lint rule:" heads a rule for the program.
                is_sure &= match RuleHeading.find(part) {
                    Some(_) => !is_order(body),
                    None => is_order(body) && !Tool.has_any(body),
                };
            }
            (!Quotes.has_any(body) || AsksNot.find(body).is_some()).then_some(())?;
            let is_placed = body.first().is_some_and(|it| it.is(Place));
            is_sure &= !is_placed && !supposes(body) && ThisStep.starts(body).is_none();
        }
        Some(if is_sure {
            Address::Sure
        } else {
            Address::Unsure
        })
    }

    /// Whether it describes a program that the ban may be meant for: "a script that builds, but don't push".
    pub fn describes_tool(&self) -> bool {
        (self.whole.windows(2)).any(|it| it[0].is(Tool) && it[1].is(OpensPurpose))
    }

    pub fn address(&self, sentence: &Sentence, clause: &Clause) -> Option<Address> {
        let (cue, frame) = (clause.cue.as_str(), self.frame(sentence)?);
        let is_asked = |at: usize| AsksNot.is(&self.whole[at..]);
        if (0..self.whole.len()).any(is_asked) && !self.whole.first()?.text.starts_with("wh") {
            return (Negation.has_any(&Vec::from_iter(cue.split(' ')))
                || cue == "didn't"
                || cue == "stop")
                .then_some(frame);
        }
        let is_ban = clause.force == Force::Ban || HoldsBack.has(cue);
        let has_tag = sentence.words.last().is_some_and(|it| it.is(QuestionTag));
        let is_own = !clause.is_indirect || (has_tag && self.own.is_empty()) || No.has(cue);
        (is_ban && is_own && (has_tag || !sentence.text.ends_with('?'))).then_some(())?;
        let doubt = |is_sure: bool| Some(if is_sure { frame } else { Address::Unsure });
        let has_subject = clause.words.iter().any(|it| it.span.start < clause.cue_at);
        let first = cue.split(' ').next().unwrap_or_default();
        // "Can't push" is the user's trouble, and "you never commit" a complaint.
        let needs_agent = Modal.has(first)
            || (Be.has(first) && !BansThing.has(cue))
            || (DeniesFact.has(first) && !NoThing.has(cue));
        let is_left_out =
            Without.has(cue) || (No.has(cue) && self.own.last().is_some_and(|it| it.is(Means)));
        match self.own {
            own if is_left_out => {
                let host = if own.is_empty() {
                    *self.earlier.last()?
                } else {
                    own
                };
                let host = after(LeadIn, after(BeforeBan, host));
                let is_task = host
                    .first()
                    .is_some_and(|it| it.is(ChangesFiles) || it.is(Investigates));
                let is_whole = is_task && !Subordinate.has_any(host) && !Tool.has_any(host);
                (is_task || is_order(host)).then_some(())?;
                doubt(is_whole && !sentence.has(ThisStep))
            }
            _ if LeavesOut.has(cue) || Not.has(cue) => None,
            [] if needs_agent && !has_subject && first != "must" => None,
            // "I don't want to commit" may leave it to the agent.
            [] if cue.ends_with("want")
                && clause.words.first().is_some_and(|it| it.text == "to") =>
            {
                doubt(sentence.has(ForNow))
            }
            [] => doubt(!self.shares_subject()),
            [only] if only.text == cue => Some(frame),
            [verb] if NoThing.has(cue) && has_subject && verb.is(Verb) => Some(frame),
            [agent, rest @ ..]
                if agent.text.starts_with("you") && after(Degree, after(Be, rest)).is_empty() =>
            {
                (needs_agent || first == "not").then_some(frame)
            }
            [we] if we.text == "we" => doubt(Modal.has(first)),
            own if SureTime.starts(own).is_some() => Some(frame),
            own if ThisStep.starts(own).is_some() => doubt(false),
            [.., last] if last.is(Person) && last.text != "it" => None,
            own if supposes(own) || own[0].is(Place) => doubt(false),
            own => (runs_on(own, clause) && !needs_agent).then_some(frame),
        }
    }

    /// "The hooks run but don't commit."
    fn shares_subject(&self) -> bool {
        self.earlier.last().is_some_and(|part| {
            let has_subject =
                part[0].is(OpensStatement) || part[0].is(Speaker) || part[0].text == "we";
            let is_whole = Finite.has_any(part) || Wish.has_any(part) || Be.has_any(part);
            has_subject && !is_whole && part.last().is_some_and(|it| it.is(OpensClause))
        })
    }
}

/// Whether the ban follows another sentence with no sign between them: "fix the bug don't commit".
fn runs_on(before: &[Word], clause: &Clause) -> bool {
    let before = until(BeforeBan, before);
    let has_inner_subject =
        Subordinate.has_any(before) || QuestionWord.has_any(&before[..1.min(before.len())]);
    let may_be_subject = before
        .last()
        .is_none_or(|it| it.text.ends_with('s') || it.text == "people");
    let is_task = before
        .first()
        .is_some_and(|it| it.is(ChangesFiles) || it.is(Committing) || it.text == "push");
    let is_past = before
        .last()
        .is_some_and(|it| it.is(Auxiliary) && !it.is(Be));
    let is_plain = match clause.cue.as_str() {
        cue if No.has(cue) => is_task && Further.has_any(&clause.words),
        cue => {
            is_task
                || (!may_be_subject
                    && cue.starts_with("do")
                    && (Finite.has_any(before) || is_order(before)))
        }
    };
    is_plain && !is_past && !has_inner_subject && (clause.cue != "never" || !may_be_subject)
}

pub(super) fn supposes(words: &[Word]) -> bool {
    Supposes.starts(words).is_some() && SureTime.starts(words).is_none()
}

fn is_order(words: &[Word]) -> bool {
    words
        .first()
        .is_some_and(|it| it.is(Verb) || it.is(ChangesFiles) || it.is(Investigates))
}
