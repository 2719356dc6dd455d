//! The dump formats, one file each. A layout says what marks its dump, what may be skipped, and what its files mean.

mod clusterctl;
pub mod collected;
mod etcd_snapshot;
pub mod gardener_backup;
mod helm;
mod insights;
pub mod install;
mod must_gather;
#[cfg(test)]
mod tests;
mod troubleshoot;
mod velero;

use super::assemble::Draft;
use super::content::{Content, File, Spot};
use super::text::Filter;
use super::unpack::Found;
use crate::model::{Kinds, Source};
use std::collections::BTreeMap;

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
const BULKY_RESOURCES: [&str; 6] =
    ["pods", "events", "configmaps", "endpoints", "replicasets", "customresourcedefinitions"];

/// The steps of a path below the argument, through directories and archives alike.
pub type Steps<'s> = &'s [&'s str];

pub struct Layout {
    name: &'static str,
    marker: Marker,
    /// An archive's marker may come last, so this judges by the path alone, and must be sure.
    skips: fn(Steps, &Kinds) -> bool,
    handling: fn(Steps) -> Handling,
    read: fn(Dump) -> Vec<Draft>,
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
    read: |dump| vec![dump.into_draft()],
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
        file.spot.shown.get(root.len()..).unwrap_or_default().split(['/', '!']).collect()
    }

    fn retain(&mut self, keeps: impl Fn(Steps) -> bool) {
        self.files.retain(|file| keeps(&Dump::steps(&self.root, file)));
    }

    fn find(&mut self, wanted: Steps) -> Option<&mut File> {
        self.files.iter_mut().find(|file| Dump::steps(&self.root, file) == wanted)
    }

    /// One cluster with all that the files hold. A dump is a record, so none of them may be edited.
    fn into_draft(self) -> Draft {
        let mut draft = self.into_editable_draft();
        draft.content.objects.iter_mut().for_each(|object| object.origin.editable = None);
        draft
    }

    fn into_editable_draft(self) -> Draft {
        let place = Some(self.root.trim_end_matches(['/', '!'])).filter(|place| !place.is_empty()).unwrap_or(".");
        let source = Source { format: self.format.into(), place: place.into(), files: self.files.len(), bytes: 0 };
        let mut content = Content::default();
        self.files.into_iter().for_each(|file| content.absorb(file.content));
        Draft { stands_alone: true, ..Draft::new(place, source, content) }
    }
}

/// The folders that a path has marked as dumps, each with its layout's position.
#[derive(Default)]
pub struct Roots(BTreeMap<Spot, usize>);

impl Roots {
    pub fn notice(&mut self, spot: &Spot, steps: Steps) {
        for (position, layout) in LAYOUTS.iter().enumerate() {
            if let Marker::Path(marks) = layout.marker
                && let Some(depth) = marks(steps)
                    .filter(|depth| !is_junk(&steps[..*depth]) && !steps[..*depth].contains(&"insights-data"))
            {
                let known =
                    self.0.entry(Spot { shown: spot.folder(depth).to_owned(), start: spot.start }).or_insert(position);
                *known = position.min(*known);
            }
        }
    }
}

fn is_junk(steps: Steps) -> bool {
    steps.iter().any(|step| matches!(*step, ".git" | "__MACOSX" | ".DS_Store") || step.starts_with("._"))
}

pub fn skips(steps: Steps, filter: &Filter) -> bool {
    is_junk(steps) || (filter.takes_short_cuts() && LAYOUTS.iter().any(|layout| (layout.skips)(steps, filter.wanted())))
}

pub fn handling(steps: Steps) -> Handling {
    LAYOUTS
        .iter()
        .map(|layout| (layout.handling)(steps))
        .find(|handling| *handling != Handling::Text)
        .unwrap_or(Handling::Text)
}

/// Sorts the files into dumps. The rest pool into the cluster `files`.
pub fn recognise(Found { mut files, roots }: Found, wanted: &Kinds, place: &str) -> Vec<Draft> {
    helm::leave_out_templates(&mut files);
    let mut trees: BTreeMap<String, usize> = BTreeMap::new();
    for (root, position) in roots.0 {
        let is_image = LAYOUTS[position].name == must_gather::LAYOUT.name;
        trees.entry(if is_image { must_gather::whole(&root, &files) } else { root.shown }).or_insert(position);
    }
    let mut dumps: BTreeMap<(String, usize), Vec<File>> = BTreeMap::new();
    let mut loose = Vec::new();
    let mut archive_damage = Vec::new();
    for file in files {
        let marked = LAYOUTS.iter().enumerate().find_map(|(position, layout)| match layout.marker {
            Marker::File(marks) => Some((file.spot.folder(marks(&file)?).to_owned(), position)),
            Marker::Path(_) => None,
        });
        let shown = &file.spot.shown;
        let folders = shown.rmatch_indices(['/', '!']).map(|(at, _)| &shown[..=at]);
        let tree = folders
            .filter_map(|folder| trees.get_key_value(folder))
            .next()
            .map(|(root, position)| (root.clone(), *position));
        match marked.or(tree) {
            Some(key) => dumps.entry(key).or_default().push(file),
            None if !file.content.damaged.is_empty() => archive_damage.push(file),
            None => loose.push(file),
        }
    }
    // Damage to an archive is damage to each dump inside it.
    for file in archive_damage {
        let inside = format!("{}!", file.spot.shown);
        let mut hit = false;
        for ((root, _), files) in dumps.iter_mut().filter(|((root, _), _)| root.starts_with(&inside)) {
            let content = Content {
                problems: file.content.problems.clone(),
                damaged: file.content.damaged.clone(),
                ..Content::default()
            };
            files.push(File { spot: Spot { shown: root.clone(), start: root.len() }, content });
            hit = true;
        }
        if !hit
            || loose
                .iter()
                .any(|other: &File| other.spot.shown.starts_with(&inside) && !other.content.objects.is_empty())
        {
            loose.push(file);
        }
    }
    let mut drafts: Vec<Draft> = dumps
        .into_iter()
        .flat_map(|((root, position), files)| {
            (LAYOUTS[position].read)(Dump { format: LAYOUTS[position].name, wanted, root, files })
        })
        .collect();
    loose.sort_by(|a, b| a.spot.cmp(&b.spot));
    let mut pooled = Dump { format: PLAIN.name, wanted, root: String::new(), files: loose }.into_editable_draft();
    (pooled.cluster.name, pooled.stands_alone) = (PLAIN.name.into(), false);
    pooled.cluster.sources.iter_mut().for_each(|source| source.place = place.to_owned());
    match drafts.first_mut() {
        Some(first) if pooled.content.objects.is_empty() && pooled.content.problems.is_empty() => {
            first.content.absorb(pooled.content)
        }
        _ => drafts.push(pooled),
    }
    drafts
}
