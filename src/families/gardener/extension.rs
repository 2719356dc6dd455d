//! Which provider extensions a seed runs, and in which version.

use super::analysis::Shoot;
use crate::families::legacy::compare::selector;
use crate::families::legacy::compare::version::Version;
use crate::families::legacy::model::{Cluster, Json, Kind, Obj, Role};
use serde_json::Value;

pub fn offers(registration: &Obj, kind: &str, of_type: &str) -> bool {
    registration.items("spec.resources").iter().any(|resource| {
        resource.text("kind") == kind && resource.text("type").eq_ignore_ascii_case(of_type)
    })
}

pub fn admits(registration: &Obj, seed: &Value) -> bool {
    selector::matches_map(
        registration.at("spec.deployment.seedSelector"),
        seed.at("metadata.labels"),
    )
}

/// `--to` and `--destination-seed` may disagree.
fn is_another_seed(cluster: &Cluster, seed: &str) -> bool {
    let mut names = cluster
        .stored(crate::families::legacy::kinds::GARDENER_CLUSTER)
        .iter()
        .filter_map(|object| object.word("spec.seed.metadata.name"))
        .peekable();
    names.peek().is_some() && !names.any(|name| name == seed)
}

/// The provider extension's version on the seed that will restore, from the first object that speaks of it.
pub fn version(shoot: &Shoot, provider: &str) -> Option<Version> {
    let seed = shoot.destination.as_deref()?;
    let name = format!("gardener-extension-provider-{provider}");
    let seeds: Vec<_> = match shoot.preflight {
        true => shoot
            .with_role(Role::DestinationSeed)
            .filter(|cluster| !is_another_seed(cluster, seed))
            .collect(),
        false => shoot
            .clusters()
            .filter(|(_, object)| object.text("spec.seed.metadata.name") == seed)
            .map(|(cluster, _)| cluster)
            .collect(),
    };
    if let Some(deployment) = seeds
        .iter()
        .flat_map(|seed| seed.stored(crate::families::legacy::kinds::DEPLOYMENT))
        .find(|deployment| deployment.name == name)
    {
        let containers = deployment.items("spec.template.spec.containers");
        return Version::of_image(
            containers
                .iter()
                .find(|container| container.text("name") == name)
                .or(containers.first())?
                .text("image"),
        );
    }

    let registrations: Vec<&Obj> = shoot
        .in_garden(crate::families::legacy::kinds::CONTROLLER_REGISTRATION)
        .filter(|object| offers(object, "Infrastructure", provider))
        .collect();
    let installed = shoot
        .in_garden(crate::families::legacy::kinds::CONTROLLER_INSTALLATION)
        .find(|object| {
            object.text("spec.seedRef.name") == seed
                && registrations.iter().any(|registration| {
                    registration.name == object.text("spec.registrationRef.name")
                })
        });
    let admitted = |registration: &&&Obj| match shoot.seed(seed) {
        Some(seed) => admits(registration, seed.value),
        None => !registration.has("spec.deployment.seedSelector"),
    };
    let deployment = match installed {
        Some(installation) => installation.text("spec.deploymentRef.name"),
        None => registrations
            .iter()
            .find(admitted)?
            .text("spec.deployment.deploymentRefs[0].name"),
    };
    let deployment = shoot.garden_object(
        crate::families::legacy::kinds::CONTROLLER_DEPLOYMENT,
        "",
        deployment,
    )?;
    let chart = deployment.at(if deployment.has("helm") {
        "helm"
    } else {
        "providerConfig"
    });
    match (
        chart.word("values.image.tag"),
        chart.word("ociRepository.ref"),
    ) {
        (Some(tag), _) => Version::parse(tag),
        (_, Some(reference)) => Version::of_image(reference),
        _ => Version::parse(chart.text("ociRepository.tag")),
    }
}
