//! All that was met below some arguments, before it is sorted into clusters.

use super::dump::{Marker, Steps};
use super::table::{LAYOUTS, is_junk};
use crate::source::content::File;
use crate::source::input_path::InputPath;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// The files that were read, and what the paths of the others have shown.
#[derive(Default)]
pub struct Found {
    pub files: Vec<File>,
    /// The folders that a path has marked as dumps, each with its layout's position.
    pub(super) roots: BTreeMap<InputPath, usize>,
    /// The folders in which all prose is documentation, each with its final separator.
    pub repositories: BTreeSet<String>,
    /// The files and folders that `--exclude` left out.
    pub excluded: BTreeSet<String>,
    /// For [`World::input_files`](crate::model::World::input_files).
    pub input_files: Vec<PathBuf>,
}

impl Found {
    pub fn notice(&mut self, path: &InputPath, steps: Steps) {
        if let Some(depth) = steps.iter().position(|step| *step == ".git") {
            self.repositories.insert(path.folder(depth).to_owned());
        }
        for (position, layout) in LAYOUTS.iter().enumerate() {
            if let Marker::Path(marks) = layout.marker
                && let Some(depth) = marks(steps)
                && !is_junk(&steps[..depth])
                && !steps[..depth].contains(&"insights-data")
            {
                let root = InputPath {
                    shown: path.folder(depth).to_owned(),
                    start: path.start,
                };
                let known = self.roots.entry(root).or_insert(position);
                *known = position.min(*known);
            }
        }
    }
}
