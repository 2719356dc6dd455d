//! Every object passes here before anything else sees it, and leaves its secrets behind.

use super::redact;
use crate::model::{Kind, Object, Origin, Path, Step, mask};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The patterns of `model::kept`, merged into a tree.
#[derive(Default)]
struct AllowList {
    whole: bool,
    below: BTreeMap<String, AllowList>,
}

static SIEVES: LazyLock<Vec<AllowList>> =
    LazyLock::new(|| Kind::ALL.iter().map(|kind| AllowList::of(*kind)).collect());

impl AllowList {
    fn of(kind: Kind) -> AllowList {
        let mut root = AllowList {
            whole: kind.info().kept.is_empty(),
            ..AllowList::default()
        };
        for (prefix, patterns) in kind.info().kept {
            for pattern in *patterns {
                let keys = Path::from(*prefix)
                    .join(*pattern)
                    .0
                    .into_iter()
                    .filter_map(|step| {
                        if let Step::Key(key) = step {
                            Some(key)
                        } else {
                            None
                        }
                    });
                keys.fold(&mut root, |sieve, key| sieve.below.entry(key).or_default())
                    .whole = true;
            }
        }
        root
    }

    fn sift(&self, value: &mut Value, path: &mut Path, stripped: &mut Vec<Path>) {
        if self.whole {
            return;
        }
        let mut descend = |step: Step, sieve: Option<&AllowList>, value: &mut Value| {
            path.0.push(step);
            match sieve {
                Some(sieve) => sieve.sift(value, path, stripped),
                None => stripped.push(path.clone()),
            }
            path.0.pop();
            sieve.is_some()
        };
        match (&mut *value, self.below.get("*")) {
            (Value::Null, _) => {}
            (Value::Object(map), any) => map.retain(|key, value| {
                descend(Step::Key(key.clone()), self.below.get(key).or(any), value)
            }),
            (Value::Array(items), Some(any)) => items
                .iter_mut()
                .enumerate()
                .for_each(|(index, item)| _ = descend(Step::Index(index), Some(any), item)),
            // Something else than the container that was expected: its presence is kept, and its content is not.
            _ => {
                *value = Value::Object(Default::default());
                stripped.push(path.clone());
            }
        }
    }
}

pub struct Sanitized {
    pub object: Object,
    /// A limit that a part of it is past.
    pub refusal: Option<String>,
}

/// Nothing comes back for a Deployment or a Secret that no rule reads.
pub fn sanitize(kind: Kind, mut value: Value, origin: Origin) -> Option<Sanitized> {
    if !redact::is_relevant(kind, &value) {
        return None;
    }
    if let Some(metadata) = value.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.remove("managedFields");
        if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
            annotations.remove("kubectl.kubernetes.io/last-applied-configuration");
        }
    }
    let mut stripped = Vec::new();
    SIEVES[kind as usize].sift(&mut value, &mut Path::default(), &mut stripped);
    let too_large = redact::reduce(kind, &mut value, &mut stripped);

    let mut object = Object::new(kind, &value, origin);
    let manifest = object.uid.is_none();
    if !object.origin.live && mask::holds_mask(object.json(), manifest) {
        object.unknown = mask::masked_paths(&value, manifest);
    }
    let refusal = too_large.as_ref().map(|_| {
        format!(
            "the machine state of {} is {}",
            object.title(),
            crate::model::limits::TOO_LARGE
        )
    });
    object.unknown.extend(too_large);
    object.stripped = stripped;
    Some(Sanitized { object, refusal })
}

/// An API server's new copy of an object that was read before.
pub fn sanitize_reply(old: &Object, reply: Value) -> Option<Object> {
    let object = sanitize(
        old.kind,
        reply,
        Origin {
            live: true,
            ..Origin::default()
        },
    )?
    .object;
    Some(object.in_cluster(&old.cluster))
}

/// Whether a value from a file, secrets and all, is the one that this object was made from.
pub fn is_source_of(object: &Object, value: &Value) -> bool {
    let mut value = value.clone();
    for (key, implied) in [
        ("apiVersion", object.api_version.as_str()),
        ("kind", object.kind.name()),
    ] {
        if value.is_object() && value[key].is_null() {
            value[key] = implied.into();
        }
    }
    sanitize(object.kind, value, Origin::default())
        .is_some_and(|sanitized| sanitized.object.json() == object.json())
}
