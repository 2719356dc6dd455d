//! A stretch of text that can be parsed by itself.

use super::defect::{Defect, ParseError};
use super::json_pack;
use super::parsed::Parsed;
use super::yaml::{self, EarlyItems};
use crate::model::limits::{self, Limit};
use crate::model::packed::Packer;
use serde::Deserialize;
use serde_json::Value;
use std::borrow::Cow;

/// Longer JSON takes no short cut, and so meets the limits in one place.
const LONGEST_PACKED: usize = 256 << 10;

/// Takes each fragment of a text, in order.
pub type Emit<'e> = dyn FnMut(Fragment) + 'e;

/// What a fragment is to the text around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Document,
    /// Of the list whose envelope follows its items.
    Item { has_kind: bool },
    /// A list without the items that were cut out of it.
    Envelope,
}

/// A document or an item, as text.
#[derive(Clone, Debug, Default)]
pub struct Fragment {
    pub text: Vec<u8>,
    pub role: Role,
    pub is_json: bool,
    /// Where it starts in the decoded text. Lines count from 1.
    pub offset: usize,
    pub line: usize,
    /// What the scanner found wrong with it, whether or not it parses.
    pub error: Option<Box<ParseError>>,
    /// For JSON, whose scanner measures them on the way.
    pub depth: usize,
    pub weight: usize,
    pub has_fraction: bool,
}

impl Fragment {
    pub fn push(&mut self, bytes: &[u8]) {
        const STEP: usize = 16 << 20;
        if self.is_too_large() {
            return;
        }
        if self.text.len() + bytes.len() > limits::OBJECT_BYTES {
            self.text = Vec::new();
            self.error = Some(ParseError::new(0, Limit::ObjectSize).into());
            return;
        }
        // Doubling would ask for twice the limit.
        if self.text.len() > STEP && self.text.capacity() - self.text.len() < bytes.len() {
            self.text.reserve_exact(STEP.max(bytes.len()));
        }
        self.text.extend_from_slice(bytes);
    }

    /// Records its first defect, which is on this line of the file.
    pub fn spoil(&mut self, line: usize, defect: impl Into<Defect>) {
        if self.error.is_none() {
            self.error = Some(ParseError::new(line.saturating_sub(self.line), defect).into());
        }
    }

    pub fn is_too_large(&self) -> bool {
        let error = self.error.as_ref();
        error.is_some_and(|error| error.defect == Limit::ObjectSize.into())
    }

    pub fn holds(&self, word: &str) -> bool {
        memchr::memmem::find(&self.text, word.as_bytes()).is_some()
    }

    pub fn as_str(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode_without_bom_handling(&self.text).0
    }

    /// What its text says, even if the scanner found that it is not whole.
    pub fn parse(&self) -> Result<Parsed, ParseError> {
        match self.pack() {
            Some(packed) => Ok(packed.into_tree()),
            None => self.parse_fully(None),
        }
    }

    /// The short cut, for text as kubectl prints it.
    pub fn pack(&self) -> Option<Parsed<Packer>> {
        if !self.is_json {
            return yaml::plain::pack(&self.as_str());
        }
        if self.text.len() > LONGEST_PACKED {
            return None;
        }
        let text = self.as_str();
        Some(Parsed {
            value: json_pack::pack(&text)?,
            item_lines: Vec::new(),
            weight: self.weight + text.len(),
        })
    }

    pub fn parse_fully(&self, early: Option<&mut EarlyItems>) -> Result<Parsed, ParseError> {
        let text = self.as_str();
        if !self.is_json {
            return yaml::tree::build(&text, early);
        }
        let weight = self.weight + text.len();
        if self.depth > limits::NESTING {
            return Err(ParseError::new(0, Limit::Nesting));
        }
        if weight > limits::OBJECT_BYTES {
            return Err(ParseError::new(0, Limit::ObjectNodes));
        }
        let mut reader = serde_json::Deserializer::from_str(&text);
        reader.disable_recursion_limit();
        let mut value = match Value::deserialize(&mut reader) {
            Ok(value) => value,
            Err(error) => return yaml::parse_loose_json(&text).ok_or_else(|| describe(&error)),
        };
        if self.has_fraction {
            make_whole(&mut value);
        }
        Ok(Parsed {
            value,
            item_lines: Vec::new(),
            weight,
        })
    }
}

fn describe(error: &serde_json::Error) -> ParseError {
    let position = format!(" at line {} column {}", error.line(), error.column());
    let cause = error.to_string().replace(&position, "");
    ParseError::new(error.line().saturating_sub(1), Defect::Json(cause))
}

/// To Kubernetes, `120.0` is 120.
fn make_whole(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().and_then(yaml::scalar::number);
            *value = whole.unwrap_or_default();
        }
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(map) => map.values_mut().for_each(make_whole),
        _ => {}
    }
}
