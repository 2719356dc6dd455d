//! What the shared cases of `plan` on a Shoot do not show.

use super::landscape::{Landscape, merge};
use crate::support::*;
use serde_json::{Value, json};

fn report(landscape: &Landscape, patch: Value) -> Value {
    let scratch = landscape.scratch();
    scratch.write("patch.json", patch.to_string());
    scratch.report("plan --against state.json --patch Shoot/a=@patch.json")
}

/// Each effect as `action when machines`, or else the word `refused`.
fn in_short(report: &Value) -> String {
    if report["changes"][0]["action"] == "refused" {
        return "refused".to_owned();
    }
    let spell = |effect: &Value| {
        let words = ["action", "when", "machines"].map(|key| &effect[key]);
        let words = words.iter().filter(|word| !word.is_null());
        let words: Vec<String> = words
            .map(|word| word.to_string().replace('"', ""))
            .collect();
        words.join(" ")
    };
    let mut effects: Vec<String> = list(&report["effects"]).iter().map(spell).collect();
    effects.sort();
    effects.join(", ")
}

fn plan(landscape: &Landscape, patch: Value) -> String {
    in_short(&report(landscape, patch))
}

fn plan_spec(landscape: &Landscape, patch: Value) -> String {
    plan(landscape, json!({"spec": patch}))
}

fn plan_pool(landscape: &Landscape, patch: Value) -> String {
    let mut pool = landscape.shoot["spec"]["provider"]["workers"][0].clone();
    merge(&mut pool, patch);
    plan_spec(landscape, json!({"provider": {"workers": [pool]}}))
}

fn operation(name: &str) -> Value {
    json!({"metadata": {"annotations": {"gardener.cloud/operation": name}}})
}

fn aws() -> Landscape {
    Landscape::new("aws").reconciled()
}

fn bigger() -> Value {
    json!({"machine": {"type": "bigger"}})
}

fn iops() -> Value {
    json!({"providerConfig": {"volume": {"iops": 4000}}})
}

#[test]
fn what_is_not_modelled_is_unknown_unless_the_pool_is_replaced_anyway() {
    let mut other = json!({"kubeletDataVolumeName": "data"});
    assert_eq!(plan_pool(&aws(), other.clone()), "unknown");
    merge(&mut other, bigger());
    assert_eq!(plan_pool(&aws(), other), "replace now 3");
    let abridged = json!({"machine": {"image": {"version": "1877.5"}}});
    assert_eq!(plan_pool(&aws(), abridged), "unknown");
    let reserved = json!({"kubernetes": {"kubelet": {"systemReserved": {"cpu": "1"}}}});
    assert_eq!(plan_spec(&aws(), reserved), "unknown");
}

#[test]
fn on_another_provider_only_the_key_is_known() {
    let metal = Landscape::new("metal").reconciled();
    assert_eq!(plan_pool(&metal, bigger()), "replace now");
    for edit in [
        iops(),
        json!({"zones": ["1", "2"]}),
        json!({"volume": {"encrypted": true}}),
    ] {
        assert_eq!(plan_pool(&metal, edit), "unknown");
    }
    let infrastructure = json!({"provider": {"infrastructureConfig": {"network": "b"}}});
    assert_eq!(plan_spec(&metal, infrastructure), "unknown");
}

#[test]
fn an_older_gardener_or_extension_makes_some_edits_unknown() {
    let old = aws()
        .shoot(json!({"status": {"gardener": {"version": "v1.125.0"}}}))
        .reconciled();
    let policy = json!({"kubernetes": {"kubelet": {"cpuManagerPolicy": "static"}}});
    assert_eq!(plan_spec(&old, policy), "unknown");
    assert_eq!(plan_pool(&old, iops()), "unknown");
    assert_eq!(plan_pool(&old, bigger()), "replace now 3");

    let on = |tag| aws().pool(iops()).reconciled().with_extensions([tag, tag]);
    let capacity = json!({"providerConfig": {"nodeTemplate": {"virtualCapacity": {"dongle": 1}}}});
    assert_eq!(plan_pool(&on("v1.61.0"), capacity.clone()), "unknown");
    assert_eq!(plan_pool(&on("v1.66.0"), capacity.clone()), "replace now 3");
    assert_eq!(plan_pool(&on("v1.67.0"), capacity), "");
}

