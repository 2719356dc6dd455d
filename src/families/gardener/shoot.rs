//! One shoot: its objects from the garden and from the seeds, and where it stands in a move.

use super::garden::Garden;
use super::kinds::{
    CLOUD_PROFILE, CLUSTER, NAMESPACED_CLOUD_PROFILE, SEED, SHOOT, cluster, namespaced_profile,
    pool, profile, progress, seed, shoot,
};
use crate::families::{FollowUp, Unit};
use crate::model::{
    Assume, Cluster, Coverage, Fault, Kind, Known, Missing, Role, Scope, Seen, Severity, Subject,
    View, known, meta,
};
use std::sync::Arc;

/// Where a shoot stands in a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Idle,
    /// The source is saving the shoot, and deleting its control plane.
    Migrating,
    /// The source has let go, and the destination is not done.
    Restoring,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Phase::Idle => "idle",
            Phase::Migrating => "migrating",
            Phase::Restoring => "restoring",
        }
    }
}

/// All that the input knows of one shoot.
#[derive(Clone)]
pub struct Shoot<'w> {
    pub namespace: String,
    pub name: String,
    /// The namespace of its objects on a seed.
    pub technical_id: String,
    /// The garden's Shoot, or else the newest copy in a Cluster. `Ok(None)` if neither was given.
    pub given: Known<Option<View<'w>>>,
    /// Its ShootState, if that is in the input.
    pub state: Option<View<'w>>,
    /// The clusters that hold something of it on the seed's side.
    pub seeds: Vec<&'w Cluster>,
    pub garden: Arc<Garden<'w>>,
    /// In `preflight`, the seed that it is to move to.
    pub destination: Option<Known<String>>,
}

impl Unit for Shoot<'static> {
    type Of<'w> = Shoot<'w>;
}

