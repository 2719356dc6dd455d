//! How one end of a [mapping](super::mapping)'s row spells its value.

use super::pattern::Pattern;
use super::unset;
use crate::model::{Known, Missing, Partial, Path};
use serde_json::Value;

/// What a document says of one field, in the left side's terms.
#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// Null if it is unset.
    Value(Value),
    /// It has no counterpart: it equals nothing and cannot be written.
    Invalid(Value),
    /// Documents of this form do not say it.
    NotCompared,
}

impl Reading {
    pub fn of(value: &Value) -> Reading {
        Reading::Value(unset::pruned(value))
    }
}

/// The other side has no words for the value, or they depend on something that is not known.
#[derive(Debug, PartialEq)]
pub struct Unwritable;

impl From<Missing> for Unwritable {
    fn from(_: Missing) -> Unwritable {
        Unwritable
    }
}

/// The outcome of a write. One that fails may leave the document half written.
pub type Written = Result<(), Unwritable>;

/// A place to read from. It gives out no value that is not known.
pub struct Source<'s, C> {
    pub(super) document: &'s Partial,
    pub(super) place: Pattern,
    pub context: &'s C,
}

impl<'s, C> Source<'s, C> {
    pub fn value(&self) -> Known<&'s Value> {
        self.place.known(self.document)
    }

    /// Another place of the document.
    pub fn at(&self, path: &str) -> Known<&'s Value> {
        self.document.at(&path.into())
    }

    /// Another key of the map that holds the place.
    pub fn beside(&self, key: &str) -> Known<&'s Value> {
        let path = self.place.known_path(self.document)?;
        self.document.at(&sibling(&path, key))
    }
}

/// A place to write to. The row reads the result back, and drops it unless that is known and right.
pub struct Target<'t, C> {
    pub document: &'t mut Value,
    pub(super) place: Pattern,
    pub context: &'t C,
}

impl<C> Target<'_, C> {
    /// What stands there now.
    pub fn present(&self) -> &Value {
        self.place.read(self.document)
    }

    /// The path of another key of the map that holds the place.
    pub fn beside(&self, key: &str) -> Path {
        sibling(&self.place.path(self.document), key)
    }

    /// Null removes the place, and the parents that this leaves empty.
    pub fn set(&mut self, value: impl Into<Value>) -> Written {
        self.place.write(self.document, value.into());
        Ok(())
    }

    /// Writes another place of the document. Null removes it.
    pub fn put(&mut self, path: impl Into<Path>, value: impl Into<Value>) {
        path.into().put(self.document, value.into());
    }
}

fn sibling(path: &Path, key: &str) -> Path {
    let parent = path.split_last().map(|(parent, _)| parent);
    parent.unwrap_or_default().key(key)
}

/// Reads a value into the left side's terms, and writes one from them.
pub trait Conversion<C>: Sync {
    fn read(&self, from: &Source<C>) -> Known<Reading> {
        Ok(Reading::of(from.value()?))
    }

    fn write(&self, to: &mut Target<C>, value: &Value) -> Written {
        to.set(value.clone())
    }

    /// The entries of a list or map that are left out of the comparison.
    fn dropped(&self, _from: &Source<C>) -> Known<Vec<Value>> {
        Ok(Vec::new())
    }
}

/// The value as it stands.
pub struct Plain;

impl<C> Conversion<C> for Plain {}
