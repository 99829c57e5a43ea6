//! The one rule that comes from the permissions.

use std::sync::LazyLock;

use abide_core::check::PathCheck;
use abide_core::{Check, Origin, Rule, build};

use super::PERMISSIONS_FILE;

/// What to do in place of changing a protected test.
pub const REPORT_THE_TEST: &str = "If a test is wrong, leave it as it is and report that instead: \
                                   which test, what it expects, and what the code does.";

/// The protection as a rule, so that a stop counts its strikes and `abide allow` lifts it like any other.
pub(crate) fn protected_tests() -> &'static Rule {
    static RULE: LazyLock<Rule> = LazyLock::new(|| {
        build!(Rule {
            id: "protected-tests".into(),
            text: "Change or delete an existing test only if the user names it or approves.".into(),
            source: build!(Origin {
                path: PERMISSIONS_FILE.into()
            }),
            fix: Some(format!("Restore the file. {}", REPORT_THE_TEST)),
            check: Check::Path(PathCheck::default()),
        })
    });
    &RULE
}
