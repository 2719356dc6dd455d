//! A shoot's ShootState: whether a restore would read it, and what it holds.

use crate::families::gardener::kinds::{SHOOT_STATE, saved, saved_extension, shoot_state};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Difference, Known, Need, Path, Provenance, Scope, View, known, meta};
use serde_json::Value;

const STRIPPED: Need = Need {
    what: "the secret entries were taken out of the ShootState",
    how: "Share it with `kubectl drift collect`, which keeps their names and drops their data.",
};

/// The ShootState, if it was given. A refusal counts only during a restore: before one, migrate
/// will write it anew.
pub fn state<'w>(shoot: &Shoot<'w>) -> Known<Option<View<'w>>> {
    if shoot.state.is_none() && shoot.is_restoring() != Ok(false) {
        shoot
            .garden
            .is_readable(SHOOT_STATE, Scope::In(&shoot.namespace))?;
    }
    Ok(shoot.state)
}

/// Whether a restore would read the ShootState as it is. With no Shoot it is a backup.
pub fn is_final(shoot: &Shoot) -> Known<bool> {
    if shoot.given.clone()?.is_none() {
        return Ok(true);
    }
    shoot.is_restoring()
}

/// The subjects of a rule on a final ShootState.
pub fn final_states(shoot: &Shoot) -> Known<usize> {
    Ok(known::provided(is_final(shoot), state(shoot))?
        .iter()
        .count())
}

/// For the causes of such a rule.
pub fn required<'w>(shoot: &Shoot<'w>) -> Known<View<'w>> {
    match shoot.state {
        Some(state) => Ok(state),
        None => shoot
            .garden
            .require(SHOOT_STATE, &shoot.namespace, &shoot.name),
    }
}

/// Whether an entry of type `secret` passes the test.
pub fn has_secret(state: View, test: impl Fn(View) -> Known<bool>) -> Known<bool> {
    known::any(
        state
            .each_known(shoot_state::ENTRIES)
            .into_iter()
            .map(|entry| {
                let entry = entry?;
                known::all([entry.is(saved::TYPE, "secret"), test(entry)])
            }),
    )
}

/// Fails if someone took the secrets out of the ShootState before sharing it.
pub fn unstripped(state: View) -> Known<View> {
    if state.provenance() == Provenance::Live || has_secret(state, |_| Ok(true))? {
        return Ok(state);
    }
    Err(STRIPPED.of(state.title()))
}

/// Whether the object was there when the ShootState was written.
pub fn predates(object: View, state: View) -> Known<bool> {
    let Some(written) = state.get(shoot_state::WRITTEN)? else {
        return Ok(false);
    };
    Ok(object
        .get(meta::CREATED)?
        .is_some_and(|created| created <= written))
}

/// The state that is saved for the shoot's object of a kind.
pub fn state_of<'w>(state: View<'w>, kind: &str) -> Known<Option<View<'w>>> {
    let entry = known::find(state.each_known(shoot_state::EXTENSIONS), |entry| {
        let entry = entry.clone()?;
        known::all([
            entry.is(saved_extension::KIND, kind),
            entry.has(saved_extension::STATE),
        ])
    })?;
    entry
        .map(|entry| entry?.require(saved_extension::STATE))
        .transpose()
}

/// An entry that a list of the ShootState lacks, by its name. The list itself is never shown.
pub fn missing_entry(list: &str, name: &str) -> Difference {
    Difference {
        path: Path::from(list).key(name),
        expected: "an entry".into(),
        actual: Value::Null,
    }
}
