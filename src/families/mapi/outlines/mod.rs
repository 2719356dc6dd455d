//! What the schemas of OpenShift's kinds default, prune and forbid.

use crate::families::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE, MACHINE, MACHINE_HEALTH_CHECK, MACHINE_SET,
};
use crate::model::Outline;

pub const OUTLINES: &[Outline] = &[
    Outline {
        kind: MACHINE,
        versions: &[],
        text: concat!(include_str!("parts.txt"), include_str!("machine.txt")),
    },
    Outline {
        kind: MACHINE_SET,
        versions: &[],
        text: concat!(include_str!("parts.txt"), include_str!("machine-set.txt")),
    },
    Outline {
        kind: CONTROL_PLANE_MACHINE_SET,
        versions: &[],
        text: concat!(
            include_str!("parts.txt"),
            include_str!("control-plane-machine-set.txt")
        ),
    },
    Outline {
        kind: MACHINE_HEALTH_CHECK,
        versions: &[],
        text: include_str!("health-check.txt"),
    },
    Outline {
        kind: INFRASTRUCTURE,
        versions: &[],
        text: include_str!("infrastructure.txt"),
    },
];
