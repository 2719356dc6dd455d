//! One shoot: its objects from the garden and from the seeds, and where it stands in a move.

use crate::families::legacy::Missing;
use crate::families::legacy::model::{
    Cluster, Difference, Finding, Json, Kind, Obj, Object, Path, Role, Severity, World,
};
use serde_json::Value;

pub const OPERATION: &str = "gardener.cloud/operation";

/// A garden object, or the copy of it that a Cluster holds.
#[derive(Clone, Copy)]
pub struct Embedded<'w> {
    pub holder: &'w Obj,
    pub value: &'w Value,
}

impl<'w> Embedded<'w> {
    pub fn itself(object: &'w Obj) -> Self {
        Embedded {
            holder: object,
            value: object.value(),
        }
    }

    pub fn copy(cluster: &'w Obj, path: &str) -> Option<Self> {
        Some(Embedded {
            holder: cluster,
            value: cluster.at(path),
        })
        .filter(|copy| copy.has("spec"))
    }

    pub fn annotation(&self, key: &str) -> &'w str {
        self.value.at("metadata.annotations")[key].text("")
    }

    pub fn is_behind(&self) -> bool {
        self.at("status.observedGeneration").as_i64() < self.at("metadata.generation").as_i64()
    }
}

impl Json for Embedded<'_> {
    fn at(&self, path: &str) -> &Value {
        self.value.at(path)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Idle,
    Migrating,
    Restoring,
}

pub struct Shoot<'w> {
    pub world: &'w World,
    pub namespace: String,
    pub name: String,
    /// The namespace of its objects on a seed.
    pub technical_id: String,
    pub shoot: Option<Embedded<'w>>,
    pub state: Option<&'w Obj>,
    /// The clusters that hold something of it on the seed's side.
    pub seeds: Vec<&'w Cluster>,
    pub preflight: bool,
    /// The seed that will restore it.
    pub destination: Option<String>,
}

pub fn is_settled(object: &Object) -> bool {
    let restoring = object.text("status.lastOperation.type") == "Restore"
        && object.text("status.lastOperation.state") != "Succeeded";
    !restoring
        && !matches!(
            object.annotation(OPERATION).as_deref(),
            Some("wait-for-state" | "restore")
        )
}

impl<'w> Shoot<'w> {
    pub fn title(&self) -> String {
        format!("{}/{}", self.namespace, self.name)
    }

