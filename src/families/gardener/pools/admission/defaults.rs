//! What admission fills in from the stored Shoot and from the CloudProfile. Constant defaults are
//! in `shoot.txt`.

use super::update::{Update, shoot_of};
use crate::compare::patch;
use crate::compare::version::Version;
use crate::families::gardener::kinds::SHOOT;
use crate::families::gardener::pools::kinds::{offered, shared, shoot_pool};
use crate::families::gardener::pools::pool::{Pool, is_abridged, named, version_at};
use crate::families::gardener::pools::releases::Releases;
use crate::families::gardener::pools::setting::Setting;
use crate::model::{Assume, Known, Patch, Path, Write};
use serde_json::Value;

const LEFT_OUT: &str =
    "what stays unfilled is compared with an unknown value, or has another minor";

/// A value that admission writes.
struct Filling {
    path: Path,
    value: Value,
}

pub fn of(write: Write) -> Option<Patch> {
    if write.new.kind() != SHOOT {
        return None;
    }
    let update = Update::of(write).map(Some).or_assume(None, LEFT_OUT)?;
    let stored = write.old.map(|old| Setting::of(old, shared::VERSION));
    let asked = Setting::of(write.new, shared::VERSION);
    let mut answers = vec![
        omitted_version(write, asked),
        patch_version(write, stored, asked),
    ];
    for new in &update.new_pools {
        let old = named(&update.old_pools, new.name);
        let own = Setting::of(new.entry, shoot_pool::VERSION);
        answers.push(patch_version(write, old.map(|old| old.version), own));
        if let Some(old) = old {
            answers.extend([image(old, new), architecture(old, new)]);
        }
    }
    let known = answers
        .into_iter()
        .map(|answer| answer.or_assume(None, LEFT_OUT));
    let fillings: Vec<Filling> = known.flatten().collect();
    if fillings.is_empty() {
        return None;
    }
    Some(patch::edit(write.new, |copy| {
        for Filling { path, value } in fillings {
            path.set(copy, value);
        }
    }))
}

/// The old value, if the new place is empty.
fn kept(old: Setting, new: Setting) -> Known<Option<Filling>> {
    if new.is_set()? || !old.is_set()? {
        return Ok(None);
    }
    let (path, value) = (new.path(), old.value()?);
    Ok(Some(Filling { path, value }))
}

fn image(old: &Pool, new: &Pool) -> Known<Option<Filling>> {
    if !new.image.is_set()? {
        return kept(old.image, new.image);
    }
    if old.image_name().text()? != new.image_name().text()? {
        return Ok(None);
    }
    kept(old.image_version(), new.image_version())
}

fn architecture(old: &Pool, new: &Pool) -> Known<Option<Filling>> {
    let [old, new] = [old, new].map(|pool| Setting::of(pool.entry, shoot_pool::ARCHITECTURE));
    kept(old, new)
}

/// A Shoot that names no version gets the CloudProfile's latest, whichever it had.
fn omitted_version(write: Write, new: Setting) -> Known<Option<Filling>> {
    if new.is_set()? {
        return Ok(None);
    }
    Ok(latest(write, |_| true)?.map(|text| Filling {
        path: new.path(),
        value: text.into(),
    }))
}

fn latest(write: Write<'_>, is_wanted: impl Fn(Version) -> bool) -> Known<Option<&str>> {
    let profile = shoot_of(write, write.new).cloud_profile()?;
    let releases = Releases::of(profile.each(offered::KUBERNETES)?, write.new);
    releases.highest(is_wanted, |own| releases.is_unexpired(own))
}

/// `1.33` is that minor's latest patch, and never one below the version that is stored.
fn patch_version(write: Write, stored: Option<Setting>, new: Setting) -> Known<Option<Filling>> {
    if !new.text()?.is_some_and(is_abridged) {
        return Ok(None);
    }
    let Version(major, minor, _) = version_at(new)?;
    let is_of_minor = |version: Version| (version.0, version.1) == (major, minor);
    let latest =
        latest(write, is_of_minor).or_assume(None, "another patch version replaces no node");
    let stored = stored.map_or(Ok(None), Setting::text)?;
    let candidates = latest.into_iter().chain(stored);
    let chosen = candidates
        .filter(|text| Version::parse(text).is_some_and(is_of_minor))
        .max_by_key(|text| Version::parse(text));
    Ok(chosen.map(|text| Filling {
        path: new.path(),
        value: text.into(),
    }))
}
