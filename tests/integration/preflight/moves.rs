//! A healthy move with one thing changed, and what each rule makes of that.

use super::landscape::{Landscape, MOVE, PROVIDERS};
use crate::support::*;
use serde_json::{Value, json};

const MASK: &str = "***HIDDEN***";

fn healthy() -> Landscape {
    Landscape::on("aws")
}

fn last_operation(operation: &str, state: &str) -> Value {
    json!({"status": {"lastOperation": {"type": operation, "state": state}}})
}

/// The source has let go, so it holds nothing of the shoot.
fn restoring() -> Landscape {
    let mut landscape = healthy()
        .with(
            "Shoot",
            json!({"spec": {"seedName": "new"}, "status": {"seedName": "new"}}),
        )
        .with("Shoot", last_operation("Restore", "Processing"));
    landscape.source.clear();
    landscape
}

fn condition(name: &str, status: &str) -> Value {
    json!({"status": {"conditions": [{"type": name, "status": status}]}})
}

fn gardenlet(version: &str) -> Value {
    json!({"status": {"gardener": {"version": version}}})
}

#[track_caller]
fn expect(rule: &str, start: fn() -> Landscape, what: &str, rows: &[(Value, &str)]) {
    for (patch, wanted) in rows {
        assert_eq!(
            start().with(what, patch.clone()).outcome(rule),
            *wanted,
            "{patch}"
        );
    }
}

#[test]
fn an_ordinary_shoot_is_a_go_on_every_provider_also_from_a_dump() {
    for provider in PROVIDERS {
        let scratch = Landscape::on(provider).written();
        scratch.drift(MOVE).expect(0).says("Go: ");
        scratch
            .drift("collect --archive move.tgz --garden garden.json --source-seed source.json")
            .expect(0);
        let report = scratch.report("preflight --garden move.tgz --source-seed move.tgz --to new");
        assert_eq!(report["shoots"][0]["verdict"], "go", "{provider}");
        assert_eq!(report["shoots"][0]["phase"], "idle");
    }
}

#[test]
fn a_dump_keeps_the_form_of_saved_secrets_and_none_of_their_data() {
    for name in [
        "flat-secrets-cannot-be-restored",
        "shootstate-cannot-be-rewritten",
    ] {
        let scratch = Scratch::of(&format!("moves/{name}"));
        let files = "--garden input/garden --source-seed input/source-seed";
        scratch
            .drift(&format!("collect --archive move.tgz {files}"))
            .expect(0);
        let dump = String::from_utf8_lossy(&gunzip(&scratch.path("move.tgz"))).into_owned();
        assert!(!CANARIES.iter().any(|canary| dump.contains(canary)));
        let judged = |from| scratch.report(&format!("preflight {from} --to eu-2"))["shoots"].take();
        assert_eq!(
            judged("--garden move.tgz --source-seed move.tgz"),
            judged(files)
        );
    }
}

#[test]
fn a_released_dump_without_the_shoots_conditions_says_to_collect_again() {
    let report =
        Scratch::of("moves/project-member-audits").report("preflight --garden input --to eu-2");
    assert_eq!(report["shoots"][0]["verdict"], "unknown");
    assert!(text(&check(&report, "cpm/etcd-unhealthy")["reason"]).contains("collect` again"));
}

#[test]
fn only_a_403_on_a_kind_beyond_the_role_is_a_note() {
    let scratch = Scratch::of("moves/project-member-audits");
    let report = scratch.report("preflight --garden input --to eu-2");
    assert_eq!(report["problems"], json!([]));
    for rule in ["cpm/extension-unavailable", "cpm/known-defect"] {
        assert!(text(&check(&report, rule)["reason"]).contains("garden administrator"));
    }
    let plan = scratch.report("plan --against input");
    assert_eq!(plan["problems"], json!([]));
    let manifest = "input/kubectl-drift-manifest.json";
    scratch.edit(
        manifest,
        "403 Forbidden: shootstates",
        "500 Internal Server Error: shootstates",
    );
    scratch.drift("audit input").expect(2).says("500");
}

