//! Sorts the files that were read into dumps, by the layouts' markers.

use super::{Dump, LAYOUTS, Marker, PLAIN, Steps, helm, install, is_junk, must_gather};
use crate::model::{Coverage, Kinds};
use crate::source::ClusterInput;
use crate::source::content::{Content, File, InputPath};
use crate::source::unpack::Found;
use std::collections::BTreeMap;

/// The files of each dump, by its root and its layout's position.
type Dumps = BTreeMap<(String, usize), Vec<File>>;

/// The folders that a path has marked as dumps, each with its layout's position.
#[derive(Default)]
pub struct Roots(BTreeMap<InputPath, usize>);

impl Roots {
    pub fn notice(&mut self, spot: &InputPath, steps: Steps) {
        for (position, layout) in LAYOUTS.iter().enumerate() {
            if let Marker::Path(marks) = layout.marker
                && let Some(depth) = marks(steps).filter(|depth| {
                    !is_junk(&steps[..*depth]) && !steps[..*depth].contains(&"insights-data")
                })
            {
                let known = self
                    .0
                    .entry(InputPath {
                        shown: spot.folder(depth).to_owned(),
                        start: spot.start,
                    })
                    .or_insert(position);
                *known = position.min(*known);
            }
        }
    }
}

/// One draft for each cluster of each dump. The other files pool into the cluster `files`.
pub fn recognise(
    Found { mut files, roots }: Found,
    wanted: &Kinds,
    arguments: &[String],
) -> Vec<ClusterInput> {
    helm::leave_out_templates(&mut files);
    let mut drafts = install::take_parts(&mut files, arguments, wanted);
    let (mut dumps, rest) = sort(files, roots);
    let loose = pass_on_damage(rest, &mut dumps);
    let read = |((root, position), files): ((String, usize), _)| {
        (LAYOUTS[position].read)(Dump {
            format: LAYOUTS[position].name,
            wanted,
            root,
            files,
        })
    };
    drafts.extend(dumps.into_iter().flat_map(read));
    let mut pooled = Dump {
        format: PLAIN.name,
        wanted,
        root: String::new(),
        files: loose,
    }
    .into_editable_input();
    (pooled.cluster.name, pooled.stands_alone) = (PLAIN.name.into(), false);
    pooled.coverage = Coverage::Implied;
    pooled
        .cluster
        .sources
        .iter_mut()
        .for_each(|source| source.place = arguments.join(", "));
    match drafts.first_mut() {
        Some(first) if pooled.content.objects.is_empty() && pooled.content.problems.is_empty() => {
            first.content.absorb(pooled.content)
        }
        _ => drafts.push(pooled),
    }
    drafts
}

/// A file belongs to the dump that it marks itself, or else to the nearest one above it, or else to none.
fn sort(files: Vec<File>, roots: Roots) -> (Dumps, Vec<File>) {
    let mut trees: BTreeMap<String, usize> = BTreeMap::new();
    for (root, position) in roots.0 {
        let is_image = LAYOUTS[position].name == must_gather::LAYOUT.name;
        trees
            .entry(if is_image {
                must_gather::whole(&root, &files)
            } else {
                root.shown
            })
            .or_insert(position);
    }
    let (mut dumps, mut rest) = (Dumps::new(), Vec::new());
    for file in files {
        let marked =
            LAYOUTS
                .iter()
                .enumerate()
                .find_map(|(position, layout)| match layout.marker {
                    Marker::File(marks) => {
                        Some((file.spot.folder(marks(&file)?).to_owned(), position))
                    }
                    Marker::Path(_) => None,
                });
        let shown = &file.spot.shown;
        let mut folders = shown
            .rmatch_indices(['/', '!'])
            .map(|(at, _)| &shown[..=at]);
        let tree = folders.find_map(|folder| Some((folder.to_owned(), *trees.get(folder)?)));
        match marked.or(tree) {
            Some(key) => dumps.entry(key).or_default().push(file),
            None => rest.push(file),
        }
    }
    (dumps, rest)
}

/// Damage to an archive is damage to each dump inside it. Returns the files that still concern the pooled cluster.
fn pass_on_damage(files: Vec<File>, dumps: &mut Dumps) -> Vec<File> {
    let (damaged, mut loose): (Vec<File>, Vec<File>) = files
        .into_iter()
        .partition(|file| !file.content.damaged.is_empty());
    for file in damaged {
        let inside = format!("{}!", file.spot.shown);
        let mut holds_a_dump = false;
        for ((root, _), files) in dumps
            .iter_mut()
            .filter(|((root, _), _)| root.starts_with(&inside))
        {
            let (problems, damaged) = (file.content.problems.clone(), file.content.damaged.clone());
            let content = Content {
                problems,
                damaged,
                ..Content::default()
            };
            files.push(File {
                spot: InputPath {
                    shown: root.clone(),
                    start: root.len(),
                },
                content,
            });
            holds_a_dump = true;
        }
        let is_loose_member = |other: &File| {
            other.spot.shown.starts_with(&inside) && !other.content.objects.is_empty()
        };
        if !holds_a_dump || loose.iter().any(is_loose_member) {
            loose.push(file);
        }
    }
    loose.sort_by(|a, b| a.spot.cmp(&b.spot));
    loose
}
