//! The releases that are known to break a move. A new defect is a new row of [`DEFECTS`].

use super::migration::{Migration, gardenlet_version};
use crate::compare::version::Version;
use crate::families::gardener::controller::saved::has_secret;
use crate::families::gardener::kinds::{SHOOT_STATE, saved, shoot, shoot_state};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Known, Missing, Part, Scope, Severity, View, known};
use jiff::SignedDuration;

/// One defect, and whom it strikes.
pub struct Defect {
    pub component: Component,
    pub releases: &'static [Releases],
    pub exposure: fn(&Migration) -> Known<Exposure>,
    /// Completes "gardenlet v1.2.3 on the source …".
    pub what: &'static str,
    pub consequence: &'static str,
    pub remedy: &'static str,
    pub report: &'static str,
}

/// What has the defect. For an extension, `version` is `extension::version`.
pub struct Component {
    pub name: &'static str,
    pub seed: for<'w> fn(&Migration<'w>) -> Known<View<'w>>,
    pub version: fn(&Migration) -> Known<Version>,
}

/// The releases from the first with the defect up to, and without, the first that mends it.
pub struct Releases {
    pub first: Version,
    pub fixed: Option<Version>,
}

/// Whether a shoot meets a defect's condition.
pub enum Exposure {
    Safe,
    Exposed(Severity),
    /// The condition lies in a ShootState that was not seen, and most idle shoots have none.
    Unchecked,
}

const SOURCE: Component = Component {
    name: "The source's gardenlet",
    seed: |migration| migration.source(),
    version: |migration| gardenlet_version(migration.source()?),
};

const DESTINATION: Component = Component {
    name: "The destination's gardenlet",
    seed: |migration| migration.destination(),
    version: |migration| gardenlet_version(migration.destination()?),
};

const fn between(first: Version, fixed: Version) -> Releases {
    Releases {
        first,
        fixed: Some(fixed),
    }
}

pub const DEFECTS: &[Defect] = &[
    Defect {
        component: SOURCE,
        releases: &[between(Version(1, 141, 0), Version(1, 146, 0))],
        exposure: changeable_secret,
        what: "cannot rewrite a ShootState once a Secret that is saved in it has changed",
        consequence: "If the shoot is affected, the move stops on the source, with the machine \
                      controller already deleted.",
        remedy: "Upgrade the source, or delete the ShootState before the move starts.",
        report: "https://github.com/gardener/gardener/issues/14906",
    },
    Defect {
        component: DESTINATION,
        releases: &[Releases {
            first: Version(1, 145, 0),
            fixed: None,
        }],
        exposure: flat_secret,
        what: "cannot restore the secrets that this ShootState holds in the form of before v1.141",
        consequence: "Every restore attempt fails while such an entry is there. The source \
                      rewrites only the entries whose Secret still exists.",
        remedy: "In each `secret` entry of the ShootState, move the keys of `data` under \
                 `data.data`.",
        report: "https://github.com/gardener/gardener/pull/14981",
    },
    Defect {
        component: DESTINATION,
        releases: &[
            between(Version(1, 92, 0), Version(1, 111, 4)),
            between(Version(1, 112, 0), Version(1, 112, 4)),
            between(Version(1, 113, 0), Version(1, 113, 1)),
        ],
        exposure: hibernated_and_highly_available,
        what: "restores the etcd of a hibernated, highly available shoot with one member",
        consequence: "That etcd is not made ready to wake up with three members.",
        remedy: "Wake the shoot before the move, or upgrade.",
        report: "https://github.com/gardener/gardener/pull/11586",
    },
    Defect {
        component: DESTINATION,
        releases: &[between(Version(1, 130, 0), Version(1, 130, 1))],
        exposure: has_workers,
        what: "restores the Secret of worker pool hashes as immutable",
        consequence: "The first reconcile that changes a pool's hash fails.",
        remedy: "Upgrade both seeds before the move.",
        report: "https://github.com/gardener/gardener/pull/13263",
    },
];

