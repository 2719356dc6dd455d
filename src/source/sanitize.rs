//! Every object passes here before anything else sees it, and leaves its secrets behind.

use super::allow_list::AllowList;
use crate::families::catalog;
use crate::model::packed::{Node, Packed, Packer};
use crate::model::{
    Intake, Json, Kind, LAST_APPLIED, Mark, Object, Origin, Path, Provenance, limits, mask,
};
use serde_json::Value;

/// The keys that lead to what no object keeps, whatever its families declare.
const HISTORY: [&[&str]; 2] = [
    &["metadata", "managedFields"],
    &["metadata", "annotations", LAST_APPLIED],
];

/// An object that may be shown and saved.
pub struct Sanitized {
    pub object: Object,
    /// A limit that a part of it is past.
    pub refusal: Option<String>,
}

/// Where a value was cut.
pub struct Cuts {
    pub marks: Vec<Mark>,
    /// Packed values that are past the size limit.
    too_large: Vec<Path>,
}

/// Whether a family reads the object. Most Deployments, for one, are nobody's concern.
pub fn is_relevant(kind: Kind, value: &Value) -> bool {
    catalog::intakes(kind).any(|intake| intake.is_relevant.is_none_or(|test| test(value)))
}

/// Nothing comes back for an object that no family finds relevant.
pub fn sanitize(kind: Kind, value: Value, origin: Origin) -> Option<Sanitized> {
    is_relevant(kind, &value).then(|| sanitize_any(kind, value, origin))
}

/// Leaves only what the families declare.
pub fn cut_down(kind: Kind, value: &mut Value) -> Cuts {
    if let Some(metadata) = value.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.remove("managedFields");
        if let Some(Value::Object(annotations)) = metadata.get_mut("annotations") {
            annotations.remove(LAST_APPLIED);
        }
    }
    let mut marks = AllowList::of(kind).apply(value);
    let too_large: Vec<Path> = catalog::intakes(kind)
        .filter_map(|intake| intake.reduce?(value, &mut marks))
        .collect();
    marks.extend(too_large.iter().map(Mark::masked));
    Cuts { marks, too_large }
}

/// Of a kind that no family reads, only the standard metadata is left.
pub fn sanitize_any(kind: Kind, mut value: Value, mut origin: Origin) -> Sanitized {
    let Cuts { marks, too_large } = cut_down(kind, &mut value);
    if !origin.is_live() {
        origin.provenance = provenance_in_file(!value.spelt("metadata.uid").is_empty());
    }
    let is_manifest = origin.provenance == Provenance::Manifest;
    let mut object = Object::new(kind, &value, marks, origin);
    if !object.origin.is_live() && mask::holds_mask(object.packed().bytes(), is_manifest) {
        object.mask(mask::masked_paths(&value, is_manifest));
    }
    let refusal = too_large.first().map(|path| {
        format!(
            "{path} of {} is {}",
            object.title(),
            limits::Limit::ObjectSize
        )
    });
    Sanitized { object, refusal }
}

fn provenance_in_file(has_uid: bool) -> Provenance {
    if has_uid {
        Provenance::Export
    } else {
        Provenance::Manifest
    }
}

/// Whether the document has what [`cut_down`] always drops.
pub fn has_history(document: Node) -> bool {
    HISTORY.iter().any(|keys| holds(document, keys))
}

fn holds(document: Node, keys: &[&str]) -> bool {
    let found = keys.iter().try_fold(document, |node, key| node.get(key));
    found.is_some()
}

/// A short cut to what [`sanitize`] makes of an object in a file, with no tree. It gives up on a
/// mask, on a value of an unexpected shape, and on a kind whose families ask for the tree.
pub fn sanitize_packed(kind: Kind, document: Node, origin: Origin) -> Option<Object> {
    let needs_tree = |intake: &Intake| intake.is_relevant.is_some() || intake.reduce.is_some();
    if origin.is_live() || catalog::intakes(kind).any(needs_tree) {
        return None;
    }
    let mut kept = Packer::default();
    if let Some(keys) = HISTORY.iter().find(|keys| holds(document, keys)) {
        kept.copy_without(document, keys);
        return sanitize_packed(kind, kept.root(), origin);
    }
    AllowList::of(kind).copy(document, &mut kept)?;
    let mut object = Object::of_packed(kind, Packed::of(kept.root()), origin);
    object.origin.provenance = provenance_in_file(object.uid.is_some());
    let is_masked = mask::holds_mask(object.packed().bytes(), object.uid.is_none());
    (!is_masked).then_some(object)
}

/// An API server's new copy of an object that was read before.
pub fn sanitize_reply(old: &Object, reply: Value) -> Option<Object> {
    let object = sanitize(old.kind, reply, Origin::live())?.object;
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
        .is_some_and(|sanitized| sanitized.object.has_content_of(object))
}
