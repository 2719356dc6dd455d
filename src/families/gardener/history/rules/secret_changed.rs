//! A move must keep a shoot's persisted secrets. Only their names and labels are read.

use super::subjects::moved;
use crate::families::common::kubernetes::SECRET;
use crate::families::gardener::history::journey::Journey;
use crate::families::gardener::history::kinds::secret_labels;
use crate::families::gardener::history::stand::Stand;
use crate::families::gardener::kinds::{SHOOT_STATE, SHOOTS, saved, shoot_state};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Era, Fault, Field, Known, Need, Part, Severity, Text, View, known, meta};
use std::collections::BTreeMap;

pub const RULE: Rule<Journey> = Rule {
    info: RuleInfo {
        id: "moved/secret-changed",
        run_by: RunBy::Diff,
        subjects: SHOOTS,
        evidence: &[SECRET, SHOOT_STATE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A moved shoot has another certificate authority, key or password than before",
            cause: "The secret was not in the ShootState, so the restore made a new one. No \
                    rotation was started.",
            consequence: "Whoever holds the old one is locked out. With a new certificate \
                          authority or signing key, nodes, kubeconfigs and tokens are not trusted. \
                          With a new encryption key, etcd's encrypted data cannot be read.",
            remedy: "Put the old secret back from a backup of the ShootState or of the source \
                     seed. Otherwise hand out the new one to all who need it.",
        },
    },
    subjects: moved,
    causes: &[
        Cause {
            id: "essential-secret",
            test: |journey| changed(journey, Severity::Error),
        },
        Cause {
            id: "other-secret",
            test: |journey| changed(journey, Severity::Warning),
        },
    ],
};

const NO_SECRETS: Need = Need {
    what: "the metadata of the shoot's persisted Secrets is not in the input",
    how: "Read the seed live or with `kubectl drift collect --secret-metadata`, as a user who may \
          list Secrets. For OLD, the ShootState will do.",
};
const NONE_IN_COMMON: Need = Need {
    what: "the two sides have no persisted secret with the same label `name`",
    ..NO_SECRETS
};

/// A Secret, or its entry in a ShootState.
struct Secret<'w> {
    name: Known<&'w str>,
    labels: Known<Option<View<'w>>>,
}

/// By the label `name`, which stays the same through rotations.
type Secrets<'w> = BTreeMap<&'w str, Vec<Secret<'w>>>;

impl<'w> Secret<'w> {
    fn label(&self, field: Field<Text>) -> Known<Option<&'w str>> {
        known::first(self.labels.clone()?, |labels| labels.get(field))
    }

    /// In seconds since 1970. One that is not set is the earliest.
    fn time(&self, field: Field<Text>) -> Known<Option<i64>> {
        Ok(self.label(field)?.and_then(|text| text.parse().ok()))
    }

    fn is(&self, other: &Secret) -> Known<bool> {
        let has_same = |field| Ok(self.label(field)? == other.label(field)?);
        known::all([
            self.name
                .clone()
                .and_then(|name| Ok(name == other.name.clone()?)),
            has_same(secret_labels::ISSUED),
            has_same(secret_labels::CONFIG),
        ])
    }
}

fn severity_of(name: &str) -> Severity {
    let keys = [
        "ca",
        "service-account-key",
        "kube-apiserver-etcd-encryption-key",
    ];
    Severity::error_if(keys.contains(&name) || name.starts_with("ca-"))
}

fn changed(journey: &Journey, severity: Severity) -> Known<Faults> {
    let (old, new) = (secrets(journey, Era::Old)?, secrets(journey, Era::New)?);
    let shoot = &journey.sides.new.shoot;
    if !old.keys().any(|name| new.contains_key(name)) {
        return Err(NONE_IN_COMMON.of(shoot.title()));
    }
    let judged = old.iter().filter(|(name, _)| severity_of(name) == severity);
    let (names, doubts) = known::partition(judged.map(|(name, earlier)| {
        let Some(later) = new.get(name) else {
            return Ok(None);
        };
        Ok(is_made_anew(earlier, later)?.then_some(*name))
    }));
    let object = shoot.object()?;
    let faults = Faults::when(!names.is_empty(), || {
        let summary = format!(
            "The secret {} was made anew, and no rotation was started",
            some_of(&names, 6)
        );
        let mut related = journey.sides.new.objects(SECRET);
        related.retain(|own| matches!(own.label("name"), Ok(Some(name)) if names.contains(&name)));
        Fault::new(severity, object, summary).related(related)
    });
    Ok(faults.lacking(doubts))
}

fn is_made_anew(earlier: &[Secret], later: &[Secret]) -> Known<bool> {
    let Some(mut last) = earlier.first() else {
        return Ok(false);
    };
    for other in &earlier[1..] {
        if other.time(secret_labels::ISSUED)? > last.time(secret_labels::ISSUED)? {
            last = other;
        }
    }
    let is_rotation =
        |own: &Secret| Ok(own.time(secret_labels::ROTATED)? > last.time(secret_labels::ROTATED)?);
    let is_explained = later
        .iter()
        .flat_map(|own| [own.is(last), is_rotation(own)]);
    known::not(known::any(is_explained))
}

/// Fails if there are none, or if one does not say which secret it is.
fn secrets<'w>(journey: &Journey<'w>, era: Era) -> Known<Secrets<'w>> {
    let side = journey.sides.of(era);
    side.has_no_strays(SECRET)?;
    let mut all = on_seed(side);
    if all.is_empty() && era == Era::Old {
        all = in_state(side)?;
    }
    if all.is_empty() {
        return Err(NO_SECRETS.of(format!("{} in {}", side.shoot.title(), era.name())));
    }
    let mut by_name = Secrets::new();
    for secret in all {
        if let Some(name) = secret.label(secret_labels::NAME)? {
            by_name.entry(name).or_default().push(secret);
        }
    }
    Ok(by_name)
}

fn on_seed<'w>(side: &Stand<'w>) -> Vec<Secret<'w>> {
    let secret = |object: View<'w>| Secret {
        name: object.require(meta::NAME),
        labels: object
            .label("persist")
            .and_then(|_| object.get(Field::<Part>::new(meta::LABELS.pattern()))),
    };
    side.objects(SECRET).into_iter().map(secret).collect()
}

fn in_state<'w>(side: &Stand<'w>) -> Known<Vec<Secret<'w>>> {
    let Some(state) = side.shoot.state else {
        return Ok(Vec::new());
    };
    let mut secrets = Vec::new();
    for entry in state.each(shoot_state::ENTRIES)? {
        if entry.is(saved::TYPE, "secret")? {
            secrets.push(Secret {
                name: entry.require(saved::NAME),
                labels: entry.get(Field::<Part>::new(saved::LABELS.pattern())),
            });
        }
    }
    Ok(secrets)
}
