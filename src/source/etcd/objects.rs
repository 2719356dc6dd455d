//! Decodes what a store holds, however the API server encoded it.

use super::store::Store;
use super::{cbor, protobuf};
use crate::families::common::kubernetes::SECRET;
use crate::model::limits::{self, Limit};
use crate::model::{Kind, Origin, Path, Problem};
use crate::source::content::Content;
use crate::source::text::parsed::heaviest;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// No shorter value can be past the limit on an object's size.
const SURELY_SMALL: usize = 256 << 10;

/// Its text completes "the objects are …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
enum Undecoded {
    #[error("encrypted; export them from the cluster instead")]
    Encrypted,
    #[error("stored as protobuf, which is read only for built-in kinds")]
    Protobuf,
    #[error("damaged")]
    Damaged,
    #[error(transparent)]
    Limit(#[from] Limit),
}

pub fn of_store(store: Store, snapshot: &str) -> Content {
    if let Some(why) = store.damage {
        // The walk is in revision order, so what it saw may be out of date, or deleted since.
        return Content::broken(snapshot, format!("the etcd snapshot is {why}"));
    }
    let mut content = Content::default();
    // A snapshot holds all of every API that it holds any of.
    let groups: BTreeSet<&str> = store
        .rows
        .values()
        .map(|row| row.kind.info().group)
        .collect();
    let is_listed = |kind: &Kind| groups.contains(kind.info().group) && !kind.is_built_in();
    content.listed = store.wanted.into_iter().filter(is_listed).collect();

    let mut undecoded: BTreeMap<(Kind, Undecoded), usize> = BTreeMap::new();
    for row in store.rows.into_values() {
        let mut value = match decode(row.kind, &row.value) {
            Ok(value) => value,
            Err(why) => {
                *undecoded.entry((row.kind, why)).or_default() += 1;
                continue;
            }
        };
        Path::from("metadata.resourceVersion").set(&mut value, row.revision.to_string());
        let origin = Origin {
            file: Some(row.file.unwrap_or_else(|| snapshot.into())),
            ..Origin::default()
        };
        if let Some(sanitized) = store.extras.sanitize(row.kind, value, origin) {
            let refusal = sanitized
                .refusal
                .map(|why| Problem::in_file(snapshot, None, why));
            content.problems.extend(refusal);
            content.objects.push(sanitized.object.into());
        }
    }
    // Secrets are optional evidence, and most clusters encrypt them.
    undecoded.retain(|(kind, _), _| *kind != SECRET);
    for ((kind, why), count) in undecoded {
        let message = format!("{count} of its {} are {why}", kind.resource());
        content.damage(Problem::in_file(snapshot, None, message).hiding([kind]));
    }
    content
}

fn decode(kind: Kind, stored: &[u8]) -> Result<Value, Undecoded> {
    if stored.starts_with(b"k8s:enc:") {
        return Err(Undecoded::Encrypted);
    }
    let value = if let Some(envelope) = stored.strip_prefix(b"k8s\0") {
        if !kind.is_built_in() {
            return Err(Undecoded::Protobuf);
        }
        protobuf::built_in(kind, envelope)
    } else if let Some(item) = stored.strip_prefix(cbor::MAGIC) {
        cbor::decode(item)?
    } else {
        decode_json(stored)?
    };
    value.filter(Value::is_object).ok_or(Undecoded::Damaged)
}

/// Nothing, if it is damaged.
fn decode_json(stored: &[u8]) -> Result<Option<Value>, Limit> {
    if stored.len() > SURELY_SMALL && heaviest(stored) > limits::OBJECT_BYTES {
        return Err(Limit::ObjectNodes);
    }
    if let Ok(value) = serde_json::from_slice(stored) {
        return Ok(Some(value));
    }
    // Skipping a value takes no stack. If that works, only its depth was in the way.
    let skipped = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_slice(stored));
    if skipped.is_ok() && std::str::from_utf8(stored).is_ok() {
        return Err(Limit::Nesting);
    }
    Ok(None)
}
