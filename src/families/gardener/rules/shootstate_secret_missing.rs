//! A final ShootState must hold the secrets that cannot be made anew.

use crate::families::common::kubernetes::SECRET;
use crate::families::gardener::controller::saved::{self, has_secret, missing_entry};
use crate::families::gardener::kinds::{self, CLUSTER, SHOOT, SHOOT_STATE};
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Known, View, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/shootstate-secret-missing",
        run_by: RunBy::AuditAndPreflight,
        subjects: &[SHOOT_STATE],
        evidence: &[SHOOT, CLUSTER, SECRET],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A ShootState lacks a secret that the shoot cannot do without",
            cause: "A certificate authority, the token signing key, the etcd encryption key or \
                    another persisted Secret was not saved, or was removed from the ShootState.",
            consequence: "The restore generates a new secret without a word: nodes or tokens are \
                          no longer trusted, or etcd's encrypted data cannot be read.",
            remedy: "Do not restore from this ShootState. Take the entry from an earlier backup, \
                     or from the source seed if its Secret is still there.",
        },
    },
    subjects: saved::final_states,
    causes: &[
        Cause {
            id: "essential-secret",
            test: essential,
        },
        Cause {
            id: "persisted-secret",
            test: persisted,
        },
    ],
};

const ESSENTIAL: [&str; 4] = [
    "ca",
    "ca-client",
    "service-account-key",
    "kube-apiserver-etcd-encryption-key",
];

fn essential(shoot: &Shoot) -> Known<Faults> {
    let state = saved::unstripped(saved::required(shoot)?)?;
    let lacking = ESSENTIAL.map(|name| {
        let is_saved = has_secret(state, |entry| entry.is(kinds::saved::STABLE_NAME, name))?;
        Ok((!is_saved).then_some(name))
    });
    Ok(report(shoot, state, lacking))
}

fn persisted(shoot: &Shoot) -> Known<Faults> {
    let state = saved::unstripped(saved::required(shoot)?)?;
    let secrets = shoot
        .on_seeds(SECRET)
        .or_assume_all("Secrets are optional evidence");
    let lacking = secrets.into_iter().map(|secret| {
        let is_saved = has_secret(state, |entry| entry.is(kinds::saved::NAME, secret.name()));
        let is_lost = known::all([
            secret.label("persist").map(|label| label == Some("true")),
            saved::predates(secret, state),
            known::not(is_saved),
        ])?;
        Ok(is_lost.then_some(secret.name()))
    });
    Ok(report(shoot, state, lacking))
}

fn report<'w>(
    shoot: &Shoot,
    state: View,
    lacking: impl IntoIterator<Item = Known<Option<&'w str>>>,
) -> Faults {
    let (names, doubts) = known::partition(lacking);
    let faults = Faults::when(!names.is_empty(), || {
        let summary = format!(
            "The ShootState has no entry for the secret {}",
            some_of(&names, 4)
        );
        let entries = names
            .iter()
            .map(|name| missing_entry("spec.gardener", name));
        shoot
            .fault(shoot.on_restore(), state, summary)
            .differences(entries)
    });
    faults.lacking(doubts)
}
