//! One Kubernetes object, and where it came from. Rules see it only through a `View`.

use super::history::{History, Original};
use super::json::Json;
use super::kind::Kind;
use super::packed::{Content, Mark, Marking, Packed};
use super::path::Path;
use serde_json::Value;
use std::sync::Arc;

/// An object that findings and worlds share.
pub type Obj = Arc<Object>;

/// An object's identity across a whole run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub cluster: Arc<str>,
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
}

/// How an object came to us, which says what its gaps mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Provenance {
    /// From an API server, though it may since have passed through `collect`.
    Live,
    /// A stored object, which someone saved and may have redacted.
    Export,
    /// It was never stored: it has no defaults and no status, and may hold variables.
    #[default]
    Manifest,
}

/// Where an object was read.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The path as given, with `!` before each archive member. Live objects have none.
    pub file: Option<Arc<str>>,
    pub line: Option<usize>,
    /// The file on disk, if it is a plain one that `fix --in-place` may edit.
    pub editable: Option<Arc<std::path::Path>>,
    /// The kind of what holds or renders it, such as `SyncSet` or `Kustomization`.
    pub wrapper: Option<&'static str>,
    pub provenance: Provenance,
}

/// What is left of an object once its secrets are gone.
#[derive(Clone, Debug)]
pub struct Object {
    pub cluster: Arc<str>,
    pub kind: Kind,
    pub api_version: String,
    /// Empty if it has none, or a masked one.
    pub namespace: String,
    pub name: String,
    pub uid: Option<String>,
    pub resource_version: Option<String>,
    pub deleting: bool,
    pub origin: Origin,
    /// Equal copies in other places, which an edit must keep in step.
    pub copies: Vec<Origin>,
    pub history: History,
    pub original: Option<Original>,
    packed: Packed,
    /// Most objects have none, and finding that out takes a walk through all of them.
    may_have_masks: bool,
}

impl Object {
    pub fn new(kind: Kind, value: &Value, marks: Vec<Mark>, origin: Origin) -> Object {
        let meta = &value["metadata"];
        let optional = |field: &str| Some(meta.spelt(field)).filter(|text| !text.is_empty());
        Object {
            cluster: Arc::default(),
            kind,
            api_version: value.text("apiVersion").to_owned(),
            namespace: if masks_namespace(&marks) {
                String::new()
            } else {
                meta.spelt("namespace")
            },
            name: meta.spelt("name"),
            uid: optional("uid"),
            resource_version: optional("resourceVersion"),
            deleting: meta.has("deletionTimestamp"),
            origin,
            copies: Vec::new(),
            history: History::Empty,
            original: None,
            may_have_masks: has_masks(&marks),
            packed: Packed::new(value, marks),
        }
    }

    /// As [`Object::new`], for a document in which nothing is masked.
    pub fn of_packed(kind: Kind, packed: Packed, origin: Origin) -> Object {
        let root = packed.root();
        let metadata = root.get("metadata");
        let meta = |field: &str| metadata?.get(field);
        let spelt = |field: &str| match meta(field)?.to_value()? {
            Value::String(text) => (!text.is_empty()).then_some(text),
            Value::Null => None,
            other => Some(other.to_string()),
        };
        let deletion = meta("deletionTimestamp");
        Object {
            cluster: Arc::default(),
            kind,
            api_version: root.word("apiVersion").unwrap_or_default().to_owned(),
            namespace: spelt("namespace").unwrap_or_default(),
            name: spelt("name").unwrap_or_default(),
            uid: spelt("uid"),
            resource_version: spelt("resourceVersion"),
            deleting: deletion.is_some_and(|time| !matches!(time.content(), Content::Null)),
            origin,
            copies: Vec::new(),
            history: History::Empty,
            original: None,
            may_have_masks: false,
            packed,
        }
    }

    /// The same object, from the same place, with other content. A mask that was overwritten is
    /// gone, and so is a mark whose parent is.
    pub fn with_value(&self, value: &Value) -> Object {
        let mut marks = self.marks();
        marks.retain(|mark| {
            mark.marking != Marking::Masked || self.value_at(&mark.path) == *mark.path.read(value)
        });
        self.with_marked_value(value, marks)
    }

    /// The same object, from the same place, with other content and other marks.
    pub fn with_marked_value(&self, value: &Value, marks: Vec<Mark>) -> Object {
        Object {
            cluster: self.cluster.clone(),
            namespace: self.namespace.clone(),
            copies: self.copies.clone(),
            history: self.history.clone(),
            original: self.original.clone(),
            ..Object::new(self.kind, value, marks, self.origin.clone())
        }
    }

