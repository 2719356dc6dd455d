//! Reads the paths of the command line: files, directories, standard input and Kustomizations.

use super::assemble::ClusterInput;
use super::budget::Budget;
use super::content::Content;
use super::error::ReadError;
use super::extras::Extras;
use super::input::Input;
use super::input_path::{InputPath, MANIFEST_ENDINGS, has_ending};
use super::kustomize;
use super::layout::{self, Found};
use super::text::{self, Filter};
use super::unpack::{self, Reader};
use crate::model::{Kinds, Origin};
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use walkdir::{DirEntry, WalkDir};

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
    let mut groups: Vec<Vec<&Input>> = Vec::new();
    for input in inputs {
        match groups
            .iter_mut()
            .find(|group| group[0].label == input.label)
        {
            Some(group) => group.push(input),
            None => groups.push(vec![input]),
        }
    }
    let clusters = groups
        .iter()
        .flat_map(|group| read_group(group, filter, progress));
    clusters.collect()
}

/// The inputs have one label, or all have none.
fn read_group(group: &[&Input], filter: &Filter, progress: &ProgressBar) -> Vec<ClusterInput> {
    let found = Mutex::new(Found::default());
    for input in group {
        let reader = Reader {
            filter,
            progress,
            exclusions: &input.exclusions,
            is_one_file: !input.path.is_dir(),
            found: &found,
        };
        read_input(&reader, input);
    }
    let found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    let arguments: Vec<String> = group
        .iter()
        .map(|input| input.path.display().to_string())
        .collect();
    let mut clusters = layout::recognise(found, filter.wanted(), &arguments);
    let Input { label, role, .. } = group[0];
    let input_files = std::mem::take(&mut clusters[0].input_files);
    // Of a dump that holds all three clusters of a move, each flag takes its own.
    clusters.retain(|ClusterInput { cluster, .. }| {
        role.is_none() || cluster.role.is_none() || cluster.role == *role
    });
    if let Some(first) = clusters.first_mut() {
        first.input_files = input_files;
    }
    for ClusterInput {
        cluster,
        stands_alone,
        ..
    } in &mut clusters
    {
        cluster.role = role.or(cluster.role);
        if let Some(label) = label {
            cluster.name = label.as_str().into();
            *stands_alone = false;
        }
    }
    clusters
}

fn read_input(reader: &Reader, input: &Input) {
    let (on_disk, shown) = (&input.path, input.path.display().to_string());
    if input.is_kustomization {
        return read_rendered(reader, on_disk, shown);
    }
    if on_disk == Path::new("-") {
        let mut stream = reader.progress.wrap_read(std::io::stdin().lock());
        let path = InputPath { shown, start: 0 };
        return unpack::read_stream(reader, path, &mut stream, Path::new("/dev/stdin"));
    }
    if on_disk.is_dir() {
        return read_directory(reader, on_disk, &shown);
    }
    let start = shown.rfind(std::path::is_separator).map_or(0, |at| at + 1);
    let length = on_disk.metadata().map_or(0, |metadata| metadata.len());
    reader.progress.inc_length(length);
    unpack::read_file(reader, InputPath { shown, start }, on_disk, true);
}

fn read_rendered(reader: &Reader, folder: &Path, shown: String) {
    let path = InputPath {
        start: shown.len(),
        shown,
    };
    let yaml = match kustomize::render(folder) {
        Ok(yaml) => yaml,
        Err(error) => {
            let mut content = Content::broken(&path.shown, error);
            content.is_unopened = true;
            return reader.keep(path, content);
        }
    };
    let request = text::Request {
        filter: reader.filter,
        origin: Origin {
            file: Some(path.shown.as_str().into()),
            ..Origin::default()
        },
        implied: None,
        is_named: true,
    };
    let (mut content, _) = text::read_within(&Budget::ample(), &mut yaml.as_slice(), &request);
    content.absorb_loose();
    // The lines are those of an output that nobody has seen.
    for object in content.objects_mut() {
        (object.origin.line, object.origin.wrapper) = (None, Some(super::wrappers::RENDERED));
    }
    for fragment in &mut content.fragments {
        fragment.line = None;
    }
    for problem in &mut content.problems {
        problem.line = None;
    }
    reader.keep(path, content);
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if has_ending(&entry.file_name().to_string_lossy(), &["yaml", "yml"]) {
            reader.protect(entry.path());
        }
    }
}

fn read_directory(reader: &Reader, root: &Path, shown: &str) {
    let prefix = format!("{}/", shown.trim_end_matches(std::path::is_separator));
    if holds_only_documentation(root) {
        reader.found().repositories.insert(prefix.clone());
    }
    let path_of = |on_disk: &Path| {
        let below = on_disk.strip_prefix(root).unwrap_or(on_disk);
        let steps: Vec<_> = below.iter().map(|step| step.to_string_lossy()).collect();
        InputPath {
            shown: format!("{prefix}{}", steps.join("/")),
            start: prefix.len(),
        }
    };
    let mut files: Vec<(InputPath, PathBuf)> = Vec::new();
    // Links to folders are not followed, so no loop can form. Inside the tree, they are read anyway.
    let entries = WalkDir::new(root).min_depth(1).into_iter();
    for entry in entries.filter_entry(|entry| reader.wants(&path_of(entry.path()), entry.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let path = path_of(entry.path());
                match without_opening(reader, &entry, &path, root) {
                    Some(content) => reader.keep(path, content),
                    None => files.push((path, entry.into_path())),
                }
            }
            Err(error) => {
                let cause = error
                    .io_error()
                    .map_or_else(|| error.to_string(), ToString::to_string);
                let path = path_of(error.path().unwrap_or(root));
                reader.keep_unopened(path, &ReadError::Unreadable(cause));
            }
        }
    }
    files
        .into_par_iter()
        .for_each(|(path, on_disk)| unpack::read_file(reader, path, &on_disk, false));
}

/// Whether the prose in a folder can be no ticket: it is `docs`, or lies in a Git work tree.
fn holds_only_documentation(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| {
        folder.ends_with("docs") || folder.ancestors().any(|above| above.join(".git").exists())
    })
}

/// All that there is to say of an entry, unless it is a file to be read.
fn without_opening(
    reader: &Reader,
    entry: &DirEntry,
    path: &InputPath,
    root: &Path,
) -> Option<Content> {
    let mut content = Content::default();
    match entry.path().metadata() {
        // Pipes and devices are never opened, nor the files of /proc, which have no size.
        Ok(target) if target.is_file() && target.len() > 0 => {
            reader.progress.inc_length(target.len());
            return None;
        }
        Ok(target) if target.is_dir() && leads_outside(entry.path(), root) => {
            let link = &path.shown;
            let note =
                format!("{link} is a link to a folder outside the input, and was not followed");
            content.notes.push(note);
        }
        Ok(_) => {}
        Err(error) => {
            // Emacs locks a file with such a link.
            if path.has_ending(&MANIFEST_ENDINGS) && !path.name().starts_with(".#") {
                let is_link = entry.path_is_symlink();
                let why = if is_link {
                    ReadError::BrokenLink
                } else {
                    error.into()
                };
                content = Content::broken(&path.shown, why);
            }
            content.is_unopened = true;
        }
    }
    Some(content)
}

fn leads_outside(link: &Path, root: &Path) -> bool {
    match (link.canonicalize(), root.canonicalize()) {
        (Ok(target), Ok(root)) => !target.starts_with(&root) && !root.starts_with(&target),
        _ => false,
    }
}
