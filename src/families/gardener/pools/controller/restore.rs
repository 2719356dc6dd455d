//! A shoot that is to be restored on another seed, and a pool that this rolls.

use super::nodes::{Nodes, in_words};
use crate::families::Unit;
use crate::families::gardener::kinds::WORKER;
use crate::families::gardener::pools::pool::{Blueprint, Pool, named};
use crate::families::gardener::pools::running::{Running, not_on_seed};
use crate::families::gardener::pools::scheme::{Asker, shows_v1};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Count, Difference, Known, Severity, View};

const POOL_LABEL: &str = "worker.gardener.cloud/pool";

/// What the rule about a move works out once for all its causes.
pub struct Restore<'w> {
    pub shoot: &'w Shoot<'w>,
    pub running: Known<Running<'w>>,
    pub pools: Known<Vec<Pool<'w>>>,
}

impl Unit for Restore<'static> {
    type Of<'w> = Restore<'w>;
}

impl<'w> Restore<'w> {
    pub fn of(shoot: &'w Shoot<'w>) -> Restore<'w> {
        let object = shoot.object();
        Restore {
            shoot,
            running: Running::of(shoot),
            pools: object.and_then(|object| Blueprint::of(object).pools()),
        }
    }

    pub fn as_move(&self) -> Known<Move<'_, 'w>> {
        Ok(Move {
            running: self.running.as_ref().map_err(Clone::clone)?,
            pools: self.pools.as_ref().map_err(Clone::clone)?,
            destination: self.shoot.restoring_seed(),
            asker: Asker::Rule,
        })
    }
}

/// A move, be it one that `preflight` judges or one that a change starts.
pub struct Move<'m, 'w> {
    pub running: &'m Running<'w>,
    /// The pools that the restore builds.
    pub pools: &'m [Pool<'w>],
    pub destination: Known<&'m str>,
    pub asker: Asker,
}

/// Why the restore builds another template for a pool.
pub struct Reason {
    pub severity: Severity,
    /// A clause that goes on from "because".
    pub clause: String,
    pub differences: Vec<Difference>,
    pub remedy: &'static str,
}

/// A pool that the restore replaces, although nobody has edited it.
pub struct Reroll {
    pub pool: String,
    pub nodes: Count,
    pub reason: Reason,
}

impl Reroll {
    pub fn summary(&self) -> String {
        let will = if self.reason.severity == Severity::Error {
            "replaces"
        } else {
            "may replace"
        };
        let (nodes, pool, clause) = (in_words(self.nodes), &self.pool, &self.reason.clause);
        format!("The restore {will} {nodes} of pool {pool}, because {clause}")
    }
}

impl<'w> Move<'_, 'w> {
    /// Of the whole pool, if it has nodes.
    pub fn reroll(&self, pool: &Pool, reason: Reason) -> Known<Option<Reroll>> {
        let old = named(&self.running.pools, pool.name).map(|old| (self.running, old));
        let nodes = Nodes::between(old, Some(pool))?.staying(|_| true);
        Ok(nodes.map(|nodes| Reroll {
            pool: pool.name.to_owned(),
            nodes,
            reason,
        }))
    }

    pub fn worker(&self) -> Known<View<'w>> {
        let shoot = self.running.shoot;
        let lacking = || not_on_seed(shoot, WORKER, &shoot.name);
        self.running.worker.ok_or_else(lacking)
    }

    pub fn is_on_v1(&self, pool: &Pool) -> Known<bool> {
        let deployed = self.running.deployed(pool.name)?;
        deployed.map_or(Ok(false), shows_v1)
    }

    /// The pool of a MachineDeployment.
    pub fn owner(&self, object: View<'w>) -> Option<&'w str> {
        let names = self.running.pools.iter().map(|pool| pool.name);
        pool_of_deployment(Some(object), object.namespace(), object.name(), names)
    }
}

/// The pool in a MachineDeployment's label, or else the longest name that its own begins with.
pub fn pool_of_deployment<'w>(
    object: Option<View<'w>>,
    namespace: &str,
    name: &str,
    pools: impl IntoIterator<Item = &'w str>,
) -> Option<&'w str> {
    if let Some(Ok(Some(pool))) = object.map(|object| object.label(POOL_LABEL)) {
        return Some(pool);
    }
    let rest = format!("{}-", name.strip_prefix(namespace).unwrap_or(name));
    let fitting = pools
        .into_iter()
        .filter(|pool| rest.starts_with(&format!("-{pool}-")));
    fitting.max_by_key(|pool| pool.len())
}
