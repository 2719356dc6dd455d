//! Two states of one pool, and where they differ.

use crate::families::gardener::pools::kinds::any_pool;
use crate::families::gardener::pools::pool::{DEFAULT_ARCHITECTURE, Pool};
use crate::families::gardener::pools::setting::{Setting, is_within};
use crate::model::{Difference, Known, Path};
use serde_json::Value;

/// The keys of a pool whose effect is known.
const MODELLED: &[&str] = &[
    "annotations",
    "caBundle",
    "clusterAutoscaler",
    "cri.containerRuntimes",
    "cri.name",
    "dataVolumes",
    "kubernetes.kubelet",
    "kubernetes.version",
    "labels",
    "machine.image.name",
    "machine.image.version",
    "machine.type",
    "machineControllerManager",
    "maxSurge",
    "maxUnavailable",
    "maximum",
    "minimum",
    "name",
    "priority",
    "providerConfig",
    "sysctls",
    "systemComponents",
    "taints",
    "updateStrategy",
    "volume",
    "zones",
];

/// Two states of one pool.
#[derive(Clone, Copy)]
pub struct Pair<'p, 'w> {
    pub old: &'p Pool<'w>,
    pub new: &'p Pool<'w>,
    /// Nothing has written to it, so a place that both states share holds one value, known or not.
    pub is_unedited: bool,
    /// The image version is new, and Gardener is yet to complete it.
    pub has_open_image: bool,
}

impl<'p, 'w> Pair<'p, 'w> {
    /// Two states that were both read, with no change laid over either.
    pub fn stored(old: &'p Pool<'w>, new: &'p Pool<'w>) -> Pair<'p, 'w> {
        Pair {
            old,
            new,
            is_unedited: true,
            has_open_image: false,
        }
    }

    pub fn changes(self, place: impl Fn(&Pool<'w>) -> Setting<'w>) -> Known<Vec<Difference>> {
        self.changes_where(place(self.old), place(self.new), |_| true)
    }

    pub fn changes_where(
        self,
        old: Setting,
        new: Setting,
        matters: impl Fn(&Path) -> bool,
    ) -> Known<Vec<Difference>> {
        match old.changes_where(new, matters) {
            Err(_) if self.is_unedited && old.is_same_place(new) => Ok(Vec::new()),
            changes => changes,
        }
    }

    /// Whether the two are known to be spelt the same there, but for an empty list.
    pub fn is_alike(self, place: impl Fn(&Pool<'w>) -> Setting<'w>) -> bool {
        let (old, new) = (place(self.old), place(self.new));
        match (old.value(), new.value()) {
            (Ok(old), Ok(new)) => {
                let is_empty =
                    |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
                old == new || (is_empty(&old) && is_empty(&new))
            }
            _ => self.is_unedited && old.is_same_place(new),
        }
    }

    /// In the keys of the Shoot's pool that this model knows nothing of.
    pub fn other_changes(self) -> Known<Vec<Difference>> {
        let (Some(old), Some(new)) = (self.old.declared, self.new.declared) else {
            return Ok(Vec::new());
        };
        let is_other = |path: &Path| {
            !is_within(path, MODELLED) && !is_within(path, &[any_pool::KUBELET_VOLUME.pattern()])
        };
        let mut changes = self.changes_where(old.into(), new.into(), is_other)?;
        changes
            .retain(|change| !(change.expected.is_null() && change.actual == DEFAULT_ARCHITECTURE));
        Ok(changes)
    }
}
