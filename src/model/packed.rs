//! A document as one run of bytes, which is read in place, with no tree.
//!
//! What is not known of a document stands in it, where the value would be. So no read can get
//! past a masked or withheld place without meeting it.

use super::path::{Path, Step};
use serde_json::Value;

const NULL: u8 = 0;
const FALSE: u8 = 1;
const TRUE: u8 = 2;
/// These two are followed by their text.
const NUMBER: u8 = 3;
const TEXT: u8 = 4;
/// These two are followed by their length in four bytes. A map's keys are in byte order.
const LIST: u8 = 5;
const MAP: u8 = 6;
/// These two are followed by the node that they mark.
const MASKED: u8 = 7;
const CUT: u8 = 8;
/// Followed by a digest in eight bytes, or zeros.
const WITHHELD: u8 = 9;
/// Text this long or longer has its length in four more bytes.
const LONG: u8 = u8::MAX;

/// What was done to a value before we saw it, or as we read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marking {
    /// A tool or a template put something else in its place.
    Masked,
    /// It was dropped. The digest, which is never stored, tells whether two such values differ.
    Withheld(Option<u64>),
    /// Only the part that rules read is left.
    Cut,
}

/// A marking at a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    pub path: Path,
    pub marking: Marking,
}

impl Mark {
    pub fn masked(path: impl Into<Path>) -> Mark {
        Mark {
            path: path.into(),
            marking: Marking::Masked,
        }
    }

    pub fn cut(path: Path) -> Mark {
        Mark {
            path,
            marking: Marking::Cut,
        }
    }

    pub fn withheld(path: Path, value: &Value) -> Mark {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(value);
        Mark {
            path,
            marking: Marking::Withheld(Some(digest)),
        }
    }
}

/// A whole document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packed(Box<[u8]>);

impl Packed {
    /// A mark whose parent is not in the value is dropped. A withheld place that has a value was
    /// only cut down.
    pub fn new(value: &Value, mut marks: Vec<Mark>) -> Packed {
        marks.sort_by(|a, b| {
            (&a.path, a.marking != Marking::Masked).cmp(&(&b.path, b.marking != Marking::Masked))
        });
        let mut bytes = Vec::with_capacity(4096);
        write_marked(Some(value), &marks, 0, &mut bytes);
        Packed(bytes.as_slice().into())
    }

    pub fn root(&self) -> Node<'_> {
        Node(&self.0)
    }

    /// Every key and every text lies whole in these, so they can be searched.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }
}

/// `marks` are sorted, and lie at or below this value, which is `depth` steps from the root.
fn write_marked(value: Option<&Value>, marks: &[Mark], depth: usize, out: &mut Vec<u8>) {
    let (own, below) = marks.split_at(marks.partition_point(|mark| mark.path.0.len() == depth));
    match (own.first().map(|mark| mark.marking), value) {
        (Some(Marking::Masked), _) => out.push(MASKED),
        (Some(Marking::Withheld(digest)), None) => {
            out.push(WITHHELD);
            out.extend(digest.unwrap_or(0).to_le_bytes());
            return;
        }
        (Some(Marking::Cut), None) => {
            out.push(WITHHELD);
            out.extend(0_u64.to_le_bytes());
            return;
        }
        (Some(_), Some(_)) => out.push(CUT),
        (None, _) => {}
    }
    match value.unwrap_or(&Value::Null) {
        Value::Null => out.push(NULL),
        Value::Bool(flag) => out.push(if *flag { TRUE } else { FALSE }),
        Value::Number(number) => {
            out.push(NUMBER);
            write_text(&number.to_string(), out);
        }
        Value::String(text) => {
            out.push(TEXT);
            write_text(text, out);
        }
        Value::Array(items) => write_container(LIST, out, |out| {
            for (index, item) in items.iter().enumerate() {
                let marks = marks_under(below, depth, |step| step.cmp(&Step::Index(index)));
                write_marked(Some(item), marks, depth + 1, out);
            }
        }),
        Value::Object(map) => {
            write_container(MAP, out, |out| write_entries(map, below, depth, out))
        }
    }
}

