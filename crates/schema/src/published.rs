use abide_core::permissions::Answer;
use abide_core::{
    Action, AnswerEntry, Change, Decision, Event, ReadingRequest, Report, Revision, Rubric, Rule,
    Verdict,
};
use schemars::{JsonSchema, schema_for};

use crate::embed::{
    Compiled, Docket, Grant, Hint, Hook, Judgment, Lift, ModelReply, ModelRequest, Options,
    Question, Review,
};

/// The JSON Schema of each format that Abide stores or sends, by its file name under `schemas/`.
pub fn published() -> Vec<(&'static str, String)> {
    vec![
        ("action.json", schema::<Action>()),
        ("answer.json", schema::<Answer>()),
        ("change.json", schema::<Change>()),
        ("compiled.json", schema::<Compiled>()),
        ("decision.json", schema::<Decision>()),
        ("docket.json", schema::<Docket>()),
        ("event.json", schema::<Event>()),
        ("grant.json", schema::<Grant>()),
        ("hint.json", schema::<Hint>()),
        ("hook.json", schema::<Hook>()),
        ("judgment.json", schema::<Judgment>()),
        ("lift.json", schema::<Lift>()),
        ("model-reply.json", schema::<ModelReply>()),
        ("model-request.json", schema::<ModelRequest>()),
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
