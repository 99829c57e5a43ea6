//! The force of a clause, and what is left of it once that is known.

use abide_core::Enforcement;

use super::part::Part;
use super::place::Place;
use super::tag::Tag::*;
use super::tag::{Tags, VERBS};
use super::term::{Term, Terms};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Force {
    /// A description, or a label.
    #[default]
    None,
    /// "Use ...": an order with no word of force.
    Order,
    Must,
    Ban,
    May,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Clause<'a> {
    pub force: Force,
    pub enforce: Enforcement,
    /// The word of force has become a `Pivot`. Of a contrast, only the banned half is here.
    pub terms: Vec<Term<'a>>,
    pub examples: Vec<Term<'a>>,
    /// The half of a contrast that says what to do.
    pub cure: Vec<Term<'a>>,
    /// What the cure is said to be for. It narrows the ban, unless the banned thing has no other use.
    pub purpose: Vec<Term<'a>>,
    /// Where the cure is said to hold.
    pub place: Place,
    /// Each of these is exempt.
    pub except: Vec<Place>,
    /// "It never calls out": a rule only if all of it can be read as one.
    pub is_statement: bool,
}

impl<'a> Clause<'a> {
    pub fn read(part: &Part<'a>) -> Self {
        let mut clause = Self { terms: part.terms.clone(), examples: part.examples.clone(), ..Self::default() };
        // "No `sudo` required".
        let is_needless = matches!(clause.terms[..], [no, .., last] if no.is(No) && last.is_participle() && last.says("required needed"));
        if clause.terms.has(Waive) || is_needless {
            clause.force = Force::May;
            return clause;
        }
        super::idiom::unfold(&mut clause.terms);
        clause.read_hedge();
        clause.read_consent();
        clause.read_contrast();
        clause.read_only();
        clause.read_force();
        clause.read_exceptions();
        clause
    }

    fn read_hedge(&mut self) {
        let is_about = |pair: &[Term<'_>]| pair[1].is(Number) && pair[0].says("about around");
        if self.terms.has(Hedge) || self.terms.windows(2).any(is_about) {
            self.enforce = if self.terms.says("at_all_costs") { Enforcement::Block } else { Enforcement::Advise };
            self.terms
                .iter_mut()
                .filter(|it| it.is(Hedge) && !it.is(Use | Never | Forbidden | AtMost))
                .for_each(|it| it.tags = Filler.into());
        }
    }

    /// "Ask before ...", "... unless the user asks", "... needs approval".
    fn read_consent(&mut self) {
        let Some(consent) = self.terms.find(Consent) else { return };
        let is_consent = |term: &Term<'_>| {
            term.is_idle()
                || term.is(Consent | Human | Pronoun | From | With | Must | Need | And | Contain)
                || term.says("first prior express specifically written given give obtain seek clear wait stop for to so otherwise")
        };
        let start = self.terms[..consent].iter().rposition(|term| !is_consent(term)).map_or(0, |at| at + 1);
        let end =
            self.terms[consent..].iter().position(|it| !is_consent(it)).map_or(self.terms.len(), |at| consent + at);
        let opener = self.terms[..start].last();
        let is_only = self.terms.has(Only) && !self.terms.has(Never | No | Forbidden);
        let (range, is_ban) = match (opener, self.terms.get(end)) {
            (None, Some(next)) if next.is(Before) => (0..end + 1, true),
            (None, None) if !self.terms.has(For | To | With | And) => (0..end, true),
            (Some(opener), None) if opener.is(Without | If) => (start - 1..end, is_only),
            (Some(opener), Some(next)) if opener.is(Without | If) && next.is(Never) => (start - 1..end, false),
            (Some(_), None) if is_only || self.terms[start..].has(Need) => (start..end, true),
            _ => return,
        };
        if is_ban || self.terms.has(Never | No | Forbidden) {
            let at = range.start;
            self.terms.drain(range);
            self.terms.retain(|term| !(is_ban && term.is(Only | May | Must)));
            self.terms.splice(
                at.min(self.terms.len())..at.min(self.terms.len()),
                is_ban.then(|| Term::implied("", Forbidden)),
            );
            self.enforce = self.enforce.min(Enforcement::Ask);
        }
    }

