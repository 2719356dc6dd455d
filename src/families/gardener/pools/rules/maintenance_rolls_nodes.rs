//! The next maintenance window updates an image or a minor version, and so changes a pool's hash.

use super::subjects::{PROFILES, with_nodes};
use crate::compare::version::Version;
use crate::families::gardener::kinds::{SHOOTS, pool};
use crate::families::gardener::pools::kinds::{
    cri, image, image_release, offered, shared, shoot_pool,
};
use crate::families::gardener::pools::pool::{
    Blueprint, DEFAULT_ARCHITECTURE, DEFAULT_CRI, Pool, version_at,
};
use crate::families::gardener::pools::releases::Releases;
use crate::families::gardener::pools::setting::Setting;
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Severity, View, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/maintenance-rolls-nodes",
        run_by: RunBy::Audit,
        subjects: SHOOTS,
        evidence: PROFILES,
        sides: ["newest successor", "now"],
        strategies: &[],
        explanation: Explanation {
            title: "The next maintenance window rolls a pool",
            cause: "Maintenance updates a pool's image if automatic updates are on. Even if they \
                    are off, it moves a pool off an image or a Kubernetes version that has \
                    expired, or that the CloudProfile no longer has.",
            consequence: "In the next maintenance window every node of the pool is drained, and \
                          replaced unless the pool is updated in place.",
            remedy: "Expect the roll in that window, or make the update yourself at a better time.",
        },
    },
    subjects: with_nodes,
    causes: &[
        Cause {
            id: "image",
            test: |shoot| each_pool(shoot, image_update),
        },
        Cause {
            id: "kubernetes",
            test: |shoot| each_pool(shoot, minor_update),
        },
    ],
};

fn each_pool(shoot: &Shoot, test: fn(View, &Pool) -> Known<Option<Fault>>) -> Known<Faults> {
    let profile = shoot.cloud_profile()?;
    let pools = Blueprint::of(shoot.object()?).pools()?;
    let related = |fault: Fault| fault.related([profile.holder()]);
    let answer = |pool: &Pool| Ok(test(profile, pool)?.map(related));
    Ok(pools.iter().map(answer).collect())
}

fn image_update(profile: View, pool: &Pool) -> Known<Option<Fault>> {
    let (object, name) = (pool.shoot.object, pool.image_name().required_text()?);
    let Some(offer) = profile.entry(offered::IMAGES, image::NAME, name)? else {
        return Ok(None);
    };
    let releases = Releases::of(offer.each(image::VERSIONS)?, object);
    let (place, strategy) = (pool.image_version(), offer.get(image::STRATEGY)?);
    let (text, own) = (place.required_text()?, version_at(place)?);
    let is_near = |other: Version| match strategy {
        Some("patch") => (other.0, other.1) == (own.0, own.1),
        Some("minor") => other.0 == own.0,
        _ => true,
    };
    let is_further =
        |other: Version| !is_near(other) && (strategy != Some("patch") || other.0 == own.0);
    let near = releases.highest(
        |other| other > own && is_near(other),
        |release| known::all([suits(release, pool), releases.is_unexpired(release)]),
    );

    let is_automatic = object
        .get(shared::UPDATES_IMAGES)
        .map(|flag| flag != Some(false));
    if known::all([is_automatic, near.clone().map(|near| near.is_some())])? {
        let why = format!(
            "Maintenance updates the image of pool {} from {text}",
            pool.name
        );
        return Ok(near?.map(|next| fault(Severity::Info, pool, place, next, why)));
    }
    if !releases.is_gone(text)? {
        return Ok(None);
    }
    let why = format!(
        "{name} {text} has expired or is no longer offered, so maintenance forces pool {} off it",
        pool.name
    );
    if let Some(next) = near? {
        return Ok(Some(fault(Severity::Warning, pool, place, next, why)));
    }
    let further = releases.highest(
        |other| other > own && is_further(other),
        |release| suits(release, pool),
    )?;
    Ok(further.map(|next| fault(Severity::Warning, pool, place, next, why)))
}

/// Whether the pool can run this version of its image.
fn suits(release: View, pool: &Pool) -> Known<bool> {
    known::all([
        has_architecture(release, pool),
        has_cri(release, pool),
        known::any([
            known::not(pool.is_in_place()),
            updates_in_place(release, pool),
        ]),
    ])
}

fn has_architecture(release: View, pool: &Pool) -> Known<bool> {
    let wanted = pool
        .entry
        .get(shoot_pool::ARCHITECTURE)?
        .unwrap_or(DEFAULT_ARCHITECTURE);
    let mut offered = release.each(image_release::FLAVOR_ARCHITECTURES)?;
    offered.extend(release.each(image_release::ARCHITECTURES)?);
    if offered.is_empty() {
        offered.push(DEFAULT_ARCHITECTURE);
    }
    Ok(offered.contains(&wanted))
}

fn has_cri(release: View, pool: &Pool) -> Known<bool> {
    let name = pool.cri_name()?;
    if release.each(image_release::CRIS)?.is_empty() {
        return Ok(name == DEFAULT_CRI);
    }
    let Some(offer) = release.entry(image_release::CRIS, cri::NAME, name)? else {
        return Ok(false);
    };
    let runtimes = pool.entry.each(pool::RUNTIMES)?.into_iter();
    known::all(runtimes.map(|runtime| offer.includes(cri::RUNTIMES, runtime)))
}

fn updates_in_place(release: View, pool: &Pool) -> Known<bool> {
    let from = Setting::of(release, image_release::UPDATES_FROM);
    Ok(release.is_true(image_release::UPDATES_IN_PLACE)?
        && from.is_set()?
        && version_at(from)? <= version_at(pool.image_version())?)
}

/// A patch version replaces no node, so only a forced step to the next minor counts.
fn minor_update(profile: View, pool: &Pool) -> Known<Option<Fault>> {
    let releases = Releases::of(profile.each(offered::KUBERNETES)?, pool.shoot.object);
    let (text, own) = (pool.version.required_text()?, pool.kubernetes()?);
    if releases.is_gone(text) == Ok(false) {
        return Ok(None);
    }
    let patch = releases.highest(
        |other| other > own && (other.0, other.1) == (own.0, own.1),
        |release| releases.is_unexpired(release),
    );
    let next = releases.highest(
        |other| other.0 == own.0 && other.1.checked_sub(own.1) == Some(1),
        |_| Ok(true),
    );
    let is_forced = known::all([
        releases.is_gone(text),
        patch.map(|patch| patch.is_none()),
        next.clone().map(|next| next.is_some()),
    ]);
    if !is_forced? {
        return Ok(None);
    }
    let why = format!(
        "Kubernetes {text} has expired or is no longer offered, \
         so maintenance forces pool {} on to the next minor version",
        pool.name
    );
    Ok(next?.map(|next| fault(Severity::Warning, pool, pool.version, next, why)))
}

fn fault(severity: Severity, pool: &Pool, place: Setting, next: &str, summary: String) -> Fault {
    Fault::new(severity, pool.shoot.object, summary).expecting_at(place.path(), next)
}
