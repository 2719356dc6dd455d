//! A write to a Shoot, as validation sees it.

use crate::families::gardener::garden::Garden;
use crate::families::gardener::pools::controller::edits::Edits;
use crate::families::gardener::pools::pool::{Blueprint, Pool};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Known, View, Write};
use std::sync::Arc;

/// Why a write is turned down, if it is.
pub type Objection = Known<Option<String>>;

/// A Shoot before and after a write.
pub struct Update<'w> {
    pub write: Write<'w>,
    pub edits: Edits<'w>,
    pub old_pools: Vec<Pool<'w>>,
    pub new_pools: Vec<Pool<'w>>,
}

impl<'w> Update<'w> {
    pub fn of(write: Write<'w>) -> Known<Update<'w>> {
        let old = write.old.map(Blueprint::of);
        Ok(Update {
            write,
            edits: old.map_or(Edits::Everything, |_| Edits::These(write.edits)),
            old_pools: old.map_or(Ok(Vec::new()), Blueprint::pools)?,
            new_pools: Blueprint::of(write.new).pools()?,
        })
    }
}

/// The shoot that this object of the written cluster stands for, with nothing from its seed.
pub fn shoot_of<'w>(write: Write<'w>, object: View<'w>) -> Shoot<'w> {
    Shoot {
        namespace: object.namespace().to_owned(),
        name: object.name().to_owned(),
        technical_id: String::new(),
        given: Ok(Some(object)),
        state: None,
        seeds: Vec::new(),
        garden: Arc::new(Garden::of(write.world, Some(write.cluster))),
        destination: None,
    }
}

pub fn refuse_if(holds: bool, reason: impl Into<String>) -> Objection {
    Ok(holds.then(|| reason.into()))
}