    /// "Use `A`, not `B`", "instead of `B`, use `A`", "prefer `A` over `B`", "replace `B` with `A`".
    fn read_contrast(&mut self) {
        let terms = &self.terms;
        let is_turn = |at: usize| {
            let follows_choice =
                at > 0 && (terms[at - 1].is(Comma | And | Span | Kind) || terms[at].is(Not) && terms[0].is_order());
            let denies = terms[at].is(Not | No) || terms[at].says("never");
            let has_subject = at > 0 && !terms[at - 1].is(Comma | And) && !terms[..at].has(VERBS) && !terms[at].is(Not);
            terms[at].is(Instead)
                || denies && follows_choice && !has_subject
                || terms[at].is(Never) && at > 1 && terms[at - 1].is(Comma | And) && terms[0].is_order()
                || terms[at].is(Exceed | To)
                    && terms[at].says("over to")
                    && terms[..at].says("prefer favor favour choose")
                || terms[at].is(Exceed) && terms[at].says("over") && terms[..at].has(Use) && !terms.has(Number)
        };
        let replaces = terms.head().is_some_and(|verb| verb.says("replace") && verb.is_order());
        let Some(turn) = (0..terms.len()).find(|at| is_turn(*at) || replaces && terms[*at].says("replace")) else {
            return;
        };
        let opens = terms[..turn].are_all(Must);
        if terms[..turn].has(Never | Forbidden | No)
            || terms.first().is_some_and(|first| first.is(If | Before)) && !terms[..turn].has(VERBS)
        {
            return;
        }
        let rest = &terms[turn + 1..];
        let is_cure = |term: &Term<'_>| if replaces { term.is(With) } else { term.is(Must) || term.is_order() };
        let (banned, cure) = match opens.then(|| rest.iter().skip(1).position(is_cure)).flatten() {
            Some(at) => (rest[..=at].to_vec(), rest[at + 1..].to_vec()),
            None => (rest.to_vec(), terms[..turn].to_vec()),
        };
        self.is_statement = !opens && !cure.has(Must | Hedge) && !cure.head().is_some_and(Term::is_order);
        let verb = self
            .read_cure(cure)
            .filter(|_| !banned.head().is_some_and(|head| head.is(VERBS) && !head.is(With | Syntax)));
        let is_name = |term: &Term<'_>| term.is(Path) && term.text.starts_with('*');
        let renames = self.cure.has(Name) && self.cure.last().is_some_and(is_name) && banned.iter().all(is_name);
        if renames || banned.has(Edit) && self.cure.says("regenerate rerun") || swaps_tools(&self.cure, &banned) {
            self.purpose.clear();
        }
        let banned = banned.iter().skip_while(|term| term.is(With) && !term.is(Use));
        self.terms = [Term::implied("never", Never)].iter().chain(&verb).chain(banned).copied().collect();
    }

