//! `cpms/misplaced-field`: a key of the set that its CRD does not have at that place.

use crate::families::common::machine_api::{
    CLUSTER_VERSION, CONTROL_PLANE_MACHINE_SET, release, set,
};
use crate::families::common::provider_spec::table_release;
use crate::families::cpms::controller::ControlPlane;
use crate::families::cpms::kinds::layout;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Fault, Field, Known, Part, Severity};
use serde_json::Value;

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/misplaced-field",
        run_by: RunBy::Audit,
        subjects: &[CONTROL_PLANE_MACHINE_SET],
        evidence: &[CLUSTER_VERSION],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The ControlPlaneMachineSet has a key at a place where it means nothing",
            cause: "The usual one is spec.template.spec.providerSpec, which is a MachineSet's \
                    path. A ControlPlaneMachineSet has its provider spec one level deeper.",
            consequence: "The API server drops the key, or refuses the manifest under strict \
                          validation. Either way the edit does nothing.",
            remedy: "Move the key to its place, or remove it. A provider spec belongs at \
                     spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value, \
                     and a change there starts a rollout of the masters.",
        },
    },
    subjects: |plane| plane.one(),
    causes: &[Cause {
        id: "misplaced",
        test: misplaced_keys,
    }],
};

/// The keys that the CRD has at each place.
const PLACES: [(Field<Part>, &[&str]); 5] = [
    (
        layout::SPEC,
        &[
            "machineNamePrefix",
            "replicas",
            "selector",
            "state",
            "strategy",
            "template",
        ],
    ),
    (
        layout::TEMPLATES,
        &["machineType", "machines_v1beta1_machine_openshift_io"],
    ),
    (set::TEMPLATE, &["failureDomains", "metadata", "spec"]),
    (
        layout::MACHINE_SPEC,
        &[
            "authoritativeAPI",
            "lifecycleHooks",
            "metadata",
            "providerID",
            "providerSpec",
            "taints",
        ],
    ),
    (layout::PROVIDER, &["value"]),
];

fn misplaced_keys(plane: &ControlPlane) -> Known<Faults> {
    let at_place = |(place, keys): (Field<Part>, &[&str])| -> Known<Faults> {
        let entries = plane.set.entries::<Part>(place)?.into_iter();
        let strange = entries.filter(|(key, _)| !keys.contains(key));
        let fault = |(key, value): (&str, Known<Option<_>>)| {
            Ok(value?.map(|_| misplaced(plane, place, key)))
        };
        Ok(strange.map(fault).collect())
    };
    Ok(PLACES.into_iter().map(at_place).collect())
}

fn misplaced(plane: &ControlPlane, place: Field<Part>, key: &str) -> Fault {
    let path = plane.set.path_of(place).key(key);
    let summary = format!("The key {path} is no field of a ControlPlaneMachineSet");
    let release = release(plane.cluster).or_assume(None, "an older release makes it graver");
    if release > table_release() {
        let summary = format!("{summary}, unless it is newer than this tool");
        let fault = plane.fault(Severity::Info, plane.set, summary);
        return fault.expecting_at(path, Value::Null);
    }
    let fault = plane.fault(Severity::Warning, plane.set, summary);
    let fault = fault.expecting_at(path, Value::Null);
    match PLACES.iter().find(|(_, keys)| keys.contains(&key)) {
        Some((home, _)) if key != "spec" => fault.remedy(format!(
            "Move it to {}.{key}. There it takes effect, and may start a rollout of the masters.",
            home.pattern()
        )),
        _ => fault,
    }
}
