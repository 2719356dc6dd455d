//! Everything that a run knows.

use super::cluster::Cluster;
use super::kind::Kind;
use super::object::{Key, Obj, Object};
use super::view::View;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Input that could not be read.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub cluster: Option<String>,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub message: String,
    /// The kinds that it hides, if it is known to hide no others.
    pub kinds: Vec<Kind>,
    /// The server answered with 403.
    pub is_forbidden: bool,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Problem {
        Problem {
            message: message.into(),
            ..Problem::default()
        }
    }

    pub fn in_file(file: &str, line: Option<usize>, message: impl Into<String>) -> Problem {
        Problem {
            file: Some(file.to_owned()),
            line,
            ..Problem::new(message)
        }
    }

    pub fn forbidden_if(self, is_forbidden: bool) -> Problem {
        Problem {
            is_forbidden,
            ..self
        }
    }

    pub fn hiding(self, kinds: impl IntoIterator<Item = Kind>) -> Problem {
        Problem {
            kinds: kinds.into_iter().collect(),
            ..self
        }
    }
}

/// Every cluster of a run, and what could not be read.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub clusters: Vec<Cluster>,
    /// The objects of external kinds, by id in lower case.
    pub external: BTreeMap<String, Obj>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
    /// What no output may replace: each file on disk that held a Kubernetes object of any kind or
    /// an Azure record, and each file or folder of a dump that was skipped.
    pub input_files: Vec<std::path::PathBuf>,
}

impl World {
    pub fn cluster(&self, name: &str) -> Option<&Cluster> {
        self.clusters.iter().find(|cluster| &*cluster.name == name)
    }

    /// Whether the cluster refused a kind that ordinary roles never have.
    pub fn is_beyond_role(&self, cluster: &Cluster, kind: Kind) -> bool {
        let is_refusal = |problem: &Problem| {
            problem.is_forbidden
                && problem.kinds.contains(&kind)
                && problem.cluster.as_deref() == Some(&cluster.name)
        };
        kind.reserved_to().is_some() && self.problems.iter().any(is_refusal)
    }

    pub fn cluster_mut(&mut self, name: &str) -> Option<&mut Cluster> {
        self.clusters
            .iter_mut()
            .find(|cluster| &*cluster.name == name)
    }

    pub fn stored_objects(&self) -> impl Iterator<Item = &Obj> {
        self.clusters.iter().flat_map(Cluster::stored_objects)
    }

    pub fn stored(&self, kind: Kind) -> impl Iterator<Item = &Obj> {
        self.clusters
            .iter()
            .flat_map(move |cluster| cluster.stored(kind))
    }

    pub fn stored_one(&self, key: &Key) -> Option<&Obj> {
        self.cluster(&key.cluster)?
            .stored_one(key.kind, &key.namespace, &key.name)
    }

    pub fn put(&mut self, object: Object) {
        if let Some(cluster) = self.cluster_mut(&object.cluster.clone()) {
            cluster.put(object);
        }
    }

    /// The external resource with this id, in any letter case.
    pub fn resource(&self, id: &str) -> Option<View<'_>> {
        self.external.get(&id.to_lowercase()).map(View::of)
    }

    /// The external resources of a kind that were given, which need not be all.
    pub fn resources(&self, kind: Kind) -> impl Iterator<Item = View<'_>> {
        let all = self.external.values().map(View::of);
        all.filter(move |resource| resource.kind() == kind)
    }

    pub fn add_external(&mut self, resources: impl IntoIterator<Item = Object>) {
        for resource in resources {
            let id = resource.uid.as_deref().unwrap_or_default().to_lowercase();
            self.external.insert(id, Arc::new(resource));
        }
    }
}