    /// Replaces its marks. A place that it lacks is marked at the first step that it lacks.
    pub fn set_marks(&mut self, mut marks: Vec<Mark>) {
        let value = self.to_value();
        for mark in &mut marks {
            let path = &mut mark.path;
            while let Some((parent, _)) = path.split_last()
                && !matches!(parent.read(&value), Value::Object(_) | Value::Array(_))
            {
                *path = parent;
            }
        }
        if masks_namespace(&marks) {
            self.namespace.clear();
        }
        self.may_have_masks = has_masks(&marks);
        self.packed = Packed::new(&value, marks);
    }

    /// Marks more places as masked.
    pub fn mask(&mut self, paths: impl IntoIterator<Item = Path>) {
        let more: Vec<Mark> = paths.into_iter().map(Mark::masked).collect();
        if !more.is_empty() {
            self.set_marks([self.marks(), more].concat());
        }
    }

    /// Names an object of an external kind. The id is its uid, and the last part is its name.
    pub fn with_external_id(self, id: &str) -> Object {
        let (parent, name) = id.rsplit_once('/').unwrap_or(("", id));
        Object {
            namespace: parent.to_owned(),
            name: name.to_owned(),
            uid: Some(id.to_owned()),
            ..self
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
        Key {
            cluster: self.cluster.clone(),
            kind: self.kind,
            namespace: self.namespace.clone(),
            name: self.name.clone(),
        }
    }

    /// Orders objects as their keys do, without a copy.
    pub fn identity(&self) -> impl Ord + use<'_> {
        (&*self.cluster, self.kind, &*self.namespace, &*self.name)
    }

    pub fn packed(&self) -> &Packed {
        &self.packed
    }

    /// A new tree, in which a mask is its text and what is withheld is absent.
    pub fn to_value(&self) -> Value {
        self.packed.root().to_value().unwrap_or_default()
    }

    /// The same for one place. Null if it is absent.
    pub fn value_at(&self, path: &Path) -> Value {
        self.packed
            .root()
            .at(path)
            .and_then(|node| node.to_value())
            .unwrap_or_default()
    }

    /// Whether the two are the same in all that is kept of them.
    pub fn has_content_of(&self, other: &Object) -> bool {
        self.packed == other.packed || self.to_value() == other.to_value()
    }

    pub fn marks(&self) -> Vec<Mark> {
        self.packed.root().marks()
    }

    /// The places that a tool has masked.
    pub fn masked(&self) -> Vec<Path> {
        if !self.may_have_masks {
            return Vec::new();
        }
        let masks = self
            .marks()
            .into_iter()
            .filter(|mark| mark.marking == Marking::Masked);
        masks.map(|mark| mark.path).collect()
    }

    /// Whether a masked or withheld place lies at, above or below the path.
    pub fn is_unknown(&self, path: impl Into<Path>) -> bool {
        let path = path.into();
        self.marks()
            .iter()
            .any(|mark| mark.marking != Marking::Cut && mark.path.overlaps(&path))
    }

    /// Where it, or a copy of it, lies in a wrapper, which would undo a patch.
    pub fn wrapped_origin(&self) -> Option<&Origin> {
        let mut origins = [&self.origin].into_iter().chain(&self.copies);
        origins.find(|origin| origin.wrapper.is_some())
    }

    /// `Kind namespace/name`, or the id of an external one.
    pub fn title(&self) -> String {
        if self.kind.info().is_external {
            return self.uid.clone().unwrap_or_default();
        }
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        format!(
            "{} {}{slash}{}",
            self.kind.name(),
            self.namespace,
            self.name
        )
    }
}

fn has_masks(marks: &[Mark]) -> bool {
    marks.iter().any(|mark| mark.marking == Marking::Masked)
}

fn masks_namespace(marks: &[Mark]) -> bool {
    marks
        .iter()
        .any(|mark| mark.marking == Marking::Masked && mark.path == "metadata.namespace".into())
}

/// An object is equal to its own copies in other worlds, whatever they hold.
impl PartialEq for Object {
    fn eq(&self, other: &Object) -> bool {
        (&self.name, &self.namespace, self.kind, &self.cluster)
            == (&other.name, &other.namespace, other.kind, &other.cluster)
    }
}

impl Origin {
    pub fn live() -> Origin {
        Origin {
            provenance: Provenance::Live,
            ..Origin::default()
        }
    }

    pub fn is_live(&self) -> bool {
        self.provenance == Provenance::Live
    }

    /// `file:line`.
    pub fn place(&self) -> Option<String> {
        let file = self.file.as_deref()?;
        Some(
            self.line
                .map_or_else(|| file.to_owned(), |line| format!("{file}:{line}")),
        )
    }
}
