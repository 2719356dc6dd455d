//! The hash, through the self-check: a pool is modelled only if the model gives the seed's names.
//! The vectors come from running Gardener's and the extensions' own functions.

use super::landscape::{Landscape, merge, outcome};
use serde_json::{Value, json};

const RULE: &str = "gardener/roll-pending";
const PLAIN_KEY: &str = "-2136a1b65c1dabbd";

fn deployed(landscape: Landscape, key_ending: &str) -> Landscape {
    let key = format!("gardener-node-agent-main{key_ending}");
    landscape.with_worker(json!({"nodeAgentSecretName": key}))
}

fn assert_class(landscape: Landscape, ending: &str) {
    assert_eq!(
        outcome(&landscape.clone().with_class(ending).audit(), RULE),
        "passed"
    );
    assert_eq!(
        outcome(&landscape.with_class("z1-00000").audit(), RULE),
        "skipped"
    );
}

fn iops() -> Value {
    json!({"providerConfig": {
        "apiVersion": "aws.provider.extensions.gardener.cloud/v1alpha1", "kind": "WorkerConfig",
        "volume": {"iops": 4000},
    }})
}

#[test]
fn a_plain_pool() {
    assert_class(deployed(Landscape::new("aws"), PLAIN_KEY), "z1-a91f7");
}

#[test]
fn reserved_resources_are_hashed_in_their_canonical_spelling() {
    let landscape = Landscape::new("aws").spec(json!({"kubernetes": {"kubelet": {
        "kubeReserved": {"cpu": "0.08", "memory": "1024Mi"},
        "evictionHard": {"memoryAvailable": "5%"},
        "cpuManagerPolicy": "static",
    }}}));
    assert_class(deployed(landscape, "-26000541f0231138"), "z1-f97e1");
}

#[test]
fn node_local_dns_and_a_rotation() {
    let rotation =
        json!({"certificateAuthorities": {"lastInitiationTime": "2026-03-04T05:06:07Z"}});
    let landscape = Landscape::new("aws")
        .spec(json!({"systemComponents": {"nodeLocalDNS": {"enabled": true}}}))
        .shoot(json!({"status": {"credentials": {"rotation": rotation}}}));
    assert_class(deployed(landscape, "-8350033adeb9f79a"), "z1-19f2b");
}

#[test]
fn a_config_is_hashed_whole_and_from_a_version_on_by_field() {
    let landscape = Landscape::new("aws").pool(iops());
    assert_class(deployed(landscape.clone(), PLAIN_KEY), "z1-55673");
    let newer = landscape.spec(json!({"kubernetes": {"version": "1.34.2"}}));
    assert_class(deployed(newer, "-2140a25841d73a6b"), "z1-f1161");
}

#[test]
fn virtual_capacity_is_not_hashed() {
    let capacity = json!({"providerConfig": {"nodeTemplate": {"virtualCapacity": {"dongle": 1}}}});
    let landscape = Landscape::new("aws").pool(iops()).pool(capacity);
    assert_class(deployed(landscape, PLAIN_KEY), "z1-55673");
}

#[test]
fn an_azure_zone_hashes_its_own_subnet() {
    let mut landscape = deployed(Landscape::new("azure"), PLAIN_KEY);
    let subnets = json!([{"name": "shoot--p--a-nodes-z1", "zone": "1"}]);
    let networks = json!({"networks": {"layout": "MultipleSubnet", "subnets": subnets}});
    merge(
        &mut landscape.worker["spec"],
        json!({"infrastructureProviderStatus": networks}),
    );
    assert_class(landscape, "c9e93-z1");
}

#[test]
fn an_in_place_pool() {
    let landscape = Landscape::new("aws").pool(json!({"updateStrategy": "AutoInPlaceUpdate"}));
    assert_class(deployed(landscape, ""), "z1-5053e");
}

#[test]
fn another_provider_is_checked_by_its_key_alone() {
    let with_key = |ending| {
        deployed(Landscape::new("metal"), ending)
            .with_class("z1-00000")
            .audit()
    };
    assert_eq!(outcome(&with_key(PLAIN_KEY), RULE), "passed");
    assert_eq!(outcome(&with_key("-0000000000000000"), RULE), "skipped");
}
