//! The dump formats, one file each. A layout says what marks its dump, what may be skipped, and what its files mean.

mod clusterctl;
mod collected;
pub mod dump_format;
mod etcd_snapshot;
pub mod gardener_backup;
mod helm;
mod insights;
pub mod install;
mod must_gather;
mod recognise;
#[cfg(test)]
mod tests;
mod troubleshoot;
mod velero;

pub use recognise::{Roots, recognise};

use super::assemble::ClusterInput;
use super::content::{Content, File};
use super::text::Filter;
use crate::model::{Kinds, Source};

/// Where two claim one folder, the earlier wins.
const LAYOUTS: &[&Layout] = &[
    &collected::LAYOUT,
    &install::LAYOUT,
    &insights::LAYOUT,
    &velero::LAYOUT,
    &troubleshoot::LAYOUT,
    &must_gather::LAYOUT,
    &gardener_backup::LAYOUT,
    &etcd_snapshot::LAYOUT,
    &clusterctl::LAYOUT,
];

/// Most of a dump, after its logs. No rule reads them, and no file of another kind is called so.
const BULKY_RESOURCES: [&str; 6] = [
    "pods",
    "events",
    "configmaps",
    "endpoints",
    "replicasets",
    "customresourcedefinitions",
];

/// The steps of a path below the argument, through directories and archives alike.
pub type Steps<'s> = &'s [&'s str];

pub struct Layout {
    name: &'static str,
    marker: Marker,
    /// An archive's marker may come last, so this judges by the path alone, and must be sure.
    skips: fn(Steps, &Kinds) -> bool,
    handling: fn(Steps) -> Handling,
    read: fn(Dump) -> Vec<ClusterInput>,
}

/// Each gives the number of steps that lead to the dump's root.
enum Marker {
    /// Everything under the root belongs to the dump.
    Path(fn(Steps) -> Option<usize>),
    /// Only the files that have the mark belong to it.
    File(fn(&File) -> Option<usize>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Handling {
    Text,
    /// The layout reads the bytes itself.
    Raw,
    /// The file leaves out its apiVersion and kind.
    Implied(&'static str, &'static str),
}

const PLAIN: Layout = Layout {
    name: "files",
    marker: Marker::Path(|_| None),
    skips: |_, _| false,
    handling: |_| Handling::Text,
    read: |dump| vec![dump.into_input()],
};

pub struct Dump<'d> {
    format: &'static str,
    wanted: &'d Kinds,
    /// With its final separator.
    root: String,
    files: Vec<File>,
}

impl Dump<'_> {
    /// A file's steps below the root.
    fn steps<'f>(root: &str, file: &'f File) -> Vec<&'f str> {
        file.spot
            .shown
            .get(root.len()..)
            .unwrap_or_default()
            .split(['/', '!'])
            .collect()
    }

    fn retain(&mut self, keeps: impl Fn(Steps) -> bool) {
        self.files
            .retain(|file| keeps(&Dump::steps(&self.root, file)));
    }

    fn find(&mut self, wanted: Steps) -> Option<&mut File> {
        self.files
            .iter_mut()
            .find(|file| Dump::steps(&self.root, file) == wanted)
    }

    /// One cluster with all that the files hold. A dump is a record, so none of them may be edited.
    fn into_input(self) -> ClusterInput {
        let mut draft = self.into_editable_input();
        draft
            .content
            .objects
            .iter_mut()
            .for_each(|object| object.origin.editable = None);
        draft
    }

    fn into_editable_input(self) -> ClusterInput {
        let place = Some(self.root.trim_end_matches(['/', '!']))
            .filter(|place| !place.is_empty())
            .unwrap_or(".");
        // A damaged file is there twice: what was whole of it, and its problem.
        let files = self.files.chunk_by(|a, b| a.spot == b.spot).count();
        let source = Source {
            format: self.format.into(),
            place: place.into(),
            files,
            ..Source::default()
        };
        let mut content = Content::default();
        self.files
            .into_iter()
            .for_each(|file| content.absorb(file.content));
        ClusterInput {
            stands_alone: true,
            ..ClusterInput::new(place, source, content)
        }
    }
}

fn is_junk(steps: Steps) -> bool {
    steps
        .iter()
        .any(|step| matches!(*step, ".git" | "__MACOSX" | ".DS_Store") || step.starts_with("._"))
}

pub fn skips(steps: Steps, filter: &Filter) -> bool {
    is_junk(steps)
        || (filter.takes_short_cuts()
            && LAYOUTS
                .iter()
                .any(|layout| (layout.skips)(steps, filter.wanted())))
}

pub fn handling(steps: Steps) -> Handling {
    LAYOUTS
        .iter()
        .map(|layout| (layout.handling)(steps))
        .find(|handling| *handling != Handling::Text)
        .unwrap_or(Handling::Text)
}
