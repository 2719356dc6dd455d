//! The latest value of each key that holds a wanted kind.

use super::bbolt::{self, Damage};
use super::protobuf;
use crate::families::catalog;
use crate::families::common::kubernetes::NODE;
use crate::model::{Kind, Kinds, Reach};
use crate::source::extras::Extras;
use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::sync::Arc;

/// The state of an etcd, as far as it concerns us.
#[derive(Default)]
pub struct Store {
    pub(super) wanted: Kinds,
    pub(super) extras: Extras,
    pub(super) rows: BTreeMap<Vec<u8>, Row>,
    pub last_revision: u64,
    /// Why the walk had to stop. Later revisions may be missing.
    pub(super) damage: Option<Damage>,
}

/// One object as it is stored.
pub(super) struct Row {
    pub kind: Kind,
    pub revision: u64,
    pub value: Vec<u8>,
    /// If it is not the snapshot.
    pub file: Option<Arc<str>>,
}

pub fn read_snapshot(file: impl Read + Seek, wanted: &Kinds, extras: &Extras) -> Store {
    let mut store = Store {
        wanted: wanted.clone(),
        extras: extras.clone(),
        ..Store::default()
    };
    let walked = bbolt::walk(file, b"key", &mut |revision, pair| {
        let pair = protobuf::Message::parse(pair).ok_or(Damage::Corrupt)?;
        let main = u64::from_be_bytes(*revision.first_chunk().ok_or(Damage::Corrupt)?);
        let is_deletion = revision.get(17) == Some(&b't');
        let value = (!is_deletion).then(|| pair.bytes(5));
        store.apply(pair.bytes(1), main, value, None);
        Ok(())
    });
    store.damage = walked.err();
    store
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
        let kind = kind_of(key).filter(|kind| self.wanted.contains(kind));
        let Some((value, kind)) = value.zip(kind) else {
            self.rows.remove(key);
            return;
        };
        let row = Row {
            kind,
            revision,
            value: value.to_vec(),
            file: file.cloned(),
        };
        self.rows.insert(key.to_vec(), row);
    }
}

/// The prefix is configurable, so a key is matched by its end.
pub(super) fn kind_of(key: &[u8]) -> Option<Kind> {
    let steps: Vec<&str> = std::str::from_utf8(key).ok()?.split('/').collect();
    let mut kinds = catalog::kinds().iter().copied();
    kinds.find(|kind| is_key_of(*kind, &steps))
}

fn is_key_of(kind: Kind, steps: &[&str]) -> bool {
    let info = kind.info();
    let name_steps = if info.reach == Reach::Cluster { 1 } else { 2 };
    let [prefix @ .., owner, plural] = &steps[..steps.len().saturating_sub(name_steps)] else {
        return false;
    };
    if !kind.is_built_in() {
        return *owner == info.group && *plural == info.plural;
    }
    // After a group, the same word is somebody's custom resource.
    let is_core = prefix.len() <= 1 || !owner.contains('.') || *owner == "kubernetes.io";
    is_core && *plural == if kind == NODE { "minions" } else { info.plural }
}
