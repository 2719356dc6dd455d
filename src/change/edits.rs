//! Where two versions of an object differ. Only values that the allow-list keeps are given.

use super::version::{Version, written_part};
use crate::compare::{diff, opaque};
use crate::model::{Edit, Marking, Object, Path};
use serde_json::Value;
use std::collections::BTreeSet;

/// How a map that came or went is told.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    /// Key by key.
    Leaves,
    /// As one value, if all of it may be shown.
    Wholes,
}

pub fn between(old: &Version, new: &Version, grain: Grain) -> Vec<Edit> {
    let (before, after) = (written_part(&old.whole), written_part(&new.whole));
    let mut paths = BTreeSet::new();
    let mut visit = |path: &Path, before: Option<&Value>, after: Option<&Value>| {
        let may_show = |version: &Version, value: Option<&Value>| {
            value.is_none_or(|value| *value == version.object.value_at(path))
        };
        match (before, after) {
            // Go prints `creationTimestamp: null`, and an apply takes it out again.
            (Some(Value::Null), None) => {}
            _ if grain == Grain::Wholes && may_show(old, before) && may_show(new, after) => {
                paths.insert(path.clone());
            }
            (None, Some(only)) | (Some(only), None) => add_leaves(path, only, &mut paths),
            _ => _ = paths.insert(path.clone()),
        }
    };
    diff::walk(&Path::default(), Some(&before), Some(&after), &mut visit);
    let paths: BTreeSet<Path> = paths.iter().map(opaque::visible_part).collect();
    let unknown = [unknown_places(&old.object), unknown_places(&new.object)].concat();
    let edit = |path: Path| {
        let (shown_before, shown_after) = (old.object.value_at(&path), new.object.value_at(&path));
        let is_null_against_absent = path.read(&before) == path.read(&after);
        let is_hidden = unknown.iter().any(|place| path.starts_with(place))
            || (shown_before == shown_after && !is_null_against_absent);
        let shown = |value: Value| if is_hidden { Value::Null } else { value };
        Edit {
            before: shown(shown_before),
            after: shown(shown_after),
            path,
            is_hidden,
        }
    };
    paths.into_iter().map(edit).collect()
}

fn add_leaves(path: &Path, value: &Value, paths: &mut BTreeSet<Path>) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            for (key, inner) in map {
                add_leaves(&path.key(key), inner, paths);
            }
        }
        _ => _ = paths.insert(path.clone()),
    }
}

fn unknown_places(object: &Object) -> Vec<Path> {
    let marks = object.marks().into_iter();
    marks
        .filter(|mark| mark.marking != Marking::Cut)
        .map(|mark| mark.path)
        .collect()
}
