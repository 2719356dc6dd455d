//! Standard output, which may fill up or go away in the middle of a run.

use crate::report::text::page::{GREEN, PLAIN, Page, RED, YELLOW};
use anstyle::Style;
use std::io::{self, Write};

/// The width of the column of labels.
const LABELS: usize = 10;

/// Where `fix` shows what it does.
pub struct Screen<'s> {
    out: &'s mut dyn Write,
    width: usize,
    /// The first write that failed. Printing never stops a fix half-way.
    failure: Option<io::Error>,
    /// A step has failed.
    pub has_failed: bool,
}

impl<'s> Screen<'s> {
    pub fn new(out: &'s mut dyn Write, width: usize) -> Screen<'s> {
        Screen {
            out,
            width,
            failure: None,
            has_failed: false,
        }
    }

    pub fn print(&mut self, fill: impl FnOnce(&mut Page)) {
        let mut page = Page::new(self.width);
        fill(&mut page);
        page.gap();
        let written = self.out.write_all(page.finish().as_bytes());
        if let Err(error) = written.and_then(|()| self.out.flush()) {
            self.failure.get_or_insert(error);
        }
    }

    fn labelled(&mut self, label: &str, style: Style, text: &str) {
        self.print(|page| page.hanging((&format!("  {label}"), style), LABELS, text, PLAIN));
    }

    pub fn say(&mut self, label: &str, text: &str) {
        self.labelled(label, YELLOW, text);
    }

    pub fn done(&mut self, text: &str) {
        self.labelled("done", GREEN, text);
    }

    pub fn fail(&mut self, why: &str) {
        self.has_failed = true;
        self.labelled("failed", RED, why);
    }

    /// Whether all that was printed has been shown.
    pub fn is_seen(&self) -> bool {
        self.failure.is_none()
    }

    /// Why the output is lost. A reader that has gone away is no error.
    pub fn error(&self) -> Option<&io::Error> {
        self.failure
            .as_ref()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
    }
}
