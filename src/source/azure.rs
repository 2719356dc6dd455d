//! Azure's records, in each shape that `az`, the REST API and Resource Graph print. They hold custom data and keys,
//! so only the fields that rules read are taken.

use crate::model::Json;
use crate::model::azure::{Plan, Record};
use serde_json::Value;

const REFERENCE: [&str; 7] = [
    "id",
    "communityGalleryImageId",
    "sharedGalleryImageId",
    "publisher",
    "offer",
    "sku",
    "version",
];

/// The resources in a document, and whether Azure has more pages of them.
pub fn page(document: &Value) -> (&[Value], bool) {
    let more = ["nextLink", "skip_token", "$skipToken"]
        .iter()
        .any(|token| document[token].word("").is_some());
    match ["value", "data"]
        .iter()
        .find_map(|key| document[key].as_array())
    {
        Some(resources) => (resources, more),
        None => (std::slice::from_ref(document), false),
    }
}

pub fn record(resource: &Value, file: Option<&str>) -> Option<Record> {
    let id = resource.word("id")?;
    let body = if resource["properties"].is_object() {
        &resource["properties"]
    } else {
        resource
    };
    let lower = id.to_ascii_lowercase();
    let (scale_set, profile) = match lower
        .split_once("/providers/microsoft.compute/")?
        .1
        .split('/')
        .collect::<Vec<_>>()[..]
    {
        // A bare mention of a scale set, as in a query that projects only ids, would read as one with no plan.
        ["virtualmachinescalesets", _] if body.has("virtualMachineProfile") => {
            (None, &body["virtualMachineProfile"])
        }
        ["virtualmachinescalesets", _, "virtualmachines", _] => {
            (Some(&id[..lower.rfind("/virtualmachines/")?]), body)
        }
        ["virtualmachines", _] => (Some(body.word("virtualMachineScaleSet.id")?), body),
        _ => return None,
    };
    let reference = profile.at("storageProfile.imageReference");
    let plan = &resource["plan"];
    Some(Record {
        id: id.to_owned(),
        scale_set: scale_set.map(str::to_owned),
        size: resource.word("sku.name").map(str::to_owned),
        plan: plan.word("name").map(|name| Plan {
            publisher: plan.spelt("publisher"),
            offer: plan.spelt("product"),
            sku: name.to_owned(),
        }),
        reference: REFERENCE
            .iter()
            .map(|field| ((*field).to_owned(), reference.spelt(field)))
            .filter(|(_, value)| !value.is_empty())
            .collect(),
        zones: resource
            .items("zones")
            .iter()
            .map(|zone| zone.spelt(""))
            .collect(),
        tags: resource["tags"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.clone(), value.spelt("")))
            .collect(),
        file: file.map(str::to_owned),
    })
}
