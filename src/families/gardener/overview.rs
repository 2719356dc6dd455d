//! The table of shoots that an audit shows.

use super::kinds::{INFRASTRUCTURE, MACHINE, progress, shoot};
use super::shoot::{Phase, Shoot};
use crate::model::printable::count;
use crate::model::{Assume, Field, Known, Overview, Subject, Text, View};
use std::collections::BTreeMap;

/// One table for each garden, with the shoots that are moving first.
pub fn of_shoots(shoots: &[Shoot]) -> Vec<Overview> {
    let mut by_garden: BTreeMap<_, Vec<&Shoot>> = BTreeMap::new();
    for shoot in shoots {
        let garden = shoot.subject().cluster().clone();
        by_garden.entry(garden).or_default().push(shoot);
    }
    let tables = by_garden.into_iter().map(|(garden, shoots)| {
        let (moving, resting): (Vec<_>, Vec<_>) = shoots
            .iter()
            .copied()
            .partition(|shoot| shoot.is_moving() == Ok(true));
        Overview {
            subject: Subject::Cluster(garden),
            all_clear: "Nothing that was read puts a shoot's state or its nodes at risk.",
            speaks_for: &["gardener"],
            caption: count(shoots.len(), "shoot"),
            progress: (!moving.is_empty()).then(|| {
                format!(
                    "{} on the way to another seed",
                    count(moving.len(), "shoot")
                )
            }),
            columns: &[
                "shoot",
                "provider",
                "seed",
                "last operation",
                "what was read",
            ],
            rows: moving.into_iter().chain(resting).map(row).collect(),
        }
    });
    tables.collect()
}

fn row(shoot: &Shoot) -> Vec<String> {
    vec![
        shoot.title(),
        text(shoot.object(), shoot::PROVIDER),
        shown(whereabouts(shoot)),
        shown(last_operation(shoot)),
        objects_read(shoot),
    ]
}

/// The value, or `?` if it is not known.
pub fn shown(value: Known<String>) -> String {
    value.or_assume("?".to_owned(), "it is only shown")
}

pub fn text(object: Known<View>, field: Field<Text>) -> String {
    shown(object.and_then(|object| Ok(object.get(field)?.unwrap_or("none").to_owned())))
}

/// `Restore Processing`.
pub fn last_operation(shoot: &Shoot) -> Known<String> {
    let object = shoot.object()?;
    let operation = object.get(progress::LAST_TYPE)?;
    let Some((operation, state)) = operation.zip(object.get(progress::LAST_STATE)?) else {
        return Ok("none".to_owned());
    };
    Ok(format!("{operation} {state}"))
}

fn whereabouts(shoot: &Shoot) -> Known<String> {
    let current = text(shoot.object(), shoot::CURRENT_SEED);
    Ok(match shoot.phase()? {
        Phase::Idle => current,
        Phase::Migrating => format!(
            "{current}, migrating to {}",
            text(shoot.object(), shoot::BOUND_SEED)
        ),
        Phase::Restoring => format!("{current}, restoring"),
    })
}

fn objects_read(shoot: &Shoot) -> String {
    let (infrastructures, _) = shoot.on_seeds(INFRASTRUCTURE).split();
    let (machines, _) = shoot.on_seeds(MACHINE).split();
    let objects = [
        shoot.holder(),
        shoot.state,
        infrastructures.first().copied(),
    ];
    let kinds = objects
        .into_iter()
        .flatten()
        .map(|object| object.kind().name().to_owned());
    let machines = (!machines.is_empty()).then(|| count(machines.len(), "Machine"));
    Vec::from_iter(kinds.chain(machines)).join(", ")
}
