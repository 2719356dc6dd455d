//! One MachineSet, and whether a Machine is its own.

use super::authority::controller_of;
use crate::compare::selector::Selector;
use crate::families::common::machine_api::{MACHINE, MACHINE_SET, NAMESPACE};
use crate::families::mapi::kinds::{machine_set, owner};
use crate::model::{Cluster, Coverage, Known, Missing, Scope, View, known, meta};

/// A MachineSet and its Machines.
#[derive(Clone)]
pub struct MachineSet<'w> {
    pub cluster: &'w Cluster,
    pub object: View<'w>,
    /// Those that it selects and no other controller owns, by name. Some may be leaving.
    pub machines: Vec<View<'w>>,
    /// Those that name it as their controller, whatever their labels.
    pub owned: Vec<View<'w>>,
    /// Why it may have others that could not be told or read.
    pub doubt: Option<Missing>,
    selector: Known<Selector<'w>>,
    uid: Known<Option<&'w str>>,
}

/// How a set stands to a Machine.
pub struct Claim {
    pub holds: Known<bool>,
    pub owns: Known<bool>,
}

/// A Machine, and the reference to its controller.
pub struct Member<'w> {
    pub machine: View<'w>,
    pub controller: Known<Option<View<'w>>>,
}

impl<'w> Member<'w> {
    pub fn of(machine: View<'w>) -> Member<'w> {
        let controller = controller_of(machine);
        Member {
            machine,
            controller,
        }
    }
}

impl<'w> MachineSet<'w> {
    /// With no Machine so far.
    pub fn empty(cluster: &'w Cluster, object: View<'w>) -> MachineSet<'w> {
        MachineSet {
            cluster,
            object,
            machines: Vec::new(),
            owned: Vec::new(),
            doubt: cluster
                .is_readable(MACHINE, Scope::MeantFor(namespace_of(object)))
                .err(),
            selector: object.get(machine_set::SELECTOR).map(Selector::of),
            uid: object.get(meta::UID),
        }
    }

    pub fn holds(&self, machine: View) -> Known<bool> {
        self.claim(&Member::of(machine)).holds
    }

    pub fn claim(&self, member: &Member) -> Claim {
        let machine = member.machine;
        if namespace_of(machine) != namespace_of(self.object) {
            return Claim {
                holds: Ok(false),
                owns: Ok(false),
            };
        }
        let controller = member.controller.clone();
        let owns = controller
            .clone()
            .and_then(|own| own.map_or(Ok(false), |own| self.is_named_by(own)));
        let is_free = known::any([controller.map(|own| own.is_none()), owns.clone()]);
        Claim {
            holds: known::all([is_free, self.selects(machine)]),
            owns,
        }
    }

    /// A manifest has no uid, and stands for the set of its name.
    fn is_named_by(&self, controller: View) -> Known<bool> {
        let uids_fit = || {
            let (own, named) = (self.uid.clone()?, controller.get(owner::UID)?);
            Ok(own.is_none() || named.is_none() || own == named)
        };
        known::all([
            controller.is(owner::KIND, MACHINE_SET.name()),
            controller.is(owner::NAME, self.object.name()),
            uids_fit(),
        ])
    }

    /// Here, unlike elsewhere, an empty selector picks nothing.
    fn selects(&self, machine: View) -> Known<bool> {
        let selector = self.selector.as_ref().map_err(Missing::clone)?;
        Ok(!selector.is_empty()? && selector.picks(machine)?)
    }

    /// Its Machines that are not being deleted.
    pub fn staying(&self) -> impl Iterator<Item = View<'w>> {
        self.machines
            .iter()
            .copied()
            .filter(|machine| !machine.is_deleting())
    }

    pub fn replicas(&self) -> Known<usize> {
        let replicas = self.object.get(machine_set::REPLICAS)?.unwrap_or(1);
        Ok(usize::try_from(replicas).unwrap_or_default())
    }

    /// Its `status.replicas`.
    pub fn counted(&self) -> Known<usize> {
        let counted = self.object.get(machine_set::COUNTED)?.unwrap_or_default();
        Ok(usize::try_from(counted).unwrap_or_default())
    }

    pub fn coverage(&self) -> Coverage {
        self.cluster
            .coverage(MACHINE, Scope::In(namespace_of(self.object)))
    }

    /// How many more Machines its status counts than the input has. A list with one has them all.
    pub fn absent(&self) -> Known<usize> {
        let is_list = match self.coverage() {
            Coverage::Listed => true,
            Coverage::Implied => self.cluster.came_as_list(MACHINE),
            _ => false,
        };
        if is_list && !self.machines.is_empty() {
            return Ok(0);
        }
        Ok(self.counted()?.saturating_sub(self.machines.len()))
    }
}

/// A manifest with no namespace is taken to be meant for the Machine API's.
fn namespace_of(object: View<'_>) -> &str {
    match object.namespace() {
        "" => NAMESPACE,
        namespace => namespace,
    }
}
