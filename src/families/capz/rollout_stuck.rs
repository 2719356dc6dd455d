use super::analysis::ROLLING_UPDATE;
use super::{Pool, churn};
use crate::families::capz::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::printable::count;
use crate::families::legacy::model::{Finding, Fix, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "capz/rollout-stuck",
    subjects: super::POOLS,
    evidence: super::EVIDENCE,
    sides: crate::families::PLAIN_SIDES,
    strategies: &["allow-one-unavailable"],
    check: Check::Pool(check),
    explanation: Explanation {
        title: "A pool has outdated machines, and is not replacing them",
        cause: "Something holds the pool (a pause, an autoscaler, a feature gate), its strategy lets no machine go, or the pool or a machine has failed.",
        consequence: "The old nodes stay until somebody acts.",
        remedy: "Lift the hold or mend the failure. If the strategy is the only cause, let one machine be unavailable.",
    },
};

fn check(pool: &Pool, outcome: &mut Outcome) -> Decided {
    let stale = pool.rolling()?;
    if stale.is_empty() || !pool.is_stuck() {
        return Ok(());
    }
    let causes = [
        pool.hold,
        pool.is_stalled_by_strategy()
            .then_some("the strategy lets no machine go"),
        pool.has_failure()
            .then_some("the pool or a machine has failed"),
    ];
    let causes: Vec<&str> = causes.into_iter().flatten().collect();
    let summary = format!(
        "The rollout is stuck with {}: {}",
        count(stale.len(), "outdated machine"),
        causes.join(", and ")
    );
    let fix = (causes.len() == 1 && pool.is_stalled_by_strategy()).then(|| Fix {
        disruptive: true,
        lasting: Some("the nodes that were replaced do not come back"),
        ..Fix::new(
            "allow-one-unavailable",
            format!("Set maxUnavailable to 1. {}", churn::GITOPS),
            "CAPZ drains and replaces the outdated machines, one at a time.",
            [patch::set(
                pool.object,
                Path::from(ROLLING_UPDATE).key("maxUnavailable"),
                1,
            )],
        )
    });
    outcome.report(
        Finding::new(Severity::Warning, pool.object, summary)
            .related(stale)
            .fixes(fix),
    );
    Ok(())
}
