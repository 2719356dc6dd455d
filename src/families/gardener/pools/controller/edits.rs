//! What a change writes to one Shoot.

use super::pair::Pair;
use crate::compare::quantity;
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::pools::pool::{Pool, is_abridged};
use crate::model::{Edit, Field, Known, Path, Step};
use jiff::SignedDuration;
use serde_json::Value;

/// The keys under which a Shoot holds quantities, which Gardener compares by value.
const QUANTITIES: [&str; 6] = [
    "kubeReserved",
    "systemReserved",
    "evictionMinimumReclaim",
    "containerLogMaxSize",
    "minAllowed",
    "maxAllowed",
];
/// The same for durations, which it stores as `1m30s` however they were written.
const DURATIONS: [&str; 7] = [
    "evictionSoftGracePeriod",
    "evictionPressureTransitionPeriod",
    "imageMinimumGCAge",
    "imageMaximumGCAge",
    "streamingConnectionIdleTimeout",
    "machineControllerManager",
    "clusterAutoscaler",
];
/// What a pool takes from its Shoot.
const INHERITED: [&str; 7] = [
    shared::VERSION.pattern(),
    shared::KUBELET.pattern(),
    shared::PROXY_ENABLED.pattern(),
    shared::PROXY_MODE.pattern(),
    shared::LOCAL_DNS.pattern(),
    shared::SSH_ACCESS.pattern(),
    shared::INFRASTRUCTURE_CONFIG.pattern(),
];

/// The places that a change writes. What it leaves alone is the same afterwards, known or not.
#[derive(Clone, Copy)]
pub enum Edits<'w> {
    /// The Shoot is new to the garden.
    Everything,
    These(&'w [Edit]),
}

impl Edits<'_> {
    pub fn touch<T>(self, field: Field<T>) -> bool {
        self.overlap(&field.pattern().into())
    }

    fn overlap(self, path: &Path) -> bool {
        match self {
            Edits::Everything => true,
            Edits::These(edits) => edits.iter().any(|edit| edit.path.overlaps(path)),
        }
    }

    pub fn change_spec(self) -> bool {
        !self.in_spec().is_empty()
    }

    /// A quantity or a duration that is only spelt otherwise is no change.
    pub fn in_spec(self) -> Vec<Path> {
        let spec = Path::from("spec");
        let Edits::These(edits) = self else {
            return vec![spec];
        };
        let changes = edits.iter().filter(|edit| {
            edit.path.starts_with(&spec)
                && (edit.is_hidden || !is_respelling(&edit.path, &edit.before, &edit.after))
        });
        changes.map(|edit| edit.path.clone()).collect()
    }

    /// Whether they reach the pool, or anything that it takes from the Shoot.
    pub fn reach(self, pool: &Pool) -> bool {
        let inherited = INHERITED.map(Path::from);
        self.overlap(&pool.entry.path()) || inherited.iter().any(|path| self.overlap(path))
    }

    /// `old` and the edited pool, which was `stored` in the Shoot before the change.
    pub fn pair<'p, 'w>(
        self,
        old: &'p Pool<'w>,
        stored: Option<&Pool>,
        new: &'p Pool<'w>,
    ) -> Pair<'p, 'w> {
        let is_unedited = !self.reach(new);
        let is_open = stored.map(|stored| has_open_image(stored, new));
        Pair {
            old,
            new,
            is_unedited,
            has_open_image: !is_unedited && is_open == Some(Ok(true)),
        }
    }
}

/// Whether the same image gets a version that Gardener is yet to complete.
fn has_open_image(stored: &Pool, new: &Pool) -> Known<bool> {
    let version = new.image_version().text()?;
    let name = new.image_name().text()?;
    Ok(version.is_none_or(is_abridged)
        && version != stored.image_version().text()?
        && (name.is_none() || name == stored.image_name().text()?))
}

/// Whether the two values are one quantity or one duration. A `providerConfig` is compared as text.
pub fn is_respelling(path: &Path, before: &Value, after: &Value) -> bool {
    let passes = |key: &str| {
        path.0
            .iter()
            .any(|step| matches!(step, Step::Key(own) if own == key))
    };
    if passes("providerConfig") {
        return false;
    }
    if DURATIONS.into_iter().any(passes) {
        return duration(before).is_some() && duration(before) == duration(after);
    }
    QUANTITIES.into_iter().any(passes) && quantity::same(before, after)
}

fn duration(value: &Value) -> Option<SignedDuration> {
    value.as_str()?.parse().ok()
}
