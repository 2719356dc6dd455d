//! Nutanix: `NutanixMachineProviderConfig` against its infra machine.

use super::collections::Without;
use super::scalars::OneOf;
use super::table::{CAPI, Table, Unmapped};
use crate::compare::mapping::{both, row};
use crate::compare::quantity;
use crate::families::mapi::kinds::NUTANIX_MACHINE;
use crate::model::Json;
use serde_json::Value;

const CATEGORIES: Without =
    Without(|category, id| category.text("key") == format!("kubernetes-io-cluster-{id}"));

pub const TABLE: Table = Table {
    provider_spec: "NutanixMachineProviderConfig",
    infra_machine: NUTANIX_MACHINE,
    unmapped_versions: &[],
    rows: &[
        both("vcpusPerSocket"),
        both("vcpuSockets"),
        both("memorySize").compared(quantity::same),
        both("systemDiskSize").compared(quantity::same),
        both("image"),
        both("project"),
        both("cluster").varies(),
        row("subnets", "subnet").varies(),
        row("categories", "additionalCategories").both_via(&CATEGORIES),
        both("bootType")
            .via(
                CAPI,
                &OneOf(&[
                    ("Legacy", "legacy"),
                    ("UEFI", "uefi"),
                    ("SecureBoot", "uefi"),
                ]),
            )
            .compared(same_boot_type)
            .unset_is("Legacy"),
    ],
    mapi: Unmapped {
        written: &["gpus", "dataDisks"],
        per_master: &["failureDomain"],
        inert: &[],
    },
    capi: Unmapped::NONE,
};

/// Cluster API has no word for `SecureBoot` but `uefi`.
fn same_boot_type(a: &Value, b: &Value) -> bool {
    let is_uefi = |boot: &Value| matches!(boot.text(""), "UEFI" | "SecureBoot");
    a == b || (is_uefi(a) && is_uefi(b))
}