#[test]
fn a_shoot_must_be_at_rest() {
    let rotation = |phase| {
        let rotation = json!({"serviceAccountKey": {"phase": phase}});
        json!({"status": {"credentials": {"rotation": rotation}}})
    };
    let rows = [
        (last_operation("Reconcile", "Failed"), "error"),
        (last_operation("Reconcile", "Error"), "warning"),
        (last_operation("Reconcile", "Aborted"), "warning"),
        (last_operation("Reconcile", MASK), "skipped"),
        (last_operation("Reconcile", "Processing"), "passed"),
        (rotation("Completing"), "error"),
        (rotation("PreparingWithoutWorkersRollout"), "error"),
        (rotation("WaitingForWorkersRollout"), "passed"),
        (
            json!({"spec": {"hibernation": {"enabled": true}}}),
            "warning",
        ),
        (json!({"spec": {"seedName": "third"}}), "error"),
        (json!({"spec": {"seedName": "new"}}), "passed"),
    ];
    expect("cpm/shoot-not-ready", healthy, "Shoot", &rows);
    let rows = [
        (rotation("Completing"), "passed"),
        (last_operation("Migrate", "Aborted"), "passed"),
        (last_operation("Restore", "Error"), "warning"),
    ];
    let with_another_shoot = || {
        let mut landscape = restoring();
        let mut other = healthy().source.remove(0);
        other["metadata"]["name"] = "shoot--post--other".into();
        other["spec"]["shoot"] = healthy().garden.remove(0);
        other["spec"]["shoot"]["metadata"]["name"] = "other".into();
        landscape.source.push(other);
        landscape
    };
    expect("cpm/shoot-not-ready", with_another_shoot, "Shoot", &rows);
}

#[test]
fn the_etcd_decides_and_without_it_the_shoots_condition() {
    let rows = [
        (json!({"status": {"ready": false}}), "error"),
        (condition("BackupReady", "Unknown"), "warning"),
        (condition("BackupReady", MASK), "skipped"),
        (
            json!({"spec": {"replicas": 0}, "status": {"ready": false}}),
            "passed",
        ),
    ];
    expect("cpm/etcd-unhealthy", healthy, "Etcd", &rows);
    let health = |status, reason| {
        let entry = json!({"type": "ControlPlaneHealthy", "status": status, "reason": reason});
        json!({"status": {"conditions": [entry]}})
    };
    let rows = [
        (health("False", "EtcdUnhealthy"), "error"),
        (health("Progressing", "EtcdUnhealthy"), "warning"),
        (health("False", "DeploymentUnhealthy"), "passed"),
        (health("False", MASK), "skipped"),
    ];
    expect(
        "cpm/etcd-unhealthy",
        || healthy().without("Etcd"),
        "Shoot",
        &rows,
    );
    expect(
        "cpm/etcd-unhealthy",
        healthy,
        "Shoot",
        &[(health("False", "EtcdUnhealthy"), "passed")],
    );
}

#[test]
fn a_source_that_is_being_deleted_needs_only_its_gardenlet() {
    let rows = [
        (condition("GardenletReady", "True"), "error"),
        (json!({"metadata": {"generation": 2}}), "error"),
    ];
    expect("cpm/source-not-ready", healthy, "Seed/old", &rows);
    let deleted = || {
        let patch =
            json!({"metadata": {"generation": 2, "deletionTimestamp": "2026-07-01T00:00:00Z"}});
        healthy().with("Seed/old", patch)
    };
    let rows = [
        (condition("GardenletReady", "True"), "passed"),
        (condition("GardenletReady", "Unknown"), "error"),
    ];
    expect("cpm/source-not-ready", deleted, "Seed/old", &rows);
}

