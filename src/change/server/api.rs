//! The live clusters of a plan, and where each serves a kind.

use crate::model::World;
use crate::source::live::{Failure, Resource, Session, Sessions};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One cluster that answered.
pub struct Server<'s> {
    pub cluster: Arc<str>,
    pub session: &'s Session,
    /// By apiVersion and kind.
    resources: BTreeMap<(String, String), Option<Resource>>,
}

/// Every cluster that answered.
pub struct Servers<'s> {
    pub(super) all: Vec<Server<'s>>,
    pub(super) side_by_side: usize,
}

impl<'s> Servers<'s> {
    pub fn of(world: &World, sessions: &'s Sessions, side_by_side: usize) -> Servers<'s> {
        let answering = world.clusters.iter().filter(|cluster| cluster.answered);
        let servers = answering.filter_map(|cluster| {
            Some(Server {
                session: sessions.get(&cluster.name)?,
                cluster: cluster.name.clone(),
                resources: BTreeMap::new(),
            })
        });
        Servers {
            all: servers.collect(),
            side_by_side,
        }
    }
}

impl Server<'_> {
    pub async fn resource(
        &mut self,
        api_version: &str,
        kind: &str,
    ) -> Result<Option<Resource>, Failure> {
        let key = (api_version.to_owned(), kind.to_owned());
        if let Some(known) = self.resources.get(&key) {
            return Ok(known.clone());
        }
        let resource = self.session.resource(api_version, kind).await?;
        self.resources.insert(key, resource.clone());
        Ok(resource)
    }
}
