//! The destination must be healthy, and run the source's very gardenlet version.

use crate::families::gardener::kinds::{SEED, SHOOTS, seed};
use crate::families::gardener::preflight::migration::{Migration, lacks_condition};
use crate::families::gardener::shoot::is_behind;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Known, meta};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/destination-not-ready",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The destination is not ready to take a control plane",
            cause: "It is being deleted, is unhealthy, has changes that are not reconciled, or \
                    runs another gardenlet version than the source; or reconciliations are \
                    stopped on one of the seeds.",
            consequence: "The move does not begin (the Shoot's constraint ReadyForMigration is \
                          False), and the Shoot's spec cannot be changed meanwhile.",
            remedy: "Make the destination healthy, and bring both gardenlets to the very same \
                     version.",
        },
    },
    subjects: Migration::before_restore,
    causes: &[
        Cause {
            id: "unhealthy",
            test: unhealthy,
        },
        Cause {
            id: "version",
            test: version,
        },
        Cause {
            id: "stopped",
            test: stopped,
        },
    ],
};

fn unhealthy(migration: &Migration) -> Known<Faults> {
    let (object, name) = (migration.destination()?, migration.destination_name()?);
    let faults = [
        (object.has(meta::DELETED), "is being deleted"),
        (
            lacks_condition(object, "GardenletReady"),
            "does not have the condition GardenletReady True",
        ),
        (
            lacks_condition(object, "SeedSystemComponentsHealthy"),
            "does not have the condition SeedSystemComponentsHealthy True",
        ),
        (is_behind(object), "has changes that are not yet reconciled"),
    ];
    let faults = faults
        .map(|(holds, what)| migration.error_if(holds, format!("The destination {name} {what}")));
    Ok(faults.into_iter().collect())
}

fn version(migration: &Migration) -> Known<Faults> {
    let name = migration.destination_name()?;
    let Some(version) = migration.destination()?.get(seed::VERSION)? else {
        let summary = format!("The destination {name} reports no gardenlet version");
        return Ok(migration.error_if(Ok(true), summary).into());
    };
    let own = migration.source()?.get(seed::VERSION)?;
    let summary = format!(
        "gardenlet is {version} on {name}, but {} on {}",
        own.unwrap_or("not reported"),
        migration.source_name()?
    );
    Ok(migration.error_if(Ok(own != Some(version)), summary).into())
}

fn stopped(migration: &Migration) -> Known<Faults> {
    let faults = [migration.destination_name(), migration.source_name()].map(|name| {
        let name = name?;
        let is_stopped = migration.shoot.seed(name)?.is(seed::STOPPED, "true");
        let fault = migration.error_if(
            is_stopped,
            format!("An emergency stop halts all reconciliations on {name}"),
        )?;
        Ok(fault.map(|fault| {
            fault.remedy(
                "Find out why the Seed has the annotation \
                 shoot.gardener.cloud/emergency-stop-reconciliations, and wait until it is lifted.",
            )
        }))
    });
    Ok(faults.into_iter().collect())
}
