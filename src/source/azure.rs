//! Azure's records, in each shape that `az`, the REST API and Resource Graph print. They hold
//! custom data and keys, so only the fields that rules read are taken.

use crate::families::capz::kinds::{FLEXIBLE_VM, SCALE_SET, UNIFORM_VM};
use crate::model::{Json, Kind, Mark, Object, Origin, Path, Problem, Provenance, mask};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::Arc;

const REFERENCE: [&str; 7] = [
    "id",
    "communityGalleryImageId",
    "sharedGalleryImageId",
    "publisher",
    "offer",
    "sku",
    "version",
];

/// Each key of a dump's entry, and its place in the object.
const ENTRY: [(&str, &str); 6] = [
    ("scaleSet", "virtualMachineScaleSet.id"),
    ("size", "sku.name"),
    ("plan", "plan"),
    ("reference", "imageReference"),
    ("zones", "zones"),
    ("tags", "tags"),
];

/// The resources in a document, and whether Azure has more pages of them.
pub fn page(document: &Value) -> (&[Value], bool) {
    let more = ["nextLink", "skip_token", "$skipToken"]
        .iter()
        .any(|token| document.word(token).is_some());
    let lists = [document, &document["value"], &document["data"]];
    match lists.into_iter().find_map(Value::as_array) {
        Some(resources) => (resources, more),
        None => (std::slice::from_ref(document), false),
    }
}

/// A scale set or one of its VMs. Any other resource gives nothing.
pub fn record(resource: &Value, file: Option<&str>) -> Option<Object> {
    let id = resource.word("id")?;
    let kind = kind_of(id)?;
    let body = if resource["properties"].is_object() {
        &resource["properties"]
    } else {
        resource
    };
    let (scale_set, profile) = if kind == SCALE_SET {
        (None, &body["virtualMachineProfile"])
    } else if kind == UNIFORM_VM {
        (id.rsplitn(3, '/').last(), body)
    } else {
        (Some(body.word("virtualMachineScaleSet.id")?), body)
    };
    // A stub, or a query that projects only ids, would read as a record with no image and no plan.
    let image = unless_masked(
        at(profile, &["storageProfile", "imageReference"]),
        reference,
    );
    if image == json!({}) {
        return None;
    }
    let sizes = [
        text_at(body, &["hardwareProfile", "vmSize"]),
        text_at(resource, &["sku", "name"]),
    ];
    let entry = json!({
        "id": id,
        "scaleSet": scale_set,
        "size": sizes.into_iter().flatten().next(),
        "plan": unless_masked(&resource["plan"], plan),
        "reference": image,
        "zones": unless_masked(&resource["zones"], zones),
        "tags": unless_masked(&resource["tags"], tags),
        "file": file,
    });
    from_entry(&entry)
}

pub fn has_id(resource: &Value) -> bool {
    resource.word("id").and_then(kind_of).is_some()
}

/// One record for each id. Azure's have no version, so of two that differ neither is judged.
pub fn without_copies(
    records: impl Iterator<Item = Object>,
    problems: &mut Vec<Problem>,
) -> Vec<Object> {
    let mut by_id: BTreeMap<String, Vec<Object>> = BTreeMap::new();
    for record in records {
        let id = record.uid.as_deref().unwrap_or_default().to_lowercase();
        by_id.entry(id).or_default().push(record);
    }
    let mut kept = Vec::new();
    for mut copies in by_id.into_values() {
        // The one that says most comes first.
        copies.sort_by_key(|copy| {
            (
                copy.masked().len(),
                copy.value_at(&"tags".into()) == json!({}),
            )
        });
        let best = copies.remove(0);
        let Some(other) = copies.iter().find(|other| differ(&best, other)) else {
            kept.push(best);
            continue;
        };
        let [first, second] =
            [&best, other].map(|copy| copy.origin.file.as_deref().unwrap_or_default());
        let why = format!(
            "Azure's record of {} differs between {first} and {second}, and neither can be called \
             newer. Give only the later one",
            best.name
        );
        problems.push(Problem::in_file(second, None, why));
    }
    kept
}

/// A query may leave out the tags, and each producer has its own letter case for ids.
fn differ(own: &Object, other: &Object) -> bool {
    let masks = [own.masked(), other.masked()];
    let places = ["sku.name", "plan", "imageReference", "zones"].map(Path::from);
    places.iter().any(|path| {
        let [a, b] = [own, other].map(|copy| copy.value_at(path).to_string());
        !a.eq_ignore_ascii_case(&b) && !masks.iter().flatten().any(|mask| mask.overlaps(path))
    })
}

/// From an entry under `azure` in a dump's manifest.
pub fn from_entry(entry: &Value) -> Option<Object> {
    let id = entry.word("id")?;
    let mut value = json!({});
    for (key, place) in ENTRY {
        Path::from(place).put(&mut value, entry[key].clone());
    }
    let masks = mask::masked_paths(&value, false);
    let origin = Origin {
        file: entry.word("file").map(Arc::from),
        provenance: Provenance::Export,
        ..Origin::default()
    };
    let marks = masks.into_iter().map(Mark::masked).collect();
    Some(Object::new(kind_of(id)?, &value, marks, origin).with_external_id(id))
}

/// The entry that [`from_entry`] reads.
pub fn to_entry(resource: &Object) -> Value {
    let mut entry = json!({"id": resource.uid, "file": resource.origin.file.as_deref()});
    for (key, place) in ENTRY {
        entry[key] = resource.value_at(&place.into());
    }
    entry
}

fn kind_of(id: &str) -> Option<Kind> {
    let id = id.to_ascii_lowercase();
    let (_, resource) = id.split_once("/providers/microsoft.compute/")?;
    match resource.split('/').collect::<Vec<_>>()[..] {
        ["virtualmachinescalesets", _] => Some(SCALE_SET),
        ["virtualmachinescalesets", _, "virtualmachines", _] => Some(UNIFORM_VM),
        ["virtualmachines", _] => Some(FLEXIBLE_VM),
        _ => None,
    }
}

fn is_mask(value: &Value) -> bool {
    mask::holds_mask(value.text(""), false)
}

/// The value below the keys, or the mask that stands for a container on the way.
fn at<'v>(value: &'v Value, keys: &[&str]) -> &'v Value {
    match keys.split_first() {
        Some((key, rest)) if !is_mask(value) => at(&value[key], rest),
        _ => value,
    }
}

fn text_at<'v>(value: &'v Value, keys: &[&str]) -> Option<&'v str> {
    at(value, keys).word("")
}

fn unless_masked(container: &Value, read: fn(&Value) -> Value) -> Value {
    if is_mask(container) {
        return mask::STAND_IN.into();
    }
    read(container)
}

/// In CAPZ's words.
fn plan(plan: &Value) -> Value {
    let Some(name) = plan.word("name") else {
        return Value::Null;
    };
    json!({"publisher": plan.spelt("publisher"), "offer": plan.spelt("product"), "sku": name})
}

fn reference(reference: &Value) -> Value {
    let fields = REFERENCE.map(|field| (field, reference.spelt(field)));
    let set = fields.into_iter().filter(|(_, value)| !value.is_empty());
    set.collect()
}

fn zones(zones: &Value) -> Value {
    zones.items("").iter().map(|zone| zone.spelt("")).collect()
}

fn tags(tags: &Value) -> Value {
    let tags = tags.as_object().into_iter().flatten();
    tags.map(|(key, value)| (key, value.spelt(""))).collect()
}
