use abide_core::permissions::{Answer, Question};
use abide_core::{
    Action, AnswerEntry, Change, Decision, Event, ReadingRequest, Report, Revision, Rubric, Rule,
    Verdict,
};
use schemars::{JsonSchema, schema_for};

use crate::embed::{Docket, Judgment, Lift, Options, Review};

/// The JSON Schema of each format that Abide stores or sends, by its file name under `schemas/`.
pub fn published() -> Vec<(&'static str, String)> {
    vec![
        ("action.json", schema::<Action>()),
        ("answer.json", schema::<Answer>()),
        ("change.json", schema::<Change>()),
        ("decision.json", schema::<Decision>()),
        ("docket.json", schema::<Docket>()),
        ("event.json", schema::<Event>()),
        ("judgment.json", schema::<Judgment>()),
        ("lift.json", schema::<Lift>()),
        ("options.json", schema::<Options>()),
        (
            "permissions.json",
            schema::<abide_core::permissions::Permissions>(),
        ),
        ("question.json", schema::<Question>()),
        ("reading.json", schema::<AnswerEntry>()),
        ("report.json", schema::<Report>()),
        ("request.json", schema::<ReadingRequest>()),
        ("review.json", schema::<Review>()),
        ("revision.json", schema::<Revision>()),
        ("rubric.json", schema::<Rubric>()),
        ("rule.json", schema::<Rule>()),
        ("verdict.json", schema::<Verdict>()),
    ]
}

fn schema<T: JsonSchema>() -> String {
    format!("{:#}\n", schema_for!(T).as_value())
}
