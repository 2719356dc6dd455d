//! What admission and the restore demand of a destination.

use crate::compare::{quantity, selector};
use crate::families::gardener::kinds::{
    CLOUD_PROFILE, CLUSTER, NAMESPACED_CLOUD_PROFILE, SEED, SHOOT, SHOOTS, pool, profile_spec,
    seed, shoot, taint,
};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::gardener::shoot::is_asleep;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::printable::count;
use crate::model::{Assume, Known, Missing, Need, Role, Scope, View, known};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/seed-not-eligible",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED, CLOUD_PROFILE, NAMESPACED_CLOUD_PROFILE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The destination may not host this shoot",
            cause: "A taint, an access restriction, its capacity, the CloudProfile's seed \
                    selector or its zones rule it out, or the shoot asks for a live migration \
                    that is not possible. Each earlier `go` of the same run takes one of its \
                    slots.",
            consequence: "Gardener refuses to start the move.",
            remedy: "Choose another destination, or change the Seed or the Shoot so that they \
                     fit.",
        },
    },
    subjects: Migration::before_restore,
    causes: &[
        Cause {
            id: "taints",
            test: taints,
        },
        Cause {
            id: "access-restrictions",
            test: access_restrictions,
        },
        Cause {
            id: "capacity",
            test: capacity,
        },
        Cause {
            id: "seed-selector",
            test: seed_selector,
        },
        Cause {
            id: "zone-count",
            test: zone_count,
        },
        Cause {
            id: "zone-choice",
            test: zone_choice,
        },
        Cause {
            id: "live-migration",
            test: live_migration,
        },
    ],
};

const UNCOUNTED: Need = Need {
    what: "the shoots that are already on this seed cannot be counted",
    how: "Give the Shoots of every project in --garden, or give --destination-seed.",
};

fn taints(migration: &Migration) -> Known<Faults> {
    let (object, name) = (migration.object()?, migration.destination_name()?);
    let faults = migration
        .destination()?
        .each(seed::TAINTS)?
        .into_iter()
        .map(|wanted| {
            let tolerations = object.each_known(shoot::TOLERATIONS).into_iter();
            if known::any(tolerations.map(|own| tolerates(own?, wanted)))? {
                return Ok(None);
            }
            let key = wanted
                .get(taint::KEY)
                .or_assume(None, "it is only named")
                .unwrap_or("?");
            migration.error_if(
                Ok(true),
                format!("The Shoot does not tolerate the taint {key} of {name}"),
            )
        });
    Ok(faults.collect())
}

fn tolerates(toleration: View, wanted: View) -> Known<bool> {
    let same = |field| Ok(toleration.get(field)? == wanted.get(field)?);
    let takes_value = known::any([known::not(wanted.has(taint::VALUE)), same(taint::VALUE)]);
    known::all([same(taint::KEY), takes_value])
}

fn access_restrictions(migration: &Migration) -> Known<Faults> {
    let (destination, name) = (migration.destination()?, migration.destination_name()?);
    let restrictions = migration
        .object()?
        .each_known(shoot::ACCESS_RESTRICTIONS)
        .into_iter();
    let faults = restrictions.map(|wanted| {
        let wanted = wanted?;
        let is_lacking = known::not(destination.includes(seed::ACCESS_RESTRICTIONS, wanted));
        migration.error_if(
            is_lacking,
            format!("{name} does not support the Shoot's access restriction {wanted}"),
        )
    });
    Ok(faults.collect())
}

fn capacity(migration: &Migration) -> Known<Faults> {
    let (destination, name) = (migration.destination()?, migration.destination_name()?);
    let Some(limit) = destination.get(seed::CAPACITY)? else {
        return Ok(Faults::none());
    };
    let limit = quantity::nanos(&limit.into()).map(|nanos| nanos.max(0) / quantity::ONE);
    let limit = limit.ok_or_else(|| Missing::Malformed(destination.place(seed::CAPACITY)))?;
    let (limit, others) = (
        usize::try_from(limit).unwrap_or(usize::MAX),
        &migration.occupancy,
    );
    if others.certain >= limit {
        let summary = format!(
            "{name} is full: it takes {}, and has that many with those cleared before this one",
            count(limit, "shoot")
        );
        return Ok(migration.error_if(Ok(true), summary).into());
    }
    if others.certain + others.possible >= limit {
        return Ok(Faults::none().lacking(others.doubt.clone()));
    }
    let garden = &migration.shoot.garden;
    let mut seeds = garden
        .world
        .clusters
        .iter()
        .filter(|seed| seed.role == Some(Role::DestinationSeed));
    let is_counted = garden.lists(SHOOT, Scope::Everywhere).is_ok()
        || seeds.any(|seed| seed.covers(CLUSTER, Scope::Everywhere).is_ok());
    Ok(Faults::none().lacking((!is_counted).then(|| UNCOUNTED.of(name))))
}

