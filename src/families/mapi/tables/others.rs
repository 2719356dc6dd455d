use super::Table;
use crate::families::legacy::compare::mapping::{both, row};
use crate::families::legacy::compare::quantity;
use crate::families::legacy::model::{Json, Kind};
use crate::families::mapi::conversions::others::{
    BootImage, Names, Network, SecurityGroups, same_boot_type,
};
use crate::families::mapi::conversions::{
    Entries, OneOf, Pairs, With, Without, same_entries, same_last_segment,
};

pub const VSPHERE: Table = Table {
    provider_spec: "VSphereMachineProviderSpec",
    infra_machine: crate::families::legacy::kinds::VSPHERE_MACHINE,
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
            .right(&Network)
            .compared(same_last_segment)
            .required()
            .varies(),
    ],
    written: [&[], &["network.devices[*].dhcp4"]],
    written_per_master: [
        &[
            "tagIDs",
            "workspace.vmGroup",
            "network.devices[*].addressesFromPools",
            "network.devices[*].nameservers",
        ],
        &["customVMXKeys", "failureDomain"],
    ],
    inert: &[],
};

pub const OPENSTACK: Table = Table {
    provider_spec: "OpenstackProviderSpec",
    infra_machine: crate::families::legacy::kinds::OPEN_STACK_MACHINE,
    rows: &[
        both("flavor").required(),
        both("tags"),
        both("trunk"),
        both("configDrive"),
        row("image", "image.filter.name")
            .also(&["rootVolume.sourceUUID"], &[])
            .left(&BootImage)
            .required(),
        row("availabilityZone", "Machine:.failureDomain").varies(),
        row("rootVolume.diskSize", "rootVolume.sizeGiB"),
        row("rootVolume.volumeType", "rootVolume.type").varies(),
        row(
            "rootVolume.availabilityZone",
            "rootVolume.availabilityZone.name",
        )
        .also(&[], &["rootVolume.availabilityZone.from"])
        .right(&With("from", "Name"))
        .varies(),
        both("securityGroups").right(&SecurityGroups),
        row("serverGroupName", "serverGroup.filter.name"),
        row("keyName", "sshKeyName"),
        both("serverMetadata")
            .left(&Entries(&[]))
            .right(&Pairs("key"))
            .compared(same_entries),
    ],
    written: [
        &["cloudName", "cloudsSecret", "networks", "primarySubnet"],
        &["identityRef", "ports"],
    ],
    written_per_master: [&[], &[]],
    inert: &[],
};

const CATEGORIES: Without =
    Without(|category, id| category.text("key") == format!("kubernetes-io-cluster-{id}"));

pub const NUTANIX: Table = Table {
    provider_spec: "NutanixMachineProviderConfig",
    infra_machine: crate::families::legacy::kinds::NUTANIX_MACHINE,
    rows: &[
        both("vcpusPerSocket"),
        both("vcpuSockets"),
        both("memorySize").compared(quantity::same),
        both("systemDiskSize").compared(quantity::same),
        both("image"),
        both("project"),
        both("cluster").varies(),
        row("subnets", "subnet").varies(),
        row("categories", "additionalCategories")
            .left(&CATEGORIES)
            .right(&CATEGORIES),
        both("bootType")
            .right(&OneOf(&[
                ("Legacy", "legacy"),
                ("UEFI", "uefi"),
                ("SecureBoot", "uefi"),
            ]))
            .compared(same_boot_type)
            .unset_is("Legacy"),
    ],
    written: [&["gpus", "dataDisks"], &[]],
    written_per_master: [&["failureDomain"], &[]],
    inert: &[],
};

pub const IBM_CLOUD: Table = Table {
    provider_spec: "IBMCloudMachineProviderSpec",
    infra_machine: crate::families::legacy::kinds::IBM_VPC_MACHINE,
    rows: &[
        both("profile").required(),
        both("zone").required().varies(),
        both("primaryNetworkInterface.subnet").varies(),
        both("primaryNetworkInterface.securityGroups").right(&Names),
        row("image", "image.name"),
        row("bootVolume.encryptionKey", "bootVolume.encryptionKeyCRN"),
        row("dedicatedHost", "placementTarget.dedicatedHost.name").varies(),
    ],
    written: [
        &["vpc", "region", "resourceGroup", "networkResourceGroup"],
        &["loadBalancerPoolMembers", "sshKeys", "bootVolume.sizeGiB"],
    ],
    written_per_master: [&[], &["name"]],
    inert: &[],
};

pub const POWER_VS: Table = Table {
    provider_spec: "PowerVSMachineProviderConfig",
    infra_machine: crate::families::legacy::kinds::POWER_VS_MACHINE,
    rows: &[
        both("systemType"),
        both("processorType"),
        both("memoryGiB"),
        both("processors").compared(quantity::same),
        both("serviceInstance.id"),
        both("serviceInstance.name"),
    ],
    written: [
        &[
            "serviceInstance.type",
            "image",
            "network",
            "keyPairName",
            "loadBalancers",
        ],
        &["imageRef", "serviceInstanceID"],
    ],
    written_per_master: [&[], &[]],
    inert: &[],
};
