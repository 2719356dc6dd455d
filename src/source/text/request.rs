//! What is asked of one text.

use super::filter::Filter;
use crate::model::{Origin, Problem};

/// Which objects to take from a text, and where it lies.
pub struct Request<'r> {
    pub filter: &'r Filter,
    pub origin: Origin,
    /// The apiVersion and kind of a document that has none.
    pub implied: Option<(&'static str, &'static str)>,
    /// The file was named on the command line, so the user expects something of it.
    pub explicit: bool,
}

impl Request<'_> {
    pub(super) fn file(&self) -> &str {
        self.origin.file.as_deref().unwrap_or_default()
    }

    pub(super) fn problem(&self, line: usize, message: impl ToString) -> Problem {
        Problem::in_file(self.file(), Some(line), message.to_string())
    }
}
