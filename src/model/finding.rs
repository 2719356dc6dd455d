//! What a rule produces: findings, and fixes as plain values.

use super::{Obj, Path, azure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }

    pub fn error_if(condition: bool) -> Severity {
        if condition {
            Severity::Error
        } else {
            Severity::Warning
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub expected: Value,
    pub actual: Value,
}

#[derive(Clone, Debug)]
pub enum Related {
    Object(Obj),
    Azure(Arc<azure::Record>),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// Without the object's name, so that equal findings can be grouped.
    pub summary: String,
    /// If left empty, the rule's explanation fills it in; the remedy likewise.
    pub consequence: String,
    pub remedy: String,
    pub object: Obj,
    pub related: Vec<Related>,
    pub differences: Vec<Difference>,
    pub fixes: Vec<Fix>,
    /// `namespace/name` of the shoot that it concerns.
    pub shoot: Option<String>,
}

impl Finding {
    pub fn new(severity: Severity, object: &Obj, summary: impl Into<String>) -> Finding {
        Finding {
            rule: "",
            severity,
            summary: summary.into(),
            consequence: String::new(),
            remedy: String::new(),
            object: object.clone(),
            related: Vec::new(),
            differences: Vec::new(),
            fixes: Vec::new(),
            shoot: None,
        }
    }

    /// Whether the two come from one rule and one object, perhaps in different audits.
    pub fn is_about_the_same(&self, other: &Finding) -> bool {
        self.rule == other.rule && self.object.key() == other.object.key()
    }

    pub fn consequence(self, text: impl Into<String>) -> Finding {
        Finding {
            consequence: text.into(),
            ..self
        }
    }

    pub fn remedy(self, text: impl Into<String>) -> Finding {
        Finding {
            remedy: text.into(),
            ..self
        }
    }

    pub fn related<'o>(mut self, objects: impl IntoIterator<Item = &'o Obj>) -> Finding {
        let others = objects
            .into_iter()
            .filter(|other| !Arc::ptr_eq(other, &self.object));
        self.related
            .extend(others.cloned().map(Related::Object).collect::<Vec<_>>());
        self
    }

    pub fn azure(mut self, record: &Arc<azure::Record>) -> Finding {
        self.related.push(Related::Azure(record.clone()));
        self
    }

    /// A difference whose actual value is the one that the object has there.
    pub fn expecting(self, path: impl Into<Path>, expected: impl Into<Value>) -> Finding {
        let path = path.into();
        let actual = path.read(self.object.value()).clone();
        self.differences([Difference {
            path,
            expected: expected.into(),
            actual,
        }])
    }

    pub fn differences(mut self, differences: impl IntoIterator<Item = Difference>) -> Finding {
        self.differences.extend(differences);
        self
    }

    /// Fixes that change nothing are not offered.
    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Finding {
        self.fixes
            .extend(fixes.into_iter().filter(|fix| !fix.patches.is_empty()));
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Fix {
    pub strategy: &'static str,
    pub description: String,
    /// What the controller does once it is applied.
    pub effect: String,
    pub disruptive: bool,
    pub mitigates: bool,
    pub opt_in: bool,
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
        description: impl Into<String>,
        effect: impl Into<String>,
        patches: impl IntoIterator<Item = Patch>,
    ) -> Fix {
        let patches = patches
            .into_iter()
            .filter(|patch| !patch.ops.is_empty())
            .collect();
        Fix {
            strategy,
            description: description.into(),
            effect: effect.into(),
            patches,
            ..Fix::default()
        }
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

#[derive(Clone, Debug)]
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

impl PartialEq for Patch {
    fn eq(&self, other: &Patch) -> bool {
        self.object.key() == other.object.key() && self.ops == other.ops
    }
}
