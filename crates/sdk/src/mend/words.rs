//! An override in words.

use abide_core::text::count;
use abide_core::{Enforcement, Globs, Override, Status};

/// "off", "advises, not in scripts/**, 2 wrong alarms pass". It quotes no source text.
pub fn override_words(own: &Override) -> String {
    let status = own
        .status
        .map(|it| if it == Status::Active { "on" } else { "off" });
    let force = own.enforce.map(|it| match it {
        Enforcement::Block => "blocks",
        Enforcement::Ask => "asks",
        Enforcement::Advise => "advises",
        _ => "only tells you",
    });
    let paths = |words: &str, globs: &Globs| {
        (!globs.is_empty()).then(|| format!("{words} {}", globs.as_slice().join(" ")))
    };
    let passes =
        (!own.pass.is_empty()).then(|| format!("passes {}", count(own.pass.len(), "wrong alarm")));
    let parts = [
        status.map(String::from),
        force.map(String::from),
        paths("also in", &own.include),
        paths("not in", &own.exclude),
        passes,
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}
