//! Reads the text of an [`Outline`](crate::model::Outline).

use super::node::{Bounds, Merging, Schema, Shape, Union};
use std::collections::BTreeMap;
use std::iter::Peekable;

/// What every object has, whatever its kind.
const STANDARD: &str = "\
apiVersion text
kind text
metadata object
  annotations {text}
  creationTimestamp text
  deletionGracePeriodSeconds int
  deletionTimestamp text
  finalizers [text] set
  generateName text
  generation int
  labels {text} length=..63 pattern=^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$
  managedFields any
  name text
  namespace text
  ownerReferences [open] keys=uid
  resourceVersion text
  selfLink text
  uid text
status any
";

/// A line of an outline that does not follow the form.
#[derive(Debug, thiserror::Error)]
#[error("the built-in outline has a line that cannot be read: {0}")]
pub struct OutlineError(String);

/// The schema of a whole object. With no outline, only its metadata is described.
pub fn parse(outline: Option<&str>) -> Result<Schema, OutlineError> {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with('#');
    let lines = STANDARD.lines().chain(outline.unwrap_or_default().lines());
    let mut parser = Parser {
        lines: lines.filter(is_content).peekable(),
        shared: BTreeMap::new(),
    };
    let keys = parser.keys(0)?;
    if let Some(line) = parser.lines.next() {
        return Err(OutlineError(line.to_owned()));
    }
    Ok(Schema::of(Shape::Object {
        keys,
        is_open: outline.is_none(),
    }))
}

struct Parser<'t, L: Iterator<Item = &'t str>> {
    lines: Peekable<L>,
    shared: BTreeMap<&'t str, Schema>,
}

impl<'t, L: Iterator<Item = &'t str>> Parser<'t, L> {
    fn keys(&mut self, indent: usize) -> Result<BTreeMap<String, Schema>, OutlineError> {
        let mut keys = BTreeMap::new();
        let is_here = |line: &&str| line.len() - line.trim_start().len() == indent;
        while let Some(line) = self.lines.next_if(is_here) {
            let below = self.keys(indent + 2)?;
            let (key, schema) = self
                .line(line.trim(), below)
                .ok_or_else(|| OutlineError(line.to_owned()))?;
            if key.starts_with('@') {
                self.shared.insert(key, schema);
            } else {
                keys.insert(key.to_owned(), schema);
            }
        }
        Ok(keys)
    }

    fn line(&self, line: &'t str, below: BTreeMap<String, Schema>) -> Option<(&'t str, Schema)> {
        let (line, pattern) = match line.split_once(" pattern=") {
            Some((line, pattern)) => (line, Some(regex::Regex::new(pattern).ok()?)),
            None => (line, None),
        };
        let mut words = line.split_whitespace();
        let key = words.next()?;
        let mut schema = self.typed(words.next()?, below)?;
        for word in words {
            set_attribute(&mut schema, word)?;
        }
        if pattern.is_some() {
            on_scalar(&mut schema, |scalar| scalar.pattern = pattern);
        }
        Some((key, schema))
    }

    fn typed(&self, word: &str, below: BTreeMap<String, Schema>) -> Option<Schema> {
        let inside = |open: char, close: char| word.strip_prefix(open)?.strip_suffix(close);
        if let Some(item) = inside('[', ']') {
            return Some(Schema::of(Shape::List(self.typed(item, below)?.into())));
        }
        if let Some(item) = inside('{', '}') {
            return Some(Schema::of(Shape::Map(self.typed(item, below)?.into())));
        }
        let shape = match word {
            "object" | "open" => Shape::Object {
                keys: below,
                is_open: word == "open",
            },
            _ if !below.is_empty() => return None,
            "any" => Shape::Any,
            "text" => Shape::Text,
            "int" => Shape::Int,
            "number" => Shape::Number,
            "flag" => Shape::Flag,
            "int-or-text" => Shape::IntOrText,
            shared => return self.shared.get(shared).cloned(),
        };
        Some(Schema::of(shape))
    }
}

/// Changes the schema itself or, of a list or map, its innermost entry.
fn on_scalar(schema: &mut Schema, change: impl FnOnce(&mut Schema)) {
    match &mut schema.shape {
        Shape::List(item) | Shape::Map(item) => on_scalar(item, change),
        _ => change(schema),
    }
}

fn set_attribute(schema: &mut Schema, word: &str) -> Option<()> {
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    let parts = |separator: char| value.split(separator).map(str::to_owned).collect();
    match name {
        "required" => schema.is_required = true,
        "immutable" => schema.is_immutable = true,
        "atomic" => schema.merging = Merging::Atomic,
        "set" => schema.merging = Merging::Set,
        "keys" | "apply-key" => {
            schema.merging = Merging::Keys(parts(','));
            schema.is_strategic |= name == "apply-key";
        }
        "default" => schema.default = Some(serde_json::from_str(value).unwrap_or(value.into())),
        "when" => {
            let (key, value) = value.split_once(':')?;
            schema.when = Some(Union {
                key: key.to_owned(),
                value: value.to_owned(),
            });
        }
        "size" => schema.size = bounds(value)?,
        "enum" => on_scalar(schema, |scalar| scalar.choices = parts('|')),
        "range" => {
            let range = bounds(value)?;
            on_scalar(schema, |scalar| scalar.range = range);
        }
        "length" => {
            let length = bounds(value)?;
            on_scalar(schema, |scalar| scalar.length = length);
        }
        _ => return None,
    }
    Some(())
}

fn bounds(text: &str) -> Option<Bounds> {
    let (least, most) = text.split_once("..")?;
    let bound = |text: &str| (!text.is_empty()).then(|| text.parse()).transpose().ok();
    Some(Bounds {
        least: bound(least)?,
        most: bound(most)?,
    })
}
