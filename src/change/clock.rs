//! The times that a plan gives to the objects that it creates and deletes.

use super::operation::Verb;
use super::place::Placed;
use crate::model::{Kinds, View, World, meta};
use jiff::{SignedDuration, Timestamp};

/// Times that are later than any in the state, since no real clock is read.
pub struct Clock(Timestamp);

impl Clock {
    pub fn after(world: &World, placed: &[Placed]) -> Clock {
        let needs_time =
            |step: &&Placed| !step.exists || matches!(step.operation.verb, Verb::Delete);
        let kinds: Kinds = placed
            .iter()
            .filter(needs_time)
            .map(|step| step.object.kind)
            .collect();
        let objects = kinds.into_iter().flat_map(|kind| world.stored(kind));
        let times = objects.filter_map(|object| View::of(object).get(meta::CREATED).ok()?);
        Clock(times.max().unwrap_or_default())
    }

    pub fn tick(&mut self) -> String {
        self.0 = self
            .0
            .checked_add(SignedDuration::from_secs(1))
            .unwrap_or(self.0);
        self.0.to_string()
    }
}
