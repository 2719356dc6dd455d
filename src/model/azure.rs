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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: String,
    /// For an instance, the id of its scale set.
    pub scale_set: Option<String>,
    pub size: Option<String>,
    pub plan: Option<Plan>,
    pub reference: Reference,
    pub zones: Vec<String>,
    pub tags: BTreeMap<String, String>,
    pub file: Option<String>,
}

impl Record {
    pub fn name(&self) -> &str {
        self.id.rsplit('/').next().unwrap_or_default()
    }

    pub fn resource_type(&self) -> &'static str {
        match &self.scale_set {
            None => "Microsoft.Compute/virtualMachineScaleSets",
            Some(_) if self.id.to_lowercase().contains("/virtualmachinescalesets/") => {
                "Microsoft.Compute/virtualMachineScaleSets/virtualMachines"
            }
            Some(_) => "Microsoft.Compute/virtualMachines",
        }
    }
}
