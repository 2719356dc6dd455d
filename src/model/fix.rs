//! Fixes and their patches, as plain values.

use super::object::Obj;
use super::path::Path;
use serde_json::{Value, json};

/// Whether a fix can do harm by itself. There is no default: each fix says which it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safety {
    Safe,
    /// It can start draining or replacing machines, or it overwrites a known edit, as this says.
    Disruptive(&'static str),
}

/// One way to mend a finding.
#[derive(Clone, Debug)]
pub struct Fix {
    pub strategy: &'static str,
    pub safety: Safety,
    pub description: String,
    /// What the controller does once it is applied.
    pub effect: String,
    /// It stops the harm, and the finding stays.
    pub mitigates: bool,
    /// It is taken only when named, or picked at the prompt.
    pub opt_in: bool,
    /// The question of intent that it settles.
    pub assumes: Option<String>,
    /// Rules that must be quiet about the fields that it adopts, or else it adopts values that are false.
    pub trusts: &'static [&'static str],
    /// What reversing the patch would not undo.
    pub lasting: Option<&'static str>,
    pub patches: Vec<Patch>,
}

impl Fix {
    pub fn new(
        strategy: &'static str,
        safety: Safety,
        description: impl Into<String>,
        effect: impl Into<String>,
        patches: impl IntoIterator<Item = Patch>,
    ) -> Fix {
        let mut patches = Vec::from_iter(patches);
        patches.retain(|patch| !patch.ops.is_empty());
        Fix {
            strategy,
            safety,
            description: description.into(),
            effect: effect.into(),
            mitigates: false,
            opt_in: false,
            assumes: None,
            trusts: &[],
            lasting: None,
            patches,
        }
    }

    pub fn is_disruptive(&self) -> bool {
        self.safety != Safety::Safe
    }
}

/// One step of a patch. With no `old` it adds, and with no `new` it removes.
#[derive(Clone, Debug, PartialEq)]
pub struct Op {
    pub path: Path,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

impl Op {
    /// A cluster takes such a change only through the status subresource.
    pub fn is_in_status(&self) -> bool {
        self.path.starts_with(&"status".into())
    }

    /// RFC 6902.
    pub fn to_json(&self) -> Value {
        let path = self.path.pointer();
        match (&self.old, &self.new) {
            (_, None) => json!({"op": "remove", "path": path}),
            (None, Some(value)) => json!({"op": "add", "path": path, "value": value}),
            (Some(_), Some(value)) => json!({"op": "replace", "path": path, "value": value}),
        }
    }
}

/// The changes to one object.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    pub object: Obj,
    pub ops: Vec<Op>,
}

impl Patch {
    pub fn subresource(&self) -> Option<&'static str> {
        self.ops.iter().any(Op::is_in_status).then_some("status")
    }

    pub fn to_json(&self) -> Vec<Value> {
        self.ops.iter().map(Op::to_json).collect()
    }
}
