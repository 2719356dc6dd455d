//! Finds the object that each operation is for, in each cluster that gets it.

use super::operation::{Operation, Request, Verb};
use super::version::Version;
use crate::families::catalog;
use crate::model::printable::some_of;
use crate::model::{
    Cluster, Kind, KindName, Obj, Object, Problem, Reach, World, split_api_version,
};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// An operation, in one cluster.
pub struct Placed<'r> {
    pub operation: &'r Operation,
    /// The state's object or, for a new one, an object with only its identity.
    pub object: Obj,
    pub exists: bool,
}

/// The objects that have a name which the change uses.
#[derive(Default)]
pub struct Named {
    stored: BTreeMap<String, Vec<Obj>>,
    /// The namespace in which a live cluster would create an object, by cluster and operation.
    pub homes: BTreeMap<(Arc<str>, usize), String>,
    /// The kinds for which a live cluster has told a short name, such as `cm`.
    pub short_names: BTreeSet<(String, Kind)>,
}

impl Named {
    /// Takes those that no family reads out of the world.
    pub fn take_from(world: &mut World, operations: &[Operation]) -> Named {
        let names: BTreeSet<&str> = operations.iter().map(|step| &*step.name).collect();
        let mut named = Named::default();
        for cluster in &mut world.clusters {
            let objects = cluster.stored_objects();
            let found = objects.filter(|object| names.contains(&*object.name));
            let found: Vec<Obj> = found.cloned().collect();
            let foreign = found.iter().filter(|object| is_foreign(object));
            for kind in BTreeSet::from_iter(foreign.map(|object| object.kind)) {
                cluster.forget(kind, is_foreign);
            }
            found.into_iter().for_each(|object| named.put(object));
        }
        named
    }

    pub fn put(&mut self, object: Obj) {
        let namesakes = self.stored.entry(object.name.clone()).or_default();
        namesakes.retain(|other| *other != object);
        namesakes.push(object);
    }

    /// An object with no namespace is a manifest or is not namespaced, and fits any.
    pub fn matching(
        &self,
        cluster: &str,
        operation: &Operation,
        namespace: Option<&str>,
    ) -> Vec<Obj> {
        let namesakes = self.stored.get(&operation.name).into_iter().flatten();
        let is_meant = |kind: Kind| {
            let told = (operation.kind.to_string(), kind);
            operation.kind.names(kind) || self.short_names.contains(&told)
        };
        let candidates =
            namesakes.filter(|object| *object.cluster == *cluster && is_meant(object.kind));
        let lying_in = |namespace: &str| -> Vec<Obj> {
            let there = candidates
                .clone()
                .filter(|object| object.namespace == namespace);
            there.cloned().collect()
        };
        let Some(namespace) = namespace else {
            return candidates.cloned().collect();
        };
        let exact = lying_in(namespace);
        if exact.is_empty() {
            lying_in("")
        } else {
            exact
        }
    }
}

pub fn is_foreign(object: &Object) -> bool {
    let original = object.original.as_ref();
    original.is_some_and(|original| original.is_foreign)
}

impl Request {
    pub fn namespace_of<'r>(&'r self, operation: &'r Operation) -> Option<&'r str> {
        operation.namespace.as_deref().or(self.namespace.as_deref())
    }
}

/// With any problem, nothing is placed.
pub fn place<'r>(
    world: &World,
    mut named: Named,
    request: &'r Request,
) -> Result<Vec<Placed<'r>>, Vec<Problem>> {
    let (mut placed, mut problems) = (Vec::new(), Vec::new());
    let mut created = BTreeSet::new();
    for (index, operation) in request.operations.iter().enumerate() {
        let finder = Finder {
            world,
            named: &named,
            request,
            index,
        };
        let found = match finder.existing() {
            Ok(found) => found,
            Err(message) => {
                problems.push(operation.problem(message));
                continue;
            }
        };
        let new = if found.is_empty() {
            finder.new_objects()
        } else {
            Vec::new()
        };
        for object in &new {
            created.insert(object.key());
            named.put(object.clone());
        }
        placed.extend(found.into_iter().chain(new).map(|object| Placed {
            operation,
            exists: !created.contains(&object.key()),
            object,
        }));
    }
    if problems.is_empty() {
        return Ok(placed);
    }
    Err(problems)
}