fn write_entries(
    map: &serde_json::Map<String, Value>,
    marks: &[Mark],
    depth: usize,
    out: &mut Vec<u8>,
) {
    let mut write = |key: &str, value: Option<&Value>| {
        let marks = marks_under(marks, depth, |step| match step {
            Step::Key(own) => own.as_str().cmp(key),
            Step::Index(_) => std::cmp::Ordering::Greater,
        });
        write_text(key, out);
        write_marked(value, marks, depth + 1, out);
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

/// The marks whose step at `depth` is the one that `order` calls equal.
fn marks_under(
    marks: &[Mark],
    depth: usize,
    order: impl Fn(&Step) -> std::cmp::Ordering,
) -> &[Mark] {
    let rest = &marks[marks.partition_point(|mark| order(&mark.path.0[depth]).is_lt())..];
    &rest[..rest.partition_point(|mark| order(&mark.path.0[depth]).is_eq())]
}

fn write_text(text: &str, out: &mut Vec<u8>) {
    match u8::try_from(text.len()) {
        Ok(length) if length < LONG => out.push(length),
        _ => {
            out.push(LONG);
            out.extend((text.len() as u32).to_le_bytes());
        }
    }
    out.extend(text.as_bytes());
}

fn write_container(tag: u8, out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
    out.extend([tag, 0, 0, 0, 0]);
    let start = out.len();
    fill(out);
    let length = (out.len() - start) as u32;
    out[start - 4..start].copy_from_slice(&length.to_le_bytes());
}

/// One value of a document, with all that is below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node<'p>(&'p [u8]);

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
pub struct Entries<'p>(&'p [u8]);

/// Splits off what four bytes of length announce.
fn split_long(bytes: &[u8]) -> (&[u8], &[u8]) {
    let length = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    bytes[4..].split_at(length as usize)
}

fn split_text(bytes: &[u8]) -> (&[u8], &[u8]) {
    if bytes[0] == LONG {
        return split_long(&bytes[1..]);
    }
    bytes[1..].split_at(usize::from(bytes[0]))
}

fn split_node(bytes: &[u8]) -> (Node<'_>, &[u8]) {
    let after = &bytes[1..];
    let rest = match bytes[0] {
        NUMBER | TEXT => split_text(after).1,
        LIST | MAP => split_long(after).1,
        MASKED | CUT => split_node(after).1,
        WITHHELD => &after[8..],
        _ => after,
    };
    (Node(&bytes[..bytes.len() - rest.len()]), rest)
}

/// Only text was written, so this cannot fail.
fn as_text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap_or_default()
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
    fn next_unchecked(&mut self) -> Option<(&'p [u8], Node<'p>)> {
        if self.0.is_empty() {
            return None;
        }
        let (key, rest) = split_text(self.0);
        let (node, rest) = split_node(rest);
        self.0 = rest;
        Some((key, node))
    }

    pub fn get(mut self, wanted: &str) -> Option<Node<'p>> {
        while let Some((key, node)) = self.next_unchecked() {
            if key == wanted.as_bytes() {
                return Some(node);
            }
        }
        None
    }
}

impl<'p> Iterator for Entries<'p> {
    type Item = (&'p str, Node<'p>);

    fn next(&mut self) -> Option<Self::Item> {
        self.next_unchecked()
            .map(|(key, node)| (as_text(key), node))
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

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_document_and_its_marks_come_back() {
        let value =
            json!({"b": [1, -2.5, null, {"x": "***"}], "d": "é\n".repeat(200), "e": {}, "f": true});
        let marks = vec![
            Mark::withheld("a".into(), &json!(1)),
            Mark::masked("b[3].x"),
            Mark::masked("c"),
            Mark::cut("e".into()),
            Mark::withheld("e.y".into(), &json!(2)),
            Mark::withheld("z".into(), &json!(3)),
        ];
        let packed = Packed::new(&value, marks.clone());
        assert_eq!(packed.root().to_value(), Some(value));
        assert_eq!(packed.root().marks(), marks);
    }

    #[test]
    fn a_mark_goes_with_its_parent() {
        let packed = Packed::new(&json!({"a": 1}), vec![Mark::masked("b.c")]);
        assert_eq!(packed.root().marks(), []);
    }
}
