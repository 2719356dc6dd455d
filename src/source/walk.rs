//! Reads the paths of the command line: files, directories and standard input.

use super::assemble::ClusterInput;
use super::content::{Content, InputPath};
use super::extras::Extras;
use super::input::Input;
use super::text::Filter;
use super::unpack::{Found, Reader};
use super::{kustomize, layout};
use crate::model::Kinds;
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::path::Path;
use walkdir::WalkDir;

pub fn read_inputs(
    inputs: &[Input],
    wanted: &Kinds,
    extras: &Extras,
    progress: &ProgressBar,
) -> Vec<ClusterInput> {
    read_filtered(inputs, &Filter::with_extras(wanted, extras), progress)
}

pub fn read_filtered(
    inputs: &[Input],
    filter: &Filter,
    progress: &ProgressBar,
) -> Vec<ClusterInput> {
    let mut drafts = Vec::new();
    let mut done: Vec<&Option<String>> = Vec::new();
    for first in inputs {
        if done.contains(&&first.label) {
            continue;
        }
        done.push(&first.label);
        let group: Vec<&Input> = inputs
            .iter()
            .filter(|input| input.label == first.label)
            .collect();
        let reader = Reader::new(filter, progress);
        group.iter().for_each(|input| read_path(&reader, input));
        let places: Vec<String> = group
            .iter()
            .map(|input| input.path.display().to_string())
            .collect();
        let found: Found = reader.finish();
        for mut draft in layout::recognise(found, filter.wanted(), &places) {
            // Of a dump that holds all three clusters of a move, each flag takes its own.
            if first.role.is_some()
                && draft
                    .cluster
                    .role
                    .is_some_and(|role| Some(role) != first.role)
            {
                continue;
            }
            draft.cluster.role = first.role.or(draft.cluster.role);
            if let Some(label) = &first.label {
                (draft.cluster.name, draft.stands_alone) = (label.as_str().into(), false);
            }
            drafts.push(draft);
        }
    }
    drafts
}

fn read_path(reader: &Reader, input: &Input) {
    let path = &input.path;
    let shown = path.display().to_string();
    if input.is_kustomization {
        let spot = InputPath {
            start: shown.len(),
            shown,
        };
        return match kustomize::render(path) {
            Ok(yaml) => reader.read_stream(spot, &mut yaml.as_slice()),
            Err(error) => reader.keep(
                spot.clone(),
                Content::broken(&spot.shown, error.to_string()),
            ),
        };
    }
    if path == Path::new("-") {
        return reader.read_stream(
            InputPath { shown, start: 0 },
            &mut reader.progress.wrap_read(std::io::stdin().lock()),
        );
    }
    if path.is_dir() {
        return read_directory(reader, path, &shown);
    }
    let start = shown.len()
        - path
            .file_name()
            .map_or(0, |name| name.to_string_lossy().len())
            .min(shown.len());
    reader
        .progress
        .inc_length(path.metadata().map_or(0, |metadata| metadata.len()));
    let start = if shown.is_char_boundary(start) {
        start
    } else {
        0
    };
    reader.read_file(InputPath { shown, start }, path, true);
}

fn read_directory(reader: &Reader, root: &Path, shown: &str) {
    let prefix = format!("{}/", shown.trim_end_matches(std::path::is_separator));
    let spot_of = |path: &Path| {
        let steps: Vec<_> = path
            .strip_prefix(root)
            .unwrap_or(path)
            .iter()
            .map(|step| step.to_string_lossy())
            .collect();
        InputPath {
            shown: format!("{prefix}{}", steps.join("/")),
            start: prefix.len(),
        }
    };
    let mut files = Vec::new();
    // Links to folders are not followed, so no loop can form. What they lead to inside the tree is read anyway.
    for entry in WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| reader.wants(&spot_of(entry.path())))
    {
        let entry = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry,
            Err(error) => {
                let spot = spot_of(error.path().unwrap_or(root));
                let cause = error
                    .io_error()
                    .map_or_else(|| error.to_string(), ToString::to_string);
                reader.keep(
                    spot.clone(),
                    Content::broken(&spot.shown, format!("cannot be read: {cause}")),
                );
                continue;
            }
        };
        let spot = spot_of(entry.path());
        match entry.path().metadata() {
            // Pipes and devices are never opened, nor the files of /proc, which have no size.
            Ok(target) if target.is_file() && target.len() > 0 => {
                reader.progress.inc_length(target.len());
                files.push((spot, entry.into_path()));
            }
            Ok(target) if target.is_dir() && leads_outside(entry.path(), root) => {
                let notes = vec![format!(
                    "{} is a link to a folder outside the input, and was not followed",
                    spot.shown
                )];
                reader.keep(
                    spot,
                    Content {
                        notes,
                        ..Content::default()
                    },
                );
            }
            _ => reader.keep(spot, Content::default()),
        }
    }
    files
        .into_par_iter()
        .for_each(|(spot, path)| reader.read_file(spot, &path, false));
}

fn leads_outside(link: &Path, root: &Path) -> bool {
    link.canonicalize()
        .ok()
        .zip(root.canonicalize().ok())
        .is_some_and(|(target, root)| !target.starts_with(&root) && !root.starts_with(&target))
}
