//! The control plane's Nodes, and what they say of each master.

use super::kubernetes::NODE;
use super::machine_api::machine;
use crate::model::{Cluster, Coverage, Known, Missing, Scope, View, known};

const ROLE_LABELS: [&str; 2] = [
    "node-role.kubernetes.io/master",
    "node-role.kubernetes.io/control-plane",
];

/// What the input shows of a master's Node.
#[derive(Clone, Copy)]
pub enum NodeOf<'w> {
    Found(View<'w>),
    /// The master names one that does not exist.
    Gone,
    /// The master names none, or the input may just lack it.
    NotShown,
}

/// The control plane Nodes of one cluster.
#[derive(Clone)]
pub struct Nodes<'w> {
    cluster: &'w Cluster,
    /// Those that are known to be the control plane's.
    pub control_plane: Vec<View<'w>>,
    /// Fails unless there is one, and there can be no other.
    pub complete: Known<()>,
    /// Whether a Node that is not in the input does not exist.
    shows_absence: Known<bool>,
}

impl<'w> Nodes<'w> {
    pub fn of(cluster: &'w Cluster, masters: &[View<'w>]) -> Nodes<'w> {
        let (nodes, hidden) = cluster.seen(NODE, Scope::Everywhere).split();
        let mut control_plane = Vec::new();
        let mut decided = Ok(());
        for node in nodes {
            match known::any(ROLE_LABELS.map(|label| Ok(node.label(label)? == Some("")))) {
                Ok(true) => control_plane.push(node),
                Ok(false) => {}
                Err(missing) => decided = decided.and(Err(missing)),
            }
        }
        let mut given = holds_all(cluster, masters);
        if control_plane.is_empty() {
            given = Err(cluster.lacks(NODE, Scope::Everywhere));
        }
        let shows_absence = match hidden {
            Some(missing) => Err(missing),
            None if control_plane.is_empty() => decided.clone().map(|()| false),
            None => Ok(given.is_ok()),
        };
        Nodes {
            cluster,
            control_plane,
            complete: decided.and(given),
            shows_absence,
        }
    }

    pub fn of_master(&self, master: View) -> Known<NodeOf<'w>> {
        let Some(name) = master.get(machine::NODE_NAME)? else {
            return Ok(NodeOf::NotShown);
        };
        if let Some(node) = self.cluster.given(NODE, "", name)? {
            return Ok(NodeOf::Found(node));
        }
        if self.shows_absence.clone()? {
            return Ok(NodeOf::Gone);
        }
        Ok(NodeOf::NotShown)
    }

    /// The master runs and has a Node, which is Ready as far as the input shows it.
    pub fn is_ready(&self, master: View) -> Known<bool> {
        let runs = master
            .get(machine::PHASE)
            .map(|phase| matches!(phase, Some("Running" | "Deleting")));
        let node_is_ready = self.of_master(master).and_then(|node| match node {
            NodeOf::Found(node) => is_ready(node),
            NodeOf::Gone => Ok(false),
            NodeOf::NotShown => Ok(true),
        });
        known::all([master.has(machine::NODE_REF), runs, node_is_ready])
    }
}

pub fn is_ready(node: View) -> Known<bool> {
    Ok(node.condition_status("Ready")? == Some("True"))
}

/// Nodes that were exported one by one are counted by the masters that name them.
fn holds_all(cluster: &Cluster, masters: &[View]) -> Known<()> {
    cluster.covers(NODE, Scope::Everywhere)?;
    let is_listed = cluster.coverage(NODE, Scope::Everywhere) == Coverage::Listed;
    if is_listed || cluster.came_as_list(NODE) {
        return Ok(());
    }
    for master in masters {
        if let Some(name) = master.get(machine::NODE_NAME)?
            && cluster.given(NODE, "", name)?.is_none()
        {
            return Err(Missing::Object {
                kind: NODE,
                namespace: String::new(),
                name: name.to_owned(),
            });
        }
    }
    Ok(())
}
