use super::analysis::Shoot;
use crate::families::gardener::Check;
use crate::families::legacy::model::{Cluster, Json, Kind, Obj};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use std::collections::BTreeSet;

pub const RULE: Rule<Check> = Rule {
    id: "gardener/machine-not-persisted",
    subjects: &[
        crate::families::legacy::kinds::MCM_MACHINE,
        crate::families::legacy::kinds::MCM_MACHINE_SET,
    ],
    evidence: &[
        crate::families::legacy::kinds::SHOOT,
        crate::families::legacy::kinds::GARDENER_CLUSTER,
        crate::families::legacy::kinds::MCM_MACHINE_DEPLOYMENT,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "A Machine would be left out of the ShootState",
        cause: "Migrate saves only the Machines that it reaches from a MachineDeployment through a MachineSet, by owner or, \
                with no owner at all, by the label `name`. This one has been detached.",
        consequence: "After the move its VM is deleted as an orphan, without being drained.",
        remedy: "Give the Machine back to its MachineSet, or drain and delete it before the move.",
    },
};

const RESOURCES: &str = "machines.machine.sapcloud.io,machinesets.machine.sapcloud.io,machinedeployments.machine.sapcloud.io";

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    let namespace = shoot.technical_id.as_str();
    outcome.subjects = shoot
        .on_seeds(crate::families::legacy::kinds::MCM_MACHINE)
        .count()
        .max(usize::from(shoot.shoot.is_some()));
    if shoot.is_restoring() {
        return outcome.not_applicable();
    }
    let is_source = |cluster: &&Cluster| {
        cluster.role != Some(crate::families::legacy::model::Role::DestinationSeed)
    };
    let mut holders = shoot
        .seeds
        .iter()
        .copied()
        .filter(is_source)
        .chain(shoot.garden().filter(|garden| garden.role.is_none()));
    if shoot.should_have_machines()
        && !holders.any(|cluster| {
            cluster.is_complete(crate::families::legacy::kinds::MCM_MACHINE, Some(namespace))
        })
    {
        outcome.skip(shoot.lacks_on_seed(
            "the Machines of a shoot with workers are not in the input",
            RESOURCES,
        ));
    }
    for seed in &shoot.seeds {
        let present = |kind| {
            seed.stored_in(kind, namespace)
                .iter()
                .filter(|object| !object.deleting)
        };
        let machines: Vec<&Obj> = present(crate::families::legacy::kinds::MCM_MACHINE)
            .filter(|machine| machine.word("spec.providerID").is_some())
            .collect();
        let is_shown = |kind| {
            !seed.stored_in(kind, namespace).is_empty() && seed.is_complete(kind, Some(namespace))
        };
        let has_parents = is_shown(crate::families::legacy::kinds::MCM_MACHINE_SET)
            && is_shown(crate::families::legacy::kinds::MCM_MACHINE_DEPLOYMENT);
        if !machines.is_empty() && !has_parents {
            outcome.skip(shoot.lacks_on_seed(
                "Machines are in the input without their MachineSets or MachineDeployments",
                RESOURCES,
            ));
            continue;
        }
        let deployments: BTreeSet<&str> =
            present(crate::families::legacy::kinds::MCM_MACHINE_DEPLOYMENT)
                .map(|object| object.name.as_str())
                .collect();
        let saved_sets = present(crate::families::legacy::kinds::MCM_MACHINE_SET)
            .filter_map(|set| Some((set.name.as_str(), parent(set, "MachineDeployment")?)));
        let saved_sets: Vec<(&str, &str)> = saved_sets
            .filter(|(_, deployment)| deployments.contains(deployment))
            .collect();
        for machine in machines {
            let by_label = machine.items("metadata.ownerReferences").is_empty();
            let is_saved = |parent| {
                saved_sets
                    .iter()
                    .any(|(set, deployment)| *set == parent || (by_label && *deployment == parent))
            };
            if !parent(machine, "MachineSet").is_some_and(is_saved) {
                outcome.report(shoot.finding(
                    shoot.on_move(),
                    machine,
                    "The Machine belongs to no MachineSet that migrate saves",
                ));
            }
        }
    }
    Ok(())
}

fn parent<'o>(object: &'o Obj, kind: &str) -> Option<&'o str> {
    match object.items("metadata.ownerReferences") {
        [] => object.label("name"),
        owners => owners
            .iter()
            .find(|owner| owner.text("kind") == kind)?
            .word("name"),
    }
}
