//! What a change asks, one object at a time.

use crate::compare::merge::server_side::Applier;
use crate::compare::opaque;
use crate::model::{Action, Json, Kind, KindName, Origin, Problem, mask};
use crate::source::manifests::Document;
use crate::source::text::yaml;
use crate::source::wrappers::{self, Held, Part};
use serde_json::Value;

/// What is done to an object.
#[derive(Clone)]
pub enum Verb {
    Apply(Value),
    MergePatch(Value),
    JsonPatch(json_patch::Patch),
    /// No custom resource takes one.
    StrategicPatch,
    Delete,
    /// A wrapper has only a part of the object, or a template of it.
    Fragment,
}

/// One step of a change.
#[derive(Clone)]
pub struct Operation {
    pub kind: KindName,
    pub namespace: Option<String>,
    pub name: String,
    pub verb: Verb,
    /// It has no file if it comes from the command line.
    pub origin: Origin,
}

/// A change, and how it is made.
pub struct Request {
    pub operations: Vec<Operation>,
    /// Set for `--server-side`.
    pub applier: Option<Applier>,
    /// `-n`.
    pub namespace: Option<String>,
    /// The actions that are meant.
    pub accepted: Vec<Action>,
}

/// Why a text is no patch.
#[derive(Debug, thiserror::Error)]
enum PatchError {
    #[error("the patch does not parse: {message}")]
    Syntax { line: usize, message: String },
    #[error("the patch is a list, but not of RFC 6902 steps, each with an op and a path")]
    Steps,
    #[error("a patch is a map (a merge patch) or a list (RFC 6902)")]
    Shape,
}

impl Operation {
    /// `KIND/NAME`, for a message.
    pub fn title(&self) -> String {
        format!("{}/{}", self.kind, self.name)
    }

    pub fn problem(&self, message: String) -> Problem {
        problem_at(&self.origin, message)
    }
}

fn problem_at(origin: &Origin, message: impl Into<String>) -> Problem {
    Problem {
        file: origin.file.as_deref().map(str::to_owned),
        line: origin.line,
        ..Problem::new(message)
    }
}

/// Gathers the steps of a change, and what is wrong with it.
#[derive(Default)]
pub struct Operations {
    steps: Vec<Operation>,
    pub problems: Vec<Problem>,
}

impl Operations {
    /// Manifests first, then patches, then deletions, each in the order given.
    pub fn finish(mut self) -> Result<Vec<Operation>, Vec<Problem>> {
        if !self.problems.is_empty() {
            return Err(self.problems);
        }
        self.steps.sort_by_key(|step| match step.verb {
            Verb::Apply(_) => 0,
            Verb::Delete => 2,
            _ => 1,
        });
        Ok(self.steps)
    }

    pub fn add_document(&mut self, Document { value, origin }: Document) {
        match wrappers::open(&value) {
            Some(held) if !held.is_empty() => {
                for held in held {
                    self.add_held(&value, &held, &origin);
                }
            }
            _ => self.add_manifest(value, origin),
        }
    }

    /// `file` is where the text was read, unless that is the command line.
    pub fn add_patch(&mut self, kind: &str, name: &str, text: &str, file: Option<&str>) {
        match parse_patch(text) {
            Ok(verb) => self.add_typed(kind, name, verb, file),
            Err(error) => {
                let line = match error {
                    PatchError::Syntax { line, .. } => line + 1,
                    _ => 1,
                };
                self.problems.push(match file {
                    Some(file) => Problem::in_file(file, Some(line), error.to_string()),
                    None => Problem::new(format!("--patch {kind}/{name}: {error}")),
                });
            }
        }
    }

    pub fn add_deletion(&mut self, kind: &str, name: &str) {
        self.add_typed(kind, name, Verb::Delete, None);
    }

    fn add_typed(&mut self, kind: &str, name: &str, verb: Verb, file: Option<&str>) {
        self.steps.push(Operation {
            kind: KindName::Typed(kind.to_owned()),
            namespace: None,
            name: name.to_owned(),
            verb,
            origin: Origin {
                file: file.map(Into::into),
                line: file.map(|_| 1),
                ..Origin::default()
            },
        });
    }

