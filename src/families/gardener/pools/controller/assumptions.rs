//! What a plan takes for granted, also where no effect comes of it that could say so.

use super::edits::Edits;
use super::pair::Pair;
use super::timing::is_move;
use crate::families::gardener::kinds::{SHOOT, shoot};
use crate::families::gardener::pools::hash::providers;
use crate::families::gardener::pools::pool::{Blueprint, Pool, named};
use crate::families::gardener::shoot::Shoot;
use crate::families::gardener::{extension, join};
use crate::model::{Assume, Change, Known, State};
use std::collections::BTreeSet;

/// One note for each provider extension that decides an edit, and whose version is not known.
pub fn notes(state: State) -> BTreeSet<String> {
    let mut notes = BTreeSet::new();
    if !state
        .changes
        .iter()
        .any(|change| change.current().kind() == SHOOT)
    {
        return notes;
    }
    for shoot in join::shoots(state.after) {
        if let Some(change) = shoot.in_garden().and_then(|own| state.change_of(own)) {
            notes.extend(
                of_change(&shoot, change).or_assume(Vec::new(), "the effects have the doubt"),
            );
        }
    }
    notes
}

fn of_change(shoot: &Shoot, change: &Change) -> Known<Vec<String>> {
    if !rests_on_extension(change)? {
        return Ok(Vec::new());
    }
    let object = change.current();
    let provider = object.require(shoot::PROVIDER)?;
    let mut notes = Vec::new();
    for field in [shoot::CURRENT_SEED, shoot::BOUND_SEED] {
        if let Some(seed) = object.get(field)?
            && extension::version(shoot, seed, provider).is_err()
        {
            notes.push(format!(
                "the version of provider-{provider} on {seed} is not known, so the plan assumes \
                 the latest. An older one may roll a pool for any part of its providerConfig"
            ));
        }
    }
    Ok(notes)
}

/// Whether a `providerConfig` is edited, or is to be hashed by another seed's extension.
fn rests_on_extension(change: &Change) -> Known<bool> {
    let Some(before) = change.old() else {
        return Ok(false);
    };
    let is_moved = is_move(before, change.current(), Edits::These(&change.edits))?;
    let stored = Blueprint::of(before).pools()?;
    for new in Blueprint::of(change.current()).pools()? {
        let has_table = providers::config_table(&new)?.is_some();
        let is_edited = named(&stored, new.name)
            .is_some_and(|old| !Pair::stored(old, &new).is_alike(Pool::config));
        if has_table && (is_edited || (is_moved && new.config().is_set()?)) {
            return Ok(true);
        }
    }
    Ok(false)
}
