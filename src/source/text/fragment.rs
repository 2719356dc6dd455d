//! A stretch of text that can be parsed by itself.

use super::yaml;
use crate::model::limits;
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Document,
    /// Of the list whose envelope follows its items.
    Item { has_kind: bool },
    /// A list without the items that were cut out of it.
    Envelope,
}

#[derive(Clone, Debug, Default)]
pub struct Fragment {
    pub text: Vec<u8>,
    pub role: Role,
    pub is_json: bool,
    /// Where it starts in the decoded text. Lines count from 1.
    pub offset: usize,
    pub line: usize,
    /// The text ended inside it.
    pub cut: bool,
    pub too_large: bool,
    /// For JSON, whose scanner measures them on the way.
    pub depth: usize,
    pub has_fraction: bool,
}

pub struct Parsed {
    pub value: Value,
    /// The line of each item of the list that it is or holds, counted from the fragment's start.
    pub item_lines: Vec<usize>,
}

#[derive(Debug)]
pub struct ParseError {
    /// Counted from the fragment's start.
    pub line: usize,
    /// It never quotes the text.
    pub message: String,
}

impl ParseError {
    pub fn new(line: usize, message: impl Into<String>) -> ParseError {
        ParseError {
            line,
            message: message.into(),
        }
    }
}

impl Fragment {
    pub fn push(&mut self, bytes: &[u8]) {
        const STEP: usize = 16 << 20;
        self.too_large |= self.text.len() + bytes.len() > limits::OBJECT_BYTES;
        if self.too_large {
            self.text = Vec::new();
            return;
        }
        // Doubling would ask for twice the limit.
        if self.text.len() > STEP && self.text.capacity() - self.text.len() < bytes.len() {
            self.text.reserve_exact(STEP.max(bytes.len()));
        }
        self.text.extend_from_slice(bytes);
    }

    pub fn parse(&self) -> Result<Parsed, ParseError> {
        let text = encoding_rs::UTF_8.decode_without_bom_handling(&self.text).0;
        if !self.is_json {
            return yaml::parse(&text);
        }
        if self.depth > limits::NESTING {
            return Err(ParseError::new(0, limits::Limit::Nesting.to_string()));
        }
        let mut reader = serde_json::Deserializer::from_str(&text);
        reader.disable_recursion_limit();
        match Value::deserialize(&mut reader) {
            Ok(mut value) => {
                if self.has_fraction {
                    make_whole(&mut value);
                }
                Ok(Parsed {
                    value,
                    item_lines: Vec::new(),
                })
            }
            // As kubectl does, try it as YAML, which allows a trailing comma.
            Err(error) => yaml::parse(&text).map_err(|_| {
                let cause = error.to_string();
                ParseError::new(
                    error.line().saturating_sub(1),
                    format!(
                        "not valid JSON: {}",
                        cause.split(" at line ").next().unwrap_or_default()
                    ),
                )
            }),
        }
    }
}

/// To Kubernetes, `120.0` is 120.
fn make_whole(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            *value = number
                .as_f64()
                .and_then(yaml::scalar::number)
                .unwrap_or_default()
        }
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(map) => map.values_mut().for_each(make_whole),
        _ => {}
    }
}
