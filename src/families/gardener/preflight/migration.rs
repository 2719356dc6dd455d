//! One shoot's move: the shoot, its two seeds, and how full the destination is.

use crate::compare::version::Version;
use crate::families::Unit;
use crate::families::gardener::kinds::{ETCD, seed, shoot};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Fault, Known, Missing, Role, Severity, View, known};

/// How many other shoots the destination has, those that this run has cleared included.
#[derive(Clone, Default)]
pub struct Occupancy {
    pub certain: usize,
    /// Those that may be there too.
    pub possible: usize,
    /// Why that is not known.
    pub doubt: Option<Missing>,
}

/// A move that is planned, or under way.
pub struct Migration<'w> {
    pub shoot: &'w Shoot<'w>,
    pub occupancy: Occupancy,
}

impl Unit for Migration<'static> {
    type Of<'w> = Migration<'w>;
}

/// A Seed's gardenlet version.
pub fn gardenlet_version(object: View) -> Known<Version> {
    let version = Version::parse(object.require(seed::VERSION)?);
    version.ok_or_else(|| Missing::Malformed(object.place(seed::VERSION)))
}

/// Whether a Seed's condition is absent or not `True`.
pub fn lacks_condition(object: View, name: &str) -> Known<bool> {
    Ok(object.condition_status(name)? != Some("True"))
}

impl<'w> Migration<'w> {
    /// The subjects of a rule that applies in every phase.
    pub fn always(_: &Migration) -> Known<usize> {
        Ok(1)
    }

    /// The subjects of a rule that has no meaning once the source has let go of the shoot.
    pub fn before_restore(migration: &Migration) -> Known<usize> {
        known::not(migration.shoot.is_restoring()).map(usize::from)
    }

    /// The Shoot, or its copy.
    pub fn object(&self) -> Known<View<'w>> {
        self.shoot.object()
    }

    pub fn source_name(&self) -> Known<&'w str> {
        self.object()?.require(shoot::CURRENT_SEED)
    }

    pub fn destination_name(&self) -> Known<&'w str> {
        self.shoot.restoring_seed()
    }

    pub fn source(&self) -> Known<View<'w>> {
        self.shoot.seed(self.source_name()?)
    }

    pub fn destination(&self) -> Known<View<'w>> {
        self.shoot.seed(self.destination_name()?)
    }

    /// The source's `etcd-main`, if it is in the input.
    pub fn source_etcd(&self) -> Option<View<'w>> {
        let (objects, _) = self.shoot.on_seeds(ETCD).split();
        objects.into_iter().find(|object| {
            let holder = self.shoot.garden.world.cluster(object.cluster());
            holder.is_some_and(|holder| holder.role != Some(Role::DestinationSeed))
        })
    }

    /// A fault on the Shoot, with the Seed that it is about if that is known.
    pub fn fault(
        &self,
        severity: Severity,
        seed: Known<View>,
        summary: impl Into<String>,
    ) -> Known<Fault> {
        Ok(Fault::new(severity, self.object()?, summary).related(seed))
    }

    /// An error about the destination, if the condition holds.
    pub fn error_if(&self, holds: Known<bool>, summary: impl Into<String>) -> Known<Option<Fault>> {
        if !holds? {
            return Ok(None);
        }
        self.fault(Severity::Error, self.destination(), summary)
            .map(Some)
    }
}
