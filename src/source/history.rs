//! The last-applied annotation and `managedFields`, cut down to the paths that are kept.

use super::allow_list::AllowList;
use super::sanitize;
use crate::families::common::kubernetes::SECRET;
use crate::model::{History, Json, Kind, LAST_APPLIED, Marking, Object, Path};
use serde_json::{Map, Value};

/// What is kept of an entry of `managedFields`, besides its fields.
const ENTRY: [&str; 6] = [
    "apiVersion",
    "fieldsType",
    "manager",
    "operation",
    "subresource",
    "time",
];

pub fn of(kind: Kind, object: &Value) -> History {
    if kind == SECRET {
        return History::Empty;
    }
    let metadata = &object["metadata"];
    let applied = metadata["annotations"][LAST_APPLIED]
        .as_str()
        .and_then(|text| serde_json::from_str(text).ok())
        .filter(Value::is_object)
        .map(|manifest| cut_manifest(kind, manifest));
    let managers = metadata["managedFields"].as_array().map(|entries| {
        let cut = entries.iter().map(|entry| cut_entry(kind, entry));
        cut.collect()
    });
    History::new(applied.unwrap_or_default(), managers.unwrap_or_default())
}

/// The object's kept content, with its history where the API server has it.
pub fn with_history(object: &Object) -> Value {
    let mut value = object.to_value();
    let applied = object.history.last_applied();
    if !applied.is_null() {
        let place = Path::from("metadata.annotations").key(LAST_APPLIED);
        place.set(&mut value, applied.to_string());
    }
    Path::from("metadata.managedFields").put(&mut value, object.history.managed_fields());
    value
}

/// A key that is not kept stays, with no value, so that an apply that removes it is noticed.
fn cut_manifest(kind: Kind, mut manifest: Value) -> Value {
    for mark in sanitize::cut_down(kind, &mut manifest).marks {
        let has_parent = mark
            .path
            .split_last()
            .is_some_and(|(parent, _)| parent.read(&manifest).is_object());
        let is_dropped = matches!(mark.marking, Marking::Withheld(_));
        if is_dropped && has_parent && mark.path.get(&manifest).is_none() {
            mark.path.set(&mut manifest, Value::Null);
        }
    }
    manifest
}

fn cut_entry(kind: Kind, entry: &Value) -> Value {
    let words = ENTRY
        .iter()
        .filter_map(|key| Some(((*key).to_owned(), Value::from(entry.word(key)?))));
    let fields = cut_fields(AllowList::of(kind), &entry["fieldsV1"]);
    let fields = fields.unwrap_or_else(|| Map::new().into());
    words.chain([("fieldsV1".to_owned(), fields)]).collect()
}

/// Nothing comes back if all that was owned below is dropped: `{}` would mean the whole.
fn cut_fields(list: &AllowList, fields: &Value) -> Option<Value> {
    let members = fields.as_object()?;
    let mut kept = Map::new();
    for (member, below) in members {
        let inner = match member.strip_prefix("f:") {
            Some(LAST_APPLIED) => None,
            Some(key) => list.at_key(key),
            None if member == "." => Some(list),
            None => list.at_item(),
        };
        if let Some(below) = inner.and_then(|inner| cut_fields(inner, below)) {
            kept.insert(member.clone(), below);
        }
    }
    (members.is_empty() || !kept.is_empty()).then(|| kept.into())
}
