use super::analysis::{Shoot, missing_entry};
use crate::families::gardener::Check;
use crate::families::legacy::model::printable::{count, some_of};
use crate::families::legacy::model::{Json, Kind, Obj, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use serde_json::Value;
use std::collections::BTreeSet;

pub const RULE: Rule<Check> = Rule {
    id: "gardener/machine-state-incomplete",
    subjects: &[crate::families::legacy::kinds::SHOOT_STATE],
    evidence: &[
        crate::families::legacy::kinds::SHOOT,
        crate::families::legacy::kinds::GARDENER_CLUSTER,
        crate::families::legacy::kinds::MCM_MACHINE,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "A ShootState does not hold the shoot's machines",
        cause: "Its machine state does not decode, was overwritten with nothing, or misses a Machine that existed.",
        consequence: "A VM with no Machine is deleted on the destination as an orphan, without being drained.",
        remedy: "Take the `machine-state` entry from an earlier backup before the restore goes on.",
    },
};

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    let Some(state) = shoot.final_state() else {
        return outcome.not_applicable();
    };
    let whole = |summary| {
        shoot
            .finding(shoot.on_restore(), state, summary)
            .differences([missing_entry("spec.gardener", "machine-state")])
    };
    let entry = state
        .items("spec.gardener")
        .iter()
        .position(|entry| entry.text("type") == "machine-state");
    if entry
        .is_some_and(|index| state.is_masked(format!("spec.gardener[{index}].data.state").as_str()))
    {
        return Err("the machine state is masked, or past the size limit".into());
    }
    let Some(saved) = saved_machines(state, entry) else {
        outcome.report(
            whole("The machine state does not decode").consequence("The Worker's restore fails."),
        );
        return Ok(());
    };
    if saved.is_empty() {
        shoot.require_unstripped()?;
        shoot.shoot.ok_or("the ShootState holds no machine, and only the Shoot can tell whether it should (add: kubectl get shoots -A -o yaml)")?;
        if shoot.should_have_machines() {
            outcome.report(whole(
                "The ShootState holds no machine, though the shoot has workers and is awake",
            ));
        }
    }
    let is_lost = |machine: &&Obj| {
        machine.word("spec.providerID").is_some()
            && shoot.predates_state(machine)
            && !saved.contains(machine.name.as_str())
    };
    let lost: Vec<&Obj> = shoot
        .on_seeds(crate::families::legacy::kinds::MCM_MACHINE)
        .filter(is_lost)
        .collect();
    if !lost.is_empty() {
        let summary = format!(
            "The machine state lacks {}: {}",
            count(lost.len(), "Machine"),
            some_of(lost.iter().map(|machine| &machine.name), 3)
        );
        let differences = lost
            .iter()
            .map(|machine| missing_entry("spec.gardener.machine-state", &machine.name));
        outcome.report(
            shoot
                .finding(Severity::Warning, state, summary)
                .differences(differences)
                .related(lost.iter().copied()),
        );
    }
    Ok(())
}

/// The packed state was unpacked at the door; if it is still text, that failed. Before v1.82 the Worker's entry held it.
fn saved_machines(state: &Obj, entry: Option<usize>) -> Option<BTreeSet<&str>> {
    let packed = entry.map_or(&Value::Null, |index| {
        state.items("spec.gardener")[index].at("data.state")
    });
    let worker = state
        .items("spec.extensions")
        .iter()
        .find(|entry| entry.text("kind") == "Worker")
        .map_or(&Value::Null, |entry| &entry["state"]);
    let machines = if packed.is_null() {
        worker
    } else {
        packed.is_object().then_some(packed)?
    };
    let deployments = machines["machineDeployments"]
        .as_object()
        .into_iter()
        .flatten();
    Some(
        deployments
            .flat_map(|(_, deployment)| deployment.words("machines", "metadata.name"))
            .collect(),
    )
}
