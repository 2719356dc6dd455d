//! One operation on one object, as far as kubectl and the server's merging take it.

use super::operation::Verb;
use super::refusal::{Refusal, worded};
use super::version::Version;
use crate::compare::merge::client_side;
use crate::compare::merge::server_side::{self, Applier};
use crate::compare::opaque;
use crate::compare::schema::Schema;
use crate::model::{Json, Path};
use serde_json::Value;

/// Where a write has one of these, it must be the object's.
const PRECONDITIONS: [&str; 2] = ["uid", "resourceVersion"];

/// Why a merge gave no object.
pub enum Failed {
    Refused(Refusal),
    /// A step of a patch reaches into a value that the input lacks or masks.
    Unknown {
        pointer: String,
    },
}

impl From<Refusal> for Failed {
    fn from(refusal: Refusal) -> Failed {
        Failed::Refused(refusal)
    }
}

/// An object as a write finds it.
#[derive(Clone, Copy)]
pub struct Target<'t> {
    /// For a new object, only its identity.
    pub version: &'t Version,
    pub exists: bool,
    pub schema: &'t Schema,
    /// Set for a server-side apply.
    pub applier: Option<&'t Applier>,
}

/// The manifest, less what the server ignores.
pub fn body(manifest: &Value) -> Value {
    let mut body = manifest.clone();
    Path::from("status").remove(&mut body);
    client_side::annotation().remove(&mut body);
    body
}

impl Target<'_> {
    /// The object with the verb's edits, before pruning, defaults and validation.
    pub fn merge(self, verb: &Verb) -> Result<Value, Failed> {
        let live = &self.version.whole;
        let mut merged = live.clone();
        match verb {
            Verb::Apply(manifest) => {
                merged = self.apply(manifest, &client_side::last_applied(live))?;
            }
            Verb::MergePatch(patch) => json_patch::merge(&mut merged, patch),
            Verb::JsonPatch(patch) => patch_in_steps(&mut merged, patch)?,
            Verb::StrategicPatch => return Err(Refusal::Strategic.into()),
            Verb::Delete | Verb::Fragment => {}
        }
        if !matches!(verb, Verb::Apply(_)) {
            self.check_identity(&merged)?;
            opaque::cover_new_masks(&mut merged, live);
        }
        self.check_preconditions(&merged)?;
        self.version.restore_servers_own(&mut merged);
        Ok(merged)
    }

    /// `last` is the manifest that was applied before.
    pub fn apply(self, manifest: &Value, last: &Value) -> Result<Value, Refusal> {
        let (live, mut body) = (&self.version.whole, body(manifest));
        let managers = Path::from("metadata.managedFields").remove(&mut body);
        opaque::cover_new_masks(&mut body, live);
        let Some(applier) = self.applier else {
            if !self.exists {
                return Ok(client_side::create(&body));
            }
            return Ok(client_side::apply(self.schema, live, last, &body));
        };
        if managers.is_some_and(|managers| !managers.items("").is_empty()) {
            return Err(Refusal::ManagedFields);
        }
        server_side::apply(self.schema, live, &body, applier)
            .map_err(|conflicts| Refusal::Conflicts(worded(conflicts)))
    }

    /// The merge patch that a client-side apply sends.
    pub fn patch_for(self, body: &Value) -> Value {
        let live = &self.version.whole;
        let last = client_side::last_applied(live);
        let mut merged = client_side::apply(self.schema, live, &last, body);
        self.version.restore_servers_own(&mut merged);
        let mut patch = client_side::patch_between(live, &merged);
        for key in PRECONDITIONS {
            if let Some(asked) = body["metadata"].word(key) {
                Path::from("metadata").key(key).set(&mut patch, asked);
            }
        }
        patch
    }

    fn check_identity(self, patched: &Value) -> Result<(), Refusal> {
        let places = ["apiVersion", "kind", "metadata.name"];
        let is_changed = |place: &&str| patched.at(place) != self.version.whole.at(place);
        let changed = places.into_iter().find(is_changed);
        changed.map_or(Ok(()), |place| Err(Refusal::Renamed(place)))
    }

    fn check_preconditions(self, merged: &Value) -> Result<(), Refusal> {
        for key in PRECONDITIONS {
            let (own, asked) = (&self.version.whole["metadata"], &merged["metadata"]);
            if let (Some(own), Some(asked)) = (own.word(key), asked.word(key))
                && own != asked
            {
                return Err(Refusal::Stale(key));
            }
        }
        Ok(())
    }
}

/// The API server departs from RFC 6902 in two ways: it replaces a key that is absent, and an
/// absent key passes a test against null.
fn patch_in_steps(value: &mut Value, patch: &json_patch::Patch) -> Result<(), Failed> {
    use json_patch::{AddOperation, PatchOperation};
    for (index, step) in patch.iter().enumerate() {
        let pointer = step.path().as_str();
        let parent = pointer.rsplit_once('/').map(|(parent, _)| parent);
        let is_absent_key = value.pointer(pointer).is_none()
            && parent.is_some_and(|parent| value.pointer(parent).is_some_and(Value::is_object));
        let is_unknown = opaque::covers_pointer(value, pointer);
        let step = match step.clone() {
            PatchOperation::Test(test) if is_absent_key && !is_unknown && test.value.is_null() => {
                continue;
            }
            PatchOperation::Replace(replace) if is_absent_key => {
                PatchOperation::Add(AddOperation {
                    path: replace.path,
                    value: replace.value,
                })
            }
            step => step,
        };
        let Err(error) = json_patch::patch(value, &[step]) else {
            continue;
        };
        let pointer = pointer.to_owned();
        if is_unknown || value.pointer(&pointer).is_some_and(opaque::lies_in) {
            return Err(Failed::Unknown { pointer });
        }
        return Err(Failed::Refused(Refusal::PatchFailed {
            step: index + 1,
            pointer,
            cause: error.kind.to_string(),
        }));
    }
    Ok(())
}
