use super::analysis::ControlPlane;
use super::provider_spec::table_release;
use crate::families::cpms::Check;
use crate::families::legacy::model::printable::some_of;
use crate::families::legacy::model::{Json, Kind, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use crate::families::legacy_openshift::{SPEC, TEMPLATE_SPEC};
use serde_json::Value;
use std::collections::BTreeSet;

pub const RULE: Rule<Check> = Rule {
    id: "cpms/unknown-field",
    subjects: super::SUBJECTS,
    evidence: &[
        crate::families::legacy::kinds::OPEN_SHIFT_INFRASTRUCTURE,
        crate::families::legacy::kinds::CLUSTER_VERSION,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "A provider spec has a key that the operator does not know",
        cause: "The operator drops unknown keys when it decodes a provider spec. The key is misspelt, or the cluster is \
                newer than this tool's table of fields.",
        consequence: "The operator drops the key, so an edit made with it does nothing.",
        remedy: "Correct the spelling or remove the key. A corrected key is a real change, and may start a rollout.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    let template = plane.readable_template()?;
    let unknown = &template.decoded.unknown_keys;
    if !unknown.is_empty() {
        let summary = format!(
            "The template has keys that the operator does not know: {}",
            some_of(unknown.iter().map(Path::to_string), 5)
        );
        let finding = plane.finding(Severity::Info, &plane.set, summary);
        outcome.report(unknown.iter().fold(finding, |finding, key| {
            finding.expecting(Path::from(TEMPLATE_SPEC).join(key), Value::Null)
        }));
    }
    if plane.release <= table_release() {
        return Ok(());
    }
    for (master, decoded) in plane
        .masters
        .iter()
        .filter_map(|master| Some((master, master.decoded.as_ref()?)))
    {
        for key in unknown
            .iter()
            .chain(&decoded.unknown_keys)
            .collect::<BTreeSet<_>>()
        {
            let wanted = key.read(plane.set.at(TEMPLATE_SPEC));
            if master.cannot_be_compared(template, key) {
                outcome.skip_masked([key]);
            } else if wanted != key.read(&master.written) {
                let finding = plane.finding(
                    Severity::Warning,
                    &master.object,
                    "The master differs from the template in a field that this tool does not know",
                );
                outcome.report(
                    finding
                        .expecting(Path::from(SPEC).join(key), wanted.clone())
                        .consequence("The cluster is newer than this tool. If its operator knows the field, it replaces the master.")
                        .remedy("Check the set's status.updatedReplicas, and upgrade this tool."),
                );
            }
        }
    }
    Ok(())
}
