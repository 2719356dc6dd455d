//! What a change of the MachinePool's `spec.replicas` does.

use super::edits::Touch;
use super::fleet::{Fleet, machines};
use super::model_change::ModelChange;
use super::transition::Transition;
use crate::families::capz::controller::Hold;
use crate::model::{Action, Count, Effect, Known, When};

/// The replicas before and after.
#[derive(Clone, Copy)]
pub struct Scaling {
    from: u64,
    pub to: u64,
}

impl Scaling {
    pub fn of(transition: &Transition) -> Known<Scaling> {
        let to = transition.after.replicas()?;
        if !transition.edits.has(Touch::Replicas) {
            return Ok(Scaling { from: to, to });
        }
        let from = transition.earlier().replicas()?;
        Ok(Scaling { from, to })
    }

    pub fn removed(self) -> u64 {
        self.from.saturating_sub(self.to)
    }

    pub fn effect(
        self,
        transition: &Transition,
        fleet: &Fleet,
        model: &ModelChange,
    ) -> Known<Option<Effect>> {
        let Scaling { from, to } = self;
        if from == to {
            return Ok(None);
        }
        let pool = &transition.after;
        let action = if to > from {
            Action::Create
        } else {
            Action::Delete
        };
        let effect = if let Some(halt) = pool.halt()? {
            let why = halt.describe();
            let summary = format!("CAPZ does not scale from {from} to {to} while {why}");
            self.counted(Effect::new(action, When::Stalled, pool.view, summary))
        } else if to > from {
            let summary = format!("CAPZ adds {}, from {from} to {to}", machines(to - from));
            self.counted(Effect::new(action, When::Now, pool.view, summary))
        } else {
            self.down(transition, fleet, model)?
        };
        Ok(Some(
            effect.because(transition.edits.paths(&[Touch::Replicas])),
        ))
    }

    fn counted(self, effect: Effect) -> Effect {
        effect.machines(Count::exactly(self.from.abs_diff(self.to)))
    }

    fn down(self, transition: &Transition, fleet: &Fleet, model: &ModelChange) -> Known<Effect> {
        let (pool, Scaling { from, to }) = (&transition.after, self);
        let is_autoscaled = pool.is_under(Hold::Autoscaler)?;
        let sends_update = model.is_any() && model.refusal.is_none();
        if is_autoscaled && !sends_update {
            let summary = "An autoscaler manages the replicas, so no machine goes: CAPZ writes \
                           the scale set's capacity back";
            return Ok(Effect::ignore(pool.view, summary));
        }
        // The update carries the new capacity, and Azure removes the VMs above it.
        let mut undrained = 0;
        if sends_update {
            let surge = if is_autoscaled { 0 } else { pool.surge()? };
            undrained = fleet.live.saturating_sub(to.saturating_add(surge));
        }
        let mut going = self.removed();
        if fleet.unready > 0 && pool.controller.waits_for_unready()? {
            let spare = (fleet.live - fleet.unready).saturating_sub(to);
            going = going.min(spare.max(undrained));
        }
        if going == 0 {
            let summary = format!(
                "CAPZ counts only ready machines, finds none above {to}, and deletes none \
                 (not ready: {})",
                machines(fleet.unready)
            );
            let stalled = Effect::new(Action::Delete, When::Stalled, pool.view, summary);
            return Ok(self.counted(stalled));
        }
        let mut summary = format!("Scaling from {from} to {to} deletes {}", machines(going));
        if going < self.removed() {
            summary.push_str(", and no more, since CAPZ counts only ready ones");
        }
        let mut effect = Effect::new(Action::Delete, When::Now, pool.view, summary);
        if undrained > 0 {
            effect.summary += &format!(
                "; the scale set's model changes in the same update, so Azure itself is expected \
                 to remove {undrained} of them, with no drain"
            );
            effect.advice = Some("To have every node drained, scale down in a change of its own.");
        }
        Ok(effect.machines(Count::exactly(going)))
    }
}
