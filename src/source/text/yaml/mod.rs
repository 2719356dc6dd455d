//! YAML as Kubernetes reads it. The parser's API changes between its versions, so only this folder uses it.

pub(super) mod plain;
pub mod scalar;
pub mod spans;
pub mod write;

use super::fragment::{ParseError, Parsed};
use crate::model::limits;
use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, Span, Tag};
use serde_json::{Map, Value};
use std::collections::HashMap;

fn events(text: &str) -> impl Iterator<Item = Result<(Event<'_>, Span), ParseError>> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    options.block_scalar_eof_without_line_feed = true;
    Parser::new_from_str_with_options(text, options).map(|event| event.map_err(describe))
}

fn describe(error: ScanError) -> ParseError {
    let message = match error.kind() {
        ErrorKind::RecursionLimitExceeded => limits::Limit::Nesting.to_string(),
        ErrorKind::UnexpectedCharacter { .. } => {
            "not valid YAML: an unexpected character".to_owned()
        }
        _ => format!("not valid YAML: {}", error.info()),
    };
    ParseError::new(error.marker().line().saturating_sub(1), message)
}

fn scalar_value(text: &str, style: &ScalarStyle, tag: Option<&Tag>) -> Value {
    match tag.and_then(Tag::core_suffix) {
        Some("int" | "float" | "bool" | "null") => scalar::resolve(text),
        _ if tag.is_none() && matches!(style, ScalarStyle::Plain { .. }) => scalar::resolve(text),
        _ => text.into(),
    }
}

/// A collection that is being built.
enum Open {
    List(Vec<Value>),
    /// With the key that awaits its value. A key of `None` is `<<`.
    Map(Map<String, Value>, Option<Option<String>>),
}

/// One document.
pub fn parse(text: &str) -> Result<Parsed, ParseError> {
    plain::parse(text).map_or_else(|| parse_fully(text), Ok)
}

pub(super) fn parse_fully(text: &str) -> Result<Parsed, ParseError> {
    if super::lines::may_hold_anchor(text.as_bytes()) {
        measure(text)?;
    }
    let mut open: Vec<(Open, usize)> = Vec::new();
    let mut anchors: HashMap<usize, Value> = HashMap::new();
    let mut item_lines = Vec::new();
    for event in events(text) {
        let (event, span) = event?;
        let line = span.start.line().saturating_sub(1);
        let in_items = match &open[..] {
            [(Open::List(_), _)] => true,
            [(Open::Map(_, Some(Some(key))), _), (Open::List(_), _)] => key == "items",
            _ => false,
        };
        if in_items && event.is_node() {
            item_lines.push(line);
        }
        let (value, anchor) = match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => match open.last_mut() {
                Some((Open::Map(_, key @ None), _))
                    if value == "<<" && matches!(style, ScalarStyle::Plain { .. }) =>
                {
                    *key = Some(None);
                    continue;
                }
                _ => (scalar_value(&value, &style, tag.as_deref()), anchor_id),
            },
            Event::Alias { anchor_id, .. } => (
                anchors.get(&anchor_id).cloned().ok_or_else(|| {
                    ParseError::new(line, "not valid YAML: an anchor holds itself")
                })?,
                0,
            ),
            Event::SequenceStart { .. } | Event::MappingStart { .. }
                if open.len() >= limits::NESTING =>
            {
                return Err(ParseError::new(line, limits::Limit::Nesting.to_string()));
            }
            Event::SequenceStart { anchor_id, .. } => {
                open.push((Open::List(Vec::new()), anchor_id));
                continue;
            }
            Event::MappingStart { anchor_id, .. } => {
                open.push((Open::Map(Map::new(), None), anchor_id));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => match open.pop() {
                Some((Open::List(items), anchor)) => (Value::Array(items), anchor),
                Some((Open::Map(map, _), anchor)) => (Value::Object(map), anchor),
                None => continue,
            },
            Event::DocumentEnd { .. } => break,
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, value.clone());
        }
        if open.is_empty() {
            // What follows the root must still be read: it may be an error.
            open.push((Open::Map(Map::new(), Some(Some(String::new()))), 0));
        }
        if let Some((parent, _)) = open.last_mut() {
            parent
                .add(value)
                .map_err(|why| ParseError::new(line, format!("not valid YAML: {why}")))?;
        }
    }
    let value = if let Some((Open::Map(mut holder, _), _)) = open.pop() {
        holder.remove("").unwrap_or_default()
    } else {
        Value::Null
    };
    Ok(Parsed { value, item_lines })
}

impl Open {
    fn add(&mut self, value: Value) -> Result<(), &'static str> {
        match self {
            Open::List(items) => items.push(value),
            Open::Map(map, pending) => match (pending.take(), value) {
                (None, Value::Array(_) | Value::Object(_)) => {
                    return Err("a key is a map or a list (is this a template?)");
                }
                (None, Value::String(key)) => *pending = Some(Some(key)),
                (None, key) => *pending = Some(Some(key.to_string())),
                (Some(Some(key)), value) => _ = map.insert(key, value),
                // A merge overrides the keys before it, and of several merged maps the first wins.
                (Some(None), merged) => {
                    let sources = if let Value::Array(sources) = merged {
                        sources
                    } else {
                        vec![merged]
                    };
                    for source in sources.into_iter().rev() {
                        let Value::Object(entries) = source else {
                            return Err("<< merges something that is not a map");
                        };
                        map.extend(entries);
                    }
                }
            },
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

/// Works out what the aliases would copy, before anything is copied.
fn measure(text: &str) -> Result<(), ParseError> {
    let mut open: Vec<(Size, usize)> = Vec::new();
    let mut anchors: HashMap<usize, Size> = HashMap::new();
    let mut copied = Size::default();
    for event in events(text) {
        let (event, span) = event?;
        let refuse = |limit| Err(ParseError::new(span.start.line().saturating_sub(1), limit));
        let (size, anchor) = match event {
            Event::Scalar {
                value, anchor_id, ..
            } => (
                Size {
                    nodes: 1,
                    bytes: value.len(),
                    depth: 0,
                },
                anchor_id,
            ),
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((
                    Size {
                        nodes: 1,
                        bytes: 0,
                        depth: 1,
                    },
                    anchor_id,
                ));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => open.pop().unwrap_or_default(),
            Event::Alias { anchor_id, .. } => {
                let size = anchors.get(&anchor_id).copied().unwrap_or_default();
                (copied.nodes, copied.bytes) =
                    (copied.nodes + size.nodes, copied.bytes + size.bytes);
                match () {
                    () if copied.nodes > limits::ALIAS_NODES => {
                        return refuse(limits::Limit::Aliases.to_string());
                    }
                    () if copied.bytes > limits::OBJECT_BYTES => {
                        return refuse(limits::Limit::ObjectSize.to_string());
                    }
                    () if open.len() + size.depth > limits::NESTING => {
                        return refuse(limits::Limit::Nesting.to_string());
                    }
                    () => (size, 0),
                }
            }
            _ => continue,
        };
        anchors.insert(anchor, size);
        if let Some((parent, _)) = open.last_mut() {
            *parent = Size {
                nodes: parent.nodes + size.nodes,
                bytes: parent.bytes + size.bytes,
                depth: parent.depth.max(size.depth + 1),
            };
        }
    }
    Ok(())
}
