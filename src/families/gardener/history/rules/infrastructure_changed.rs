//! A move must keep the networks and addresses that others rely on.

use super::subjects::moved_with_workers;
use crate::compare::changes::{Policy, between_values, covered};
use crate::compare::schema::Schema;
use crate::families::gardener::history::journey::Journey;
use crate::families::gardener::history::kinds::{ids, lasting};
use crate::families::gardener::kinds::{INFRASTRUCTURE, SHOOTS};
use crate::families::gardener::pools::kinds::shared;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{
    Both, Difference, Era, Field, Known, Missing, Need, Severity, Text, View, known,
};
use serde_json::Value;

pub const RULE: Rule<Journey> = Rule {
    info: RuleInfo {
        id: "moved/infrastructure-changed",
        run_by: RunBy::Diff,
        subjects: SHOOTS,
        evidence: &[INFRASTRUCTURE],
        sides: ["before the move", "after it"],
        strategies: &[],
        explanation: Explanation {
            title: "A moved shoot lost a network, a subnet, a security group or an egress address",
            cause: "The restore did not find the resource in the saved state, and made another. \
                    It is a warning if the Shoot's infrastructureConfig differs too, or may.",
            consequence: "Firewall rules, allow-lists and peerings that name the old one no \
                          longer apply to the shoot.",
            remedy: "Put the new value wherever the old one is named, and look in the cloud \
                     for the old resource, which nothing may manage any more.",
        },
    },
    subjects: moved_with_workers,
    causes: &[Cause {
        id: "lost-id",
        test: lost_ids,
    }],
};

const NO_INFRASTRUCTURE: Need = Need {
    what: "the shoot's Infrastructure is not in the input",
    how: "Give each side the seed that ran the shoot then.",
};

fn lost_ids(journey: &Journey) -> Known<Faults> {
    let objects = Both::from_fn(|era| infrastructure(journey, era));
    let (old, new) = match (objects.old, objects.new) {
        (Ok(old), Ok(new)) => (old, new),
        (Err(missing), _) | (_, Err(missing)) => {
            let shoots = Both {
                old: journey.sides.old.shoot.object()?,
                new: journey.sides.new.shoot.object()?,
            };
            return Ok(judge(journey, shoots, &[lasting::EGRESS.pattern()]).lacking([missing]));
        }
    };
    let policy = journey.infrastructure_policy();
    let places = policy.as_ref().map(|policy| policy.status);
    let places = places.unwrap_or(const { &[ids::EGRESS.pattern()] });
    let unrecorded = [old, new]
        .into_iter()
        .filter_map(|own| has_record(own).err());
    Ok(judge(journey, Both { old, new }, places)
        .lacking(policy.err())
        .lacking(unrecorded))
}

fn infrastructure<'w>(journey: &Journey<'w>, era: Era) -> Known<View<'w>> {
    let side = journey.sides.of(era);
    let objects = side.objects(INFRASTRUCTURE);
    let own = objects.iter().find(|own| own.name() == side.shoot.name);
    let about = || format!("{} in {}", side.shoot.title(), era.name());
    own.or(objects.first())
        .copied()
        .ok_or_else(|| NO_INFRASTRUCTURE.of(about()))
}

/// Fails for an Infrastructure that has no status to compare.
fn has_record(object: View) -> Known<()> {
    if object.has(ids::PROVIDER_STATUS)? || !object.each(ids::EGRESS)?.is_empty() {
        return Ok(());
    }
    Err(Missing::Absent(object.place(ids::PROVIDER_STATUS)))
}

fn judge(journey: &Journey, objects: Both<View>, places: &[&'static str]) -> Faults {
    let answers = places
        .iter()
        .flat_map(|place| losses(objects, Field::new(place)));
    let (differences, doubts) = known::partition(answers);
    let faults = Faults::when(!differences.is_empty(), || {
        let lost = differences.iter().filter_map(|own| own.expected.as_str());
        let mut summary = format!("After the move, the shoot has lost {}", some_of(lost, 4));
        let edited = is_config_edited(journey);
        summary.push_str(match edited {
            Ok(false) => "",
            Ok(true) => ". Its infrastructureConfig differs too",
            Err(_) => ". Whether its infrastructureConfig differs too is not in the input",
        });
        let shoot = &journey.sides.new.shoot;
        let fault = shoot.fault(
            Severity::error_if(edited == Ok(false)),
            objects.new,
            summary,
        );
        fault.differences(differences)
    });
    faults.lacking(doubts)
}

/// One answer for each value that OLD has in the place.
fn losses(objects: Both<View>, place: Field<Text>) -> Vec<Known<Option<Difference>>> {
    let (old, new) = (objects.old.each_known(place), objects.new.each_known(place));
    if new.is_empty() {
        return Vec::new();
    }
    let is_among = |values: &[Known<&str>], wanted: &str| {
        let values = values.iter().cloned();
        known::any(values.map(|value| Ok(value?.eq_ignore_ascii_case(wanted))))
    };
    let known_new = new.iter().flatten().copied();
    let added: Vec<&str> = known_new
        .filter(|own| is_among(&old, own) != Ok(true))
        .collect();
    let loss = |value: Known<&str>| {
        let value = value?;
        if is_among(&new, value)? {
            return Ok(None);
        }
        Ok(Some(Difference {
            path: objects.new.path_of(place),
            expected: value.into(),
            actual: match added[..] {
                [] => Value::Null,
                [only] => only.into(),
                _ => added.clone().into(),
            },
        }))
    };
    old.iter().cloned().map(loss).collect()
}

fn is_config_edited(journey: &Journey) -> Known<bool> {
    let configs = journey
        .shoots()?
        .map(|own| own.get(shared::INFRASTRUCTURE_CONFIG));
    let (old, new) = (
        configs.old?.unwrap_or_default(),
        configs.new?.unwrap_or_default(),
    );
    let doubt = old.unknown.iter().chain(&new.unknown).next().cloned();
    let changes = between_values(
        &covered(old),
        &covered(new),
        &Policy::PLAIN,
        &Schema::default(),
    );
    match doubt {
        Some((_, missing)) if changes.edits.is_empty() => Err(missing),
        _ => Ok(!changes.edits.is_empty()),
    }
}
