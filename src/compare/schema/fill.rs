//! What an API server takes out of an object, and what it puts in, before it validates.

use super::node::{Schema, Shape};
use crate::compare::opaque;
use crate::model::Path;
use serde_json::Value;

/// Drops nulls, and the keys that the schema lacks, whose paths it returns. A key that the object
/// had `earlier` stays: its cluster knows a newer schema.
pub fn prune(schema: &Schema, value: &mut Value, earlier: &Value) -> Vec<Path> {
    let mut dropped = Vec::new();
    prune_at(schema, value, earlier, &Path::default(), &mut dropped);
    dropped
}

fn prune_at(
    schema: &Schema,
    value: &mut Value,
    earlier: &Value,
    path: &Path,
    dropped: &mut Vec<Path>,
) {
    if value == earlier || matches!(schema.shape, Shape::Any) || opaque::is(value) {
        return;
    }
    match value {
        Value::Object(map) => map.retain(|key, inner| {
            let before = earlier.get(key);
            if !schema.knows(key) && before.is_none() {
                dropped.push(path.key(key));
                return false;
            }
            if inner.is_null() {
                return before.is_some_and(Value::is_null);
            }
            let before = before.unwrap_or(&Value::Null);
            prune_at(schema.key(key), inner, before, &path.key(key), dropped);
            true
        }),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                let before = schema.counterpart(earlier, index, item);
                prune_at(schema.item(), item, before, &path.index(index), dropped);
            }
        }
        _ => {}
    }
}

/// Fills in each absent key that has a default, where its parent is there.
pub fn fill_defaults(schema: &Schema, value: &mut Value) {
    if matches!(schema.shape, Shape::Any | Shape::Undescribed) || opaque::is(value) {
        return;
    }
    match value {
        Value::Object(map) => {
            for (key, inner) in schema.keys() {
                if let Some(default) = &inner.default
                    && map.get(key).is_none_or(Value::is_null)
                {
                    map.insert(key.clone(), default.clone());
                }
            }
            for (key, inner) in map {
                fill_defaults(schema.key(key), inner);
            }
        }
        Value::Array(items) => {
            for item in items {
                fill_defaults(schema.item(), item);
            }
        }
        _ => {}
    }
}
