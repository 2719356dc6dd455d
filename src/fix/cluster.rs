//! Patches to a live cluster: a dry run first, a guard against other writers, and a look at what came back.

use super::homes::Homes;
use super::interrupt;
use super::offer::Offer;
use super::screen::Screen;
use crate::compare::patch;
use crate::families::common::machine_api::MACHINE;
use crate::model::{Object, Patch, Path, Step, World};
use crate::source::live::Session;
use crate::source::sanitize_reply;
use serde_json::{Value, json};

/// Why a patch has not landed.
pub enum Refusal {
    /// The object is no longer the one that was judged.
    Conflict,
    Failed(String),
    /// The server stored something, or may have.
    Uncertain(String),
}

impl Refusal {
    pub fn of(error: impl std::error::Error) -> Refusal {
        Refusal::Failed(error.to_string())
    }

    /// After a dry run nothing can have been stored.
    fn uncertain_unless(dry_run: bool, why: String) -> Refusal {
        if dry_run {
            Refusal::Failed(why)
        } else {
            Refusal::Uncertain(why)
        }
    }
}

/// Returns the object as the server now has it or, in a dry run, would have it.
pub async fn send(session: &Session, patch: &Patch, dry_run: bool) -> Result<Object, Refusal> {
    let (object, title) = (&patch.object, patch.object.title());
    let operations = guarded(patch);
    let answer = tokio::select! {
        biased;
        () = interrupt::insisted() => {
            let why = format!("interrupted before the server answered for {title}");
            return Err(Refusal::uncertain_unless(dry_run, why));
        }
        answer = session.patch(object, patch.subresource(), &operations, dry_run) => answer,
    };
    let reply = match answer {
        Ok(reply) => reply,
        Err(failure) => {
            let what = if dry_run {
                "dry run of the patch"
            } else {
                "patch"
            };
            return Err(match failure.status() {
                Some(409) => Refusal::Conflict,
                // A patch that no longer fits gets 422 before its guard is looked at.
                Some(404 | 422) if session.has_changed(object).await => Refusal::Conflict,
                None | Some(500..) if !dry_run => Refusal::Uncertain(format!(
                    "it is unknown whether the patch to {title} landed, so audit again: {failure}"
                )),
                _ => Refusal::Failed(format!("the {what} to {title} was refused: {failure}")),
            });
        }
    };
    let not_held = |path: Path| {
        let rest = if dry_run {
            ""
        } else {
            ". The rest of that patch has landed"
        };
        let why = format!(
            "the server accepts the patch to {title}, but its reply does not hold the change at {path}{rest}"
        );
        Refusal::uncertain_unless(dry_run, why)
    };
    let stored = sanitize_reply(object, reply).ok_or_else(|| not_held(Path::default()))?;
    match first_not_held(patch, &stored.to_value()) {
        Some(path) => Err(not_held(path)),
        None => Ok(stored),
    }
}

/// The operations, after the guard against other writers.
fn guarded(patch: &Patch) -> Vec<Value> {
    let version = &patch.object.resource_version;
    let mut operations =
        vec![json!({"op": "replace", "path": "/metadata/resourceVersion", "value": version})];
    for op in &patch.ops {
        // `add` on a container that only seems absent would erase what is there.
        let adds_key = op.old.is_none() && matches!(op.path.0.last(), Some(Step::Key(_)));
        if adds_key && matches!(op.new, Some(Value::Object(_) | Value::Array(_))) {
            operations.push(patch::test(&op.path, &Value::Null));
        }
    }
    operations.extend(patch.to_json());
    operations
}

/// `--dry-run=server`. Earlier steps have changed nothing there, so the patch carries them too.
pub async fn validate(own: &Patch, after: &World, homes: Homes<'_>, screen: &mut Screen<'_>) {
    let (key, title) = (own.object.key(), own.object.title());
    let (Some(old), Some(new)) = (homes.world.stored_one(&key), after.stored_one(&key)) else {
        return;
    };
    let Some(session) = homes.session(old) else {
        return screen.say(
            "note",
            &format!("{title} is not live, so no server has validated its patch."),
        );
    };
    let mut patches = patch::by_subresource(old, &new.to_value());
    let Some(whole) = patches.find(|whole| whole.subresource() == own.subresource()) else {
        return;
    };
    match send(session, &whole, true).await {
        Ok(_) => screen.say(
            "valid",
            &format!("The server would accept the patch to {title}."),
        ),
        Err(Refusal::Conflict) => screen.fail(&format!("{title} has changed since it was read.")),
        Err(Refusal::Failed(why) | Refusal::Uncertain(why)) => screen.fail(&why),
    }
}

/// Reads again what an offer was worked out from. Returns whether any of it may have changed.
pub async fn refresh(
    offer: &Offer,
    of_masters: bool,
    homes: Homes<'_>,
    world: &mut World,
) -> Result<bool, String> {
    let (mut has_changed, mut has_listed) = (false, false);
    for object in offer.evidence() {
        // A master that has come or gone changes the fix as much as one that was edited.
        let with_neighbours = of_masters && object.kind == MACHINE;
        if homes.session(object).is_none() || (with_neighbours && has_listed) {
            continue;
        }
        has_listed |= with_neighbours;
        if let Err(failure) = homes.sessions.refresh(world, object, with_neighbours).await {
            let title = object.title();
            return Err(format!(
                "{title} could not be read again, so nothing was applied: {failure}"
            ));
        }
        let now = world.stored_one(&object.key());
        has_changed |= now.is_none_or(|now| {
            now.resource_version != object.resource_version || !now.has_content_of(object)
        });
    }
    Ok(has_changed || has_listed)
}

/// A server drops unknown fields, and a webhook may undo a change, with no error.
fn first_not_held(patch: &Patch, stored: &Value) -> Option<Path> {
    let meant = patch::applied(&patch.object.to_value(), &patch.ops).unwrap_or_default();
    let places = patch.ops.iter().map(|op| match op.path.split_last() {
        Some((list, Step::Index(_))) => list,
        _ => op.path.clone(),
    });
    places
        .into_iter()
        .find(|path| !holds(path.read(stored), path.read(&meant)))
}

/// The server may add defaults inside what was written.
fn holds(stored: &Value, meant: &Value) -> bool {
    match (stored, meant) {
        (Value::Object(_), Value::Object(meant)) => {
            meant.iter().all(|(key, value)| holds(&stored[key], value))
        }
        (Value::Array(stored), Value::Array(meant)) => {
            stored.len() == meant.len() && stored.iter().zip(meant).all(|(a, b)| holds(a, b))
        }
        _ => stored == meant,
    }
}
