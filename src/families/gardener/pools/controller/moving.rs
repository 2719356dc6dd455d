//! Why a restore on another seed builds other machine templates than those that were saved.

use super::nodes::amount;
use super::restore::{Move, Reason, Reroll};
use crate::compare::version::Version;
use crate::families::gardener::extension;
use crate::families::gardener::kinds::{MACHINE_DEPLOYMENT, pool, shoot};
use crate::families::gardener::pools::hash::config::{ConfigTable, VIRTUAL_CAPACITY};
use crate::families::gardener::pools::hash::providers::{self, AWS_VOLUME};
use crate::families::gardener::pools::kinds::{dependency, deployment, worker};
use crate::families::gardener::pools::pool::Pool;
use crate::families::gardener::pools::running::not_on_seed;
use crate::families::gardener::pools::scheme::{Asker, NEW_HASH_BY_DEFAULT};
use crate::families::gardener::pools::setting::Setting;
use crate::families::gardener::preflight::migration::gardenlet_version;
use crate::model::{Assume, Count, Difference, Known, Severity, Text, known};
use serde_json::Value;

/// The first gardenlet that restores the Secret which records the pools' hash versions.
const RESTORES_HASH_VERSIONS: Version = Version(1, 130, 0);
/// From this Kubernetes version on, OpenStack's server groups are found by an exact name.
const NAMES_SERVER_GROUPS: Version = Version(1, 35, 0);
/// Stands for an extension whose version `plan` does not know.
const LATEST: Version = Version(u64::MAX, 0, 0);

/// Asks one question of one pool.
pub type Test = for<'w> fn(&Move<'_, 'w>, &Pool<'w>) -> Known<Option<Reroll>>;

pub const TESTS: [Test; 5] = [
    rolled_by_hand,
    old_hash,
    unsorted_volumes,
    other_extension,
    shared_server_group,
];

/// `rollout-workers` leaves an annotation in the template for good, and annotations do not travel.
pub fn rolled_by_hand<'w>(moving: &Move<'_, 'w>, pool: &Pool<'w>) -> Known<Option<Reroll>> {
    let all = moving.running.deployments.clone()?;
    if all.is_empty() {
        let names = format!("{}-*", moving.running.shoot.technical_id);
        return Err(not_on_seed(
            moving.running.shoot,
            MACHINE_DEPLOYMENT,
            &names,
        ));
    }
    let (mut nodes, mut names) = (0_u64, Vec::new());
    for object in all {
        // One whose owner cannot be told may be this pool's.
        if moving.owner(object).is_some_and(|owner| owner != pool.name)
            || object.entries::<Text>(deployment::ANNOTATIONS)?.is_empty()
        {
            continue;
        }
        let replicas = amount(object, deployment::REPLICAS)?;
        if replicas > 0 {
            nodes = nodes.saturating_add(replicas);
            names.push(object.name());
        }
    }
    if names.is_empty() {
        return Ok(None);
    }
    let clause = format!(
        "the template of MachineDeployment {} has annotations, as rollout-workers leaves them, \
         and those are not restored",
        names.join(", ")
    );
    Ok(Some(Reroll {
        pool: pool.name.to_owned(),
        nodes: Count::exactly(nodes),
        reason: Reason {
            severity: Severity::Error,
            clause,
            differences: pointing_at(pool.at("name"), "(a pool with no template annotations)"),
            remedy: "Move the shoot when that pool can be rolled. \
                     Removing the annotations rolls it too.",
        },
    }))
}

pub fn old_hash<'w>(moving: &Move<'_, 'w>, pool: &Pool<'w>) -> Known<Option<Reroll>> {
    let seed = moving
        .destination
        .clone()
        .and_then(|name| moving.running.shoot.seed(name));
    let version = seed.and_then(gardenlet_version);
    let holds = known::all([
        version
            .clone()
            .map(|version| version < RESTORES_HASH_VERSIONS),
        moving.worker().and_then(|_| moving.is_on_v1(pool)),
    ]);
    if !holds? {
        return Ok(None);
    }
    let version = version?;
    let reason = Reason {
        // Before the new hash became the default, a feature gate that no object shows decides.
        severity: Severity::error_if(version >= NEW_HASH_BY_DEFAULT),
        clause: format!(
            "the pool uses the old worker pool hash (v1), and gardenlet {version} \
             restores it with the new one"
        ),
        differences: pointing_at(pool.at("name"), "(a pool on the new hash)"),
        remedy: "Upgrade both seeds to Gardener v1.130 or later first.",
    };
    moving.reroll(pool, reason)
}

/// A restore on AWS hashes the pool, sorts its data volumes, and hashes it again.
pub fn unsorted_volumes<'w>(moving: &Move<'_, 'w>, pool: &Pool<'w>) -> Known<Option<Reroll>> {
    let sorting_matters = || {
        let volumes = pool.data_volumes().entries()?;
        Ok(volumes.len() > 1
            && providers::in_order(pool, AWS_VOLUME)?.items
                != providers::by_name(pool, AWS_VOLUME)?.items)
    };
    let is_aws = pool.shoot.provider().map(|name| name == "aws");
    if !known::all([is_aws, known::not(pool.is_in_place()), sorting_matters()])? {
        return Ok(None);
    }
    let mut differences = Vec::new();
    let listed = pool.data_volumes().entries()?;
    for (sorted, own) in providers::sorted_volumes(pool)?.into_iter().zip(listed) {
        differences.extend(sorted.at("name").changes_to(own.at("name"))?);
    }
    let reason = Reason {
        severity: Severity::Error,
        clause: "its dataVolumes are not sorted by name. The next reconcile replaces them again"
            .to_owned(),
        differences,
        remedy: "Sort the pool's dataVolumes by name before the move, which rolls it only once.",
    };
    moving.reroll(pool, reason)
}

