//! Splits one sentence into clauses, in one pass from left to right.

use super::class::Class;
use super::clause::{Clause, Force};
use super::cue::{self, Cue, Reach};
use super::subject;
use super::word::{Word, phrase};

/// What tells a list from a new clause is not looked for further than this many words.
const LOOKAHEAD: usize = 24;

/// The clauses of a sentence. Those that are not denied have the force `Order` or `Unsure`.
pub(super) fn split(mut rest: &[Word]) -> Vec<Clause> {
    let mut splitter = Splitter::default();
    while !rest.is_empty() {
        splitter.leave_negation(rest);
        let (read, after) = rest.split_at(splitter.read(rest));
        splitter.pass(&read[read.len() - 1]);
        rest = after;
    }
    splitter.finish();
    splitter.done
}

#[derive(Default)]
struct Splitter {
    done: Vec<Clause>,
    clause: Clause,
    /// Of the negation that is open.
    reach: Option<Reach>,
    /// How many have passed since that negation.
    commas: usize,
    /// The negation is followed by an aside, so what it denies is still to come: "do not, even then, run it".
    is_interrupted: bool,
    is_reported: bool,
    after_comma: bool,
    after_link: bool,
    after_dash: bool,
}

impl Splitter {
    /// Takes a cue or one word from `rest`, and returns how many words that was.
    fn read(&mut self, rest: &[Word]) -> usize {
        if self.clause.force.denies() {
            return self.read_denied(rest);
        }
        let stands_apart = self.clause.words.is_empty() || rest[0].is_set_off;
        if let Some((cue, inner)) = cue::enclosing(rest) {
            self.open(&cue, rest, inner.to_vec());
            // Its object is complete.
            self.reach = self.reach.filter(|reach| *reach > Reach::Clause);
            self.finish();
            return cue.length;
        }
        if let Some(cue) = cue::trailing(rest, stands_apart) {
            let subject = subject::take(&mut self.done, &mut self.clause);
            self.open(&cue, rest, subject);
            return cue.length;
        }
        if let Some(cue) = cue::leading(&self.clause.words, rest) {
            return self.open_leading(&cue, rest);
        }
        if rest[0].opens_clause() {
            self.finish();
            self.clause.follows_and = !self.after_comma && rest[0].is(Class::And);
        } else {
            self.clause.words.push(rest[0].clone());
        }
        1
    }

    fn read_denied(&mut self, rest: &[Word]) -> usize {
        let is_ban = self.clause.force == Force::Ban;
        // "Don't touch any test except this one."
        if let Some(length) =
            phrase(Class::Except, rest).filter(|_| is_ban && !rest[0].is(Class::If))
        {
            self.finish();
            return length;
        }
        // Two negations: "finishing without running the tests is forbidden".
        if let Some(cue) = cue::trailing(rest, false).filter(|cue| cue.force == Force::Ban) {
            self.clause.is_indirect = true;
            return cue.length;
        }
        let is_apart = self.after_comma || self.after_link || rest[0].is_set_off;
        let is_new = |cue: &Cue| {
            let is_plain_ban = Class::Forbids.has(&cue.text) && !Class::DeniesFact.has(&cue.text);
            !rest[0].is(Class::Or) && !self.clause.words.is_empty() && (is_apart || is_plain_ban)
        };
        if let Some(cue) = cue::leading(&[], rest).filter(is_new) {
            self.finish();
            return self.open_leading(&cue, rest);
        }
        self.clause.words.push(rest[0].clone());
        1
    }

    /// Opens the clause of a cue that stands before its verb.
    fn open_leading(&mut self, cue: &Cue, rest: &[Word]) -> usize {
        let after = &rest[cue.length..];
        let is_subject = |word: &Word| {
            !word.is(Class::Agent) && (!word.is(Class::LeadIn) || word.is(Class::Person))
        };
        let has_subject = !rest[0].is_set_off && self.clause.words.last().is_some_and(is_subject);
        let is_no_thing = Class::NoThing.has(&cue.text);
        // "Push nothing."
        if is_no_thing && matches!(self.clause.body(), [verb] if verb.is(Class::Verb)) {
            let verb = self.clause.words.pop();
            self.open(cue, rest, verb.into_iter().collect());
            return cue.length;
        }
        let is_finite = rest[0].is(Class::Finite);
        if let Some(verb) =
            passive_verb(after).filter(|_| has_subject && is_finite && cue.force != Force::Denial)
        {
            let subject = subject::take(&mut self.done, &mut self.clause);
            self.open(cue, rest, [&after[verb..=verb], &subject].concat());
            return cue.length + verb + 1;
        }
        // The "it" of "it isn't necessary to" is nobody.
        let is_impersonal = cue.force == Force::Needless && self.clause.body().is_empty();
        self.open(cue, rest, Vec::new());
        self.clause.is_indirect |= has_subject && !is_impersonal && (is_finite || is_no_thing);
        cue.length
    }

