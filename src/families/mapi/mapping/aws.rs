//! AWS: `AWSMachineProviderConfig` against its infra machine.

use super::aws_conversions::{
    ImageId, KmsKey, MapiImage, Market, SECURITY_GROUPS, Subnet, Volume, ZoneOfSubnet, same_key,
};
use super::collections::{Entries, Pairs, same_entries};
use super::scalars::{OneOf, UnsetAs};
use super::table::{CAPI, MAPI, Table, Unmapped};
use crate::compare::mapping::{both, row};
use crate::families::mapi::kinds::AWS_MACHINE;

pub const TABLE: Table = Table {
    provider_spec: "AWSMachineProviderConfig",
    infra_machine: AWS_MACHINE,
    unmapped_versions: &[],
    rows: &[
        both("instanceType").required(),
        both("ami")
            .via(MAPI, &MapiImage)
            .via(CAPI, &ImageId)
            .required(),
        row(
            "blockDevices[!deviceName].ebs.volumeSize",
            "rootVolume.size",
        )
        .required(),
        row(
            "blockDevices[!deviceName].ebs.volumeType",
            "rootVolume.type",
        ),
        row("blockDevices[!deviceName].ebs.iops", "rootVolume.iops"),
        row(
            "blockDevices[!deviceName].ebs.throughputMib",
            "rootVolume.throughput",
        ),
        row(
            "blockDevices[!deviceName].ebs.encrypted",
            "rootVolume.encrypted",
        ),
        row(
            "blockDevices[!deviceName].ebs.kmsKey",
            "rootVolume.encryptionKey",
        )
        .via(MAPI, &KmsKey)
        .compared(same_key),
        row(
            "blockDevices[deviceName=*].deviceName",
            "nonRootVolumes[deviceName=*].deviceName",
        )
        .via(MAPI, &Volume),
        row(
            "blockDevices[deviceName=*].ebs.volumeSize",
            "nonRootVolumes[deviceName=*].size",
        ),
        row(
            "blockDevices[deviceName=*].ebs.volumeType",
            "nonRootVolumes[deviceName=*].type",
        ),
        row(
            "blockDevices[deviceName=*].ebs.iops",
            "nonRootVolumes[deviceName=*].iops",
        ),
        row(
            "blockDevices[deviceName=*].ebs.throughputMib",
            "nonRootVolumes[deviceName=*].throughput",
        ),
        row(
            "blockDevices[deviceName=*].ebs.encrypted",
            "nonRootVolumes[deviceName=*].encrypted",
        ),
        row(
            "blockDevices[deviceName=*].ebs.kmsKey",
            "nonRootVolumes[deviceName=*].encryptionKey",
        )
        .via(MAPI, &KmsKey)
        .compared(same_key),
        row("iamInstanceProfile.id", "iamInstanceProfile"),
        row(
            "metadataServiceOptions.authentication",
            "instanceMetadataOptions.httpTokens",
        )
        .via(
            CAPI,
            &OneOf(&[("Required", "required"), ("Optional", "optional")]),
        )
        .unset_is("Optional"),
        both("cpuOptions.confidentialCompute").unset_is("Disabled"),
        row("publicIp", "publicIP"),
        both("subnet")
            .via(MAPI, &Subnet { needs_zone: true })
            .via(CAPI, &Subnet { needs_zone: false })
            .required()
            .varies(),
        row("placement.availabilityZone", "subnet")
            .via(CAPI, &ZoneOfSubnet)
            .varies(),
        row("securityGroups", "additionalSecurityGroups").both_via(&SECURITY_GROUPS),
        row("tags", "additionalTags")
            .via(MAPI, &Pairs("name"))
            .via(CAPI, &Entries(None))
            .compared(same_entries),
        row("keyName", "sshKeyName").via(CAPI, &UnsetAs("")),
        row("placement.tenancy", "tenancy").unset_is("default"),
        both("placementGroupName"),
        both("placementGroupPartition"),
        both("capacityReservationId"),
        both("spotMarketOptions")
            .also(MAPI, &["marketType"])
            .also(CAPI, &["marketType"])
            .both_via(&Market),
        both("networkInterfaceType")
            .via(CAPI, &OneOf(&[("ENA", "interface"), ("EFA", "efa")]))
            .unset_is("ENA"),
    ],
    mapi: Unmapped {
        written: &["placement.region"],
        per_master: &[],
        inert: &["loadBalancers", "blockDevices[*].ebs.deleteOnTermination"],
    },
    capi: Unmapped::written(&[
        "ignition",
        "uncompressedUserData",
        "instanceMetadataOptions.httpEndpoint",
        "instanceMetadataOptions.httpProtocolIpv6",
        "privateDnsName",
        "assignPrimaryIPv6",
    ]),
};
