//! Cuts terms into sentences, and a sentence into the parts that can be read alone.

use super::tag::Tag::*;
use super::tag::{Tags, VERBS};
use super::term::{Term, Terms};

/// A clause, a label or an aside, without its reason.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part<'a> {
    pub terms: Vec<Term<'a>>,
    /// Code that is given as an instance of what the words name: "the dev server (`npm run dev`)".
    pub examples: Vec<Term<'a>>,
    /// What ends it.
    pub link: Link,
    /// It stood in brackets.
    pub is_aside: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Link {
    #[default]
    Break,
    /// A colon, or the comma after "In `src/`".
    Introduces,
    Arrow,
}

/// Each sentence with the sign that ends it.
pub(crate) fn sentences<'t, 'a>(text: &str, terms: &'t [Term<'a>]) -> Vec<&'t [Term<'a>]> {
    let (mut sentences, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, term) in terms.iter().enumerate() {
        depth = (depth + usize::from(term.is(Open))).saturating_sub(usize::from(term.is(Close)));
        let before = at.checked_sub(1).map(|before| &terms[before]);
        let ends = match terms.get(at + 1) {
            None => true,
            Some(_) if term.is(Bar) => true,
            Some(next) if term.is(Stop) => {
                let is_abbreviation = before.is_some_and(|it| matches!(it.text, "e.g" | "i.e" | "vs" | "eg" | "cf"));
                let runs_on = next.is(Stop | Comma | Close | Bar) || (next.start == term.end && term.text.is_ascii());
                let is_mid_sentence =
                    before.is_some_and(|it| it.text == "etc") && !next.text.starts_with(char::is_uppercase);
                depth == 0 && !is_abbreviation && !runs_on && !is_mid_sentence
            }
            Some(next) => text[term.end..next.start].contains(['\n', '\r']) && starts_anew(terms, term, next),
        };
        if ends {
            sentences.push(&terms[start..=at]);
            (start, depth) = (at + 1, 0);
        }
    }
    sentences
}

/// Some files put one rule on each line, with no full stop.
fn starts_anew(passage: &[Term<'_>], last: &Term<'_>, next: &Term<'_>) -> bool {
    let is_opener = next.is(Never | No | Must | Hedge | Only) || next.is_order();
    let is_mark = next.is(Cross) || next.text == "✅";
    let is_capital = |term: &Term<'_>| term.text.starts_with(char::is_uppercase) && !term.is(Span);
    let links = Comma | And | Agent | Colon | Break | Open | Be | In | To | For | From | With | Without | If | Except;
    let dangles = last.is(links | Never | No | Not | Must | Instead | Like | Use | Run | Call | Import | Edit)
        || last.says("a an the of your our this");
    let own = passage[passage.partition_point(|it| it.end <= next.start)..].iter().take(5);
    let has_force = own.take_while(|it| !it.is(Break | Colon | Comma | If)).any(|it| it.is(Must | Never | Forbidden));
    let is_fresh = match () {
        () if next.is(Span) => has_force && !last.is_order(),
        () if is_capital(next) => is_opener || has_force,
        () => is_opener && !is_modal(next) && !next.is(Must | Only) || next.says("always"),
    };
    // Wrapped prose ends in a full stop, and only its first line starts with a capital.
    let is_unwrapped = passage.last().is_some_and(|end| !end.is(Stop | Colon) || end.text == "!")
        && (is_capital(next) || next.is(Span) || !is_capital(&passage[0]));
    is_mark
        || is_opener && is_capital(next) && !last.is(Comma | And | Agent | Colon | Filler)
        || is_unwrapped && is_fresh && !dangles
}

pub(crate) fn parts<'a>(sentence: &[Term<'a>]) -> Vec<Part<'a>> {
    let mut cutter = Cutter::default();
    let mut rest = sentence;
    while let Some((term, after)) = rest.split_first() {
        rest = after;
        if term.is(Open) {
            let (aside, after) = rest.split_at(rest.find(Close).unwrap_or(rest.len()));
            rest = after;
            cutter.aside(aside);
        } else if term.is(Like) && !cutter.part.terms.has(Follow) {
            let (instances, after) = rest.split_at(rest.iter().take_while(|it| is_listing(it)).count());
            rest = after;
            cutter.instances(term, instances);
        } else if !term.is(Stop | Close | Bar) {
            cutter.take(term, rest);
        }
    }
    cutter.cut(Link::Break);
    cutter.parts
}

fn is_listing(term: &Term<'_>) -> bool {
    term.is(Span | Quote | And | Comma | Stop | Like) || term.says("etc a an the and_friends or_similar and_so_on")
}