    fn add_manifest(&mut self, mut value: Value, origin: Origin) {
        if let Some(lack) = what_is_lacking(&value) {
            return self.problems.push(problem_at(&origin, lack));
        }
        let mut operation = Operation {
            kind: KindName::Exact {
                api_version: value.spelt("apiVersion"),
                kind: value.spelt("kind"),
            },
            namespace: known_name(&value["metadata"]["namespace"]),
            name: value.spelt("metadata.name"),
            verb: Verb::Fragment,
            origin,
        };
        if known_name(&value["metadata"]["name"]).is_some() {
            cover_placeholders(&mut value, &operation.origin);
            operation.verb = Verb::Apply(value);
        }
        self.steps.push(operation);
    }

    fn add_held(&mut self, wrapper: &Value, held: &Held, origin: &Origin) {
        let value = held.path.read(wrapper);
        let origin = Origin {
            wrapper: Some(held.wrapper),
            ..origin.clone()
        };
        let (kind, identity, verb) = match held.part {
            Part::Object => return self.add_manifest(value.clone(), origin),
            Part::Partial(kind) if !kind.info().subject => return,
            Part::Partial(kind) => (kind, &value["metadata"], Verb::Fragment),
            Part::Patch(kind) => match sync_set_patch(value) {
                Ok(verb) => (kind, value, verb),
                Err(error) => return self.problems.push(problem_at(&origin, error.to_string())),
            },
        };
        let name = known_name(&identity["name"]);
        self.steps.push(Operation {
            kind: exact(kind, value),
            namespace: known_name(&identity["namespace"]),
            verb: if name.is_some() { verb } else { Verb::Fragment },
            name: name.unwrap_or_else(|| wrapper.spelt("metadata.name")),
            origin,
        });
    }
}

fn what_is_lacking(value: &Value) -> Option<String> {
    let (api_version, kind) = (value.word("apiVersion"), value.word("kind"));
    if kind == Some("Kustomization") && value.word("metadata.name").is_none() {
        return Some("this is a Kustomization: give its directory with -k".into());
    }
    let parts = [
        ("apiVersion", api_version),
        ("kind", kind),
        ("metadata.name", value.word("metadata.name")),
    ];
    let lacking = parts.iter().filter(|(_, word)| word.is_none());
    let lacking: Vec<&str> = lacking.map(|(part, _)| *part).collect();
    let lacking = (!lacking.is_empty()).then(|| lacking.join(", no "))?;
    Some(format!(
        "this document names no object: it has no {lacking}"
    ))
}

/// Nothing comes back for a name that is still to be filled in.
fn known_name(name: &Value) -> Option<String> {
    let name = name.word("")?;
    (!name.contains("{{") && !mask::holds_mask(name, true)).then(|| name.to_owned())
}

fn cover_placeholders(value: &mut Value, origin: &Origin) {
    if origin.wrapper.is_some() {
        for path in wrappers::placeholders(value) {
            path.set(value, opaque::masked(path.read(value).clone()));
        }
    }
}

fn exact(kind: Kind, value: &Value) -> KindName {
    let info = kind.info();
    let known = format!("{}/{}", info.group, info.versions.last().unwrap_or(&""));
    KindName::Exact {
        api_version: value.word("apiVersion").map_or(known, str::to_owned),
        kind: info.name.to_owned(),
    }
}

fn sync_set_patch(entry: &Value) -> Result<Verb, PatchError> {
    if !wrappers::placeholders(&entry["patch"]).is_empty() {
        return Ok(Verb::Fragment);
    }
    match entry.text("patchType") {
        "merge" | "json" => parse_patch(&entry.spelt("patch")),
        _ => Ok(Verb::StrategicPatch),
    }
}

fn parse_patch(text: &str) -> Result<Verb, PatchError> {
    let parsed = yaml::parse(text).map_err(|error| PatchError::Syntax {
        line: error.line,
        message: error.to_string(),
    })?;
    match parsed.value {
        patch @ Value::Object(_) => Ok(Verb::MergePatch(patch)),
        steps @ Value::Array(_) => serde_json::from_value(steps)
            .map(Verb::JsonPatch)
            .map_err(|_| PatchError::Steps),
        _ => Err(PatchError::Shape),
    }
}
