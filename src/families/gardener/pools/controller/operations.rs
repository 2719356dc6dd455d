//! The operations that a Shoot's annotations ask for.

use crate::families::gardener::kinds::progress;
use crate::families::gardener::pools::kinds::{rotation, shared, waiting_pool};
use crate::families::gardener::pools::pool::Pool;
use crate::model::{Field, Known, Path, Text, View, known};

/// The operations that give every pool new credentials at once.
const ROLLING_ROTATIONS: [&str; 3] = [
    "rotate-ca-start",
    "rotate-serviceaccount-key-start",
    "rotate-credentials-start",
];
pub const ROLLOUT: &str = "rollout-workers";
pub const ROTATE_ROLLOUT: &str = "rotate-rollout-workers";

/// One operation, such as `rollout-workers=a,b`.
#[derive(Clone, Copy)]
pub struct Operation<'w> {
    pub name: &'w str,
    arguments: &'w str,
    /// It waits for the maintenance window.
    pub is_deferred: bool,
}

pub fn of(shoot: View<'_>) -> Known<Vec<Operation<'_>>> {
    let mut found = Vec::new();
    for is_deferred in [false, true] {
        let text = shoot.get(annotation(is_deferred))?.unwrap_or_default();
        for word in text
            .split(';')
            .map(str::trim)
            .filter(|word| !word.is_empty())
        {
            let (name, arguments) = word.split_once('=').unwrap_or((word, ""));
            found.push(Operation {
                name,
                arguments,
                is_deferred,
            });
        }
    }
    Ok(found)
}

/// Whether an operation of this name is asked for at once.
pub fn asks(shoot: View, name: &str) -> Known<bool> {
    let is_it = |operation: &Operation| operation.name == name && !operation.is_deferred;
    Ok(of(shoot)?.iter().any(is_it))
}

fn annotation(is_deferred: bool) -> Field<Text> {
    if is_deferred {
        shared::MAINTENANCE_OPERATION
    } else {
        progress::OPERATION
    }
}

impl<'w> Operation<'w> {
    pub fn path(self, shoot: View) -> Path {
        shoot.path_of(annotation(self.is_deferred))
    }

    /// The pools that it names. `*` stands for all.
    pub fn pools(self) -> impl Iterator<Item = &'w str> {
        self.arguments.split(',').map(str::trim)
    }

    pub fn starts_reconcile(self) -> bool {
        let is_one = ["reconcile", "maintain", ROLLOUT].contains(&self.name);
        !self.is_deferred && (is_one || self.name.starts_with("rotate-"))
    }

    /// Whether it replaces the pool's nodes, or drains those of an in-place pool.
    pub fn rolls(self, pool: &Pool) -> Known<bool> {
        let is_named = self.pools().any(|name| name == pool.name);
        match self.name {
            ROLLOUT => Ok(is_named || self.arguments == "*"),
            ROTATE_ROLLOUT => known::all([Ok(is_named), awaits_credentials(pool)]),
            name => Ok(ROLLING_ROTATIONS.contains(&name)),
        }
    }
}

fn awaits_credentials(pool: &Pool) -> Known<bool> {
    known::any([shared::CA_ROTATION, shared::KEY_ROTATION].map(|field| {
        let Some(status) = pool.shoot.status.get(field)? else {
            return Ok(false);
        };
        let waiting = status.entry(rotation::WAITING, waiting_pool::NAME, pool.name)?;
        Ok(waiting.is_some())
    }))
}
