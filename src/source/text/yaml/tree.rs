//! Builds a document's tree from the parser's events, within the limits.

use super::events::{events, scalar_value};
use crate::model::limits::{self, Limit};
use crate::source::text::defect::{Defect, ParseError};
use crate::source::text::parsed::{MAP_WEIGHT, NODE_WEIGHT, Parsed};
use granit_parser::{Event, ScalarStyle};
use serde_json::{Map, Value};
use std::collections::HashMap;

/// From this weight on, a List hands out its items as it goes.
const LONG_LIST: usize = 32 << 20;

/// Takes an item and its line from a long List, which then no longer holds it.
pub type EarlyItems<'e> = dyn FnMut(Value, usize) + 'e;

enum Collection {
    List(Vec<Value>),
    Map(Map<String, Value>, Slot),
}

/// What a map takes next.
enum Slot {
    Key,
    ValueOf(String),
    Merge,
}

struct Open {
    collection: Collection,
    anchor: usize,
    /// Of the whole tree, when this was opened.
    weight_before: usize,
    depth: usize,
}

#[derive(Clone)]
struct Node {
    value: Value,
    weight: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    root: Value,
    anchors: HashMap<usize, Node>,
    item_lines: Vec<usize>,
    weight: usize,
    /// Of the copies that are kept for aliases.
    anchored: usize,
    handed_out: usize,
}

pub fn build(text: &str, mut early: Option<&mut EarlyItems>) -> Result<Parsed, ParseError> {
    let mut builder = Builder::default();
    for event in events(text) {
        let (event, span) = event?;
        let line = span.start.line().saturating_sub(1);
        if matches!(event, Event::DocumentEnd { .. }) {
            break;
        }
        if event.is_node() && builder.is_at_items() {
            if let Some(early) = &mut early {
                builder.hand_out(early);
            }
            builder.item_lines.push(line);
        }
        builder
            .take(event)
            .map_err(|defect| ParseError::new(line, defect))?;
    }
    Ok(Parsed {
        value: builder.root,
        item_lines: builder.item_lines,
        weight: builder.weight,
    })
}

impl Builder {
    fn is_at_items(&self) -> bool {
        let is_list = |open: &Open| matches!(open.collection, Collection::List(_));
        match &self.open[..] {
            [root] => is_list(root),
            [root, list] => match &root.collection {
                Collection::Map(_, Slot::ValueOf(key)) => key == "items" && is_list(list),
                _ => false,
            },
            _ => false,
        }
    }

    fn is_at_key(&self) -> bool {
        let parent = self.open.last().map(|open| &open.collection);
        matches!(parent, Some(Collection::Map(_, Slot::Key)))
    }

    fn hand_out(&mut self, early: &mut EarlyItems) {
        if self.weight - self.handed_out < LONG_LIST {
            return;
        }
        let Some(Collection::List(items)) = self.open.last_mut().map(|open| &mut open.collection)
        else {
            return;
        };
        // The others need the kind of the List, which may come last.
        let has_kind = |item: &Value| item["kind"].is_string();
        if items.last().is_some_and(has_kind) && items.iter().all(has_kind) {
            for (item, line) in items.drain(..).zip(self.item_lines.drain(..)) {
                early(item, line);
            }
            self.handed_out = self.weight;
        }
    }

