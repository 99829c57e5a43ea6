//! A page for a JSON Schema: one section for each type, with its fields or values.

use serde_json::{Map, Value};

use crate::markdown::{code, heading, paragraph, table};
use crate::repository;

pub fn page(title: &str, name: &str) -> String {
    let file = format!("schemas/{name}.json");
    let root: Value = serde_json::from_str(&repository::read(&repository::path(&file))).unwrap();
    let types = root["$defs"].as_object().unwrap();

    let mut page = heading(1, title)
        + &paragraph(&format!("From [{file}](../../{file})."))
        + &body(&root, types);
    let has_section = |name: &&String| !types.values().any(|schema| is_variant_of(schema, name));
    for name in types.keys().filter(has_section) {
        page += &heading(2, name);
        page += &body(&types[name], types);
    }
    page
}

/// Whether the type `name` holds the fields of one of `schema`'s variants, and so is shown there.
fn is_variant_of(schema: &Value, name: &str) -> bool {
    list(&schema["oneOf"])
        .iter()
        .any(|variant| referred(variant) == Some(name))
}

fn body(schema: &Value, types: &Map<String, Value>) -> String {
    let mut text = paragraph(description(schema)) + &fields(schema);
    if schema.get("anyOf").is_some() {
        text += &paragraph(&format!("It is {}.", type_of(schema)));
    }
    let (values, variants): (Vec<_>, Vec<_>) = list(&schema["oneOf"])
        .iter()
        .partition(|it| it.get("const").is_some());
    text += &table(
        ["Value", "Meaning"],
        values
            .iter()
            .map(|value| [type_of(value), description(value).into()]),
    );
    for variant in variants {
        text += &heading(
            3,
            variant["properties"]["type"]["const"]
                .as_str()
                .expect("a variant is tagged by `type`"),
        );
        text += &paragraph(description(variant));
        text += &fields(referred(variant).map_or(variant, |name| &types[name]));
    }
    text
}

fn fields(schema: &Value) -> String {
    let all = schema["properties"].as_object().into_iter().flatten();
    let rows = all
        .filter(|(_, field)| field.get("const").is_none())
        .map(|(name, field)| {
            let mut kind = type_of(field);
            if list(&schema["required"])
                .iter()
                .any(|required| required == name)
            {
                kind += ", required";
            } else if field["default"]
                .as_f64()
                .is_some_and(|default| default != 0.0)
            {
                kind += &format!(", {} by default", field["default"]);
            }
            [code(name), kind, description(field).into()]
        });
    table(["Field", "Type", "Meaning"], rows)
}

fn type_of(schema: &Value) -> String {
    if let Some(name) = referred(schema) {
        return format!("[{name}](#{})", name.to_lowercase());
    }
    if let Some(value) = schema["const"].as_str() {
        return code(value);
    }
    if let Some(choices) = schema["anyOf"].as_array() {
        let present = choices.iter().filter(|choice| choice["type"] != "null");
        return present.map(type_of).collect::<Vec<_>>().join(" or ");
    }
    // An optional field's type is a list that ends in "null".
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        Some("array") => format!("list of {}", type_of(&schema["items"])),
        Some("object") if schema["additionalProperties"].is_object() => {
            format!("map of {}", type_of(&schema["additionalProperties"]))
        }
        Some(name) => name.into(),
        None => "any".into(),
    }
}

fn referred(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix("#/$defs/")
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
