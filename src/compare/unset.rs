//! Loose equality, in which absent, null, "", 0, false, [] and {} are all unset, and lists are sets.

use crate::model::Path;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.iter().all(is_unset),
        Value::Object(map) => map.values().all(is_unset),
    }
}

/// The value less its unset parts; null if nothing is left.
pub fn pruned(value: &Value) -> Value {
    match value {
        _ if is_unset(value) => Value::Null,
        Value::Array(items) => items
            .iter()
            .filter(|item| !is_unset(item))
            .map(pruned)
            .collect(),
        Value::Object(map) => {
            let set = map.iter().filter(|(_, value)| !is_unset(value));
            Value::Object(
                set.map(|(key, value)| (key.clone(), pruned(value)))
                    .collect::<Map<_, _>>(),
            )
        }
        scalar => scalar.clone(),
    }
}

/// One spelling for all the values that are loosely equal. `fold` is applied to every scalar's text.
pub fn normal(value: &Value, fold: fn(&str) -> String) -> Value {
    match pruned(value) {
        Value::Null => Value::Null,
        Value::Array(items) => {
            let mut items: Vec<Value> = items.iter().map(|item| normal(item, fold)).collect();
            items.sort_by_cached_key(Value::to_string);
            items.dedup();
            Value::Array(items)
        }
        Value::Object(map) => Value::Object(
            map.into_iter()
                .map(|(key, value)| (key, normal(&value, fold)))
                .collect(),
        ),
        Value::String(text) => fold(&text).into(),
        scalar => fold(&scalar.to_string()).into(),
    }
}

pub fn same(a: &Value, b: &Value) -> bool {
    normal(a, str::to_owned) == normal(b, str::to_owned)
}

pub fn same_in_any_case(a: &Value, b: &Value) -> bool {
    normal(a, str::to_lowercase) == normal(b, str::to_lowercase)
}

/// Every value that is set, by its path. A list of scalars is one value.
pub fn leaves(value: &Value) -> BTreeMap<Path, Value> {
    fn walk(path: Path, value: &Value, found: &mut BTreeMap<Path, Value>) {
        match value {
            _ if is_unset(value) => {}
            Value::Object(map) => map
                .iter()
                .for_each(|(key, value)| walk(path.key(key), value, found)),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(index, item)| walk(path.index(index), item, found));
            }
            _ => drop(found.insert(path, value.clone())),
        }
    }
    let mut found = BTreeMap::new();
    walk(Path::default(), value, &mut found);
    found
}
