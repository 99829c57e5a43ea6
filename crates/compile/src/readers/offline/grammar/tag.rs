//! What a term can mean. One word often has several tags; the family that reads it picks one.

use std::ops::{BitOr, BitOrAssign, Sub};

/// The lexicon lists the words of each tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Tag {
    // By shape. A `Span` is code, in backticks or not; a `Path` is a span that may name files.
    Span, Path, Quote, Number, Stop, Question, Colon, Break, Comma, Open, Close, Bar, Arrow, Cross,
    // Force. The `Pivot` is what a clause leaves where its force stood.
    Never, Forbidden, No, Not, Must, May, Hedge, Waive, Only, Concede, Consent, Idiom, Pivot,
    // Links.
    And, Instead, Except, In, To, From, For, With, Without, If, Before, Because, Even, Like, So, Likewise, Apply,
    // Small words.
    Filler, Be, Pronoun, Here, Elsewhere, Agent, Human, New, Existing, Directly, Together, AtMost, Exceed,
    // Verbs. `Act` is any other thing done in a shell, `Do` any other verb that can start an order.
    Use, Call, Run, Import, Edit, Create, Add, Delete, Read, Write, Commit, Push, Contain, Put, Live, Define, Assign,
    Throw, Catch, Extend, Hardcode, Start, Name, Follow, Keep, Need, Act, Do,
    // Nouns. A `Kind` is a kind of file; `Syntax` is any word for a piece of code.
    Kind, File, Source, Repository, Root, Tests, Production, Comment, Literal, Function, Syntax, Prop, Module, Command,
    Branch, Message, Subject, PullRequest, Line, Character, Parameter, Word, Extension, Chat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tags(u128);

pub(crate) const VERBS: Tags = Tags((1 << (Tag::Do as u32 + 1)) - (1 << Tag::Use as u32));

impl Tags {
    pub fn has(self, any_of: impl Into<Self>) -> bool {
        self.0 & any_of.into().0 != 0
    }
}

impl From<Tag> for Tags {
    fn from(tag: Tag) -> Self {
        Self(1 << tag as u32)
    }
}

impl<T: Into<Tags>> BitOr<T> for Tags {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Tags>> BitOr<T> for Tag {
    type Output = Tags;

    fn bitor(self, other: T) -> Tags {
        Tags::from(self) | other
    }
}

impl<T: Into<Tags>> BitOrAssign<T> for Tags {
    fn bitor_assign(&mut self, other: T) {
        self.0 |= other.into().0;
    }
}

impl<T: Into<Tags>> Sub<T> for Tags {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}
