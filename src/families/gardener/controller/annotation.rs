//! The zone annotation of an Azure Infrastructure, against the subnets that it has.

use super::azure_state::carried_zone;
use super::layout::Layout;
use super::zones::{applied_zones, no_record, saved_state};
use crate::families::gardener::kinds::{infrastructure, progress};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Known, View, known};

/// The subnets under the zones that the Infrastructure has now. Nothing, if it has none.
pub fn layout<'w>(shoot: &Shoot<'w>, object: View<'w>) -> Known<Option<Layout<'w>>> {
    let zones = applied_zones(object)?;
    if zones.is_empty() {
        return Ok(None);
    }
    let layout = Layout::of(shoot, Some(object), Some(zones))?;
    if !layout.has_record && !matches!(object.get(progress::LAST_TYPE)?, None | Some("Create")) {
        return Err(no_record(shoot));
    }
    Ok(Some(layout))
}

pub fn is_missing(shoot: &Shoot, object: View, layout: &Layout) -> Known<bool> {
    known::all([
        layout.has_old_subnet.clone(),
        object.get(infrastructure::ZONE).map(|zone| zone.is_none()),
        known::not(webhook_will_set(shoot, object, layout)),
    ])
}

pub fn is_wrong(object: View, layout: &Layout) -> Known<bool> {
    object
        .get(infrastructure::ZONE)?
        .map_or(Ok(false), |zone| layout.is_bad(zone))
}

/// Whether the next reconcile of the Infrastructure deletes a subnet that is in use.
pub fn is_faulty(shoot: &Shoot, object: View) -> Known<bool> {
    let Some(layout) = layout(shoot, object)? else {
        return Ok(false);
    };
    known::any([
        is_missing(shoot, object, &layout),
        is_wrong(object, &layout),
    ])
}

/// The webhook copies the zone from the state on the update that starts the restore.
fn webhook_will_set(shoot: &Shoot, object: View, layout: &Layout) -> Known<bool> {
    let carries_zone = || {
        // The ShootState is not copied again once the object has a state.
        let state = match object.get(infrastructure::STATE)? {
            Some(own) => Some(own),
            None => saved_state(shoot)?,
        };
        match known::first(state, carried_zone)? {
            Some(zone) => known::not(layout.is_bad(zone)),
            None => Ok(false),
        }
    };
    known::all([
        object.is(progress::OPERATION, "wait-for-state"),
        carries_zone(),
    ])
}
