//! What a layout is, and the files of one dump that it is given.

use crate::model::{Kinds, Source};
use crate::source::assemble::ClusterInput;
use crate::source::content::{Content, File};

/// Most of a dump, after its logs. No rule reads them, and no file of another kind is called so.
pub const BULKY_RESOURCES: [&str; 6] = [
    "pods",
    "events",
    "configmaps",
    "endpoints",
    "replicasets",
    "customresourcedefinitions",
];

/// The steps of a path below the argument, through directories and archives alike.
pub type Steps<'s> = &'s [&'s str];

/// One format of dump.
pub struct Layout {
    pub(super) name: &'static str,
    pub(super) marker: Marker,
    /// An archive's marker may come last, so this judges by the path alone, and must be sure.
    pub(super) skips: fn(Steps, &Kinds) -> bool,
    pub(super) handling: fn(Steps) -> Handling,
    pub(super) read: fn(Dump) -> Vec<ClusterInput>,
}

/// Each gives the number of steps that lead to the dump's root.
pub enum Marker {
    /// Everything under the root belongs to the dump.
    Path(fn(Steps) -> Option<usize>),
    /// Only the files that have the mark belong to it.
    File(fn(&File) -> Option<usize>),
}

/// How a file is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Handling {
    Text,
    /// The layout reads the bytes itself.
    Raw,
    /// The file leaves out its apiVersion and kind.
    Implied(&'static str, &'static str),
}

/// To fill in what a layout does not say.
pub const PLAIN: Layout = Layout {
    name: "files",
    marker: Marker::Path(|_| None),
    skips: |_, _| false,
    handling: |_| Handling::Text,
    read: |dump| vec![dump.into_input()],
};

/// The files below one root.
pub struct Dump<'d> {
    pub(super) format: &'static str,
    pub(super) wanted: &'d Kinds,
    /// With its final separator.
    pub(super) root: String,
    pub(super) files: Vec<File>,
}

impl Dump<'_> {
    /// A file's steps below the root.
    pub(super) fn steps<'f>(root: &str, file: &'f File) -> Vec<&'f str> {
        file.path
            .shown
            .get(root.len()..)
            .unwrap_or_default()
            .split(['/', '!'])
            .collect()
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(Steps) -> bool) {
        self.files
            .retain(|file| keeps(&Dump::steps(&self.root, file)));
    }

    pub(super) fn find(&mut self, wanted: Steps) -> Option<&mut File> {
        self.files
            .iter_mut()
            .find(|file| Dump::steps(&self.root, file) == wanted)
    }

    /// One cluster with all that the files hold. A dump is a record, so none of them may be edited.
    pub(super) fn into_input(self) -> ClusterInput {
        let mut input = self.into_editable_input();
        input.content.forbid_edits();
        input
    }

    pub(super) fn into_editable_input(self) -> ClusterInput {
        let place = match self.root.trim_end_matches(['/', '!']) {
            "" => ".",
            root => root,
        };
        // A damaged file is there twice: what was whole of it, and its problem.
        let files = self.files.chunk_by(|a, b| a.path == b.path);
        let files = files.filter(|file| !file[0].content.is_unopened).count();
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
        // Among loose files it has been taken out by now.
        content.loose = None;
        ClusterInput {
            stands_alone: true,
            ..ClusterInput::new(place, source, content)
        }
    }
}
