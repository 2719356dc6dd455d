//! Whether a shoot is on Azure, and which zones have a subnet configured.

use super::azure_state::AZURE_API;
use super::saved;
use crate::families::gardener::kinds::{
    INFRASTRUCTURE, azure_config, azure_state, extension_object, infrastructure, shoot,
};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Known, Missing, Need, View, known};

const NO_RECORD: Need = Need {
    what: "the shoot has a subnet for each zone, and its Infrastructure lists no subnets",
    how: "Export it from the seed with its status:",
};

/// The entries of `networks.zones`. `None` with neither a Shoot nor an Infrastructure.
pub type Zones<'w> = Option<Vec<View<'w>>>;

/// The subjects of a rule for Azure.
pub fn azure_shoots(shoot: &Shoot) -> Known<usize> {
    is_azure(shoot).map(usize::from)
}

pub fn is_azure(shoot: &Shoot) -> Known<bool> {
    let declared = shoot.given.clone().and_then(|given| match given {
        Some(object) => object.get(shoot::PROVIDER),
        None => Ok(None),
    });
    if let Ok(Some(provider)) = declared {
        return Ok(provider == "azure");
    }
    // A shoot's provider never changes, so its Infrastructure tells even if the Shoot is hidden.
    let (objects, _) = shoot.on_seeds(INFRASTRUCTURE).split();
    if let Some(provider) = known::first(objects, |object| object.get(extension_object::TYPE))? {
        return Ok(provider == "azure");
    }
    declared?;
    let Some(state) = saved_state(shoot)? else {
        return Ok(false);
    };
    Ok(state
        .get(azure_state::API_VERSION)?
        .is_none_or(|api| api == AZURE_API))
}

/// The Infrastructure's state in the ShootState.
pub fn saved_state<'w>(shoot: &Shoot<'w>) -> Known<Option<View<'w>>> {
    saved::state(shoot)?.map_or(Ok(None), |state| {
        saved::state_of(state, INFRASTRUCTURE.name())
    })
}

/// The zones as a restore will configure them.
pub fn declared_zones<'w>(shoot: &Shoot<'w>) -> Known<Zones<'w>> {
    let given = shoot.given.clone()?;
    if let Some(object) = given
        && let Some(config) = object.get(shoot::INFRASTRUCTURE_CONFIG)?
    {
        return config.each(azure_config::ZONES).map(Some);
    }
    match shoot.on_seeds(INFRASTRUCTURE).unhidden()?.first() {
        Some(object) => applied_zones(*object).map(Some),
        None => Ok(given.map(|_| Vec::new())),
    }
}

pub fn declares_zones(shoot: &Shoot) -> Known<bool> {
    Ok(declared_zones(shoot)?.is_some_and(|zones| !zones.is_empty()))
}

/// The zones that have reached an Infrastructure.
pub fn applied_zones(object: View<'_>) -> Known<Vec<View<'_>>> {
    match object.get(infrastructure::CONFIG)? {
        Some(config) => config.each(azure_config::ZONES),
        None => Ok(Vec::new()),
    }
}

pub fn no_record(shoot: &Shoot) -> Missing {
    let (objects, _) = shoot.on_seeds(INFRASTRUCTURE).split();
    if objects.is_empty() {
        return shoot.lacks_on_seed(INFRASTRUCTURE);
    }
    Missing::Need {
        need: &NO_RECORD,
        about: Some(shoot.title()),
        commands: vec![format!(
            "kubectl get {} -A -o yaml",
            INFRASTRUCTURE.resource()
        )],
    }
}
