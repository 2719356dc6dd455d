//! Gardener's incremental snapshots: a JSON array of events, and then its SHA-256.

use super::store::Store;
use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::*;
use serde::Deserialize;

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

pub fn is_one(head: &[u8]) -> bool {
    head.starts_with(br#"[{"etcdEvent""#)
}

/// Applies the events after a revision. Nothing comes back if the snapshot is damaged.
pub fn apply(store: &mut Store, snapshot: &[u8], file: &str, after: u64) -> Option<()> {
    let (json, sum) = snapshot.split_last_chunk::<32>()?;
    if digest(&SHA256, json).as_ref() != sum {
        return None;
    }
    let file = file.into();
    for element in serde_json::from_slice::<Vec<Element>>(json).ok()? {
        let Event { is_deletion, kv } = element.etcd_event;
        if kv.mod_revision > after {
            let key = BASE64_STANDARD.decode(kv.key).ok()?;
            let value = BASE64_STANDARD.decode(kv.value).ok()?;
            let value = (is_deletion == 0).then_some(&value[..]);
            store.apply(&key, kv.mod_revision, value, Some(&file));
        }
    }
    Some(())
}
