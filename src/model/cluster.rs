//! The objects of one cluster, and how much of each kind is known.

use super::{Json, Kind, Obj, Object};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What an object's absence means.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "state", content = "why")]
pub enum Coverage {
    /// What is absent does not exist.
    Complete,
    /// The source holds a selection by design.
    Partial(String),
    /// Refused, damaged or encrypted.
    Unreadable(String),
    #[default]
    NotGiven,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    #[serde(flatten)]
    pub coverage: Coverage,
    /// Namespaces that are complete, whatever holds for the rest.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub namespaces: BTreeSet<String>,
}

/// A cluster's part in a control plane migration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Garden,
    SourceSeed,
    DestinationSeed,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::Garden => "garden",
            Role::SourceSeed => "source-seed",
            Role::DestinationSeed => "destination-seed",
        }
    }
}

/// What an input was taken for, and how much of it was read.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// `live`, `files`, `must-gather`, …
    pub format: String,
    /// The path, or the server.
    pub place: String,
    pub files: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, Default)]
pub struct InstallDirectory {
    /// The copies in the installer's state file, if there is one.
    pub state: Option<Vec<Obj>>,
    /// Objects that a second file defines again.
    pub duplicates: Vec<Obj>,
    pub has_user_data_secret: bool,
    pub has_install_config: bool,
}

impl InstallDirectory {
    pub fn state_copy(&self, object: &Object) -> Option<&Obj> {
        self.state
            .as_ref()?
            .iter()
            .find(|copy| copy.kind == object.kind && copy.name == object.name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub name: Arc<str>,
    pub sources: Vec<Source>,
    pub role: Option<Role>,
    /// The kubeconfig context it was read through.
    pub context: Option<String>,
    /// `-n`: only this namespace holds subjects.
    pub scope: Option<String>,
    /// A cluster answered, now or to `collect`. If it has no subjects, that is a result.
    pub answered: bool,
    pub kubernetes_version: Option<String>,
    pub install: Option<InstallDirectory>,
    pub listings: BTreeMap<Kind, Listing>,
    /// Sorted by namespace and name. Shared, so that a copy of the world is cheap.
    objects: BTreeMap<Kind, Arc<Vec<Obj>>>,
}

impl Cluster {
    pub fn named(name: &str) -> Cluster {
        Cluster {
            name: name.into(),
            ..Cluster::default()
        }
    }

    pub fn all(&self, kind: Kind) -> &[Obj] {
        self.objects
            .get(&kind)
            .map_or(&[], |objects| objects.as_slice())
    }

    pub fn objects(&self) -> impl Iterator<Item = &Obj> {
        self.objects.values().flat_map(|objects| objects.iter())
    }

    pub fn within(&self, kind: Kind, namespace: &str) -> &[Obj] {
        let all = self.all(kind);
        let rest = &all[all.partition_point(|object| object.namespace.as_str() < namespace)..];
        &rest[..rest.partition_point(|object| object.namespace == namespace)]
    }

    pub fn get(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Obj> {
        self.position(kind, namespace, name)
            .ok()
            .map(|index| &self.all(kind)[index])
    }

    fn position(&self, kind: Kind, namespace: &str, name: &str) -> Result<usize, usize> {
        self.all(kind)
            .binary_search_by(|object| (&*object.namespace, &*object.name).cmp(&(namespace, name)))
    }

    /// Adds the object, or replaces the one of its name.
    pub fn put(&mut self, mut object: Object) {
        object.cluster = self.name.clone();
        let position = self.position(object.kind, &object.namespace, &object.name);
        let objects = Arc::make_mut(self.objects.entry(object.kind).or_default());
        match position {
            Ok(index) => objects[index] = Arc::new(object),
            Err(index) => objects.insert(index, Arc::new(object)),
        }
    }

    pub fn forget(&mut self, kind: Kind, gone: impl Fn(&Object) -> bool) {
        Arc::make_mut(self.objects.entry(kind).or_default()).retain(|object| !gone(object));
    }

    /// With no namespace: across all of them.
    pub fn coverage(&self, kind: Kind, namespace: Option<&str>) -> &Coverage {
        match self.listings.get(&kind) {
            Some(listing) if namespace.is_some_and(|name| listing.namespaces.contains(name)) => {
                &Coverage::Complete
            }
            Some(listing) => &listing.coverage,
            None => &Coverage::NotGiven,
        }
    }

    pub fn is_complete(&self, kind: Kind, namespace: Option<&str>) -> bool {
        self.coverage(kind, namespace) == &Coverage::Complete
    }

    /// Why some objects of the kind may be hidden, if they were refused or damaged.
    pub fn unreadable(&self, kind: Kind, namespace: Option<&str>) -> Option<&String> {
        match self.coverage(kind, namespace) {
            Coverage::Unreadable(why) => Some(why),
            _ => None,
        }
    }

    /// An object with no namespace is a manifest, which may be applied anywhere.
    pub fn in_scope(&self, namespace: &str) -> bool {
        namespace.is_empty() || self.scope.as_deref().is_none_or(|scope| scope == namespace)
    }

    pub fn has_subjects(&self) -> bool {
        self.objects
            .iter()
            .any(|(kind, objects)| kind.info().subject && !objects.is_empty())
    }

    pub fn is_live(&self) -> bool {
        self.sources.iter().any(|source| source.format == "live")
    }

    /// The formats of its sources, each once.
    pub fn formats(&self) -> String {
        self.sources
            .iter()
            .map(|source| source.format.as_str())
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect::<Vec<_>>()
            .join("+")
    }

    pub fn identity(&self) -> Option<String> {
        let word = |kind, path| {
            let object = self
                .all(kind)
                .first()
                .filter(|object| !object.is_unknown(path))?;
            object.word(path).map(str::to_owned)
        };
        word(Kind::OpenShiftInfrastructure, "status.infrastructureName")
            .or_else(|| word(Kind::ClusterVersion, "spec.clusterID"))
            .or_else(|| {
                word(Kind::GardenerCluster, "spec.seed.metadata.name")
                    .map(|seed| format!("seed {seed}"))
            })
    }

    pub fn version(&self) -> Option<String> {
        let openshift = self
            .all(Kind::ClusterVersion)
            .first()
            .and_then(|version| version.word("status.desired.version"));
        openshift
            .map(|version| format!("OpenShift {version}"))
            .or_else(|| {
                self.kubernetes_version
                    .as_ref()
                    .map(|version| format!("Kubernetes {version}"))
            })
    }
}
