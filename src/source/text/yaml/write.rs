//! Writes YAML that Kubernetes, with its YAML 1.1 scalars, reads back as the same values.

use super::scalar::is_plain;
use crate::model::printable::inert_json;
use serde_json::Value;

pub fn to_string(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let value = serde_json::to_value(value)?;
    Ok(inline(&value)
        .map_or_else(|| block(&value, 0), |scalar| vec![scalar])
        .join("\n")
        + "\n")
}

/// A scalar or an empty collection, which stands on the line of its key.
pub fn inline(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) if !items.is_empty() => None,
        Value::Object(map) if !map.is_empty() => None,
        Value::String(text) if is_plain(text) => Some(text.clone()),
        // JSON's spelling is valid YAML.
        other => Some(inert_json(&other.to_string()).replace('\u{feff}', "\\ufeff")),
    }
}

/// The lines of a map or a list, in kubectl's style.
pub fn block(value: &Value, indent: usize) -> Vec<String> {
    let margin = " ".repeat(indent);
    let entry = |(key, value): (&String, &Value)| {
        let key = inline(&key.as_str().into()).unwrap_or_default();
        match inline(value) {
            Some(scalar) => vec![format!("{margin}{key}: {scalar}")],
            None => [
                vec![format!("{margin}{key}:")],
                block(value, if value.is_array() { indent } else { indent + 2 }),
            ]
            .concat(),
        }
    };
    let item = |item: &Value| {
        let mut lines = inline(item).map_or_else(|| block(item, indent + 2), |scalar| vec![scalar]);
        lines[0] = format!("{margin}- {}", lines[0].trim_start());
        lines
    };
    match value {
        Value::Object(map) => map.iter().flat_map(entry).collect(),
        _ => value
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(item)
            .collect(),
    }
}
