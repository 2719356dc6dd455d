//! What a rule produces.

use super::field::Field;
use super::fix::Fix;
use super::object::Obj;
use super::path::Path;
use super::view::View;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;

/// How grave a finding is.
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

/// A place in a finding's object that is not as it should be. Null means absent.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub expected: Value,
    pub actual: Value,
}

/// What results are counted under.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Cluster(Arc<str>),
    /// A shoot's objects lie in several clusters. `title` is `namespace/name`.
    Shoot {
        home: Arc<str>,
        title: Arc<str>,
    },
}

impl Subject {
    pub fn cluster(&self) -> &Arc<str> {
        match self {
            Subject::Cluster(name) | Subject::Shoot { home: name, .. } => name,
        }
    }

    pub fn shoot(&self) -> Option<&str> {
        match self {
            Subject::Cluster(_) => None,
            Subject::Shoot { title, .. } => Some(title),
        }
    }
}

/// What one cause of a rule found wrong with one object.
#[derive(Clone, Debug)]
pub struct Fault {
    pub severity: Severity,
    /// Without the object's own name, which reports print beside it, so that equal faults group.
    pub summary: String,
    /// If left empty, the rule's explanation fills it in; the remedy likewise.
    pub consequence: String,
    pub remedy: String,
    pub object: Obj,
    /// What else it was worked out from.
    pub related: Vec<Obj>,
    pub differences: Vec<Difference>,
    pub fixes: Vec<Fix>,
}

impl Fault {
    /// On the object that holds the view.
    pub fn new(severity: Severity, on: View, summary: impl Into<String>) -> Fault {
        Fault {
            severity,
            summary: summary.into(),
            consequence: String::new(),
            remedy: String::new(),
            object: on.stored().clone(),
            related: Vec::new(),
            differences: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub fn error(on: View, summary: impl Into<String>) -> Fault {
        Fault::new(Severity::Error, on, summary)
    }

    pub fn warning(on: View, summary: impl Into<String>) -> Fault {
        Fault::new(Severity::Warning, on, summary)
    }

    pub fn info(on: View, summary: impl Into<String>) -> Fault {
        Fault::new(Severity::Info, on, summary)
    }

    pub fn consequence(self, text: impl Into<String>) -> Fault {
        Fault {
            consequence: text.into(),
            ..self
        }
    }

    pub fn remedy(self, text: impl Into<String>) -> Fault {
        Fault {
            remedy: text.into(),
            ..self
        }
    }

    pub fn related<'w>(mut self, others: impl IntoIterator<Item = View<'w>>) -> Fault {
        for other in others {
            if *other.stored() != self.object {
                self.related.push(other.stored().clone());
            }
        }
        self
    }

    /// A difference at a field of `view`, which lies in the fault's object.
    pub fn expecting<T>(self, view: View, field: Field<T>, expected: impl Into<Value>) -> Fault {
        self.expecting_at(view.path_of(field), expected)
    }

    /// A difference whose actual value is the one that the object has at the path.
    pub fn expecting_at(self, path: Path, expected: impl Into<Value>) -> Fault {
        let actual = self.object.value_at(&path);
        self.differences([Difference {
            path,
            expected: expected.into(),
            actual,
        }])
    }

    pub fn differences(mut self, differences: impl IntoIterator<Item = Difference>) -> Fault {
        self.differences.extend(differences);
        // A run may have tens of thousands of faults, and most have one of each.
        self.differences.shrink_to_fit();
        self
    }

    /// Fixes that change nothing are not offered.
    pub fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Fault {
        self.fixes
            .extend(fixes.into_iter().filter(|fix| !fix.patches.is_empty()));
        self.fixes.shrink_to_fit();
        self
    }
}

/// All that one rule found wrong with one object.
#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static str,
    /// The stable ids of the rule's causes that hold.
    pub causes: Vec<&'static str>,
    pub subject: Subject,
    /// The causes' faults as one, led by the gravest.
    pub fault: Fault,
}

impl std::ops::Deref for Finding {
    type Target = Fault;

    fn deref(&self) -> &Fault {
        &self.fault
    }
}
