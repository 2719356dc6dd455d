//! What the shared cases of the rules about pools do not show.

use super::landscape::{Landscape, merge, outcome};
use crate::support::*;
use serde_json::{Value, json};

const PENDING: &str = "gardener/roll-pending";
const OLD_HASH: &str = "gardener/pool-on-old-hash";
const MAINTENANCE: &str = "gardener/maintenance-rolls-nodes";
const MOVE: &str = "cpm/move-rolls-nodes";

fn confined() -> Landscape {
    Landscape::new("aws").spec(json!({"maintenance": {"confineSpecUpdateRollout": true}}))
}

fn bigger() -> Value {
    json!({"machine": {"type": "bigger"}})
}

fn movable(landscape: Landscape) -> Landscape {
    landscape
        .with_seed("one", "v1.149.3")
        .with_seed("two", "v1.149.3")
}

#[test]
fn a_shoot_alone_is_enough_unless_it_may_hold_an_edit_back() {
    assert_eq!(outcome(&Landscape::new("aws").audit(), PENDING), "passed");
    assert_eq!(outcome(&confined().audit(), PENDING), "skipped");
    assert_eq!(outcome(&confined().reconciled().audit(), PENDING), "passed");
}

#[test]
fn a_pending_edit_names_its_leaf_and_both_values() {
    let report = confined().reconciled().pool(bigger()).audit();
    let path = "spec.provider.workers[0].machine.type";
    assert_eq!(
        finding(&report, PENDING)["differences"],
        json!([{"path": path, "expected": "big", "actual": "bigger"}])
    );
}

#[test]
fn a_pending_edit_of_a_pool_with_no_nodes_is_nothing() {
    let mut landscape = confined()
        .pool(json!({"minimum": 0}))
        .reconciled()
        .pool(bigger());
    landscape.deployment["spec"]["replicas"] = 0.into();
    assert_eq!(outcome(&landscape.audit(), PENDING), "passed");
}

#[test]
fn a_pending_removal_is_reported() {
    let report = confined()
        .reconciled()
        .pool(json!({"name": "other"}))
        .audit();
    assert!(text(&finding(&report, PENDING)["summary"]).contains("Pool main is gone"));
}

#[test]
fn a_mask_equals_nothing_and_hides_no_other_edit() {
    let masked = confined()
        .pool(json!({"volume": {"type": "***HIDDEN***"}}))
        .reconciled();
    assert_eq!(outcome(&masked.audit(), PENDING), "skipped");
    assert_eq!(outcome(&masked.pool(bigger()).audit(), PENDING), "info");
    let unread = confined()
        .pool(json!({"labels": {"team": "***HIDDEN***"}}))
        .reconciled();
    assert_eq!(outcome(&unread.audit(), PENDING), "passed");
}

#[test]
fn a_hibernated_deleted_or_workerless_shoot_is_no_subject() {
    let asleep = confined()
        .reconciled()
        .spec(json!({"hibernation": {"enabled": true}}));
    let workerless = confined().spec(json!({"provider": {"workers": []}}));
    let deleted = confined()
        .reconciled()
        .shoot(json!({"metadata": {"deletionTimestamp": "2026-09-02T08:00:00Z"}}));
    for report in [
        asleep.pool(bigger()).audit(),
        deleted.pool(bigger()).audit(),
        workerless.audit(),
    ] {
        for rule in [PENDING, OLD_HASH, MAINTENANCE] {
            assert_eq!(outcome(&report, rule), "not-applicable", "{rule}");
        }
    }
}

#[test]
fn the_old_hash_needs_the_worker_only_before_its_last_release() {
    let on = |version| {
        let status = json!({"status": {"gardener": {"version": version}}});
        outcome(&Landscape::new("aws").shoot(status).audit(), OLD_HASH)
    };
    assert_eq!([on("v1.145.9"), on("v1.146.0")], ["skipped", "passed"]);
}

fn maintained(landscape: Landscape, strategy: &str, versions: Value) -> String {
    let image = json!({"name": "gardenlinux", "updateStrategy": strategy, "versions": versions});
    let kubernetes = json!({"versions": [{"version": "1.33.4"}]});
    let profile = json!({"kubernetes": kubernetes, "machineImages": [image]});
    outcome(&landscape.with_profile(profile).audit(), MAINTENANCE)
}

