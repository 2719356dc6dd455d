//! Tries a fix: runs the operator again on the control plane as the patches leave it.

use crate::compare::patch;
use crate::families::cpms::controller::{ControlPlane, validation};
use crate::model::printable::some_of;
use crate::model::{Assume, Effect, Fix, Known, Patch, Path, Safety, When, known};

/// What is still to come after patches with which no master is outdated.
pub struct Outcome {
    /// Up-to-date masters that go all the same, for a newer one in their index.
    displaced: Vec<String>,
    safety: Safety,
    has_masks: bool,
}

/// None unless the operator would be content, and the API server would take the patches. Nothing
/// that they change may be unknown in any master, nor may any of the fields in `moved`.
pub fn outcome(before: &ControlPlane, patches: &[Patch], moved: &[Path]) -> Option<Outcome> {
    let cluster = patch::cluster_after(before.cluster, patches);
    let tried = before
        .after(patches, &cluster)
        .and_then(|after| match after {
            Some(after) => compare(before, &after, moved),
            None => Ok(None),
        });
    tried.or_assume(None, "a fix that cannot be tried is not offered")
}

fn compare(before: &ControlPlane, after: &ControlPlane, moved: &[Path]) -> Known<Option<Outcome>> {
    after.pass.observed.complete.clone()?;
    if is_refused(after) || (is_miscounted(after)? && is_miscounted(before) != Ok(true)) {
        return Ok(None);
    }
    let mut changed = moved.to_vec();
    for master in before.pass.judged()? {
        let differences = master.comparison()?.differences.iter();
        changed.extend(differences.map(|difference| difference.path.clone()));
    }
    let mut outcome = Outcome {
        displaced: Vec::new(),
        safety: Safety::Safe,
        has_masks: false,
    };
    for master in after.pass.judged()? {
        let comparison = master.comparison()?;
        let mut uncompared = comparison.uncompared.iter();
        if !comparison.differences.is_empty()
            || uncompared.any(|(place, _)| changed.iter().any(|path| path.overlaps(place)))
        {
            return Ok(None);
        }
        outcome.has_masks |= !comparison.uncompared.is_empty();
        if is_duplicate(after, master.name())? && is_duplicate(before, master.name()) != Ok(true) {
            return Ok(None);
        }
        let will_go = after
            .pass
            .displacer(master, |one| one.is_or_will_be_ready())?;
        let is_displaced = will_go.is_some() && after.rolls();
        if is_displaced {
            outcome.displaced.push(master.name().to_owned());
        }
        let goes_now = after.effects().map(|effects| {
            let mut own = effects.iter().filter(|effect| effect.is_on(master.view));
            own.any(is_removal_now)
        });
        let may_go = is_displaced && after.is_active();
        let goes_now = goes_now.or_assume(may_go, "the fix is then the more guarded");
        if goes_now && before.effect_on(master.view).is_none() {
            outcome.safety = Safety::Disruptive("the operator then deletes a master");
        }
    }
    Ok(Some(outcome))
}

fn is_removal_now(effect: &Effect) -> bool {
    effect.action.is_removal() && effect.when == Some(When::Now)
}

/// Whether the API server is known to refuse any edit that leaves the set as it is.
pub fn is_refused(plane: &ControlPlane) -> bool {
    let template = plane.pass.desired.template();
    let undefined = template.clone().and_then(validation::undefined_names);
    let complaint = validation::complaint(plane.set, template);
    let refused = known::any([
        complaint.map(|complaint| complaint.is_some()),
        undefined.map(|names| !names.is_empty()),
    ]);
    refused == Ok(true)
}

fn is_miscounted(plane: &ControlPlane) -> Known<bool> {
    Ok(plane.pass.has_excess_indexes()? || plane.pass.shortfall()? > 0)
}

fn is_duplicate(plane: &ControlPlane, name: &str) -> Known<bool> {
    let Some(master) = plane.pass.judged()?.iter().find(|one| one.name() == name) else {
        return Ok(false);
    };
    let twin = plane.pass.displacer(master, |one| one.is_ready.clone())?;
    Ok(twin.is_some())
}

impl Outcome {
    /// The fix, saying what the operator does once it is applied.
    pub fn fix(self, strategy: &'static str, mut description: String, patches: Vec<Patch>) -> Fix {
        let mut effect = String::from("The operator finds every master up to date");
        if self.has_masks {
            effect.push_str(", as far as the masked values let that be told");
        }
        if self.displaced.is_empty() {
            effect.push_str(", and starts no replacement.");
        } else {
            let names = some_of(&self.displaced, 3);
            effect.push_str(&format!(", and deletes {names}."));
            description.push_str(&format!(
                " The operator still deletes {names}, once the newer master of its index is ready."
            ));
        }
        Fix::new(strategy, self.safety, description, effect, patches)
    }
}
