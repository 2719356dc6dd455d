//! IBM Cloud: `IBMCloudMachineProviderSpec` against its infra machine.

use super::collections::unless_empty;
use super::context::{Context, Source, Target};
use super::table::{CAPI, Table, Unmapped};
use crate::compare::conversion::{Conversion, Reading, Written};
use crate::compare::mapping::{both, row};
use crate::families::mapi::kinds::IBM_VPC_MACHINE;
use crate::model::{Json, Known};
use serde_json::{Value, json};

pub const TABLE: Table = Table {
    provider_spec: "IBMCloudMachineProviderSpec",
    infra_machine: IBM_VPC_MACHINE,
    unmapped_versions: &[],
    rows: &[
        both("profile").required(),
        both("zone").required().varies(),
        both("primaryNetworkInterface.subnet").varies(),
        both("primaryNetworkInterface.securityGroups").via(CAPI, &Names),
        row("image", "image.name"),
        row("bootVolume.encryptionKey", "bootVolume.encryptionKeyCRN"),
        row("dedicatedHost", "placementTarget.dedicatedHost.name").varies(),
    ],
    mapi: Unmapped::written(&["vpc", "region", "resourceGroup", "networkResourceGroup"]),
    capi: Unmapped {
        written: &["loadBalancerPoolMembers", "sshKeys", "bootVolume.sizeGiB"],
        per_master: &["name"],
        inert: &[],
    },
};

/// `[{name}]` for a list of names.
struct Names;

impl Conversion<Context> for Names {
    fn read(&self, from: &Source) -> Known<Reading> {
        let entries = from.value()?;
        let names = entries.words("", "name");
        if names.len() < entries.items("").len() {
            return Ok(Reading::Invalid(entries.clone()));
        }
        Ok(Reading::of(&names.into()))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let entries = value.items("").iter().map(|name| json!({ "name": name }));
        to.set(unless_empty(entries.collect()))
    }
}
