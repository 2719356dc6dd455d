//! `mapi/mirror-out-of-sync`: a Machine or MachineSet is out of step with its Cluster API twin.

use crate::families::common::machine_api::{MACHINE, MACHINE_SET, explained};
use crate::families::mapi::controller::mirror::{Lapse, Mirror, Mirrors};
use crate::families::mapi::kinds::{CAPI_MACHINE, CAPI_MACHINE_SET, authority};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Fault, Known};

pub const RULE: Rule<Mirrors> = Rule {
    info: RuleInfo {
        id: "mapi/mirror-out-of-sync",
        run_by: RunBy::Audit,
        subjects: &[MACHINE, MACHINE_SET],
        evidence: &[CAPI_MACHINE, CAPI_MACHINE_SET],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A Machine or MachineSet is out of step with its Cluster API twin",
            cause: "With the feature gate MachineAPIMigration, a controller keeps a twin of each \
                    Machine and MachineSet in `openshift-cluster-api`. It could not convert this \
                    one, or has not mirrored its last change.",
            consequence: "The twin is stale or missing, and a migration between the two APIs would \
                          hang.",
            remedy: "Correct the field that the condition Synchronized complains of, in the API \
                     that `status.authoritativeAPI` names. An edit of the other object is \
                     overwritten.",
        },
    },
    subjects: |mirrors| Ok(mirrors.0.len()),
    causes: &[
        Cause {
            id: "migration-blocked",
            test: |mirrors| lapsed(mirrors, |lapse| lapse == Lapse::MigrationBlocked),
        },
        Cause {
            id: "unmanaged",
            test: |mirrors| lapsed(mirrors, |lapse| lapse == Lapse::Unmanaged),
        },
        Cause {
            id: "failing",
            test: |mirrors| lapsed(mirrors, |lapse| lapse == Lapse::Failing),
        },
        Cause {
            id: "behind",
            test: |mirrors| lapsed(mirrors, |lapse| matches!(lapse, Lapse::Behind(_))),
        },
    ],
};

fn lapsed(mirrors: &Mirrors, is_meant: fn(Lapse) -> bool) -> Known<Faults> {
    let judge = |mirror: &Known<Mirror>| -> Known<Option<Fault>> {
        let mirror = mirror.as_ref().map_err(Clone::clone)?;
        let lapse = mirror.lapse()?.filter(|lapse| is_meant(*lapse));
        Ok(lapse.map(|lapse| fault(mirror, lapse).related(mirror.twin.clone())))
    };
    Ok(mirrors.0.iter().map(judge).collect())
}

fn fault(mirror: &Mirror, lapse: Lapse) -> Fault {
    let object = mirror.object;
    let message = mirror.condition.get(explained::MESSAGE);
    let mut summary =
        "The object cannot be copied between the Machine API and Cluster API".to_owned();
    if let Some(message) = message.or_assume(None, "it is only quoted") {
        summary += &format!(": {message}");
    }
    match lapse {
        Lapse::MigrationBlocked => Fault::error(object, summary)
            .consequence("The migration that `spec.authoritativeAPI` asks for never starts."),
        Lapse::Unmanaged => Fault::error(object, summary).consequence(
            "The Machine API has stopped acting on it, and its Cluster API twin was never made: \
             nothing manages it.",
        ),
        Lapse::Failing => Fault::warning(object, summary),
        Lapse::Behind(generation) => Fault::warning(
            object,
            "The object's last change has not reached its twin in the other API",
        )
        .expecting(object, authority::MIRRORED_GENERATION, generation)
        .remedy(
            "Look again in a minute. If it lasts, check the pods in the namespace \
                 openshift-cluster-api: the sync controller is down.",
        ),
    }
}
