//! Reads a document in place.

use super::format::{
    CUT, FALSE, LIST, MAP, MASKED, NUMBER, TEXT, TRUE, WITHHELD, as_text, node_length, split_key,
    split_key_number, split_long, split_text,
};
use super::keys;
use super::mark::{Mark, Marking};
use crate::model::path::{Path, Step};
use serde_json::Value;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// One value of a document, with all that is below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node<'p>(pub(super) &'p [u8]);

/// What a node is.
pub enum Content<'p> {
    Null,
    Flag(bool),
    /// As JSON spells it.
    Number(&'p str),
    Text(&'p str),
    List(Items<'p>),
    Map(Entries<'p>),
    Masked,
    Withheld,
}

/// The items of a list.
#[derive(Clone)]
pub struct Items<'p>(&'p [u8]);

/// The entries of a map.
#[derive(Clone)]
pub struct Entries<'p>(pub(super) &'p [u8]);

#[inline(always)]
fn split_node(bytes: &[u8]) -> (Node<'_>, &[u8]) {
    let (node, rest) = bytes.split_at(node_length(bytes));
    (Node(node), rest)
}

impl<'p> Iterator for Items<'p> {
    type Item = Node<'p>;

    fn next(&mut self) -> Option<Node<'p>> {
        if self.0.is_empty() {
            return None;
        }
        let (node, rest) = split_node(self.0);
        self.0 = rest;
        Some(node)
    }
}

impl<'p> Entries<'p> {
    /// Every read of a rule comes down to this loop, so it compares numbers where it can.
    pub fn get(mut self, wanted: &str) -> Option<Node<'p>> {
        let Some(wanted) = keys::number_of(wanted) else {
            return self.find_map(|(key, node)| (key == wanted).then_some(node));
        };
        let mut rest = self.0;
        while !rest.is_empty() {
            let (number, value) = split_key_number(rest);
            let (node, after) = split_node(value);
            if number == wanted {
                return Some(node);
            }
            rest = after;
        }
        None
    }
}

impl<'p> Iterator for Entries<'p> {
    type Item = (&'p str, Node<'p>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.0.is_empty() {
            return None;
        }
        let (key, rest) = split_key(self.0);
        let (node, rest) = split_node(rest);
        self.0 = rest;
        Some((key, node))
    }
}

impl<'p> Node<'p> {
    pub fn content(self) -> Content<'p> {
        let after = &self.0[1..];
        match self.0[0] {
            FALSE => Content::Flag(false),
            TRUE => Content::Flag(true),
            NUMBER => Content::Number(as_text(split_text(after).0)),
            TEXT => Content::Text(as_text(split_text(after).0)),
            LIST => Content::List(Items(split_long(after).0)),
            MAP => Content::Map(Entries(split_long(after).0)),
            MASKED => Content::Masked,
            CUT => Node(after).content(),
            WITHHELD => Content::Withheld,
            _ => Content::Null,
        }
    }

    pub fn marking(self) -> Option<Marking> {
        match self.0[0] {
            MASKED => Some(Marking::Masked),
            CUT => Some(Marking::Cut),
            WITHHELD => {
                let digest = self.0[1..]
                    .first_chunk()
                    .map(|bytes| u64::from_le_bytes(*bytes));
                Some(Marking::Withheld(digest.filter(|digest| *digest != 0)))
            }
            _ => None,
        }
    }

    /// As it was written: a mask is its text. What is withheld, or masked with nothing, is absent.
    pub fn to_value(self) -> Option<Value> {
        Some(match self.content() {
            Content::Null => Value::Null,
            Content::Flag(flag) => flag.into(),
            Content::Number(text) => text.parse().map_or(Value::Null, Value::Number),
            Content::Text(text) => text.into(),
            Content::List(items) => items
                .map(|item| item.to_value().unwrap_or_default())
                .collect(),
            Content::Map(entries) => entries
                .filter_map(|(key, node)| Some((key.to_owned(), node.to_value()?)))
                .collect(),
            Content::Masked => return Node(&self.0[1..]).to_value().filter(|mask| !mask.is_null()),
            Content::Withheld => return None,
        })
    }

    /// The value of a map's key.
    pub fn get(self, key: &str) -> Option<Node<'p>> {
        self.entries()?.get(key)
    }

    /// Its entries, if it is known to be a map.
    #[inline]
    pub fn entries(self) -> Option<Entries<'p>> {
        match self.0 {
            [MAP, after @ ..] | [CUT, MAP, after @ ..] => Some(Entries(split_long(after).0)),
            _ => None,
        }
    }

    /// The text that is the value of a map's key, unless it is absent or empty.
    pub fn word(self, key: &str) -> Option<&'p str> {
        match self.get(key)?.content() {
            Content::Text(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    /// Brings its start into the processor's cache, by reading one byte of each cache line.
    pub fn prefetch(self) {
        const LINE: usize = 64;
        const MOST_LINES: usize = 48;
        let bytes = self.0.iter().step_by(LINE).take(MOST_LINES);
        std::hint::black_box(bytes.fold(0, |all, byte| all ^ byte));
    }

    /// Equal for equal values, within one process.
    pub(super) fn digest(self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(self.0)
    }

    /// The node at the path, if every step to it is known to be there.
    pub fn at(self, path: &Path) -> Option<Node<'p>> {
        path.0
            .iter()
            .try_fold(self, |node, step| match (node.content(), step) {
                (Content::Map(entries), Step::Key(key)) => entries.get(key),
                (Content::List(mut items), Step::Index(index)) => items.nth(*index),
                _ => None,
            })
    }

    /// The marks at and below it, by their paths from here.
    pub fn marks(self) -> Vec<Mark> {
        let mut marked = Vec::new();
        self.find_marked(&mut marked);
        let mark = |(node, marking)| Mark {
            path: self.path_to(node),
            marking,
        };
        marked.into_iter().map(mark).collect()
    }

    fn find_marked(self, found: &mut Vec<(Node<'p>, Marking)>) {
        found.extend(self.marking().map(|marking| (self, marking)));
        if !matches!(self.0[0], LIST | MAP | CUT) {
            return;
        }
        match self.content() {
            Content::List(items) => items.for_each(|item| item.find_marked(found)),
            Content::Map(entries) => entries.for_each(|(_, node)| node.find_marked(found)),
            _ => {}
        }
    }

    /// The way from here to a node below, which is told by where its bytes lie.
    pub fn path_to(self, inner: Node) -> Path {
        let holds = |node: Node| node.0.as_ptr_range().contains(&inner.0.as_ptr());
        let (mut node, mut path) = (self, Path::default());
        while node.0.as_ptr() != inner.0.as_ptr() {
            let next = match node.content() {
                Content::List(items) => items
                    .enumerate()
                    .find(|(_, item)| holds(*item))
                    .map(|(index, item)| (Step::Index(index), item)),
                Content::Map(mut entries) => entries
                    .find(|(_, entry)| holds(*entry))
                    .map(|(key, entry)| (Step::Key(key.to_owned()), entry)),
                _ => None,
            };
            let Some((step, next)) = next else { break };
            path.0.push(step);
            node = next;
        }
        path
    }
}
