//! Joins each AzureMachinePool with the objects and the Azure records that belong to it.

use super::machines::{Machine, Machines};
use super::pool::Pool;
use super::release::Controller;
use super::scale_set::{Resource, ScaleSet, resource_id};
use crate::families::capz::kinds::{
    AZURE_MACHINE_POOL, AZURE_POOL_MACHINE, CAPI_CLUSTER, CLUSTER_LABEL, FLEXIBLE_VM, MACHINE_POOL,
    POOL_LABEL, SCALE_SET, UNIFORM_VM, object_ref, owner, pool, resource,
};
use crate::model::{Cluster, Coverage, Kind, Known, Missing, Scope, Text, View, World, known};
use std::collections::HashMap;

const CLUSTER_TAG: &str = "sigs.k8s.io_cluster-api-provider-azure_cluster_";

/// The pools that are subjects, which those that are being deleted are not.
pub fn pools(world: &World) -> Vec<Pool<'_>> {
    let mut pools = Vec::new();
    for cluster in &world.clusters {
        pools.extend(Survey::pools_of(world, cluster));
    }
    pools.retain(|pool| !pool.view.is_deleting());
    pools
}

/// Objects by their namespace and the name of the pool that they belong to.
#[derive(Default)]
struct ByPool<'w> {
    known: HashMap<(&'w str, &'w str), Vec<View<'w>>>,
    /// By namespace, those that may belong to any pool in it.
    doubtful: HashMap<&'w str, Vec<(View<'w>, Missing)>>,
}

impl<'w> ByPool<'w> {
    fn new(
        cluster: &'w Cluster,
        kind: Kind,
        pool_name: fn(View<'w>) -> Known<Option<&'w str>>,
    ) -> ByPool<'w> {
        let mut index = ByPool::default();
        let seen = cluster.seen(kind, Scope::Everywhere);
        for view in seen.or_assume_all("each pool asks whether its own namespace could be read") {
            let namespace = view.namespace();
            match pool_name(view) {
                Ok(Some(name)) => index.known.entry((namespace, name)).or_default().push(view),
                Ok(None) => {}
                Err(missing) => index
                    .doubtful
                    .entry(namespace)
                    .or_default()
                    .push((view, missing)),
            }
        }
        index
    }

    fn of(&self, pool: View<'w>) -> &[View<'w>] {
        let own = self.known.get(&(pool.namespace(), pool.name()));
        own.map_or(&[], Vec::as_slice)
    }

    fn doubts(&self, pool: View<'w>) -> &[(View<'w>, Missing)] {
        self.doubtful
            .get(pool.namespace())
            .map_or(&[], Vec::as_slice)
    }
}

/// One management cluster, indexed.
pub struct Survey<'w> {
    world: &'w World,
    cluster: &'w Cluster,
    controller: Controller,
    owners: ByPool<'w>,
    machines: ByPool<'w>,
    /// By the id of their scale set, in lower case.
    instances: HashMap<String, Vec<Resource<'w>>>,
    stray_instance: Option<Missing>,
}