fn seed_selector(migration: &Migration) -> Known<Faults> {
    let (destination, name) = (migration.destination()?, migration.destination_name()?);
    let profile = migration.shoot.cloud_profile()?;
    let providers = profile_spec::SEED_PROVIDERS;
    let takes_provider = known::any([
        Ok(profile.each_known(providers).is_empty()),
        profile.includes(providers, "*"),
        destination
            .get(seed::PROVIDER)
            .and_then(|own| profile.includes(providers, own.unwrap_or_default())),
    ]);
    let takes_labels = selector::matches(profile.get(profile_spec::SEED_SELECTOR)?, destination);
    let summary = format!("The seedSelector of the Shoot's CloudProfile does not admit {name}");
    Ok(migration
        .error_if(
            known::not(known::all([takes_provider, takes_labels])),
            summary,
        )
        .into())
}

fn zone_count(migration: &Migration) -> Known<Faults> {
    let (destination, name) = (migration.destination()?, migration.destination_name()?);
    let holds = known::all([
        migration.object()?.is(shoot::FAILURE_TOLERANCE, "zone"),
        destination.each(seed::ZONES).map(|zones| zones.len() < 3),
    ]);
    let summary = format!(
        "The control plane must survive the loss of a zone, but {name} has fewer than 3 zones"
    );
    Ok(migration.error_if(holds, summary).into())
}

/// Admission lets these through.
fn zone_choice(migration: &Migration) -> Known<Faults> {
    let (destination, name) = (migration.destination()?, migration.destination_name()?);
    if destination.each_known(seed::ZONES).is_empty() {
        return Ok(Faults::none());
    }
    let object = migration.object()?;
    let is_offered = |zone: Known<&str>| destination.includes(seed::ZONES, zone?);
    let pinned = object.each(shoot::PINNED_ZONES)?;
    let mut faults = Vec::new();
    for zone in &pinned {
        let summary = format!("The control plane is pinned to the zone {zone}, which {name} lacks");
        faults.push(migration.error_if(known::not(is_offered(Ok(zone))), summary));
    }
    let shares_a_zone = migration.shoot.pools().and_then(|pools| {
        known::any(
            pools
                .iter()
                .flat_map(|entry| entry.each_known(pool::ZONES))
                .map(is_offered),
        )
    });
    let is_stranded = known::all([
        Ok(pinned.is_empty()),
        known::not(object.is(shoot::FAILURE_TOLERANCE, "zone")),
        destination.is(seed::ZONE_SELECTION, "Enforce"),
        known::not(shares_a_zone),
    ]);
    let summary = format!(
        "{name} places control planes only in their workers' zones, and has none of this shoot's"
    );
    faults.push(migration.error_if(is_stranded, summary));
    let consequence = "Gardener admits the move, and the restore then fails, with the old control \
                       plane gone.";
    let explained = faults
        .into_iter()
        .map(|fault| Ok(fault?.map(|fault| fault.consequence(consequence))));
    Ok(explained.collect())
}

fn live_migration(migration: &Migration) -> Known<Faults> {
    let object = migration.object()?;
    let provider = |seed: Known<_>| View::get(seed?, seed::PROVIDER);
    let differ =
        provider(migration.source()).and_then(|own| Ok(own != provider(migration.destination())?));
    let obstacles = [
        (
            known::not(object.has(shoot::HIGH_AVAILABILITY)),
            "its control plane is not highly available",
        ),
        (is_asleep(object), "it is hibernated"),
        (differ, "the two seeds have different providers"),
    ];
    let faults = obstacles.map(|(holds, why)| {
        let holds = known::all([object.is(shoot::LIVE_MIGRATE, "true"), holds]);
        migration.error_if(
            holds,
            format!("The Shoot asks for a live migration, but {why}"),
        )
    });
    Ok(faults.into_iter().collect())
}
