//! As much of Protobuf's wire format as one request and its two answers need.

use serde_json::Value;

const VARINT: u64 = 0;
const FIXED_64: u64 = 1;
const COUNTED: u64 = 2;
const FIXED_32: u64 = 5;

/// The binary form of an `ExportLogsServiceRequest` in JSON.
pub(super) fn encode(request: &Value) -> Vec<u8> {
    message("", request)
}

/// From `logs_service.proto`, `logs.proto`, `resource.proto` and `common.proto`.
fn field_number(parent: &str, name: &str) -> Option<u64> {
    Some(match name {
        "attributes" if parent == "logRecords" => 6,
        "resourceLogs" | "resource" | "attributes" | "scope" | "name" | "timeUnixNano" => 1,
        "key" | "values" | "stringValue" => 1,
        "scopeLogs" | "logRecords" | "version" | "severityNumber" | "value" | "boolValue" => 2,
        "severityText" | "intValue" => 3,
        "doubleValue" => 4,
        "body" | "arrayValue" => 5,
        "kvlistValue" => 6,
        "observedTimeUnixNano" => 11,
        "eventName" => 12,
        _ => return None,
    })
}

fn message(parent: &str, object: &Value) -> Vec<u8> {
    let mut out = Vec::new();
    for (name, value) in object.as_object().into_iter().flatten() {
        let Some(number) = field_number(parent, name) else {
            continue;
        };
        let items = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        for item in items {
            let (wire, bytes) = payload(name, item);
            out.extend(varint((number << 3) | wire));
            if wire == COUNTED {
                out.extend(varint(bytes.len() as u64));
            }
            out.extend(bytes);
        }
    }
    out
}

fn payload(name: &str, value: &Value) -> (u64, Vec<u8>) {
    let whole = |text: &str| text.parse::<u64>().unwrap_or_default();
    match value {
        Value::String(time) if name.ends_with("UnixNano") => {
            (FIXED_64, whole(time).to_le_bytes().into())
        }
        Value::String(number) if name == "intValue" => (VARINT, varint(whole(number))),
        Value::String(text) => (COUNTED, text.clone().into_bytes()),
        Value::Number(number) if name == "doubleValue" => {
            let number = number.as_f64().unwrap_or_default();
            (FIXED_64, number.to_le_bytes().into())
        }
        Value::Number(number) => (VARINT, varint(number.as_u64().unwrap_or_default())),
        Value::Bool(flag) => (VARINT, varint(u64::from(*flag))),
        object => (COUNTED, message(name, object)),
    }
}

fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

/// The field of a message with this number: its value if it is a whole number, or else its bytes.
pub(super) fn field(mut message: &[u8], wanted: u64) -> Option<(u64, &[u8])> {
    loop {
        let key = take_varint(&mut message)?;
        let (number, length) = match key & 7 {
            VARINT => (take_varint(&mut message)?, 0),
            COUNTED => (0, usize::try_from(take_varint(&mut message)?).ok()?),
            FIXED_64 => (0, 8),
            FIXED_32 => (0, 4),
            _ => return None,
        };
        let bytes = message.split_off(..length)?;
        if key >> 3 == wanted {
            return Some((number, bytes));
        }
    }
}

fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(10).position(|byte| *byte < 0x80)?;
    let groups = bytes.split_off(..=last)?.iter().rev();
    Some(groups.fold(0, |number, byte| (number << 7) | u64::from(byte & 0x7f)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_field_is_read_as_written_and_a_cut_or_changed_message_does_no_harm() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let number = random.u64(..) >> random.u32(..64);
            let text = "é".repeat(random.usize(..200));
            let fields =
                json!({"doubleValue": 0.5, "intValue": number.to_string(), "eventName": text});
            let mut bytes = encode(&fields);

            assert_eq!(field(&bytes, 3), Some((number, &[][..])));
            assert_eq!(field(&bytes, 12), Some((0, text.as_bytes())));
            assert_eq!(field(&bytes[..random.usize(..bytes.len())], 12), None);
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
            assert!(field(&bytes, 12).is_none_or(|it| it.1.len() < bytes.len()));
        }
    }
}
