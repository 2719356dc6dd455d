use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::SHOOTS;
use crate::families::legacy::model::{Json, Kind, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpm/backup-not-configured",
    subjects: SHOOTS,
    evidence: &[crate::families::legacy::kinds::SEED],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(|plan, outcome| plan.before_restore(outcome, check)),
    explanation: Explanation {
        title: "One of the two seeds has no backup",
        cause: "etcd moves through the seeds' backup stores, so both need `spec.backup`. They may use different providers.",
        consequence: "Admission refuses the binding.",
        remedy: "Configure a backup on the seed, or choose another destination.",
    },
};

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    for seed in [plan.source(), plan.destination()] {
        match seed {
            Ok(seed) if !seed.has("spec.backup") => {
                outcome.report(plan.finding(
                    Severity::Error,
                    Some(seed),
                    format!("The Seed {} has no spec.backup", seed.text("metadata.name")),
                )?);
            }
            Ok(_) => {}
            Err(missing) => outcome.skip(missing),
        }
    }
    Ok(())
}