#[test]
fn an_assumed_extension_is_mentioned() {
    let pool = aws().pool(iops()).shoot["spec"]["provider"]["workers"].clone();
    let report = report(&aws(), json!({"spec": {"provider": {"workers": pool}}}));
    assert!(text(&report["effects"][0]["summary"]).contains("assuming the latest"));
}

#[test]
fn a_version_of_two_parts_is_that_minors_latest_patch() {
    let minor = |version| json!({"kubernetes": {"version": version}});
    assert_eq!(plan_spec(&aws(), minor("1.33")), "");
    assert_eq!(plan_spec(&aws(), minor("1.34")), "replace now 3");
    assert_eq!(plan_spec(&aws(), minor("1.32")), "refused");
    let versions =
        json!({"kubernetes": {"versions": [{"version": "1.33.4"}, {"version": "1.33.7"}]}});
    assert_eq!(
        plan_spec(&aws().with_profile(versions), minor("1.33")),
        "update now 3"
    );
}

#[test]
fn an_omitted_version_is_the_profiles_latest() {
    let omitted = || json!({"kubernetes": {"version": null}});
    let offering = |latest: &str| {
        let versions = json!([{"version": "1.33.1"}, {"version": latest}]);
        aws().with_profile(json!({"kubernetes": {"versions": versions}}))
    };
    assert_eq!(plan_spec(&offering("1.33.4"), omitted()), "");
    assert_eq!(plan_spec(&offering("1.34.2"), omitted()), "replace now 3");
    assert_eq!(plan_spec(&offering("1.35.0"), omitted()), "refused");
    let unseen = plan_spec(&aws(), omitted());
    assert!(
        unseen.contains("unknown") && !unseen.contains("replace"),
        "{unseen}"
    );
}

#[test]
fn an_assumed_extension_is_noted_where_no_effect_comes_of_it() {
    let capacity = json!({"nodeTemplate": {"virtualCapacity": {"dongle": 1}}});
    let configured = aws().pool(iops()).reconciled();
    let edited = configured.clone().pool(json!({"providerConfig": capacity}));
    let known = configured.clone().with_extensions(["v1.67.0"; 2]);
    let moved = json!({"seedName": "two"});
    for (landscape, spec, is_noted) in [
        (&configured, &edited.shoot["spec"], true),
        (&configured, &moved, true),
        (&configured, &json!({"purpose": "production"}), false),
        (&known, &edited.shoot["spec"], false),
        (&known, &moved, false),
    ] {
        let scratch = landscape.scratch();
        scratch.write("patch.json", json!({"spec": spec}).to_string());
        let run = scratch.drift("plan --against state.json --patch Shoot/a=@patch.json -o json");
        assert_eq!(run.err.contains("assumes the latest"), is_noted, "{spec}");
    }
}

#[test]
fn a_duration_that_is_spelt_otherwise_is_no_edit() {
    let grace = |period: &str| {
        let periods = json!({"memoryAvailable": period});
        json!({"kubernetes": {"kubelet": {"evictionSoftGracePeriod": periods}}})
    };
    let stored = aws().spec(grace("1m30s")).reconciled();
    assert_eq!(plan_spec(&stored, grace("90s")), "");
    assert_eq!(plan_spec(&stored, grace("2m")), "update now 3");
}

#[test]
fn a_mask_that_a_change_leaves_alone_is_no_doubt() {
    let masked = Landscape::new("aws").pool(json!({"machine": {"type": "***HIDDEN***"}}));
    assert_eq!(plan_spec(&masked, json!({"purpose": "production"})), "");
    assert_eq!(plan_pool(&masked, bigger()), "unknown");
}

