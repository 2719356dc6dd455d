//! The source's gardenlet starts no operation while its own Seed is unhealthy.

use crate::families::gardener::kinds::{SEED, SHOOTS};
use crate::families::gardener::preflight::migration::{Migration, lacks_condition};
use crate::families::gardener::shoot::is_behind;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Known, Severity, View, known, meta};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/source-not-ready",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The source seed is not ready to let a control plane go",
            cause: "Its condition GardenletReady is not True. Or, unless the Seed is being \
                    deleted, its system components are unhealthy or it has changes that are not \
                    reconciled.",
            consequence: "Its gardenlet does not start to migrate, so the move waits, and the \
                          Shoot's spec cannot be changed meanwhile.",
            remedy: "Make the source Seed healthy before the move.",
        },
    },
    subjects: Migration::before_restore,
    causes: &[
        Cause {
            id: "gardenlet",
            test: gardenlet,
        },
        Cause {
            id: "system-components",
            test: system_components,
        },
        Cause {
            id: "behind",
            test: behind,
        },
    ],
};

fn gardenlet(migration: &Migration) -> Known<Faults> {
    let holds = lacks_condition(migration.source()?, "GardenletReady");
    report(
        migration,
        holds,
        "does not have the condition GardenletReady True",
    )
}

fn system_components(migration: &Migration) -> Known<Faults> {
    let source = migration.source()?;
    let holds = unless_deleted(
        source,
        lacks_condition(source, "SeedSystemComponentsHealthy"),
    );
    report(
        migration,
        holds,
        "does not have the condition SeedSystemComponentsHealthy True",
    )
}

fn behind(migration: &Migration) -> Known<Faults> {
    let source = migration.source()?;
    let holds = unless_deleted(source, is_behind(source));
    report(migration, holds, "has changes that are not yet reconciled")
}

/// A Seed that is being deleted must still be able to hand its shoots over.
fn unless_deleted(source: View, holds: Known<bool>) -> Known<bool> {
    known::all([holds, known::not(source.has(meta::DELETED))])
}

fn report(migration: &Migration, holds: Known<bool>, what: &str) -> Known<Faults> {
    if !holds? {
        return Ok(Faults::none());
    }
    let summary = format!("The source {} {what}", migration.source_name()?);
    Ok(migration
        .fault(Severity::Error, migration.source(), summary)?
        .into())
}
