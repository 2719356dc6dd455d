//! Lenient reading of JSON by dotted path. What is absent reads as null, "", false or no items.

use serde_json::Value;

pub trait Json {
    /// `a.b[0].c`. Keys that hold a dot are reached by indexing the result.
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

    /// The entry of `status.conditions` with this type.
    fn condition(&self, kind: &str) -> &Value {
        self.items("status.conditions")
            .iter()
            .find(|entry| entry.text("type") == kind)
            .unwrap_or(&Value::Null)
    }
}

impl Json for Value {
    fn at(&self, path: &str) -> &Value {
        path.split(['.', '['])
            .filter(|step| !step.is_empty())
            .fold(self, |value, step| {
                match step
                    .strip_suffix(']')
                    .and_then(|index| index.parse::<usize>().ok())
                {
                    Some(index) => &value[index],
                    None => &value[step],
                }
            })
    }
}
