//! The stages, in their order.

use abide_core::{Band, Judgment, Verdict};
use futures_util::future::BoxFuture;

use super::Occasion::{Call, Edit, Gate, Reminder, Review, Test, Turn, Unowned};
use super::reason::Reasons;
use super::{Case, Occasion, Settled, blame, deeds, force, markers, moves, paths, user};

/// A verdict meets the stages of its occasion in this order. The first that has a reason decides.
///
/// Whose change it is comes before the user's word, so that a lift is not counted for a line that needed none.
const STAGES: &[Stage] = &[
    Stage::new("new-file", &[Call], paths::new_file),
    Stage::new("generator-output", &[Call], paths::generator_output),
    Stage::new("off-branch", &[Call], paths::off_branch),
    Stage::new("beside-the-work", &[Call], paths::beside_the_work),
    Stage::new("nothing-at-stake", &[Call], deeds::nothing_at_stake),
    Stage::new("pulled-file", &[Turn, Unowned], blame::pulled_file),
    Stage::new("merged", &[Review], blame::merged),
    Stage::new("moved", &[Edit, Turn, Unowned, Review], moves::moved),
    Stage::new("pulled-line", &[Turn, Unowned], blame::pulled_line),
    Stage::judging("by-others", &[Turn, Unowned], blame::by_others),
    Stage::judging("done-by-others", &[Turn], blame::done_by_others),
    Stage::new("ignored", &[Edit, Turn, Unowned], paths::ignored),
    Stage::new("marker", &[Edit, Turn, Unowned, Review], markers::marked),
    Stage::new(
        "wrong",
        &[Call, Edit, Turn, Unowned, Review],
        user::called_wrong,
    ),
    Stage::judging("ordered", &[Call, Edit, Turn, Unowned], user::ordered),
    Stage::new(
        "lifted",
        &[Call, Edit, Turn, Unowned, Gate, Reminder, Test],
        user::lifted,
    ),
    Stage::new("skipped", &[Gate], user::skipped),
    Stage::new("unknown-author", &[Unowned], blame::unknown_author),
    Stage::new("generated", &[Review], paths::generated),
    Stage::new("ask-first", &[Turn, Review], force::ask_first),
    Stage::new("observed", &[Call, Edit, Turn, Gate, Test], force::observed),
];

struct Stage {
    /// Its name in the event log.
    name: &'static str,
    occasions: &'static [Occasion],
    run: Run,
}

enum Run {
    Plain(Plain),
    /// It asks the judges about another subject.
    Judging(Judging),
}

type Plain = fn(&Case, &[&Verdict]) -> Reasons;
type Judging = for<'a> fn(&'a Case<'a>, &'a [&'a Verdict]) -> BoxFuture<'a, Reasons>;

impl Stage {
    const fn new(name: &'static str, occasions: &'static [Occasion], run: Plain) -> Self {
        Self {
            name,
            occasions,
            run: Run::Plain(run),
        }
    }

    const fn judging(name: &'static str, occasions: &'static [Occasion], run: Judging) -> Self {
        Self {
            name,
            occasions,
            run: Run::Judging(run),
        }
    }
}

/// Takes a judgment through the stages. A clear verdict meets none, so a clean hook reads no journal and asks no git.
pub(crate) async fn settle(case: &Case<'_>, judgment: Judgment) -> Settled {
    let verdicts = &judgment.verdicts;
    let mut found = vec![None; verdicts.len()];
    for stage in STAGES
        .iter()
        .filter(|stage| stage.occasions.contains(&case.occasion))
    {
        let is_open =
            |(at, verdict): &(usize, &Verdict)| verdict.band != Band::Clear && found[*at].is_none();
        let (places, open): (Vec<usize>, Vec<&Verdict>) =
            verdicts.iter().enumerate().filter(is_open).unzip();
        if open.is_empty() {
            break;
        }
        let reasons = match stage.run {
            Run::Plain(run) => run(case, &open),
            Run::Judging(run) => run(case, &open).await,
        };
        for (at, reason) in places.into_iter().zip(reasons) {
            found[at] = reason.map(|reason| (stage.name, reason));
        }
    }
    Settled::new(judgment, found)
}
