//! Gardener's etcd backups: the latest full snapshot of a directory, then each incremental one after it.

use super::{Dump, Handling, Layout, Marker, Steps};
use crate::model::Problem;
use crate::source::ClusterInput;
use crate::source::content::{Content, File};
use crate::source::etcd::Store;
use base64::prelude::*;
use serde::Deserialize;

pub const LAYOUT: Layout = Layout {
    name: "etcd-backup",
    marker: Marker::File(root),
    skips: |steps, _| is_chunk(steps),
    handling,
    read,
};

/// `{Full,Incr}-<first revision>-<last revision>-<time>[.gz|.zlib|.Z][.final]`.
#[derive(Clone, Copy)]
pub struct Snapshot {
    is_full: bool,
    first: u64,
    last: u64,
    time: u64,
}

impl Snapshot {
    pub fn parse(name: &str) -> Option<Snapshot> {
        let [kind @ ("Full" | "Incr"), first, last, time] =
            name.split('.').next()?.split('-').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Snapshot {
            is_full: kind == "Full",
            first: first.parse().ok()?,
            last: last.parse().ok()?,
            time: time.parse().ok()?,
        })
    }
}

fn root(file: &File) -> Option<usize> {
    Snapshot::parse(file.spot.name())?;
    // The older layout has a folder for each full snapshot.
    let steps = file.spot.steps();
    Some(
        steps.len()
            - if matches!(steps[..], [.., "v1", folder, _] if folder.starts_with("Backup-")) {
                2
            } else {
                1
            },
    )
}

/// A part of an upload, below the snapshot's name.
fn is_chunk(steps: Steps) -> bool {
    matches!(steps, [.., snapshot, _] if Snapshot::parse(snapshot).is_some())
}

fn handling(steps: Steps) -> Handling {
    if steps
        .last()
        .and_then(|name| Snapshot::parse(name))
        .is_some_and(|snapshot| !snapshot.is_full)
    {
        Handling::Raw
    } else {
        Handling::Text
    }
}

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    let (mut snapshots, others): (Vec<File>, Vec<File>) = dump
        .files
        .drain(..)
        .partition(|file| Snapshot::parse(file.spot.name()).is_some());
    let of = |file: &File| Snapshot::parse(file.spot.name());
    snapshots.sort_by_key(|file| {
        of(file).map(|snapshot| {
            (
                snapshot.last,
                snapshot.is_full,
                snapshot.time,
                file.content.problems.is_empty(),
            )
        })
    });
    let full = snapshots
        .iter()
        .rposition(|file| of(file).is_some_and(|snapshot| snapshot.is_full));
    let mut chain = snapshots.split_off(full.unwrap_or(0));
    if let Some((base, deltas)) = chain.split_first_mut() {
        let content = match base.content.store.take() {
            Some(store) => replay(store, base, deltas),
            None if full.is_none() => Content::broken(
                &base.spot.shown,
                "there is no Full snapshot for this incremental one to build on",
            ),
            None if base.content.problems.is_empty() => {
                Content::broken(&base.spot.shown, "the file is not an etcd snapshot")
            }
            None => Content::default(),
        };
        base.content.absorb(content);
    }
    dump.files = chain.into_iter().chain(others).collect();
    vec![dump.into_input()]
}

fn replay(mut store: Store, base: &File, deltas: &[File]) -> Content {
    // A full snapshot may hold later revisions than its name says.
    let held = store.last_revision;
    let mut reached =
        Snapshot::parse(base.spot.name()).map_or(held, |snapshot| snapshot.last.max(held));
    let mut problem = None;
    for (file, delta) in deltas
        .iter()
        .filter_map(|file| Some((file, Snapshot::parse(file.spot.name())?)))
    {
        let applied = match delta.first > reached.saturating_add(1) {
            true => Err(format!(
                "there is a gap before this snapshot: revisions {} to {} are missing",
                reached + 1,
                delta.first - 1
            )),
            false => apply(&mut store, file, reached).map_err(str::to_owned),
        };
        if let Err(why) = applied {
            problem = Some(Problem::in_file(
                &file.spot.shown,
                None,
                format!("{why}; the state before it is judged"),
            ));
            break;
        }
        reached = reached.max(delta.last);
    }
    let mut content = store.into_content(&base.spot.shown);
    problem
        .into_iter()
        .for_each(|problem| content.damage(problem));
    content
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Element {
    etcd_event: Event,
}

#[derive(Deserialize)]
struct Event {
    #[serde(default, rename = "type")]
    is_deletion: u8,
    kv: Pair,
}

#[derive(Deserialize)]
struct Pair {
    key: String,
    mod_revision: u64,
    #[serde(default)]
    value: String,
}

/// An incremental snapshot is a JSON array and then its SHA-256.
fn apply(store: &mut Store, file: &File, after: u64) -> Result<(), &'static str> {
    const DAMAGED: &str = "the incremental snapshot is cut or damaged";
    let (json, sum) = file
        .content
        .raw
        .as_ref()
        .and_then(|raw| raw.split_last_chunk::<32>())
        .ok_or(DAMAGED)?;
    if aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, json).as_ref() != sum {
        return Err(DAMAGED);
    }
    let name = file.spot.shown.as_str().into();
    for Element {
        etcd_event: Event { is_deletion, kv },
    } in serde_json::from_slice::<Vec<Element>>(json).map_err(|_| DAMAGED)?
    {
        let [key, value] =
            [kv.key, kv.value].map(|text| BASE64_STANDARD.decode(text).map_err(|_| DAMAGED));
        if kv.mod_revision > after {
            store.apply(
                &key?,
                kv.mod_revision,
                (is_deletion == 0).then_some(&value?[..]),
                Some(&name),
            );
        }
    }
    Ok(())
}
