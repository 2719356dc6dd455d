//! One shoot in one world, with only what its own seed holds.

use crate::families::gardener::kinds::{CLUSTER, cluster, shoot};
use crate::families::gardener::shoot::{Shoot, copy_in};
use crate::families::history::shows_absence;
use crate::model::{Cluster, Coverage, Kind, Known, Need, Scope, View, known, meta};

const UNDER_WAY: Need = Need {
    what: "a move is under way",
    how: "Compare again once the restore has succeeded, with the garden's Shoot in the input.",
};

/// Where a shoot stands on one side.
pub struct Stand<'w> {
    pub shoot: Shoot<'w>,
    /// The seed that runs it. `Ok(None)` if it is not scheduled.
    pub seed: Known<Option<&'w str>>,
    /// That seed, if it is in the input with the shoot's Cluster.
    home: Option<Home<'w>>,
    /// The clusters that hold something of it, and do not say which seed they are.
    unnamed: Vec<&'w Cluster>,
}

#[derive(Clone, Copy)]
struct Home<'w> {
    seed: &'w Cluster,
    cluster: View<'w>,
}

impl<'w> Stand<'w> {
    pub fn of(shoot: Shoot<'w>) -> Stand<'w> {
        let seed = seed_of(&shoot);
        let is_alone = shoot.clusters().count() == 1;
        let (mut home, mut unnamed) = (None, Vec::new());
        for &holder in &shoot.seeds {
            let Ok(Some(object)) = holder.given(CLUSTER, "", &shoot.technical_id) else {
                unnamed.push(holder);
                continue;
            };
            let is_own = match (object.get(cluster::SEED_NAME), &seed) {
                // With no garden, the only Cluster is all that there is to go by.
                _ if is_alone && shoot.in_garden().is_none() => true,
                (Ok(Some(name)), Ok(Some(own))) => name == *own,
                _ => is_alone,
            };
            if is_own && !object.is_deleting() && home.is_none() {
                home = Some(Home {
                    seed: holder,
                    cluster: object,
                });
            }
        }
        Stand {
            shoot,
            seed,
            home,
            unnamed,
        }
    }

    /// The Shoot's copy in its Cluster, unless that is only a stub.
    pub fn copy(&self) -> Option<View<'w>> {
        copy_in(self.home?.cluster).ok()?
    }

    /// The cluster that speaks for its objects of a kind.
    fn holder_of(&self, kind: Kind) -> Option<&'w Cluster> {
        let scope = Scope::In(&self.shoot.technical_id);
        let has_some = |holder: &&Cluster| !holder.seen(kind, scope).split().0.is_empty();
        let own = self.home.map(|home| home.seed);
        if own.is_some_and(|own| has_some(&own) || own.covers(kind, scope).is_ok()) {
            return own;
        }
        match Vec::from_iter(self.unnamed.iter().copied().filter(has_some))[..] {
            [only] => Some(only),
            _ => own,
        }
    }

    /// Its objects of a kind that are there, also those that are being deleted.
    pub fn objects(&self, kind: Kind) -> Vec<View<'w>> {
        let Some(holder) = self.holder_of(kind) else {
            return Vec::new();
        };
        let seen = holder.seen(kind, Scope::In(&self.shoot.technical_id));
        seen.or_assume_all("`lists` says whether they are all")
    }

    pub fn is_listed(&self, kind: Kind) -> bool {
        let scope = Scope::In(&self.shoot.technical_id);
        let holder = self.holder_of(kind);
        holder.is_some_and(|holder| holder.coverage(kind, scope) == Coverage::Listed)
    }

    /// Fails unless an object of the kind that its seed lacks does not exist.
    pub fn lists(&self, kind: Kind) -> Known<()> {
        match self.holder_of(kind) {
            Some(holder) => shows_absence(holder, kind, &self.shoot.technical_id)?,
            None => return Err(self.shoot.lacks_on_seed(kind)),
        }
        self.has_no_strays(kind)
    }

    /// Fails if its seed holds an object of the kind that does not say whose it is.
    pub fn has_no_strays(&self, kind: Kind) -> Known<()> {
        let seen = self
            .holder_of(kind)
            .map(|own| own.seen(kind, Scope::In("")).split().0);
        for stray in seen.unwrap_or_default() {
            stray.require(meta::NAMESPACE)?;
        }
        Ok(())
    }

    /// Fails unless its Cluster is there and it is outside a move.
    pub fn is_at_home(&self) -> Known<()> {
        self.is_idle()?;
        if self.home.is_some() {
            return Ok(());
        }
        Err(self.shoot.lacks_cluster())
    }

    pub fn is_idle(&self) -> Known<()> {
        if self.shoot.is_moving()? {
            return Err(UNDER_WAY.of(self.shoot.title()));
        }
        Ok(())
    }
}

fn seed_of<'w>(shoot: &Shoot<'w>) -> Known<Option<&'w str>> {
    let in_status = known::first(shoot.given.clone()?, |own| own.get(shoot::CURRENT_SEED))?;
    if in_status.is_some() {
        return Ok(in_status);
    }
    let in_cluster = known::first(shoot.clusters(), |(_, own)| own.get(cluster::SEED_NAME))?;
    if in_cluster.is_none() {
        shoot.object()?;
    }
    Ok(in_cluster)
}
