//! Which Machines are each MachineSet's. A cluster may have tens of thousands, so each is held
//! only against the sets that it names.

use super::machine_set::{Claim, MachineSet, Member};
use crate::families::common::machine_api::{MACHINE, MACHINE_SET};
use crate::families::common::many::{self, Latest};
use crate::families::mapi::kinds::{machine_set, owner, owners};
use crate::model::{Assume, Change, Cluster, Key, Known, Missing, Scope, State, View, meta};
use rustc_hash::FxHashMap;

pub const SET_LABEL: &str = "machine.openshift.io/cluster-api-machineset";

/// The MachineSets of one cluster that are in scope, by namespace and name.
pub struct MachineSets<'w>(pub Vec<MachineSet<'w>>);

/// What a Machine says of the set that it may belong to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Hint<'w> {
    /// It has a controller of this name.
    Owner(&'w str),
    /// It has none, and this in the label that usually names its set.
    Label(Option<&'w str>),
    Unclear,
}

impl<'w> Hint<'w> {
    fn of(member: &Member<'w>) -> Known<Hint<'w>> {
        Ok(match member.controller.clone()? {
            Some(controller) => Hint::Owner(controller.get(owner::NAME)?.unwrap_or_default()),
            None => Hint::Label(member.machine.label(SET_LABEL)?),
        })
    }
}

/// The sets, and the positions of those that a Machine may belong to.
struct Index<'s, 'w> {
    sets: &'s [MachineSet<'w>],
    by_hint: FxHashMap<Hint<'w>, Vec<usize>>,
    /// Those that do not select by the usual label, and so may adopt any orphan.
    unlabelled: Vec<usize>,
}

impl<'s, 'w> Index<'s, 'w> {
    fn of(sets: &'s [MachineSet<'w>]) -> Index<'s, 'w> {
        let mut index = Index {
            sets,
            by_hint: FxHashMap::default(),
            unlabelled: Vec::new(),
        };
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

    /// By the position of the set.
    fn share_out(&self, machines: impl Iterator<Item = View<'w>>) -> FxHashMap<usize, Share<'w>> {
        let (mut shares, mut latest) = (FxHashMap::<usize, Share>::default(), Latest::new());
        for machine in machines {
            let grounds = (
                machine.namespace(),
                machine.spelling_of(meta::LABELS),
                machine.spelling_of(owners::LIST),
            );
            for (position, claim) in latest.answer(grounds, || self.claims_on(machine)) {
                shares.entry(*position).or_default().add(machine, claim);
            }
        }
        shares
    }

    fn claims_on(&self, machine: View<'w>) -> Vec<(usize, Claim)> {
        let member = Member::of(machine);
        let hint = Hint::of(&member).or_assume(Hint::Unclear, "every set then looks at it");
        let adopting: &[usize] = match hint {
            Hint::Label(_) => &self.unlabelled,
            Hint::Owner(_) | Hint::Unclear => &[],
        };
        let named = self.by_hint.get(&hint).into_iter().flatten();
        let claim = |position: &usize| (*position, self.sets[*position].claim(&member));
        named.chain(adopting).map(claim).collect()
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
    fn add(&mut self, machine: View<'w>, claim: &Claim) {
        match &claim.holds {
            Ok(true) => self.machines.push(machine),
            Ok(false) => {}
            Err(missing) => self.doubt = self.doubt.take().or_else(|| Some(missing.clone())),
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
        let shares = many::in_shares(&machines, |machines| index.share_out(machines));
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
        let as_it_was = |set: &MachineSet<'w>| {
            let mut set = set.clone();
            let old = state.change_of(set.object).and_then(Change::old);
            (set.cluster, set.object) = (earlier, old.unwrap_or(set.object));
            set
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

/// Whether the change may alter which sets there are, or which Machines each has.
fn may_regroup(change: &Change) -> bool {
    let kind = change.current().kind();
    let keeps_its_own = change
        .old()
        .is_some_and(|old| old.uid() == change.current().uid())
        && change.paths_in(machine_set::SELECTOR.pattern()).is_empty();
    kind == MACHINE || (kind == MACHINE_SET && !keeps_its_own)
}
