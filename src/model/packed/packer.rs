//! Writes a document value by value, so that a parser needs no tree on the way.

use super::format::{
    CUT, FALSE, LIST, MAP, MASKED, NULL, NUMBER, TEXT, TRUE, WITHHELD, write_key, write_text,
};
use super::mark::{Mark, Marking};
use super::node::{Content, Entries, Node};
use crate::model::path::Step;
use serde_json::{Map, Value};
use std::cmp::Ordering;
use std::collections::BTreeMap;

/// A document that is being written.
pub struct Packer(Vec<u8>);

/// A list or a map that has yet to be closed.
#[must_use]
pub struct Open {
    start: usize,
    may_be_unsorted: bool,
}

impl Default for Packer {
    fn default() -> Packer {
        Packer(Vec::with_capacity(4096))
    }
}

impl Packer {
    /// What has been written, which must be one whole value.
    pub fn root(&self) -> Node<'_> {
        Node(&self.0)
    }

    pub fn null(&mut self) {
        self.0.push(NULL);
    }

    pub fn flag(&mut self, flag: bool) {
        self.0.push(if flag { TRUE } else { FALSE });
    }

    pub fn number(&mut self, number: &serde_json::Number) {
        self.0.push(NUMBER);
        write_text(&number.to_string(), &mut self.0);
    }

    pub fn text(&mut self, text: &str) {
        self.0.push(TEXT);
        write_text(text, &mut self.0);
    }

    pub fn value(&mut self, value: &Value) {
        self.marked(Some(value), &[], 0);
    }

    pub fn copy(&mut self, node: Node) {
        self.0.extend_from_slice(node.0);
    }

    /// A copy that lacks what these keys lead to.
    pub fn copy_without(&mut self, node: Node, keys: &[&str]) {
        let (Content::Map(entries), [first, below @ ..]) = (node.content(), keys) else {
            return self.copy(node);
        };
        let map = self.open_sorted_map();
        for (key, node) in entries {
            if key != *first {
                self.key(key);
                self.copy(node);
            } else if !below.is_empty() {
                self.key(key);
                self.copy_without(node, below);
            }
        }
        self.close(map);
    }

    /// Writes that a value stood here.
    pub fn withhold(&mut self, node: Node) {
        self.withheld(node.digest());
    }

    fn withheld(&mut self, digest: u64) {
        self.0.push(WITHHELD);
        self.0.extend(digest.to_le_bytes());
    }

    pub fn open_list(&mut self) -> Open {
        self.open(LIST, false)
    }

    /// Its keys may come in any order. Of two that are equal, the last counts.
    pub fn open_map(&mut self) -> Open {
        self.open(MAP, true)
    }

    /// Its keys must come in byte order, each once.
    pub fn open_sorted_map(&mut self) -> Open {
        self.open(MAP, false)
    }

    fn open(&mut self, tag: u8, may_be_unsorted: bool) -> Open {
        self.0.extend([tag, 0, 0, 0, 0]);
        Open {
            start: self.0.len(),
            may_be_unsorted,
        }
    }

    /// In a map, before each value.
    pub fn key(&mut self, key: &str) {
        write_key(key, &mut self.0);
    }

    pub fn close(&mut self, open: Open) {
        let start = open.start;
        // Keys differ early, where a plain loop is faster than a call to compare them.
        let keys = Entries(&self.0[start..]).map(|(key, _)| key);
        if open.may_be_unsorted && !keys.is_sorted_by(|a, b| a.bytes().lt(b.bytes())) {
            let unsorted = self.0.split_off(start);
            let mut sorted = BTreeMap::new();
            sorted.extend(Entries(&unsorted));
            for (key, node) in sorted {
                self.key(key);
                self.copy(node);
            }
        }
        let length = (self.0.len() - start) as u32;
        self.0[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    /// `marks` are sorted, and lie at or below this value, which is `depth` steps from the root.
    pub(super) fn marked(&mut self, value: Option<&Value>, marks: &[Mark], depth: usize) {
        let (own, below) = marks.split_at(marks.partition_point(|mark| mark.path.0.len() == depth));
        match (own.first().map(|mark| mark.marking), value) {
            (Some(Marking::Masked), _) => self.0.push(MASKED),
            (Some(Marking::Withheld(digest)), None) => return self.withheld(digest.unwrap_or(0)),
            (Some(Marking::Cut), None) => return self.withheld(0),
            (Some(_), Some(_)) => self.0.push(CUT),
            (None, _) => {}
        }
        match value.unwrap_or(&Value::Null) {
            Value::Null => self.null(),
            Value::Bool(flag) => self.flag(*flag),
            Value::Number(number) => self.number(number),
            Value::String(text) => self.text(text),
            Value::Array(items) => {
                let list = self.open_list();
                for (index, item) in items.iter().enumerate() {
                    let marks = marks_under(below, depth, |step| step.cmp(&Step::Index(index)));
                    self.marked(Some(item), marks, depth + 1);
                }
                self.close(list);
            }
            Value::Object(entries) => {
                let map = self.open_sorted_map();
                self.marked_entries(entries, below, depth);
                self.close(map);
            }
        }
    }

    fn marked_entries(&mut self, map: &Map<String, Value>, marks: &[Mark], depth: usize) {
        let mut write = |key: &str, value: Option<&Value>| {
            let marks = marks_under(marks, depth, |step| match step {
                Step::Key(own) => own.as_str().cmp(key),
                Step::Index(_) => Ordering::Greater,
            });
            self.key(key);
            self.marked(value, marks, depth + 1);
        };
        let mut absent: Vec<&str> = Vec::new();
        for mark in marks {
            if let [Step::Key(key)] = &mark.path.0[depth..]
                && !map.contains_key(key)
                && absent.last() != Some(&key.as_str())
            {
                absent.push(key);
            }
        }
        let mut absent = absent.into_iter().peekable();
        for (key, value) in map {
            while let Some(earlier) = absent.next_if(|absent| *absent < key.as_str()) {
                write(earlier, None);
            }
            write(key, Some(value));
        }
        absent.for_each(|key| write(key, None));
    }
}

/// The marks whose step at `depth` is the one that `order` calls equal.
fn marks_under(marks: &[Mark], depth: usize, order: impl Fn(&Step) -> Ordering) -> &[Mark] {
    let rest = &marks[marks.partition_point(|mark| order(&mark.path.0[depth]).is_lt())..];
    &rest[..rest.partition_point(|mark| order(&mark.path.0[depth]).is_eq())]
}
