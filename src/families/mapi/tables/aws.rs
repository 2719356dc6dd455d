use super::Table;
use crate::families::legacy::compare::mapping::{both, row};
use crate::families::legacy::model::Kind;
use crate::families::mapi::conversions::aws::{
    Ami, AmiId, KmsKey, Market, SECURITY_GROUPS, Subnet, Volume, ZoneOfSubnet, same_key,
};
use crate::families::mapi::conversions::{Entries, OneOf, Pairs, UnsetAs, same_entries};

pub const TABLE: Table = Table {
    provider_spec: "AWSMachineProviderConfig",
    infra_machine: crate::families::legacy::kinds::AWS_MACHINE,
    rows: &[
        both("instanceType").required(),
        both("ami").left(&Ami).right(&AmiId).required(),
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
        .left(&KmsKey)
        .compared(same_key),
        row(
            "blockDevices[deviceName=*].deviceName",
            "nonRootVolumes[deviceName=*].deviceName",
        )
        .left(&Volume),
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
        .left(&KmsKey)
        .compared(same_key),
        row("iamInstanceProfile.id", "iamInstanceProfile"),
        row(
            "metadataServiceOptions.authentication",
            "instanceMetadataOptions.httpTokens",
        )
        .right(&OneOf(&[
            ("Required", "required"),
            ("Optional", "optional"),
        ]))
        .unset_is("Optional"),
        both("cpuOptions.confidentialCompute").unset_is("Disabled"),
        row("publicIp", "publicIP"),
        both("subnet")
            .left(&Subnet { needs_zone: true })
            .right(&Subnet { needs_zone: false })
            .required()
            .varies(),
        row("placement.availabilityZone", "subnet")
            .right(&ZoneOfSubnet)
            .varies(),
        row("securityGroups", "additionalSecurityGroups")
            .left(&SECURITY_GROUPS)
            .right(&SECURITY_GROUPS),
        row("tags", "additionalTags")
            .left(&Pairs("name"))
            .right(&Entries(&[]))
            .compared(same_entries),
        row("keyName", "sshKeyName").right(&UnsetAs(r#""""#)),
        row("placement.tenancy", "tenancy").unset_is("default"),
        both("placementGroupName"),
        both("placementGroupPartition"),
        both("capacityReservationId"),
        both("spotMarketOptions")
            .also(&["marketType"], &["marketType"])
            .left(&Market)
            .right(&Market),
        both("networkInterfaceType")
            .right(&OneOf(&[("ENA", "interface"), ("EFA", "efa")]))
            .unset_is("ENA"),
    ],
    written: [
        &["placement.region"],
        &[
            "ignition",
            "uncompressedUserData",
            "instanceMetadataOptions.httpEndpoint",
            "instanceMetadataOptions.httpProtocolIpv6",
            "privateDnsName",
            "assignPrimaryIPv6",
        ],
    ],
    written_per_master: [&[], &[]],
    inert: &["loadBalancers", "blockDevices[*].ebs.deleteOnTermination"],
};
