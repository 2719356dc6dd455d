//! Which provider extension a seed runs, and in which version.

use super::garden::{Host, Offer};
use super::kinds::{
    CONTROLLER_DEPLOYMENT, CONTROLLER_INSTALLATION, CONTROLLER_REGISTRATION, chart, cluster,
    controller_deployment, installation, registration,
};
use super::shoot::Shoot;
use crate::compare::selector;
use crate::compare::version::Version;
use crate::families::common::kubernetes::{DEPLOYMENT, container, deployment};
use crate::model::{Known, Need, Role, Scope, View, known};

const NO_TRACE: Need = Need {
    what: "the provider extension's version is not in the input",
    how: "Add that seed's Deployment gardener-extension-provider-TYPE, or the garden's \
          ControllerRegistrations, ControllerInstallations and ControllerDeployments.",
};
const NO_VERSION: Need = Need {
    what: "the provider extension's image or chart is named by a digest or tag that is no version",
    how: "Look up its release by hand.",
};

/// The object that says what a seed runs for one provider.
#[derive(Clone, Copy)]
pub enum Extension<'w> {
    /// The Deployment on the seed.
    Running(View<'w>),
    /// The name of the garden's ControllerDeployment.
    Declared(&'w str),
}

/// The version of `provider`'s extension on the seed of this name.
pub fn version(shoot: &Shoot, seed: &str, provider: &str) -> Known<Version> {
    let about = || format!("provider-{provider} on {seed}");
    let version = match find(shoot, seed, provider)? {
        Some(Extension::Running(object)) => image_version(object)?,
        Some(Extension::Declared(name)) => {
            chart_version(shoot.garden.require(CONTROLLER_DEPLOYMENT, "", name)?)?
        }
        None => return Err(NO_TRACE.of(about())),
    };
    version.ok_or_else(|| NO_VERSION.of(about()))
}

/// The first object that speaks of it. `Ok(None)` if none was given, and `Err` if one was refused.
pub fn find<'w>(shoot: &Shoot<'w>, seed: &str, provider: &str) -> Known<Option<Extension<'w>>> {
    if let Some(object) = running(shoot, seed, provider)? {
        return Ok(Some(Extension::Running(object)));
    }
    Ok(declared(shoot, seed, provider)?.map(Extension::Declared))
}

fn running<'w>(shoot: &Shoot<'w>, seed: &str, provider: &str) -> Known<Option<View<'w>>> {
    let name = format!("gardener-extension-provider-{provider}");
    for host in &shoot.garden.hosts {
        let found = host.deployments.iter().find(|object| object.name() == name);
        let hidden = host.cluster.is_readable(DEPLOYMENT, Scope::Everywhere);
        if (found.is_some() || hidden.is_err()) && is_seed(shoot, host, seed)? {
            return found.map_or(hidden.map(|()| None), |object| Ok(Some(*object)));
        }
    }
    Ok(None)
}

/// Whether the cluster is the seed of this name.
fn is_seed(shoot: &Shoot, host: &Host, seed: &str) -> Known<bool> {
    let mut own = shoot.clusters();
    if let Some((_, object)) = own.find(|(holder, _)| holder.name == host.cluster.name) {
        return object.is(cluster::SEED_NAME, seed);
    }
    // `--to` may name another seed than the one that was given.
    if let (Some(_), Some(sample)) = (host.cluster.role, host.sample) {
        return sample.is(cluster::SEED_NAME, seed);
    }
    match host.cluster.role {
        Some(Role::DestinationSeed) => Ok(shoot.restoring_seed()? == seed),
        Some(Role::SourceSeed) => Ok(shoot.restoring_seed()? != seed),
        _ => Ok(false),
    }
}

/// The name of the ControllerDeployment that is installed on the seed, or else would be.
pub fn declared<'w>(shoot: &Shoot<'w>, seed: &str, provider: &str) -> Known<Option<&'w str>> {
    let garden = &shoot.garden;
    garden.is_readable(CONTROLLER_REGISTRATION, Scope::Everywhere)?;
    let offers_provider = |offer: &Offer| offer.is_for("Infrastructure", provider);
    let offers = garden
        .offers
        .iter()
        .filter(|offer| offers_provider(offer) != Ok(false));
    let offers: Vec<&Offer> = offers.collect();

    let installed = known::find(garden.installations_on(seed), |(object, is_there)| {
        let of_offer = offers.iter().map(|offer| {
            let is_its = object.is(installation::REGISTRATION, offer.registration.name());
            known::all([is_its, offers_provider(offer)])
        });
        known::all([is_there.clone(), known::any(of_offer)])
    })?;
    if let Some((object, _)) = installed {
        return object.get(installation::DEPLOYMENT);
    }
    garden.is_readable(CONTROLLER_INSTALLATION, Scope::Everywhere)?;
    let admitted = known::find(offers, |offer| {
        known::all([
            offers_provider(offer),
            admits(offer.registration, shoot.seed(seed)),
        ])
    })?;
    let Some(offer) = admitted else {
        return Ok(None);
    };
    let names = offer.registration.each_known(registration::DEPLOYMENTS);
    names.into_iter().next().transpose()
}

/// Whether a ControllerRegistration may be installed on the seed.
pub fn admits(object: View, seed: Known<View>) -> Known<bool> {
    selector::Selector::of(object.get(registration::SEED_SELECTOR)?)
        .picks_labels(|key| seed.clone()?.label(key))
}

fn image_version(object: View) -> Known<Option<Version>> {
    let containers = object.each(deployment::CONTAINERS)?;
    let own = match containers[..] {
        [only] => Some(only),
        _ => object.entry(deployment::CONTAINERS, container::NAME, object.name())?,
    };
    let Some(own) = own.or(containers.first().copied()) else {
        return Ok(None);
    };
    Ok(own.get(container::IMAGE)?.and_then(Version::of_image))
}

fn chart_version(object: View) -> Known<Option<Version>> {
    let helm = match object.get(controller_deployment::HELM)? {
        Some(helm) => Some(helm),
        None => object.get(controller_deployment::OLD_HELM)?,
    };
    let Some(helm) = helm else {
        return Ok(None);
    };
    if let Some(tag) = helm.get(chart::IMAGE_TAG)? {
        return Ok(Version::parse(tag));
    }
    if let Some(reference) = helm.get(chart::REFERENCE)? {
        return Ok(Version::of_image(reference));
    }
    Ok(helm.get(chart::TAG)?.and_then(Version::parse))
}
