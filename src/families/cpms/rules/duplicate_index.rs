//! `cpms/duplicate-index`: two up-to-date masters in one index, of which the operator keeps one.

use crate::families::cpms::controller::{ControlPlane, Replica};
use crate::families::cpms::kinds::{SUBJECTS, WITH_NODES};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Fault, Known, Severity};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/duplicate-index",
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: WITH_NODES,
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "Two up-to-date masters share an index",
            cause: "Usually a master was added by hand, with a name that ends in a number that was \
                    already taken.",
            consequence: "Under RollingUpdate the operator deletes all but the newest, as soon as \
                          that is ready. Under OnDelete it goes Degraded (ExcessUpdatedReplicas) \
                          and replaces nothing.",
            remedy: "Decide which master is to stay, and delete the other Machine yourself.",
        },
    },
    subjects: |plane| plane.each_master(),
    causes: &[Cause {
        id: "newer-twin",
        test: displaced_masters,
    }],
};

fn displaced_masters(plane: &ControlPlane) -> Known<Faults> {
    let indexes = plane.pass.indexes()?.into_values();
    Ok(plane.of_masters(indexes.flatten().map(|master| displaced(plane, master))))
}

fn displaced(plane: &ControlPlane, master: &Replica) -> Known<Option<Fault>> {
    let Some(twin) = plane
        .pass
        .displacer(master, |one| one.is_or_will_be_ready())?
    else {
        return Ok(None);
    };
    let ready = plane.pass.displacer(master, |one| one.is_ready.clone());
    let ready = ready.or_assume(None, "it is a finding either way");

    let (name, index) = (ready.unwrap_or(twin).name(), master.index.clone()?);
    let (summary, timing) = match ready {
        Some(_) => (
            format!("The newer master {name} also has index {index}, and is ready and up to date"),
            "The operator",
        ),
        None => (
            format!("The newer master {name} also has index {index}; one of them is coming up"),
            "Once both are ready, the operator",
        ),
    };
    let outcome = if plane.rolls() {
        "deletes this master and its etcd member"
    } else {
        "goes Degraded (ExcessUpdatedReplicas) and replaces nothing"
    };
    let consequence = if plane.is_active() {
        format!("{timing} {outcome}.")
    } else {
        format!("Once the set is made Active, the operator {outcome}.")
    };
    let masters = plane.pass.judged()?.iter();
    let twins = masters.filter(|other| master.is_twin_of(other) == Ok(true));
    let fault = plane
        .fault(Severity::error_if(ready.is_some()), master.view, summary)
        .related(twins.map(|twin| twin.view))
        .consequence(consequence);
    Ok(Some(fault))
}
