//! Objects out of etcd's own storage.

mod bbolt;
mod protobuf;
#[cfg(test)]
mod tests;

pub use bbolt::is_snapshot;

use super::content::Content;
use super::extras::Extras;
use crate::families::catalog;
use crate::families::common::kubernetes::NODE;
use crate::families::common::kubernetes::SECRET;
use crate::model::{Kind, Kinds, Origin, Problem, Reach};
use serde_json::Value;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::sync::Arc;

/// The latest value of each key that holds a wanted kind.
#[derive(Default)]
pub struct Store {
    wanted: Kinds,
    pub extras: Extras,
    rows: BTreeMap<Vec<u8>, Row>,
    pub last_revision: u64,
    /// Where the walk had to stop. Later revisions may be missing.
    pub damage: Option<String>,
}

struct Row {
    kind: Kind,
    revision: u64,
    value: Vec<u8>,
    /// If it is not the snapshot.
    file: Option<Arc<str>>,
}

pub fn read_snapshot(file: impl Read + Seek, wanted: &Kinds) -> io::Result<Store> {
    let mut store = Store {
        wanted: wanted.clone(),
        ..Store::default()
    };
    let walked = bbolt::walk(file, b"key", &mut |revision, pair| {
        let pair = protobuf::Message::parse(pair).ok_or("a row is not valid protobuf")?;
        let main = revision
            .first_chunk()
            .map(|main| u64::from_be_bytes(*main))
            .ok_or("a revision is too short")?;
        let is_deletion = revision.get(17) == Some(&b't');
        store.apply(
            pair.bytes(1),
            main,
            (!is_deletion).then(|| pair.bytes(5)),
            None,
        );
        Ok(())
    });
    store.damage = walked.err();
    Ok(store)
}

/// The prefix is configurable, so a key is matched by its end.
fn kind_of(key: &[u8]) -> Option<Kind> {
    let steps: Vec<&str> = std::str::from_utf8(key).ok()?.split('/').collect();
    let is_it = |kind: &Kind| {
        let info = kind.info();
        let Some(before) =
            steps
                .len()
                .checked_sub(if info.reach == Reach::Cluster { 1 } else { 2 })
        else {
            return false;
        };
        match (&steps[..before], kind.is_built_in()) {
            ([.., group, plural], false) => *group == info.group && *plural == info.plural,
            // After a group, the same word is somebody's custom resource.
            ([prefix @ .., owner, plural], true) => {
                *plural
                    == (if *kind == NODE {
                        "minions"
                    } else {
                        info.plural
                    })
                    && (prefix.len() <= 1 || !owner.contains('.') || *owner == "kubernetes.io")
            }
            _ => false,
        }
    };
    catalog::kinds().iter().copied().find(is_it)
}

impl Store {
    /// With no value, the key is deleted.
    pub fn apply(
        &mut self,
        key: &[u8],
        revision: u64,
        value: Option<&[u8]>,
        file: Option<&Arc<str>>,
    ) {
        self.last_revision = self.last_revision.max(revision);
        match (
            value,
            kind_of(key).filter(|kind| self.wanted.contains(kind)),
        ) {
            (Some(value), Some(kind)) => {
                _ = self.rows.insert(
                    key.to_vec(),
                    Row {
                        kind,
                        revision,
                        value: value.to_vec(),
                        file: file.cloned(),
                    },
                )
            }
            _ => _ = self.rows.remove(key),
        }
    }

    pub fn into_content(self, snapshot: &str) -> Content {
        if let Some(why) = self.damage {
            // The walk is in revision order, so what it saw may be out of date, or deleted since.
            return Content::broken(snapshot, format!("the etcd snapshot is {why}"));
        }
        let mut content = Content::default();
        let mut unreadable: BTreeMap<(Kind, &str), usize> = BTreeMap::new();
        // A snapshot holds all of every API that it holds any of.
        let groups: Vec<&str> = self
            .rows
            .values()
            .map(|row| row.kind.info().group)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        content.listed = self
            .wanted
            .iter()
            .copied()
            .filter(|kind| groups.contains(&kind.info().group) && !kind.is_built_in())
            .collect();
        for row in self.rows.into_values() {
            let mut value = match decode(row.kind, &row.value) {
                Ok(value) => value,
                Err(why) => {
                    *unreadable.entry((row.kind, why)).or_default() += 1;
                    continue;
                }
            };
            crate::model::Path::from("metadata.resourceVersion")
                .set(&mut value, row.revision.to_string());
            let origin = Origin {
                file: Some(row.file.unwrap_or_else(|| snapshot.into())),
                ..Origin::default()
            };
            if let Some(sanitized) = self.extras.sanitize(row.kind, value, origin) {
                content.problems.extend(
                    sanitized
                        .refusal
                        .map(|why| Problem::in_file(snapshot, None, why)),
                );
                content.objects.push(sanitized.object);
            }
        }
        // Secrets are optional evidence, and most clusters encrypt them.
        for ((kind, why), count) in unreadable
            .into_iter()
            .filter(|((kind, _), _)| *kind != SECRET)
        {
            content.damage(
                Problem::in_file(
                    snapshot,
                    None,
                    format!("{count} of its {} are {why}", kind.resource()),
                )
                .hiding([kind]),
            );
        }
        content
    }
}

fn decode(kind: Kind, stored: &[u8]) -> Result<Value, &'static str> {
    if stored.starts_with(b"k8s:enc:") {
        return Err("encrypted; export them from the cluster instead");
    }
    let value = match stored.strip_prefix(b"k8s\0") {
        Some(_) if !kind.is_built_in() => {
            return Err("stored as protobuf, which is read only for built-in kinds");
        }
        Some(envelope) => protobuf::built_in(kind, envelope),
        None => serde_json::from_slice(stored).ok(),
    };
    value
        .filter(Value::is_object)
        .ok_or("damaged, or past the nesting limit")
}
