//! Azure: which zone keeps the subnet that a shoot had before it got one subnet for each zone.

use super::analysis::{Shoot, is_settled};
use crate::families::legacy::Missing;
use crate::families::legacy::model::{Finding, Json, Kind, Obj, Path, ZONE_ANNOTATION, mask};
use serde_json::Value;

pub const AZURE_API: &str = "azure.provider.extensions.gardener.cloud/v1alpha1";
pub const SAVED_SUBNETS: &str = "savedProviderStatus.networks.subnets";

pub const DAMAGE: &str = "The extension tries to delete a subnet that is in use, and fails for good. By then the zone's NAT \
                          gateway and its managed public IP may be gone, and that egress address does not come back.";

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Absent,
    Flow,
    Terraformer,
    Other,
}

pub fn form(state: &Value) -> Form {
    match state {
        Value::Null => Form::Absent,
        _ if state.text("apiVersion") == AZURE_API => Form::Flow,
        _ if state.has("savedProviderStatus") => Form::Terraformer,
        _ => Form::Other,
    }
}

/// The zone that a restore copies from this state into the annotation.
pub fn carried_zone(state: &Value) -> Option<String> {
    match form(state) {
        Form::Flow => {
            Some(state["data"][ZONE_ANNOTATION].spelt("")).filter(|zone| !zone.is_empty())
        }
        Form::Terraformer => migrated_zone(state.items(SAVED_SUBNETS)),
        _ => None,
    }
}

fn migrated_zone(subnets: &[Value]) -> Option<String> {
    Some(
        subnets
            .iter()
            .find(|subnet| subnet.is_true("migrated"))?
            .spelt("zone"),
    )
    .filter(|zone| !zone.is_empty())
}

fn old_subnet_range(state: &Value) -> Option<String> {
    let terraform: Value = serde_json::from_str(state.text("terraformState.data")).ok()?;
    Some(
        terraform
            .word("resources[0].instances[0].attributes.address_prefixes[0]")?
            .to_owned(),
    )
}

/// The subnets as some status or state records them.
#[derive(Default)]
struct Record<'w> {
    names: Vec<&'w str>,
    migrated: Option<String>,
}

impl<'w> Record<'w> {
    fn of_status(subnets: &'w [Value]) -> Self {
        Record {
            names: subnets
                .iter()
                .filter_map(|subnet| subnet.word("name"))
                .collect(),
            migrated: migrated_zone(subnets),
        }
    }

    fn of_state(state: &'w Value) -> Self {
        let subnets = state
            .items("managedItems")
            .iter()
            .filter(|item| item.text("kind") == "Microsoft.Network/virtualNetworks/subnets");
        match form(state) {
            Form::Flow => Record {
                names: subnets
                    .filter_map(|item| item.text("id").rsplit('/').next())
                    .collect(),
                migrated: None,
            },
            _ => Record::of_status(state.items(SAVED_SUBNETS)),
        }
    }
}

/// What one Infrastructure or ShootState says of the subnets.
pub struct Layout {
    pub has_record: bool,
    /// Unknown with neither a Shoot nor an Infrastructure, unless the state proves that there are some.
    pub has_zones: Option<bool>,
    pub has_old_subnet: bool,
    /// The zones that the old subnet may belong to. Empty if the zones are unknown and nothing hints at one.
    candidates: Vec<String>,
    own_subnets: Vec<String>,
}

impl Layout {
    /// The old subnet's zone, unless that is ambiguous.
    pub fn zone(&self) -> Option<&str> {
        match &self.candidates[..] {
            [zone] => Some(zone),
            _ => None,
        }
    }

    pub fn is_bad(&self, zone: &str) -> bool {
        let is_own = self.own_subnets.iter().any(|own| own == zone);
        is_own
            || (self.has_old_subnet
                && !self.candidates.is_empty()
                && !self.candidates.iter().any(|candidate| candidate == zone))
    }

    /// What the zone should be: its name, null for none, or the candidates.
    pub fn expected(&self) -> Value {
        match self.zone() {
            Some(zone) => zone.into(),
            None if !self.has_old_subnet => Value::Null,
            None if self.candidates.is_empty() => "the old subnet's zone".into(),
            None => format!("one of {}", self.candidates.join(", ")).into(),
        }
    }

    pub fn is_ambiguous(&self) -> bool {
        self.has_old_subnet && self.zone().is_none()
    }

    /// Says how to settle the zone, if no patch can.
    pub fn advise(&self, finding: Finding) -> Finding {
        match self.is_ambiguous() {
            true => finding.remedy(format!(
                "The zone is ambiguous ({}), so no patch is safe. Find the zone whose cidr is the range of the subnet that ends in -nodes in Azure, and set that one.",
                self.expected().spelt("")
            )),
            false => finding,
        }
    }
}

/// An object that a restore would take the state from.
pub struct RestoreSource<'w> {
    pub object: &'w Obj,
    pub path: Path,
    pub state: &'w Value,
    /// A copy that migrate will overwrite.
    pub periodic: bool,
}

