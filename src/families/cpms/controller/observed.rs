//! What the operator finds in the cluster: the masters, their Nodes, and what is outside the set.

use super::flaw::OPERATOR_STALLED;
use super::master::Master;
use crate::families::common::machine_api::{
    HOME, MACHINE, NAMESPACE, explained, is_master, machine, set,
};
use crate::families::common::masters::{Roster, candidates, selector_of};
use crate::families::common::nodes::Nodes;
use crate::model::{Assume, Cluster, Coverage, Known, Missing, Need, View, known};

const NO_MASTERS: Need = Need {
    what: "the input has the ControlPlaneMachineSet, but none of its master Machines",
    how: "If they were removed for a user-provisioned installation, remove the set too, or the \
          operator goes Degraded. Otherwise add the output of:",
};

/// One control plane, as far as the input shows it.
#[derive(Clone)]
pub struct Observed<'w> {
    pub cluster: &'w Cluster,
    /// By name.
    pub masters: Vec<Master<'w>>,
    /// Every Machine that the set selects, also one that a plan has already let go.
    pub selected: Vec<View<'w>>,
    /// Fails if a Machine's labels are masked.
    pub decided: Known<()>,
    /// Fails if there may be more masters.
    pub complete: Known<()>,
    /// The set is known to have no master at all.
    pub is_masterless: Known<bool>,
    pub is_installed: Known<bool>,
    pub nodes: Nodes<'w>,
    /// Machines with a master's role that the set does not select.
    pub strays: Vec<Known<View<'w>>>,
    /// The message of the set's condition `Error`, if that is true.
    pub reported_error: Known<Option<&'w str>>,
    /// The masters and the strays are among these.
    candidates: Vec<View<'w>>,
}

impl<'w> Observed<'w> {
    pub fn of(cluster: &'w Cluster, set: View<'w>) -> Observed<'w> {
        Observed::among(cluster, set, candidates(cluster, set))
    }

    /// In a copy of its cluster in which no label and no selector has changed. The workers, which
    /// may be thousands, need no second look.
    pub fn again<'a>(&self, cluster: &'a Cluster, set: View<'a>) -> Known<Observed<'a>> {
        let mut same = Vec::new();
        for machine in &self.candidates {
            same.extend(cluster.given(MACHINE, machine.namespace(), machine.name())?);
        }
        debug_assert_eq!(
            Vec::from_iter(same.iter().map(|machine| machine.key())),
            Vec::from_iter(candidates(cluster, set).into_iter().map(View::key))
        );
        Ok(Observed::among(cluster, set, same))
    }

    fn among(cluster: &'w Cluster, set: View<'w>, candidates: Vec<View<'w>>) -> Observed<'w> {
        let mut roster = Roster::selected_among(cluster, set, &candidates);
        let is_masterless = is_masterless(cluster, set, &roster);
        if is_masterless == Ok(true) {
            roster.complete = Ok(());
        }
        // Masters that are not in the input may be running.
        let mut hidden = roster.decided.clone();
        if set.has(set::COUNTED) != Ok(false) {
            hidden = roster.complete.clone();
        }
        Observed {
            is_masterless,
            strays: strays(&candidates, set),
            candidates,
            reported_error: reported_error(set),
            ..Observed::new(cluster, roster, hidden)
        }
    }

    /// The Machines with a master's role, where no set selects any.
    pub fn without_set(cluster: &'w Cluster) -> Observed<'w> {
        let roster = Roster::by_role(cluster, None);
        let hidden = roster.decided.clone();
        Observed::new(cluster, roster, hidden)
    }

    fn new(cluster: &'w Cluster, roster: Roster<'w>, hidden: Known<()>) -> Observed<'w> {
        let nodes = Nodes::of(cluster, &roster.masters);
        let signs = roster.masters.iter().map(|master| has_started(*master));
        let is_installed = known::any(signs.chain([hidden.map(|()| false)]));
        let master = |view: &View<'w>| {
            let is_manifest = is_installed.clone().map(|is_installed| !is_installed);
            Master::of(*view, known::any([is_manifest, nodes.is_ready(*view)]))
        };
        Observed {
            cluster,
            masters: roster.masters.iter().map(master).collect(),
            selected: roster.masters,
            decided: roster.decided,
            complete: roster.complete,
            is_masterless: Ok(false),
            is_installed,
            nodes,
            strays: Vec::new(),
            candidates: Vec::new(),
            reported_error: Ok(None),
        }
    }

    /// Fails if there is no master to judge.
    pub fn has_masters(&self) -> Known<()> {
        if !self.masters.is_empty() {
            return Ok(());
        }
        self.decided.clone()?;
        self.cluster.is_readable(MACHINE, HOME)?;
        if self.is_masterless.clone()? {
            return Err(Missing::Halted(OPERATOR_STALLED));
        }
        Err(Missing::Need {
            need: &NO_MASTERS,
            about: None,
            commands: vec![format!(
                "oc get {} -n {NAMESPACE} -o yaml",
                MACHINE.resource()
            )],
        })
    }

    /// Fails unless there are masters, and the input has them all.
    pub fn has_every_master(&self) -> Known<()> {
        if self.is_masterless == Ok(true) {
            return Ok(());
        }
        self.has_masters()?;
        self.complete.clone()
    }
}

fn has_started(master: View) -> Known<bool> {
    known::any([master.has(machine::PHASE), master.has(machine::NODE_REF)])
}

fn is_masterless(cluster: &Cluster, set: View, roster: &Roster) -> Known<bool> {
    if !roster.masters.is_empty() {
        return Ok(false);
    }
    roster.decided.clone()?;
    let machines = cluster.seen(MACHINE, HOME).unhidden()?;
    let were_listed = match cluster.coverage(MACHINE, HOME) {
        Coverage::Listed if cluster.install.is_some() => return Ok(true),
        Coverage::Listed => true,
        // Only an empty MachineList implies the kind without holding an object of it.
        Coverage::Implied if machines.is_empty() => true,
        Coverage::Implied => {
            cluster.came_as_list(MACHINE) && machines.iter().any(|one| one.uid().is_some())
        }
        _ => false,
    };
    Ok(were_listed && set.uid().is_some() && set.get(set::COUNTED)?.unwrap_or(0) == 0)
}

fn strays<'w>(machines: &[View<'w>], set: View) -> Vec<Known<View<'w>>> {
    let selects = selector_of(set);
    let stray = |machine: &View<'w>| {
        let is_stray = known::all([is_master(*machine), known::not(selects(*machine))]);
        Ok(is_stray?.then_some(*machine))
    };
    machines
        .iter()
        .map(stray)
        .filter_map(Known::transpose)
        .collect()
}

fn reported_error(set: View<'_>) -> Known<Option<&str>> {
    let Some(condition) = set.condition("Error")? else {
        return Ok(None);
    };
    if set.condition_status("Error")? != Some("True") {
        return Ok(None);
    }
    let message = condition.get(explained::MESSAGE);
    let message = message.or_assume(Some("(masked)"), "it is only quoted");
    Ok(Some(message.unwrap_or("(no message)")))
}
