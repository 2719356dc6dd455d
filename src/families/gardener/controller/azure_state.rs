//! The state of an Azure Infrastructure, in each of the forms that the extension has written.

use crate::families::gardener::kinds::{azure_state, managed_item, subnet};
use crate::model::{Json, Known, View};
use serde_json::Value;

pub const AZURE_API: &str = "azure.provider.extensions.gardener.cloud/v1alpha1";
const SUBNET_KIND: &str = "Microsoft.Network/virtualNetworks/subnets";

/// Which reconciler wrote a state.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Flow,
    Terraformer,
    /// The webhook cannot read it.
    Other,
}

/// The subnets as some status or state records them.
pub struct Record<'w> {
    pub names: Vec<&'w str>,
    /// The zone of the subnet that is marked as the old one.
    pub migrated: Known<Option<&'w str>>,
}

impl<'w> Record<'w> {
    /// Nothing, if it has no subnets.
    pub fn of_subnets(subnets: &[View<'w>]) -> Known<Option<Record<'w>>> {
        let mut names = Vec::new();
        for entry in subnets {
            names.extend(entry.get(subnet::NAME)?);
        }
        let migrated = migrated_zone(subnets);
        Ok((!names.is_empty()).then_some(Record { names, migrated }))
    }

    pub fn of_state(state: View<'w>) -> Known<Option<Record<'w>>> {
        if form(state)? != Form::Flow {
            return Record::of_subnets(&state.each(azure_state::SUBNETS)?);
        }
        let mut names = Vec::new();
        for item in state.each(azure_state::MANAGED_ITEMS)? {
            if item.is(managed_item::KIND, SUBNET_KIND)? {
                names.extend(
                    item.get(managed_item::ID)?
                        .and_then(|id| id.rsplit('/').next()),
                );
            }
        }
        let migrated = Ok(None);
        Ok((!names.is_empty()).then_some(Record { names, migrated }))
    }
}

pub fn form(state: View) -> Known<Form> {
    if state.is(azure_state::API_VERSION, AZURE_API)? {
        return Ok(Form::Flow);
    }
    if state.has(azure_state::SAVED_STATUS)? {
        return Ok(Form::Terraformer);
    }
    Ok(Form::Other)
}

/// The zone that a restore copies from this state into the annotation.
pub fn carried_zone(state: View<'_>) -> Known<Option<&str>> {
    match form(state)? {
        Form::Flow => state.get(azure_state::ZONE),
        Form::Terraformer => migrated_zone(&state.each(azure_state::SUBNETS)?),
        Form::Other => Ok(None),
    }
}

/// The first subnet that is marked as the old one.
pub fn migrated<'w>(subnets: &[View<'w>]) -> Known<Option<View<'w>>> {
    for entry in subnets {
        if entry.is_true(subnet::MIGRATED)? {
            return Ok(Some(*entry));
        }
    }
    Ok(None)
}

fn migrated_zone<'w>(subnets: &[View<'w>]) -> Known<Option<&'w str>> {
    migrated(subnets)?.map_or(Ok(None), |entry| entry.get(subnet::ZONE))
}

/// Whether this is the name of the subnet from before there was one for each zone.
pub fn is_old_subnet(name: &str) -> bool {
    name.ends_with("-nodes")
}

/// The zone whose own subnet has this name.
pub fn zone_of_subnet(name: &str) -> Option<&str> {
    let (_, zone) = name.rsplit_once("-nodes-z")?;
    let is_number = !zone.is_empty() && zone.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then_some(zone)
}

/// The old subnet's range, as Terraform recorded it.
pub fn old_subnet_range(state: View) -> Known<Option<String>> {
    let text = state.get(azure_state::TERRAFORM)?.unwrap_or_default();
    let terraform: Value = serde_json::from_str(text).unwrap_or_default();
    let range = terraform.word("resources[0].instances[0].attributes.address_prefixes[0]");
    Ok(range.map(str::to_owned))
}