/// The Shoot in a Cluster, unless that is only a stub.
pub fn copy_in(holder: View<'_>) -> Known<Option<View<'_>>> {
    let Some(copy) = holder.get(cluster::SHOOT)? else {
        return Ok(None);
    };
    Ok(copy.has(shoot::SPEC)?.then_some(copy))
}

/// Whether a Shoot is hibernated, or on its way into or out of that.
pub fn is_asleep(object: View) -> Known<bool> {
    known::any([shoot::HIBERNATION, shoot::HIBERNATED].map(|flag| object.is_true(flag)))
}

/// Whether an extension object is on a destination that has not finished restoring it.
pub fn is_being_restored(object: View) -> Known<bool> {
    let operation = object.get(progress::OPERATION);
    let is_told_to = operation.map(|told| matches!(told, Some("wait-for-state" | "restore")));
    known::any([is_told_to, has_unfinished_restore(object)])
}

fn has_unfinished_restore(object: View) -> Known<bool> {
    known::all([
        object.is(progress::LAST_TYPE, "Restore"),
        known::not(object.is(progress::LAST_STATE, "Succeeded")),
    ])
}

/// Whether a Shoot or a Seed has changes that its controller has not seen.
pub fn is_behind(object: View) -> Known<bool> {
    Ok(object.get(progress::OBSERVED_GENERATION)? < object.get(meta::GENERATION)?)
}

/// Which shoot it is.
impl<'w> Shoot<'w> {
    /// `namespace/name`.
    pub fn title(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    pub fn subject(&self) -> Subject {
        Subject::Shoot {
            home: self
                .home()
                .map(|home| home.name.clone())
                .unwrap_or_default(),
            title: self.title().into(),
        }
    }

    /// The cluster under which its checks are counted.
    fn home(&self) -> Option<&'w Cluster> {
        match self.holder().or(self.state) {
            Some(object) => self.garden.world.cluster(object.cluster()),
            None => self.seeds.first().copied(),
        }
    }

    /// `-n` may name its project's namespace or its namespace on the seed.
    pub fn in_scope(&self) -> bool {
        self.home()
            .is_none_or(|home| home.in_scope(&self.namespace) || home.in_scope(&self.technical_id))
    }
}

/// Its objects.
impl<'w> Shoot<'w> {
    /// The Shoot or its copy. A fault on a copy goes on the Cluster that holds it.
    pub fn object(&self) -> Known<View<'w>> {
        self.given.clone()?.ok_or_else(|| self.lacks_object())
    }

    /// Says that its Shoot is not in the input.
    pub fn lacks_object(&self) -> Missing {
        Missing::Object {
            kind: SHOOT,
            namespace: self.namespace.clone(),
            name: self.name.clone(),
        }
    }

    /// Says that its Cluster is not in the input.
    pub fn lacks_cluster(&self) -> Missing {
        Missing::Object {
            kind: CLUSTER,
            namespace: String::new(),
            name: self.technical_id.clone(),
        }
    }

    /// The object that stands for the shoot in a report: the Shoot, or a Cluster.
    pub fn holder(&self) -> Option<View<'w>> {
        let object = self.given.clone().or_assume(None, "it is only named");
        object.map(View::holder)
    }

    /// The garden's own Shoot, never a copy.
    pub fn in_garden(&self) -> Option<View<'w>> {
        self.holder().filter(|object| object.kind() == SHOOT)
    }

    /// Its Cluster on each seed that has one. During a move there may be two.
    pub fn clusters(&self) -> impl Iterator<Item = (&'w Cluster, View<'w>)> {
        self.seeds.iter().filter_map(|seed| {
            let object = seed.given(CLUSTER, "", &self.technical_id);
            let object = object.or_assume(None, "a Cluster is a second source")?;
            (!object.is_deleting()).then_some((*seed, object))
        })
    }

    /// Its objects of a kind on the seeds, less those that are being deleted.
    pub fn on_seeds(&self, kind: Kind) -> Seen<'w> {
        let scope = Scope::In(&self.technical_id);
        let seen = self.seeds.iter().map(|seed| seed.seen(kind, scope).split());
        let views = seen.flat_map(|(views, _)| views);
        let hidden = self
            .possible_seeds()
            .find_map(|seed| seed.is_readable(kind, scope).err());
        Seen::new(
            views.filter(|object| !object.is_deleting()).collect(),
            hidden,
        )
    }

    /// The lists that would give its objects of a kind, on those of its seeds that can be asked.
    pub fn on_live_seeds(&self, kind: Kind) -> Vec<FollowUp> {
        let list = |seed: &&Cluster| FollowUp {
            cluster: seed.name.to_string(),
            kind,
            namespace: self.technical_id.clone(),
        };
        self.seeds
            .iter()
            .filter(|seed| seed.is_live())
            .map(list)
            .collect()
    }

    /// The clusters in which a refusal or damage may hide something of it.
    pub fn possible_seeds(&self) -> impl Iterator<Item = &'w Cluster> {
        let may_hold = |cluster: &Cluster| match cluster.role {
            None => self.seeds.is_empty(),
            Some(Role::Garden) => false,
            Some(Role::SourceSeed) => true,
            Some(Role::DestinationSeed) => self.is_restoring() != Ok(false),
        };
        let clusters = self.garden.world.clusters.iter();
        clusters.filter(move |cluster| self.is_on(cluster) || may_hold(cluster))
    }

    pub fn is_on(&self, cluster: &Cluster) -> bool {
        self.seeds.iter().any(|seed| seed.name == cluster.name)
    }

    /// Says that its objects of a kind on the seed are not in the input, or could not be read.
    pub fn lacks_on_seed(&self, kind: Kind) -> Missing {
        let (_, hidden) = self.on_seeds(kind).split();
        hidden.unwrap_or_else(|| Missing::Kind {
            kind,
            cluster: self.subject().cluster().clone(),
            namespace: Some(self.technical_id.clone()),
            coverage: Coverage::NotGiven,
        })
    }

    /// The garden's Seed, or else a copy: every Cluster on a seed holds one.
    pub fn seed(&self, name: &str) -> Known<View<'w>> {
        let own = self.garden.require(SEED, "", name);
        if own.is_ok() {
            return own;
        }
        let holders = self.clusters().map(|(_, object)| object);
        let samples = self.garden.hosts.iter().filter_map(|host| host.sample);
        let holder = known::find(holders.chain(samples), |holder| {
            let Some(copy) = holder.get(cluster::SEED)? else {
                return Ok(false);
            };
            known::all([copy.is(meta::NAME, name), copy.has(seed::SPEC)])
        })?;
        holder.map_or(own, |holder| holder.require(cluster::SEED))
    }

    /// The spec of its CloudProfile or NamespacedCloudProfile, or else of a Cluster's copy.
    pub fn cloud_profile(&self) -> Known<View<'w>> {
        let object = self.object()?;
        let name = match object.get(shoot::PROFILE_NAME)? {
            Some(name) => name,
            None => object.require(shoot::OLD_PROFILE_NAME)?,
        };
        let (own, spec) = if object.is(shoot::PROFILE_KIND, NAMESPACED_CLOUD_PROFILE.name())? {
            let own = self
                .garden
                .require(NAMESPACED_CLOUD_PROFILE, &self.namespace, name);
            (own, namespaced_profile::SPEC)
        } else {
            (self.garden.require(CLOUD_PROFILE, "", name), profile::SPEC)
        };
        if let Ok(own) = own
            && let Some(spec) = own.get(spec)?
        {
            return Ok(spec);
        }
        for (_, holder) in self.clusters() {
            if let Some(copy) = holder.get(cluster::PROFILE_SPEC)? {
                return Ok(copy);
            }
        }
        own?.require(spec)
    }
}