impl<'w> Survey<'w> {
    /// Every pool in scope that is in the input.
    pub fn pools_of(world: &'w World, cluster: &'w Cluster) -> Vec<Pool<'w>> {
        let seen = cluster.seen(AZURE_MACHINE_POOL, Scope::Everywhere);
        let mut views = seen.or_assume_all("the audit skips a rule whose subjects are hidden");
        views.retain(|view| cluster.in_scope(view.namespace()));
        if views.is_empty() {
            return Vec::new();
        }
        let survey = Survey::new(world, cluster);
        views.into_iter().map(|view| survey.pool(view)).collect()
    }

    pub fn new(world: &'w World, cluster: &'w Cluster) -> Survey<'w> {
        let mut survey = Survey {
            world,
            cluster,
            controller: Controller::of(cluster),
            owners: ByPool::new(cluster, MACHINE_POOL, owned_pool),
            machines: ByPool::new(cluster, AZURE_POOL_MACHINE, |view| view.label(POOL_LABEL)),
            instances: HashMap::new(),
            stray_instance: None,
        };
        let vms = world
            .resources(UNIFORM_VM)
            .chain(world.resources(FLEXIBLE_VM));
        for vm in vms.map(Resource) {
            // For a Flexible set, `az vmss list-instances` gives stubs.
            if vm.reference().is_empty() == Ok(true) {
                continue;
            }
            match vm.0.require(resource::SCALE_SET) {
                Ok(id) => survey
                    .instances
                    .entry(id.to_lowercase())
                    .or_default()
                    .push(vm),
                Err(missing) => survey.stray_instance = Some(missing),
            }
        }
        survey
    }

    pub fn pool(&self, view: View<'w>) -> Pool<'w> {
        let owner = self.owner(view);
        let cluster_name = owner.clone().and_then(|owner| cluster_name(view, owner));
        Pool {
            view,
            home: self.cluster,
            controller: self.controller.clone(),
            owner,
            workload: cluster_name
                .clone()
                .and_then(|name| self.cluster.given(CAPI_CLUSTER, view.namespace(), name)),
            machines: self.machines(view),
            scale_set: self.scale_set(view, cluster_name),
            pending: None,
        }
    }

    fn owner(&self, pool: View<'w>) -> Known<Option<View<'w>>> {
        if let Some(owner) = self.owners.of(pool).first() {
            return Ok(Some(*owner));
        }
        if let Some((_, missing)) = self.owners.doubts(pool).first() {
            return Err(missing.clone());
        }
        self.cluster
            .is_readable(MACHINE_POOL, Scope::In(pool.namespace()))?;
        Ok(None)
    }

    fn machines(&self, pool: View<'w>) -> Machines<'w> {
        let machine = |view: View<'w>, is_member: Known<bool>| Machine {
            view,
            is_live: known::all([is_member, Ok(!view.is_deleting())]),
            turns_stale: None,
        };
        let own = self.machines.of(pool).iter();
        let mut seen: Vec<Machine> = own.map(|view| machine(*view, Ok(true))).collect();
        for (view, missing) in self.machines.doubts(pool) {
            seen.push(machine(*view, Err(missing.clone())));
        }
        Machines {
            unseen: self.holds_all(pool, seen.len()).err(),
            seen,
        }
    }

    fn holds_all(&self, pool: View<'w>, found: usize) -> Known<()> {
        let scope = Scope::In(pool.namespace());
        self.cluster.is_readable(AZURE_POOL_MACHINE, scope)?;
        if self.cluster.coverage(AZURE_POOL_MACHINE, scope) == Coverage::Listed {
            return Ok(());
        }
        holds_counted_machines(self.cluster, pool, found)
    }

    fn scale_set(&self, pool: View<'w>, cluster_name: Known<&str>) -> Known<Option<ScaleSet<'w>>> {
        if self.world.resources(SCALE_SET).next().is_none() {
            return Ok(None);
        }
        let model = match pool.get(pool::PROVIDER_ID)? {
            Some(id) => self.world.resource(resource_id(id)),
            None => self.only_namesake(pool, cluster_name?)?,
        };
        let Some(model) = model.filter(|model| model.kind() == SCALE_SET) else {
            return Ok(None);
        };
        let id = model.uid().unwrap_or_default().to_lowercase();
        Ok(Some(ScaleSet {
            model: Resource(model),
            instances: self.instances.get(&id).cloned().unwrap_or_default(),
            doubt: self.stray_instance.clone(),
        }))
    }

    fn only_namesake(&self, pool: View<'w>, cluster_name: &str) -> Known<Option<View<'w>>> {
        let (name, tag) = (
            scale_set_name(pool)?,
            format!("{CLUSTER_TAG}{cluster_name}"),
        );
        let mut found = Vec::new();
        for candidate in self.world.resources(SCALE_SET) {
            if !candidate.name().eq_ignore_ascii_case(&name) {
                continue;
            }
            let tags = candidate.entries::<Text>(resource::TAGS)?;
            if tags.iter().any(|(key, _)| *key == tag) {
                found.push(candidate);
            }
        }
        let [only] = found[..] else {
            return Ok(None);
        };
        Ok(Some(only))
    }
}

/// Fails if the pool's status counts more machines than were found.
pub fn holds_counted_machines(cluster: &Cluster, pool: View, found: usize) -> Known<()> {
    let counted = usize::try_from(pool.get(pool::COUNTED)?.unwrap_or(0)).unwrap_or(0);
    cluster.holds_counted(
        AZURE_POOL_MACHINE,
        found,
        counted,
        pool.place(pool::COUNTED),
    )
}

/// The name of the AzureMachinePool that a MachinePool refers to, if it refers to one.
pub fn owned_pool(owner: View<'_>) -> Known<Option<&str>> {
    referred_name(owner.get(owner::INFRASTRUCTURE)?, AZURE_MACHINE_POOL.name())
}

/// The name in a reference, if that is to an object of this kind.
pub fn referred_name<'w>(reference: Option<View<'w>>, kind: &str) -> Known<Option<&'w str>> {
    let Some(reference) = reference else {
        return Ok(None);
    };
    known::provided(
        reference.is(object_ref::KIND, kind),
        reference.get(object_ref::NAME),
    )
}

fn cluster_name<'w>(pool: View<'w>, owner: Option<View<'w>>) -> Known<&'w str> {
    if let Some(owner) = owner
        && let Some(name) = owner.get(owner::CLUSTER_NAME)?
    {
        return Ok(name);
    }
    Ok(pool.label(CLUSTER_LABEL)?.unwrap_or_default())
}

/// Azure takes at most nine characters as the prefix of Windows computer names.
fn scale_set_name(pool: View) -> Known<String> {
    let name = pool.name();
    if name.len() <= 9 || !pool.is(pool::OS_TYPE, "Windows")? {
        return Ok(name.to_owned());
    }
    Ok(format!(
        "win-{}",
        name.get(name.len() - 5..).unwrap_or(name)
    ))
}
