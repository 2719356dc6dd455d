//! PowerVS: `PowerVSMachineProviderConfig` against its infra machine.

use super::table::{Table, Unmapped};
use crate::compare::mapping::both;
use crate::compare::quantity;
use crate::families::mapi::kinds::POWER_VS_MACHINE;

pub const TABLE: Table = Table {
    provider_spec: "PowerVSMachineProviderConfig",
    infra_machine: POWER_VS_MACHINE,
    unmapped_versions: &["v1beta3"],
    rows: &[
        both("systemType"),
        both("processorType"),
        both("memoryGiB"),
        both("processors").compared(quantity::same),
        both("serviceInstance.id"),
        both("serviceInstance.name"),
    ],
    mapi: Unmapped::written(&[
        "serviceInstance.type",
        "image",
        "network",
        "keyPairName",
        "loadBalancers",
    ]),
    capi: Unmapped::written(&["imageRef", "serviceInstanceID"]),
};
