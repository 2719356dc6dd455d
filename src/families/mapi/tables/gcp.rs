use super::Table;
use crate::families::legacy::compare::mapping::{both, row};
use crate::families::legacy::model::Kind;
use crate::families::mapi::conversions::gcp::{IpForwarding, KeyName, ManagedKey};
use crate::families::mapi::conversions::{Entries, Without, same_entries};

const TAGS: Without = Without(|tag, id| *tag == id || *tag == format!("{id}-control-plane"));
const LABELS: Entries = Entries(&["kubernetes-io-cluster-<id>"]);

pub const TABLE: Table = Table {
    provider_spec: "GCPMachineProviderSpec",
    infra_machine: crate::families::legacy::kinds::GCP_MACHINE,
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
        .also(&[], &["rootDiskEncryptionKey.keyType"])
        .left(&KeyName)
        .right(&ManagedKey),
        row(
            "disks[boot].encryptionKey.kmsKeyServiceAccount",
            "rootDiskEncryptionKey.kmsKeyServiceAccount",
        ),
        row("networkInterfaces[0].subnetwork", "subnet"),
        row("networkInterfaces[0].publicIP", "publicIP"),
        row("serviceAccounts[0].email", "serviceAccounts.email"),
        row("serviceAccounts[0].scopes", "serviceAccounts.scopes"),
        row("tags", "additionalNetworkTags")
            .left(&TAGS)
            .right(&TAGS),
        row("labels", "additionalLabels")
            .left(&LABELS)
            .right(&LABELS)
            .compared(same_entries),
        row("canIPForward", "ipForwarding").right(&IpForwarding),
        both("shieldedInstanceConfig.secureBoot").unset_is("Disabled"),
        both("confidentialCompute").unset_is("Disabled"),
        both("shieldedInstanceConfig.virtualizedTrustedPlatformModule").unset_is("Enabled"),
        both("shieldedInstanceConfig.integrityMonitoring").unset_is("Enabled"),
        both("onHostMaintenance").unset_is("Migrate"),
        both("preemptible"),
        both("resourceManagerTags"),
    ],
    written: [
        &[
            "region",
            "projectID",
            "networkInterfaces[0].network",
            "networkInterfaces[0].projectID",
            "disks[boot].autoDelete",
            "disks[boot].labels",
            "disks[boot].boot",
        ],
        &[],
    ],
    written_per_master: [&[], &[]],
    inert: &["targetPools"],
};