    /// Finds the scope and purpose in the half that says what to do, and returns the verb that both halves share.
    fn read_cure(&mut self, cure: Vec<Term<'a>>) -> Option<Term<'a>> {
        let mut words = cure.clone();
        self.cure = cure;
        let subject = words.find(Must).and_then(|modal| Some((modal, Place::read(&words[..modal])?)));
        let subject = subject.map(|(modal, place)| {
            words.drain(..modal);
            place
        });
        let shared =
            Use | Run | Call | Import | Name | Write | Edit | Put | Live | Throw | Commit | Push | Add | Create | Catch;
        let means = words
            .find(With)
            .filter(|at| !words[..*at].has(Span) || words[..*at].has(Path))
            .filter(|at| !words[..*at].has(Use));
        let is_verb =
            |term: &Term<'_>| term.is(shared) && !(term.is(Name | Import | Commit | Put) && term.text.ends_with('s'));
        let head = means
            .or_else(|| words.iter().position(is_verb))
            .or_else(|| words.find(Span | Quote))
            .unwrap_or(words.len());
        let verb = words.get(head).copied().filter(|term| term.is(shared) && means.is_none());
        let mut tail = words.split_off(head);
        // "The helpers in `src/util`" says where the cure is; "`logger` in `src/`" says where it is wanted.
        let locates = tail.windows(2).any(|pair| pair[1].is(In | From) && !pair[0].is(Span)) && tail.has(Path)
            || tail
                .last()
                .is_some_and(|last| last.is(Path) && !crate::readers::offline::knowledge::files::is_folder(last.text))
            || verb.is_some_and(|verb| verb.is(Put | Live | Edit | Create | Add));
        if !locates {
            self.place = Place::take(&mut tail, In | For);
        }
        let narrows = |term: &Term<'_>| term.is(For | If | Before | To | Except) || term.is(In) && !locates;
        let narrowed = tail.iter().position(narrows).unwrap_or(tail.len());
        let place_words = Kind | Path | Tests | Production | File | Repository;
        self.place.add(Place::gather(&words));
        self.place.add(subject.unwrap_or_default());
        self.place.regions.clear();
        let said = words.iter().filter(|term| !term.is(place_words)).chain(&tail[narrowed..]);
        self.purpose = said
            .filter(|term| !term.is_idle() && !term.is(Must | And | For | In | To | Source | Only))
            .copied()
            .collect();
        // In "test `a`, not `b`", the first word is a verb and no place.
        self.purpose.extend(words.iter().filter(|term| words.len() == 1 && term.is(Tests) && term.is_order()));
        if verb.is_some_and(|verb| verb.is(Put)) {
            let object = &tail[1..tail.find(In).unwrap_or(tail.len())];
            match Place::read(object) {
                Some(files) => self.place.add(files),
                None => self.purpose.extend(object),
            }
        }
        Some(verb.unwrap_or(Term::implied("use", Use)))
    }

    /// "Only in `D`" bans everywhere else, and "only humans" bans the agent.
    fn read_only(&mut self) {
        if self.terms.has(Never | Forbidden | No) {
            return;
        }
        let terms = &mut self.terms;
        advance_only(terms);
        // "`kubectl apply` is for the platform team only", or "is reserved for" them.
        if let [.., only, _, people] = terms[..]
            && people.is(Human)
            && only.says("reserved")
        {
            let at = terms.len() - 3;
            terms[at..].rotate_left(1);
        }
        if let [.., people, only] = terms[..]
            && let Some(at) = terms.find(For).filter(|at| people.is(Human) && only.is(Only) && terms[..*at].has(Be))
            && terms.iter().any(|term| term.is(Span) && crate::readers::offline::families::is_command(term.text))
        {
            terms.splice(at.., [Term::implied("", Forbidden)]);
            return;
        }
        // "`pulumi up` may only be run by CI" is "may be run only by CI".
        if let Some((only, by)) = terms.find(Only).zip(terms.find(With)).filter(|(only, by)| only < by)
            && terms[only + 1..by].are_all(Run | Use)
            && terms[by..].has(Human)
        {
            terms[only..by].rotate_left(1);
        }
        let Some(only) = terms.find(Only) else { return };
        let is_rule = terms.has(Must | May)
            || terms[only].text.ends_with("ed")
            || terms.iter().any(Term::is_order)
            || terms[..only].has(Be) && terms[only..].says("package_manager");
        let by_people =
            terms[only + 1..].iter().take_while(|it| it.is(Human | With | And) || it.is(Filler) && !it.is(Be)).count();
        if terms[only + 1..][..by_people].has(Human) {
            terms.splice(only..=only + by_people, [Term::implied("", Forbidden)]);
        } else if let Some((range, place)) = only_place(terms, only).filter(|_| is_rule) {
            terms.drain(range);
            terms[only] = Term::implied("", Forbidden);
            self.except.push(place);
        } else {
            terms[only].tags = if is_rule || only + 1 == terms.len() && only < 5 || terms.are_all(Span | Only) {
                Must | Only
            } else {
                terms[only].tags
            };
            return;
        }
        terms.retain(|term| !term.is(May | Must));
    }

    fn read_force(&mut self) {
        let terms = &mut self.terms;
        // "May have at most 3" gives no leave.
        if terms.has(Number) && terms.says("at_most no_more_than no_longer_than") {
            terms.iter_mut().filter(|term| term.is(May)).for_each(|term| term.tags = Must.into());
        }
        let is_lead = |at: usize| {
            terms[..at].are_all(Must | Cross | Contain | Path | Kind | File) && !terms[..at].has(Be)
                || at == 1 && terms[0].is_order() && terms[0].is(Use | Add | Create | Write | Import | Put)
                || terms[..at].has(Must)
        };
        let denial =
            (0..terms.len()).find(|at| terms[*at].is(Never | Forbidden | Cross) || terms[*at].is(No) && is_lead(*at));
        let has_modal = terms.has(Must) && terms.has(Not);
        let Some(pivot) = denial.or_else(|| terms.find(Must).filter(|_| !has_modal)) else {
            let is_order = terms.first().is_some_and(|first| first.text.eq_ignore_ascii_case("be"))
                || terms.head().is_some_and(Term::is_order)
                    && !terms[0].is(Agent | Pronoun)
                    && !terms[0].says("the a an");
            let follows_condition = terms.first().is_some_and(|first| first.is(If | Before | For | In | To))
                && terms.windows(2).any(|pair| pair[0].is(Comma | Filler) && !pair[0].is(Agent) && pair[1].is_order());
            self.force = match () {
                () if terms.has(May) && !terms.iter().all(|it| !it.is(May) || it.is(Filler)) && !is_order => Force::May,
                () if is_order || follows_condition || self.enforce == Enforcement::Advise => Force::Order,
                () => Force::None,
            };
            return;
        };
        self.force = if denial.is_some() { Force::Ban } else { Force::Must };
        let has_subject =
            !terms[..pivot].are_all(Cross | Must) && !terms[0].is(If | Before | In | For) && !terms[0].is(Run);
        // "It carries no settings".
        self.is_statement |=
            has_subject && terms[pivot].is(No) && terms[pivot - 1].is(Contain) && terms[pivot - 1].is_inflected();
        let is_plain = terms[pivot]
            .says("never always do_not don't cannot can't nothing read_only immutable frozen is_rejected are_rejected");
        self.is_statement |= pivot == 0 && terms[0].says("cannot can't");
        self.is_statement |= is_plain && (has_subject || terms.get(pivot + 1).is_some_and(Term::is_inflected));
        let is_open = terms[pivot].is(No | Cross) || terms[pivot].says("nothing nobody no_one under_no_circumstances");
        for at in 0..terms.len() {
            let repeats =
                at > pivot && terms[at].is(Never | No) && (terms[at - 1].is(And | Comma) || terms[at - 1].is(Pivot));
            let echoes =
                terms[at].is(Must) && !terms[at].is(Import) || is_open && terms[at].is(May | Forbidden | Never);
            if at == pivot || repeats || echoes {
                let kept = terms[at].tags - (Never | Forbidden | No | Must | May | Cross | Hedge);
                let is_modal = terms[at].is(Never | Must | May) && !terms[at].says("nothing");
                terms[at].tags = kept | if at == pivot || is_modal && is_open { Pivot } else { Filler };
            }
        }
    }

    pub fn read_exceptions(&mut self) {
        if !matches!(self.force, Force::Ban | Force::Must | Force::Order)
            && !self.terms.says("belong maximum max limit")
        {
            return;
        }
        while let Some(at) = self.terms.find(Except) {
            let rest = &self.terms[at + 1..];
            // Where only some code is exempt in a place, the whole place is.
            let is_code = |term: &Term<'_>| {
                term.is(Span) && !term.is(Path) && !rest.says("crate package") && rest.has(In) && !rest.has(And)
            };
            let lead =
                rest.iter().take_while(|it| it.is(For | From | To | Be | Pronoun | Agent) || is_code(it)).count();
            let Some((length, _)) = Place::longest(&rest[lead..]).filter(|(_, place)| !place.is_empty()) else {
                return;
            };
            self.except.extend(Place::each(&rest[lead..lead + length]));
            self.terms.drain(at..=at + lead + length);
        }
    }

