//! How many nodes a pool has in each zone, before and after its limits change.

use crate::families::gardener::kinds::pool;
use crate::families::gardener::pools::hash::names::Zone;
use crate::families::gardener::pools::kinds::{any_pool, deployment};
use crate::families::gardener::pools::pool::Pool;
use crate::families::gardener::pools::running::Running;
use crate::model::{Count, Field, Int, Known, View};

const NONE: Count = Count::exactly(0);

/// A pool's nodes, zone by zone. Where no MachineDeployment tells what the autoscaler chose, they
/// are counted twice: with every such zone at its minimum, and at its maximum.
pub struct Nodes {
    zones: Vec<Resize>,
}

/// The nodes that a zone has, and the limits that it gets.
struct Resize {
    replicas: Count,
    limits: Count,
}

impl Nodes {
    /// With no `old` the pool is new, and with no `new` all its nodes go.
    pub fn between(old: Option<(&Running, &Pool)>, new: Option<&Pool>) -> Known<Nodes> {
        let replicas = old.map_or(Ok(Vec::new()), |(running, pool)| replicas(running, pool))?;
        let limits = new.map_or(Ok(Vec::new()), limits)?;
        let resize = |position: usize| Resize {
            replicas: replicas.get(position).copied().unwrap_or(NONE),
            limits: limits.get(position).copied().unwrap_or(NONE),
        };
        let zones = (0..replicas.len().max(limits.len())).map(resize).collect();
        Ok(Nodes { zones })
    }

    pub fn created(&self) -> Option<Count> {
        self.sum(|_, before, after| after.saturating_sub(before))
    }

    pub fn deleted(&self) -> Option<Count> {
        self.sum(|_, before, after| before.saturating_sub(after))
    }

    /// Those that are neither created nor deleted, in the zones at these positions.
    pub fn staying(&self, is_counted: impl Fn(usize) -> bool) -> Option<Count> {
        self.sum(|zone, before, after| u64::from(is_counted(zone)) * before.min(after))
    }

    /// None if it is 0 however they are counted.
    fn sum(&self, share: impl Fn(usize, u64, u64) -> u64) -> Option<Count> {
        let total = |bound: fn(Count) -> u64| -> u64 {
            let shares = self.zones.iter().enumerate().map(|(position, zone)| {
                let before = bound(zone.replicas);
                let after = before.clamp(zone.limits.least, zone.limits.most);
                share(position, before, after)
            });
            shares.fold(0, u64::saturating_add)
        };
        let (low, high) = (total(|count| count.least), total(|count| count.most));
        (low.max(high) > 0).then_some(Count {
            least: low.min(high),
            most: low.max(high),
        })
    }
}

fn replicas(running: &Running, pool: &Pool) -> Known<Vec<Count>> {
    if running.blueprint.is_hibernated()? {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for (position, name) in pool.zones()?.into_iter().enumerate() {
        found.push(match running.deployment(pool, Zone { position, name })? {
            Some(object) => Count::exactly(amount(object, deployment::REPLICAS)?),
            None => limits(pool)?.get(position).copied().unwrap_or(NONE),
        });
    }
    Ok(found)
}

/// The first zones take what does not divide evenly.
fn limits(pool: &Pool) -> Known<Vec<Count>> {
    let minimum = amount(pool.entry, pool::MINIMUM)?;
    let maximum = amount(pool.entry, any_pool::MAXIMUM)?.max(minimum);
    let zones = pool.zones()?.len() as u64;
    let share = |total: u64, zone: u64| total / zones + u64::from(zone < total % zones);
    let of_zone = |zone| Count {
        least: share(minimum, zone),
        most: share(maximum, zone),
    };
    Ok((0..zones).map(of_zone).collect())
}

pub fn amount(view: View, field: Field<Int>) -> Known<u64> {
    Ok(view.get(field)?.unwrap_or(0).max(0).unsigned_abs())
}

/// "1 node", "3 to 6 nodes".
pub fn in_words(nodes: Count) -> String {
    match nodes.exact() {
        Some(1) => "1 node".to_owned(),
        Some(number) => format!("{number} nodes"),
        None if nodes.least == 0 => format!("up to {} of the nodes", nodes.most),
        None => format!("{} to {} nodes", nodes.least, nodes.most),
    }
}
