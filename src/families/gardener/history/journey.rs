//! One shoot in two worlds.

use super::policies::{AFTER_A_MOVE, DURING_A_MOVE, OF_ANY_INFRASTRUCTURE, of_infrastructure};
use super::stand::Stand;
use crate::compare::changes::Policy;
use crate::families::Unit;
use crate::families::gardener::join;
use crate::families::gardener::kinds::{INFRASTRUCTURE, MACHINE, extension_object, shoot};
use crate::families::gardener::shoot::Shoot;
use crate::families::history::{Counterparts, Span};
use crate::model::{Both, Era, Kind, Known, View, known, meta};

/// A shoot that both worlds know something of.
pub struct Journey<'w> {
    pub sides: Both<Stand<'w>>,
}

impl Unit for Journey<'static> {
    type Of<'w> = Journey<'w>;
}

/// Every shoot in scope.
pub struct Journeys<'w> {
    pub paired: Vec<Journey<'w>>,
    /// Those that the other world knows nothing of.
    pub alone: Both<Vec<Shoot<'w>>>,
}

impl<'w> Journeys<'w> {
    pub fn of(span: Span<'w>) -> Journeys<'w> {
        let mut left = span.worlds.map(join::shoots);
        let uid = |own: &Shoot<'w>| own.object().ok()?.get(meta::UID).ok()?;
        let new_home = |era, own: &Shoot| {
            let home = own.subject().cluster().clone();
            match era {
                Era::Old => Some(span.partner(era, &home)?.name.clone()),
                Era::New => Some(home),
            }
        };
        // Two gardens may each have a shoot of one name.
        let mut pairs = left.take_pairs(|_, own| Some((own.title(), uid(own)?)));
        pairs.extend(left.take_pairs(|era, own| Some((own.title(), new_home(era, own)?))));
        pairs.extend(left.take_pairs(|_, own| Some(own.title())));
        pairs.extend(left.take_pairs(|_, own| Some(own.technical_id.clone())));
        pairs.retain(|pair| pair.old.in_scope() && pair.new.in_scope());
        let journey = |pair: Both<Shoot<'w>>| Journey {
            sides: pair.map(Stand::of),
        };
        Journeys {
            paired: pairs.into_iter().map(journey).collect(),
            alone: left.map(|shoots| shoots.into_iter().filter(Shoot::in_scope).collect()),
        }
    }
}

impl<'w> Journey<'w> {
    pub fn has_moved(&self) -> Known<bool> {
        match (&self.sides.old.seed, &self.sides.new.seed) {
            (Ok(None), _) | (_, Ok(None)) => Ok(false),
            (old, new) => Ok(old.clone()? != new.clone()?),
        }
    }

    /// The two Shoots. Where a side lacks its own, copy against copy if there are two: a copy lags.
    pub fn shoots(&self) -> Known<Both<View<'w>>> {
        let Both { old, new } = &self.sides;
        let has_both = old.shoot.in_garden().is_some() && new.shoot.in_garden().is_some();
        if !has_both && let (Some(old), Some(new)) = (old.copy(), new.copy()) {
            return Ok(Both { old, new });
        }
        Ok(Both {
            old: old.shoot.object()?,
            new: new.shoot.object()?,
        })
    }

    /// With the ids that the provider records.
    pub fn infrastructure_policy(&self) -> Known<&'static Policy> {
        let sides = [&self.sides.new, &self.sides.old];
        let objects = sides.map(|side| side.objects(INFRASTRUCTURE)).concat();
        let of_objects = objects.iter().map(|own| own.get(extension_object::TYPE));
        let of_shoots = sides.map(|side| side.shoot.object()?.get(shoot::PROVIDER));
        let (names, doubts) = known::partition(of_objects.chain(of_shoots));
        match (names.first(), doubts.into_iter().next()) {
            (Some(name), _) => Ok(of_infrastructure(name)),
            (None, Some(missing)) => Err(missing),
            (None, None) => Ok(&OF_ANY_INFRASTRUCTURE),
        }
    }

    /// Fails unless an object of the kind that this side lacks does not exist.
    pub fn shows_absence(&self, era: Era, kind: Kind) -> Known<()> {
        self.sides.new.is_at_home()?;
        self.sides.old.is_at_home()?;
        let side = self.sides.of(era);
        side.lists(kind)?;
        let is_short = kind == MACHINE
            && !side.is_listed(kind)
            && side.objects(kind).is_empty()
            && side.shoot.should_have_machines()?;
        if is_short {
            return Err(side.shoot.lacks_on_seed(kind));
        }
        Ok(())
    }

    /// Its objects of a kind on the two seeds.
    pub fn counterparts(&self, kind: Kind, policy: &'static Policy) -> Vec<Counterparts<'w>> {
        let is_idle = self
            .sides
            .old
            .is_idle()
            .and(self.sides.new.is_idle())
            .is_ok();
        let views = self.sides.as_ref().map(|side| {
            let mut views = side.objects(kind);
            // Migrate deletes the objects, and leaves what they stand for.
            views.retain(|view| side.is_idle().is_ok() || !view.is_deleting());
            views
        });
        let absence = Both::from_fn(|era| self.shows_absence(era, kind));
        let mut pairs = Counterparts::of(kind, policy, views, |era, _| absence.of(era).clone());
        for pair in &mut pairs {
            if !is_idle {
                pair.noise = DURING_A_MOVE;
            } else if self.has_moved() != Ok(false) {
                pair.noise = AFTER_A_MOVE;
            }
        }
        pairs
    }
}
