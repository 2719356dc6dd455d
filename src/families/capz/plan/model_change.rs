//! Whether CAPZ will send the scale set another model, and whether Azure will take it.
//! Without Azure's side, the scale set is taken to be what the state's spec asks for.

use super::edits::Touch;
use super::transition::{ImageEdit, Transition};
use crate::families::capz::controller::{Pool, PurchasePlan, Resource};
use crate::model::{Known, known};

/// How the result's spec differs from the scale set.
pub struct ModelChange {
    pub has_image: bool,
    /// What else differs. No machine is stale for these.
    pub others: Vec<Touch>,
    /// Why Azure is expected to refuse the update.
    pub refusal: Option<&'static str>,
}

impl ModelChange {
    pub fn of(transition: &Transition) -> Known<ModelChange> {
        let pool = &transition.after;
        let model = pool.model_at_rest()?;
        let mut change = ModelChange {
            has_image: transition.image.clone()? == ImageEdit::Changed,
            others: Vec::new(),
            refusal: None,
        };
        if let Some(model) = model {
            change.has_image = change.has_image || pool.reads_back_another_image(model)?;
        }
        for touch in [Touch::Size, Touch::Zones, Touch::Tags] {
            if differs(transition, model, touch)? {
                change.others.push(touch);
            }
        }
        if change.others.contains(&Touch::Zones) && drops_a_zone(transition, model)? {
            change.refusal = Some("Azure removes no zone from a scale set");
        } else if change.is_any() && changes_the_plan(transition, model)? {
            change.refusal = Some("Azure lets no scale set change its purchase plan");
        }
        Ok(change)
    }

    pub fn is_any(&self) -> bool {
        self.has_image || !self.others.is_empty()
    }
}

fn differs<'w>(
    transition: &Transition<'w>,
    model: Option<Resource<'w>>,
    touch: Touch,
) -> Known<bool> {
    let (pool, is_edited) = (&transition.after, transition.edits.has(touch));
    match (touch, model) {
        (Touch::Size, Some(model)) => pool.size_differs(model),
        (Touch::Zones, Some(model)) if pool.owner.clone()?.is_some() => {
            Ok(pool.zones()? != model.zones()?)
        }
        (Touch::Tags, Some(model)) => known::any([
            pool.foreign_tags(model).map(|tags| !tags.is_empty()),
            known::all([
                Ok(is_edited),
                pool.controller.compares_tags(),
                pool.has_new_tags(model),
            ]),
        ]),
        (Touch::Tags, None) => known::all([Ok(is_edited), pool.controller.compares_tags()]),
        _ => Ok(is_edited),
    }
}

fn drops_a_zone(transition: &Transition, model: Option<Resource>) -> Known<bool> {
    let held = match model {
        Some(model) => model.zones()?,
        None => transition.earlier().zones()?,
    };
    let wanted = transition.after.zones()?;
    Ok(held.iter().any(|zone| !wanted.contains(zone)))
}

fn changes_the_plan(transition: &Transition, model: Option<Resource>) -> Known<bool> {
    let held = match model {
        Some(model) => model.plan()?,
        None if !transition.edits.has(Touch::Image) => return Ok(false),
        None => sent_plan(transition.earlier())?,
    };
    match (held, sent_plan(&transition.after)?) {
        (Some(held), Some(sent)) => known::not(held.is(sent)),
        (held, sent) => Ok(held.is_some() != sent.is_some()),
    }
}

fn sent_plan<'w>(pool: &Pool<'w>) -> Known<Option<PurchasePlan<'w>>> {
    known::provided(known::not(pool.plan_is_not_sent()), pool.declared_plan())
}
