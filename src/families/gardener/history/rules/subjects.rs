//! Which shoots the `moved/` rules judge.

use crate::families::gardener::history::journey::Journey;
use crate::model::Known;

/// A shoot that moved. It cannot be judged until its restore is done.
pub fn moved(journey: &Journey) -> Known<usize> {
    if !journey.has_moved()? {
        return Ok(0);
    }
    journey.sides.new.shoot.object()?;
    journey.sides.new.is_idle()?;
    Ok(1)
}

/// A workerless shoot has neither machines nor an Infrastructure.
pub fn moved_with_workers(journey: &Journey) -> Known<usize> {
    let pools = journey.sides.old.shoot.pools();
    if pools.is_ok_and(|pools| pools.is_empty()) {
        return Ok(0);
    }
    moved(journey)
}
