//! What rules ask of an analysed control plane. Where the answer cannot be known, they get the reason.

use super::analysis::{ControlPlane, Master, Template};
use crate::families::legacy::Missing;
use crate::families::legacy::compare::version::Version;
use crate::families::legacy::model::{Finding, Json, Kind, Obj, Object, Severity};
use crate::families::legacy_openshift::{self as openshift, NAMESPACE};
use std::collections::BTreeMap;

const BOOT_IMAGE_IGNORED_FROM: Version = Version(4, 21, 0);

impl<'w> ControlPlane<'w> {
    pub fn node_of(&self, machine: &Object) -> Option<&'w Obj> {
        self.cluster.stored_one(
            crate::families::legacy::kinds::NODE,
            "",
            machine.word("status.nodeRef.name")?,
        )
    }

    pub fn knows_every_node(&self) -> bool {
        !self.nodes.is_empty()
            && self
                .cluster
                .is_complete(crate::families::legacy::kinds::NODE, None)
    }

    /// Whether a conclusion may be drawn from a master's absence.
    pub fn require_every_master(&self) -> Result<(), Missing> {
        match self.cluster.is_complete(crate::families::legacy::kinds::MACHINE, Some(NAMESPACE)) {
            true => Ok(()),
            false => Err(format!(
                "the input may lack some Machines (add: oc get machines.machine.openshift.io -n {NAMESPACE} -o yaml)"
            )
            .into()),
        }
    }

    pub fn require_masters(&self) -> Result<(), Missing> {
        match self.masters.is_empty() {
            false => Ok(()),
            true => Err(format!(
                "no master Machines in the input (add: oc get machines.machine.openshift.io -n {NAMESPACE} -o yaml). \
                 A user-provisioned installation that removes the Machine manifests must remove the \
                 ControlPlaneMachineSet too, or the operator goes Degraded"
            )
            .into()),
        }
    }

    pub fn readable_template(&self) -> Result<&Template, Missing> {
        self.template.as_ref().ok_or_else(|| match self.template_is_withheld() {
            true => format!("the set's template is withheld (add, under the same LABEL: oc get controlplanemachineset cluster -n {NAMESPACE} -o yaml)").into(),
            false => "the operator cannot use the template (see cpms/template-invalid)".into(),
        })
    }

    /// The template, if there is all that it takes to apply it to the masters.
    pub fn usable_template(&self) -> Result<&Template, Missing> {
        self.require_masters()?;
        let template = self.readable_template()?;
        match self.lacks_infrastructure(template) {
            true => Err("the failure domains are defined in the Infrastructure, which is not in the input (add: oc get infrastructure cluster -o yaml)".into()),
            false => Ok(template),
        }
    }

    /// The masters, if the operator reaches a verdict on them.
    pub fn judged(&self) -> Result<&[Master], Missing> {
        self.usable_template()?;
        if !self.halts.is_empty() {
            return Err("the operator halts before its verdict (see cpms/template-invalid)".into());
        }
        match self.masters.iter().any(|master| master.unusable.is_some()) {
            true => Err("the operator halts before its verdict (see cpms/unusable-machine)".into()),
            false => Ok(&self.masters),
        }
    }

    pub fn by_index(&self) -> Result<BTreeMap<i32, Vec<&Master>>, Missing> {
        let mut indexes: BTreeMap<i32, Vec<&Master>> = BTreeMap::new();
        for master in self.judged()? {
            let index = master
                .index
                .filter(|_| !master.ambiguous)
                .ok_or("a master's index is ambiguous (see cpms/unusable-machine)")?;
            indexes.entry(index).or_default().push(master);
        }
        Ok(indexes)
    }

    /// In each index, all but the newest of the masters that are ready, up to date and staying.
    pub fn surplus(&self) -> Result<Vec<&Master>, Missing> {
        let mut surplus = Vec::new();
        for mut masters in self.by_index()?.into_values() {
            masters
                .retain(|master| master.ready && !master.needs_update() && !master.object.deleting);
            masters.sort_by_key(|master| master.object.created());
            masters.pop();
            surplus.extend(masters);
        }
        Ok(surplus)
    }

    pub fn ignores_boot_image(&self) -> bool {
        self.release
            .is_none_or(|release| release >= BOOT_IMAGE_IGNORED_FROM)
    }

    pub fn is_active(&self) -> bool {
        openshift::is_active(&self.set)
    }

    pub fn rolls(&self) -> bool {
        self.set.text("spec.strategy.type") != "OnDelete"
    }

    /// An Inactive set touches no Machine, so whatever is found about it is only worth knowing.
    pub fn finding(&self, severity: Severity, object: &Obj, summary: impl Into<String>) -> Finding {
        Finding::new(
            if self.is_active() {
                severity
            } else {
                Severity::Info
            },
            object,
            summary,
        )
        .related([&self.set])
    }
}
