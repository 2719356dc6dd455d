//! One shoot with a change laid over it.

use super::edits::Edits;
use super::timing;
use crate::families::gardener::pools::pool::{Blueprint, Pool};
use crate::families::gardener::pools::running::Running;
use crate::families::gardener::shoot::Shoot;
use crate::model::{Action, Count, Effect, Known, View, When};

/// A shoot as it runs, as it was stored, and as the change leaves it.
pub struct ShootEdit<'w> {
    /// The edited Shoot.
    pub object: View<'w>,
    pub edits: Edits<'w>,
    /// None if nothing of the shoot exists yet.
    pub running: Option<Running<'w>>,
    pub stored: Vec<Pool<'w>>,
    pub edited: Vec<Pool<'w>>,
    pub was_hibernated: bool,
    pub is_hibernated: bool,
    pub when: Known<When>,
}

impl<'w> ShootEdit<'w> {
    pub fn of(
        before: Option<&'w Shoot<'w>>,
        object: View<'w>,
        edits: Edits<'w>,
    ) -> Known<ShootEdit<'w>> {
        let old = before.map(Shoot::object).transpose()?;
        let edited = Blueprint {
            status: old.unwrap_or(object),
            ..Blueprint::of(object)
        };
        let stored = old.map(Blueprint::of);
        let is_hibernated = edited.is_hibernated()?;
        Ok(ShootEdit {
            object,
            edits,
            running: before.map(Running::of).transpose()?,
            stored: stored.map_or(Ok(Vec::new()), Blueprint::pools)?,
            edited: edited.pools()?,
            was_hibernated: stored.map_or(Ok(is_hibernated), Blueprint::is_hibernated)?,
            is_hibernated,
            when: timing::when(old, object, edits),
        })
    }

    pub fn running_pools(&self) -> &[Pool<'w>] {
        self.running.as_ref().map_or(&[], |running| &running.pools)
    }

    /// An effect of the next reconcile on one pool.
    pub fn effect(
        &self,
        action: Action,
        pool: &str,
        nodes: Count,
        summary: String,
    ) -> Known<Effect> {
        let effect = Effect::new(action, self.when.clone()?, self.object, summary);
        Ok(on_pool(pool, effect.machines(nodes)))
    }
}

pub fn on_pool(name: &str, effect: Effect) -> Effect {
    Effect {
        pool: Some(name.to_owned()),
        ..effect
    }
}
