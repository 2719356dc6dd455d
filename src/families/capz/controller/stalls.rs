//! What keeps CAPZ from replacing a pool's stale machines.

use super::machines::Machine;
use super::pool::Pool;
use super::presence::is_set;
use crate::families::capz::kinds::{capi_cluster, owner, pool, pool_condition};
use crate::model::{Known, known};

/// Something outside the strategy that keeps CAPZ from deleting stale machines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    PoolPaused,
    ClusterPaused,
    Failure,
    Autoscaler,
    Gate,
}

impl Hold {
    /// Under these, CAPZ does nothing at all for the pool.
    const HALTING: [Hold; 3] = [Hold::PoolPaused, Hold::ClusterPaused, Hold::Failure];
    const ALL: [Hold; 5] = [
        Hold::PoolPaused,
        Hold::ClusterPaused,
        Hold::Failure,
        Hold::Autoscaler,
        Hold::Gate,
    ];

    /// As a clause.
    pub fn describe(self) -> &'static str {
        match self {
            Hold::PoolPaused => "the pool is paused",
            Hold::ClusterPaused => "the pool's Cluster is paused",
            Hold::Failure => "the pool's status has a terminal failure",
            Hold::Autoscaler => "an autoscaler manages the pool's replicas",
            Hold::Gate => "CAPZ's feature gate SkipMachinePoolModelReconciliation is on",
        }
    }
}

impl Pool<'_> {
    pub fn is_under(&self, hold: Hold) -> Known<bool> {
        match hold {
            Hold::PoolPaused => is_set(self.view, pool::PAUSED),
            Hold::ClusterPaused => match self.workload.clone()? {
                Some(cluster) => cluster.is_true(capi_cluster::PAUSED),
                None => Ok(false),
            },
            Hold::Failure => known::any([
                is_set(self.view, pool::FAILURE_REASON),
                is_set(self.view, pool::FAILURE_MESSAGE),
            ]),
            Hold::Autoscaler => match self.owner.clone()? {
                Some(own) => {
                    Ok(own.has(owner::MANAGED_BY)? && !own.is(owner::MANAGED_BY, "false")?)
                }
                None => Ok(false),
            },
            Hold::Gate => self.controller.is_gated(),
        }
    }

    pub fn hold(&self) -> Known<Option<Hold>> {
        known::find(Hold::ALL, |hold| self.is_under(*hold))
    }

    /// A hold under which the pool is not even scaled.
    pub fn halt(&self) -> Known<Option<Hold>> {
        known::find(Hold::HALTING, |hold| self.is_under(*hold))
    }

    /// A hold that stops the rollout of a new image.
    pub fn rollout_hold(&self) -> Known<Option<Hold>> {
        known::find(Hold::ALL, |hold| {
            if *hold != Hold::Gate {
                return self.is_under(*hold);
            }
            let stops = known::not(self.rolls_under_the_gate());
            known::all([self.is_under(Hold::Gate), stops])
        })
    }

    /// The gate stops neither the surge nor the deletion of the surplus.
    fn rolls_under_the_gate(&self) -> Known<bool> {
        known::all([
            self.is_uniform(),
            self.surge().map(|surge| surge > 0),
            known::not(self.deletes_newest()),
        ])
    }

    /// On a refreshing version, CAPZ deletes no VM of a Uniform pool that has its set's image.
    pub fn trusts_its_scale_set(&self) -> Known<bool> {
        known::all([self.controller.refreshes(), self.is_uniform()])
    }

    /// Whether it has stale machines that a replacement would cure.
    pub fn is_outdated(&self) -> Known<bool> {
        let has_stale = self
            .require_machines()
            .and_then(|()| self.machines.any(Machine::is_stale));
        known::all([known::not(self.is_lossy()), has_stale])
    }

    /// The strategy lets no machine go, and none is being added.
    pub fn is_stalled_by_strategy(&self) -> Known<bool> {
        known::all([
            self.unavailable().map(|unavailable| unavailable == 0),
            known::any([self.is_flexible(), self.surge().map(|surge| surge == 0)]),
            known::not(self.is_in_flight()),
            self.surplus().map(|surplus| surplus == 0),
        ])
    }

    /// How many more live machines it has than replicas.
    pub fn surplus(&self) -> Known<u64> {
        let live = self.machines.count(Machine::is_live)?;
        Ok(live.saturating_sub(self.replicas()?))
    }

    fn has_error_condition(&self) -> Known<bool> {
        self.has_false_condition(|entry| entry.is(pool_condition::SEVERITY, "Error"))
    }

    pub fn has_failure(&self) -> Known<bool> {
        let has_failed = self
            .require_machines()
            .and_then(|()| self.machines.any(Machine::has_failed));
        known::any([self.has_error_condition(), has_failed])
    }

    /// CAPZ counts only ready machines, finds none too many, and deletes none.
    pub fn is_blocked_by_unready(&self) -> Known<bool> {
        let unready = self.machines.count(Machine::is_stale_and_unready)?;
        if unready == 0 {
            return Ok(false);
        }
        let spare = if self.is_flexible()? {
            self.surplus()?
        } else {
            self.surge()?
        };
        self.unready_outweigh(spare, unready, self.machines.count(Machine::is_stale)?)
    }

    /// The same, for `spare` VMs above the replicas, and `unready` among `stale` machines.
    pub fn unready_outweigh(&self, spare: u64, unready: u64, stale: u64) -> Known<bool> {
        if unready == 0 || unready < spare || !self.controller.waits_for_unready()? {
            return Ok(false);
        }
        Ok(unready > spare || unready == stale || self.unavailable()? == 0)
    }

    /// Whether anything but the strategy keeps a rollout from going on.
    pub fn is_obstructed(&self) -> Known<bool> {
        known::any([
            self.rollout_hold().map(|hold| hold.is_some()),
            self.has_failure(),
            self.is_blocked_by_unready(),
        ])
    }

    pub fn is_stuck(&self) -> Known<bool> {
        known::any([self.is_obstructed(), self.is_stalled_by_strategy()])
    }
}