struct Finder<'f> {
    world: &'f World,
    named: &'f Named,
    request: &'f Request,
    index: usize,
}

impl Finder<'_> {
    fn operation(&self) -> &Operation {
        &self.request.operations[self.index]
    }

    /// The object in each cluster that holds it, or what is wrong with the operation.
    fn existing(&self) -> Result<Vec<Obj>, String> {
        let operation = self.operation();
        let (title, namespace) = (operation.title(), self.request.namespace_of(operation));
        self.check_version()?;
        if let (Some(own), Some(scope)) = (&operation.namespace, &self.request.namespace)
            && own != scope
        {
            return Err(format!(
                "{title} is in the namespace {own}, but -n says {scope}"
            ));
        }
        let mut found = Vec::new();
        for cluster in &self.world.clusters {
            let matching = self.named.matching(&cluster.name, operation, namespace);
            if matching.len() > 1 {
                let spelt =
                    |object: &Obj| format!("{} in {}", object.kind.resource(), object.namespace);
                return Err(format!(
                    "{title} names several objects of {}: {}. Add -n, or write KIND.GROUP",
                    cluster.name,
                    some_of(matching.iter().map(spelt), 4)
                ));
            }
            found.extend(matching);
        }
        if found.is_empty() && !matches!(operation.verb, Verb::Apply(_) | Verb::Fragment) {
            let there = namespace.map(|namespace| format!(" in the namespace {namespace}"));
            return Err(format!(
                "{title} is not found: the state has no such object{}",
                there.unwrap_or_default()
            ));
        }
        Ok(found)
    }

    fn check_version(&self) -> Result<(), String> {
        if let KindName::Exact { api_version, kind } = &self.operation().kind
            && let Some(known) = catalog::identify(api_version, kind)
            && !known.knows_version(split_api_version(api_version).1)
        {
            return Err(format!(
                "{} has the apiVersion {api_version}, which this release does not know. It reads {}",
                self.operation().title(),
                known.info().versions.join(", ")
            ));
        }
        Ok(())
    }

    /// One for each cluster that holds its kind or, if none does, for each cluster.
    fn new_objects(&self) -> Vec<Obj> {
        let KindName::Exact { api_version, kind } = &self.operation().kind else {
            return Vec::new();
        };
        let kind =
            catalog::identify(api_version, kind).unwrap_or_else(|| Kind::unread(api_version, kind));
        let holds_kind = |cluster: &Cluster| !cluster.stored(kind).is_empty();
        let clusters = &self.world.clusters;
        let is_anywhere = clusters.iter().any(holds_kind);
        let chosen = clusters
            .iter()
            .filter(|cluster| !is_anywhere || holds_kind(cluster));
        chosen
            .map(|cluster| self.new_object(cluster, kind, api_version))
            .collect()
    }

    fn new_object(&self, cluster: &Cluster, kind: Kind, api_version: &str) -> Obj {
        let operation = self.operation();
        let told = self.named.homes.get(&(cluster.name.clone(), self.index));
        let namespace = match told {
            Some(namespace) => Some(namespace.as_str()),
            None if kind.info().reach == Reach::Cluster => None,
            None => self.request.namespace_of(operation).or(kind.info().home),
        };
        let mut identity = json!({
            "apiVersion": api_version,
            "kind": kind.name(),
            "metadata": {"name": operation.name},
        });
        if let Some(namespace) = namespace.filter(|namespace| !namespace.is_empty()) {
            identity["metadata"]["namespace"] = namespace.into();
        }
        let object = Object::new(kind, &identity, Vec::new(), operation.origin.clone());
        Arc::new(object.in_cluster(&cluster.name))
    }
}

impl Placed<'_> {
    pub fn version(&self) -> Version {
        Version::of(&self.object)
    }
}