impl Defect {
    pub fn releases_with(&self, version: Version) -> Option<&Releases> {
        self.releases.iter().find(|releases| {
            releases.first <= version && releases.fixed.is_none_or(|fixed| version < fixed)
        })
    }
}

impl Exposure {
    fn when(holds: bool, severity: Severity) -> Exposure {
        if holds {
            Exposure::Exposed(severity)
        } else {
            Exposure::Safe
        }
    }
}

/// What the input shows of the form of a ShootState's secrets.
enum Sighting<'w> {
    In(View<'w>),
    Nowhere,
    /// ShootStates are not listed, or a dump did not keep the entries' form.
    Unseen(Missing),
}

fn look_for<'w>(shoot: &Shoot<'w>, form: fn(View) -> Known<bool>) -> Known<Sighting<'w>> {
    let Some(state) = shoot.state else {
        let scope = Scope::In(&shoot.namespace);
        shoot.garden.is_readable(SHOOT_STATE, scope)?;
        let listed = shoot.garden.lists(SHOOT_STATE, scope);
        return Ok(listed.map_or_else(Sighting::Unseen, |()| Sighting::Nowhere));
    };
    match has_secret(state, form) {
        Ok(true) => Ok(Sighting::In(state)),
        Ok(false) => Ok(Sighting::Nowhere),
        Err(missing @ Missing::Withheld(_)) => Ok(Sighting::Unseen(missing)),
        Err(missing) => Err(missing),
    }
}

fn is_flat(entry: View) -> Known<bool> {
    let keys = entry.entries::<Part>(saved::DATA)?;
    if keys
        .iter()
        .any(|(key, _)| !["data", "type", "immutable"].contains(key))
    {
        return Ok(true);
    }
    entry.has(saved::WRAPPED_DATA)?;
    Ok(false)
}

fn is_changeable(entry: View) -> Known<bool> {
    let has_data = entry
        .entries::<Part>(saved::WRAPPED_DATA)
        .map(|keys| !keys.is_empty());
    known::all([has_data, known::not(entry.is_true(saved::IMMUTABLE))])
}

fn changeable_secret(migration: &Migration) -> Known<Exposure> {
    if migration.shoot.is_restoring()? {
        return Ok(Exposure::Safe);
    }
    let state = match look_for(migration.shoot, is_changeable)? {
        Sighting::In(state) => state,
        Sighting::Nowhere => return Ok(Exposure::Safe),
        Sighting::Unseen(_) => return Ok(Exposure::Unchecked),
    };
    // It is rewritten every 6 hours, so after a day that write is failing already.
    let times = state
        .get(shoot_state::WRITTEN)?
        .zip(migration.object()?.get(shoot::LAST_UPDATE)?);
    let is_stale = times.is_some_and(|(written, updated)| {
        updated.duration_since(written) > SignedDuration::from_hours(24)
    });
    Ok(Exposure::Exposed(Severity::error_if(is_stale)))
}

fn flat_secret(migration: &Migration) -> Known<Exposure> {
    let is_restoring = migration.shoot.is_restoring();
    match look_for(migration.shoot, is_flat)? {
        Sighting::In(_) => Ok(Exposure::Exposed(Severity::error_if(is_restoring?))),
        Sighting::Unseen(missing) if is_restoring? => Err(missing),
        _ => Ok(Exposure::Safe),
    }
}

fn hibernated_and_highly_available(migration: &Migration) -> Known<Exposure> {
    let object = migration.object()?;
    let holds = known::all([
        object.has(shoot::HIGH_AVAILABILITY),
        object.is_true(shoot::HIBERNATION),
    ]);
    Ok(Exposure::when(holds?, Severity::Error))
}

fn has_workers(migration: &Migration) -> Known<Exposure> {
    Ok(Exposure::when(
        !migration.shoot.pools()?.is_empty(),
        Severity::Warning,
    ))
}
