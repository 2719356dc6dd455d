//! What the family's rules have in common.

use crate::families::capz::controller::Pool;
use crate::families::capz::kinds::{
    AZURE_MACHINE_POOL, AZURE_POOL_MACHINE, CAPI_CLUSTER, MACHINE_POOL, PROVIDER,
};
use crate::families::common::kubernetes::DEPLOYMENT;
use crate::model::printable::some_of;
use crate::model::{Assume, Kind, Known, Missing, Severity, View, known};

pub const POOLS: &[Kind] = &[AZURE_MACHINE_POOL];
pub const EVIDENCE: &[Kind] = &[
    AZURE_POOL_MACHINE,
    MACHINE_POOL,
    CAPI_CLUSTER,
    DEPLOYMENT,
    PROVIDER,
];

/// Every rule judges every pool.
pub fn the_pool(_: &Pool) -> Known<usize> {
    Ok(1)
}

/// A finding whose gravity is not known claims no more than a warning.
pub fn error_if_known(is_grave: Known<bool>) -> Severity {
    Severity::error_if(is_grave.or_assume(false, "the finding stands, as a warning"))
}

pub fn names(views: &[View]) -> String {
    some_of(views.iter().map(|view| view.name()), 3)
}

/// The items that are known to pass a test, and why that is not known of others.
pub fn pick<T: Copy>(items: &[T], test: impl Fn(T) -> Known<bool>) -> (Vec<T>, Vec<Missing>) {
    known::partition(items.iter().map(|item| Ok(test(*item)?.then_some(*item))))
}

/// Whether anything is found, given why there may be more.
pub fn is_any<T>(found: &[T], doubts: &[Missing]) -> Known<bool> {
    match doubts.first() {
        Some(doubt) if found.is_empty() => Err(doubt.clone()),
        _ => Ok(!found.is_empty()),
    }
}
