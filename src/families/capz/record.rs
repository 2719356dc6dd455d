//! Azure's own record of a scale set or a VM, cut down to what rules read.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// `id`, `communityGalleryImageId`, `sharedGalleryImageId`, `publisher`, `offer`, `sku` and `version`, where set.
pub type Reference = BTreeMap<String, String>;

/// A marketplace purchase plan, in CAPZ's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub publisher: String,
    pub offer: String,
    pub sku: String,
}

impl Plan {
    pub fn is(&self, other: &Plan) -> bool {
        let same = |a: &str, b: &str| a.eq_ignore_ascii_case(b);
        same(&self.publisher, &other.publisher)
            && same(&self.offer, &other.offer)
            && same(&self.sku, &other.sku)
    }
}

pub struct Record {
    pub id: String,
    /// For an instance, the id of its scale set.
    pub scale_set: Option<String>,
    pub size: Option<String>,
    pub plan: Option<Plan>,
    pub reference: Reference,
    pub zones: Vec<String>,
    pub tags: BTreeMap<String, String>,
    pub object: crate::model::Obj,
}

impl Record {
    pub fn name(&self) -> &str {
        self.id.rsplit('/').next().unwrap_or_default()
    }

    pub fn of(object: &crate::model::Obj) -> Option<std::sync::Arc<Record>> {
        let value = object.to_value();
        Some(std::sync::Arc::new(Record {
            id: object.uid.clone()?,
            scale_set: value["virtualMachineScaleSet"]["id"]
                .as_str()
                .map(str::to_owned),
            size: value["sku"]["name"].as_str().map(str::to_owned),
            plan: serde_json::from_value(value["plan"].clone()).ok()?,
            reference: serde_json::from_value(value["imageReference"].clone()).ok()?,
            zones: serde_json::from_value(value["zones"].clone()).ok()?,
            tags: serde_json::from_value(value["tags"].clone()).ok()?,
            object: object.clone(),
        }))
    }
}
