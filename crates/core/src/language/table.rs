//! Structs of which a data file may leave out any field.

/// The value of a key that is left out. `Default` cannot be called in a static.
pub(super) trait Empty {
    const EMPTY: Self;
}

impl Empty for bool {
    const EMPTY: Self = false;
}

impl Empty for &str {
    const EMPTY: Self = "";
}

impl<T> Empty for &[T] {
    const EMPTY: Self = &[];
}

/// A list of names.
pub type List = &'static [&'static str];

/// Keys with their values.
pub type Pairs = &'static [(&'static str, &'static str)];

/// Declares structs that are [`Empty`] when all their fields are.
macro_rules! tables {
    ($($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* pub $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $crate::language::table::Empty for $name {
            const EMPTY: Self = Self { $($field: $crate::language::table::Empty::EMPTY,)* };
        }
    )*};
}

pub(super) use tables;
