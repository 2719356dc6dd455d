//! OpenStack: `OpenstackProviderSpec` against its infra machine.

use super::collections::{Entries, Pairs, same_entries, unless_empty};
use super::context::{Context, Source, Target};
use super::scalars::With;
use super::table::{CAPI, MAPI, Table, Unmapped};
use crate::compare::conversion::{Conversion, Reading, Written};
use crate::compare::mapping::{both, row};
use crate::compare::unset::pruned;
use crate::families::mapi::kinds::OPENSTACK_MACHINE;
use crate::model::{Json, Known};
use serde_json::{Value, json};

const VOLUME_SOURCE: &str = "rootVolume.sourceUUID";

pub const TABLE: Table = Table {
    provider_spec: "OpenstackProviderSpec",
    infra_machine: OPENSTACK_MACHINE,
    unmapped_versions: &["v1alpha3", "v1alpha4", "v1alpha5", "v1alpha6", "v1alpha7"],
    rows: &[
        both("flavor").via(CAPI, &Flavor).required(),
        both("tags"),
        both("trunk"),
        both("configDrive"),
        row("image", "image.filter.name")
            .also(MAPI, &[VOLUME_SOURCE])
            .via(MAPI, &BootImage)
            .required(),
        row("availabilityZone", "Machine:.failureDomain").varies(),
        row("rootVolume.diskSize", "rootVolume.sizeGiB"),
        row("rootVolume.volumeType", "rootVolume.type").varies(),
        row(
            "rootVolume.availabilityZone",
            "rootVolume.availabilityZone.name",
        )
        .also(CAPI, &["rootVolume.availabilityZone.from"])
        .via(CAPI, &With("from", "Name"))
        .varies(),
        both("securityGroups").via(CAPI, &SecurityGroups),
        row("serverGroupName", "serverGroup.filter.name"),
        row("keyName", "sshKeyName"),
        both("serverMetadata")
            .via(MAPI, &Entries(None))
            .via(CAPI, &Pairs("key"))
            .compared(same_entries),
    ],
    mapi: Unmapped::written(&["cloudName", "cloudsSecret", "networks", "primarySubnet"]),
    capi: Unmapped::written(&["identityRef", "ports"]),
};

/// A name up to v1beta1, and then a filter with that name.
struct Flavor;

impl Conversion<Context> for Flavor {
    fn read(&self, from: &Source) -> Known<Reading> {
        let flavor = from.value()?;
        Ok(match flavor.word("filter.name") {
            Some(name) => Reading::Value(name.into()),
            None if flavor.is_object() => Reading::Invalid(flavor.clone()),
            None => Reading::of(flavor),
        })
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if to.present().is_object() {
            return to.set(json!({"filter": {"name": value}}));
        }
        to.set(value.clone())
    }
}

/// The image, or the root volume's source for a master that boots from a volume.
struct BootImage;

impl Conversion<Context> for BootImage {
    fn read(&self, from: &Source) -> Known<Reading> {
        if let Some(image) = from.value()?.word("") {
            return Ok(Reading::Value(image.into()));
        }
        Ok(Reading::of(from.at(VOLUME_SOURCE)?))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        if to.present().word("").is_none() && to.document.word(VOLUME_SOURCE).is_some() {
            to.put(VOLUME_SOURCE, value.clone());
            return Ok(());
        }
        to.set(value.clone())
    }
}

/// `{filter: {name}}` for `{name}`, and `{id}` for `{uuid}`.
struct SecurityGroups;

impl Conversion<Context> for SecurityGroups {
    fn read(&self, from: &Source) -> Known<Reading> {
        let respell = |group: &Value| json!({"name": group.at("filter.name"), "uuid": group["id"]});
        let groups = from.value()?.items("").iter().map(respell);
        Ok(Reading::of(&groups.collect()))
    }

    fn write(&self, to: &mut Target, value: &Value) -> Written {
        let respell = |group: &Value| {
            pruned(&json!({"filter": {"name": group["name"]}, "id": group["uuid"]}))
        };
        to.set(unless_empty(value.items("").iter().map(respell).collect()))
    }
}
