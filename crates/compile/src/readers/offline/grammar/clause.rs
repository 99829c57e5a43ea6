//! The force of a clause, and what is left of it once that is known.

use abide_core::Enforcement;
use serde::Deserialize;

use super::part::Part;
use super::place::Place;
use crate::readers::offline::matcher::{Scene, set, table};
use crate::readers::offline::words::Tag::*;
use crate::readers::offline::words::{Term, Terms};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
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
    pub fix: Vec<Term<'a>>,
    /// What the fix is said to be for. It narrows the ban, unless the banned thing has no other use.
    pub purpose: Vec<Term<'a>>,
    /// Where the fix is said to hold.
    pub place: Place,
    /// Each of these is exempt.
    pub except: Vec<Place>,
    /// "It never calls out": a rule only if all of it can be read as one.
    pub is_statement: bool,
}

impl<'a> Clause<'a> {
    pub fn read(part: &Part<'a>) -> Self {
        let mut clause = Self {
            terms: part.terms.clone(),
            examples: part.examples.clone(),
            ..Self::default()
        };
        if table::NEEDLESS.holds(&clause.terms) {
            return Self {
                force: Force::May,
                ..clause
            };
        }
        let idioms = table::IDIOM.rewrite(&mut clause.terms, Scene::EMPTY);
        clause.enforce = idioms
            .iter()
            .filter_map(|row| row.variant("enforce"))
            .min()
            .unwrap_or_default();
        clause.read_contrast();
        if clause.terms.has(Only | Must) && !set::DENIAL.any(&clause.terms) {
            clause.read_only();
        }
        clause.read_force();
        clause.read_exceptions();
        clause
    }

    /// The clause's facts and views, for patterns about it.
    pub fn scene(&self) -> Scene<'_, 'a> {
        let facts = [
            ("ban", self.force == Force::Ban),
            ("must", self.force == Force::Must),
            ("order", self.force == Force::Order),
            ("may", self.force == Force::May),
            ("no_force", self.force == Force::None),
            ("statement", self.is_statement),
            ("excepted", !self.except.is_empty()),
        ];
        Scene::of(&facts)
            .view("clause", &self.terms)
            .view("fix", &self.fix)
            .view("examples", &self.examples)
    }

    /// "Use `A`, not `B`" becomes "never use `B`".
    fn read_contrast(&mut self) {
        let terms = self.terms.clone();
        let Some(found) = set::TURN
            .any(&terms)
            .then(|| table::CONTRAST.find(&terms))
            .flatten()
        else {
            return;
        };
        let (fix, banned) = (found.part("fix"), found.part("banned"));
        let scene = Scene::default().view("fix", fix).view("banned", banned);
        self.is_statement = !table::ORDERED_CONTRAST.holds_in(&terms, &scene);
        let verb = Some(self.read_fix(fix))
            .filter(|_| !banned.head().is_some_and(|it| set::OWN_VERB.has(&it)));
        if table::SAME_PURPOSE.holds_in(banned, &scene) {
            self.purpose.clear();
        }
        let banned = banned
            .iter()
            .skip_while(|term| term.is(With) && !term.is(Use));
        self.terms = [Term::implied("never", Never)]
            .iter()
            .chain(&verb)
            .chain(banned)
            .copied()
            .collect();
    }

