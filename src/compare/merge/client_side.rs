//! `kubectl apply`: a three-way merge of the object, the manifest, and the manifest before it.

use super::keyed;
use crate::compare::opaque;
use crate::compare::schema::Schema;
use crate::model::{Json, LAST_APPLIED, Path};
use serde_json::{Map, Value};

/// Where an object remembers the manifest that was last applied.
pub fn annotation() -> Path {
    Path::from("metadata.annotations").key(LAST_APPLIED)
}

/// The manifest that the object's annotation remembers, or null.
pub fn last_applied(object: &Value) -> Value {
    let text = annotation().read(object).as_str().unwrap_or_default();
    serde_json::from_str(text).unwrap_or_default()
}

/// Whether a mask, or other text that is no manifest, stands in the annotation's place.
pub fn hides_last_applied(object: &Value) -> bool {
    let place = annotation();
    let is_there = opaque::covers(object, &place) || place.read(object).word("").is_some();
    is_there && !last_applied(object).is_object()
}

/// The manifest with the annotation that remembers it.
fn remembered(manifest: &Value) -> Value {
    let mut manifest = manifest.clone();
    annotation().remove(&mut manifest);
    let text = manifest.to_string();
    annotation().set(&mut manifest, text);
    manifest
}

/// The object that an apply creates.
pub fn create(manifest: &Value) -> Value {
    let mut object = remembered(manifest);
    drop_nulls(&mut object);
    object
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(map) => {
            map.retain(|_, inner| !inner.is_null());
            map.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// What `last` has and the manifest lacks is removed, and the manifest is merged into the rest.
pub fn apply(schema: &Schema, live: &Value, last: &Value, manifest: &Value) -> Value {
    three_way(schema, live, last, &remembered(manifest))
}

fn three_way(schema: &Schema, live: &Value, last: &Value, manifest: &Value) -> Value {
    match (manifest, live) {
        (Value::Object(wanted), _) => {
            let mut merged = live.as_object().cloned().unwrap_or_default();
            merged.retain(|key, _| wanted.contains_key(key) || last.get(key).is_none());
            for (key, value) in wanted {
                if !value.is_null() {
                    let value = three_way(schema.key(key), &live[key], &last[key], value);
                    merged.insert(key.clone(), value);
                } else if last.get(key) != Some(value) {
                    merged.remove(key);
                }
            }
            merged.into()
        }
        (Value::Array(wanted), Value::Array(items)) if schema.is_strategic => {
            let is_in = |list: &Value, item: &Value| !schema.counterpart(list, 0, item).is_null();
            let mut staying = items.clone();
            staying.retain(|item| is_in(manifest, item) || !is_in(last, item));
            let combine = |live: &Value, item: &Value| {
                three_way(schema.item(), live, schema.counterpart(last, 0, item), item)
            };
            keyed::merge(schema, &staying, wanted, combine).into()
        }
        _ => manifest.clone(),
    }
}

/// The RFC 7386 patch that takes `old` to `new`.
pub fn patch_between(old: &Value, new: &Value) -> Value {
    let (Value::Object(before), Value::Object(after)) = (old, new) else {
        return new.clone();
    };
    let mut patch = Map::new();
    for key in before.keys().filter(|key| !after.contains_key(*key)) {
        patch.insert(key.clone(), Value::Null);
    }
    for (key, value) in after {
        if before.get(key) != Some(value) {
            patch.insert(key.clone(), patch_between(&old[key], value));
        }
    }
    patch.into()
}