/// What the Shoot says.
impl<'w> Shoot<'w> {
    pub fn pools(&self) -> Known<Vec<View<'w>>> {
        self.object()?.each(shoot::POOLS)
    }

    pub fn should_have_machines(&self) -> Known<bool> {
        let object = self.object()?;
        let pools = object.each_known(shoot::POOLS).into_iter();
        let has_minimum = pools.map(|entry| Ok(entry?.get(pool::MINIMUM)? >= Some(1)));
        known::all([known::not(is_asleep(object)), known::any(has_minimum)])
    }

    pub fn phase(&self) -> Known<Phase> {
        self.object()?;
        if self.is_migrating()? {
            return Ok(Phase::Migrating);
        }
        if self.is_restoring()? {
            return Ok(Phase::Restoring);
        }
        Ok(Phase::Idle)
    }

    /// False with no Shoot, as are the next two.
    pub fn is_migrating(&self) -> Known<bool> {
        let Some(object) = self.given.clone()? else {
            return Ok(false);
        };
        let (bound, current) = (
            object.get(shoot::BOUND_SEED)?,
            object.get(shoot::CURRENT_SEED)?,
        );
        Ok(bound.is_some() && current.is_some() && bound != current)
    }

    pub fn is_restoring(&self) -> Known<bool> {
        let Some(object) = self.given.clone()? else {
            return Ok(false);
        };
        let state = object.get(progress::LAST_STATE);
        let has_left = known::all([
            object.is(progress::LAST_TYPE, "Migrate"),
            state.map(|state| matches!(state, Some("Succeeded" | "Aborted"))),
        ]);
        known::all([
            known::not(self.is_migrating()),
            known::any([has_left, has_unfinished_restore(object)]),
        ])
    }

    pub fn is_moving(&self) -> Known<bool> {
        known::any([self.is_migrating(), self.is_restoring()])
    }

    /// The seed that would restore it: the destination in `preflight`, else the one it is bound to.
    pub fn restoring_seed(&self) -> Known<&str> {
        match &self.destination {
            Some(destination) => destination.as_deref().map_err(Clone::clone),
            None => self.object()?.require(shoot::BOUND_SEED),
        }
    }
}

/// Its faults.
impl Shoot<'_> {
    /// The severity of a fault that strikes when the shoot is moved.
    pub fn on_move(&self) -> Severity {
        let is_moving = self
            .is_moving()
            .or_assume(false, "the finding stays, as a warning");
        Severity::error_if(self.destination.is_some() || is_moving)
    }

    /// The severity of a fault in the ShootState that a restore reads.
    pub fn on_restore(&self) -> Severity {
        Severity::error_if(
            self.is_restoring()
                .or_assume(false, "the finding stays, as a warning"),
        )
    }

    /// A fault that lists the Shoot, since its phase decides what may be patched.
    pub fn fault(&self, severity: Severity, on: View, summary: impl Into<String>) -> Fault {
        Fault::new(severity, on, summary).related(self.holder())
    }
}
