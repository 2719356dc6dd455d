//! Which Machines are each MachineSet's. A cluster may have tens of thousands, so each set looks
//! only at those that name it.

use super::authority::controller_of;
use crate::compare::selector::Selector;
use crate::families::Unit;
use crate::families::common::machine_api::{MACHINE, MACHINE_SET, NAMESPACE};
use crate::families::common::many;
use crate::families::mapi::kinds::{machine_set, owner};
use crate::model::{
    Assume, Change, Cluster, Coverage, Key, Known, Missing, Scope, State, View, known, meta,
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub const SET_LABEL: &str = "machine.openshift.io/cluster-api-machineset";

/// The MachineSets of one cluster that are in scope, by namespace and name.
pub struct MachineSets<'w>(pub Vec<MachineSet<'w>>);

impl Unit for MachineSets<'static> {
    type Of<'w> = MachineSets<'w>;
}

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
struct Claim {
    holds: Known<bool>,
    owns: Known<bool>,
}

/// What a Machine says of the set that it may belong to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Hint<'w> {
    /// It has a controller of this name.
    Owner(&'w str),
    /// It has none, and this in the label that usually names its set.
    Label(Option<&'w str>),
    Unclear,
}

/// A Machine, and the reference to its controller.
struct Member<'w> {
    machine: View<'w>,
    controller: Known<Option<View<'w>>>,
}

impl<'w> Member<'w> {
    fn of(machine: View<'w>) -> Member<'w> {
        let controller = controller_of(machine);
        Member {
            machine,
            controller,
        }
    }

    fn hint(&self) -> Hint<'w> {
        let hint = self
            .controller
            .clone()
            .and_then(|controller| match controller {
                Some(controller) => Ok(Hint::Owner(
                    controller.get(owner::NAME)?.unwrap_or_default(),
                )),
                None => Ok(Hint::Label(self.machine.label(SET_LABEL)?)),
            });
        hint.or_assume(Hint::Unclear, "every set then looks at the Machine")
    }
}

type Index<'w> = FxHashMap<Hint<'w>, Vec<Member<'w>>>;

impl<'w> MachineSets<'w> {
    pub fn of(cluster: &'w Cluster) -> MachineSets<'w> {
        let sets = cluster.seen(MACHINE_SET, Scope::Everywhere);
        let mut sets = sets.or_assume_all("the audit skips a rule whose subjects are hidden");
        sets.retain(|set| cluster.in_scope(set.namespace()));
        if sets.is_empty() {
            return MachineSets(Vec::new());
        }
        let machines = cluster.seen(MACHINE, Scope::Everywhere);
        let mut index = Index::default();
        let machines = machines.or_assume_all("each set asks whether its namespace was read");
        let members = many::filter_map(&machines, |machine| {
            let member = Member::of(*machine);
            Some((member.hint(), member))
        });
        for (hint, member) in members {
            index.entry(hint).or_default().push(member);
        }
        let gather = |set| MachineSet::gather(cluster, set, &index);
        MachineSets(sets.into_par_iter().map(gather).collect())
    }

    /// The sets as they were before the change, whose result these are.
    pub fn before(&self, state: State<'w>, cluster: &'w Cluster) -> Option<MachineSets<'w>> {
        let earlier = state.before.cluster(&cluster.name)?;
        if state.changes_in(cluster).any(may_regroup) {
            return Some(MachineSets::of(earlier));
        }
        let as_it_was = |set: &MachineSet<'w>| MachineSet {
            cluster: earlier,
            object: state
                .change_of(set.object)
                .and_then(Change::old)
                .unwrap_or(set.object),
            ..set.clone()
        };
        let sets = MachineSets(self.0.iter().map(as_it_was).collect());
        debug_assert_eq!(sets.members(), MachineSets::of(earlier).members());
        Some(sets)
    }

    fn members(&self) -> Vec<Vec<Key>> {
        let of_set = |set: &MachineSet| set.machines.iter().map(|machine| machine.key()).collect();
        self.0.iter().map(of_set).collect()
    }

    pub fn find(&self, object: View) -> Option<&MachineSet<'w>> {
        let wanted = (object.namespace(), object.name());
        let found = self
            .0
            .binary_search_by_key(&wanted, |set| (set.object.namespace(), set.object.name()));
        self.0.get(found.ok()?)
    }
}

impl<'w> MachineSet<'w> {
    fn gather(cluster: &'w Cluster, object: View<'w>, index: &Index<'w>) -> MachineSet<'w> {
        let mut set = MachineSet {
            cluster,
            object,
            machines: Vec::new(),
            owned: Vec::new(),
            doubt: cluster
                .is_readable(MACHINE, Scope::In(namespace_of(object)))
                .err(),
            selector: object.get(machine_set::SELECTOR).map(Selector::of),
            uid: object.get(meta::UID),
        };
        let selected_name = object.get(machine_set::SELECTED_NAME);
        let selected_name = selected_name.or_assume(None, "the set then looks at every orphan");
        let mut hints = vec![Hint::Owner(object.name()), Hint::Unclear];
        match selected_name {
            Some(_) => hints.push(Hint::Label(selected_name)),
            None => hints.extend(index.keys().filter(|hint| matches!(hint, Hint::Label(_)))),
        }
        let mut candidates: Vec<&Member> = hints
            .iter()
            .filter_map(|hint| index.get(hint))
            .flatten()
            .collect();
        candidates.sort_by_key(|own| (own.machine.name(), own.machine.namespace()));
        let claims = many::filter_map(&candidates, |member| Some(set.claim(member)));
        for (claim, &Member { machine, .. }) in claims.into_iter().zip(candidates) {
            match claim.holds {
                Ok(true) => set.machines.push(machine),
                Ok(false) => {}
                Err(missing) => set.doubt = set.doubt.or(Some(missing)),
            }
            if claim.owns == Ok(true) {
                set.owned.push(machine);
            }
        }
        set
    }

    pub fn holds(&self, machine: View) -> Known<bool> {
        self.claim(&Member::of(machine)).holds
    }

    fn claim(&self, member: &Member) -> Claim {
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

/// Whether the change may alter which sets there are, or which Machines each has.
fn may_regroup(change: &Change) -> bool {
    let kind = change.current().kind();
    let keeps_its_own = change
        .old()
        .is_some_and(|old| old.uid() == change.current().uid())
        && change.paths_in(machine_set::SELECTOR.pattern()).is_empty();
    kind == MACHINE || (kind == MACHINE_SET && !keeps_its_own)
}

/// A manifest with no namespace is taken to be meant for the Machine API's.
fn namespace_of(object: View<'_>) -> &str {
    match object.namespace() {
        "" => NAMESPACE,
        namespace => namespace,
    }
}
