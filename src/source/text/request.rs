//! What is asked of one text.

use super::filter::Filter;
use crate::model::{Origin, Problem};
use crate::source::input_path::{MANIFEST_ENDINGS, has_ending};

/// Which objects to take from a text, and where it lies.
pub struct Request<'r> {
    pub filter: &'r Filter,
    pub origin: Origin,
    /// The apiVersion and kind of a document that has none.
    pub implied: Option<(&'static str, &'static str)>,
    /// The file was named on the command line, so the user expects something of it.
    pub is_named: bool,
}

impl Request<'_> {
    pub(super) fn file(&self) -> &str {
        self.origin.file.as_deref().unwrap_or_default()
    }

    /// Its name says that it is no ticket, log or transcript.
    pub(super) fn is_called_a_manifest(&self) -> bool {
        has_ending(self.file(), &MANIFEST_ENDINGS)
    }

    pub(super) fn problem(&self, line: usize, message: impl ToString) -> Problem {
        Problem::in_file(self.file(), Some(line), message.to_string())
    }
}
