//! A value of which some places are not known.

use super::known::{Known, Missing};
use super::path::Path;
use serde_json::Value;

/// A value, and the places in it that are masked or withheld.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Partial {
    /// A mask stands in it as its text.
    pub value: Value,
    /// From the value's root, each with the reason.
    pub unknown: Vec<(Path, Missing)>,
}

impl Partial {
    /// The value, if all of it is known.
    pub fn whole(self) -> Known<Value> {
        self.at(&Path::default())?;
        Ok(self.value)
    }

    /// The value at a path, if nothing at, above or below it is unknown. Null if it is absent.
    pub fn at(&self, path: &Path) -> Known<&Value> {
        match self
            .unknown
            .iter()
            .find(|(unknown, _)| unknown.overlaps(path))
        {
            Some((_, missing)) => Err(missing.clone()),
            None => Ok(path.read(&self.value)),
        }
    }

    pub fn unknown_paths(&self) -> Vec<Path> {
        self.unknown.iter().map(|(path, _)| path.clone()).collect()
    }
}