pub fn other_extension<'w>(moving: &Move<'_, 'w>, pool: &Pool<'w>) -> Known<Option<Reroll>> {
    let table = providers::config_table(pool);
    let applies = [
        table.clone().map(|table| table.is_some()),
        pool.config().is_set(),
        known::not(pool.is_in_place()),
        known::not(moving.is_on_v1(pool)),
    ];
    if !known::all(applies)? {
        return Ok(None);
    }
    let (Some(table), Some([source, destination])) = (table?, extensions(moving, pool)?) else {
        return Ok(None);
    };
    if !hash_differently(table, pool, source, destination)? {
        return Ok(None);
    }
    let spell = |version: Version| match version {
        LATEST => "the latest, it is assumed".to_owned(),
        version => version.to_string(),
    };
    let clause = format!(
        "provider-{} hashes its providerConfig differently on the source ({}) \
         and on the destination ({})",
        pool.shoot.provider()?,
        spell(source),
        spell(destination)
    );
    let reason = Reason {
        severity: Severity::Error,
        clause,
        differences: pointing_at(pool.config().at("kind"), "(no providerConfig)"),
        remedy: "Bring the provider extension to the same version on both seeds first. \
                 That may itself roll the pool, at a time that you choose.",
    };
    moving.reroll(pool, reason)
}

/// The extension's versions on the source and the destination. None if they are known to be one.
fn extensions(moving: &Move, pool: &Pool) -> Known<Option<[Version; 2]>> {
    let (shoot, provider) = (moving.running.shoot, pool.shoot.provider()?);
    let source = shoot.object()?.require(shoot::CURRENT_SEED)?;
    let seeds = [source, moving.destination.clone()?];
    let versions = seeds.map(|seed| extension::version(shoot, seed, provider));
    if let [Ok(source), Ok(destination)] = versions {
        return Ok(Some([source, destination]));
    }
    if let [Ok(Some(one)), Ok(Some(other))] =
        seeds.map(|seed| extension::declared(shoot, seed, provider))
        && one == other
    {
        return Ok(None);
    }
    if moving.asker == Asker::Plan {
        let assumed =
            |version: Known<Version>| version.or_assume(LATEST, "the plan's notes say so");
        return Ok(Some(versions.map(assumed)));
    }
    let [source, destination] = versions;
    Ok(Some([source?, destination?]))
}

fn hash_differently(table: &ConfigTable, pool: &Pool, one: Version, other: Version) -> Known<bool> {
    let lie_across = |release: Version| (one < release) != (other < release);
    let forms_differ = known::any([
        table.takes_rows(pool),
        pool.config().at(VIRTUAL_CAPACITY).is_set(),
    ]);
    known::any([
        Ok(lie_across(table.modelled_since)),
        known::all([Ok(lie_across(table.rows_since)), forms_differ]),
    ])
}

/// A restore on OpenStack adopts the first server group whose name begins like the pool's own.
pub fn shared_server_group<'w>(moving: &Move<'_, 'w>, pool: &Pool<'w>) -> Known<Option<Reroll>> {
    let Some(policy) = pool.entry.get(pool::SERVER_GROUP_POLICY)? else {
        return Ok(None);
    };
    if pool.shoot.provider()? != "openstack" {
        return Ok(None);
    }
    let prefix = format!("{}-{}-", moving.running.shoot.technical_id, pool.name);
    let others = moving.pools.iter().filter(|other| other.name != pool.name);
    let rival = known::find(others, |other| {
        let Some(its_policy) = other.entry.get(pool::SERVER_GROUP_POLICY)? else {
            return Ok(false);
        };
        let groups = moving.worker()?;
        let Some(group) = groups.entry(worker::SERVER_GROUPS, dependency::POOL, other.name)? else {
            return Ok(false);
        };
        known::all([
            Ok(its_policy == policy),
            group
                .require(dependency::NAME)
                .map(|name| name.starts_with(&prefix)),
            pool.kubernetes()
                .map(|version| version < NAMES_SERVER_GROUPS),
        ])
    })?;
    let Some(rival) = rival else {
        return Ok(None);
    };
    let policy = Setting::of(pool.entry, pool::SERVER_GROUP_POLICY);
    let reason = Reason {
        severity: Severity::Warning,
        clause: format!(
            "it looks for its server group by a prefix, which that of pool {} has too",
            rival.name
        ),
        differences: pointing_at(policy, "(a policy that the other pool does not have)"),
        remedy: "Move the shoot when that pool can be rolled.",
    };
    moving.reroll(pool, reason)
}

/// Names the leaf that is at fault where no one value would be right, and says what would.
fn pointing_at(place: Setting, wanted: &str) -> Vec<Difference> {
    vec![Difference {
        path: place.path(),
        expected: wanted.into(),
        actual: place.value().or_assume(Value::Null, "it is only shown"),
    }]
}
