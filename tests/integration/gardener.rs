//! Gardener's cases, each with one thing changed that makes the obvious answer a harmful one.

use crate::support::*;
use serde_json::{Value, json};

fn changed(name: &str, kind: &str, change: impl Fn(&mut Value)) -> Scratch {
    let mut objects = objects_under(&case(name).join("input"));
    objects
        .iter_mut()
        .filter(|object| object["kind"] == kind)
        .for_each(change);
    Scratch::with("a.json", as_list(&objects))
}

#[test]
fn a_zone_that_only_the_shootstate_carries_comes_too_late() {
    let scratch = changed(
        "gardener/destination-waits-for-state",
        "Infrastructure",
        |object| object["status"]["state"]["data"] = json!({}),
    );
    scratch
        .drift("audit a.json")
        .expect(1)
        .says("gardener/zone-annotation-missing");
}

#[test]
fn a_pending_migrate_is_not_replaced_by_a_reconcile() {
    let migrating = |object: &mut Value| {
        object["metadata"]["annotations"]["gardener.cloud/operation"] = "migrate".into()
    };
    changed(
        "gardener/state-half-converted-to-flow",
        "Infrastructure",
        migrating,
    )
    .drift("fix a.json --in-place --yes")
    .expect(1)
    .says("Nothing to do");
}

#[test]
fn a_namespaced_cloud_profile_without_status_is_unknown() {
    let namespaced = |shoot: &mut Value| {
        shoot["spec"]["cloudProfile"] = json!({"kind": "NamespacedCloudProfile", "name": "own"})
    };
    let scratch = changed(
        "gardener/preflight-garden-only-is-unknown",
        "Shoot",
        namespaced,
    );
    let namespace =
        scratch.report("preflight --garden a.json --to az-weu-2")["shoots"][0]["namespace"].clone();
    let profile = json!({"apiVersion": "core.gardener.cloud/v1beta1", "kind": "NamespacedCloudProfile", "metadata": {"name": "own", "namespace": namespace}});
    scratch.write("b.json", profile.to_string());
    assert_eq!(
        check(
            &scratch.report("preflight --garden . --to az-weu-2"),
            "cpm/seed-not-eligible"
        )["status"],
        "skipped"
    );
}

#[test]
fn two_gardens_with_a_shoot_of_one_name_are_both_judged() {
    let scratch = Scratch::of("gardener/restore-loses-zone-annotation");
    let once = list(&scratch.report("audit input")["findings"]).len();
    assert_eq!(
        list(&scratch.report("audit -f dev=input -f live=input")["findings"]).len(),
        2 * once
    );
}