#[test]
fn a_failed_shoot_waits_for_a_retry() {
    let failed = aws()
        .pool(bigger())
        .shoot(json!({"status": {"lastOperation": {"state": "Failed"}}}));
    assert_eq!(plan(&failed, operation("reconcile")), "replace stalled 3");
    assert_eq!(plan(&failed, operation("retry")), "replace now 3");
}

#[test]
fn deleting_the_shoot_deletes_every_node() {
    let report = aws()
        .scratch()
        .report("plan --against state.json --delete Shoot/a");
    assert_eq!(in_short(&report), "delete now 3");
}

#[test]
fn an_in_place_pool_that_surges_also_replaces_nodes() {
    let in_place = json!({"updateStrategy": "AutoInPlaceUpdate", "maxSurge": 1});
    let landscape = aws().pool(in_place).reconciled();
    let newer = json!({"machine": {"image": {"version": "1877.8.0"}}});
    assert_eq!(plan_pool(&landscape, newer), "replace now, update now 3");
    assert_eq!(plan(&landscape, operation("rollout-workers=*")), "refused");
}

#[test]
fn a_move_brings_pending_edits_and_its_own_causes() {
    let to_two = || json!({"seedName": "two"});
    let mut landscape = aws()
        .with_seed("one", "v1.149.3")
        .with_seed("two", "v1.149.3");
    assert_eq!(plan_spec(&landscape, to_two()), "");
    let pending = report(&landscape.clone().pool(bigger()), json!({"spec": to_two()}));
    assert_eq!(in_short(&pending), "replace on-move 3");
    assert_eq!(pending["effects"][0]["already"], false);

    let annotations = json!({"annotations": {"rollout-workers": "2026-06-03"}});
    landscape.deployment["spec"]["template"] = json!({"metadata": annotations});
    assert_eq!(plan_spec(&landscape, to_two()), "replace on-move 3");
    landscape.deployment = Value::Null;
    assert_eq!(plan_spec(&landscape, to_two()), "unknown");
}

#[test]
fn refusals() {
    for edit in [
        json!({"region": "south"}),
        json!({"provider": {"type": "gcp"}}),
        json!({"provider": {"workers": []}}),
    ] {
        assert_eq!(plan_spec(&aws(), edit.clone()), "refused", "{edit}");
    }
    assert_eq!(plan_pool(&aws(), json!({"minimum": 5})), "refused");
    assert_eq!(
        plan_pool(&aws(), json!({"kubernetes": {"version": "1.33.5"}})),
        "refused"
    );
    let moving = aws().spec(json!({"seedName": "two"}));
    assert_eq!(
        plan_spec(&moving, json!({"purpose": "production"})),
        "refused"
    );
    let asleep = aws().spec(json!({"hibernation": {"enabled": true}}));
    assert_eq!(
        plan(&asleep, operation("rotate-credentials-start")),
        "refused"
    );
    assert_eq!(plan(&asleep, operation("rollout-workers=main")), "refused");
}

#[test]
fn azure_takes_zones_only_if_one_keeps_the_old_range() {
    let config = |config: Value| json!({"provider": {"infrastructureConfig": config}});
    let single = json!({"zoned": true, "networks": {"workers": "10.0.0.0/19"}});
    let azure = Landscape::new("azure").spec(config(single));
    let zones = |ranges: [&str; 2]| {
        let zones = json!([{"name": 1, "cidr": ranges[0]}, {"name": 2, "cidr": ranges[1]}]);
        config(json!({"networks": {"workers": null, "zones": zones}}))
    };
    assert_eq!(plan_spec(&azure, zones(["10.0.0.0/19", "10.1.0.0/19"])), "");
    assert_eq!(
        plan_spec(&azure, zones(["10.1.0.0/19", "10.0.0.0/19"])),
        "replace now"
    );
    assert_eq!(
        plan_spec(&azure, zones(["10.1.0.0/19", "10.2.0.0/19"])),
        "refused"
    );
    assert_eq!(
        plan_spec(&azure, config(json!({"zoned": false}))),
        "refused"
    );
}