    /// Finds the place and purpose in the half that says what to do, and returns the verb that both halves share.
    fn read_fix(&mut self, fix: &[Term<'a>]) -> Term<'a> {
        self.fix = fix.to_vec();
        let subject = fix
            .find(Must)
            .and_then(|modal| Some((modal, Place::read(&fix[..modal])?)));
        let (start, subject) = subject.unwrap_or_default();
        let head = table::FIX_HEAD.find(&fix[start..]);
        let verb = head
            .as_ref()
            .and_then(|head| head.part("verb").first().copied());
        let (words, tail) =
            fix[start..].split_at(head.map_or(fix.len() - start, |head| head.range.start));
        let (mut tail, locates) = (tail.to_vec(), table::LOCATED_FIX.holds(tail));
        if !locates {
            self.place = Place::take(&mut tail, In | For);
        }
        self.place.add(Place::gather(words));
        self.place.add(subject);
        self.place.regions.clear();
        let narrows =
            |term: &Term<'_>| term.is(For | If | Before | To | Except) || term.is(In) && !locates;
        let aim = &tail[tail.iter().position(narrows).unwrap_or(tail.len())..];
        // In "test `a`, not `b`", the first word is a verb and no place.
        let is_verb = |term: &Term<'_>| words.len() == 1 && term.is(Tests) && term.is_order();
        self.purpose = [&words.those(|it| !set::FILES.has(it) || is_verb(it)), aim]
            .concat()
            .those(|it| !set::NO_PURPOSE.has(it));
        if verb.is_some_and(|verb| verb.is(Put)) {
            let object = tail
                .get(1..tail.find(In).unwrap_or(tail.len()))
                .unwrap_or_default();
            match Place::read(object) {
                Some(files) => self.place.add(files),
                None => self.purpose.extend(object),
            }
        }
        verb.unwrap_or(Term::implied("use", Use))
    }

    /// "Only in `D`" bans everywhere else, and "only humans" bans the agent.
    fn read_only(&mut self) {
        let terms = &mut self.terms;
        table::ONLY.rewrite(terms, Scene::EMPTY);
        let Some(only) = terms.find(Only) else { return };
        let place_at = |at: usize| {
            let start = table::ONLY_PLACE.at(terms, at, Scene::EMPTY)?.range.end;
            let (length, place) =
                Place::longest(&terms[start..]).filter(|(_, place)| place.names_files())?;
            Some((at..start + length, place))
        };
        if let Some((range, place)) = (only + 1..terms.len()).find_map(place_at) {
            terms.drain(range);
            terms[only] = Term::implied("", Forbidden);
            terms.retain(|term| !term.is(May | Must));
            self.except.push(place);
        } else {
            table::ONLY_DUTY.rewrite(terms, Scene::EMPTY);
        }
    }

    fn read_force(&mut self) {
        let terms = &mut self.terms;
        let scene = Scene::of(&[("hedged", self.enforce == Enforcement::Advise)]);
        let Some(found) = table::FORCE.first(terms, &scene) else {
            return;
        };
        self.force = found.variant("force").unwrap_or_default();
        let Some(pivot) =
            matches!(self.force, Force::Ban | Force::Must).then_some(found.range.start)
        else {
            return;
        };
        self.is_statement |= table::STATEMENT.at(terms, pivot, Scene::EMPTY).is_some();
        // After "no" or "nothing", later words of force only complete it.
        let is_open = set::OPEN_DENIAL.has(&terms[pivot]);
        for at in 0..terms.len() {
            let term = terms[at];
            let repeats =
                at > pivot && term.is(Never | No) && terms[at - 1].is(And | Comma | Pivot);
            let echoes =
                term.is(Must) && !term.is(Import) || is_open && term.is(May | Forbidden | Never);
            if at == pivot || repeats || echoes {
                let is_pivot =
                    at == pivot || is_open && term.is(Never | Must | May) && !term.says("nothing");
                let force = Never | Forbidden | No | Must | May | Cross | Hedge;
                terms[at].tags = (term.tags - force) | if is_pivot { Pivot } else { Filler };
            }
        }
    }

    pub fn read_exceptions(&mut self) {
        while self.terms.has(Except) {
            let Some(lead) = table::EXCEPTION
                .first(&self.terms, &self.scene())
                .map(|found| found.range)
            else {
                return;
            };
            let rest = &self.terms[lead.end..];
            let Some((length, _)) = Place::longest(rest).filter(|(_, place)| !place.is_empty())
            else {
                return;
            };
            self.except.extend(Place::each(&rest[..length]));
            self.terms.drain(lead.start..lead.end + length);
        }
    }

    /// Whether the clause is a ban that does not say of what: "Never:", "must not be edited".
    pub fn lacks_object(&self) -> bool {
        self.examples.is_empty() && table::NO_OBJECT.holds(&self.terms)
    }
}
