//! YAML as Kubernetes reads it. The parser's API changes between its versions, so only this folder
//! uses it.

mod events;
pub(super) mod plain;
pub mod scalar;
pub mod spans;
pub(super) mod tree;
pub mod write;

pub use tree::{EarlyItems, copied_nodes};

use super::defect::ParseError;
use super::parsed::Parsed;
use granit_parser::{Event, ScalarStyle};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// One document.
pub fn parse(text: &str) -> Result<Parsed, ParseError> {
    match plain::pack(text) {
        Some(packed) => Ok(packed.into_tree()),
        None => tree::build(text, None),
    }
}

/// JSON that kubectl takes only as YAML, as for a trailing comma. YAML would also take a comment, a
/// conflict marker or half of a string for a key, so whatever is not quoted must be one word.
pub(super) fn parse_loose_json(text: &str) -> Option<Parsed> {
    let is_word = |word: &str| {
        let is_tame = |c: char| c.is_ascii_alphanumeric() || "-+._/".contains(c);
        word.chars().all(is_tame) && !word.starts_with('/')
    };
    for event in events::events(text) {
        let (event, span) = event.ok()?;
        let written = text.get(span.start.byte_offset()?..)?;
        let is_sound = match event {
            Event::Scalar { value, style, .. } => match style {
                ScalarStyle::Plain { implicit, .. } => !implicit && is_word(&value),
                _ => !written.starts_with('"') || starts_with_json(written),
            },
            // In a list, YAML takes `"key": value` for a map of one entry.
            Event::MappingStart { .. } => written.starts_with('{'),
            _ => true,
        };
        if !is_sound {
            return None;
        }
    }
    tree::build(text, None).ok()
}

/// YAML has more escapes than JSON, and lets a string hold a tab.
fn starts_with_json(text: &str) -> bool {
    IgnoredAny::deserialize(&mut serde_json::Deserializer::from_str(text)).is_ok()
}
