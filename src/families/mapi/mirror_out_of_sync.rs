use crate::families::legacy::model::{Cluster, Finding, Json, Kind, Obj, Severity};
use crate::families::legacy::{Decided, Explanation, Missing, Outcome, PLAIN_SIDES, Rule};
use crate::families::mapi::Check;

pub const RULE: Rule<Check> = Rule {
    id: "mapi/mirror-out-of-sync",
    subjects: &[
        crate::families::legacy::kinds::MACHINE,
        crate::families::legacy::kinds::MACHINE_SET,
    ],
    evidence: &[
        crate::families::legacy::kinds::CAPI_MACHINE,
        crate::families::legacy::kinds::CAPI_MACHINE_SET,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Cluster(check),
    explanation: Explanation {
        title: "A Machine or MachineSet is out of step with its Cluster API twin",
        cause: "With the feature gate MachineAPIMigration, a controller mirrors each object into `openshift-cluster-api`. \
                It could not convert this one, or has not mirrored its last change.",
        consequence: "The twin is stale or missing, and a migration between the two APIs would hang.",
        remedy: "Correct the field that the condition names, on the authoritative object. The controller overwrites the mirror.",
    },
};

const TWINS: &str = "openshift-cluster-api";

fn check(cluster: &Cluster, outcome: &mut Outcome) -> Decided {
    outcome.subjects = 0;
    let has_condition = memchr::memmem::Finder::new("Synchronized");
    for (kind, twin_kind) in [
        (
            crate::families::legacy::kinds::MACHINE,
            crate::families::legacy::kinds::CAPI_MACHINE,
        ),
        (
            crate::families::legacy::kinds::MACHINE_SET,
            crate::families::legacy::kinds::CAPI_MACHINE_SET,
        ),
    ] {
        // The search spares building a tree for each of thousands of Machines that are not mirrored.
        let mirrored = cluster
            .stored(kind)
            .iter()
            .filter(|object| has_condition.find(object.packed().bytes()).is_some());
        for object in
            mirrored.filter(|object| !object.deleting && cluster.in_scope(&object.namespace))
        {
            if object.word("status.authoritativeAPI").is_some()
                && !object.value().condition("Synchronized").is_null()
            {
                outcome.subjects += 1;
                match judge(object, cluster.stored_one(twin_kind, TWINS, &object.name)) {
                    Ok(finding) => finding
                        .into_iter()
                        .for_each(|finding| outcome.report(finding)),
                    Err(missing) => outcome.skip(missing),
                }
            }
        }
    }
    Ok(())
}

fn judge(object: &Obj, twin: Option<&Obj>) -> Result<Option<Finding>, Missing> {
    let condition = object.value().condition("Synchronized");
    let (acts, should_act) = (
        object.text("status.authoritativeAPI"),
        object.word("spec.authoritativeAPI").unwrap_or("MachineAPI"),
    );
    let failed = |severity| {
        Finding::new(
            severity,
            object,
            format!("It is not mirrored: {}", condition.text("message")),
        )
        .related(twin)
    };
    let owned_by_set = object
        .items("metadata.ownerReferences")
        .iter()
        .any(|owner| owner.text("kind") == "ControlPlaneMachineSet");
    Ok(match condition.text("status") {
        "False" if acts != should_act => Some(
            failed(Severity::Error).consequence("The migration that was asked for never starts."),
        ),
        "False"
            if acts == "ClusterAPI"
                && condition.text("reason").starts_with("FailedToConvertMAPI") =>
        {
            Some(failed(Severity::Error).consequence(
                "The Machine API is paused and the twin was never made: nothing manages it.",
            ))
        }
        "False" if !owned_by_set => Some(failed(Severity::Warning)),
        "True" if acts != "Migrating" => {
            let missing = || {
                format!(
                    "a Cluster API twin is not in the input (add: oc get machines.cluster.x-k8s.io,machinesets.cluster.x-k8s.io -n {TWINS} -o yaml)"
                )
            };
            let authority = if acts == "ClusterAPI" {
                twin.ok_or_else(missing)?
            } else {
                object
            };
            let generation = authority.at("metadata.generation");
            (object.at("status.synchronizedGeneration") != generation).then(|| {
                Finding::new(Severity::Warning, object, "Its last change is not mirrored")
                    .expecting("status.synchronizedGeneration", generation.clone())
                    .related(twin)
                    .remedy(
                        "Look again in a minute. If it lasts, the sync controller in openshift-cluster-api is down.",
                    )
            })
        }
        _ => None,
    })
}
