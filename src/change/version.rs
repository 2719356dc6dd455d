//! An object at one moment of a change: all of it for merging, and the kept part for the families.

use crate::compare::merge::client_side;
use crate::compare::opaque;
use crate::model::{Marking, Obj, Path, View};
use crate::source::sanitize_any;
use serde_json::Value;
use std::sync::Arc;

/// What the API server writes itself, and no change can.
const SERVERS_OWN: [&str; 12] = [
    "apiVersion",
    "kind",
    "metadata.creationTimestamp",
    "metadata.deletionGracePeriodSeconds",
    "metadata.deletionTimestamp",
    "metadata.generation",
    "metadata.name",
    "metadata.namespace",
    "metadata.resourceVersion",
    "metadata.selfLink",
    "metadata.uid",
    "status",
];

/// The same content, twice.
#[derive(Clone)]
pub struct Version {
    /// It may hold secrets. What the input lacks or masks is a stand-in of [`opaque`].
    pub whole: Value,
    pub object: Obj,
}

impl Version {
    pub fn of(object: &Obj) -> Version {
        let original = object.original.as_ref();
        let original = original.map_or(&Value::Null, |original| &original.value);
        let mut whole = object.to_value();
        for mark in object.marks() {
            let value = match (mark.marking, mark.path.get(original)) {
                (Marking::Masked, _) => opaque::masked(object.value_at(&mark.path)),
                (_, Some(dropped)) => dropped.clone(),
                (Marking::Withheld(_), None) => opaque::withheld(),
                (Marking::Cut, None) => continue,
            };
            mark.path.set(&mut whole, value);
        }
        for path in history() {
            if let Some(value) = path.get(original) {
                path.set(&mut whole, value.clone());
            }
        }
        let object = object.clone();
        Version { whole, object }
    }

    /// The same object with other content.
    pub fn with(&self, whole: Value) -> Version {
        let (like, mut value) = (&self.object, whole.clone());
        let unknown = opaque::uncover(&mut value);
        let mut object = sanitize_any(like.kind, value, like.origin.clone()).object;
        if !unknown.is_empty() {
            object.set_marks([object.marks(), unknown].concat());
        }
        object.namespace = like.namespace.clone();
        object.copies = like.copies.clone();
        object.history = like.history.clone();
        let object = Arc::new(object.in_cluster(&like.cluster));
        Version { whole, object }
    }

    pub fn view(&self) -> View<'_> {
        View::of(&self.object)
    }

    /// Puts this version's status and identity into `other`.
    pub fn restore_servers_own(&self, other: &mut Value) {
        for path in SERVERS_OWN.map(Path::from) {
            path.put(other, path.read(&self.whole).clone());
        }
    }
}

fn history() -> [Path; 2] {
    [client_side::annotation(), "metadata.managedFields".into()]
}

/// What a change can write: no status, no history, and none of the server's metadata.
pub fn written_part(whole: &Value) -> Value {
    let mut value = whole.clone();
    for path in SERVERS_OWN.map(Path::from).into_iter().chain(history()) {
        path.remove(&mut value);
    }
    // The server stores no empty container there.
    if let Some(Value::Object(metadata)) = value.get_mut("metadata") {
        metadata.retain(|_, value| match value {
            Value::Object(map) => !map.is_empty(),
            Value::Array(items) => !items.is_empty(),
            other => !other.is_null(),
        });
    }
    value
}
