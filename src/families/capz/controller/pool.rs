//! One AzureMachinePool with its MachinePool, its machines, its controller and its scale set.

use super::image::{Image, Spec};
use super::machines::{Machine, Machines};
use super::purchase_plan::PurchasePlan;
use super::reference::Reference;
use super::release::Controller;
use super::scale_set::{Resource, ScaleSet};
use crate::families::Unit;
use crate::families::capz::kinds::{AZURE_POOL_MACHINE, MACHINE_POOL, owner, pool, pool_condition};
use crate::model::{Cluster, Known, Missing, Need, Path, Scope, View, condition, known};

const NO_OWNER: Need = Need {
    what: "no MachinePool in the input names it in infrastructureRef",
    how: "Add its MachinePool.",
};
const NO_MACHINES: Need = Need {
    what: "it should have machines, and no AzureMachinePoolMachine in the input has its label",
    how: "Add them, or look at its conditions if it has none.",
};

/// The unit that every `capz/` rule judges. Evidence that was never given is `Ok(None)`.
#[derive(Clone)]
pub struct Pool<'w> {
    pub view: View<'w>,
    /// The management cluster.
    pub home: &'w Cluster,
    pub controller: Controller,
    /// Its MachinePool.
    pub owner: Known<Option<View<'w>>>,
    /// The Cluster object of its workload cluster.
    pub workload: Known<Option<View<'w>>>,
    pub machines: Machines<'w>,
    pub scale_set: Known<Option<ScaleSet<'w>>>,
    /// Set where the pool is the result of a change.
    pub pending: Option<Pending>,
}

/// What the statuses of a changed pool do not show yet.
#[derive(Clone)]
pub struct Pending {
    /// The edited paths of the pool and of its MachinePool.
    pub edits: Vec<Path>,
    /// Only the state before the change can show this.
    pub is_patched: Known<bool>,
}

impl Unit for Pool<'static> {
    type Of<'w> = Pool<'w>;
}

impl<'w> Pool<'w> {
    pub fn spec(&self) -> Known<Spec<'w>> {
        Spec::at(self.view, pool::IMAGE_FORMS)
    }

    /// The image in its spec, if the webhook admits it.
    pub fn image(&self) -> Known<Option<Image<'w>>> {
        Ok(self.spec()?.given())
    }

    /// The image that CAPZ asks for. With none in the spec, the status has the one that it chose.
    pub fn desired_image(&self) -> Known<Option<Image<'w>>> {
        match self.spec()? {
            Spec::Absent => Ok(Spec::at(self.view, pool::STATUS_IMAGE_FORMS)?.given()),
            spec => Ok(spec.given()),
        }
    }

    pub fn request(&self) -> Known<Option<Reference>> {
        self.desired_image()?.map(Image::request).transpose()
    }

    pub fn has_image_of(&self, resource: Resource) -> Known<bool> {
        match self.request()? {
            Some(request) => request.is_same_image(&resource.reference()),
            None => Ok(false),
        }
    }

    pub fn declared_plan(&self) -> Known<Option<PurchasePlan<'w>>> {
        self.image()?.map_or(Ok(None), Image::declared_plan)
    }

    /// Whether it declares a plan that this controller leaves out of its requests.
    pub fn plan_is_not_sent(&self) -> Known<bool> {
        let Some(image) = self.image()? else {
            return Ok(false);
        };
        known::all([
            image.has_compute_gallery_plan(),
            known::not(self.controller.sends_gallery_plan()),
        ])
    }

    /// No VM of it can ever count as up to date.
    pub fn is_lossy(&self) -> Known<bool> {
        known::all([self.never_compares_equal(), known::not(self.is_patched())])
    }

    fn never_compares_equal(&self) -> Known<bool> {
        match self.image()? {
            Some(image) => image.never_compares_equal(&self.controller),
            None => Ok(false),
        }
    }

    /// Machines that are current in spite of their image show a controller with a patch.
    pub fn is_patched(&self) -> Known<bool> {
        if let Some(pending) = &self.pending {
            return pending.is_patched.clone();
        }
        known::all([
            self.never_compares_equal(),
            self.machines.shows(Machine::is_provisioned),
            known::not(self.machines.any(Machine::is_stale)),
            self.has_seen_its_image(),
        ])
    }

    fn has_seen_its_image(&self) -> Known<bool> {
        let Some(seen) = self.view.get(pool::STATUS_IMAGE)? else {
            return Ok(false);
        };
        Ok(self.view.get(pool::IMAGE)? == Some(seen))
    }

    /// Whether a VM has been seen to start from the scale set as it is.
    pub fn boots(&self) -> Known<bool> {
        self.machines.shows(Machine::is_ready)
    }

    pub fn replicas(&self) -> Known<u64> {
        if let Some(owner) = self.owner.clone()?
            && let Some(replicas) = owner.get(owner::REPLICAS)?
        {
            return Ok(replicas.try_into().unwrap_or(0));
        }
        Ok(self.counted()?.max(1))
    }

    /// How many machines its status counts.
    pub fn counted(&self) -> Known<u64> {
        let counted = self.view.get(pool::COUNTED)?.unwrap_or(0);
        Ok(counted.try_into().unwrap_or(0))
    }

    pub fn is_flexible(&self) -> Known<bool> {
        self.view.is(pool::MODE, "Flexible")
    }

    pub fn is_uniform(&self) -> Known<bool> {
        Ok(!self.is_flexible()?)
    }

    /// CAPZ is waiting for Azure to carry out an update of the scale set.
    pub fn is_in_flight(&self) -> Known<bool> {
        self.view.includes(pool::OPERATIONS, "scalesets")
    }

    /// Whether a condition that is false holds this error of Azure's.
    pub fn reports(&self, error: &str) -> Known<bool> {
        self.view.require(pool::STATUS)?;
        self.has_false_condition(|entry| {
            let message = entry.get(pool_condition::MESSAGE)?;
            Ok(message.unwrap_or_default().contains(error))
        })
    }

    pub fn has_false_condition(&self, test: impl Fn(View) -> Known<bool>) -> Known<bool> {
        let entries = self.view.each_known(pool::CONDITIONS).into_iter();
        known::any(entries.map(|entry| {
            let entry = entry?;
            known::all([entry.is(condition::STATUS, "False"), test(entry)])
        }))
    }

    pub fn require_owner(&self) -> Known<View<'w>> {
        if let Some(owner) = self.owner.clone()? {
            return Ok(owner);
        }
        self.home.covers(MACHINE_POOL, self.scope())?;
        Err(NO_OWNER.of(self.view.title()))
    }

    /// Fails if the pool should have machines, and the input has none.
    pub fn require_machines(&self) -> Known<()> {
        if !self.machines.seen.is_empty() || self.replicas()? == 0 {
            return Ok(());
        }
        self.home.covers(AZURE_POOL_MACHINE, self.scope())?;
        Err(self.lacks_machines())
    }

    fn lacks_machines(&self) -> Missing {
        let unseen = self.machines.unseen.clone();
        unseen.unwrap_or_else(|| NO_MACHINES.of(self.view.title()))
    }

    fn scope(&self) -> Scope<'w> {
        Scope::In(self.view.namespace())
    }
}
