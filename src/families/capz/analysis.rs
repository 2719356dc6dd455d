//! One AzureMachinePool with its machines, its controller and Azure's records of it.

use super::IMAGE;
use super::azure_side::scale_set;
use super::record::{Plan, Record, Reference};
use super::round_trip::{Controller, Image, same_reference};
use crate::families::legacy::Missing;
use crate::families::legacy::compare::version::{Version, name_and_tag};
use crate::families::legacy::model::{Cluster, Json, Kind, Obj, Path, World};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

pub const PAUSED: &str = "cluster.x-k8s.io/paused";
pub const ROLLING_UPDATE: &str = "spec.strategy.rollingUpdate";
const POOL_LABEL: &str = "azuremachinepool.infrastructure.cluster.x-k8s.io/machine-pool";

pub struct Pool<'w> {
    pub object: &'w Obj,
    pub machine_pool: Option<&'w Obj>,
    /// Those that are being deleted too.
    pub machines: Vec<&'w Obj>,
    pub controller: Controller,
    /// Absent if the spec has none, or one that the webhook refuses.
    pub image: Option<Image<'w>>,
    pub replicas: u64,
    /// What keeps CAPZ from deleting stale machines.
    pub hold: Option<&'static str>,
    pub scale_set: Option<Arc<Record>>,
    pub instances: Vec<Arc<Record>>,
}

pub fn analyse(world: &World) -> Vec<Pool<'_>> {
    let mut instances: BTreeMap<String, Vec<Arc<Record>>> = BTreeMap::new();
    for record in world
        .external
        .values()
        .filter_map(Record::of)
        .filter(|record| !record.reference.is_empty())
    {
        if let Some(scale_set) = &record.scale_set {
            instances
                .entry(scale_set.to_lowercase())
                .or_default()
                .push(record);
        }
    }
    let mut pools = Vec::new();
    for cluster in &world.clusters {
        let (controller, skips) = controller(cluster);
        let mut machines: BTreeMap<(&str, &str), Vec<&Obj>> = BTreeMap::new();
        for machine in cluster.stored(crate::families::legacy::kinds::AZURE_POOL_MACHINE) {
            machines
                .entry((
                    &machine.namespace,
                    machine.label(POOL_LABEL).unwrap_or_default(),
                ))
                .or_default()
                .push(machine);
        }
        let owners = cluster
            .stored(crate::families::legacy::kinds::MACHINE_POOL)
            .iter()
            .map(|owner| (owner, owner.at("spec.template.spec.infrastructureRef")));
        let owners: BTreeMap<(&str, &str), &Obj> = owners
            .filter(|(_, to)| to.text("kind") == "AzureMachinePool")
            .map(|(owner, to)| ((&*owner.namespace, to.text("name")), owner))
            .collect();

        for object in cluster
            .stored(crate::families::legacy::kinds::AZURE_MACHINE_POOL)
            .iter()
            .filter(|pool| !pool.deleting && cluster.in_scope(&pool.namespace))
        {
            let key = (object.namespace.as_str(), object.name.as_str());
            let machine_pool = owners.get(&key).copied();
            let cluster_name = machine_pool
                .and_then(|owner| owner.word("spec.clusterName"))
                .or(object.label("cluster.x-k8s.io/cluster-name"))
                .unwrap_or_default();
            let scale_set = scale_set(world, object, cluster_name);
            let running = object
                .at("status.replicas")
                .as_u64()
                .filter(|replicas| *replicas > 0);
            pools.push(Pool {
                object,
                machine_pool,
                machines: machines.remove(&key).unwrap_or_default(),
                controller,
                image: Image::of(object.at(IMAGE)),
                replicas: machine_pool
                    .and_then(|owner| owner.at("spec.replicas").as_u64())
                    .or(running)
                    .unwrap_or(1),
                hold: hold(
                    object,
                    machine_pool,
                    cluster.stored_one(
                        crate::families::legacy::kinds::CAPI_CLUSTER,
                        &object.namespace,
                        cluster_name,
                    ),
                    skips,
                ),
                instances: scale_set
                    .as_ref()
                    .and_then(|set| instances.get(&set.id.to_lowercase()))
                    .cloned()
                    .unwrap_or_default(),
                scale_set,
            });
        }
    }
    pools
}

/// The controller, and whether its gate SkipMachinePoolModelReconciliation is on.
fn controller(cluster: &Cluster) -> (Controller, bool) {
    let mut containers = cluster
        .stored(crate::families::legacy::kinds::DEPLOYMENT)
        .iter()
        .flat_map(|deployment| deployment.items("spec.template.spec.containers"));
    let manager = containers
        .find(|container| name_and_tag(container.text("image")).0 == "cluster-api-azure-controller")
        .unwrap_or(&Value::Null);
    let provider = cluster
        .stored(crate::families::legacy::kinds::PROVIDER)
        .iter()
        .find(|provider| {
            provider.text("providerName") == "azure"
                && provider.text("type") == "InfrastructureProvider"
        });
    let controller = Controller(
        Version::of_image(manager.text("image"))
            .or_else(|| Version::parse(provider?.text("version"))),
    );
    let mut gates = manager
        .words("args", "")
        .into_iter()
        .filter_map(|arg| arg.strip_prefix("--feature-gates="))
        .flat_map(|gates| gates.split(','));
    (
        controller,
        controller.knows_skip_gate()
            && gates.any(|gate| gate.trim() == "SkipMachinePoolModelReconciliation=true"),
    )
}

