//! The one table of kinds, which is the union of the families'. It drives the live lists, what is
//! skipped in dumps, the allow-list, `collect` and the RBAC role.

use super::FAMILIES;
use crate::model::{BuiltInList, Intake, Kind, Kinds};
use std::collections::BTreeMap;
use std::sync::LazyLock;

static INTAKES: LazyLock<BTreeMap<Kind, Vec<&Intake>>> = LazyLock::new(|| {
    let mut by_kind: BTreeMap<Kind, Vec<&Intake>> = BTreeMap::new();
    for intake in FAMILIES.iter().flat_map(|family| family.kinds()) {
        by_kind.entry(intake.kind).or_default().push(intake);
    }
    by_kind
});

static KINDS: LazyLock<Kinds> = LazyLock::new(|| INTAKES.keys().copied().collect());

pub fn kinds() -> &'static Kinds {
    &KINDS
}

pub fn intakes(kind: Kind) -> impl Iterator<Item = &'static Intake> {
    INTAKES.get(&kind).into_iter().flatten().copied()
}

pub fn built_in_lists(kind: Kind) -> impl Iterator<Item = &'static BuiltInList> {
    intakes(kind).flat_map(|intake| intake.lists)
}

/// In any version.
pub fn identify(api_version: &str, name: &str) -> Option<Kind> {
    let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
    KINDS
        .iter()
        .copied()
        .find(|kind| kind.name() == name && kind.info().group == group)
}

pub fn by_plural(group: &str, plural: &str) -> Option<Kind> {
    KINDS
        .iter()
        .copied()
        .find(|kind| kind.info().plural == plural && kind.info().group == group)
}

/// From `plural.group`, as kubectl writes it.
pub fn by_resource(resource: &str) -> Option<Kind> {
    let (plural, group) = resource.split_once('.').unwrap_or((resource, ""));
    by_plural(group, plural)
}
