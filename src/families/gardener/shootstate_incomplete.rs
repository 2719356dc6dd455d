use super::analysis::{Shoot, is_settled, missing_entry};
use crate::families::gardener::Check;
use crate::families::legacy::model::printable::some_of;
use crate::families::legacy::model::{Json, Kind, Obj};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use serde_json::Value;

pub const RULE: Rule<Check> = Rule {
    id: "gardener/shootstate-incomplete",
    subjects: &[crate::families::legacy::kinds::SHOOT_STATE],
    evidence: &[
        crate::families::legacy::kinds::SHOOT,
        crate::families::legacy::kinds::GARDENER_CLUSTER,
        crate::families::legacy::kinds::INFRASTRUCTURE,
        crate::families::legacy::kinds::CONTROL_PLANE,
        crate::families::legacy::kinds::NETWORK,
        crate::families::legacy::kinds::DNS_RECORD,
        crate::families::legacy::kinds::EXTENSION,
        crate::families::legacy::kinds::CONTAINER_RUNTIME,
        crate::families::legacy::kinds::OPERATING_SYSTEM_CONFIG,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "A ShootState lacks an extension's state, or a resource that one refers to",
        cause: "The migrate step did not save it, or it was removed afterwards.",
        consequence: "gardenlet passes over what is absent, and the extension starts from nothing: it may create again what exists.",
        remedy: "Take the entry from an earlier backup, or from the object on the source seed if that is still there.",
    },
};

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    let Some(state) = shoot.final_state() else {
        return outcome.not_applicable();
    };
    let entries = state.items("spec.extensions");
    let unstripped = shoot.require_unstripped();
    let mut missing: Vec<(&str, String)> = Vec::new();

    let is_saved = |wanted: &&Value| {
        state.items("spec.resources").iter().any(|saved| {
            ["apiVersion", "kind", "name"]
                .iter()
                .all(|key| saved[key] == wanted[key])
        })
    };
    let references = entries
        .iter()
        .flat_map(|entry| entry.items("resources"))
        .map(|resource| &resource["resourceRef"]);
    for reference in references.filter(|reference| unstripped.is_ok() && !is_saved(reference)) {
        missing.push((
            "spec.resources",
            format!("{}/{}", reference.text("kind"), reference.text("name")),
        ));
    }
    let extensions = RULE
        .evidence
        .iter()
        .filter(|kind| !super::SHOOTS.contains(kind))
        .flat_map(|kind| shoot.on_seeds(*kind));
    for object in extensions.filter(|object| is_settled(object) && shoot.predates_state(object)) {
        if (object.has("status.state") || !object.items("status.resources").is_empty())
            && !entries.iter().any(|entry| is_entry_of(entry, object))
        {
            missing.push((
                "spec.extensions",
                format!("{}/{}", object.kind.name(), object.name),
            ));
        }
    }
    let keeps_state = shoot.shoot.is_some_and(|shoot| {
        matches!(
            shoot.text("spec.provider.type"),
            "azure" | "aws" | "gcp" | "openstack"
        )
    });
    let infrastructure = ("spec.extensions", format!("Infrastructure/{}", shoot.name));
    if keeps_state
        && !shoot.pools().is_empty()
        && shoot.saved_infrastructure().is_none()
        && !missing.contains(&infrastructure)
    {
        missing.push(infrastructure);
    }

    if !missing.is_empty() {
        let summary = format!(
            "The ShootState has nothing saved for {}",
            some_of(missing.iter().map(|(_, name)| name), 4)
        );
        outcome.report(
            shoot
                .finding(shoot.on_restore(), state, summary)
                .differences(missing.iter().map(|(list, name)| missing_entry(list, name))),
        );
    }
    unstripped
}

fn is_entry_of(entry: &Value, object: &Obj) -> bool {
    // A ControlPlane with no purpose was saved as `normal`.
    let purpose = |purpose: &str| {
        if purpose == "normal" {
            String::new()
        } else {
            purpose.to_owned()
        }
    };
    entry.text("kind") == object.kind.name()
        && entry.text("name") == object.name
        && purpose(entry.text("purpose")) == purpose(object.text("spec.purpose"))
}
