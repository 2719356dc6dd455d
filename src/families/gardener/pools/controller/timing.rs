//! When gardenlet next reconciles a Shoot.

use super::edits::Edits;
use super::operations;
use crate::families::gardener::kinds::{progress, shoot};
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::shoot::is_behind;
use crate::model::{Known, View, When, known, meta};

/// `before` is None for a shoot of which nothing exists yet.
pub fn when(before: Option<View>, after: View, edits: Edits) -> Known<When> {
    if after.is_deleting() {
        return Ok(When::Now);
    }
    let is_asleep = after.is_true(shoot::HIBERNATION)?;
    let Some(before) = before else {
        return Ok(if is_asleep { When::OnWakeUp } else { When::Now });
    };
    if is_move(before, after, edits)? {
        return Ok(When::OnMove);
    }
    if is_asleep != before.is_true(shoot::HIBERNATION)? {
        return Ok(When::Now);
    }
    if is_asleep {
        return Ok(When::OnWakeUp);
    }
    let (changes_spec, is_confined) = (edits.change_spec(), after.is_true(shared::CONFINED));
    if changes_spec && is_confined == Ok(false) {
        return Ok(When::Now);
    }
    // A server's reply shows an operation that it has taken only by a higher generation.
    let was_taken = !changes_spec && after.get(meta::GENERATION)? > before.get(meta::GENERATION)?;
    if was_taken || is_behind(before)? {
        return Ok(When::Now);
    }
    let state = before.get(progress::LAST_STATE)?;
    if state == Some("Failed") {
        if operations::asks(after, "retry")? {
            return Ok(When::Now);
        }
        if known::all([Ok(changes_spec), is_confined])? {
            return Ok(When::OnMaintenance);
        }
        return Ok(When::Stalled);
    }
    let operations = operations::of(after)?;
    if state != Some("Succeeded") || operations.iter().any(|own| own.starts_reconcile()) {
        return Ok(When::Now);
    }
    if is_confined? {
        return Ok(When::OnMaintenance);
    }
    Ok(When::OnReconcile)
}

pub fn is_move(before: View, after: View, edits: Edits) -> Known<bool> {
    if !edits.touch(shoot::BOUND_SEED) {
        return Ok(false);
    }
    let (source, destination) = (
        before.get(shoot::BOUND_SEED)?,
        after.get(shoot::BOUND_SEED)?,
    );
    Ok(source.is_some() && destination.is_some() && source != destination)
}
