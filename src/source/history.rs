//! The last-applied annotation and `managedFields`, cut down to the paths that are kept.

use super::allow_list::AllowList;
use super::sanitize;
use crate::families::common::kubernetes::SECRET;
use crate::model::packed::{Content, Node, Packer};
use crate::model::{History, Kind, LAST_APPLIED, Marking, Object, Path};
use serde_json::Value;

const FIELDS: &str = "fieldsV1";
/// What is kept of an entry of `managedFields`.
const ENTRY: [&str; 7] = [
    "apiVersion",
    "fieldsType",
    FIELDS,
    "manager",
    "operation",
    "subresource",
    "time",
];

pub fn of(kind: Kind, object: &Value) -> History {
    let mut metadata = Packer::default();
    metadata.value(&object["metadata"]);
    of_metadata(kind, metadata.root())
}

/// `managedFields` are as large as their object, so they are cut down without a tree.
pub fn of_metadata(kind: Kind, metadata: Node) -> History {
    if kind == SECRET {
        return History::Empty;
    }
    let applied = metadata
        .get("annotations")
        .and_then(|annotations| annotations.word(LAST_APPLIED))
        .map(|text| match serde_json::from_str(text) {
            Ok(manifest @ Value::Object(_)) => cut_manifest(kind, manifest),
            // That there was one is kept, so that an apply is not taken to remove nothing.
            _ => "unreadable".into(),
        });
    let mut managers = Packer::default();
    match metadata.get("managedFields").map(Node::content) {
        Some(Content::List(entries)) => {
            let list = managers.open_list();
            entries.for_each(|entry| cut_entry(AllowList::of(kind), entry, &mut managers));
            managers.close(list);
        }
        _ => managers.null(),
    }
    History::new(&applied.unwrap_or_default(), managers.root())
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

fn cut_entry(list: &AllowList, entry: Node, out: &mut Packer) {
    let map = out.open_map();
    for key in ENTRY {
        if key == FIELDS {
            out.key(key);
            cut_fields(list, entry.get(key), out);
        } else if let Some(word) = entry.word(key) {
            out.key(key);
            out.text(word);
        }
    }
    out.close(map);
}

fn cut_fields(list: &AllowList, fields: Option<Node>, out: &mut Packer) {
    let map = out.open_map();
    for (member, below) in fields.and_then(Node::entries).into_iter().flatten() {
        if let Some(inner) = kept_below(list, member, below) {
            out.key(member);
            cut_fields(inner, Some(below), out);
        }
    }
    out.close(map);
}

/// Nothing comes back if all that was owned below is dropped: `{}` would mean the whole.
fn kept_below<'l>(list: &'l AllowList, member: &str, below: Node) -> Option<&'l AllowList> {
    let inner = match member.strip_prefix("f:") {
        Some(LAST_APPLIED) => return None,
        Some(key) => list.at_key(key)?,
        None if member == "." => list,
        None => list.at_item()?,
    };
    let mut members = below.entries()?.peekable();
    let is_kept = members.peek().is_none()
        || members.any(|(member, below)| kept_below(inner, member, below).is_some());
    is_kept.then_some(inner)
}
