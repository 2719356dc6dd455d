//! Why a shoot's nodes were replaced between two of its states.

use super::controller::pair::Pair;
use super::controller::roll::Roll;
use super::hash::names::{self, Zone};
use super::hash::providers;
use super::pool::{Blueprint, Pool, named};
use super::running::Running;
use super::scheme::{Asker, Scheme};
use super::setting::paths;
use crate::families::gardener::shoot::Shoot;
use crate::model::{Both, Known, Path, View};

/// The differences between two Shoots or copies that roll one MachineDeployment of a pool, by their
/// paths in the newer. With none known, it fails if a value that could is masked or left out, or
/// an edit is not modelled.
pub fn rolled_by(
    earlier: &Shoot,
    shoots: Both<View>,
    pool: Option<&str>,
    deployment: &str,
) -> Known<Vec<Path>> {
    let pools = shoots.map(|object| Blueprint::of(object).pools());
    let (old_pools, new_pools) = (pools.old?, pools.new?);
    let name = pool.unwrap_or_default();
    let (Some(old), Some(new)) = (named(&old_pools, name), named(&new_pools, name)) else {
        return Ok(Vec::new());
    };
    if new.is_in_place()? && !new.surges_in_place()? {
        return Ok(Vec::new());
    }
    let pair = Pair {
        is_unedited: false,
        ..Pair::stored(old, new)
    };
    let mut roll = Roll::of(pair, &Scheme::of(&Running::of(earlier)?, old, Asker::Plan));
    if !roll.new_subnets.is_empty() {
        let own = zone_of(old, &earlier.technical_id, deployment)?;
        roll.new_subnets.retain(|(zone, _)| Some(*zone) == own);
    }
    roll.is_certainly_due()?;
    Ok(paths(&roll.differences()).collect())
}

/// The position of the zone whose MachineDeployment has this name.
fn zone_of(pool: &Pool, namespace: &str, deployment: &str) -> Known<Option<usize>> {
    let Some(provider) = providers::of(pool)? else {
        return Ok(None);
    };
    let mut zones = pool.zones()?.into_iter().enumerate();
    Ok(zones.position(|(position, name)| {
        names::deployment(provider, namespace, pool, Zone { position, name }) == deployment
    }))
}
