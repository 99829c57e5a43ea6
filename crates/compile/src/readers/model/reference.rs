//! The fields of a reading, written out from their types, so that what a model is told cannot drift.

use abide_core::Reading;
use serde_json::Value;

/// A line for each field, with a check's own fields below it.
pub(crate) fn fields() -> String {
    let schema = schemars::schema_for!(Reading).to_value();
    let mut text = String::new();
    for (name, field) in properties(&schema) {
        text += &entry(&schema, name, field, "");
        for (name, field) in properties(resolved(&schema, field)) {
            text += &entry(&schema, name, field, "  ");
            let inner = properties(resolved(&schema, field));
            text.extend(inner.map(|(name, field)| entry(&schema, name, field, "    ")));
        }
    }
    text
}

fn properties(schema: &Value) -> impl Iterator<Item = (&String, &Value)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// The definition behind a field, through `null` and lists.
fn resolved<'a>(root: &'a Value, field: &'a Value) -> &'a Value {
    let reference = [field, &field["anyOf"][0], &field["items"]]
        .into_iter()
        .find_map(|it| it["$ref"].as_str());
    reference
        .and_then(|it| root.pointer(it.trim_start_matches('#')))
        .unwrap_or(field)
}

fn entry(root: &Value, name: &str, field: &Value, indent: &str) -> String {
    let words = |schema: &Value| {
        schema["description"]
            .as_str()
            .unwrap_or_default()
            .replace('\n', " ")
    };
    let definition = resolved(root, field);
    let is_list = field["type"] == "array" || definition["type"] == "array";
    let shape = match field["type"].as_str() {
        _ if is_list => " (list)",
        Some("boolean") => " (true)",
        _ => "",
    };
    let choice = |it: &Value| match words(it) {
        // A name such as `python` needs no more words.
        meaning
            if meaning
                .to_lowercase()
                .starts_with(it["const"].as_str().unwrap_or_default())
                || name == "languages" =>
        {
            it["const"].to_string()
        }
        meaning => format!("{} ({})", it["const"], meaning.trim_end_matches('.')),
    };
    let choices: Vec<String> = definition["oneOf"]
        .as_array()
        .into_iter()
        .flatten()
        .map(choice)
        .collect();
    // A field that takes only some of its type's values names them itself.
    let is_narrowed = words(field).starts_with('`') && !is_list;
    let choices = if choices.is_empty() || is_narrowed {
        String::new()
    } else {
        format!(" One of {}.", choices.join(", "))
    };
    format!("{indent}- {name}{shape}: {}{choices}\n", words(field))
}
