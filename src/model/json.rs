//! Lenient reading of JSON by dotted path. What is absent reads as null, "", false or no items.

use super::grammar::{Hop, hops};
use serde_json::Value;

/// For values that are known whole: a reply, or what a [`View`](super::View) gave. Never for an object.
pub trait Json {
    /// `a.b[0].c`, or `labels["example.com/key"]`.
    fn at(&self, path: &str) -> &Value;

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    /// The text, unless it is absent or empty.
    fn word(&self, path: &str) -> Option<&str> {
        Some(self.text(path)).filter(|text| !text.is_empty())
    }

    fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    fn is_true(&self, path: &str) -> bool {
        self.at(path) == &Value::Bool(true)
    }

    fn items(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    /// The text at `field` of each item that has one. An empty `field` means the item itself.
    fn words(&self, path: &str, field: &str) -> Vec<&str> {
        self.items(path)
            .iter()
            .filter_map(|item| item.word(field))
            .collect()
    }

    /// A string as it is, and any other value as JSON.
    fn spelt(&self, path: &str) -> String {
        match self.at(path) {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        hops(path).fold(self, |value, hop| match hop {
            Hop::Key(key) => &value[&*key],
            Hop::Index(index) => &value[index],
            _ => &Value::Null,
        })
    }
}
