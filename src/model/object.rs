//! One Kubernetes object, held as compact text. A tree is built only for the objects that are compared or patched.

use super::{Json, Kind, Path};
use serde::Deserialize;
use serde_json::Value;
use std::sync::{Arc, OnceLock};

pub const ROLE_LABEL: &str = "machine.openshift.io/cluster-api-machine-role";

pub type Obj = Arc<Object>;

/// An object's identity across a whole run.
pub type Key = (Arc<str>, Kind, String, String);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The path as given, with `!` before each archive member. Live objects have none.
    pub file: Option<Arc<str>>,
    pub line: Option<usize>,
    /// The file on disk, if it is a plain one that `fix --in-place` may edit.
    pub editable: Option<Arc<std::path::Path>>,
    /// The object was read from a cluster, though it may since have passed through `collect`.
    pub live: bool,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub cluster: Arc<str>,
    pub kind: Kind,
    pub api_version: String,
    pub namespace: String,
    pub name: String,
    pub uid: Option<String>,
    pub resource_version: Option<String>,
    pub deleting: bool,
    pub origin: Origin,
    /// Equal copies in other places, which an edit must keep in step.
    pub copies: Vec<Origin>,
    /// Values that a tool has masked.
    pub unknown: Vec<Path>,
    /// Fields that stopped at the door.
    pub stripped: Vec<Path>,
    labels: Box<[(Box<str>, Box<str>)]>,
    json: Box<str>,
    tree: OnceLock<Value>,
}

impl Object {
    pub fn new(kind: Kind, value: &Value, origin: Origin) -> Object {
        let meta = &value["metadata"];
        let optional = |field: &str| Some(meta.spelt(field)).filter(|text| !text.is_empty());
        let labels = meta["labels"].as_object().into_iter().flatten();
        Object {
            cluster: Arc::default(),
            kind,
            api_version: value.text("apiVersion").to_owned(),
            namespace: meta.spelt("namespace"),
            name: meta.spelt("name"),
            uid: optional("uid"),
            resource_version: optional("resourceVersion"),
            deleting: meta.has("deletionTimestamp"),
            origin,
            copies: Vec::new(),
            unknown: Vec::new(),
            stripped: Vec::new(),
            labels: labels
                .map(|(key, value)| (key.as_str().into(), value.spelt("").into()))
                .collect(),
            json: serde_json::to_string(value)
                .unwrap_or_default()
                .as_str()
                .into(),
            tree: OnceLock::new(),
        }
    }

    /// The same object, from the same place, with other content.
    pub fn with_value(&self, value: &Value) -> Object {
        Object {
            cluster: self.cluster.clone(),
            namespace: self.namespace.clone(),
            copies: self.copies.clone(),
            unknown: self.unknown.clone(),
            stripped: self.stripped.clone(),
            ..Object::new(self.kind, value, self.origin.clone())
        }
    }

    pub fn in_cluster(self, cluster: &Arc<str>) -> Object {
        Object {
            cluster: cluster.clone(),
            ..self
        }
    }

    /// `apiVersion` without its group.
    pub fn version(&self) -> &str {
        self.api_version.rsplit('/').next().unwrap_or_default()
    }

    pub fn key(&self) -> Key {
        (
            self.cluster.clone(),
            self.kind,
            self.namespace.clone(),
            self.name.clone(),
        )
    }

    pub fn json(&self) -> &str {
        &self.json
    }

    /// The whole tree, kept from now on. For kinds that come by the thousand, use [`Object::view`].
    pub fn value(&self) -> &Value {
        self.tree.get_or_init(|| self.view().unwrap_or_default())
    }

    pub fn view<'o, T: Deserialize<'o>>(&'o self) -> Option<T> {
        // The readers have bounded the depth, and their bound is one more than serde_json's own.
        let mut reader = serde_json::Deserializer::from_str(&self.json);
        reader.disable_recursion_limit();
        T::deserialize(&mut reader).ok()
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels
            .iter()
            .find(|(name, _)| &**name == key)
            .map(|(_, value)| &**value)
    }

    /// By the role label of OpenShift's Machine API.
    pub fn is_master(&self) -> bool {
        matches!(self.label(ROLE_LABEL), Some("master" | "control-plane"))
    }

    pub fn annotation(&self, key: &str) -> Option<String> {
        self.at("metadata.annotations")
            .get(key)
            .map(|value| value.spelt(""))
    }

    pub fn created(&self) -> Option<jiff::Timestamp> {
        self.text("metadata.creationTimestamp").parse().ok()
    }

    pub fn is_unknown(&self, path: impl Into<Path>) -> bool {
        let path = path.into();
        self.unknown.iter().any(|masked| masked.overlaps(&path))
    }

    /// The masked places below `prefix`, relative to it.
    pub fn unknown_below(&self, prefix: &str) -> Vec<Path> {
        let prefix = Path::from(prefix);
        let relative = |path: &Path| {
            path.strip_prefix(&prefix)
                .or_else(|| prefix.starts_with(path).then(Path::default))
        };
        self.unknown.iter().filter_map(relative).collect()
    }

    /// `Kind namespace/name`.
    pub fn title(&self) -> String {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        format!(
            "{} {}{slash}{}",
            self.kind.name(),
            self.namespace,
            self.name
        )
    }
}

impl Json for Object {
    fn at(&self, path: &str) -> &Value {
        self.value().at(path)
    }
}

impl Origin {
    /// `file:line`.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_deref()?;
        Some(
            self.line
                .map_or_else(|| file.to_owned(), |line| format!("{file}:{line}")),
        )
    }
}
