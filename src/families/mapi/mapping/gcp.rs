//! GCP: `GCPMachineProviderSpec` against its infra machine.

use super::collections::{Entries, Without, same_entries};
use super::context::{Context, Source, Target};
use super::table::{CAPI, MAPI, Table, Unmapped};
use crate::compare::conversion::{Conversion, Reading, Unwritable, Written};
use crate::compare::mapping::{both, row};
use crate::compare::unset::is_unset;
use crate::families::mapi::kinds::GCP_MACHINE;
use crate::model::{Json, Known};
use serde_json::{Value, json};

const TAGS: Without = Without(|tag, id| *tag == id || *tag == format!("{id}-control-plane"));
const LABELS: Entries = Entries(Some("kubernetes-io-cluster-"));

pub const TABLE: Table = Table {
    provider_spec: "GCPMachineProviderSpec",
    infra_machine: GCP_MACHINE,
    unmapped_versions: &[],
    rows: &[
        row("machineType", "instanceType").required(),
        row("zone", "Machine:.failureDomain").required().varies(),
        row("disks[boot].sizeGb", "rootDeviceSize"),
        row("disks[boot].type", "rootDeviceType"),
        row("disks[boot].image", "image"),
        row(
            "disks[boot].encryptionKey.kmsKey",
            "rootDiskEncryptionKey.managedKey.kmsKeyName",
        )
        .also(CAPI, &["rootDiskEncryptionKey.keyType"])
        .via(MAPI, &KeyName)
        .via(CAPI, &ManagedKey),
        row(
            "disks[boot].encryptionKey.kmsKeyServiceAccount",
            "rootDiskEncryptionKey.kmsKeyServiceAccount",
        ),
        row("networkInterfaces[0].subnetwork", "subnet"),
        row("networkInterfaces[0].publicIP", "publicIP"),
        row("serviceAccounts[0].email", "serviceAccounts.email"),
        row("serviceAccounts[0].scopes", "serviceAccounts.scopes"),
        row("tags", "additionalNetworkTags").both_via(&TAGS),
        row("labels", "additionalLabels")
            .both_via(&LABELS)
            .compared(same_entries),
        row("canIPForward", "ipForwarding").via(CAPI, &IpForwarding),
        both("shieldedInstanceConfig.secureBoot").unset_is("Disabled"),
        both("confidentialCompute").unset_is("Disabled"),
        both("shieldedInstanceConfig.virtualizedTrustedPlatformModule").unset_is("Enabled"),
        both("shieldedInstanceConfig.integrityMonitoring").unset_is("Enabled"),
        both("onHostMaintenance").unset_is("Migrate"),
        both("preemptible"),
        both("resourceManagerTags"),
    ],
    mapi: Unmapped {
        written: &[
            "region",
            "projectID",
            "networkInterfaces[0].network",
            "networkInterfaces[0].projectID",
            "disks[boot].autoDelete",
            "disks[boot].labels",
            "disks[boot].boot",
        ],
        per_master: &[],
        inert: &["targetPools"],
    },
    capi: Unmapped::NONE,
};

/// The Machine API's key in four parts, as the one name that Cluster API has.
struct KeyName;

impl Conversion<Context> for KeyName {
    fn read(&self, from: &Source) -> Known<Reading> {
        let key = from.value()?;
        if is_unset(key) {
            return Ok(Reading::Value(Value::Null));
        }
        let project = match key.word("projectID") {
            Some(project) => project,
            None => from.at("projectID")?.text(""),
        };
        let [location, ring, name] = ["location", "keyRing", "name"].map(|field| key.text(field));
        let name =
            format!("projects/{project}/locations/{location}/keyRings/{ring}/cryptoKeys/{name}");
        Ok(Reading::Value(name.into()))
    }

    /// The words between the parts need no check here: a wrong one does not read back.
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if value.is_null() {
            return to.set(Value::Null);
        }
        let steps: Vec<&str> = value.text("").split('/').collect();
        let [_, project, _, location, _, ring, _, name] = steps[..] else {
            return Err(Unwritable);
        };
        to.set(json!({"projectID": project, "location": location, "keyRing": ring, "name": name}))
    }
}

struct ManagedKey;

impl Conversion<Context> for ManagedKey {
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let key_type = (!value.is_null()).then_some("Managed");
        to.put("rootDiskEncryptionKey.keyType", key_type);
        to.set(value.clone())
    }
}

/// Older releases leave it out, and then it is not compared.
struct IpForwarding;

impl Conversion<Context> for IpForwarding {
    fn read(&self, from: &Source) -> Known<Reading> {
        Ok(match from.value()? {
            value if is_unset(value) => Reading::NotCompared,
            value if value == "Enabled" => Reading::Value(true.into()),
            value if value == "Disabled" => Reading::Value(Value::Null),
            value => Reading::Invalid(value.clone()),
        })
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if value.is_null() {
            return to.set("Disabled");
        }
        to.set("Enabled")
    }
}
