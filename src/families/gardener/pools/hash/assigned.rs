//! The names and ids in a hash that no Shoot spells out. The Worker records them.

use crate::families::gardener::kinds::pool;
use crate::families::gardener::pools::kinds::{dependency, worker, zone_subnet};
use crate::families::gardener::pools::pool::Pool;
use crate::model::{Known, View};

pub fn identity<'w>(object: View<'w>, _: &Pool, _: Option<&str>) -> Known<Option<&'w str>> {
    object.get(worker::IDENTITY)
}

/// Azure puts the nodes of a pool with no zones in a scale set.
pub fn scale_set<'w>(object: View<'w>, of: &Pool, zone: Option<&str>) -> Known<Option<&'w str>> {
    if zone.is_some() {
        return Ok(None);
    }
    match object.entry(worker::SCALE_SETS, dependency::POOL, of.name)? {
        Some(set) => set.get(dependency::NAME),
        None => Ok(None),
    }
}

/// The subnet that was once the only one is left out, so that its zone's nodes stayed.
pub fn own_subnet<'w>(object: View<'w>, _: &Pool, zone: Option<&str>) -> Known<Option<&'w str>> {
    let Some(zone) = zone else {
        return Ok(None);
    };
    if !object.is(worker::LAYOUT, "MultipleSubnet")? {
        return Ok(None);
    }
    match object.entry(worker::SUBNETS, zone_subnet::ZONE, zone)? {
        Some(subnet) if !subnet.is_true(zone_subnet::IS_OLD)? => subnet.get(zone_subnet::NAME),
        _ => Ok(None),
    }
}

pub fn server_group<'w>(object: View<'w>, of: &Pool, _: Option<&str>) -> Known<Option<&'w str>> {
    if of.entry.get(pool::SERVER_GROUP_POLICY)?.is_none() {
        return Ok(None);
    }
    match object.entry(worker::SERVER_GROUPS, dependency::POOL, of.name)? {
        Some(group) => group.get(dependency::ID),
        None => Ok(None),
    }
}
