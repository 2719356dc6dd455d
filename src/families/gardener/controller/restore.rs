//! Where a restore would take an Infrastructure's state from.

use super::layout::Layout;
use super::saved;
use super::zones::{declared_zones, saved_state};
use crate::families::gardener::kinds::{INFRASTRUCTURE, infrastructure};
use crate::families::gardener::shoot::{Shoot, is_being_restored};
use crate::model::{Known, Severity, View, known};

/// An Infrastructure or the ShootState.
pub struct RestoreSource<'w> {
    pub object: View<'w>,
    pub state: Known<Option<View<'w>>>,
    /// Whether a restore would read it. If that is unknown, a sound state still passes.
    pub counts: Known<bool>,
    /// A copy that migrate will overwrite.
    pub is_periodic: bool,
}

impl<'w> RestoreSource<'w> {
    pub fn of_infrastructure(object: View<'w>, counts: Known<bool>) -> RestoreSource<'w> {
        RestoreSource {
            object,
            state: object.get(infrastructure::STATE),
            counts,
            is_periodic: false,
        }
    }

    pub fn infrastructure(&self) -> Option<View<'w>> {
        (self.object.kind() == INFRASTRUCTURE).then_some(self.object)
    }

    pub fn layout(&self, shoot: &Shoot<'w>) -> Known<Layout<'w>> {
        Layout::of(shoot, self.infrastructure(), declared_zones(shoot)?)
    }

    pub fn severity(&self, shoot: &Shoot) -> Severity {
        if self.is_periodic {
            return Severity::Warning;
        }
        shoot.on_move()
    }
}

pub fn sources<'w>(shoot: &Shoot<'w>) -> Vec<Known<RestoreSource<'w>>> {
    let (objects, hidden) = shoot.on_seeds(INFRASTRUCTURE).split();
    let on_source = objects.into_iter().map(|object| {
        let has_left = known::any([is_being_restored(object), shoot.is_restoring()]);
        Ok(RestoreSource::of_infrastructure(
            object,
            known::not(has_left),
        ))
    });
    let others = hidden
        .map(Err)
        .into_iter()
        .chain(from_shoot_state(shoot).transpose());
    on_source.chain(others).collect()
}

fn from_shoot_state<'w>(shoot: &Shoot<'w>) -> Known<Option<RestoreSource<'w>>> {
    let Some(state) = saved_state(shoot)? else {
        return Ok(None);
    };
    let is_periodic = !saved::is_final(shoot)?;
    let is_superseded = shoot
        .on_seeds(INFRASTRUCTURE)
        .unhidden()
        .and_then(|objects| {
            if is_periodic {
                return Ok(!objects.is_empty());
            }
            known::any(objects.into_iter().map(|object| {
                known::all([is_being_restored(object), object.has(infrastructure::STATE)])
            }))
        });
    Ok(Some(RestoreSource {
        object: state.holder(),
        state: Ok(Some(state)),
        counts: known::not(is_superseded),
        is_periodic,
    }))
}
