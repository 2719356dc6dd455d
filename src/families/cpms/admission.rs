//! What the API server refuses in a ControlPlaneMachineSet, though the operator can work with it.

use super::analysis::{ControlPlane, Template};
use super::named_domains;
use super::provider_spec::Platform;
use crate::families::legacy::compare::selector;
use crate::families::legacy::model::{Json, ROLE_LABEL};
use crate::families::legacy_openshift::{CLUSTER_LABEL, DOMAINS, MACHINE_TEMPLATE};
use serde_json::Value;

const TYPE_LABEL: &str = "machine.openshift.io/cluster-api-machine-type";

pub fn refusals(plane: &ControlPlane, template: &Template) -> Vec<String> {
    let set = &plane.set;
    let labels = set.at(MACHINE_TEMPLATE).at("metadata.labels");
    let labels_known = !set.is_masked(format!("{MACHINE_TEMPLATE}.metadata.labels").as_str())
        && !set.is_masked("spec.selector");
    let spec = &template.decoded.value;
    let domains = plane.domains(template.platform);
    let on = |platform| template.platform == platform;

    let small_etcd = |device: &Value| {
        device.text("name") == "etcd" && device["sizeGiB"].as_i64().is_some_and(|size| size < 10)
    };
    let half_volume = |entry: &Value| {
        let lacks = |field| entry.word(field).is_none();
        entry.has("rootVolume")
            && (lacks("rootVolume.volumeType")
                || (!lacks("availabilityZone") && lacks("rootVolume.availabilityZone")))
    };
    let image = spec.text("template");
    let placed_twice = !template.list.is_empty()
        && !named_domains::defined(&domains).is_empty()
        && (!spec.words("network.devices", "networkName").is_empty()
            || ["server", "datacenter", "datastore"]
                .iter()
                .any(|field| spec["workspace"].word(field).is_some()));

    let checks = [
        (
            !matches!(plane.replicas, 3 | 5),
            "replicas is neither 3 nor 5",
        ),
        (
            plane.is_active() && set.text("spec.state") != "Active" && !set.is_masked("spec.state"),
            "state is neither Active nor Inactive",
        ),
        (
            !set.is_masked("spec.strategy")
                && !matches!(
                    set.text("spec.strategy.type"),
                    "" | "RollingUpdate" | "OnDelete"
                ),
            "strategy.type is neither RollingUpdate nor OnDelete",
        ),
        (
            labels_known && !selector::matches_map(set.at("spec.selector"), labels),
            "the template's labels do not match the selector",
        ),
        (
            labels_known
                && (labels.get(CLUSTER_LABEL).is_none()
                    || labels[ROLE_LABEL] != "master"
                    || labels[TYPE_LABEL] != "master"),
            "the template's labels lack the cluster's id, or the role and type master",
        ),
        (
            on(Platform::Azure) && spec.word("internalLoadBalancer").is_none(),
            "the template has no internalLoadBalancer",
        ),
        (
            on(Platform::OpenStack) && spec.items("additionalBlockDevices").iter().any(small_etcd),
            "the etcd block device is under 10 GiB",
        ),
        (
            on(Platform::OpenStack) && set.at(DOMAINS).items("openstack").iter().any(half_volume),
            "a listed rootVolume lacks its volumeType or its availabilityZone",
        ),
        (
            on(Platform::Vsphere)
                && image.contains('/')
                && !image
                    .strip_prefix('/')
                    .is_some_and(|rest| rest.contains("/vm/")),
            "template is a path that is not under /<datacenter>/vm/",
        ),
        (
            on(Platform::Vsphere) && placed_twice,
            "the template sets a network, server, datacenter or datastore beside failure domains",
        ),
    ];
    let mut refusals: Vec<String> = checks
        .iter()
        .filter(|check| check.0)
        .map(|check| check.1.to_owned())
        .collect();
    if domains.are_named() && plane.infrastructure.is_some() {
        let undefined = template
            .list
            .iter()
            .filter(|domain| named_domains::definition(&domains, domain.name()).is_none());
        refusals.extend(undefined.map(|domain| undefined_domain(domain.name())));
    }
    refusals
}

pub fn undefined_domain(name: &str) -> String {
    format!("the Infrastructure does not define the failure domain {name}")
}
