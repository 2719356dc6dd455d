//! What a command may hold of an object beyond the fields that rules read. No view reaches it.

use super::packed::{Content, Node, Packed, Packer};
use serde_json::Value;
use std::sync::Arc;

/// The annotation in which `kubectl apply` remembers the manifest.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// Who wrote an object's fields, and what was last applied, both cut down to the kept paths.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum History {
    /// The object has none, or the command did not ask for it.
    #[default]
    Empty,
    /// A dump of format 1 dropped it, if there was any.
    Lost,
    Kept(Packed),
}

impl History {
    /// Null stands for the one that the object lacks.
    pub fn new(last_applied: &Value, managed_fields: Node) -> History {
        if last_applied.is_null() && matches!(managed_fields.content(), Content::Null) {
            return History::Empty;
        }
        let mut both = Packer::default();
        let list = both.open_list();
        both.value(last_applied);
        both.copy(managed_fields);
        both.close(list);
        History::Kept(Packed::of(both.root()))
    }

    /// The annotation, parsed, or null.
    pub fn last_applied(&self) -> Value {
        self.part("[0]")
    }

    /// `metadata.managedFields`, or null.
    pub fn managed_fields(&self) -> Value {
        self.part("[1]")
    }

    fn part(&self, place: &str) -> Value {
        let History::Kept(packed) = self else {
            return Value::Null;
        };
        let node = packed.root().at(&place.into());
        node.and_then(|node| node.to_value()).unwrap_or_default()
    }
}

/// An object as it was read, secrets and all. It is held, in memory, only for the objects that a
/// change names, since a merge needs all of them.
#[derive(Clone)]
pub struct Original {
    pub value: Arc<Value>,
    /// No family reads the object, so it belongs in no world that one sees.
    pub is_foreign: bool,
}

impl std::fmt::Debug for Original {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Original").finish_non_exhaustive()
    }
}
