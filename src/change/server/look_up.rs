//! Reads the objects that a change names, where the lists did not bring them.

use super::api::{Server, Servers};
use crate::change::operation::{Operation, Request};
use crate::change::place::{Named, is_foreign};
use crate::model::{Json, Kind, KindName, Obj, Object, Problem, World};
use crate::source::Extras;
use crate::source::live::{Failure, Resource};
use futures_util::{StreamExt, stream};
use serde_json::Value;
use std::sync::Arc;

/// What one cluster told.
#[derive(Default)]
struct Found {
    objects: Vec<Object>,
    /// By the operation's position.
    homes: Vec<(usize, String)>,
    short_names: Vec<(String, Kind)>,
    notes: Vec<String>,
    problem: Option<Problem>,
}

impl Servers<'_> {
    pub async fn look_up(&mut self, request: &Request, named: &mut Named, world: &mut World) {
        let known: &Named = named;
        let ask = async |server: &mut Server| {
            let found = server.look_up(request, known).await;
            (server.cluster.clone(), found)
        };
        let asked = stream::iter(&mut self.all).map(ask);
        let replies: Vec<_> = asked.buffered(self.side_by_side).collect().await;
        for (cluster, found) in replies {
            for object in found.objects {
                let object = object.in_cluster(&cluster);
                if !is_foreign(&object) {
                    world.put(object.clone());
                }
                named.put(Arc::new(object));
            }
            for (index, namespace) in found.homes {
                named.homes.insert((cluster.clone(), index), namespace);
            }
            named.short_names.extend(found.short_names);
            world.notes.extend(found.notes);
            world.problems.extend(found.problem);
        }
    }
}

impl Server<'_> {
    async fn look_up(&mut self, request: &Request, named: &Named) -> Found {
        let mut found = Found::default();
        for (index, operation) in request.operations.iter().enumerate() {
            let namespace = request.namespace_of(operation);
            let listed = named.matching(&self.cluster, operation, namespace);
            if listed.iter().any(|object| is_whole(object, operation)) {
                continue;
            }
            let asked = self.find(operation, namespace, index, &mut found).await;
            let Err(failure) = asked else { continue };
            let message = format!("{} could not be read: {failure}", operation.title());
            // What may not be read may exist, and the plan says so.
            if failure.status() == Some(403) {
                found.notes.push(format!("{}: {message}", self.cluster));
                continue;
            }
            found.problem = Some(Problem {
                cluster: Some(self.cluster.to_string()),
                ..Problem::new(message)
            });
            break;
        }
        found
    }

    async fn find(
        &mut self,
        operation: &Operation,
        namespace: Option<&str>,
        index: usize,
        found: &mut Found,
    ) -> Result<(), Failure> {
        let resources = match &operation.kind {
            KindName::Exact { api_version, kind } => {
                Vec::from_iter(self.resource(api_version, kind).await?)
            }
            typed => self.session.resources_named(typed).await?,
        };
        for resource in resources {
            let mut home = namespace.unwrap_or(&self.session.namespace);
            if !resource.is_namespaced {
                home = "";
            }
            found.homes.push((index, home.to_owned()));
            for value in self.get(&resource, namespace, &operation.name).await? {
                let exact = KindName::Exact {
                    api_version: value.spelt("apiVersion"),
                    kind: value.spelt("kind"),
                };
                let extras = Extras::originals([(&exact, &*operation.name)]);
                let Some(object) = extras.live_object(value) else {
                    continue;
                };
                if let KindName::Typed(typed) = &operation.kind {
                    found.short_names.push((typed.clone(), object.kind));
                }
                found.objects.push(object);
            }
        }
        Ok(())
    }

    async fn get(
        &self,
        resource: &Resource,
        namespace: Option<&str>,
        name: &str,
    ) -> Result<Vec<Value>, Failure> {
        if namespace.is_none() && resource.is_namespaced {
            match self.session.objects_named(resource, name).await {
                Err(failure) if failure.status() == Some(403) => {}
                listed => return listed,
            }
        }
        let namespace = namespace.unwrap_or(&self.session.namespace);
        let object = self.session.object(resource, namespace, name).await?;
        Ok(Vec::from_iter(object))
    }
}

/// Whether all of the object is held, in the version that the operation is written for.
fn is_whole(object: &Obj, operation: &Operation) -> bool {
    let is_in_version = match &operation.kind {
        KindName::Exact { api_version, .. } => object.api_version == *api_version,
        KindName::Typed(_) => true,
    };
    object.original.is_some() && is_in_version
}
