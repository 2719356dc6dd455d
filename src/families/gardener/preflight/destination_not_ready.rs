use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::{Embedded, SHOOTS};
use crate::families::legacy::model::{Json, Kind};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpm/destination-not-ready",
    subjects: SHOOTS,
    evidence: &[crate::families::legacy::kinds::SEED],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(|plan, outcome| plan.before_restore(outcome, check)),
    explanation: Explanation {
        title: "The destination is not ready to take a control plane",
        cause: "It is being deleted, is unhealthy or behind, or runs another gardenlet version than the source; or reconciliations are stopped on one of the seeds.",
        consequence: "The move waits on the constraint ReadyForMigration, with the Shoot's spec frozen.",
        remedy: "Make the destination healthy, and bring both gardenlets to the very same version.",
    },
};

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    let (seed, name) = (plan.destination()?, plan.destination_name()?);
    let is_stopped = |seed: Embedded| {
        seed.annotation("shoot.gardener.cloud/emergency-stop-reconciliations") == "true"
    };
    let conditions = ["GardenletReady", "SeedSystemComponentsHealthy"];
    plan.report_faults(
        conditions.map(|kind| {
            (
                seed.condition(kind).text("status") != "True",
                format!("{kind} is not True on {name}"),
            )
        }),
        outcome,
    )?;
    let version = seed.text("status.gardener.version");
    let faults = [
        (
            seed.has("metadata.deletionTimestamp"),
            format!("The Seed {name} is being deleted"),
        ),
        (
            seed.is_behind(),
            format!("The Seed {name} has changes that are not yet reconciled"),
        ),
        (
            version.is_empty(),
            format!("The Seed {name} reports no gardenlet version"),
        ),
        (
            is_stopped(seed),
            format!("Reconciliations are stopped on {name}"),
        ),
    ];
    plan.report_faults(faults, outcome)?;
    let source = plan.source()?;
    let (from, own) = (
        source.text("metadata.name"),
        source.text("status.gardener.version"),
    );
    let faults = [
        (
            !version.is_empty() && version != own,
            format!("gardenlet is {version} on {name}, but {own} on {from}"),
        ),
        (
            is_stopped(source),
            format!("Reconciliations are stopped on {from}"),
        ),
    ];
    plan.report_faults(faults, outcome)
}
