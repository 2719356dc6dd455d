//! Why a shoot's nodes were replaced between two of its states.

use super::controller::pair::Pair;
use super::controller::roll::Roll;
use super::pool::{Blueprint, named};
use super::running::Running;
use super::scheme::{Asker, Scheme};
use super::setting::paths;
use crate::families::gardener::shoot::Shoot;
use crate::model::{Known, Path};

/// A pool that both states have.
pub struct RolledPool {
    pub name: String,
    /// The differences that roll it, by their paths in the newer Shoot or copy. With none known,
    /// it fails if a value that could is masked or left out, or an edit is not modelled.
    pub because: Known<Vec<Path>>,
}

/// Compares what ran in `old` with the Shoot in `new`.
pub fn rolled_pools<'w>(old: &'w Shoot<'w>, new: &'w Shoot<'w>) -> Known<Vec<RolledPool>> {
    let running = Running::of(old)?;
    let mut found = Vec::new();
    for new in Blueprint::of(new.object()?).pools()? {
        let Some(old) = named(&running.pools, new.name) else {
            continue;
        };
        let pair = Pair {
            is_unedited: false,
            ..Pair::stored(old, &new)
        };
        let roll = Roll::of(pair, &Scheme::of(&running, old, Asker::Plan));
        let because = paths(&roll.differences()).collect();
        found.push(RolledPool {
            name: new.name.to_owned(),
            because: roll.is_certainly_due().map(|_| because),
        });
    }
    Ok(found)
}
