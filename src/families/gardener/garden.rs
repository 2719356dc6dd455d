//! A garden's objects, wherever in the input they lie. They are indexed once, for all its shoots.

use super::kinds::{
    CLUSTER, CONTROLLER_INSTALLATION, CONTROLLER_REGISTRATION, SHOOT, installation, offer,
    registration,
};
use crate::families::common::kubernetes::DEPLOYMENT;
use crate::model::{Cluster, Coverage, Kind, Known, Missing, Scope, View, World, known};
use std::collections::HashMap;

/// One entry of a ControllerRegistration's `spec.resources`.
#[derive(Clone)]
pub struct Offer<'w> {
    pub registration: View<'w>,
    pub entry: Known<View<'w>>,
    kind: Known<&'w str>,
    of_type: Known<&'w str>,
}

impl<'w> Offer<'w> {
    pub fn is_of_kind(&self, kind: &str) -> Known<bool> {
        Ok(self.kind.clone()? == kind)
    }

    pub fn of_type(&self) -> Known<&'w str> {
        self.of_type.clone()
    }

    /// Gardener compares types in any letter case.
    pub fn is_for(&self, kind: &str, of_type: &str) -> Known<bool> {
        let same_type = self.of_type().map(|own| own.eq_ignore_ascii_case(of_type));
        known::all([self.is_of_kind(kind), same_type])
    }
}

/// What a cluster shows of the seed that it is, whatever the shoot.
pub struct Host<'w> {
    pub cluster: &'w Cluster,
    /// One of its Clusters, for the copy of the Seed.
    pub sample: Option<View<'w>>,
    /// The provider extensions are among these.
    pub deployments: Vec<View<'w>>,
}

/// The clusters that may hold one garden's objects, and what they register and install.
pub struct Garden<'w> {
    pub world: &'w World,
    /// The one with the Shoots first. No other garden is among them.
    pub clusters: Vec<&'w Cluster>,
    /// Those that are there. [`Garden::lists`] says whether they are all.
    pub offers: Vec<Offer<'w>>,
    /// Every cluster of the input, as the seed that it may be.
    pub hosts: Vec<Host<'w>>,
    /// By seed. Under `None` are those whose seed is not known.
    installations: HashMap<Option<&'w str>, Vec<View<'w>>>,
}

/// What a cluster holds of a kind, for an index. Whoever reads the index asks about coverage.
pub fn present(cluster: &Cluster, kind: Kind) -> Vec<View<'_>> {
    let seen = cluster.seen(kind, Scope::Everywhere);
    seen.or_assume_all("nothing is concluded from absence without asking what was listed")
}

impl<'w> Garden<'w> {
    /// The garden of the Shoots in `own`, or of the shoots whose Shoot is not in the input.
    pub fn of(world: &'w World, own: Option<&'w Cluster>) -> Garden<'w> {
        let is_no_other_garden =
            |cluster: &&Cluster| own.is_none() || present(cluster, SHOOT).is_empty();
        let others = world.clusters.iter().filter(is_no_other_garden);
        let clusters: Vec<&Cluster> = own.into_iter().chain(others).collect();
        let objects = |kind| {
            clusters
                .iter()
                .flat_map(move |cluster| present(cluster, kind))
        };

        let mut installations: HashMap<_, Vec<View>> = HashMap::new();
        for object in objects(CONTROLLER_INSTALLATION) {
            let seed = match object.get(installation::SEED) {
                Ok(seed) => Some(seed.unwrap_or_default()),
                Err(_) => None,
            };
            installations.entry(seed).or_default().push(object);
        }
        let hosts = world.clusters.iter().map(|cluster| Host {
            cluster,
            sample: present(cluster, CLUSTER).first().copied(),
            deployments: present(cluster, DEPLOYMENT),
        });
        Garden {
            world,
            offers: objects(CONTROLLER_REGISTRATION)
                .flat_map(offers_of)
                .collect(),
            hosts: hosts.collect(),
            installations,
            clusters,
        }
    }

    /// `Ok(None)` if it is not in the input, and `Err` if that is because its kind was refused.
    pub fn given(&self, kind: Kind, namespace: &str, name: &str) -> Known<Option<View<'w>>> {
        let mut answer = Ok(None);
        for cluster in &self.clusters {
            match cluster.given(kind, namespace, name) {
                Ok(Some(object)) => return Ok(Some(object)),
                Ok(None) => {}
                Err(missing) => answer = answer.and(Err(missing)),
            }
        }
        answer
    }

    /// For an object without which nothing can be said.
    pub fn require(&self, kind: Kind, namespace: &str, name: &str) -> Known<View<'w>> {
        self.given(kind, namespace, name)?
            .ok_or_else(|| Missing::Object {
                kind,
                namespace: namespace.to_owned(),
                name: name.to_owned(),
            })
    }

    /// Fails if the kind was refused or damaged, and no other source lists it.
    pub fn is_readable(&self, kind: Kind, scope: Scope) -> Known<()> {
        let mut clusters = self.clusters.iter();
        if clusters.any(|cluster| cluster.coverage(kind, scope) == Coverage::Listed) {
            return Ok(());
        }
        self.clusters
            .iter()
            .try_for_each(|cluster| cluster.is_readable(kind, scope))
    }

    /// Fails unless what the input lacks of the kind does not exist.
    pub fn lists(&self, kind: Kind, scope: Scope) -> Known<()> {
        self.is_readable(kind, scope)?;
        let mut doubt = None;
        for cluster in &self.clusters {
            match cluster.covers(kind, scope) {
                Ok(()) => return Ok(()),
                Err(missing) => doubt = doubt.or(Some(missing)),
            }
        }
        doubt.map_or(Ok(()), Err)
    }

    /// The ControllerInstallations that are there and may be this seed's, each with whether it is.
    pub fn installations_on(&self, seed: &str) -> Vec<(View<'w>, Known<bool>)> {
        let own = [Some(seed), None].map(|key| self.installations.get(&key));
        let own = own.into_iter().flatten().flatten();
        own.map(|object| (*object, object.is(installation::SEED, seed)))
            .collect()
    }
}

fn offers_of(registration: View<'_>) -> impl Iterator<Item = Offer<'_>> {
    let entries = registration.each_known(registration::RESOURCES);
    entries.into_iter().map(move |entry| {
        let text = |field| Ok(entry.clone()?.get(field)?.unwrap_or_default());
        Offer {
            registration,
            kind: text(offer::KIND),
            of_type: text(offer::TYPE),
            entry,
        }
    })
}
