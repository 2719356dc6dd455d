//! etcd travels through the backup stores, so both seeds need one.

use crate::families::gardener::kinds::{SEED, SHOOTS, seed};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Known, Severity};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/backup-not-configured",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "One of the two seeds has no backup",
            cause: "etcd moves through the seeds' backup stores, so both need `spec.backup`. \
                    They may use different providers.",
            consequence: "Gardener refuses to start the move.",
            remedy: "Configure a backup on that seed. If it is the destination, you can also \
                     choose another.",
        },
    },
    subjects: Migration::before_restore,
    causes: &[
        Cause {
            id: "source",
            test: source,
        },
        Cause {
            id: "destination",
            test: destination,
        },
    ],
};

fn source(migration: &Migration) -> Known<Faults> {
    without_backup(migration, migration.source_name()?)
}

fn destination(migration: &Migration) -> Known<Faults> {
    without_backup(migration, migration.destination_name()?)
}

fn without_backup(migration: &Migration, name: &str) -> Known<Faults> {
    let object = migration.shoot.seed(name)?;
    if object.has(seed::BACKUP)? {
        return Ok(Faults::none());
    }
    let summary = format!("The Seed {name} has no spec.backup");
    Ok(migration
        .fault(Severity::Error, Ok(object), summary)?
        .into())
}
