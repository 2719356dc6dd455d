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
        if let (Event::Scalar { value, style, .. }, _) = event.ok()?
            && let ScalarStyle::Plain { implicit, .. } = style
            && (implicit || !is_word(&value))
        {
            return None;
        }
    }
    tree::build(text, None).ok()
}
