//! The shoot that the nodes were made from, as far as the seed's objects show it.

use super::hash::names::{self, Zone};
use super::hash::providers;
use super::kinds::{infrastructure, worker, worker_pool};
use super::pool::{Blueprint, Pool};
use super::setting::Setting;
use crate::families::gardener::kinds::{
    INFRASTRUCTURE, MACHINE_DEPLOYMENT, WORKER, cluster, pool, shoot,
};
use crate::families::gardener::shoot::{Shoot, copy_in, is_being_restored};
use crate::model::{Kind, Known, Missing, View, known};

/// What runs. With no object from the seed, that is taken to be the Shoot.
pub struct Running<'w> {
    pub shoot: &'w Shoot<'w>,
    pub blueprint: Blueprint<'w>,
    pub pools: Vec<Pool<'w>>,
    pub worker: Option<View<'w>>,
    pub deployments: Known<Vec<View<'w>>>,
    /// A Worker or a Cluster is in the input, so that what is pending shows.
    pub is_seen: bool,
}

impl<'w> Running<'w> {
    pub fn of(shoot: &'w Shoot<'w>) -> Known<Running<'w>> {
        let (object, copy) = (shoot.object()?, copy_on_seed(shoot)?);
        let mut blueprint = Blueprint::of(copy.unwrap_or(object));
        if let Some(deployed) = in_service(shoot, INFRASTRUCTURE)? {
            let config = Setting::of(deployed, infrastructure::CONFIG);
            blueprint.infrastructure = config.or(blueprint.infrastructure);
        }
        let worker = in_service(shoot, WORKER)?;
        Ok(Running {
            shoot,
            blueprint,
            pools: pools(blueprint, worker)?,
            worker,
            deployments: shoot.on_seeds(MACHINE_DEPLOYMENT).unhidden(),
            is_seen: worker.is_some() || copy.is_some(),
        })
    }

    /// The Worker's entry for a pool.
    pub fn deployed(&self, name: &str) -> Known<Option<View<'w>>> {
        match self.worker {
            Some(object) => object.entry(worker::POOLS, pool::NAME, name),
            None => Ok(None),
        }
    }

    /// None also on a provider whose names are not modelled.
    pub fn deployment(&self, pool: &Pool, zone: Zone) -> Known<Option<View<'w>>> {
        let Some(provider) = providers::of(pool)? else {
            return Ok(None);
        };
        let name = names::deployment(provider, &self.shoot.technical_id, pool, zone);
        let all = self.deployments.as_ref().map_err(Clone::clone)?;
        Ok(all.iter().copied().find(|object| object.name() == name))
    }
}

/// The Shoot's copy on the seed that runs it. During a move the other seed may have one too.
fn copy_on_seed<'w>(shoot: &Shoot<'w>) -> Known<Option<View<'w>>> {
    let mut holders: Vec<View> = shoot.clusters().map(|(_, object)| object).collect();
    if holders.len() > 1 {
        let seed = shoot.object()?.get(shoot::CURRENT_SEED)?;
        let is_its = |holder: &View| Ok(holder.get(cluster::SEED_NAME)? == seed);
        holders = Vec::from_iter(known::find(holders, is_its)?);
    }
    known::first(holders.first().copied(), copy_in)
}

/// The shoot's one object of a kind. Of two, the source's, while the other is being restored.
pub fn in_service<'w>(shoot: &Shoot<'w>, kind: Kind) -> Known<Option<View<'w>>> {
    let (objects, hidden) = shoot.on_seeds(kind).split();
    match objects[..] {
        [] => hidden.map_or(Ok(None), Err),
        [only] => Ok(Some(only)),
        _ => known::find(objects, |object| known::not(is_being_restored(*object))),
    }
}

pub fn not_on_seed(shoot: &Shoot, kind: Kind, name: &str) -> Missing {
    Missing::Object {
        kind,
        namespace: shoot.technical_id.clone(),
        name: name.to_owned(),
    }
}

fn pools<'w>(blueprint: Blueprint<'w>, worker: Option<View<'w>>) -> Known<Vec<Pool<'w>>> {
    let entries = worker.map_or(Ok(Vec::new()), |object| object.each(worker::POOLS))?;
    if !known::any(entries.iter().map(|entry| entry.has(worker_pool::VERSION)))? {
        return blueprint.pools();
    }
    entries
        .into_iter()
        .map(|entry| blueprint.deployed(entry))
        .collect()
}
