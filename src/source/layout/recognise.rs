//! Sorts the files that were read into dumps, by the layouts' markers.

use super::dump::{Dump, Marker, PLAIN};
use super::found::Found;
use super::table::LAYOUTS;
use super::{helm, install, kustomization, must_gather, no_manifest};
use crate::model::printable::some_of;
use crate::model::{Coverage, Kinds, Why};
use crate::source::assemble::ClusterInput;
use crate::source::content::{Content, File};
use crate::source::input_path::InputPath;
use std::collections::{BTreeMap, BTreeSet};

/// The files of each dump, by its root and its layout's position.
type Dumps = BTreeMap<(String, usize), Vec<File>>;

/// One input for each cluster of each dump. The other files pool into the cluster `files`.
pub fn recognise(found: Found, wanted: &Kinds, arguments: &[String]) -> Vec<ClusterInput> {
    let Found {
        mut files,
        excluded,
        ..
    } = found;
    files.sort_by(|a, b| a.path.cmp(&b.path));
    helm::leave_out_templates(&mut files);

    let mut inputs = install::take_parts(&mut files, arguments, wanted);
    if !excluded.is_empty() {
        inputs.iter_mut().for_each(doubt_absence);
    }
    let (mut dumps, rest) = sort(files, found.roots);
    let mut loose = pass_on_damage(rest, &mut dumps);
    for ((root, position), mut files) in dumps {
        let has_exclusions = with_prefix(&excluded, &root).next().is_some();
        no_manifest::leave_out(&mut files, &found.repositories, arguments);
        let layout = LAYOUTS[position];
        let mut own = (layout.read)(Dump {
            format: layout.name,
            wanted,
            root,
            files,
        });
        if has_exclusions {
            own.iter_mut().for_each(doubt_absence);
        }
        inputs.append(&mut own);
    }

    let unread = no_manifest::leave_out(&mut loose, &found.repositories, arguments);
    let mut pooled = pool(loose, wanted, arguments);
    pooled.content.notes.extend(unread);
    pooled.content.notes.extend(count_exclusions(&excluded));
    // Azure's records belong to no cluster.
    let azure = std::mem::take(&mut pooled.content.azure);
    match inputs.first_mut() {
        Some(first) if pooled.content.is_empty() => first.content.absorb(pooled.content),
        _ => inputs.push(pooled),
    }
    inputs[0].content.azure.extend(azure);
    inputs[0].input_files = found.input_files;
    inputs
}

fn pool(mut files: Vec<File>, wanted: &Kinds, arguments: &[String]) -> ClusterInput {
    for file in &mut files {
        file.content.absorb_loose();
    }
    let fragments = kustomization::find_fragments(&mut files);
    let mut pooled = Dump {
        format: PLAIN.name,
        wanted,
        root: String::new(),
        files,
    }
    .into_editable_input();
    (pooled.cluster.name, pooled.stands_alone) = (PLAIN.name.into(), false);
    pooled.coverage = Coverage::Implied;
    pooled.content.fragments.extend(fragments);
    let fragments = &mut pooled.content.fragments;
    fragments.retain(|fragment| !fragment.kind.is_built_in() && wanted.contains(&fragment.kind));
    for source in &mut pooled.cluster.sources {
        source.place = arguments.join(", ");
    }
    pooled
}

fn with_prefix<'p>(
    paths: &'p BTreeSet<String>,
    prefix: &'p str,
) -> impl Iterator<Item = &'p String> {
    let later = paths.range(prefix.to_owned()..);
    later.take_while(move |path| path.starts_with(prefix))
}

/// An object that a dump lacks may have been in a file that was left out.
fn doubt_absence(input: &mut ClusterInput) {
    let partial = Coverage::Partial(Why::Excluded);
    input.coverage = input.coverage.min(partial);
    for listing in input.cluster.listings.values_mut() {
        listing.listed.clear();
        if listing.coverage != Coverage::Unreadable {
            listing.coverage = listing.coverage.min(partial);
        }
    }
}

fn count_exclusions(excluded: &BTreeSet<String>) -> Option<String> {
    let names = some_of(excluded, 3);
    match excluded.len() {
        0 => None,
        1 => Some(format!("--exclude left out 1 file or folder: {names}")),
        many => Some(format!(
            "--exclude left out {many} files and folders: {names}"
        )),
    }
}

/// A file belongs to the dump that it marks itself, or else to the nearest one above it, or to none.
fn sort(files: Vec<File>, roots: BTreeMap<InputPath, usize>) -> (Dumps, Vec<File>) {
    let mut trees: BTreeMap<String, usize> = BTreeMap::new();
    for (root, position) in roots {
        let root = if LAYOUTS[position].name == must_gather::LAYOUT.name {
            must_gather::root_of(&root, &files)
        } else {
            root.shown
        };
        trees.entry(root).or_insert(position);
    }
    let (mut dumps, mut rest) = (Dumps::new(), Vec::new());
    for file in files {
        let in_tree = |folder: &str| {
            trees
                .get(folder)
                .map(|position| (folder.to_owned(), *position))
        };
        match marked_by(&file).or_else(|| file.path.folders().find_map(in_tree)) {
            Some(key) => dumps.entry(key).or_default().push(file),
            None => rest.push(file),
        }
    }
    (dumps, rest)
}

fn marked_by(file: &File) -> Option<(String, usize)> {
    LAYOUTS.iter().enumerate().find_map(|(position, layout)| {
        let Marker::File(marks) = layout.marker else {
            return None;
        };
        Some((file.path.folder(marks(file)?).to_owned(), position))
    })
}

/// Damage to an archive is damage to each dump inside it. Returns the files that still concern the
/// pooled cluster.
fn pass_on_damage(mut files: Vec<File>, dumps: &mut Dumps) -> Vec<File> {
    if dumps.is_empty() {
        return files;
    }
    let with_objects: BTreeSet<String> = files
        .iter()
        .filter(|file| !file.content.objects.is_empty())
        .map(|file| file.path.shown.clone())
        .collect();
    files.retain(|file| {
        if file.content.damaged.is_empty() {
            return true;
        }
        let inside = format!("{}!", file.path.shown);
        let later = dumps.range_mut((inside.clone(), 0)..);
        let mut holds_a_dump = false;
        for ((root, _), own) in later.take_while(|((root, _), _)| root.starts_with(&inside)) {
            let path = InputPath {
                shown: root.clone(),
                start: root.len(),
            };
            let content = Content {
                problems: file.content.problems.clone(),
                damaged: file.content.damaged.clone(),
                is_unopened: true,
                ..Content::default()
            };
            own.push(File { path, content });
            holds_a_dump = true;
        }
        !holds_a_dump || with_prefix(&with_objects, &inside).next().is_some()
    });
    files
}
