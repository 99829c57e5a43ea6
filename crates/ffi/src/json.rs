//! Reading and writing the texts that cross.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::error::{Error, Result};

const MAX_BYTES: usize = 256 << 20;

pub fn read<T: DeserializeOwned>(text: &str) -> std::result::Result<T, String> {
    if text.len() > MAX_BYTES {
        return Err("it is larger than 256 MiB".into());
    }
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| error.to_string())
}

/// Reads a type that lets missing and unknown keys pass. Here a misspelt key would mean a silent "nothing is wrong".
pub fn read_strictly<T: DeserializeOwned + Serialize>(
    argument: &str,
    text: &str,
    required: &[&str],
) -> Result<T> {
    let invalid = |cause| Error::invalid(argument, cause);
    let mut given: Value = read(text).map_err(invalid)?;
    if !given.is_object() {
        return Err(invalid("it must be a JSON object".into()));
    }
    let value: T = read(text).map_err(invalid)?;
    let understood = serde_json::to_value(&value).map_err(|error| invalid(error.to_string()))?;
    for (pointer, key) in unwritten(&given, &understood, "") {
        if is_ignored::<T>(&mut given, &pointer, &understood) {
            return Err(invalid(format!("unknown field `{key}`")));
        }
    }
    match required.iter().find(|key| given.get(key).is_none()) {
        Some(key) => Err(invalid(format!("missing field `{key}`"))),
        None => Ok(value),
    }
}

/// The pointer to each key that was given and is not written back, with that key.
fn unwritten(given: &Value, understood: &Value, at: &str) -> Vec<(String, String)> {
    match (given, understood) {
        (Value::Array(given), Value::Array(understood)) => {
            let pairs = given.iter().zip(understood).enumerate();
            pairs
                .flat_map(|(index, (given, it))| unwritten(given, it, &format!("{at}/{index}")))
                .collect()
        }
        (Value::Object(given), Value::Object(understood)) => {
            let fields = given.iter().filter(|(_, value)| !value.is_null());
            fields
                .flat_map(|(key, value)| {
                    let at = format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
                    match understood.get(key) {
                        Some(it) => unwritten(value, it, &at),
                        None => vec![(at, key.clone())],
                    }
                })
                .collect()
        }
        _ => Vec::new(),
    }
}

/// A type also leaves out a key that has its default. Unlike an unknown one, that minds being given nonsense.
fn is_ignored<T: DeserializeOwned + Serialize>(
    given: &mut Value,
    pointer: &str,
    understood: &Value,
) -> bool {
    let put =
        |given: &mut Value, value| Some(std::mem::replace(given.pointer_mut(pointer)?, value));
    let kept = put(given, Value::from(-0.5));
    let probed = T::deserialize(&*given).and_then(serde_json::to_value);
    put(given, kept.unwrap_or_default());
    probed.is_ok_and(|it| it == *understood)
}

/// It fails only for a path that is not UTF-8.
pub fn write(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value)
        .map_err(|error| Error::System(format!("the result cannot be written: {error}")))
}

#[cfg(test)]
mod tests {
    use abide::{Action, FileEdit, Step, ToolCall};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn an_action_is_read_back_unless_a_key_is_added(text in ".*", key in "x[a-z]{1,8}", place in 0..4_usize, is_empty: bool) {
            let call = ToolCall::edit(&text, [FileEdit::replace(&text, &text, &text)]);
            let action = Action::new(&text, Step::Call { call });
            let mut json = serde_json::to_value(&action).unwrap();
            json["background"] = serde_json::json!([]);
            json["step"]["call"]["dialect"] = "posix".into();
            prop_assert_eq!(read_strictly::<Action>("action", &json.to_string(), &[]).unwrap(), action);

            let place = ["", "/step", "/step/call", "/step/call/operation/files/0"][place];
            json.pointer_mut(place).unwrap()[&key] = if is_empty { serde_json::json!([]) } else { text.into() };
            let result = read_strictly::<Action>("action", &json.to_string(), &[]);
            prop_assert!(matches!(result, Err(Error::Invalid(message)) if message.contains(&key)));
        }
    }
}
