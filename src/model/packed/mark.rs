//! What is not known of a document, and where.

use crate::model::path::Path;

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
}