    /// Whether the clause is a ban that does not say of what: "Never:", "must not be edited".
    pub fn lacks_object(&self) -> bool {
        // In "no naked returns", the verb is a noun.
        let is_noun = |term: &Term<'_>| term.is(Do | Act) && term.text.ends_with('s') && term.is_inflected();
        self.examples.is_empty()
            && !self.terms.iter().any(is_noun)
            && self.terms.are_all(VERBS | And | Pronoun | File | To | From | Module | Command | Function)
    }
}

/// "Delete files with `trash`, never `rm`": the opening words only say what both tools are for.
fn swaps_tools(cure: &[Term<'_>], banned: &[Term<'_>]) -> bool {
    let is_tool = |code: &&str| {
        crate::readers::offline::families::is_command(code) && !abide_judge::programs::is_versatile(code)
            || crate::readers::offline::knowledge::packages::is_bare_name(code)
    };
    let code = banned.texts(Span);
    let is_said_of_all = cure.has(Be | Must) || cure.head().is_some_and(Term::is_order);
    is_said_of_all
        && cure.has(With)
        && !cure.has(For | If | In | Before | To)
        && !code.is_empty()
        && code.iter().all(is_tool)
}

/// "`exit()` belongs in `cmd/` only", or "and nowhere else", is "belongs only in `cmd/`".
fn advance_only(terms: &mut Vec<Term<'_>>) {
    let is_last = terms.last().is_some_and(|last| last.says("only") || last.is(Must) && last.text.ends_with("else"));
    let is_about_code = |at: &usize| terms[..*at].iter().any(|term| term.is(Span) && !term.is(Path));
    if let Some(at) = terms.find(In | From).filter(|at| is_last && is_about_code(at)) {
        terms.pop();
        let verb = terms[..at].says("belong").then(|| Term::implied("may", May));
        terms.splice(at..at, verb.into_iter().chain([Term::implied("only", Only)]));
    }
}

/// The place that "only" at `only` confines a clause to, with the terms that name it.
fn only_place(terms: &[Term<'_>], only: usize) -> Option<(std::ops::Range<usize>, Place)> {
    let is_subject = only == 0 || terms[only - 1].is(Comma) && terms[0].is(In) || terms[..only].has(Edit);
    let prepositions: Tags = if terms[only].text.ends_with("ed") { In | To | For } else { In | From | With };
    (only + 1..terms.len()).find_map(|at| {
        let skip = usize::from(terms[at].is(prepositions));
        let (length, place) =
            (skip == 1 || at == only + 1 && is_subject).then(|| Place::longest(&terms[at + skip..]))??;
        let is_source = terms[at].is(From) && terms.has(Import) && !terms.has(Be);
        (place.names_files() && !is_source).then_some((at..at + skip + length, place))
    })
}
