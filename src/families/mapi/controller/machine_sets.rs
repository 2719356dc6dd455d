//! Which Machines are each MachineSet's. A cluster may have tens of thousands, so each is held
//! only against the sets that it names.

use super::authority::controller_of;
use crate::compare::selector::Selector;
use crate::families::common::machine_api::{MACHINE, MACHINE_SET, NAMESPACE};
use crate::families::common::many;
use crate::families::mapi::kinds::{machine_set, owner};
use crate::model::{
    Assume, Change, Cluster, Coverage, Key, Known, Missing, Scope, State, View, known, meta,
};
use rustc_hash::FxHashMap;

pub const SET_LABEL: &str = "machine.openshift.io/cluster-api-machineset";

/// The MachineSets of one cluster that are in scope, by namespace and name.
pub struct MachineSets<'w>(pub Vec<MachineSet<'w>>);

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

/// The positions of the sets that a Machine may belong to.
#[derive(Default)]
struct Index<'w> {
    by_hint: FxHashMap<Hint<'w>, Vec<usize>>,
    /// Those that do not select by the usual label, and so may adopt any orphan.
    unlabelled: Vec<usize>,
}

impl<'w> Index<'w> {
    fn of(sets: &[MachineSet<'w>]) -> Index<'w> {
        let mut index = Index::default();
        for (position, MachineSet { object, .. }) in sets.iter().enumerate() {
            let mut hints = vec![Hint::Owner(object.name()), Hint::Unclear];
            let selected_name = object.get(machine_set::SELECTED_NAME);
            match selected_name.or_assume(None, "the set then looks at every orphan") {
                Some(name) => hints.push(Hint::Label(Some(name))),
                None => index.unlabelled.push(position),
            }
            for hint in hints {
                index.by_hint.entry(hint).or_default().push(position);
            }
        }
        index
    }

    fn candidates(&self, hint: Hint<'w>) -> impl Iterator<Item = usize> {
        let adopting: &[usize] = match hint {
            Hint::Label(_) => &self.unlabelled,
            Hint::Owner(_) | Hint::Unclear => &[],
        };
        let named = self.by_hint.get(&hint).into_iter().flatten();
        named.chain(adopting).copied()
    }
}

/// What one set has among some of the Machines.
#[derive(Default)]
struct Share<'w> {
    machines: Vec<View<'w>>,
    owned: Vec<View<'w>>,
    doubt: Option<Missing>,
}

impl<'w> Share<'w> {
    fn add(&mut self, machine: View<'w>, claim: Claim) {
        match claim.holds {
            Ok(true) => self.machines.push(machine),
            Ok(false) => {}
            Err(missing) => self.doubt = self.doubt.take().or(Some(missing)),
        }
        if claim.owns == Ok(true) {
            self.owned.push(machine);
        }
    }
}

impl<'w> MachineSets<'w> {
    pub fn of(cluster: &'w Cluster) -> MachineSets<'w> {
        let sets = cluster.seen(MACHINE_SET, Scope::Everywhere);
        let mut sets = sets.or_assume_all("the audit skips a rule whose subjects are hidden");
        sets.retain(|set| cluster.in_scope(set.namespace()));
        if sets.is_empty() {
            return MachineSets(Vec::new());
        }
        let mut sets = Vec::from_iter(sets.into_iter().map(|set| MachineSet::empty(cluster, set)));
        let index = Index::of(&sets);
        let machines = cluster.seen(MACHINE, Scope::Everywhere);
        let machines = machines.or_assume_all("each set asks whether its namespace was read");
        let shares = many::in_shares(&machines, |machines| {
            let mut shares: FxHashMap<usize, Share> = FxHashMap::default();
            for machine in machines {
                let member = Member::of(machine);
                for position in index.candidates(member.hint()) {
                    let share = shares.entry(position).or_default();
                    share.add(machine, sets[position].claim(&member));
                }
            }
            shares
        });
        for (position, share) in shares.into_iter().flatten() {
            let set = &mut sets[position];
            set.machines.extend(share.machines);
            set.owned.extend(share.owned);
            set.doubt = set.doubt.take().or(share.doubt);
        }
        // The Machines came by namespace and name, and a set may have some with no namespace.
        if machines
            .first()
            .is_some_and(|own| own.namespace().is_empty())
        {
            for set in &mut sets {
                set.machines.sort_by_key(|machine| machine.name());
                set.owned.sort_by_key(|machine| machine.name());
            }
        }
        MachineSets(sets)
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
    fn empty(cluster: &'w Cluster, object: View<'w>) -> MachineSet<'w> {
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