impl<'w> Shoot<'w> {
    pub fn is_azure(&self) -> bool {
        let declared = self
            .shoot
            .and_then(|shoot| shoot.value.word("spec.provider.type"));
        match declared.or_else(|| {
            self.on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE)
                .find_map(|object| object.word("spec.type"))
        }) {
            Some(provider) => provider == "azure",
            None => {
                !self.saved_state().is_null()
                    && self
                        .saved_state()
                        .word("apiVersion")
                        .is_none_or(|api| api == AZURE_API)
            }
        }
    }

    pub fn saved_state(&self) -> &'w Value {
        self.saved_infrastructure()
            .map_or(&Value::Null, |(_, entry)| &entry["state"])
    }

    /// `networks.zones`, as the restore will configure them.
    fn zones(&self) -> Option<&'w [Value]> {
        let declared = self
            .shoot
            .map(|shoot| shoot.value.at("spec.provider.infrastructureConfig"));
        let applied = self
            .on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE)
            .next()
            .map(|object| object.at("spec.providerConfig"));
        declared
            .filter(|config| !config.is_null())
            .or(applied)
            .or(declared)
            .map(|config| config.items("networks.zones"))
    }

    pub fn declares_zones(&self) -> bool {
        self.zones().is_some_and(|zones| !zones.is_empty())
    }

    /// For an Infrastructure or the ShootState, under the zones that a restore will configure.
    pub fn layout(&self, object: &Obj) -> Layout {
        self.layout_under(object, self.zones())
    }

    pub fn layouts(&self) -> Vec<Layout> {
        self.on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE)
            .chain(self.state)
            .map(|object| self.layout(object))
            .collect()
    }

    pub fn layout_under(&self, object: &Obj, zones: Option<&[Value]>) -> Layout {
        let infrastructure =
            (object.kind == crate::families::legacy::kinds::INFRASTRUCTURE).then_some(object);
        let states = [
            infrastructure.map_or(&Value::Null, |object| object.at("status.state")),
            self.saved_state(),
        ];
        let status = infrastructure.map(|object| {
            Record::of_status(object.items("status.providerStatus.networks.subnets"))
        });
        let record = status
            .into_iter()
            .chain(states.map(Record::of_state))
            .find(|record| !record.names.is_empty())
            .unwrap_or_default();
        let own_subnets: Vec<String> = record
            .names
            .iter()
            .filter_map(|name| own_zone(name))
            .map(str::to_owned)
            .collect();
        let carried = states.into_iter().find_map(carried_zone);
        let infrastructures = || {
            infrastructure
                .into_iter()
                .chain(self.on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE))
        };

        let range = states.into_iter().find_map(old_subnet_range);
        let range = range.or_else(|| {
            infrastructures().find_map(|object| {
                object
                    .word("spec.providerConfig.networks.workers")
                    .map(str::to_owned)
            })
        });
        // Masked ranges are all spelt alike, so one would match the first zone.
        let range = range.filter(|range| !mask::holds_mask(range, true));
        let by_range = zones
            .unwrap_or_default()
            .iter()
            .find(|zone| range.as_deref() == Some(zone.text("cidr")))
            .map(|zone| zone.spelt("name"));
        let annotated = infrastructures().find_map(|object| object.annotation(ZONE_ANNOTATION));

        let free: Option<Vec<String>> = zones.map(|zones| {
            zones
                .iter()
                .map(|zone| zone.spelt("name"))
                .filter(|zone| !own_subnets.contains(zone))
                .collect()
        });
        let is_free = |zone: &String| {
            free.as_ref()
                .map_or(!own_subnets.contains(zone), |free| free.contains(zone))
        };
        let hinted = [record.migrated, by_range, carried.clone(), annotated]
            .into_iter()
            .flatten()
            .find(is_free);
        let has_old_subnet = record.names.iter().any(|name| name.ends_with("-nodes"))
            && free.as_ref().is_none_or(|free| !free.is_empty());
        let proven = !own_subnets.is_empty()
            || carried.is_some()
            || states
                .iter()
                .any(|state| state.text("savedProviderStatus.networks.layout") == "MultipleSubnet");
        Layout {
            has_record: !record.names.is_empty(),
            has_zones: zones
                .map(|zones| !zones.is_empty())
                .or(proven.then_some(true)),
            candidates: if has_old_subnet {
                hinted.map(|zone| vec![zone]).or(free).unwrap_or_default()
            } else {
                Vec::new()
            },
            has_old_subnet,
            own_subnets,
        }
    }

    pub fn restore_sources(&self) -> Vec<RestoreSource<'w>> {
        let infrastructures: Vec<&Obj> = self
            .on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE)
            .collect();
        let settled = infrastructures
            .iter()
            .filter(|object| is_settled(object) && !self.is_restoring());
        let mut sources: Vec<RestoreSource> = settled
            .map(|object| RestoreSource::of_infrastructure(object))
            .collect();
        let periodic = self.final_state().is_none();
        let superseded = match periodic {
            true => !infrastructures.is_empty(),
            false => infrastructures
                .iter()
                .any(|object| !is_settled(object) && object.has("status.state")),
        };
        if let Some((object, (index, entry))) = self
            .state
            .zip(self.saved_infrastructure())
            .filter(|_| !superseded)
        {
            sources.push(RestoreSource {
                object,
                path: Path::from("spec.extensions").index(index).key("state"),
                state: &entry["state"],
                periodic,
            });
        }
        sources
    }
}

impl<'w> RestoreSource<'w> {
    pub fn of_infrastructure(object: &'w Obj) -> Self {
        RestoreSource {
            object,
            path: "status.state".into(),
            state: object.at("status.state"),
            periodic: false,
        }
    }
}

fn own_zone(subnet: &str) -> Option<&str> {
    subnet
        .rsplit_once("-nodes-z")
        .map(|(_, zone)| zone)
        .filter(|zone| !zone.is_empty() && zone.bytes().all(|b| b.is_ascii_digit()))
}

pub fn no_record() -> Missing {
    "nothing in the input records the subnets of a shoot with zones (add its Infrastructure, with status, from the seed)".into()
}

pub fn zones_unknown() -> Missing {
    "a ShootState alone does not show whether the shoot has zones (add the Shoot: kubectl get shoots -A -o yaml)".into()
}
