//! The sync controller, which mirrors Machines and MachineSets into Cluster API and back.

use super::authority::{CLUSTER_API, acting, has_owner, wanted};
use crate::families::Unit;
use crate::families::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, MACHINE, MACHINE_SET, explained,
};
use crate::families::common::many;
use crate::families::mapi::kinds::{CAPI_MACHINE, CAPI_MACHINE_SET, MIRROR_NAMESPACE, authority};
use crate::model::{Cluster, Known, Missing, Scope, View, condition, meta};

/// The mirrored objects of one cluster, and those that may be.
pub struct Mirrors<'w>(pub Vec<Known<Mirror<'w>>>);

impl Unit for Mirrors<'static> {
    type Of<'w> = Mirrors<'w>;
}

/// A Machine API object that has, or should have, a Cluster API twin.
pub struct Mirror<'w> {
    pub object: View<'w>,
    /// Its `Synchronized` condition.
    pub condition: View<'w>,
    pub twin: Known<View<'w>>,
}

/// How a mirror is out of step.
#[derive(Clone, Copy, PartialEq)]
pub enum Lapse {
    /// A migration was asked for, and waits for a mirror that fails.
    MigrationBlocked,
    /// Cluster API is to act, on a twin that was never made.
    Unmanaged,
    Failing,
    /// The authoritative object is at this generation, and the mirror at another.
    Behind(i64),
}

impl<'w> Mirrors<'w> {
    pub fn of(cluster: &'w Cluster) -> Mirrors<'w> {
        let why = "the audit skips a rule whose subjects are hidden";
        let objects = [MACHINE, MACHINE_SET]
            .map(|kind| cluster.seen(kind, Scope::Everywhere).or_assume_all(why));
        Mirrors(many::filter_map(&objects.concat(), |object| {
            if object.is_deleting() || !cluster.in_scope(object.namespace()) {
                return None;
            }
            Mirror::of(cluster, object).transpose()
        }))
    }
}

impl<'w> Mirror<'w> {
    fn of(cluster: &'w Cluster, object: View<'w>) -> Known<Option<Mirror<'w>>> {
        if object.get(authority::ACTING) == Ok(None) {
            return Ok(None);
        }
        let mirror = |condition| Mirror {
            object,
            condition,
            twin: twin_of(cluster, object),
        };
        Ok(object.condition("Synchronized")?.map(mirror))
    }

    pub fn lapse(&self) -> Known<Option<Lapse>> {
        match self.condition.get(condition::STATUS)? {
            Some("False") => self.failure(),
            Some("True") => self.lag(),
            _ => Ok(None),
        }
    }

    fn failure(&self) -> Known<Option<Lapse>> {
        let acting = acting(self.object)?;
        if acting != wanted(self.object)? {
            return Ok(Some(Lapse::MigrationBlocked));
        }
        if acting == CLUSTER_API {
            let reason = self.condition.get(explained::REASON)?.unwrap_or_default();
            if reason.starts_with("FailedToConvertMAPI") {
                return Ok(Some(Lapse::Unmanaged));
            }
        }
        // The masters of a ControlPlaneMachineSet are not mirrored, by design.
        if has_owner(self.object, CONTROL_PLANE_MACHINE_SET)? {
            return Ok(None);
        }
        Ok(Some(Lapse::Failing))
    }

    fn lag(&self) -> Known<Option<Lapse>> {
        let authoritative = match acting(self.object)? {
            "Migrating" => return Ok(None),
            CLUSTER_API => self.twin.clone()?,
            _ => self.object,
        };
        let generation = authoritative.require(meta::GENERATION)?;
        let is_behind = self.object.get(authority::MIRRORED_GENERATION)? != Some(generation);
        Ok(is_behind.then_some(Lapse::Behind(generation)))
    }
}

fn twin_of<'w>(cluster: &'w Cluster, object: View) -> Known<View<'w>> {
    let kind = if object.kind() == MACHINE {
        CAPI_MACHINE
    } else {
        CAPI_MACHINE_SET
    };
    let twin = cluster.given(kind, MIRROR_NAMESPACE, object.name())?;
    twin.ok_or_else(|| Missing::Object {
        kind,
        namespace: MIRROR_NAMESPACE.into(),
        name: object.name().into(),
    })
}
