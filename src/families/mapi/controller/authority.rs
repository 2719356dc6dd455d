//! Which of the two APIs acts on a Machine or MachineSet, and who owns a Machine.

use crate::families::mapi::kinds::{authority, owner, owners};
use crate::model::{Kind, Known, View, known};

pub const MACHINE_API: &str = "MachineAPI";
pub const CLUSTER_API: &str = "ClusterAPI";

pub fn acting(object: View<'_>) -> Known<&str> {
    Ok(object.get(authority::ACTING)?.unwrap_or(MACHINE_API))
}

pub fn wanted(object: View<'_>) -> Known<&str> {
    Ok(object.get(authority::WANTED)?.unwrap_or(MACHINE_API))
}

pub fn machine_api_acts(object: View) -> Known<bool> {
    Ok(acting(object)? == MACHINE_API)
}

pub fn has_owner(object: View, kind: Kind) -> Known<bool> {
    let all = object.each_known(owners::ALL).into_iter();
    known::any(all.map(|reference| reference?.is(owner::KIND, kind.name())))
}

/// The owner reference that is marked as the controller's.
pub fn controller_of(object: View<'_>) -> Known<Option<View<'_>>> {
    let found = known::find(object.each_known(owners::ALL), |reference| {
        reference.clone()?.is_true(owner::IS_CONTROLLER)
    });
    found?.transpose()
}
