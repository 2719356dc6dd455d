//! `record-zone`: writes the old subnet's zone into the state that a restore reads.

use crate::compare::patch;
use crate::families::gardener::controller::azure_state::{Form, form, is_old_subnet};
use crate::families::gardener::controller::layout::Answer;
use crate::families::gardener::kinds::{SHOOT_STATE, azure_state, subnet};
use crate::model::{Assume, Fix, Known, Patch, Safety, View, known};

pub const STRATEGY: &str = "record-zone";

pub fn fix(state: View, answer: Answer) -> Option<Fix> {
    let patch = patch_of(state, answer).or_assume(None, "the finding stays, with no patch")?;
    let description = match answer {
        Answer::Zone(zone) => format!("Record in the state that zone {zone} has the old subnet."),
        Answer::NoOldSubnet => "Remove the stale zone from the state.".to_owned(),
    };
    let effect = if state.kind() == SHOOT_STATE {
        "The next restore attempt reads it, and sets the annotation if the destination's \
         extension is v1.50.0 or later."
    } else {
        "Migrate saves it, and the restore sets the annotation from it. A source extension \
         before v1.50.0 erases it at its next reconcile."
    };
    Some(Fix::new(
        STRATEGY,
        Safety::Safe,
        description,
        effect,
        [patch],
    ))
}

/// The old subnet's entry in a Terraformer state.
pub fn old_subnet(state: View<'_>) -> Known<Option<View<'_>>> {
    known::find(state.each(azure_state::SUBNETS)?, |entry| {
        Ok(entry.get(subnet::NAME)?.is_some_and(is_old_subnet))
    })
}

fn patch_of(state: View, answer: Answer) -> Known<Option<Patch>> {
    if form(state)? == Form::Flow {
        return Ok(Some(patch::set(state, azure_state::ZONE, answer.zone())));
    }
    let old = old_subnet(state)?;
    if answer.zone().is_some() && old.is_none() {
        return Ok(None);
    }
    let mut marked = Vec::new();
    for entry in state.each(azure_state::SUBNETS)? {
        if entry.is_true(subnet::MIGRATED)? {
            marked.push(entry.path_of(subnet::MIGRATED));
        }
    }
    Ok(Some(patch::edit(state, |object| {
        for path in marked {
            path.remove(object);
        }
        if let (Some(zone), Some(old)) = (answer.zone(), old) {
            old.path_of(subnet::ZONE).set(object, zone);
            old.path_of(subnet::MIGRATED).set(object, true);
        }
    })))
}