    /// The cluster under which its checks are counted.
    pub fn home(&self) -> &'w str {
        let garden = self
            .shoot
            .map(|shoot| shoot.holder)
            .or(self.state)
            .map(|object| &object.cluster);
        garden
            .or(self.seeds.first().map(|seed| &seed.name))
            .map_or("", |name| name)
    }

    /// `-n` may name its project's namespace or its namespace on the seed.
    pub fn in_scope(&self) -> bool {
        self.world
            .cluster(self.home())
            .is_none_or(|home| home.in_scope(&self.namespace) || home.in_scope(&self.technical_id))
    }

    pub fn phase(&self) -> Option<Phase> {
        let shoot = self.shoot?;
        let moving = shoot
            .word("spec.seedName")
            .zip(shoot.word("status.seedName"))
            .is_some_and(|(to, from)| to != from);
        Some(
            match (
                shoot.text("status.lastOperation.type"),
                shoot.text("status.lastOperation.state"),
            ) {
                _ if moving => Phase::Migrating,
                ("Migrate", "Succeeded" | "Aborted") => Phase::Restoring,
                ("Restore", state) if state != "Succeeded" => Phase::Restoring,
                _ => Phase::Idle,
            },
        )
    }

    pub fn is_restoring(&self) -> bool {
        self.phase() == Some(Phase::Restoring)
    }

    /// The severity of a fault that strikes when the shoot is moved.
    pub fn on_move(&self) -> Severity {
        Severity::error_if(
            self.preflight || matches!(self.phase(), Some(Phase::Migrating | Phase::Restoring)),
        )
    }

    /// The severity of a fault in the ShootState that a restore reads.
    pub fn on_restore(&self) -> Severity {
        Severity::error_if(self.is_restoring())
    }

    /// A finding that lists the Shoot, since its phase decides what may be patched.
    pub fn finding(&self, severity: Severity, object: &Obj, summary: impl Into<String>) -> Finding {
        Finding::new(severity, object, summary).related(self.shoot.map(|shoot| shoot.holder))
    }

    /// Its objects on the seeds, less those that are being deleted.
    pub fn on_seeds(&self, kind: Kind) -> impl Iterator<Item = &'w Obj> {
        self.seeds
            .iter()
            .flat_map(move |seed| seed.stored_in(kind, &self.technical_id))
            .filter(|object| !object.deleting)
    }

    pub fn clusters(&self) -> impl Iterator<Item = (&'w Cluster, &'w Obj)> {
        self.seeds.iter().filter_map(|seed| {
            Some((
                *seed,
                seed.stored_one(
                    crate::families::legacy::kinds::GARDENER_CLUSTER,
                    "",
                    &self.technical_id,
                )?,
            ))
        })
    }

    /// The cluster that holds the Shoot itself.
    pub fn garden(&self) -> Option<&'w Cluster> {
        self.world.cluster(
            &self
                .shoot
                .filter(|shoot| shoot.holder.kind == crate::families::legacy::kinds::SHOOT)?
                .holder
                .cluster,
        )
    }

    /// The clusters that may hold its garden's objects: not another garden.
    pub fn gardens(&self) -> Vec<&'w Cluster> {
        let own = self.garden();
        let others = self.world.clusters.iter().filter(|cluster| {
            own.is_none_or(|own| {
                own.name != cluster.name
                    && cluster
                        .stored(crate::families::legacy::kinds::SHOOT)
                        .is_empty()
            })
        });
        own.into_iter().chain(others).collect()
    }

    pub fn in_garden(&self, kind: Kind) -> impl Iterator<Item = &'w Obj> + use<'w> {
        self.gardens()
            .into_iter()
            .flat_map(move |garden| garden.stored(kind))
    }

    pub fn garden_object(&self, kind: Kind, namespace: &str, name: &str) -> Option<&'w Obj> {
        self.gardens()
            .into_iter()
            .find_map(|garden| garden.stored_one(kind, namespace, name))
    }

    /// The garden's Seed, or else a copy: every Cluster on a seed holds one.
    pub fn seed(&self, name: &str) -> Option<Embedded<'w>> {
        let any = self.world.clusters.iter().filter_map(|cluster| {
            cluster
                .stored(crate::families::legacy::kinds::GARDENER_CLUSTER)
                .first()
        });
        let mut copies = self
            .clusters()
            .map(|(_, object)| object)
            .chain(any)
            .filter_map(|object| Embedded::copy(object, "spec.seed"));
        self.garden_object(crate::families::legacy::kinds::SEED, "", name)
            .map(Embedded::itself)
            .or_else(|| copies.find(|copy| copy.text("metadata.name") == name))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &'w Cluster> + use<'w> {
        self.world
            .clusters
            .iter()
            .filter(move |cluster| cluster.role == Some(role))
    }

    pub fn pools(&self) -> &'w [Value] {
        self.shoot
            .map_or(&[], |shoot| shoot.value.items("spec.provider.workers"))
    }

    pub fn is_hibernated(&self) -> bool {
        self.shoot.is_some_and(|shoot| {
            shoot.is_true("spec.hibernation.enabled") || shoot.is_true("status.hibernated")
        })
    }

    pub fn should_have_machines(&self) -> bool {
        !self.is_hibernated()
            && self
                .pools()
                .iter()
                .any(|pool| pool["minimum"].as_i64() >= Some(1))
    }

    /// The ShootState, if a restore would read it as it is. Otherwise migrate will overwrite it.
    pub fn final_state(&self) -> Option<&'w Obj> {
        self.state
            .filter(|_| self.phase().is_none_or(|phase| phase == Phase::Restoring))
    }

    pub fn saved_secrets(&self) -> impl Iterator<Item = &'w Value> + use<'w> {
        self.state
            .into_iter()
            .flat_map(|state| state.items("spec.gardener"))
            .filter(|entry| entry.text("type") == "secret")
    }

    /// Fails if someone took the secrets out of the ShootState before sharing it.
    pub fn require_unstripped(&self) -> Result<(), Missing> {
        match self.state.is_some_and(|state| !state.origin.is_live()) && self.saved_secrets().next().is_none() {
            true => Err("the ShootState was stripped of its secret entries (share it with `kubectl drift collect`, which keeps their names)".into()),
            false => Ok(()),
        }
    }

    /// Whether the object was there when the ShootState was written.
    pub fn predates_state(&self, object: &Object) -> bool {
        let written = self.state.and_then(|state| {
            state
                .annotation("gardener.cloud/timestamp")?
                .parse::<jiff::Timestamp>()
                .ok()
        });
        written
            .zip(object.created())
            .is_some_and(|(written, created)| created <= written)
    }

    /// The ShootState's entry for its Infrastructure, and its position.
    pub fn saved_infrastructure(&self) -> Option<(usize, &'w Value)> {
        let mut entries = self.state?.items("spec.extensions").iter().enumerate();
        entries.find(|(_, entry)| entry.text("kind") == "Infrastructure" && entry.has("state"))
    }

    /// How to get a kind from the seed, for the reason of a skip. It names no shoot, so that equal reasons group.
    pub fn lacks_on_seed(&self, what: &str, resources: &str) -> Missing {
        let add = if self.preflight {
            "give --source-seed, as a context or with"
        } else {
            "add the seed's context, or from it"
        };
        format!("{what} ({add}: kubectl get {resources} -A -o yaml)").into()
    }
}

/// An entry that a list of the ShootState lacks, by its name. The list itself is never shown.
pub fn missing_entry(list: &str, name: &str) -> Difference {
    Difference {
        path: Path::from(list).key(name),
        expected: "an entry".into(),
        actual: Value::Null,
    }
}
