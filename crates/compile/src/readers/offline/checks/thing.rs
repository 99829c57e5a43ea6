//! What a builder of checks is given.

use crate::readers::offline::grammar::{Clause, Place, Setting};
use crate::readers::offline::knowledge::{code, files};
use crate::readers::offline::matcher::{Found, Patterns, Scene};
use crate::readers::offline::words::Tag::*;
use crate::readers::offline::words::{Term, Terms};

/// What is known beyond a clause.
pub(crate) struct Context<'c, 'a> {
    pub setting: &'c Setting<'a>,
    /// Where a rule holds that names no place of its own.
    pub outer: Place,
    /// Code that the passage names without banning it.
    pub named: &'c [Term<'a>],
}

/// A whole clause, or one banned thing with its verb.
#[derive(Clone)]
pub(super) struct Thing<'t, 'a> {
    pub terms: &'t [Term<'a>],
    /// The place that the clause itself names.
    pub place: &'t Place,
    pub clause: &'t Clause<'a>,
    pub context: &'t Context<'t, 'a>,
    /// Code that is offered in its stead.
    pub offered: &'t [Term<'a>],
    pub scene: Scene<'t, 'a>,
}

impl<'t, 'a> Thing<'t, 'a> {
    pub fn new(
        clause: &'t Clause<'a>,
        context: &'t Context<'t, 'a>,
        place: &'t Place,
        offered: &'t [Term<'a>],
    ) -> Self {
        let setting = context.setting;
        let scene = clause
            .scene()
            .view("offered", offered)
            .view("named", context.named)
            .and(&setting.facts())
            .and(&[
                ("conditional", !setting.condition.is_empty()),
                ("section_paths", !setting.place.paths.is_empty()),
                ("section_files", context.outer.names_files()),
                ("placed", place.names_files()),
                ("paths", !place.paths.is_empty()),
                ("kinds", !place.names.is_empty()),
                ("tests", place.tests.is_some()),
                ("source", place.source),
                ("regions", !place.regions.is_empty()),
                ("messages", !place.commit_parts.is_empty()),
            ]);
        Self {
            terms: &clause.terms,
            place,
            clause,
            context,
            offered,
            scene,
        }
    }

    /// The first row of `table` that matches, given more `facts`.
    pub fn find(
        &self,
        table: &'static Patterns,
        facts: &[(&'static str, bool)],
    ) -> Option<Found<'t, 'a>> {
        if facts.is_empty() {
            table.first(self.terms, &self.scene)
        } else {
            table.first(self.terms, &self.scene.clone().and(facts))
        }
    }

    pub fn is(&self, table: &'static Patterns) -> bool {
        self.find(table, &[]).is_some()
    }

    /// Its code, if there is exactly one piece.
    pub fn code(&self) -> Option<&'a str> {
        <[&str; 1]>::try_from(self.terms.texts(Span | Quote))
            .ok()
            .map(|[code]| code)
    }

    /// What is offered, of the forms of its own code.
    pub fn narrower(&self) -> impl Iterator<Item = &'a str> {
        let own = self.code().map(code::without_stand_in);
        self.offered
            .iter()
            .map(|it| it.text)
            .filter(move |it| own.is_some_and(|own| code::narrows(it, own)))
    }

    pub fn is_narrowed(&self) -> bool {
        self.narrower().next().is_some()
    }

    /// Its own place, within that of its section.
    pub fn scope(&self) -> Place {
        self.place.clone().within(&self.context.outer)
    }

    /// The paths that the passage names.
    pub fn named_paths(&self) -> impl Iterator<Item = &'a str> {
        self.context
            .named
            .iter()
            .map(|it| it.text)
            .filter(|it| files::looks_like_path(it))
    }
}
