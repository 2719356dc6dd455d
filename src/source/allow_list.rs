//! The fields that the families declare, merged into a tree for each kind.

use crate::families::catalog;
use crate::model::grammar::{Hop, hops};
use crate::model::packed::{Content, Node, Packer};
use crate::model::{Fields, Kind, Mark, Path, Step, mask, meta};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// What is kept at one place of an object.
#[derive(Clone, Default)]
pub struct AllowList {
    keeps_all: bool,
    keys: BTreeMap<String, AllowList>,
    /// For every entry of a list or map.
    every: Option<Box<AllowList>>,
}

static LISTS: LazyLock<BTreeMap<Kind, AllowList>> = LazyLock::new(|| {
    catalog::kinds()
        .iter()
        .map(|kind| (*kind, AllowList::declared_for(*kind)))
        .collect()
});

static METADATA: LazyLock<AllowList> = LazyLock::new(|| {
    let mut list = AllowList::default();
    list.add(meta::FIELDS);
    list
});

impl AllowList {
    /// Of a kind that no family reads, only the standard metadata is kept.
    pub fn of(kind: Kind) -> &'static AllowList {
        LISTS.get(&kind).unwrap_or(&METADATA)
    }

    fn declared_for(kind: Kind) -> AllowList {
        let mut root = METADATA.clone();
        for intake in catalog::intakes(kind) {
            match intake.fields {
                Some(groups) => groups.iter().for_each(|fields| root.add(fields)),
                None => root.keeps_all = true,
            }
        }
        root
    }

    fn add(&mut self, fields: Fields) {
        for field in fields {
            let place = hops(field.pattern).fold(&mut *self, |list, hop| match hop {
                Hop::Key(key) => list.keys.entry(key.into_owned()).or_default(),
                _ => list.every.get_or_insert_default(),
            });
            place.keeps_all |= field.keeps_all;
            field.inside.iter().for_each(|fields| place.add(fields));
        }
    }

    /// What is kept below a key of a map, unless the key is dropped.
    pub fn at_key(&self, key: &str) -> Option<&AllowList> {
        if self.keeps_all {
            return Some(self);
        }
        self.keys.get(key).or(self.every.as_deref())
    }

    /// The same for each item of a list.
    pub fn at_item(&self) -> Option<&AllowList> {
        if self.keeps_all {
            return Some(self);
        }
        self.every.as_deref()
    }

    /// Drops all that is not kept, and marks where it was.
    pub fn apply(&self, value: &mut Value) -> Vec<Mark> {
        let mut marks = Vec::new();
        self.sift(value, &mut Path::default(), &mut marks);
        marks
    }

    /// Writes what [`AllowList::apply`] would leave. It gives up on any other value than the
    /// container that was expected.
    pub fn copy(&self, node: Node, out: &mut Packer) -> Option<()> {
        match node.content() {
            _ if self.keeps_all => out.copy(node),
            Content::Null => out.null(),
            Content::Map(entries) => {
                let map = out.open_sorted_map();
                for (key, node) in entries {
                    out.key(key);
                    match self.at_key(key) {
                        Some(below) => below.copy(node, out)?,
                        None => out.withhold(node),
                    }
                }
                out.close(map);
            }
            Content::List(items) => {
                let (every, list) = (self.at_item()?, out.open_list());
                for item in items {
                    every.copy(item, out)?;
                }
                out.close(list);
            }
            _ => return None,
        }
        Some(())
    }

    fn sift(&self, value: &mut Value, path: &mut Path, marks: &mut Vec<Mark>) {
        if self.keeps_all {
            return;
        }
        match (&mut *value, &self.every) {
            (Value::Null, _) => {}
            (Value::Object(map), every) => map.retain(|key, value| {
                let list = self.keys.get(key).or(every.as_deref());
                path.0.push(Step::Key(key.clone()));
                match list {
                    Some(list) => list.sift(value, path, marks),
                    None => marks.push(Mark::withheld(path.clone(), value)),
                }
                path.0.pop();
                list.is_some()
            }),
            (Value::Array(items), Some(every)) => {
                for (index, item) in items.iter_mut().enumerate() {
                    path.0.push(Step::Index(index));
                    every.sift(item, path, marks);
                    path.0.pop();
                }
            }
            // A mask may stand for a whole container. The text around it is not kept.
            (Value::String(text), _) if mask::holds_mask(&*text, true) => {
                *value = mask::STAND_IN.into();
                marks.push(Mark::masked(&*path));
            }
            // Something else than the container that was expected: only its presence is kept.
            _ => {
                *value = Value::Object(Default::default());
                marks.push(Mark::cut(path.clone()));
            }
        }
    }
}
