//! A short cut for the YAML that kubectl prints: block maps and lists, one simple scalar to a line. It is several
//! times faster than the full parser. At anything else it gives up, and the full parser reads the fragment.

use super::scalar;
use crate::model::limits;
use crate::source::text::parsed::{MAP_WEIGHT, NODE_WEIGHT, Parsed, heaviest};
use serde_json::{Map, Value};

/// Well inside the limit on nesting, which is the full parser's to enforce.
const DEEPEST: usize = 32;
/// The full parser refuses a longer key.
const LONGEST_KEY: usize = 512;

/// The tree of a shorter text is within the limit on an object's size, whatever it holds.
const SURELY_SMALL: usize = 1 << 20;
/// A line has a key and a value, and about every fourth starts a map.
const LINE_WEIGHT: usize = 2 * NODE_WEIGHT + MAP_WEIGHT / 4;

struct Lines<'t> {
    rest: std::str::Split<'t, char>,
    /// The line at hand, less its indentation and any dashes that have been taken. Empty at the end.
    text: &'t str,
    indent: usize,
    number: usize,
    item_lines: Vec<usize>,
}

pub fn parse(text: &str) -> Option<Parsed> {
    if text.len() > SURELY_SMALL && heaviest(text.as_bytes()) > limits::OBJECT_BYTES {
        return None;
    }
    // Without a short circuit, the compiler checks many bytes at once.
    if text.bytes().fold(false, |is_odd, byte| {
        is_odd | (byte != b'\n' && !(b' '..=b'~').contains(&byte))
    }) {
        return None;
    }
    let mut lines = Lines {
        rest: text.split('\n'),
        text: "",
        indent: 0,
        number: 0,
        item_lines: Vec::new(),
    };
    lines.advance();
    let value = lines.block(0, true)?;
    lines.text.is_empty().then_some(Parsed {
        value,
        weight: text.len() + lines.number * LINE_WEIGHT,
        item_lines: lines.item_lines,
    })
}

impl Lines<'_> {
    fn advance(&mut self) {
        self.text = "";
        for line in self.rest.by_ref() {
            self.number += 1;
            let text = line.trim_ascii_start();
            if !text.is_empty() {
                (self.text, self.indent) = (text.trim_ascii_end(), line.len() - text.len());
                return;
            }
        }
    }

    fn is_item(&self) -> bool {
        self.text.starts_with("- ")
    }

    /// `holds_objects` if a list here is the document's own, or its `items`.
    fn block(&mut self, depth: usize, holds_objects: bool) -> Option<Value> {
        match depth {
            DEEPEST.. => None,
            _ if self.is_item() => self.list(depth, holds_objects),
            _ => self.map(depth),
        }
    }

    fn list(&mut self, depth: usize, holds_objects: bool) -> Option<Value> {
        let (indent, mut items) = (self.indent, Vec::new());
        while self.is_item() && self.indent == indent {
            self.item_lines
                .extend(holds_objects.then_some(self.number - 1));
            (self.text, self.indent) = (&self.text[2..], indent + 2);
            items.push(match one_line_value(self.text) {
                Some(value) => {
                    self.advance();
                    value
                }
                None => self.block(depth + 1, false)?,
            });
        }
        (self.text.is_empty() || self.indent <= indent).then_some(Value::Array(items))
    }

    fn map(&mut self, depth: usize) -> Option<Value> {
        let (indent, mut map) = (self.indent, Map::new());
        while !self.text.is_empty() && self.indent == indent {
            let colon = self.text.find(':').filter(|colon| *colon < LONGEST_KEY)?;
            let (written, after) = (&self.text[..colon], &self.text[colon + 1..]);
            let is_word =
                written.starts_with(|c: char| c.is_ascii_alphabetic()) && !written.contains(' ');
            let Value::String(key) = is_word.then(|| scalar::resolve(written))? else {
                return None;
            };
            self.advance();
            let value = match after {
                "" if self.text.is_empty()
                    || self.indent < indent + usize::from(!self.is_item()) =>
                {
                    Value::Null
                }
                "" => self.block(depth + 1, depth == 0 && key == "items")?,
                _ => one_line_value(after.strip_prefix(' ')?)?,
            };
            map.insert(key, value);
        }
        (!map.is_empty() && (self.text.is_empty() || self.indent < indent))
            .then_some(Value::Object(map))
    }
}

fn one_line_value(text: &str) -> Option<Value> {
    match text.as_bytes() {
        b"{}" => Some(Value::Object(Map::new())),
        b"[]" => Some(Value::Array(Vec::new())),
        [quote @ (b'"' | b'\''), inner @ .., last]
            if last == quote && !inner.contains(quote) && !inner.contains(&b'\\') =>
        {
            Some(text[1..text.len() - 1].into())
        }
        bytes @ [first, ..] if first.is_ascii_alphanumeric() || *first == b'/' => {
            let is_marked = bytes.ends_with(b":")
                || bytes.windows(2).any(|pair| pair == b": " || pair == b" #");
            (!is_marked).then(|| scalar::resolve(text))
        }
        _ => None,
    }
}
