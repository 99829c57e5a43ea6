use abide_core::{Action, Change, Decision, Event, Report, Rubric, Rule, Verdict};
use schemars::{JsonSchema, schema_for};

/// The JSON Schema of each format that Abide stores or sends, by its file name under `schemas/`.
pub fn published() -> Vec<(&'static str, String)> {
    vec![
        ("action.json", schema::<Action>()),
        ("change.json", schema::<Change>()),
        ("decision.json", schema::<Decision>()),
        ("event.json", schema::<Event>()),
        ("permissions.json", schema::<abide_core::permissions::Permissions>()),
        ("report.json", schema::<Report>()),
        ("rubric.json", schema::<Rubric>()),
        ("rule.json", schema::<Rule>()),
        ("verdict.json", schema::<Verdict>()),
    ]
}

fn schema<T: JsonSchema>() -> String {
    format!("{:#}\n", schema_for!(T).as_value())
}
