//! The kinds and fields that `cpms/` reads.

use crate::families::common::machine_api::{self, cluster_version};
use crate::model::Intake;

pub const KINDS: &[Intake] = &[
    Intake::whole(machine_api::MACHINE),
    Intake::whole(machine_api::CONTROL_PLANE_MACHINE_SET),
    Intake::whole(machine_api::MACHINE_HEALTH_CHECK),
    Intake::whole(machine_api::INFRASTRUCTURE),
    Intake::of(machine_api::CLUSTER_VERSION, &[cluster_version::FIELDS]),
    machine_api::NODES,
];
