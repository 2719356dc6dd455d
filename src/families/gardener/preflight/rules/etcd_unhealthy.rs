//! The source's etcd and its backup must work, since the destination starts from a snapshot.

use crate::families::gardener::kinds::{ETCD, SEED, SHOOTS, etcd, shoot, shoot_condition};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Scope, Severity, View, known};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/etcd-unhealthy",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED, ETCD],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The shoot's etcd or its backup is not working",
            cause: "The Etcd etcd-main on the source is not ready, or its backup fails. Where no \
                    Etcd was read, the Shoot's condition ControlPlaneHealthy says so. As a \
                    warning: the state of the backup is unknown, or the condition is \
                    Progressing.",
            consequence: "The source deletes the API server first, and only then takes the \
                          snapshot that the destination starts from. If that fails, the shoot \
                          stays down.",
            remedy: "Get etcd-main ready and its condition BackupReady True before the move. The \
                     log of its backup-restore container tells why it is not.",
        },
    },
    subjects: Migration::before_restore,
    causes: &[
        Cause {
            id: "etcd",
            test: etcd,
        },
        Cause {
            id: "backup",
            test: backup,
        },
        Cause {
            id: "condition",
            test: condition,
        },
    ],
};

/// How grave it is, and a summary.
type Symptom = (Severity, &'static str);

fn etcd(migration: &Migration) -> Known<Faults> {
    of_running_etcd(migration, |object| {
        let is_down = object.get(etcd::READY)? == Some(false);
        Ok(is_down.then_some((Severity::Error, "The Etcd etcd-main is not ready")))
    })
}

fn backup(migration: &Migration) -> Known<Faults> {
    of_running_etcd(migration, |object| {
        Ok(match object.condition_status("BackupReady")? {
            Some("False") => Some((
                Severity::Error,
                "The backup of the Etcd etcd-main is failing",
            )),
            Some("Unknown") => Some((
                Severity::Warning,
                "The Etcd etcd-main does not know whether its backup works",
            )),
            _ => None,
        })
    })
}

/// The status of an etcd that is scaled down is left over from before.
fn of_running_etcd(
    migration: &Migration,
    test: fn(View) -> Known<Option<Symptom>>,
) -> Known<Faults> {
    let Some(object) = migration.source_etcd() else {
        return Ok(Faults::none());
    };
    let is_running = object
        .get(etcd::REPLICAS)
        .map(|replicas| replicas > Some(0));
    let Some((severity, summary)) = known::provided(is_running, test(object))? else {
        return Ok(Faults::none());
    };
    let fault = migration.fault(severity, migration.source(), summary)?;
    Ok(fault.related([object]).into())
}

/// The Shoot's condition comes from the same check, so a role without Etcds loses nothing.
fn condition(migration: &Migration) -> Known<Faults> {
    if migration.source_etcd().is_some() {
        return Ok(Faults::none());
    }
    let (shoot, world) = (migration.shoot, migration.shoot.garden.world);
    let seeds = shoot
        .possible_seeds()
        .filter(|seed| !world.is_beyond_role(seed, ETCD));
    let damage =
        seeds.filter_map(|seed| seed.is_readable(ETCD, Scope::In(&shoot.technical_id)).err());
    Ok(Faults::from(reported(migration)).lacking(damage))
}

fn reported(migration: &Migration) -> Known<Option<Fault>> {
    let conditions = migration.object()?.each(shoot::CONDITIONS)?;
    let unhealthy = known::find(conditions, |entry| {
        let status = entry.get(shoot_condition::STATUS);
        known::all([
            entry.is(shoot_condition::TYPE, "ControlPlaneHealthy"),
            entry.is(shoot_condition::REASON, "EtcdUnhealthy"),
            status.map(|status| matches!(status, Some("False" | "Progressing"))),
        ])
    })?;
    let Some(entry) = unhealthy else {
        return Ok(None);
    };
    let status = entry.require(shoot_condition::STATUS)?;
    let summary =
        format!("The Shoot's condition ControlPlaneHealthy is {status}, because etcd is unhealthy");
    migration
        .fault(
            Severity::error_if(status == "False"),
            migration.source(),
            summary,
        )
        .map(Some)
}
