//! What each shoot's verdict rests on, with the source beside the destination.

use super::migration::Migration;
use crate::families::gardener::extension;
use crate::families::gardener::kinds::{etcd, pool, seed, shoot};
use crate::families::gardener::overview::{last_operation, shown, text};
use crate::families::gardener::shoot::Phase;
use crate::model::{Assume, Known, Overview, View};

pub fn of_move(migration: &Migration) -> Overview {
    let shoot = migration.shoot;
    let (phase, operation) = (shoot.phase(), shown(last_operation(shoot)));
    let mut source = Vec::from(SEED_ROWS.map(|_| "-".to_owned()));
    // Once migrate has ended, nothing tells where a shoot came from.
    if phase != Ok(Phase::Restoring) {
        source = seed_column(migration, migration.source_name()).into();
    }
    let destination = seed_column(migration, migration.destination_name());
    let rows = SEED_ROWS.iter().zip(source).zip(destination);
    let rows =
        rows.map(|((name, source), destination)| vec![(*name).to_owned(), source, destination]);
    Overview {
        subject: shoot.subject(),
        all_clear: "No node would be replaced, and nothing that was checked stops the move.",
        speaks_for: &["gardener", "cpm"],
        caption: format!(
            "{}: {}, {operation}; {}; {}",
            shoot.title(),
            text(shoot.object(), shoot::PROVIDER),
            etcd_backup(migration).or_assume("etcd backup unknown".into(), "it is only shown"),
            pools(migration).or_assume("pools unknown".into(), "it is only shown"),
        ),
        progress: match phase {
            Ok(Phase::Idle) | Err(_) => None,
            Ok(phase) => Some(format!("{} ({operation})", phase.name())),
        },
        columns: &["compared", "source", "destination"],
        rows: rows.collect(),
    }
}

const SEED_ROWS: [&str; 5] = ["seed", "gardenlet", "provider extension", "zones", "backup"];

fn seed_column(migration: &Migration, name: Known<&str>) -> [String; 5] {
    let object = name.clone().and_then(|name| migration.shoot.seed(name));
    let extension = name.clone().and_then(|name| {
        let provider = migration.object()?.require(shoot::PROVIDER)?;
        Ok(extension::version(migration.shoot, name, provider)?.to_string())
    });
    [
        shown(name.map(str::to_owned)),
        text(object.clone(), seed::VERSION),
        shown(extension),
        shown(object.clone().and_then(zones)),
        text(object, seed::BACKUP_PROVIDER),
    ]
}

fn zones(object: View) -> Known<String> {
    let zones = object.each(seed::ZONES)?;
    Ok(if zones.is_empty() {
        "none".to_owned()
    } else {
        zones.join(", ")
    })
}

fn etcd_backup(migration: &Migration) -> Known<String> {
    let Some(object) = migration.source_etcd() else {
        return Ok("etcd backup not shown".to_owned());
    };
    if object.get(etcd::REPLICAS)?.unwrap_or_default() == 0 {
        return Ok("etcd asleep".to_owned());
    }
    let status = object.condition_status("BackupReady")?;
    Ok(format!(
        "etcd BackupReady {}",
        status.unwrap_or("not reported")
    ))
}

fn pools(migration: &Migration) -> Known<String> {
    let pools = migration.shoot.pools()?.into_iter();
    let names = pools
        .map(|entry| entry.require(pool::NAME))
        .collect::<Known<Vec<_>>>()?;
    if names.is_empty() {
        return Ok("no workers".to_owned());
    }
    Ok(format!("pools checked for a roll: {}", names.join(", ")))
}