#[test]
fn a_defect_holds_from_its_first_release_up_to_its_fix() {
    let rows = [
        (gardenlet("v1.130.0"), "warning"),
        (gardenlet("v1.130.1"), "passed"),
        (gardenlet("v1.140.9"), "passed"),
        (gardenlet("v1.141.0-dev"), "info"),
        (gardenlet("v1.145.7"), "info"),
        (gardenlet("v1.146.0"), "passed"),
        (gardenlet(MASK), "skipped"),
    ];
    expect("cpm/known-defect", healthy, "Seed", &rows);
    let asleep = || {
        let spec =
            json!({"hibernation": {"enabled": true}, "controlPlane": {"highAvailability": {}}});
        healthy().with("Shoot", json!({"spec": spec}))
    };
    let rows = [
        (gardenlet("v1.91.4"), "passed"),
        (gardenlet("v1.111.3"), "error"),
        (gardenlet("v1.111.4"), "passed"),
        (gardenlet("v1.113.0"), "error"),
        (gardenlet("v1.113.1"), "passed"),
    ];
    expect("cpm/known-defect", asleep, "Seed", &rows);
    let scratch = asleep().with("Seed", gardenlet("v1.112.2")).written();
    let report = scratch.report(MOVE);
    let summary = text(&finding(&report, "cpm/known-defect")["summary"]);
    assert!(
        summary.contains("pull/11586") && summary.contains("v1.112.4"),
        "{summary}"
    );
}

#[test]
fn a_restore_is_judged_but_not_cleared_without_its_shootstate() {
    let report = restoring()
        .written()
        .report("preflight --garden garden.json");
    let shoot = &report["shoots"][0];
    assert_eq!(
        [&shoot["phase"], &shoot["verdict"]],
        ["restoring", "unknown"]
    );
    assert_eq!(check(&report, "cpm/known-defect")["status"], "skipped");
    assert_eq!(
        check(&report, "cpm/etcd-unhealthy")["status"],
        "not-applicable"
    );
}

#[test]
fn a_shoot_of_the_source_is_judged_even_if_its_cluster_was_not_exported() {
    let mut landscape = healthy();
    let mut other = landscape.garden[0].clone();
    other["metadata"]["name"] = "parcels".into();
    other["status"]["technicalID"] = "shoot--post--parcels".into();
    landscape.garden.push(other);
    let scratch = landscape.written();
    let unknown = scratch.drift(&format!("{MOVE} -o name --verdict unknown"));
    assert_eq!(unknown.out, "garden-post/parcels\n");
}

#[test]
fn a_destination_that_is_another_seed_clears_no_shoot() {
    let scratch = healthy().written();
    let done = scratch.drift(&format!("{MOVE} --destination-seed source.json -o json"));
    assert_eq!(done.json()["shoots"][0]["verdict"], "unknown");
    done.expect(2)
        .says("--destination-seed holds the Clusters of old");
}

#[test]
fn a_shoot_on_a_masked_seed_may_take_the_last_slot() {
    let with_slots = |slots: &str| {
        let mut landscape = healthy().with(
            "Seed/new",
            json!({"status": {"allocatable": {"shoots": slots}}}),
        );
        let mut other = landscape.garden[0].clone();
        other["metadata"]["name"] = "parcels".into();
        other["spec"]["seedName"] = MASK.into();
        other["status"] = json!({"seedName": MASK});
        landscape.garden.push(other);
        landscape
            .written()
            .report(&format!("{MOVE} --shoot letters"))["shoots"][0]["verdict"]
            .take()
    };
    assert_eq!(with_slots("1"), "unknown");
    assert_eq!(with_slots("2"), "go");
}

#[test]
fn a_masked_range_matters_only_where_an_overlap_would() {
    let masked = json!({"spec": {"networks": {"pods": MASK}}});
    expect(
        "cpm/network-overlap",
        healthy,
        "Seed/new",
        &[(masked.clone(), "passed")],
    );
    let old_release = || healthy().with("Seed", gardenlet("v1.116.0"));
    expect(
        "cpm/network-overlap",
        old_release,
        "Seed/new",
        &[(masked, "skipped")],
    );
    let reserved = json!({"spec": {"networking": {"pods": "244.1.0.0/16"}}});
    expect(
        "cpm/network-overlap",
        healthy,
        "Shoot",
        &[(reserved, "error")],
    );
}

#[test]
fn the_machines_of_a_last_deployment_that_is_being_deleted_are_no_alarm() {
    let deleted = json!({"metadata": {"deletionTimestamp": "2026-07-14T09:40:00Z"}});
    let landscape = healthy().with("MachineDeployment", deleted);
    assert_eq!(
        landscape.outcome("gardener/machine-not-persisted"),
        "skipped"
    );
}
