use super::Table;
use crate::families::legacy::compare::mapping::{both, row};
use crate::families::legacy::compare::unset::same_in_any_case;
use crate::families::legacy::model::Kind;
use crate::families::mapi::conversions::azure::{
    CapiImage, Identity, MapiImage, MasterSubnet, Uefi,
};
use crate::families::mapi::conversions::{
    Entries, Switch, UnsetAs, With, same_entries, same_last_segment_in_any_case,
};

const TAGS: Entries = Entries(&["kubernetes.io_cluster.<id>"]);

pub const TABLE: Table = Table {
    provider_spec: "AzureMachineProviderSpec",
    infra_machine: crate::families::legacy::kinds::AZURE_MACHINE,
    rows: &[
        both("vmSize").compared(same_in_any_case).required(),
        row("zone", "failureDomain").varies(),
        both("image").left(&MapiImage).right(&CapiImage).compared(same_in_any_case).required(),
        both("osDisk.diskSizeGB"),
        both("osDisk.managedDisk.storageAccountType"),
        both("osDisk.managedDisk.diskEncryptionSet.id").compared(same_in_any_case),
        both("osDisk.managedDisk.securityProfile").compared(same_in_any_case),
        both("osDisk.cachingType").unset_are("ReadWrite", "None"),
        both("dataDisks[nameSuffix=*].nameSuffix").left(&With("deletionPolicy", "Delete")),
        both("dataDisks[nameSuffix=*].diskSizeGB"),
        both("dataDisks[nameSuffix=*].lun"),
        both("dataDisks[nameSuffix=*].cachingType"),
        both("dataDisks[nameSuffix=*].managedDisk.storageAccountType"),
        row("subnet", "networkInterfaces[0].subnetName").right(&MasterSubnet),
        row("acceleratedNetworking", "networkInterfaces[0].acceleratedNetworking")
            .left(&UnsetAs("false"))
            .right(&UnsetAs("false")),
        row("publicIP", "allocatePublicIP"),
        row("managedIdentity", "userAssignedIdentities[0].providerID")
            .also(&[], &["identity"])
            .right(&Identity)
            .compared(same_last_segment_in_any_case),
        row("tags", "additionalTags").left(&TAGS).right(&TAGS).compared(same_entries),
        row("ultraSSDCapability", "additionalCapabilities.ultraSSDEnabled").right(&Switch).unset_is("Disabled"),
        both("securityProfile.encryptionAtHost"),
        both("capacityReservationGroupID").compared(same_in_any_case),
        row("securityProfile.settings.securityType", "securityProfile.securityType"),
        row(
            "securityProfile.settings.trustedLaunch.uefiSettings.secureBoot",
            "securityProfile.uefiSettings.secureBootEnabled",
        )
        .also(&["securityProfile.settings.confidentialVM.uefiSettings.secureBoot"], &[])
        .left(&Uefi("secureBoot"))
        .right(&Switch)
        .unset_is("Disabled"),
        row(
            "securityProfile.settings.trustedLaunch.uefiSettings.virtualizedTrustedPlatformModule",
            "securityProfile.uefiSettings.vTpmEnabled",
        )
        .also(&["securityProfile.settings.confidentialVM.uefiSettings.virtualizedTrustedPlatformModule"], &[])
        .left(&Uefi("virtualizedTrustedPlatformModule"))
        .right(&Switch)
        .unset_is("Disabled"),
    ],
    written: [
        &[
            "location",
            "vnet",
            "resourceGroup",
            "networkResourceGroup",
            "publicLoadBalancer",
            "internalLoadBalancer",
            "availabilitySet",
            "osDisk.osType",
            "diagnostics",
        ],
        &["osDisk.osType", "diagnostics", "disableExtensionOperations"],
    ],
    written_per_master: [&[], &[]],
    inert: &["dataDisks[*].deletionPolicy"],
};
