//! How many machines a pool has, and in what state.

use super::transition::{ImageEdit, Transition};
use crate::families::capz::controller::Machine;
use crate::model::Known;
use crate::model::printable::count;

/// Counts of the live machines, once CAPZ has seen the change.
pub struct Fleet {
    pub live: u64,
    pub stale: u64,
    pub unready: u64,
    pub stale_and_unready: u64,
    /// Those that are not in the input, and are taken to be ready and current.
    assumed: u64,
}

impl Fleet {
    pub fn of(transition: &Transition) -> Known<Fleet> {
        let (earlier, pool) = (transition.earlier(), &transition.after);
        let machines = &pool.machines;
        let mut assumed = 0;
        if machines.seen.is_empty() {
            assumed = earlier.replicas()?.max(earlier.counted()?);
        } else if machines.unseen.is_some() {
            assumed = earlier
                .counted()?
                .saturating_sub(machines.seen.len() as u64);
        }
        let mut stale = machines.count_seen(Machine::is_stale)?;
        if assumed > 0 && (transition.image.clone()? == ImageEdit::Changed || pool.is_lossy()?) {
            stale += assumed;
        }
        Ok(Fleet {
            live: machines.count_seen(Machine::is_live)? + assumed,
            stale,
            unready: machines.count_seen(Machine::is_unready)?,
            stale_and_unready: machines.count_seen(Machine::is_stale_and_unready)?,
            assumed,
        })
    }

    /// To end a summary whose number rests on machines that were not seen.
    pub fn caveat(&self) -> String {
        if self.assumed == 0 {
            return String::new();
        }
        format!(
            " (not in the input, and taken to be ready and on the state's image: {})",
            machines(self.assumed)
        )
    }
}

/// "1 machine", "3 machines".
pub fn machines(number: u64) -> String {
    count(number.try_into().unwrap_or(usize::MAX), "machine")
}
