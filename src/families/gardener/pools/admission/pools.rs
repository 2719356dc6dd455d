//! The edits of one pool that Gardener turns down.

use super::update::{Objection, Update, refuse_if};
use crate::compare::version::Version;
use crate::families::common::admission::first_refusal;
use crate::families::gardener::kinds::pool;
use crate::families::gardener::pools::controller::pair::Pair;
use crate::families::gardener::pools::controller::{operations, updates};
use crate::families::gardener::pools::hash::key;
use crate::families::gardener::pools::kinds::{any_pool, shared, shoot_pool};
use crate::families::gardener::pools::pool::{Pool, is_abridged, named, version_at};
use crate::families::gardener::pools::setting::Setting;
use crate::model::{Known, known};

/// How many minor versions a pool may lag behind the control plane.
const MOST_SKEW: u64 = 3;

/// Gives one of a pool's places.
type Place = for<'w> fn(&Pool<'w>) -> Setting<'w>;

/// What a node keeps for life, and so an in-place pool for good.
const FIXED_IN_PLACE: [(&str, Place); 6] = [
    ("machine.type", |pool| pool.machine_type),
    ("machine.image.name", |pool| pool.image_name()),
    ("cri.name", |pool| pool.cri),
    ("volume", |pool| pool.volume()),
    ("dataVolumes", |pool| pool.data_volumes()),
    ("providerConfig", |pool| pool.config()),
];

pub fn refusal<'w>(update: &Update<'w>, new: &Pool<'w>) -> Objection {
    let mut objections = vec![limits(new), volume_sizes(new), skew(new)];
    if let Some(old) = named(&update.old_pools, new.name) {
        let pair = update.edits.pair(old, Some(old), new);
        objections.extend([zones(pair), strategy(pair), version(pair), in_place(pair)]);
    }
    let reason = first_refusal(objections)?;
    Ok(reason.map(|reason| format!("pool {}: {reason}", new.name)))
}

fn limits(new: &Pool) -> Objection {
    let minimum = new.entry.get(pool::MINIMUM)?.unwrap_or(0);
    let maximum = new.entry.get(any_pool::MAXIMUM)?.unwrap_or(0);
    refuse_if(
        minimum > maximum,
        format!("its minimum, {minimum}, is above its maximum, {maximum}"),
    )
}

fn volume_sizes(new: &Pool) -> Objection {
    let volumes = [new.volume()]
        .into_iter()
        .chain(new.data_volumes().entries()?);
    first_refusal(volumes.map(|volume| {
        let Some(size) = volume.at("size").text()? else {
            return Ok(None);
        };
        let digits = size.strip_suffix("Gi").unwrap_or_default();
        refuse_if(
            digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()),
            format!("the volume size {size} is not a whole number of Gi"),
        )
    }))
}

fn skew(new: &Pool) -> Objection {
    if !new.entry.has(shoot_pool::VERSION)? {
        return Ok(None);
    }
    let of_shoot = Setting::of(new.shoot.object, shared::VERSION);
    let (own, shoots) = (new.kubernetes()?, version_at(of_shoot)?);
    if own > at_most(of_shoot)? {
        return refuse_if(true, format!("its version, {own}, is above the Shoot's"));
    }
    refuse_if(
        shoots.1.saturating_sub(own.1) > MOST_SKEW,
        format!("its version, {own}, is more than {MOST_SKEW} minor versions below the Shoot's"),
    )
}

/// A version whose patch Gardener is yet to fill in may be any of its minor.
fn at_most(setting: Setting) -> Known<Version> {
    let version = version_at(setting)?;
    if is_abridged(setting.required_text()?) {
        return Ok(Version(version.0, version.1, u64::MAX));
    }
    Ok(version)
}

fn zones(pair: Pair) -> Objection {
    let (old, new) = (
        pair.old.entry.each(pool::ZONES)?,
        pair.new.entry.each(pool::ZONES)?,
    );
    refuse_if(
        !new.starts_with(&old),
        "zones can be appended, but not removed or put in another order",
    )
}

fn strategy(pair: Pair) -> Objection {
    refuse_if(
        pair.old.is_in_place()? != pair.new.is_in_place()?,
        "updateStrategy cannot go from rolling to in-place, or back",
    )
}

fn version(pair: Pair) -> Objection {
    if pair.changes(|pool| pool.version)?.is_empty() {
        return Ok(None);
    }
    let may_skip = !pair.new.is_in_place()?;
    version_step("it", pair.old.kubernetes()?, pair.new.version, may_skip)
}

pub fn version_step(whose: &str, old: Version, new: Setting, may_skip: bool) -> Objection {
    let (highest, text) = (at_most(new)?, new.required_text()?);
    if highest < old {
        return refuse_if(true, format!("{whose} cannot go down from {old} to {text}"));
    }
    refuse_if(
        !may_skip && highest.1.saturating_sub(old.1) > 1,
        format!("{whose} cannot skip a minor version, from {old} to {text}"),
    )
}

fn in_place(pair: Pair) -> Objection {
    if !pair.new.is_in_place()? {
        return Ok(None);
    }
    let fixed = FIXED_IN_PLACE.map(|(name, place)| {
        let changes = !pair.changes(place)?.is_empty();
        refuse_if(
            changes,
            format!("{name} cannot change in a pool that is updated in place"),
        )
    });
    first_refusal(
        fixed
            .into_iter()
            .chain([local_dns(pair), lower_image(pair), unfinished(pair)]),
    )
}

fn local_dns(pair: Pair) -> Objection {
    // Judged at the old version: an upgrade that takes it out of the key is no switch.
    let switched = Pool {
        version: pair.old.version,
        ..*pair.new
    };
    refuse_if(
        key::local_dns(pair.old)?.items != key::local_dns(&switched)?.items,
        "switching node-local DNS would need new nodes, and the pool is updated in place",
    )
}

fn lower_image(pair: Pair) -> Objection {
    if pair.has_open_image || pair.changes(Pool::image_version)?.is_empty() {
        return Ok(None);
    }
    refuse_if(
        version_at(pair.new.image_version())? < version_at(pair.old.image_version())?,
        "an image cannot be taken back to a lower version in place",
    )
}

fn unfinished(pair: Pair) -> Objection {
    let is_changed = |changes: Known<_>| Ok(!updates::by_value(changes?).is_empty());
    let holds = known::all([
        pair.old
            .shoot
            .status
            .includes(shared::UPDATING_POOLS, pair.new.name),
        known::not(operations::asks(
            pair.new.shoot.object,
            "force-in-place-update",
        )),
        known::any([
            is_changed(pair.changes(|pool| pool.entry.into())),
            is_changed(pair.changes(|pool| pool.version)),
            is_changed(pair.changes(|pool| pool.kubelet)),
        ]),
    ]);
    refuse_if(
        holds?,
        "its last in-place update is not done, so it cannot change without the annotation \
         gardener.cloud/operation=force-in-place-update",
    )
}
