//! Patches to a live cluster: a dry run first, a guard against other writers, and a look at what came back.

use crate::compare::patch;
use crate::model::{Object, Patch, Path, Step};
use crate::source::live::Session;
use crate::source::sanitize_reply;
use serde_json::{Value, json};

pub enum Refusal {
    /// The object is no longer the one that was judged.
    Conflict,
    Failed(String),
    /// The server stored something, or may have.
    Uncertain(String),
}

/// Returns the object as the server now has it or, in a dry run, would have it.
pub async fn send(session: &Session, patch: &Patch, dry_run: bool) -> Result<Object, Refusal> {
    let object = &patch.object;
    let guard = json!({"op": "replace", "path": "/metadata/resourceVersion", "value": object.resource_version});
    // `add` on a container that only seems absent would erase what is there.
    let creates = patch
        .ops
        .iter()
        .filter(|op| op.old.is_none() && matches!(op.path.0.last(), Some(Step::Key(_))));
    let tests = creates
        .filter(|op| {
            op.new
                .as_ref()
                .is_some_and(|new| new.is_object() || new.is_array())
        })
        .map(|op| patch::test(&op.path, &Value::Null));
    let operations: Vec<Value> = [guard]
        .into_iter()
        .chain(tests)
        .chain(patch.to_json())
        .collect();

    let title = object.title();
    let reply = match session
        .patch(object, patch.subresource(), &operations, dry_run)
        .await
    {
        Ok(reply) => reply,
        Err(failure) => {
            return Err(match failure.status() {
                Some(409) => Refusal::Conflict,
                // A patch that no longer fits gets 422 before its guard is looked at.
                Some(404 | 422) if session.has_changed(object).await => Refusal::Conflict,
                None | Some(500..) if !dry_run => Refusal::Uncertain(format!(
                    "it is unknown whether the patch to {title} landed, so audit again: {failure}"
                )),
                _ => Refusal::Failed(format!(
                    "the {} to {title} was refused: {failure}",
                    if dry_run {
                        "dry run of the patch"
                    } else {
                        "patch"
                    }
                )),
            });
        }
    };
    let stored = sanitize_reply(object, reply);
    match (
        stored
            .as_ref()
            .and_then(|stored| first_not_held(patch, &stored.to_value())),
        stored,
    ) {
        (None, Some(stored)) => Ok(stored),
        (path, _) => {
            let why = format!(
                "the server accepts the patch to {title}, but its reply does not hold the change at {}",
                path.unwrap_or_default()
            );
            Err(if dry_run {
                Refusal::Failed(why)
            } else {
                Refusal::Uncertain(format!("{why}. The rest of that patch has landed"))
            })
        }
    }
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
