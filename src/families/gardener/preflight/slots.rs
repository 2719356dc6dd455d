//! How many shoots each seed has, those that this run has cleared included.

use super::migration::Occupancy;
use crate::families::gardener::kinds::shoot;
use crate::families::gardener::shoot::Shoot;
use crate::model::{Field, Missing, Text, known};
use std::collections::HashMap;

/// The slots that are taken.
#[derive(Default)]
pub struct Slots {
    by_seed: HashMap<String, usize>,
    /// Shoots that may be on any seed.
    unplaced: usize,
    doubt: Option<Missing>,
}

/// The seeds on which a shoot takes a slot, and why there may be another.
fn seeds_of<'w>(shoot: &Shoot<'w>) -> (Vec<&'w str>, Option<Missing>) {
    let read = |field: Field<Text>| known::first(shoot.given.clone()?, |object| object.get(field));
    let (mut seeds, doubts) = known::partition([shoot::BOUND_SEED, shoot::CURRENT_SEED].map(read));
    seeds.dedup();
    (seeds, doubts.into_iter().next())
}

impl Slots {
    pub fn of(shoots: &[Shoot]) -> Slots {
        let mut slots = Slots::default();
        for shoot in shoots {
            let (seeds, doubt) = seeds_of(shoot);
            for seed in seeds {
                *slots.by_seed.entry(seed.to_owned()).or_default() += 1;
            }
            if let Some(missing) = doubt {
                slots.add_unplaced(missing);
            }
        }
        slots
    }

    /// The other shoots on this one's destination.
    pub fn beside(&self, shoot: &Shoot) -> Occupancy {
        let Ok(destination) = shoot.restoring_seed() else {
            return Occupancy::default();
        };
        let (seeds, own_doubt) = seeds_of(shoot);
        let taken = self.by_seed.get(destination).copied().unwrap_or_default();
        Occupancy {
            certain: taken.saturating_sub(usize::from(seeds.contains(&destination))),
            possible: self
                .unplaced
                .saturating_sub(usize::from(own_doubt.is_some())),
            doubt: self.doubt.clone(),
        }
    }

    /// For a shoot that is cleared to go.
    pub fn reserve(&mut self, shoot: &Shoot) {
        if let Ok(destination) = shoot.restoring_seed()
            && !seeds_of(shoot).0.contains(&destination)
        {
            *self.by_seed.entry(destination.to_owned()).or_default() += 1;
        }
    }

    /// For a shoot that a masked value may put on the destination.
    pub fn add_unplaced(&mut self, missing: Missing) {
        self.unplaced += 1;
        self.doubt.get_or_insert(missing);
    }
}
