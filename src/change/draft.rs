//! What a change has done to one object so far.

use super::clock::Clock;
use super::edits::{self, Grain};
use super::refusal::{Refusal, worded};
use super::result::{Entry, Merged, Outcome};
use super::version::Version;
use crate::model::printable::some_of;
use crate::model::{Change, Edit, Effect, Json, Origin, Path};
use serde_json::Value;
use std::sync::Arc;

const CREATED: &str = "metadata.creationTimestamp";
const DELETED: &str = "metadata.deletionTimestamp";

/// One object, from the state to the last operation on it.
pub struct Draft {
    /// In the state. For a new object, only its identity.
    pub first: Version,
    pub existed: bool,
    pub current: Version,
    pub exists: bool,
    /// The change's file, if it has one.
    pub origin: Option<Origin>,
    pub is_deleted: bool,
    pub merged: Merged,
    pub refusal: Option<Refusal>,
    /// What a refused operation would have made of it.
    pub asked: Option<Version>,
    pub remarks: Vec<String>,
    /// Effects of the action `unknown`, for what the merge itself cannot tell.
    pub doubts: Vec<Effect>,
}

impl Draft {
    pub fn new(first: Version, exists: bool, merged: Merged) -> Draft {
        Draft {
            current: first.clone(),
            first,
            existed: exists,
            exists,
            origin: None,
            is_deleted: false,
            merged,
            refusal: None,
            asked: None,
            remarks: Vec::new(),
            doubts: Vec::new(),
        }
    }

    pub fn remark(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !self.remarks.contains(&text) {
            self.remarks.push(text);
        }
    }

    pub fn remark_on_dropped(&mut self, dropped: impl IntoIterator<Item = Path>) {
        let dropped = worded(dropped);
        if !dropped.is_empty() {
            let names = some_of(dropped, 5);
            self.remark(format!(
                "the CRD has no field {names}, so the server drops it from the patch"
            ));
        }
    }

    /// For an operation whose result cannot be told.
    pub fn doubt(&mut self, summary: String) {
        self.remark("what it becomes is unknown");
        self.doubts
            .push(Effect::unknown(self.current.view(), summary));
    }

    pub fn store(&mut self, mut version: Version, clock: &mut Clock) {
        if !self.exists {
            version = stamped(&version, CREATED, clock);
        }
        self.current = version;
        self.exists = true;
    }

    pub fn delete(&mut self, clock: &mut Clock) {
        if self.first.object.deleting {
            self.remark("it is already being deleted");
        } else {
            self.current = stamped(&self.current, DELETED, clock);
        }
        self.is_deleted = true;
    }

    /// Nothing comes back if the object is as it was.
    pub fn change(&self) -> Option<Change> {
        let mut edits = self.edits_to(&self.current, Grain::Leaves);
        if self.existed && self.current.object.deleting && !self.first.object.deleting {
            edits.push(Edit {
                path: Path::from(DELETED),
                before: Value::Null,
                after: self.current.whole.at(DELETED).clone(),
                is_hidden: false,
            });
        }
        let is_changed = !edits.is_empty() || self.exists != self.existed;
        is_changed.then(|| Change {
            before: self.existed.then(|| self.first.object.clone()),
            after: self.current.object.clone(),
            edits,
        })
    }

    fn edits_to(&self, version: &Version, grain: Grain) -> Vec<Edit> {
        if !self.existed {
            return Vec::new();
        }
        edits::between(&self.first, version, grain)
    }

    pub fn entry(&self) -> Entry {
        let mut differences = self.edits_to(&self.current, Grain::Wholes);
        let outcome = if self.is_deleted {
            Outcome::Delete
        } else if self.exists != self.existed {
            Outcome::Create
        } else if differences.is_empty() {
            Outcome::Unchanged
        } else {
            Outcome::Update
        };
        let mut reasons: Vec<String> = self.refusal.iter().map(ToString::to_string).collect();
        if self.refusal.is_some() && outcome != Outcome::Unchanged {
            reasons.push("the change's other edits of it are taken".into());
        } else if let Some(asked) = &self.asked {
            differences = self.edits_to(asked, Grain::Wholes);
        }
        reasons.extend(self.remarks.iter().cloned());
        let mut object = (*self.current.object).clone();
        if let Some(origin) = &self.origin {
            object.origin = origin.clone();
        }
        Entry {
            object: Arc::new(object),
            source: self.origin.clone(),
            outcome: if self.refusal.is_some() {
                Outcome::Refused
            } else {
                outcome
            },
            reason: (!reasons.is_empty()).then(|| reasons.join("; ")),
            differences,
            merged: self.merged,
        }
    }
}

fn stamped(version: &Version, place: &str, clock: &mut Clock) -> Version {
    let mut whole = version.whole.clone();
    Path::from(place).set(&mut whole, clock.tick());
    version.with(whole)
}
