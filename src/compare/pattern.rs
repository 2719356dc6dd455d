//! A pattern of the path grammar, bound to documents: it may pick a list's entry by its content.

use super::unset::is_unset;
use crate::model::{Json, Known, Partial, Path, grammar};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
enum Hop {
    Key(String),
    Index(usize),
    Every,
    Having(String, Value),
    Lacking(String),
    EachBy(String),
}

/// A parsed pattern, whose wildcard may be bound to one entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern(Vec<Hop>);

impl Pattern {
    pub fn parse(text: &str) -> Pattern {
        let hop = |hop| match hop {
            grammar::Hop::Key(key) => Hop::Key(key.into_owned()),
            grammar::Hop::Index(index) => Hop::Index(index),
            grammar::Hop::Every => Hop::Every,
            grammar::Hop::EachBy(field) => Hop::EachBy(field.to_owned()),
            grammar::Hop::Having(field) => Hop::Having(field.to_owned(), true.into()),
            grammar::Hop::Lacking(field) => Hop::Lacking(field.to_owned()),
        };
        Pattern(grammar::hops(text).map(hop).collect())
    }

    fn wildcard(&self) -> Option<usize> {
        self.0
            .iter()
            .position(|hop| matches!(hop, Hop::Every | Hop::EachBy(_)))
    }

    /// What the wildcard stands for in this document: indexes or names. A place without one has the one key null.
    pub fn keys(&self, document: &Value) -> Vec<Value> {
        let Some(position) = self.wildcard() else {
            return vec![Value::Null];
        };
        let entries = Pattern(self.0[..position].to_vec())
            .read(document)
            .items("");
        match &self.0[position] {
            Hop::EachBy(field) => entries
                .iter()
                .map(|entry| entry[field].clone())
                .filter(|key| !is_unset(key))
                .collect(),
            _ => (0..entries.len()).map(Value::from).collect(),
        }
    }

    pub fn for_key(&self, key: &Value) -> Pattern {
        let bind = |hop: &Hop| match hop {
            Hop::Every => Hop::Index(
                key.as_u64()
                    .and_then(|index| index.try_into().ok())
                    .unwrap_or_default(),
            ),
            Hop::EachBy(field) => Hop::Having(field.clone(), key.clone()),
            other => other.clone(),
        };
        Pattern(self.0.iter().map(bind).collect())
    }

    /// The path in this document. An entry that is missing gets the index at which it would be added.
    pub fn path(&self, document: &Value) -> Path {
        self.0.iter().fold(Path::default(), |path, hop| {
            let entries = path.read(document).items("");
            let first = |wanted: &dyn Fn(&Value) -> bool| {
                path.index(entries.iter().position(wanted).unwrap_or(entries.len()))
            };
            match hop {
                Hop::Key(key) => path.key(key),
                Hop::Index(index) => path.index(*index),
                Hop::Having(field, value) => first(&|entry| &entry[field] == value),
                Hop::Lacking(field) => first(&|entry| is_unset(&entry[field])),
                Hop::Every | Hop::EachBy(_) => path.index(0),
            }
        })
    }

    /// The same, unless the entry that it picks depends on a value that is not known.
    pub fn known_path(&self, document: &Partial) -> Known<Path> {
        for (position, hop) in self.0.iter().enumerate() {
            let (Hop::Having(field, _) | Hop::Lacking(field)) = hop else {
                continue;
            };
            let entry = Pattern(self.0[..=position].to_vec()).path(&document.value);
            if entry.get(&document.value).is_some() {
                document.at(&entry.key(field))?;
                continue;
            }
            let list = Pattern(self.0[..position].to_vec()).path(&document.value);
            for index in 0..list.read(&document.value).items("").len() {
                document.at(&list.index(index).key(field))?;
            }
        }
        Ok(self.path(&document.value))
    }

    /// The value, if it and the way to it are known.
    pub fn known<'d>(&self, document: &'d Partial) -> Known<&'d Value> {
        document.at(&self.known_path(document)?)
    }

    /// [`Pattern::keys`], and one more if a mask may hide an entry. Reading at that one fails.
    pub fn possible_keys(&self, document: &Partial) -> Vec<Value> {
        let mut keys = self.keys(&document.value);
        let stand_in = Value::from(0);
        if self.wildcard().is_some() && self.for_key(&stand_in).known(document).is_err() {
            keys.push(stand_in);
        }
        keys
    }

    /// Every path that the place stands for in this document.
    pub fn paths(&self, document: &Value) -> Vec<Path> {
        self.keys(document)
            .iter()
            .map(|key| self.for_key(key).path(document))
            .collect()
    }

    pub fn read<'d>(&self, document: &'d Value) -> &'d Value {
        self.path(document).read(document)
    }

    /// Writes the value, with the entries and parents that are missing. Null removes it.
    pub fn write(&self, document: &mut Value, value: Value) {
        if value.is_null() {
            return self.clear(document, |_| true);
        }
        for (position, hop) in self.0.iter().enumerate() {
            if let Hop::Having(field, key) = hop {
                let entry = Pattern(self.0[..=position].to_vec()).path(document);
                if entry.get(document).is_none() {
                    entry.set(document, json!({ field: key }));
                }
            }
        }
        self.path(document).set(document, value);
    }

    /// Makes this place in `target` read exactly as it does in `source`.
    pub fn copy(&self, source: &Value, target: &mut Value) {
        match self.read(source) {
            Value::Null => self.clear(target, |parent| parent.read(source).is_null()),
            value => self.write(target, value.clone()),
        }
    }

    /// Removes the value, and the parents that this leaves empty. An entry goes with the field that names it.
    fn clear(&self, document: &mut Value, may_go: impl Fn(&Pattern) -> bool) {
        let names_entry =
            matches!(&self.0[..], [.., Hop::Having(field, _), Hop::Key(key)] if field == key);
        let mut place = Pattern(self.0[..self.0.len() - usize::from(names_entry)].to_vec());
        while place.path(document).remove(document).is_some() && place.0.pop().is_some() {
            let emptied = place.read(document) == &json!({}) || place.read(document) == &json!([]);
            if !emptied || !matches!(place.0.last(), Some(Hop::Key(_))) || !may_go(&place) {
                break;
            }
        }
    }
}