    fn take(&mut self, event: Event) -> Result<(), Defect> {
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let is_merge = value == "<<" && matches!(style, ScalarStyle::Plain { .. });
                if is_merge && self.start_merge() {
                    return Ok(());
                }
                // YAML 1.2 allows this, and Kubernetes does not.
                if matches!(style, ScalarStyle::Plain { implicit: true, .. }) && self.is_at_key() {
                    return Err(Defect::Yaml("a key is empty".into()));
                }
                let node = Node {
                    weight: NODE_WEIGHT + value.len(),
                    value: scalar_value(&value, &style, tag.as_deref()),
                    depth: 0,
                };
                self.grow(node.weight)?;
                self.add(node, anchor_id)
            }
            Event::Alias { anchor_id, .. } => self.copy(anchor_id),
            Event::SequenceStart { anchor_id, .. } => {
                self.start(Collection::List(Vec::new()), anchor_id, NODE_WEIGHT)
            }
            Event::MappingStart { anchor_id, .. } => {
                let map = Collection::Map(Map::new(), Slot::Key);
                self.start(map, anchor_id, NODE_WEIGHT + MAP_WEIGHT)
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(),
            _ => Ok(()),
        }
    }

    fn grow(&mut self, weight: usize) -> Result<(), Limit> {
        self.weight += weight;
        if self.weight - self.handed_out + self.anchored > limits::OBJECT_BYTES {
            return Err(Limit::ObjectNodes);
        }
        Ok(())
    }

    fn start_merge(&mut self) -> bool {
        let parent = self.open.last_mut().map(|open| &mut open.collection);
        let Some(Collection::Map(_, slot @ Slot::Key)) = parent else {
            return false;
        };
        *slot = Slot::Merge;
        true
    }

    fn start(
        &mut self,
        collection: Collection,
        anchor: usize,
        weight: usize,
    ) -> Result<(), Defect> {
        if self.open.len() >= limits::NESTING {
            return Err(Limit::Nesting.into());
        }
        self.open.push(Open {
            collection,
            anchor,
            weight_before: self.weight,
            depth: 1,
        });
        Ok(self.grow(weight)?)
    }

    fn end(&mut self) -> Result<(), Defect> {
        let Some(open) = self.open.pop() else {
            return Ok(());
        };
        let node = Node {
            value: match open.collection {
                Collection::List(items) => Value::Array(items),
                Collection::Map(map, _) => Value::Object(map),
            },
            weight: self.weight - open.weight_before,
            depth: open.depth,
        };
        self.add(node, open.anchor)
    }

    fn copy(&mut self, anchor: usize) -> Result<(), Defect> {
        let Some(&Node { weight, depth, .. }) = self.anchors.get(&anchor) else {
            return Err(Defect::Yaml("an anchor holds itself".into()));
        };
        if self.open.len() + depth > limits::NESTING {
            return Err(Limit::Nesting.into());
        }
        self.grow(weight)?;
        self.add(self.anchors[&anchor].clone(), 0)
    }

    /// An `anchor` of 0 is none.
    fn add(&mut self, node: Node, anchor: usize) -> Result<(), Defect> {
        if anchor != 0 {
            self.anchored += node.weight;
            self.grow(0)?;
            self.anchors.insert(anchor, node.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = node.value;
            return Ok(());
        };
        parent.depth = parent.depth.max(node.depth + 1);
        match &mut parent.collection {
            Collection::List(items) => items.push(node.value),
            Collection::Map(map, slot) => match std::mem::replace(slot, Slot::Key) {
                Slot::Key => *slot = Slot::ValueOf(key(node.value)?),
                Slot::ValueOf(key) => _ = map.insert(key, node.value),
                Slot::Merge => merge(map, node.value)?,
            },
        }
        Ok(())
    }
}

fn key(value: Value) -> Result<String, Defect> {
    match value {
        Value::Array(_) | Value::Object(_) => Err(Defect::Yaml(
            "a key is a map or a list (is this a template?)".into(),
        )),
        Value::String(key) => Ok(key),
        other => Ok(other.to_string()),
    }
}

/// A merge overrides the keys before it, and of several merged maps the first wins.
fn merge(map: &mut Map<String, Value>, merged: Value) -> Result<(), Defect> {
    let sources = match merged {
        Value::Array(sources) => sources,
        one => vec![one],
    };
    for source in sources.into_iter().rev() {
        let Value::Object(entries) = source else {
            return Err(Defect::Yaml("<< merges something that is not a map".into()));
        };
        map.extend(entries);
    }
    Ok(())
}

/// How many nodes the aliases would copy. Nothing is copied to find out.
pub fn copied_nodes(text: &str) -> usize {
    let (mut nodes, mut copied) = (0_usize, 0_usize);
    let mut open = Vec::new();
    let mut anchors = HashMap::new();
    for (event, _) in events(text).map_while(Result::ok) {
        match event {
            Event::Scalar { anchor_id, .. } => {
                nodes += 1;
                anchors.insert(anchor_id, 1);
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((anchor_id, nodes));
                nodes += 1;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                anchors.extend(open.pop().map(|(anchor, before)| (anchor, nodes - before)));
            }
            Event::Alias { anchor_id, .. } => {
                let size = anchors.get(&anchor_id).copied().unwrap_or_default();
                (nodes, copied) = (nodes + size, copied + size);
            }
            _ => {}
        }
        if copied > limits::ALIAS_NODES || open.len() > limits::NESTING {
            break;
        }
    }
    copied
}
