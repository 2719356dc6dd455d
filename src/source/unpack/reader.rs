//! Decides which paths below one argument are read, and collects what they held.

use crate::source::content::{Content, File};
use crate::source::error::ReadError;
use crate::source::input::Exclusions;
use crate::source::input_path::InputPath;
use crate::source::layout::{self, Found};
use crate::source::text::Filter;
use indicatif::ProgressBar;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Shared by all that read one argument.
pub struct Reader<'r> {
    pub filter: &'r Filter,
    pub progress: &'r ProgressBar,
    pub exclusions: &'r Exclusions,
    /// The argument is a file, whose own name is the first step of each path.
    pub is_one_file: bool,
    pub found: &'r Mutex<Found>,
}

impl Reader<'_> {
    pub fn found(&self) -> MutexGuard<'_, Found> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether to read a path in a tree, which `on_disk` is or holds. Even one that is left out may
    /// mark a dump.
    pub fn wants(&self, path: &InputPath, on_disk: &Path) -> bool {
        let steps = path.steps();
        self.found().notice(path, &steps);
        if layout::is_junk(&steps) {
            return false;
        }
        if layout::skips(&steps, self.filter) {
            self.protect(on_disk);
            return false;
        }
        let is_excluded = self
            .exclusions
            .cover(&steps[usize::from(self.is_one_file)..]);
        if is_excluded {
            self.found().excluded.insert(path.shown.clone());
        }
        !is_excluded
    }

    /// No output may replace this file or folder.
    pub fn protect(&self, on_disk: &Path) {
        let protected = &mut self.found().input_files;
        if protected.last().is_none_or(|last| last != on_disk) {
            protected.push(on_disk.to_owned());
        }
    }

    pub fn keep(&self, path: InputPath, content: Content) {
        self.found().files.push(File { path, content });
    }

    pub fn keep_unopened(&self, path: InputPath, error: &ReadError) {
        let content = Content {
            is_unopened: true,
            ..Content::broken(&path.shown, error)
        };
        self.keep(path, content);
    }
}
