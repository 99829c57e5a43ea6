//! What a passage hands down to those that it introduces.

use std::ops::Range;
use std::rc::Rc;

use crate::readers::offline::grammar::{self, Clause, Force, Part, Setting};
use crate::readers::offline::knowledge::files;
use crate::readers::offline::matcher::{Scene, set, table};
use crate::readers::offline::words::Tag::*;
use crate::readers::offline::words::{Term, Terms};

/// No more terms of a title are read.
const LONGEST_TITLE: usize = 60;

#[derive(Clone, Default)]
pub(crate) struct Frame<'a> {
    pub setting: Rc<Setting<'a>>,
    pub lead: Option<Rc<Lead<'a>>>,
    pub(super) topic: Rc<Topic<'a>>,
    /// The findings that an exception below it would amend.
    pub(super) findings: Range<usize>,
    /// Its setting also holds for the rest of its section: "These rules apply to `src/api/`."
    pub(super) sets_section: bool,
}

/// Words that what follows completes: "Never:", "## Don't", a column's head.
#[derive(Clone)]
pub(crate) struct Lead<'a> {
    pub part: Part<'a>,
    pub text: &'a str,
    /// It has force, so what follows is no order of its own.
    pub binds: bool,
}

impl<'a> Lead<'a> {
    /// A heading or a label.
    pub(super) fn of_title(mut part: Part<'a>, text: &'a str) -> Self {
        part.terms.truncate(LONGEST_TITLE);
        let found = table::BINDING_TITLE.find(&part.terms);
        let binds = found.is_some();
        part.terms = found.map_or(part.terms.clone(), |it| {
            it.rewritten(Scene::EMPTY).those(|it| !set::PADDING.has(it))
        });
        Self { binds, part, text }
    }

    pub(super) fn of_column(head: &'a str) -> Option<Self> {
        let mut terms = grammar::terms(head.get(..head.len().min(2 * LONGEST_TITLE))?)
            .those(|it| !set::TITLE_SIGN.has(it));
        table::COLUMN.rewrite(&mut terms, Scene::EMPTY);
        let opens = terms.first()?.is(Instead | Apply | Except);
        let lead = Self::of_title(
            Part {
                terms,
                ..Part::default()
            },
            head,
        );
        Some(Self {
            binds: lead.binds || opens,
            ..lead
        })
    }

    /// Whether it ends the force of a lead above it: "Instead:" under "## Don't".
    pub(super) fn turns(&self) -> bool {
        table::TURNING_TITLE.holds(&self.part.terms)
    }

    pub(super) fn join(&self, item: &Part<'a>) -> Part<'a> {
        let mut joined = self.part.clone();
        let scene = Scene::of(&[("ban", Clause::read(&joined).force == Force::Ban)])
            .view("item", &item.terms);
        match table::JOIN.first(&self.part.terms, &scene) {
            Some(found) if found.flag("illustrates") => joined.illustrate(&item.terms),
            Some(found) => joined.terms = found.rewritten(&scene),
            None => joined.terms.extend(&item.terms),
        }
        joined.examples.extend(&item.examples);
        Part {
            introduces: item.introduces,
            ..joined
        }
    }
}

/// What "it", "there" and a missing subject stand for.
#[derive(Clone, Debug, Default)]
pub(super) struct Topic<'a> {
    terms: Vec<Term<'a>>,
    /// The sentence that named it.
    pub text: &'a str,
    /// A folder that is being described: a ban that follows holds there, even without "there".
    pub is_scope: bool,
    /// It was the object of a ban, so only a pronoun stands for it.
    pub is_object: bool,
}

impl<'a> Topic<'a> {
    pub fn of(part: &Part<'a>, text: &'a str) -> Option<Self> {
        let scene = Scene::default().view("examples", &part.examples);
        let found = table::TOPIC
            .first(&part.terms, &scene)
            .filter(|_| !part.is_aside)?;
        let terms = if found.flag("examples") {
            Part::either(&part.examples)
        } else {
            found.part("name").to_vec()
        };
        Some(Self {
            terms,
            text,
            is_scope: found.flag("scope"),
            is_object: found.flag("object"),
        })
    }

    /// The code that a ban names, for "... and never import it".
    pub fn of_ban(clause: &Clause<'a>, text: &'a str) -> Option<Self> {
        let terms = clause.terms.those(|term| term.is(Span));
        (terms.len() == 1).then_some(Self {
            terms,
            text,
            is_object: true,
            is_scope: false,
        })
    }

    pub fn paths(&self) -> Vec<&'a str> {
        self.terms[..self.terms.find(Except).unwrap_or(self.terms.len())].texts(Path)
    }

    pub fn is_folder(&self) -> bool {
        self.paths().into_iter().any(files::is_folder) || self.terms.has(Root)
    }

    /// Puts the topic wherever `clause` points back to it.
    pub fn fill(&self, clause: &mut Clause<'a>) -> Option<()> {
        self.terms.first()?;
        let facts = [
            ("folder", self.is_folder()),
            ("scope", self.is_scope),
            ("lacks_object", !self.is_object && clause.lacks_object()),
        ];
        let scene = clause.scene().and(&facts).view("topic", &self.terms);
        clause.terms = table::POINTER
            .first(&clause.terms, &scene)?
            .rewritten(&scene);
        clause.read_exceptions();
        Some(())
    }
}
