//! What a term can mean, as `data/words.toml` lists it. One word often has several tags.

use std::ops::{BitOr, Sub};

use abide_core::english::Class;

include!(concat!(env!("OUT_DIR"), "/tags.rs"));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tags(u128);

impl Tags {
    pub const NONE: Self = Self(0);

    /// The tags of `A|B`, if all exist.
    pub fn named(names: &str) -> Option<Self> {
        let add = |all: Self, name| match name {
            "Verb" => Some(all | VERBS),
            "Idle" => Some(all | Tag::Filler | Tag::Pivot | Tag::Comma | Tag::Be),
            _ => Some(Self(all.0 | 1 << NAMES.binary_search(&name).ok()?)),
        };
        names.split_terminator('|').try_fold(Self::NONE, add)
    }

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

impl<T: Into<Tags>> Sub<T> for Tags {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        Self(self.0 & !other.into().0)
    }
}