/// A ban that needs a subject: "must not", but not "never".
fn is_modal(term: &Term<'_>) -> bool {
    term.is(Never) && ["must", "may", "should", "shall"].iter().any(|modal| term.text.starts_with(modal))
}

/// "..., tests included".
fn is_inclusion(rest: &[Term<'_>]) -> bool {
    rest.iter().take(4).take_while(|term| !term.is(Comma | Be | Never)).skip(1).any(|term| term.text == "included")
}

/// The subject of "Edits to `dist/` are lost", if it ends in code.
fn coded_subject<'t, 'a>(terms: &'t [Term<'a>]) -> Option<&'t [Term<'a>]> {
    let start = terms.find(Span).filter(|at| !terms[..*at].has(Be | If | Before | May | Must))?;
    let end = start + terms[start..].iter().take_while(|term| term.is(Span | And | Comma | File)).count();
    let is_whole = !terms.get(end)?.is(In | To | For | From | With | Without | If | Except | Before | Pronoun);
    is_whole.then(|| &terms[..end])
}

/// "`os.system` is not", after "`subprocess.run` is fine".
fn ends_in_denial(terms: &[Term<'_>]) -> bool {
    let denial = &terms[terms.iter().take_while(|term| term.is(Span | And)).count()..];
    let denial = &denial[..denial.find(Stop).unwrap_or(denial.len())];
    terms.first().is_some_and(|first| first.is(Span))
        && (matches!(denial, [be, not] if be.is(Be) && not.is(Not))
            || matches!(denial, [not] if not.says("isn't aren't")))
}

#[derive(Default)]
struct Cutter<'a> {
    parts: Vec<Part<'a>>,
    part: Part<'a>,
    /// They follow the part in which they stand.
    asides: Vec<Part<'a>>,
    /// The words since "because" or "even" are being passed over.
    skipping: bool,
}

