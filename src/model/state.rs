//! A world before and after a change, as a controller gets it.

use super::cluster::Cluster;
use super::object::Obj;
use super::path::Path;
use super::view::View;
use super::world::World;
use serde_json::Value;

/// One place at which an object changed. Null means absent.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: Path,
    pub before: Value,
    pub after: Value,
    /// The place is masked or withheld, so the values are not known here and are never shown.
    pub is_hidden: bool,
}

/// An object that a change created, updated or deleted. What was refused is no change.
#[derive(Clone, Debug)]
pub struct Change {
    /// None if it is new.
    pub before: Option<Obj>,
    /// A deleted object stays, with a `deletionTimestamp`.
    pub after: Obj,
    /// Leaves only, and none for a new object. A deletion is at `metadata.deletionTimestamp`.
    pub edits: Vec<Edit>,
}

impl Change {
    pub fn old(&self) -> Option<View<'_>> {
        self.before.as_ref().map(View::of)
    }

    pub fn current(&self) -> View<'_> {
        View::of(&self.after)
    }

    pub fn is_deletion(&self) -> bool {
        self.after.deleting && self.before.as_ref().is_some_and(|before| !before.deleting)
    }

    /// The changed paths at, above or below `prefix`.
    pub fn paths_in(&self, prefix: impl Into<Path>) -> Vec<Path> {
        let prefix = prefix.into();
        let paths = self.edits.iter().map(|edit| &edit.path);
        paths
            .filter(|path| path.overlaps(&prefix))
            .cloned()
            .collect()
    }
}

/// What a controller's function is given. With no change, the two worlds are the same.
#[derive(Clone, Copy)]
pub struct State<'w> {
    pub before: &'w World,
    pub after: &'w World,
    /// Sorted by their objects' identity.
    pub changes: &'w [Change],
}

impl<'w> State<'w> {
    pub fn unchanged(world: &'w World) -> State<'w> {
        State {
            before: world,
            after: world,
            changes: &[],
        }
    }

    pub fn change_of(self, view: View) -> Option<&'w Change> {
        let wanted = view.stored().identity();
        let found = self
            .changes
            .binary_search_by(|change| change.after.identity().cmp(&wanted));
        found.ok().map(|index| &self.changes[index])
    }

    pub fn changes_in(self, cluster: &'w Cluster) -> impl Iterator<Item = &'w Change> {
        self.changes
            .iter()
            .filter(|change| change.after.cluster == cluster.name)
    }
}

/// A write that the API server is about to take or refuse.
#[derive(Clone, Copy)]
pub struct Write<'w> {
    /// As it is before this write, with the change's earlier steps in it.
    pub world: &'w World,
    pub cluster: &'w Cluster,
    /// None if the object is new.
    pub old: Option<View<'w>>,
    pub new: View<'w>,
    /// From `old` to `new`. None for a new object, or while the defaults are being filled in.
    pub edits: &'w [Edit],
}
