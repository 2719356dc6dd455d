//! vSphere: `VSphereMachineProviderSpec` against its infra machine.

use super::context::{Context, Target};
use super::scalars::{LastSegment, same_last_segment};
use super::table::{CAPI, Table, Unmapped};
use crate::compare::conversion::{Conversion, Written};
use crate::compare::mapping::{both, row};
use crate::families::mapi::kinds::VSPHERE_MACHINE;
use crate::model::Json;
use serde_json::Value;

pub const TABLE: Table = Table {
    provider_spec: "VSphereMachineProviderSpec",
    infra_machine: VSPHERE_MACHINE,
    unmapped_versions: &[],
    rows: &[
        both("numCPUs"),
        both("numCoresPerSocket"),
        both("memoryMiB"),
        both("diskGiB"),
        both("snapshot"),
        both("cloneMode").unset_is("fullClone"),
        both("dataDisks[name=*].name"),
        both("dataDisks[name=*].sizeGiB"),
        both("dataDisks[name=*].provisioningMode"),
        both("template").required().varies(),
        row("workspace.server", "server").varies(),
        row("workspace.datacenter", "datacenter").varies(),
        row("workspace.datastore", "datastore").varies(),
        row("workspace.folder", "folder").varies(),
        row("workspace.resourcePool", "resourcePool").varies(),
        both("network.devices[*].networkName")
            .via(CAPI, &Network)
            .compared(same_last_segment)
            .required()
            .varies(),
    ],
    mapi: Unmapped {
        written: &[],
        per_master: &[
            "tagIDs",
            "workspace.vmGroup",
            "network.devices[*].addressesFromPools",
            "network.devices[*].nameservers",
        ],
        inert: &[],
    },
    capi: Unmapped {
        written: &["network.devices[*].dhcp4"],
        per_master: &["customVMXKeys", "failureDomain"],
        inert: &[],
    },
};

/// A device's network. A new device gets its address as the first does: with none, it would wait
/// for ever.
struct Network;

impl Conversion<Context> for Network {
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if to.present().is_null() && to.document.is_true("network.devices[0].dhcp4") {
            to.put(to.beside("dhcp4"), true);
        }
        LastSegment.write(to, value)
    }
}
