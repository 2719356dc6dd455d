use super::analysis::Shoot;
use crate::families::gardener::Check;
use crate::families::legacy::model::printable::some_of;
use crate::families::legacy::model::{Json, Kind};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "gardener/shootstate-secret-missing",
    subjects: &[crate::families::legacy::kinds::SHOOT_STATE],
    evidence: &[
        crate::families::legacy::kinds::SHOOT,
        crate::families::legacy::kinds::GARDENER_CLUSTER,
        crate::families::legacy::kinds::SECRET,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "A ShootState lacks a secret that the shoot cannot do without",
        cause: "A certificate authority, the token signing key, the etcd encryption key or another persisted Secret was \
                not saved, or was removed from the ShootState.",
        consequence: "gardenlet generates a new one without a word: nodes or tokens lose trust, or etcd's encrypted data cannot be read.",
        remedy: "Do not restore from this ShootState. Take the entry from an earlier backup, or from the source seed if its Secret is still there.",
    },
};

const ESSENTIAL: [&str; 4] = [
    "ca",
    "ca-client",
    "service-account-key",
    "kube-apiserver-etcd-encryption-key",
];

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    let Some(state) = shoot.final_state() else {
        return outcome.not_applicable();
    };
    shoot.require_unstripped()?;
    let is_saved =
        |field: &str, name: &str| shoot.saved_secrets().any(|entry| entry.text(field) == name);
    let persisted = shoot
        .on_seeds(crate::families::legacy::kinds::SECRET)
        .filter(|secret| secret.label("persist") == Some("true") && shoot.predates_state(secret));
    let unsaved = persisted
        .map(|secret| secret.name.as_str())
        .filter(|name| !is_saved("name", name));
    let missing: Vec<&str> = ESSENTIAL
        .into_iter()
        .filter(|name| !is_saved("labels.name", name))
        .chain(unsaved)
        .collect();
    if !missing.is_empty() {
        let finding = shoot.finding(
            shoot.on_restore(),
            state,
            format!(
                "The ShootState has no entry for the secret {}",
                some_of(&missing, 4)
            ),
        );
        outcome.report(
            finding.differences(
                missing
                    .iter()
                    .map(|name| super::analysis::missing_entry("spec.gardener", name)),
            ),
        );
    }
    Ok(())
}
