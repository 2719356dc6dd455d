use super::analysis::ControlPlane;
use crate::families::cpms::Check;
use crate::families::legacy::model::{Json, Kind, Obj, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use crate::families::legacy_openshift::at_home;
use std::sync::Arc;

pub const RULE: Rule<Check> = Rule {
    id: "cpms/unmanaged-master",
    subjects: super::SUBJECTS,
    evidence: &[crate::families::legacy::kinds::NODE],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "A control plane Node or Machine is outside the set",
        cause: "A control plane Node has no Machine that the set's selector matches, or a master's labels miss the selector.",
        consequence: "The operator goes Degraded (UnmanagedNodes) and replaces nothing.",
        remedy: "Give the Machine the labels of the selector, create the Node's Machine, or remove a Node that is left over.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    let is_stray = |machine: &&Obj| {
        machine.is_master()
            && !plane
                .masters
                .iter()
                .any(|master| Arc::ptr_eq(&master.object, machine))
    };
    let strays: Vec<&Obj> = at_home(plane.cluster, crate::families::legacy::kinds::MACHINE)
        .filter(is_stray)
        .collect();
    let selecting = plane
        .set
        .at("spec.selector.matchLabels")
        .as_object()
        .into_iter()
        .flatten();
    let is_masked = |key: &str| {
        strays
            .iter()
            .any(|stray| stray.is_masked(Path::from("metadata.labels").key(key)))
    };
    if plane.set.is_masked("spec.selector") || selecting.into_iter().any(|(key, _)| is_masked(key))
    {
        return Err("the selector or the masters' labels are masked".into());
    }
    for stray in &strays {
        outcome.report(plane.finding(
            Severity::Error,
            stray,
            "The Machine is a master, but the set's selector does not match it",
        ));
    }
    if strays.is_empty() {
        plane.require_masters()?;
    }
    if !plane.installed && !strays.iter().any(|stray| stray.has("status.nodeRef")) {
        return Ok(());
    }
    plane.require_every_master()?;
    for node in &plane.nodes {
        if !plane
            .masters
            .iter()
            .any(|master| master.object.text("status.nodeRef.name") == node.name)
        {
            outcome.report(plane.finding(
                Severity::Error,
                node,
                "The control plane Node belongs to no master of the set",
            ));
        }
    }
    match plane.knows_every_node() {
        true => Ok(()),
        false => Err(
            "the control plane's Nodes are not all in the input (add: oc get nodes -o yaml)".into(),
        ),
    }
}
