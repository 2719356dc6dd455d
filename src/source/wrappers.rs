//! What Hive's SyncSets, Open Cluster Management's Policies and ManifestWorks, and OpenShift's
//! Templates hold.

use crate::families::catalog;
use crate::model::{Json, Kind, Kinds, Path, mask, split_api_version};
use serde_json::Value;

/// The origin of the objects that `-k` has rendered.
pub const RENDERED: &str = "Kustomization";
const POLICY: &str = "policy.open-cluster-management.io";
const PROVIDER_SPECS: [(&str, &str); 3] = [
    ("Machine", "spec.providerSpec"),
    ("MachineSet", "spec.template.spec.providerSpec"),
    (
        "ControlPlaneMachineSet",
        "spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec",
    ),
];

/// One thing that a wrapper holds.
pub struct Held {
    /// Where it lies in the outermost wrapper.
    pub path: Path,
    /// The kind of the wrapper that holds it directly.
    pub wrapper: &'static str,
    pub part: Part,
}

/// How much of an object a wrapper has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    /// A manifest of any kind.
    Object,
    /// An entry of a SyncSet's `spec.patches`, for a kind that a rule reads.
    Patch(Kind),
    /// Some fields of a kind that a rule reads, or a template's text that names it.
    Partial(Kind),
}

/// All that a wrapper holds, at any depth. Nothing, if the document is no wrapper.
pub fn open(document: &Value) -> Option<Vec<Held>> {
    Some(open_as(document, wrapper_kind(document)?))
}

fn open_as(document: &Value, wrapper: &'static str) -> Vec<Held> {
    let mut opener = Opener {
        document,
        held: Vec::new(),
    };
    opener.open(&Path::default(), wrapper, Wish::Whole);
    opener.held
}

/// For a document that has lost its apiVersion.
pub fn would_hold_ours(document: &Value) -> bool {
    let Some((_, wrapper)) = WRAPPERS
        .into_iter()
        .find(|(_, kind)| document["kind"] == *kind)
    else {
        return false;
    };
    let is_ours =
        |held: &Held| held.part != Part::Object || kind_of(held.path.read(document)).is_some();
    open_as(document, wrapper).iter().any(is_ours)
}

/// The places in a wrapped object that are filled in later, and so are unknown.
pub fn placeholders(value: &Value) -> Vec<Path> {
    mask::places_of_text(value, is_placeholder)
}

fn is_placeholder(text: &str) -> bool {
    text.contains("{{") || text.contains("${")
}

fn is_unknown(text: &str) -> bool {
    is_placeholder(text) || mask::holds_mask(text, true)
}

/// Each wrapper's group and kind. A Template may have the bare `apiVersion: v1`.
const WRAPPERS: [(&str, &str); 7] = [
    ("hive.openshift.io", "SyncSet"),
    ("hive.openshift.io", "SelectorSyncSet"),
    (POLICY, "Policy"),
    (POLICY, "ConfigurationPolicy"),
    ("template.openshift.io", "Template"),
    ("v1", "Template"),
    ("work.open-cluster-management.io", "ManifestWork"),
];

fn wrapper_kind(value: &Value) -> Option<&'static str> {
    identify(value["apiVersion"].as_str()?, value["kind"].as_str()?)
}

/// The kind's name, if it is a wrapper's.
pub fn identify(api_version: &str, kind: &str) -> Option<&'static str> {
    let own = (api_version.split('/').next()?, kind);
    let (_, kind) = WRAPPERS.into_iter().find(|wrapper| *wrapper == own)?;
    Some(kind)
}

/// The kind of wrapper that a dump names. What is none of them has rendered the object.
pub fn known_as(name: &str) -> &'static str {
    let mut kinds = WRAPPERS.into_iter().map(|(_, kind)| kind);
    kinds.find(|kind| *kind == name).unwrap_or(RENDERED)
}

/// What a wrapper asks of a definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wish {
    Whole,
    /// A policy lists only the fields that it cares for.
    SomeFields,
    Absence,
}

struct Opener<'d> {
    document: &'d Value,
    held: Vec<Held>,
}

