//! Where each node of a YAML or JSON text lies, for edits that leave the rest alone.

use super::events::{events, scalar_value};
use crate::model::{Json, Path, Step};
use granit_parser::{Event, ScalarStyle, StructureStyle};
use std::ops::Range;

/// How a node is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Scalar,
    /// `|` or `>`.
    BlockScalar,
    Alias,
    Map,
    List,
}

/// A node, and the bytes that it takes up.
pub struct Node {
    pub form: Form,
    /// Written in brackets.
    pub flow: bool,
    /// A block collection ends with its last scalar. An empty scalar has an empty range.
    pub range: Range<usize>,
    pub children: Vec<Child>,
    name: String,
}

/// An entry of a map, or an item of a list.
pub struct Child {
    /// In a map.
    pub key: Option<Node>,
    pub value: Node,
}

impl Node {
    /// Of two entries with one key, the last counts.
    pub fn position(&self, step: &Step) -> Option<usize> {
        match step {
            Step::Index(index) => {
                (self.form == Form::List && *index < self.children.len()).then_some(*index)
            }
            Step::Key(wanted) => self
                .children
                .iter()
                .rposition(|child| child.key.as_ref().is_some_and(|key| key.name == *wanted)),
        }
    }
}

/// Tells the line of any place in a document.
pub struct LineIndex {
    root: Node,
    line_ends: Vec<usize>,
}

impl LineIndex {
    pub fn new(text: &str) -> Option<LineIndex> {
        Some(LineIndex {
            root: parse(text, 0)?,
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        })
    }

    /// The first line is 0. Below an alias or a merge, it is the line of the nearest node above.
    pub fn line_of(&self, path: &Path) -> usize {
        let mut node = &self.root;
        for step in &path.0 {
            let Some(position) = node.position(step) else {
                break;
            };
            node = &node.children[position].value;
        }
        self.line_ends
            .partition_point(|end| *end < node.range.start)
    }
}

/// Positions count from `offset`, where the text starts in its file.
pub fn parse(text: &str, offset: usize) -> Option<Node> {
    let mut open: Vec<(Node, Option<Node>)> = Vec::new();
    for event in events(text) {
        let (event, span) = event.ok()?;
        let start = span.start.byte_offset()?;
        let written = text.get(start..span.end.byte_offset()?.max(start))?;
        let start = start + offset;
        let node = |form, flow| Node {
            form,
            flow,
            range: start..start + written.trim_end().len(),
            children: Vec::new(),
            name: String::new(),
        };
        let mut done = match event {
            Event::Scalar {
                value, style, tag, ..
            } => {
                let is_block = matches!(
                    style,
                    ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. }
                );
                let mut scalar = node(
                    if is_block {
                        Form::BlockScalar
                    } else {
                        Form::Scalar
                    },
                    false,
                );
                if matches!(style, ScalarStyle::Plain { implicit: true, .. }) {
                    scalar.range = start..start;
                }
                Node {
                    name: scalar_value(&value, &style, tag.as_deref()).spelt(""),
                    ..scalar
                }
            }
            Event::Alias { .. } => node(Form::Alias, false),
            Event::SequenceStart { style, .. } => {
                open.push((node(Form::List, style == StructureStyle::Flow), None));
                continue;
            }
            Event::MappingStart { style, .. } => {
                open.push((node(Form::Map, style == StructureStyle::Flow), None));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let (mut closed, _) = open.pop()?;
                closed.range.end = if closed.flow {
                    start + 1
                } else {
                    closed.children.last()?.value.range.end
                };
                closed
            }
            _ => continue,
        };
        match open.last_mut() {
            None => return Some(done),
            Some((parent, key @ None)) if parent.form == Form::Map => *key = Some(done),
            Some((parent, key)) => {
                // An empty value is reported where the next token starts, so it is moved to just after its colon.
                if let Some(key) = key
                    && done.range.is_empty()
                {
                    let after = key.range.end + text.get(key.range.end - offset..)?.find(':')? + 1;
                    done.range = after..after;
                }
                parent.children.push(Child {
                    key: key.take(),
                    value: done,
                });
            }
        }
    }
    None
}
