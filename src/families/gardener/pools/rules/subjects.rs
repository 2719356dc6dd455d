//! Which shoots the rules about pools judge, and what they read.

use crate::families::common::kubernetes::DEPLOYMENT;
use crate::families::gardener::kinds::{
    CLOUD_PROFILE, CLUSTER, CONTROLLER_DEPLOYMENT, CONTROLLER_INSTALLATION,
    CONTROLLER_REGISTRATION, INFRASTRUCTURE, MACHINE_DEPLOYMENT, NAMESPACED_CLOUD_PROFILE, SEED,
    WORKER, shoot,
};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Kind, Known, known, meta};

/// What shows the running shoot, and the extension that runs it.
pub const RUNNING: &[Kind] = &[
    CLUSTER,
    WORKER,
    INFRASTRUCTURE,
    MACHINE_DEPLOYMENT,
    SEED,
    DEPLOYMENT,
    CONTROLLER_REGISTRATION,
    CONTROLLER_INSTALLATION,
    CONTROLLER_DEPLOYMENT,
];
pub const PROFILES: &[Kind] = &[CLUSTER, CLOUD_PROFILE, NAMESPACED_CLOUD_PROFILE];

/// False for a shoot of which the input has neither the Shoot nor a copy.
pub fn has_pools(shoot: &Shoot) -> Known<bool> {
    match shoot.given.clone()? {
        Some(object) => Ok(!object.each(shoot::POOLS)?.is_empty()),
        None => Ok(false),
    }
}

/// Whether it has pools, and is neither hibernated nor being deleted.
pub fn has_nodes(shoot: &Shoot) -> Known<bool> {
    let is_shut_down = shoot.object().and_then(|object| {
        known::any([
            object.is_true(shoot::HIBERNATION),
            object.has(meta::DELETED),
        ])
    });
    known::all([has_pools(shoot), known::not(is_shut_down)])
}

pub fn with_nodes(shoot: &Shoot) -> Known<usize> {
    has_nodes(shoot).map(usize::from)
}
