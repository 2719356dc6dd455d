//! A place in a document, written `a.b[0].c` or `annotations["example.com/key"]`.

use super::grammar::{Hop, hops};
use serde_json::{Map, Value};
use std::fmt;

/// A key of a map, or a position in a list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// The steps from a document's root to one value.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn key(&self, key: &str) -> Path {
        self.then(Step::Key(key.to_owned()))
    }

    pub fn index(&self, index: usize) -> Path {
        self.then(Step::Index(index))
    }

    pub fn then(&self, step: Step) -> Path {
        Path(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn join(&self, rest: impl Into<Path>) -> Path {
        Path(self.0.iter().cloned().chain(rest.into().0).collect())
    }

    pub fn split_last(&self) -> Option<(Path, &Step)> {
        self.0
            .split_last()
            .map(|(last, parent)| (Path(parent.to_vec()), last))
    }

    pub fn starts_with(&self, prefix: &Path) -> bool {
        self.0.starts_with(&prefix.0)
    }

    pub fn strip_prefix(&self, prefix: &Path) -> Option<Path> {
        self.0
            .strip_prefix(prefix.0.as_slice())
            .map(|rest| Path(rest.to_vec()))
    }

    /// One of the two holds the other.
    pub fn overlaps(&self, other: &Path) -> bool {
        self.starts_with(other) || other.starts_with(self)
    }

    /// RFC 6901.
    pub fn pointer(&self) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
            Step::Index(index) => format!("/{index}"),
        };
        self.0.iter().map(step).collect()
    }

    pub fn get<'v>(&self, root: &'v Value) -> Option<&'v Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Key(key) => value.get(key),
            Step::Index(index) => value.get(index),
        })
    }

    /// The value there, or null.
    pub fn read<'v>(&self, root: &'v Value) -> &'v Value {
        self.get(root).unwrap_or(&Value::Null)
    }

    pub fn get_mut<'v>(&self, root: &'v mut Value) -> Option<&'v mut Value> {
        self.0.iter().try_fold(root, |value, step| match step {
            Step::Key(key) => value.get_mut(key),
            Step::Index(index) => value.get_mut(index),
        })
    }

    /// Writes the value, and creates the parents that are missing.
    pub fn set(&self, root: &mut Value, new: impl Into<Value>) {
        *self.0.iter().fold(root, make_room) = new.into();
    }

    pub fn remove(&self, root: &mut Value) -> Option<Value> {
        let (parent, last) = self.split_last()?;
        match (parent.get_mut(root)?, last) {
            (Value::Object(map), Step::Key(key)) => map.remove(key),
            (Value::Array(items), Step::Index(index)) if *index < items.len() => {
                Some(items.remove(*index))
            }
            _ => None,
        }
    }

    /// Writes the value, or removes the key if it is null.
    pub fn put(&self, root: &mut Value, new: Value) {
        if new.is_null() {
            self.remove(root);
        } else {
            self.set(root, new);
        }
    }
}

fn make_room<'v>(value: &'v mut Value, step: &Step) -> &'v mut Value {
    match step {
        Step::Key(key) => {
            if !value.is_object() {
                *value = Value::Object(Map::new());
            }
            &mut value[key]
        }
        Step::Index(index) => {
            let mut items = if let Value::Array(items) = value.take() {
                items
            } else {
                Vec::new()
            };
            items.resize(items.len().max(index + 1), Value::Object(Map::new()));
            *value = Value::Array(items);
            &mut value[*index]
        }
    }
}

impl From<&Path> for Path {
    fn from(path: &Path) -> Path {
        path.clone()
    }
}

impl From<&str> for Path {
    fn from(text: &str) -> Path {
        hops(text).collect()
    }
}

impl<'t> FromIterator<Hop<'t>> for Path {
    fn from_iter<I: IntoIterator<Item = Hop<'t>>>(hops: I) -> Path {
        let step = |hop: Hop| match hop {
            Hop::Index(index) => Step::Index(index),
            Hop::Key(key) => Step::Key(key.into_owned()),
            Hop::Every => Step::Key("*".into()),
            Hop::EachBy(name) | Hop::Having(name) | Hop::Lacking(name) => Step::Key(name.into()),
        };
        Path(hops.into_iter().map(step).collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) if key.is_empty() || key.contains(['.', '/', '[', ']', '"']) => {
                    write!(f, "[{}]", Value::from(key.as_str()))?
                }
                Step::Key(key) if position == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_reads_back_as_it_is_written() {
        let path = Path::from("a.b[0]").key("example.com/k\"]~").key("c");
        assert_eq!(path.to_string(), r#"a.b[0]["example.com/k\"]~"].c"#);
        assert_eq!(Path::from(path.to_string().as_str()), path);
        assert_eq!(path.pointer(), "/a/b/0/example.com~1k\"]~0/c");
    }
}