#[test]
fn maintenance_takes_an_image_within_its_strategy_and_a_step_further_by_force() {
    let own = json!({"version": "1877.5.0"});
    let expired = json!({"version": "1877.5.0", "lifecycle": [
        {"classification": "supported"},
        {"classification": "expired", "startTime": "2026-08-01T00:00:00Z"},
    ]});
    for (strategy, current, other, wanted) in [
        ("patch", &own, "1877.5.1", "info"),
        ("patch", &own, "1877.6.0", "passed"),
        ("patch", &expired, "1877.6.0", "warning"),
        ("patch", &expired, "2150.0.0", "passed"),
        ("minor", &own, "2150.0.0", "passed"),
        ("minor", &expired, "2150.0.0", "warning"),
        ("major", &own, "2150.0.0", "info"),
        ("major", &expired, "1592.0.0", "passed"),
    ] {
        let versions = json!([current, {"version": other}]);
        let found = maintained(Landscape::new("aws"), strategy, versions);
        assert_eq!(found, wanted, "{strategy} {current} {other}");
    }
}

#[test]
fn an_in_place_pool_takes_only_an_image_that_it_can_update_to() {
    let from = |version| {
        let landscape = Landscape::new("aws").pool(json!({"updateStrategy": "AutoInPlaceUpdate"}));
        let updates = json!({"supported": true, "minVersionForUpdate": version});
        let next = json!({"version": "1877.9.0", "inPlaceUpdates": updates});
        maintained(landscape, "minor", json!([{"version": "1877.5.0"}, next]))
    };
    assert_eq!([from("1877.5.0"), from("1877.6.0")], ["info", "passed"]);
}

#[test]
fn only_a_forced_minor_version_rolls_nodes() {
    let offering = |versions: Value| {
        let profile = json!({"kubernetes": {"versions": versions}});
        outcome(
            &Landscape::new("aws").with_profile(profile).audit(),
            MAINTENANCE,
        )
    };
    assert_eq!(offering(json!([{"version": "1.34.1"}])), "warning");
    assert_eq!(
        offering(json!([{"version": "1.33.5"}, {"version": "1.34.1"}])),
        "passed"
    );
    assert_eq!(
        offering(json!([{"version": "1.34.1", "classification": "preview"}])),
        "passed"
    );
}

#[test]
fn a_move_needs_the_machine_deployments() {
    let mut landscape = movable(Landscape::new("aws").reconciled());
    assert_eq!(outcome(&landscape.preflight(), MOVE), "passed");
    landscape.deployment = Value::Null;
    assert_eq!(outcome(&landscape.preflight(), MOVE), "skipped");
}

#[test]
fn a_move_between_extensions_rolls_a_pool_only_if_they_hash_it_differently() {
    let plain = json!({"kind": "WorkerConfig"});
    let virtual_capacity = json!({"nodeTemplate": {"virtualCapacity": {"dongle": 1}}});
    for (config, tags, wanted) in [
        (&plain, ["v1.61.0", "v1.62.0"], "error"),
        (&plain, ["v1.66.0", "v1.67.0"], "passed"),
        (&virtual_capacity, ["v1.66.0", "v1.67.0"], "error"),
        (&virtual_capacity, ["v1.67.0", "v1.70.0"], "passed"),
        (&plain, ["latest", "latest"], "passed"),
        (&plain, ["latest", "v1.70.0"], "skipped"),
    ] {
        let landscape = Landscape::new("aws").pool(json!({"providerConfig": config}));
        let report = movable(landscape)
            .reconciled()
            .with_extensions(tags)
            .preflight();
        assert_eq!(outcome(&report, MOVE), wanted, "{config} {tags:?}");
    }
}

#[test]
fn a_dump_keeps_the_pools_and_not_the_workers_user_data() {
    let mut landscape = confined()
        .with_worker(json!({"userData": CANARIES[1]}))
        .pool(bigger());
    merge(
        &mut landscape.worker["spec"],
        json!({"sshPublicKey": CANARIES[1]}),
    );
    let scratch = landscape.scratch();
    scratch
        .drift("collect -f state.json --archive dump.tar.gz")
        .expect(0);
    let dump = String::from_utf8_lossy(&gunzip(&scratch.path("dump.tar.gz"))).into_owned();
    assert!(dump.contains("machineType") && !dump.contains(CANARIES[1]));
    assert_eq!(
        outcome(&scratch.report("audit -f dump.tar.gz"), PENDING),
        "info"
    );
}