    fn open(&mut self, cue: &Cue, rest: &[Word], words: Vec<Word>) {
        // The "you" and "please" before a cue lead in to it.
        while self
            .clause
            .words
            .pop_if(|last| last.is(Class::LeadIn) && !last.is(Class::Pronoun))
            .is_some()
        {}
        if self.clause.body().is_empty() {
            self.clause.words.clear();
        }
        self.finish();
        if Some(cue.reach) > self.reach {
            (self.reach, self.commas) = (Some(cue.reach), 0);
        }
        self.is_interrupted = words.is_empty() && rest[cue.length - 1].has_comma;
        self.is_reported |= cue.force == Force::Unsure;
        self.clause = Clause {
            force: cue.force,
            words,
            is_indirect: self.is_reported,
            ..Clause::default()
        };
        if cue.force.denies() {
            (self.clause.cue, self.clause.cue_at) = (cue.text.clone(), rest[0].span.start);
        }
    }

    /// Notes the signs after the last word that was read.
    fn pass(&mut self, word: &Word) {
        let is_link = word.opens_clause();
        self.after_comma = word.has_comma || (is_link && self.after_comma);
        (self.after_link, self.after_dash) = (is_link, word.is_dash());
        self.commas += usize::from(word.has_comma);
        self.is_reported &= !word.has_comma;
        if word.has_comma && !self.clause.force.denies() {
            self.finish();
        }
    }

    /// Ends the open negation before `rest`, or only its clause if the negation may reach further.
    fn leave_negation(&mut self, rest: &[Word]) {
        let Some(reach) = self.reach else { return };
        let word = &rest[0];
        let turns = word.is(Class::EndsNegation) || (word.as_ref() == "only" && self.after_comma);
        let has_reached_its_end = match reach {
            _ if word.opens_clause() || word.is(Class::Or) || self.names_next_member(rest) => false,
            Reach::Clause => self.after_comma || self.after_link,
            Reach::Comma => self.after_comma,
            // "Don't push, and commit it." A second comma would make it a list.
            Reach::Sentence => self.after_link && self.after_comma && self.commas == 1,
        };
        if turns || has_reached_its_end {
            (self.reach, self.is_reported) = (None, false);
            self.finish();
        } else if self.clause.force.denies() && self.may_start_anew(rest) {
            self.finish();
        }
    }

    /// Whether `rest` goes on with a list of things: "without `a`, `b` and the linter".
    fn names_next_member(&self, rest: &[Word]) -> bool {
        let is_noun = rest[0].is_name() || (self.after_link && rest[0].is(Class::Determiner));
        rest[0].is_code || (is_noun && self.clause.force.denies() && !is_statement(rest))
    }

    /// Whether `rest` may be a clause of its own, although a negation is open.
    fn may_start_anew(&self, rest: &[Word]) -> bool {
        let (word, denied) = (&rest[0], &self.clause.words);
        let awaits_object = denied.last().is_none_or(|last| last.is(Class::Insists))
            || (word.is_set_off && denied.last().is_some_and(|last| last.is(Class::Announces)));
        let is_reason = word.is(Class::OpensReason);
        let is_apart = self.after_comma || self.after_dash || word.is_set_off || is_reason;
        if self.is_interrupted
            || awaits_object
            || word.opens_clause()
            || !(is_apart || self.after_link)
        {
            return false;
        }
        let is_choice = self.after_comma && rest.iter().take(LOOKAHEAD).any(|it| it.is(Class::Or));
        let is_list = word.is_name() || is_choice || (word.is_set_off && !word.is(Class::Verb));
        is_statement(rest) || (is_apart && !is_list)
    }

    fn finish(&mut self) {
        let force = if self.reach.is_some() {
            Force::Unsure
        } else {
            Force::Order
        };
        let next = Clause {
            force,
            is_indirect: self.is_reported,
            ..Clause::default()
        };
        let mut clause = std::mem::replace(&mut self.clause, next);
        while clause.words.pop_if(|last| last.opens_clause()).is_some() {}
        if clause.force == Force::Ban && clause.points_back() {
            clause.words.extend(subject::take_names(&mut self.done));
        }
        if clause.force.denies() || !clause.words.is_empty() {
            self.done.push(clause);
        }
    }
}

/// Where the verb stands in `words`, if it is done to the subject: "be edited", or "change" with no object.
fn passive_verb(words: &[Word]) -> Option<usize> {
    let ends_clause = |word: &Word| word.opens_clause() || word.is(Class::Insists);
    match words {
        [be, _, ..] if be.as_ref() == "be" => Some(1),
        [verb, rest @ ..] if verb.is(Class::Harming) && !verb.has_colon => {
            (verb.has_comma || rest.first().is_none_or(ends_clause)).then_some(0)
        }
        _ => None,
    }
}

/// Whether the words up to the next comma or link have a subject and a verb of their own.
fn is_statement(words: &[Word]) -> bool {
    let mut parts = words[..words.len().min(LOOKAHEAD)].split_inclusive(|word| {
        word.has_comma || word.opens_clause() || word.is(Class::Subordinate)
    });
    parts.next().is_some_and(|part| Class::Finite.has_any(part))
}