impl<'a> Cutter<'a> {
    fn take(&mut self, term: &Term<'a>, rest: &[Term<'a>]) {
        if term.is(Colon | Break) {
            self.cut(if term.is(Arrow) {
                Link::Arrow
            } else if term.is(Colon) {
                Link::Introduces
            } else {
                Link::Break
            });
        } else if term.is(May) && !term.text.is_ascii() && self.part.terms.has(Cross) {
            // "❌ `a` ✅ `b`".
            self.cut(Link::Break);
            self.part.terms.push(*term);
        } else if self.skipping {
            let resumes =
                term.is(Comma) && (self.part.terms.is_empty() || rest.first().is_some_and(|it| it.is(Never | Must)));
            // "It is deprecated since 1.16 and must not be used".
            if term.is(And) && rest.first().is_some_and(is_modal) && coded_subject(&self.part.terms).is_some() {
                self.skipping = false;
                self.take(term, rest);
            } else if resumes || term.is(Except) || (term.is(So) && rest.has(Never | May)) {
                self.skipping = false;
                if term.is(Except) { self.part.terms.push(*term) } else { self.cut(Link::Break) }
            }
        } else if term.is(Because) && self.narrows(term, rest) {
            let link = if term.text.to_lowercase().starts_with("to ") { To } else { If };
            self.part.terms.extend([Term { tags: link.into(), ..*term }, Term::implied("purpose", Tags::default())]);
        } else if term.says("then") && self.part.terms.has(Never) && self.part.terms.last().is_some_and(|it| it.is(And))
        {
            // "Never lock and then wait" bans only the two in a row.
            self.part.terms.push(Term { tags: If.into(), ..*term });
        } else if term.is(So) && self.part.terms.last().is_some_and(|last| last.is(Be)) {
            // "It is therefore banned".
        } else if term.is(Because | Even) || term.is(Comma) && is_inclusion(rest) {
            self.skipping = true;
            self.widen(term, rest);
        } else if term.is(So) && !self.part.terms.first().is_some_and(|first| first.is(If))
            || term.is(Comma | And) && self.part.terms.has(May) && ends_in_denial(rest)
        {
            self.cut(Link::Break);
        } else if term.is(Comma) && self.is_opening_phrase(rest) {
            self.cut(Link::Introduces);
        } else if term.is(Comma | And) && self.is_new_clause(term, rest) {
            let subject = self.shared_subject(rest);
            self.cut(Link::Break);
            self.part.terms = subject;
        } else if !(term.is(So) || self.part.terms.is_empty() && term.is(And | Comma)) {
            self.part.terms.push(*term);
        }
    }

    /// Without a comma, these words give no reason: "never use `id` as the key", "never use `sleep` to avoid a race".
    fn narrows(&self, word: &Term<'a>, rest: &[Term<'a>]) -> bool {
        let terms = &self.part.terms;
        let is_attached = terms.has(Never | No) && terms.last().is_some_and(|last| !last.is(Comma));
        let is_role = word.says("as_the as_this as_that as_these") && !rest.has(Be | May | Must | Never);
        let is_purpose =
            word.says("to_avoid to_prevent to_ensure to_keep to_preserve so_that") && terms.has(Use | Call | Add);
        is_attached && (is_role || is_purpose || word.says("which") || rest[..rest.len().min(1)].says("than"))
    }

    /// "Never force-push, not even with `--force-with-lease`" bans that too.
    fn widen(&mut self, marker: &Term<'a>, rest: &[Term<'a>]) {
        let is_banned_too =
            |term: &&Term<'_>| term.is(Span) && !abide_judge::programs::commands_named_by(term.text).is_empty();
        let is_plain = self.part.terms.has(Never | No | Forbidden) && !self.part.terms.has(To | In | If | Without);
        if is_plain && marker.says("including even not_even") && rest.are_all(Span | With | And | Stop) {
            let ban = |flag: &Term<'a>| vec![Term::implied("never", Never), Term::implied("use", Use), *flag];
            self.asides.extend(rest.iter().filter(is_banned_too).map(|it| Part { terms: ban(it), ..Part::default() }));
        }
    }

    /// The words before "are" in "The other files are synced and must not be touched". Code is left to the topic.
    fn shared_subject(&self, rest: &[Term<'a>]) -> Vec<Term<'a>> {
        let terms = &self.part.terms;
        if rest[0].is(Span) {
            return terms[..terms.find(Span).unwrap_or(0)].to_vec();
        }
        let is_predicate = rest[0].is(Be | Forbidden) && !rest[0].is(Pronoun) || rest[0].is(Never) && rest.has(Be);
        if let Some(subject) = coded_subject(terms).filter(|it| is_predicate && !it[0].is_order() && it.len() > 1) {
            return subject.to_vec();
        }
        if rest[0].is(Be | Forbidden) && !rest[0].is(Pronoun) {
            return vec![Term::implied("it", Pronoun)];
        }
        let lacks_subject = rest[0].is(Never) && !rest[0].says("never do_not don't avoid") && !terms.has(Span);
        let verb = terms.iter().position(|term| term.is(Be) || term.is(Must) && !term.says("always"));
        let subject = &terms[..verb.filter(|_| lacks_subject).unwrap_or(0)];
        if subject.are_all(Pronoun) || subject[0].is(If | Before) { Vec::new() } else { subject.to_vec() }
    }

    /// "In `docs/`, never ...".
    fn is_opening_phrase(&self, rest: &[Term<'a>]) -> bool {
        let terms = &self.part.terms;
        let opens = terms.first().is_some_and(|first| first.is(In | For)) && !terms.has(Never | Must | No | Forbidden);
        opens && rest.first().is_some_and(|next| !next.is(Path | Kind | And)) && !rest.has(Only)
    }

    fn is_new_clause(&self, joint: &Term<'a>, rest: &[Term<'a>]) -> bool {
        let terms = &self.part.terms;
        let (Some(last), [next, after @ ..]) = (terms.last(), rest) else { return false };
        let force: Tags = Never | No | Forbidden | Must;
        // "`A` instead of `B`, `C` instead of `D`".
        let is_next_pair = next.is(Span) && after.first().is_some_and(|it| it.is(Instead | Not));
        let turns_to_cure =
            next.says("instead rather") && after.first().is_some_and(|it| it.is_order() || it.is(Comma));
        if next.is(Likewise) || turns_to_cure && !next.is(Instead) || is_next_pair && terms.has(Instead | Not) {
            return true;
        }
        if terms.are_all(Hedge)
            || (terms[0].is(If | Before | Instead | Except | Without) || terms[0].says("on with")) && !terms.has(force)
            || last.is(force) && !last.is(Forbidden)
            || terms[0].is(Never) && terms[1..].are_all(Comma)
            || is_modal(next) && joint.is(Comma) && last.is(Span | Quote) && !terms.has(force | Be | May)
        {
            return false;
        }
        // "It wipes the data and is forbidden", "they are for the console and must never appear".
        let is_described = terms.has(Span) && !terms.has(force) && !terms[0].is_order() && joint.is(And);
        if is_described
            && (next.is(Be) && after.iter().take(3).any(|it| it.is(Forbidden))
                || next.is(Forbidden) && terms.has(Be) && after.head().is_none_or(|it| it.is(Stop | In | Except))
                || is_modal(next) && coded_subject(terms).is_some() && !terms.has(May)
                || next.is(Never) && terms.has(Be) && !terms.has(May))
        {
            return true;
        }
        if next.is(Never | Must) {
            // Without a verb of its own, "never `B`" is the second half of a contrast.
            let has_verb = after.head().is_some_and(|verb| verb.is(VERBS) && !verb.is(With)) || after.is_empty();
            return has_verb && (terms.has(force - Must) || !terms.has(For | If))
                || next.is(Must) && !after.are_all(Stop);
        }
        let is_banning = terms.has(force - Must);
        let is_cure =
            next.is_order() && !last.is(VERBS) && (rest.says("instead") || joint.is(Comma) && !rest.says("or nor"));
        let is_remark = joint.is(Comma)
            && (next.says("it they it's they're we that's")
                || is_banning && next.is(Only) && after.are_all(Span | And | Stop)
                || next.is(Pronoun) && after.has(Be));
        is_remark || is_banning && is_cure && !next.is(Function | Syntax | Comment | Tests)
    }

    fn aside(&mut self, aside: &[Term<'a>]) {
        let Some(first) = aside.first().filter(|_| !self.skipping) else { return };
        let names_path = aside.has(Path) && aside.are_all(Path | And | In | File | Like | Stop);
        if first.is(Span) && aside[1..].has(No | Without) && aside[1..].are_all(With | No | Without | Parameter) {
            self.instances(first, &aside[..1]);
            self.part.terms.push(Term::implied("whole", Tags::default()));
        } else if names_path || (aside.iter().all(is_listing) && !first.is(And)) {
            self.instances(first, aside);
        } else if first.is(Except | If | In | For | Without | Not | And | Instead | To)
            && !aside.iter().any(Term::is_order)
            || first.is(Never | No) && aside[1..].iter().all(is_listing)
            || aside.are_all(Hedge)
        {
            self.part.terms.extend(aside.iter().filter(|term| !term.is(Stop | Open)));
        } else if !first.is(Like | Because | Even) {
            let flat: Vec<Term<'a>> = aside.iter().filter(|term| !term.is(Open)).copied().collect();
            self.asides.extend(parts(&flat).into_iter().map(|part| Part { is_aside: true, ..part }));
        }
    }

    fn instances(&mut self, marker: &Term<'a>, instances: &[Term<'a>]) {
        if self.skipping {
            return;
        }
        if !instances.has(Span | Quote) {
            // "such as dates": words that cannot be checked, and that do not narrow what they illustrate.
            self.skipping = !marker.says("like");
            return self.part.terms.extend(marker.says("like").then_some(marker));
        }
        // "(e.g. `UserCard.tsx`)" shows a name, and is not the file that is meant.
        let shows_name = marker.is(Like) && !self.part.terms.has(Never | No | Forbidden);
        if shows_name {
            self.part.examples.extend(instances.iter().filter(|it| it.is(Span)))
        } else {
            self.part.illustrate(instances)
        }
    }

    fn cut(&mut self, link: Link) {
        self.skipping = false;
        let mut part = std::mem::take(&mut self.part);
        while part.terms.pop_if(|last| last.is(Comma | And)).is_some() {}
        if !part.terms.is_empty() {
            self.parts.push(Part { link, ..part });
        }
        self.parts.append(&mut self.asides);
    }
}

impl<'a> Part<'a> {
    /// After "`A` is fine", makes a ban of "`B` is not".
    pub fn deny_leave(&mut self) {
        let length = match self.terms[..] {
            [_, .., be, not] if be.is(Be) && not.is(Not) => 2,
            [_, .., not] if not.says("isn't aren't") => 1,
            _ => return,
        };
        self.terms.splice(self.terms.len() - length.., [Term::implied("", Forbidden)]);
    }

    /// Takes `instances` as what the last words name. Paths say it better than the words, and replace them.
    pub fn illustrate(&mut self, instances: &[Term<'a>]) {
        let code: Vec<Term<'a>> = instances.iter().filter(|term| term.is(Span | Quote)).copied().collect();
        while self.terms.pop_if(|last| last.is(Comma)).is_some() {}
        let is_boundary = |term: &Term<'_>| {
            term.is(Never | No | Must | In | To | From | For | With | Except | Only | If | Span | Without | And | Comma)
                || term.is(Use | Edit | Create | Add | Delete | Read | Import | Commit | Run | Put)
                    && !term.is_participle()
        };
        let phrase = self.terms.iter().rposition(is_boundary).map_or(0, |boundary| boundary + 1);
        let is_named = phrase < self.terms.len() && !self.terms[phrase..].has(Follow | Name | Branch);
        if is_named && code.iter().all(|term| term.is(Path)) && !self.terms.has(Run | Branch | Push) {
            let kept: Vec<Term<'a>> =
                self.terms.drain(phrase..).filter(|it| it.is(New | Existing | Forbidden)).collect();
            self.terms.extend(kept);
            self.terms.extend(code.iter().flat_map(|path| [*path, Term::implied("or", And)]));
            self.terms.pop();
        } else {
            self.examples.extend(code);
        }
    }
}
