//! Azure: `AzureMachineProviderSpec` against its infra machine.

use super::collections::{Entries, same_entries};
use super::context::{Context, Source, Target};
use super::scalars::{LastSegment, Switch, UnsetAs, With, same_last_segment_in_any_case};
use super::table::{CAPI, MAPI, Table, Unmapped};
use crate::compare::conversion::{Conversion, Reading, Unwritable, Written};
use crate::compare::mapping::{both, row};
use crate::compare::pattern::Pattern;
use crate::compare::unset::{is_unset, same_in_any_case};
use crate::families::mapi::kinds::AZURE_MACHINE;
use crate::model::{Json, Known};
use serde_json::{Value, json};

const TAGS: Entries = Entries(Some("kubernetes.io_cluster."));
const SECURITY_TYPE: &str = "securityProfile.settings.securityType";
const TRUSTED_BOOT: &str = "securityProfile.settings.trustedLaunch.uefiSettings.secureBoot";
const TRUSTED_TPM: &str =
    "securityProfile.settings.trustedLaunch.uefiSettings.virtualizedTrustedPlatformModule";
const CONFIDENTIAL_BOOT: &str = "securityProfile.settings.confidentialVM.uefiSettings.secureBoot";
const CONFIDENTIAL_TPM: &str =
    "securityProfile.settings.confidentialVM.uefiSettings.virtualizedTrustedPlatformModule";