impl Opener<'_> {
    fn open(&mut self, at: &Path, wrapper: &'static str, wish: Wish) {
        let (list, field) = match wrapper {
            "Policy" => ("spec.policy-templates", "objectDefinition"),
            "ConfigurationPolicy" => return self.open_policy(at, wrapper, wish),
            "Template" => ("objects", ""),
            "ManifestWork" => ("spec.workload.manifests", ""),
            _ => {
                self.add_patches(at, wrapper);
                ("spec.resources", "")
            }
        };
        for entry in self.entries(at, list) {
            self.add(entry.join(field), wrapper, wish);
        }
    }

    fn add_patches(&mut self, at: &Path, wrapper: &'static str) {
        for path in self.entries(at, "spec.patches") {
            if let Some(kind) = kind_of(path.read(self.document)) {
                self.hold(path, wrapper, Part::Patch(kind));
            }
        }
    }

    fn open_policy(&mut self, at: &Path, wrapper: &'static str, outer: Wish) {
        for entry in self.entries(at, "spec.object-templates") {
            let compliance = entry.read(self.document).text("complianceType");
            let wish = if compliance.eq_ignore_ascii_case("mustnothave") {
                Wish::Absence
            } else {
                Wish::SomeFields
            };
            self.add(entry.key("objectDefinition"), wrapper, wish.max(outer));
        }
        let raw = at.join("spec.object-templates-raw");
        for kind in subjects_named_in(raw.read(self.document).text("")) {
            self.hold(raw.clone(), wrapper, Part::Partial(kind));
        }
    }

    fn add(&mut self, path: Path, wrapper: &'static str, wish: Wish) {
        let value = path.read(self.document);
        if let Some(inner) = wrapper_kind(value) {
            // The entries of its lists are given whole, even by a policy.
            let wish = if wish == Wish::Absence {
                wish
            } else {
                Wish::Whole
            };
            return self.open(&path, inner, wish);
        }
        if is_unknown(value.text("apiVersion")) || is_unknown(value.text("kind")) {
            for kind in subjects_it_may_hold(value) {
                self.hold(path.clone(), wrapper, Part::Partial(kind));
            }
        } else if value.text("kind").ends_with("List") {
            for item in self.entries(&path, "items") {
                self.add(item, wrapper, wish);
            }
        } else if wish == Wish::Whole || (wish == Wish::SomeFields && has_provider_spec(value)) {
            self.hold(path, wrapper, Part::Object);
        } else if let Some(kind) = kind_of(value) {
            self.hold(path, wrapper, Part::Partial(kind));
        }
    }

    fn hold(&mut self, path: Path, wrapper: &'static str, part: Part) {
        self.held.push(Held {
            path,
            wrapper,
            part,
        });
    }

    fn entries(&self, at: &Path, list: &str) -> Vec<Path> {
        let list = at.join(list);
        let length = list.read(self.document).items("").len();
        (0..length).map(|index| list.index(index)).collect()
    }
}

fn kind_of(value: &Value) -> Option<Kind> {
    catalog::identify(value.text("apiVersion"), value.text("kind"))
}

/// What is of an unknown type may be any subject that fits, or a wrapper of those inside it.
fn subjects_it_may_hold(value: &Value) -> Kinds {
    let (api_version, name) = (value.text("apiVersion"), value.text("kind"));
    let fits = |kind: &Kind| {
        let info = kind.info();
        info.subject
            && (is_unknown(name) || name == info.name)
            && (is_unknown(api_version) || split_api_version(api_version).0 == info.group)
    };
    let mut kinds: Kinds = catalog::kinds().iter().copied().filter(fits).collect();
    match value {
        Value::Array(items) => kinds.extend(items.iter().flat_map(subjects_it_may_hold)),
        Value::Object(map) => kinds.extend(map.values().flat_map(subjects_it_may_hold)),
        _ => {}
    }
    kinds
}

fn has_provider_spec(value: &Value) -> bool {
    PROVIDER_SPECS
        .iter()
        .any(|(kind, spec)| value["kind"] == *kind && value.at(spec).has("value.kind"))
}

/// Several groups have a `Machine`. If the text names none of them, it may mean any.
fn subjects_named_in(text: &str) -> Vec<Kind> {
    let names: Vec<&str> = text
        .split("kind:")
        .skip(1)
        .filter_map(|after| {
            let after = after.trim_start_matches([' ', '\t', '"', '\'']);
            after.split(|c: char| !c.is_ascii_alphanumeric()).next()
        })
        .collect();
    let named = catalog::kinds()
        .iter()
        .filter(|kind| names.contains(&kind.name()));
    let has_group = |kind: &Kind| text.contains(&format!("{}/", kind.info().group));
    let is_meant = |kind: &Kind| {
        let mut namesakes = named.clone().filter(|other| other.name() == kind.name());
        kind.info().subject && (has_group(kind) || !namesakes.any(has_group))
    };
    named.clone().copied().filter(is_meant).collect()
}
