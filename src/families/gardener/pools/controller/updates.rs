//! The edits that leave a pool's hash alone: those that reach its nodes, and those that never do.

use super::edits::is_respelling;
use super::pair::Pair;
use crate::families::gardener::pools::hash::config::VIRTUAL_CAPACITY;
use crate::families::gardener::pools::hash::key::HASHED_KUBELET;
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::pools::pool::Pool;
use crate::families::gardener::pools::setting::{is_within, paths};
use crate::model::{Difference, Known, Path};

/// The keys of a pool that the machine controller or the node agent applies to running nodes.
const APPLIED: [&str; 7] = [
    "labels",
    "annotations",
    "taints",
    "sysctls",
    "caBundle",
    "cri.containerRuntimes",
    "systemComponents",
];

/// What is applied to the nodes without a drain. Both states are a Shoot's.
pub fn applied(pair: Pair) -> Known<Vec<Path>> {
    let (old, new) = (pair.old, pair.new);
    let is_applied =
        |path: &Path| !is_within(path, HASHED_KUBELET) && !is_within(path, &["systemReserved"]);
    let kubelet = by_value(pair.changes_where(old.kubelet, new.kubelet, is_applied)?);
    let mut found: Vec<Path> = paths(&kubelet).collect();
    found.extend(paths(&pair.changes(|pool| pool.version)?));
    for key in APPLIED {
        found.extend(paths(&pair.changes(|pool| pool.at(key))?));
    }
    if old.local_dns.is_true()? != new.local_dns.is_true()? {
        found.push(new.local_dns.path());
    }
    if allows_ssh(old)? != allows_ssh(new)? {
        found.push(new.shoot.object.path_of(shared::SSH_ACCESS));
    }
    Ok(found)
}

/// What only new nodes get, unless it changes the hash.
pub fn for_new_nodes(pair: Pair) -> Known<Vec<Path>> {
    let reaches_nodes = |path: &Path| !is_within(path, &[VIRTUAL_CAPACITY]);
    let config = pair.changes_where(pair.old.config(), pair.new.config(), reaches_nodes)?;
    let volumes = [
        pair.changes(Pool::volume)?,
        pair.changes(Pool::data_volumes)?,
    ];
    Ok(paths(&[config, volumes.concat()].concat()).collect())
}

/// The leaves with which a pool takes up or gives up its own version or kubelet.
pub fn of_inheritance(pair: Pair) -> Known<Vec<Path>> {
    let mut found = Vec::new();
    for key in ["kubernetes.version", "kubernetes.kubelet"] {
        let (old, new) = (pair.old.at(key), pair.new.at(key));
        if old.is_set()? != new.is_set()? {
            found.extend(paths(&old.changes_to(new)?));
        }
    }
    Ok(found)
}

/// Less the quantities and durations that are only spelt otherwise.
pub fn by_value(mut changes: Vec<Difference>) -> Vec<Difference> {
    changes.retain(|change| !is_respelling(&change.path, &change.expected, &change.actual));
    changes
}

fn allows_ssh(pool: &Pool) -> Known<bool> {
    Ok(pool.shoot.object.get(shared::SSH_ACCESS)?.unwrap_or(true))
}
