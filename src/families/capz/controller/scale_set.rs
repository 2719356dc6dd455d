//! What Azure holds for a pool.

use super::purchase_plan::PurchasePlan;
use super::reference::Reference;
use crate::families::capz::kinds::resource;
use crate::model::{Known, Missing, View};

/// Azure's id of what a `spec.providerID` names.
pub fn resource_id(provider_id: &str) -> &str {
    provider_id.trim_start_matches("azure://")
}

/// A scale set's model, or one of its VMs.
#[derive(Clone, Copy)]
pub struct Resource<'w>(pub View<'w>);

impl<'w> Resource<'w> {
    pub fn reference(self) -> Reference {
        Reference::of_resource(self.0)
    }

    pub fn plan(self) -> Known<Option<PurchasePlan<'w>>> {
        Ok(self.0.get(resource::PLAN)?.map(PurchasePlan))
    }

    pub fn has_plan(self) -> Known<bool> {
        Ok(self.plan()?.is_some())
    }

    pub fn size(self) -> Known<Option<&'w str>> {
        self.0.get(resource::SIZE)
    }

    pub fn zones(self) -> Known<Vec<&'w str>> {
        self.0.each(resource::ZONE)
    }
}

/// A scale set, with those of its VMs that are in the input.
#[derive(Clone)]
pub struct ScaleSet<'w> {
    pub model: Resource<'w>,
    pub instances: Vec<Resource<'w>>,
    /// Set if the input has a VM whose scale set is masked.
    pub doubt: Option<Missing>,
}

impl<'w> ScaleSet<'w> {
    /// The VM that a machine's `spec.providerID` names.
    pub fn instance(&self, provider_id: &str) -> Option<Resource<'w>> {
        let id = resource_id(provider_id);
        let is_named = |vm: &Resource| vm.0.uid().is_some_and(|own| own.eq_ignore_ascii_case(id));
        self.instances.iter().copied().find(is_named)
    }
}
