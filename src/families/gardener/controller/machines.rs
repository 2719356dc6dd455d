//! Which Machines migrate saves, and which a ShootState holds.

use super::saved::state_of;
use crate::families::gardener::kinds::{
    MACHINE_DEPLOYMENT, MACHINE_SET, WORKER, machine, machine_state, reference, saved, shoot_state,
};
use crate::model::{Kind, Known, View, known};

/// The MachineSets and MachineDeployments of one shoot on one seed.
pub struct Owners<'w> {
    pub sets: Vec<View<'w>>,
    pub deployments: Vec<View<'w>>,
}

impl Owners<'_> {
    /// Whether migrate reaches the Machine from a MachineDeployment.
    pub fn save(&self, object: View) -> Known<bool> {
        let Some(name) = parent(object, MACHINE_SET)? else {
            return Ok(false);
        };
        let by_label = object.each(machine::OWNERS)?.is_empty();
        let sets = self
            .sets
            .iter()
            .filter(|set| by_label || set.name() == name);
        known::any(sets.map(|set| {
            let Some(deployment) = parent(*set, MACHINE_DEPLOYMENT)? else {
                return Ok(false);
            };
            let exists = self.deployments.iter().any(|own| own.name() == deployment);
            Ok(exists && (set.name() == name || deployment == name))
        }))
    }
}

/// The name of its owner of a kind or, with no owner at all, its label `name`.
pub fn parent(object: View<'_>, kind: Kind) -> Known<Option<&str>> {
    if object.each(machine::OWNERS)?.is_empty() {
        return object.label("name");
    }
    owner(object, kind)
}

/// The name of its owner of a kind.
pub fn owner(object: View<'_>, kind: Kind) -> Known<Option<&str>> {
    let entry = object.entry(machine::OWNERS, reference::KIND, kind.name())?;
    known::first(entry, |entry| entry.get(reference::NAME))
}

pub fn has_vm(object: View) -> Known<bool> {
    Ok(object.get(machine::PROVIDER_ID)?.is_some())
}

/// The names of the Machines in a ShootState. Nothing, if its machine state does not decode.
pub fn saved_names(state: View<'_>) -> Known<Option<Vec<&str>>> {
    let entry = state.entry(shoot_state::ENTRIES, saved::TYPE, "machine-state")?;
    if let Some(entry) = entry
        && let Some(packed) = entry.get(saved::PACKED_MACHINES)?
    {
        if !packed.value.is_object() {
            return Ok(None);
        }
        return entry
            .require(saved::MACHINES)?
            .each(machine_state::NAMES)
            .map(Some);
    }
    // Before Gardener v1.82 the Worker's entry held it.
    match state_of(state, WORKER.name())? {
        Some(worker) => worker.each(machine_state::NAMES).map(Some),
        None => Ok(Some(Vec::new())),
    }
}