fn hold(
    pool: &Obj,
    owner: Option<&Obj>,
    cluster: Option<&Obj>,
    skips: bool,
) -> Option<&'static str> {
    let autoscaled = owner
        .and_then(|owner| owner.annotation("cluster.x-k8s.io/replicas-managed-by"))
        .is_some_and(|by| by != "false");
    let holds = [
        (pool.annotation(PAUSED).is_some(), "the pool is paused"),
        (
            cluster.is_some_and(|cluster| {
                cluster.is_true("spec.paused") && !cluster.is_masked("spec.paused")
            }),
            "the Cluster is paused",
        ),
        (autoscaled, "an autoscaler manages the replicas"),
        (skips, "the gate SkipMachinePoolModelReconciliation is on"),
        (
            pool.has("status.failureReason") || pool.has("status.failureMessage"),
            "the pool has a failure in its status",
        ),
    ];
    holds.into_iter().find(|hold| hold.0).map(|hold| hold.1)
}

impl<'w> Pool<'w> {
    pub fn declared_plan(&self) -> Option<Plan> {
        self.image?.declared_plan()
    }

    pub fn live(&self) -> impl Iterator<Item = &'w Obj> {
        self.machines
            .iter()
            .copied()
            .filter(|machine| !machine.deleting)
    }

    fn settled(&self) -> impl Iterator<Item = &'w Obj> {
        self.live()
            .filter(|machine| machine.text("status.provisioningState") == "Succeeded")
    }

    pub fn stale(&self) -> Vec<&'w Obj> {
        self.settled()
            .filter(|machine| !machine.is_true("status.latestModelApplied"))
            .collect()
    }

    pub fn boots(&self) -> bool {
        self.settled()
            .any(|machine| machine.is_true("status.ready"))
    }

    /// No VM of it can ever count as up to date. Machines that do show a patched controller.
    pub fn is_lossy(&self) -> bool {
        let is_patched = self.settled().next().is_some()
            && self.stale().is_empty()
            && self.object.at("status.image") == self.object.at(IMAGE);
        self.image
            .is_some_and(|image| !image.survives(self.controller))
            && !is_patched
    }

    pub fn is_flexible(&self) -> bool {
        self.object.text("spec.orchestrationMode") == "Flexible"
    }

    pub fn is_in_flight(&self) -> bool {
        self.object
            .words("status.longRunningOperationStates", "serviceName")
            .contains(&"scalesets")
    }

    pub fn surge(&self) -> u64 {
        self.share("maxSurge", |hundredths| hundredths.div_ceil(100))
            .unwrap_or(1)
    }

    /// `None` if it is masked.
    pub fn unavailable(&self) -> Option<u64> {
        let is_known = !self
            .object
            .is_masked(Path::from(ROLLING_UPDATE).key("maxUnavailable"));
        is_known.then(|| {
            self.share("maxUnavailable", |hundredths| hundredths / 100)
                .unwrap_or(0)
        })
    }

    fn share(&self, field: &str, round: fn(u64) -> u64) -> Option<u64> {
        let value = &self.object.at(ROLLING_UPDATE)[field];
        value.as_u64().or_else(|| {
            Some(round(
                value
                    .as_str()?
                    .strip_suffix('%')?
                    .parse::<u64>()
                    .ok()?
                    .saturating_mul(self.replicas),
            ))
        })
    }

    pub fn plan_is_not_sent(&self) -> bool {
        self.object.at(IMAGE).has("computeGallery.plan")
            && self.image.is_some()
            && !self.controller.sends_gallery_plan()
    }

    /// With no image in the spec, the status has the default that CAPZ chose.
    pub fn request(&self) -> Option<Reference> {
        let path = if self.object.has(IMAGE) {
            IMAGE
        } else {
            "status.image"
        };
        Some(
            Image::of(self.object.at(path))
                .filter(|_| !self.object.is_masked(path))?
                .request(),
        )
    }

    pub fn has_image_of(&self, record: &Record) -> bool {
        self.request()
            .is_some_and(|request| same_reference(&request, &record.reference))
    }

    /// The stale machines of a pool whose round trip is sound.
    pub fn rolling(&self) -> Result<Vec<&'w Obj>, Missing> {
        match (self.is_lossy(), self.machines.is_empty() && self.replicas > 0) {
            (true, _) => Ok(Vec::new()),
            (_, true) => {
                Err("a pool's machines are not in the input (add: kubectl get azuremachinepoolmachines -A -o yaml)"
                    .into())
            }
            _ => Ok(self.stale()),
        }
    }

    /// The strategy lets no machine go, and none is being added.
    pub fn is_stalled_by_strategy(&self) -> bool {
        self.unavailable() == Some(0)
            && (self.is_flexible() || self.surge() == 0)
            && !self.is_in_flight()
            && self.live().count() as u64 <= self.replicas
    }

    pub fn has_failure(&self) -> bool {
        let is_error = |condition: &Value| {
            condition.text("status") == "False" && condition.text("severity") == "Error"
        };
        let has_failed = |machine: &Obj| {
            machine.text("status.provisioningState") == "Failed"
                || machine
                    .words("status.conditions", "reason")
                    .contains(&"BootstrapFailed")
        };
        self.object.items("status.conditions").iter().any(is_error) || self.live().any(has_failed)
    }

    pub fn is_stuck(&self) -> bool {
        self.hold.is_some() || self.is_stalled_by_strategy() || self.has_failure()
    }
}