pub const TABLE: Table = Table {
    provider_spec: "AzureMachineProviderSpec",
    infra_machine: AZURE_MACHINE,
    unmapped_versions: &[],
    rows: &[
        both("vmSize").compared(same_in_any_case).required(),
        row("zone", "failureDomain").varies(),
        both("image")
            .via(MAPI, &MapiImage)
            .via(CAPI, &CapiImage)
            .compared(same_in_any_case)
            .required(),
        both("osDisk.diskSizeGB"),
        both("osDisk.managedDisk.storageAccountType"),
        both("osDisk.managedDisk.diskEncryptionSet.id").compared(same_in_any_case),
        both("osDisk.managedDisk.securityProfile").compared(same_in_any_case),
        both("osDisk.cachingType")
            .unset_in(MAPI, "ReadWrite")
            .unset_in(CAPI, "None"),
        both("dataDisks[nameSuffix=*].nameSuffix").via(MAPI, &With("deletionPolicy", "Delete")),
        both("dataDisks[nameSuffix=*].diskSizeGB"),
        both("dataDisks[nameSuffix=*].lun"),
        both("dataDisks[nameSuffix=*].cachingType"),
        both("dataDisks[nameSuffix=*].managedDisk.storageAccountType"),
        row("subnet", "networkInterfaces[0].subnetName").via(CAPI, &MasterSubnet),
        row(
            "acceleratedNetworking",
            "networkInterfaces[0].acceleratedNetworking",
        )
        .both_via(&UnsetAs(false)),
        row("publicIP", "allocatePublicIP"),
        row("managedIdentity", "userAssignedIdentities[0].providerID")
            .also(CAPI, &["identity"])
            .via(CAPI, &Identity)
            .compared(same_last_segment_in_any_case),
        row("tags", "additionalTags")
            .both_via(&TAGS)
            .compared(same_entries),
        row(
            "ultraSSDCapability",
            "additionalCapabilities.ultraSSDEnabled",
        )
        .via(CAPI, &Switch)
        .unset_is("Disabled"),
        both("securityProfile.encryptionAtHost"),
        both("capacityReservationGroupID").compared(same_in_any_case),
        row(SECURITY_TYPE, "securityProfile.securityType"),
        row(
            TRUSTED_BOOT,
            "securityProfile.uefiSettings.secureBootEnabled",
        )
        .also(MAPI, &[CONFIDENTIAL_BOOT])
        .via(MAPI, &Uefi(CONFIDENTIAL_BOOT))
        .via(CAPI, &Switch)
        .unset_is("Disabled"),
        row(TRUSTED_TPM, "securityProfile.uefiSettings.vTpmEnabled")
            .also(MAPI, &[CONFIDENTIAL_TPM])
            .via(MAPI, &Uefi(CONFIDENTIAL_TPM))
            .via(CAPI, &Switch)
            .unset_is("Disabled"),
    ],
    mapi: Unmapped {
        written: &[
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
        per_master: &[],
        inert: &["dataDisks[*].deletionPolicy"],
    },
    capi: Unmapped::written(&["osDisk.osType", "diagnostics", "disableExtensionOperations"]),
};

const MARKETPLACE: [&str; 4] = ["publisher", "offer", "sku", "version"];
const WITH_PLAN: &str = "MarketplaceWithPlan";

/// An image id, split before `/resourceGroups/`.
fn split_id(id: &str) -> (&str, &str) {
    let start = id.to_ascii_lowercase().find("/resourcegroups/");
    id.split_at(start.unwrap_or(0))
}

fn read_image(id: Option<&str>, marketplace: &Value, has_plan: bool) -> Reading {
    if let Some(id) = id {
        let (_, own) = split_id(id);
        let own = own.strip_suffix("/versions/latest").unwrap_or(own);
        return Reading::Value(json!({ "resourceID": own }));
    }
    let mut image = marketplace_fields(marketplace);
    image["type"] = has_plan.then_some(WITH_PLAN).into();
    Reading::of(&image)
}

fn marketplace_fields(image: &Value) -> Value {
    Value::from_iter(MARKETPLACE.map(|field| (field, image.spelt(field))))
}

struct MapiImage;

impl Conversion<Context> for MapiImage {
    fn read(&self, from: &Source) -> Known<Reading> {
        let image = from.value()?;
        let has_plan = image.text("type") == WITH_PLAN;
        Ok(read_image(image.word("resourceID"), image, has_plan))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let mut image = marketplace_fields(value);
        image["resourceID"] = value.text("resourceID").into();
        if !value.has("resourceID") {
            image["type"] = value.word("type").unwrap_or("MarketplaceNoPlan").into();
        }
        to.set(image)
    }
}

struct CapiImage;

impl Conversion<Context> for CapiImage {
    fn read(&self, from: &Source) -> Known<Reading> {
        let image = from.value()?;
        if image.has("computeGallery") || image.has("sharedGallery") {
            return Ok(Reading::Invalid(image.clone()));
        }
        let has_plan = image.is_true("marketplace.thirdPartyImage");
        Ok(read_image(
            image.word("id"),
            &image["marketplace"],
            has_plan,
        ))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let Some(id) = value.word("resourceID") else {
            let mut image = marketplace_fields(value);
            image["thirdPartyImage"] = value.has("type").into();
            return to.set(json!({ "marketplace": image }));
        };
        let (subscription, _) = split_id(to.present().text("id"));
        if subscription.is_empty() {
            return Err(Unwritable);
        }
        to.set(json!({"id": format!("{subscription}{id}")}))
    }
}

/// Older releases leave Cluster API's subnet to its default.
struct MasterSubnet;

impl Conversion<Context> for MasterSubnet {
    fn read(&self, from: &Source) -> Known<Reading> {
        let subnet = from.value()?;
        if !is_unset(subnet) {
            return Ok(Reading::of(subnet));
        }
        let default = format!("{}-master-subnet", from.context.id()?);
        Ok(Reading::Value(default.into()))
    }
}

struct Identity;

impl Conversion<Context> for Identity {
    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if value.is_null() {
            to.put("userAssignedIdentities", Value::Null);
            to.put("identity", "None");
            return Ok(());
        }
        LastSegment.write(to, value)?;
        to.put("identity", "UserAssigned");
        // Cluster API needs a whole id, which a bare name alone cannot give.
        if !to.present().text("").contains('/') {
            return Err(Unwritable);
        }
        Ok(())
    }
}

/// The Machine API keeps a UEFI setting of a confidential VM in this other place.
struct Uefi(&'static str);

impl Conversion<Context> for Uefi {
    fn read(&self, from: &Source) -> Known<Reading> {
        if from.at(SECURITY_TYPE)? == "ConfidentialVM" {
            return Ok(Reading::of(from.at(self.0)?));
        }
        Ok(Reading::of(from.value()?))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if to.document.text(SECURITY_TYPE) == "ConfidentialVM" {
            Pattern::parse(self.0).write(to.document, value.clone());
            return Ok(());
        }
        to.set(value.clone())
    }
}
