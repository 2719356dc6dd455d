//! `cpms/unknown-field`: a key of a provider spec that decoding drops.

use crate::families::common::machine_api::{CLUSTER_VERSION, machine, release, set};
use crate::families::common::provider_spec::{Spec, table_release};
use crate::families::cpms::controller::{ControlPlane, Master};
use crate::families::cpms::kinds::SUBJECTS;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Fault, Known, Path, Severity};
use serde_json::Value;
use std::collections::BTreeSet;

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/unknown-field",
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: &[CLUSTER_VERSION],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A provider spec has a key that the operator does not know",
            cause: "The key is misspelt, or the cluster is newer than this tool's table of fields.",
            consequence: "The operator drops the key, so an edit made with it does nothing.",
            remedy: "Correct the spelling or remove the key. A corrected key is a real change, \
                     and may start a rollout.",
        },
    },
    subjects: |plane| plane.one(),
    causes: &[
        Cause {
            id: "in-template",
            test: in_template,
        },
        Cause {
            id: "newer-release",
            test: in_a_newer_release,
        },
    ],
};

fn in_template(plane: &ControlPlane) -> Known<Faults> {
    let spec = &plane.pass.desired.template()?.spec;
    if spec.unknown_keys.is_empty() {
        spec.shows_every_key()?;
        return Ok(Faults::none());
    }
    let keys = some_of(spec.unknown_keys.iter().map(Path::to_string), 5);
    let summary = format!("The template has keys that the operator does not know: {keys}");
    let mut fault = plane.fault(Severity::Info, plane.set, summary);
    for key in &spec.unknown_keys {
        let path = plane.set.path_of(set::PROVIDER_SPEC).join(key);
        fault = fault.expecting_at(path, Value::Null);
    }
    Ok(fault.into())
}

fn in_a_newer_release(plane: &ControlPlane) -> Known<Faults> {
    if matches!(release(plane.cluster), Ok(release) if release <= table_release()) {
        return Ok(Faults::none());
    }
    let template = &plane.pass.desired.template()?.spec;
    let observed = &plane.pass.observed;
    let masters = observed.masters.iter();
    let faults: Faults = masters.map(|one| of_master(plane, template, one)).collect();
    Ok(faults.lacking(observed.has_every_master().err()))
}

fn of_master(plane: &ControlPlane, template: &Spec, master: &Master) -> Known<Faults> {
    let spec = master.spec()?;
    let keys = template.unknown_keys.iter().chain(&spec.unknown_keys);
    let differing = |key: &Path| -> Known<Option<Fault>> {
        let wanted = template.written.at(key)?;
        if wanted == spec.written.at(key)? {
            return Ok(None);
        }
        release(plane.cluster)?;
        let path = master.view.path_of(machine::PROVIDER_SPEC).join(key);
        let summary =
            "The master differs from the template in a field that this tool does not know";
        let fault = plane
            .fault(Severity::Warning, master.view, summary)
            .expecting_at(path, wanted.clone())
            .consequence(
                "The cluster is newer than this tool. If its operator knows the field, it replaces \
                 the master.",
            )
            .remedy("Check the set's status.updatedReplicas, and upgrade this tool.");
        Ok(Some(fault))
    };
    let faults: Faults = BTreeSet::from_iter(keys)
        .into_iter()
        .map(differing)
        .collect();
    Ok(faults.lacking(spec.shows_every_key().err()))
}
