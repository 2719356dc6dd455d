//! The versions of Kubernetes and of images that a CloudProfile offers, at one moment.

use super::kinds::{release, stage};
use super::pool::version_at;
use super::setting::Setting;
use crate::compare::version::Version;
use crate::families::gardener::kinds::shoot;
use crate::model::{Known, View, known};
use jiff::Timestamp;

/// A list of versions. No rule reads a clock, so the time is that of the shoot's last operation.
pub struct Releases<'w> {
    all: Vec<View<'w>>,
    now: Known<Timestamp>,
}

impl<'w> Releases<'w> {
    pub fn of(all: Vec<View<'w>>, object: View) -> Releases<'w> {
        let now = object.require(shoot::LAST_UPDATE);
        Releases { all, now }
    }

    /// Whether the profile lacks the version, or it has expired.
    pub fn is_gone(&self, version: &str) -> Known<bool> {
        match known::find(&self.all, |own| own.is(release::VERSION, version))? {
            Some(own) => self.has_expired(*own),
            None => Ok(true),
        }
    }

    /// The highest version that is released, is `wanted`, and passes the test.
    pub fn highest(
        &self,
        is_wanted: impl Fn(Version) -> bool,
        test: impl Fn(View) -> Known<bool>,
    ) -> Known<Option<&'w str>> {
        let version = |own: &View| version_at(Setting::of(*own, release::VERSION));
        let mut candidates: Vec<(Known<Version>, View)> =
            self.all.iter().map(|own| (version(own), *own)).collect();
        candidates.retain(|(version, _)| !matches!(version, Ok(version) if !is_wanted(*version)));
        candidates.sort_by_key(|(version, _)| match version {
            Ok(version) => std::cmp::Reverse(Some(*version)),
            Err(_) => std::cmp::Reverse(None),
        });
        let found = known::find(candidates, |(version, own)| {
            let is_readable = version.clone().map(|_| true);
            known::all([is_readable, self.is_released(*own), test(*own)])
        })?;
        found
            .map(|(_, own)| own.require(release::VERSION))
            .transpose()
    }

    pub fn is_unexpired(&self, own: View) -> Known<bool> {
        known::not(self.has_expired(own))
    }

    fn has_expired(&self, own: View) -> Known<bool> {
        let is_past = || match own.get(release::EXPIRES)? {
            Some(date) => Ok(date <= self.now.clone()?),
            None => Ok(false),
        };
        let is_classified_so = self.classification(own).map(|class| class == "expired");
        known::any([is_classified_so, is_past()])
    }

    /// Maintenance passes over a preview until that has expired.
    fn is_released(&self, own: View) -> Known<bool> {
        let class = self.classification(own);
        let is_early = class.map(|class| matches!(class, "preview" | "unavailable"));
        known::any([known::not(is_early), self.has_expired(own)])
    }

    /// With a lifecycle, that of the last stage that has begun.
    fn classification<'v>(&self, own: View<'v>) -> Known<&'v str> {
        let stages = own.each(release::LIFECYCLE)?;
        if stages.is_empty() {
            return Ok(own.get(release::CLASSIFICATION)?.unwrap_or("supported"));
        }
        for entry in stages.into_iter().rev() {
            let has_begun = match entry.get(stage::BEGINS)? {
                Some(time) => time <= self.now.clone()?,
                None => true,
            };
            if has_begun {
                return entry.require(stage::CLASSIFICATION);
            }
        }
        Ok("unavailable")
    }
}
