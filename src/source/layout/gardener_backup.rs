//! Gardener's etcd backups: the latest full snapshot of a directory, then each incremental one.

use super::dump::{Dump, Handling, Layout, Marker, Steps};
use crate::model::Problem;
use crate::source::assemble::ClusterInput;
use crate::source::content::{Content, File};
use crate::source::etcd::backup_name::BackupName;
use crate::source::etcd::store::Store;
use crate::source::etcd::{incremental, objects};
use std::collections::BTreeMap;

pub const LAYOUT: Layout = Layout {
    name: "etcd-backup",
    marker: Marker::File(root),
    skips: |steps, _| is_chunk(steps),
    handling,
    read,
};

const UNPLACED: &str = "this is an incremental etcd snapshot, but its name does not say where it \
                        belongs. Give it back its name, Incr-<first>-<last>-<time>";

struct Snapshot {
    name: BackupName,
    file: File,
}

fn root(file: &File) -> Option<usize> {
    let is_incremental = file.content.raw.as_deref().is_some_and(incremental::is_one);
    let is_named = BackupName::find(file.path.name())
        .is_some_and(|name| name.has_upstreams_suffix() || file.content.store.is_some());
    if !is_named && !is_incremental {
        return None;
    }
    let steps = file.path.steps();
    match steps[..] {
        // The older layout has a folder for each full snapshot.
        [.., "v1", folder, _] if folder.starts_with("Backup-") => Some(steps.len() - 2),
        _ => Some(steps.len() - 1),
    }
}

/// A part of an upload, below the snapshot's name.
fn is_chunk(steps: Steps) -> bool {
    let [.., folder, file] = steps else {
        return false;
    };
    let snapshot = BackupName::find(folder.trim_end_matches(".chunk"));
    snapshot.is_some_and(|name| name.has_upstreams_suffix())
        && file.bytes().all(|byte| byte.is_ascii_digit())
}

fn handling(steps: Steps) -> Handling {
    match steps.last().and_then(|name| BackupName::find(name)) {
        Some(name) if !name.is_full && name.has_upstreams_suffix() => Handling::Raw,
        _ => Handling::Text,
    }
}

/// One cluster for each prefix.
fn read(dump: Dump) -> Vec<ClusterInput> {
    let mut chains: BTreeMap<String, Vec<Snapshot>> = BTreeMap::new();
    // These may bear on any chain.
    let mut problems = Vec::new();
    for file in dump.files {
        match BackupName::find(file.path.name()) {
            Some(name) => {
                let chain = chains.entry(name.prefix.clone()).or_default();
                chain.push(Snapshot { name, file });
            }
            None if file.content.raw.is_some() => {
                problems.push(Problem::in_file(&file.path.shown, None, UNPLACED));
            }
            None => problems.extend(file.content.problems),
        }
    }
    if chains.is_empty() {
        chains.insert(String::new(), Vec::new());
    }
    let mut inputs = Vec::new();
    for (prefix, snapshots) in chains {
        let latest = snapshots.iter().map(|snapshot| snapshot.name.time).max();
        let taken =
            latest.and_then(|time| jiff::Timestamp::from_second(time.try_into().ok()?).ok());
        let mut input = Dump {
            root: format!("{}{}", dump.root, prefix.trim_end_matches(['_', '-', ' '])),
            files: restore(snapshots),
            ..dump
        }
        .into_input()
        .collected_at(taken);
        for problem in &problems {
            input.content.damage(problem.clone());
        }
        inputs.push(input);
    }
    inputs
}

/// The files from the latest full snapshot on. The first has the objects.
fn restore(mut snapshots: Vec<Snapshot>) -> Vec<File> {
    snapshots.sort_by_key(|Snapshot { name, file }| {
        (
            name.last,
            name.is_full,
            name.time,
            file.content.problems.is_empty(),
        )
    });
    let full = snapshots.iter().rposition(|snapshot| snapshot.name.is_full);
    let mut chain = snapshots.split_off(full.unwrap_or(0));
    if let Some((base, later)) = chain.split_first_mut() {
        let (file, store) = (&base.file.path.shown, base.file.content.store.take());
        let content = match store {
            Some(store) => replay(store, base, later),
            None if full.is_none() => Content::broken(
                file,
                "there is no Full snapshot for this incremental one to build on",
            ),
            None if base.file.content.problems.is_empty() => {
                Content::broken(file, "the file is not an etcd snapshot")
            }
            None => Content::default(),
        };
        base.file.content.absorb(content);
    }
    chain.into_iter().map(|snapshot| snapshot.file).collect()
}

fn replay(mut store: Store, base: &Snapshot, later: &[Snapshot]) -> Content {
    // A full snapshot may hold later revisions than its name says.
    let mut reached = base.name.last.max(store.last_revision);
    let mut problem = None;
    for Snapshot { name, file } in later {
        let (shown, raw) = (
            &file.path.shown,
            file.content.raw.as_deref().unwrap_or_default(),
        );
        let next = reached.saturating_add(1);
        let why = if name.first > next {
            format!(
                "there is a gap before this snapshot: revisions {next} to {} are missing",
                name.first - 1
            )
        } else if incremental::apply(&mut store, raw, shown, reached).is_none() {
            "the incremental snapshot is cut or damaged".to_owned()
        } else {
            reached = reached.max(name.last);
            continue;
        };
        problem = Some(Problem::in_file(
            shown,
            None,
            format!("{why}; the state before it is judged"),
        ));
        break;
    }
    let mut content = objects::of_store(store, &base.file.path.shown);
    if let Some(problem) = problem {
        content.damage(problem);
    }
    content
}
