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

#[test]
fn a_masked_machine_state_is_neither_empty_nor_undecodable() {
    let scratch = changed(
        "gardener/shootstate-matches-source-seed",
        "ShootState",
        |state| {
            for entry in state["spec"]["gardener"].as_array_mut().unwrap() {
                if entry["type"] == "machine-state" {
                    entry["data"]["state"] = "***HIDDEN***".into();
                }
            }
        },
    );
    let report = scratch.report("audit a.json");
    assert_eq!(
        check(&report, "gardener/machine-state-incomplete")["status"],
        "skipped"
    );
}

#[test]
fn a_masked_terraform_state_names_no_zone_and_stays_masked_in_a_dump() {
    let id = "shoot--p--a";
    let infrastructure = |terraform: Value| {
        let subnets = json!([{"name": format!("{id}-nodes")}]);
        let zones = json!([{"name": 1, "cidr": "10.0.1.0/24"}, {"name": 2, "cidr": "10.0.2.0/24"}]);
        let object = json!({
            "apiVersion": "extensions.gardener.cloud/v1alpha1",
            "kind": "Infrastructure",
            "metadata": {"name": "a", "namespace": id},
            "spec": {
                "type": "azure",
                "providerConfig": {"networks": {"workers": "10.0.1.0/24", "zones": zones}},
            },
            "status": {"state": {
                "savedProviderStatus": {"networks": {"subnets": subnets}},
                "terraformState": terraform,
            }},
        });
        Scratch::with("a.json", object.to_string())
    };
    let fixes = |scratch: &Scratch, path: &str| {
        let report = scratch.report(&format!("audit {path}"));
        let found = finding(&report, "gardener/zone-annotation-missing");
        found["fixes"].as_array().unwrap().len()
    };
    assert_eq!(
        fixes(
            &infrastructure(json!({"encoding": "none", "data": "{}"})),
            "a.json"
        ),
        1
    );
    let masked = infrastructure(json!({"encoding": "base64", "data": "***HIDDEN***"}));
    masked.drift("collect --archive dump.tgz a.json").expect(0);
    assert_eq!(
        [fixes(&masked, "a.json"), fixes(&masked, "dump.tgz")],
        [0, 0]
    );
}

#[test]
fn one_export_given_as_garden_and_as_seed_counts_once() {
    for (name, to) in [
        ("gardener/preflight-go", "az-weu-2"),
        ("moves/shootstate-cannot-be-rewritten", "eu-2"),
        ("pools/move-after-rollout-workers", "seed-b"),
    ] {
        let scratch = Scratch::of(name);
        let parts = ["input/garden", "input/source-seed"];
        let all = parts
            .map(|part| objects_under(&scratch.path(part)))
            .concat();
        scratch.write("all.json", as_list(&all));
        let judged = |garden: &str, source: &str| {
            let flags = format!("--garden {garden} --source-seed {source} --to {to}");
            let report = scratch.report(&format!("preflight {flags}"));
            let findings = list(&report["findings"]).iter();
            let summaries: Vec<Value> = findings.map(|own| own["summary"].clone()).collect();
            (report["shoots"].clone(), summaries)
        };
        let apart = judged(parts[0], parts[1]);
        assert_eq!(judged("all.json", "all.json"), apart, "{name}");
        assert_eq!(judged(parts[0], "all.json"), apart, "{name}");
        assert_eq!(judged("all.json", parts[1]), apart, "{name}");
    }
}

#[test]
fn an_unreadable_cluster_hides_no_fault_that_another_shows() {
    let scratch = Scratch::of("gardener/annotation-names-wrong-zone");
    let [alone, beside] = ["", "-f down=gone"]
        .map(|other| verdicts(&scratch.report(&format!("audit -f seed=input {other}"))));
    assert!(!alone.is_empty());
    assert_eq!(beside, alone);
}

#[test]
fn a_masked_namespace_detaches_no_machine() {
    const RULE: &str = "gardener/machine-not-persisted";
    // The stranger keeps the shoot's namespace from having none of the kind.
    let audit = |name: &str, kind: &str| {
        let mut objects = objects_under(&case(name).join("input"));
        let own = objects
            .iter_mut()
            .rfind(|object| object["kind"] == kind)
            .unwrap();
        let mut stranger = own.clone();
        stranger["metadata"]["name"] = "stranger".into();
        stranger["metadata"]["uid"] = "stranger".into();
        own["metadata"]["namespace"] = "***HIDDEN***".into();
        objects.push(stranger);
        Scratch::with("a.json", as_list(&objects)).report("audit a.json")
    };
    for kind in ["MachineSet", "MachineDeployment"] {
        let owned = audit("gardener/preflight-go", kind);
        assert_eq!(check(&owned, RULE)["status"], "skipped", "{kind}");
        let by_label = audit("gardener/machines-saved-by-label", kind);
        assert_eq!(check(&by_label, RULE)["status"], "skipped", "{kind}");
        let detached = audit("gardener/machine-detached-from-its-set", kind);
        assert_eq!(check(&detached, RULE)["status"], "failed", "{kind}");
    }
}
