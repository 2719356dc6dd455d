//! The masters' health: what the machine controller and the etcd operator do with one that is down
//! or being deleted.

use super::authority::has_owner;
use crate::families::Unit;
use crate::families::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, ETCD_HOOK, HOME, MACHINE, cluster_infrastructure, is_active,
    machine, stored_control_plane_set,
};
use crate::families::common::masters::{Roster, replicas};
use crate::families::common::nodes::{NodeOf, Nodes, is_ready};
use crate::families::mapi::kinds::{instance, topology};
use crate::model::known::not;
use crate::model::{
    Assume, Change, Cluster, Coverage, Known, Missing, Need, View, condition, known,
};

/// The instance states in which nothing runs, on all platforms.
const OFF: [&str; 8] = [
    "stopping",
    "stopped",
    "deallocating",
    "deallocated",
    "terminated",
    "suspended",
    "poweredOff",
    "shutoff",
];

const ALL_MASTERS: Need = Need {
    what: "the files hold fewer masters than a control plane has",
    how: "Add the output of:",
};

/// The masters of one cluster, with or without a ControlPlaneMachineSet.
pub struct Masters<'w> {
    pub cluster: &'w Cluster,
    /// Also one that is being deleted.
    pub set: Known<Option<View<'w>>>,
    pub roster: Roster<'w>,
    pub nodes: Nodes<'w>,
}

impl Unit for Masters<'static> {
    type Of<'w> = Masters<'w>;
}

/// Why a master that is not being deleted does not serve.
#[derive(Clone, Copy, PartialEq)]
pub enum Outage {
    Failed,
    Off,
    NotCreated,
    NotReady,
}

/// Why the deletion of a master may not end well.
#[derive(Clone, Copy, PartialEq)]
pub enum Hazard {
    /// Too few masters stay, and nothing makes another.
    NoReplacer,
    /// The quorum rests on masters that are being deleted.
    QuorumLeaving,
    /// Its dead etcd member stands in the way of the replacement's.
    DeadMember,
}

