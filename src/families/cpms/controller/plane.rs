//! A stored set with its masters, which is what the rules judge.

use super::assessment::Replica;
use super::desired::Desired;
use super::observed::Observed;
use super::operator;
use super::pass::Pass;
use crate::families::common::machine_api::{control_plane_set, set};
use crate::families::{Faults, Unit};
use crate::model::{
    Assume, Cluster, Effect, Fault, Known, Missing, Patch, Path, Severity, View, meta,
};

/// One cluster's ControlPlaneMachineSet, and what its operator makes of it.
pub struct ControlPlane<'w> {
    pub cluster: &'w Cluster,
    pub set: View<'w>,
    pub pass: Pass<'w>,
    effects: Known<Vec<Effect>>,
}

impl Unit for ControlPlane<'static> {
    type Of<'w> = ControlPlane<'w>;
}

impl<'w> ControlPlane<'w> {
    pub fn of(cluster: &'w Cluster) -> Known<Option<ControlPlane<'w>>> {
        let Some(set) = control_plane_set(cluster)? else {
            return Ok(None);
        };
        Ok(Some(ControlPlane::new(set, Observed::of(cluster, set))))
    }

    /// The control plane of `cluster`, which is its own cluster with the patches in it.
    pub fn after<'a>(
        &self,
        patches: &[Patch],
        cluster: &'a Cluster,
    ) -> Known<Option<ControlPlane<'a>>> {
        let choosing = [set::SELECTOR.pattern(), meta::LABELS.pattern()].map(Path::from);
        let mut ops = patches.iter().flat_map(|patch| &patch.ops);
        if ops.any(|op| choosing.iter().any(|path| op.path.overlaps(path))) {
            return ControlPlane::of(cluster);
        }
        let Some(set) = control_plane_set(cluster)? else {
            return Ok(None);
        };
        let observed = self.pass.observed.again(cluster, set)?;
        Ok(Some(ControlPlane::new(set, observed)))
    }

    fn new(set: View<'w>, observed: Observed<'w>) -> ControlPlane<'w> {
        let cluster = observed.cluster;
        let pass = Pass::new(Desired::of(cluster, set), observed);
        ControlPlane {
            cluster,
            set,
            effects: operator::effects(&pass, Some(set)),
            pass,
        }
    }

    /// What the operator does, if the input shows enough to tell all of it.
    pub fn effects(&self) -> Known<&[Effect]> {
        self.effects.as_deref().map_err(Missing::clone)
    }

    /// What the operator does to a master or for the set. Findings are worded by it.
    pub fn effect_on(&self, object: View) -> Option<&Effect> {
        let effects = self.effects().or_assume(&[], "it only chooses the words");
        effects.iter().find(|effect| effect.is_on(object))
    }

    pub fn is_active(&self) -> bool {
        let is_active = self.pass.desired.is_active.clone();
        is_active.or_assume(true, "an Active set makes every finding graver")
    }

    pub fn rolls(&self) -> bool {
        let rolls = self.pass.desired.rolls.clone();
        rolls.or_assume(true, "RollingUpdate makes every finding graver")
    }

    /// An Inactive set touches no Machine, so whatever is found about it is only worth knowing.
    pub fn fault(&self, severity: Severity, on: View, summary: impl Into<String>) -> Fault {
        let severity = if self.is_active() {
            severity
        } else {
            Severity::Info
        };
        Fault::new(severity, on, summary).related([self.set])
    }

    /// One answer for each master. While some may be missing from the input, the rule cannot pass.
    pub fn of_masters(&self, answers: impl Iterator<Item = Known<Option<Fault>>>) -> Faults {
        let unseen = self.pass.observed.complete.clone().err();
        answers.collect::<Faults>().lacking(unseen)
    }

    /// The same, for a test of each master that the operator gets as far as comparing.
    pub fn judge_masters(
        &self,
        test: impl Fn(&ControlPlane, &Replica) -> Known<Option<Fault>>,
    ) -> Known<Faults> {
        let masters = self.pass.judged()?.iter();
        Ok(self.of_masters(masters.map(|master| test(self, master))))
    }

    /// For a rule on the set.
    pub fn one(&self) -> Known<usize> {
        Ok(1)
    }

    /// For a rule on the masters. With none it still applies, and says what it lacks.
    pub fn each_master(&self) -> Known<usize> {
        Ok(self.pass.observed.masters.len().max(1))
    }
}