impl<'w> Masters<'w> {
    pub fn of(cluster: &'w Cluster) -> Masters<'w> {
        let set = stored_control_plane_set(cluster);
        let counter = set
            .clone()
            .or_assume(None, "`at_full_size` then fails unless all are listed");
        let roster = Roster::by_role(cluster, counter);
        Masters {
            cluster,
            set,
            nodes: Nodes::of(cluster, &roster.masters),
            roster,
        }
    }

    /// None count before installation.
    pub fn count(&self) -> Known<usize> {
        let has_phase = |machine: &View| Ok(machine.get(machine::PHASE)?.is_some());
        if known::any(self.roster.masters.iter().map(has_phase))? {
            return Ok(self.roster.masters.len());
        }
        if let Err(missing) = &self.roster.decided {
            let machines = self.cluster.seen(MACHINE, HOME).unhidden()?;
            if known::any(machines.iter().map(has_phase))? {
                return Err(missing.clone());
            }
        }
        Ok(0)
    }

    /// How many masters the control plane is meant to have.
    pub fn size(&self) -> Known<usize> {
        if let Some(set) = self.set.clone()? {
            return Ok(usize::try_from(replicas(set)?).unwrap_or_default());
        }
        let Some(infrastructure) = cluster_infrastructure(self.cluster)? else {
            return Ok(3);
        };
        Ok(match infrastructure.get(topology::CONTROL_PLANE)? {
            Some("SingleReplica") => 1,
            Some("DualReplica" | "HighlyAvailableArbiter") => 2,
            _ => 3,
        })
    }

    /// Fails if the input is not known to hold every Machine, and has fewer masters than it should.
    pub fn at_full_size(&self) -> Known<()> {
        let is_listed = self.cluster.coverage(MACHINE, HOME) == Coverage::Listed;
        if is_listed || self.roster.masters.len() >= self.size()? {
            return Ok(());
        }
        Err(Missing::Need {
            need: &ALL_MASTERS,
            about: None,
            commands: vec![
                "kubectl get machines.machine.openshift.io -n openshift-machine-api -o yaml".into(),
            ],
        })
    }

    /// Whether enough control plane Nodes are Ready.
    pub fn is_whole(&self) -> Known<bool> {
        let shown = &self.nodes.control_plane;
        let mut answers: Vec<Known<bool>> = shown.iter().map(|node| is_ready(*node)).collect();
        if let Err(missing) = &self.nodes.complete {
            for master in &self.roster.masters {
                let name = master.get(machine::NODE_NAME);
                let is_shown = shown.iter().any(|node| name == Ok(Some(node.name())));
                if name != Ok(None) && !is_shown {
                    answers.push(Err(missing.clone()));
                }
            }
        }
        at_least(self.size()?, answers)
    }

    /// The first reason that holds.
    pub fn outage(&self, master: View) -> Known<Option<Outage>> {
        let runs = || master.is(machine::PHASE, "Running");
        let outages = [
            Outage::Failed,
            Outage::Off,
            Outage::NotCreated,
            Outage::NotReady,
        ];
        known::find(outages, |outage| match outage {
            Outage::Failed => master.is(machine::PHASE, "Failed"),
            Outage::Off => known::all([runs(), is_off(master), not(self.has_ready_node(master))]),
            Outage::NotCreated => known::all([
                not(master.has(machine::NODE_REF)),
                failed_creation(master).map(|failure| failure.is_some()),
            ]),
            Outage::NotReady => known::all([
                runs(),
                not(self.nodes.is_ready(master)),
                not(self.is_whole()),
            ]),
        })
    }

    fn has_ready_node(&self, master: View) -> Known<bool> {
        match self.nodes.of_master(master) {
            Ok(NodeOf::Found(node)) => is_ready(node),
            // Someone who may not list Nodes must still hear of an instance that is off.
            Ok(NodeOf::Gone | NodeOf::NotShown) | Err(Missing::Kind { .. }) => Ok(false),
            Err(missing) => Err(missing),
        }
    }

    /// Whether so many masters are down that those which run are no majority.
    pub fn has_lost_majority(&self) -> Known<bool> {
        self.roster.complete.clone()?;
        self.at_full_size()?;
        let runs = |master: &View| {
            let is_up = self.outage(*master).map(|outage| outage.is_none());
            let by_machine = known::all([is_up, self.nodes.is_ready(*master)]);
            known::any([self.has_ready_node(*master), by_machine])
        };
        let running = self.roster.masters.iter().map(runs).collect();
        not(at_least(self.size()? / 2 + 1, running))
    }

    /// The first that holds for a master that is being deleted.
    pub fn hazard(&self, master: View) -> Known<Option<Hazard>> {
        self.roster.complete.clone()?;
        self.at_full_size()?;
        let size = self.size()?;
        let hazards = [
            Hazard::NoReplacer,
            Hazard::QuorumLeaving,
            Hazard::DeadMember,
        ];
        known::find(hazards, |hazard| match hazard {
            Hazard::NoReplacer => known::all([
                not(at_least(size, self.staying())),
                not(self.has_replacer()),
            ]),
            Hazard::QuorumLeaving => known::all([has_hook(master), not(self.keeps_majority())]),
            Hazard::DeadMember => known::all([
                has_hook(master),
                not(self.nodes.is_ready(master)),
                not(at_least(size, self.staying_ready())),
            ]),
        })
    }

    /// Whether the masters that stay and are ready are enough for etcd's quorum.
    fn keeps_majority(&self) -> Known<bool> {
        at_least(self.size()? / 2 + 1, self.staying_ready())
    }

    /// Whether it is safe to take the hook off this master, which is not ready: the input shows
    /// that it is down, that a majority stays, and that no other master waits on its hook.
    pub fn can_spare_hook(&self, master: View) -> Known<bool> {
        self.nodes.complete.clone()?;
        let others = self.roster.masters.iter().copied();
        let leaving = others.filter(|other| other.is_deleting() && !other.is_same_object(master));
        known::all([
            self.keeps_majority(),
            not(self.has_ready_node(master)),
            not(self.is_whole()),
            not(known::any(leaving.map(has_hook))),
        ])
    }

    /// The etcd operator removes a healthy member only when there is one to spare.
    pub fn is_held_by_etcd(&self, master: View) -> Known<bool> {
        known::all([has_hook(master), self.nodes.is_ready(master)])
    }

    fn staying(&self) -> Vec<Known<bool>> {
        self.roster
            .masters
            .iter()
            .map(|master| stays(*master))
            .collect()
    }

    fn staying_ready(&self) -> Vec<Known<bool>> {
        let serves = |master: &View| known::all([stays(*master), self.nodes.is_ready(*master)]);
        self.roster.masters.iter().map(serves).collect()
    }

    /// Where the input may merely lack the set, its owner references stand for it.
    pub fn has_replacer(&self) -> Known<bool> {
        if let Some(set) = self.set.clone()? {
            return Ok(!set.is_deleting() && is_active(set)?);
        }
        if self.cluster.coverage(CONTROL_PLANE_MACHINE_SET, HOME) == Coverage::Listed {
            return Ok(false);
        }
        let masters = self.roster.masters.iter();
        known::any(masters.map(|master| has_owner(*master, CONTROL_PLANE_MACHINE_SET)))
    }
}

/// Whether a master that is being deleted waits for ever on etcd's hook.
pub fn deletion_hangs(cluster: &Cluster, master: View) -> Known<bool> {
    let masters = Masters::of(cluster);
    let is_unreplaced = masters
        .hazard(master)
        .map(|hazard| hazard == Some(Hazard::NoReplacer));
    known::all([is_unreplaced, masters.is_held_by_etcd(master)])
}

/// Whether the change takes etcd's hook off a master that is being deleted, while it still runs a
/// member that the cluster needs.
pub fn is_let_go_early(cluster: &Cluster, change: &Change) -> Known<bool> {
    let (Some(old), master) = (change.old(), change.current()) else {
        return Ok(false);
    };
    if !master.is_deleting() || has_hook(old) != Ok(true) || has_hook(master) != Ok(false) {
        return Ok(false);
    }
    let masters = Masters::of(cluster);
    known::all([
        known::any([
            masters.nodes.is_ready(master),
            masters.has_ready_node(master),
        ]),
        not(at_least(masters.size()?, masters.staying_ready())),
    ])
}

/// The provider's condition which says that it could not create the instance.
pub fn failed_creation(master: View<'_>) -> Known<Option<View<'_>>> {
    let found = known::find(master.each_known(instance::CONDITIONS), |entry| {
        let entry = entry.clone()?;
        let is_about_creation = entry
            .get(condition::TYPE)
            .map(|about| matches!(about, Some("MachineCreation" | "MachineCreated")));
        known::all([is_about_creation, entry.is(condition::STATUS, "False")])
    });
    found?.transpose()
}

fn is_off(master: View) -> Known<bool> {
    let state = master.get(instance::STATE)?.unwrap_or_default();
    Ok(OFF.iter().any(|off| off.eq_ignore_ascii_case(state)))
}

fn stays(master: View) -> Known<bool> {
    Ok(!master.is_deleting() && !master.is(machine::PHASE, "Failed")?)
}

fn has_hook(master: View) -> Known<bool> {
    master.includes(instance::PRE_DRAIN_HOOKS, ETCD_HOOK)
}

/// The unknown answers matter only if they could make up the number.
fn at_least(number: usize, answers: Vec<Known<bool>>) -> Known<bool> {
    let sure = answers.iter().filter(|answer| **answer == Ok(true)).count();
    let mut doubts: Vec<Missing> = answers.into_iter().filter_map(Result::err).collect();
    if sure >= number || sure + doubts.len() < number {
        return Ok(sure >= number);
    }
    Err(doubts.swap_remove(0))
}
