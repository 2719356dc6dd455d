//! Machine pools, and Azure's records.

use super::sides::*;
use crate::support::*;
use serde_json::json;

const POOL: &str = "AzureMachinePool";

#[test]
fn a_pools_machines_pair_by_age_and_its_template_explains_them() {
    let report = report_on("azure-pool-rolled");
    let path = "spec.template.image.computeGallery.version";
    assert_eq!(changes(&report), [format!("alder-mp-0 {path}")]);
    let wanted = [
        "replace alder-mp-0-7 alder-mp-0-9",
        "replace alder-mp-0-8 alder-mp-0-10",
    ];
    assert_eq!(machines(&report), wanted);
    assert_eq!(report["machines"][1]["because"], json!([path]));
    assert_eq!(report["machines"][1]["pool"], "alder-mp-0");
}

#[test]
fn empty_spot_options_are_a_request() {
    let mut sides = Sides::same(Sides::of("azure-pool-rolled").old.0);
    sides
        .new
        .set(POOL, "", "/spec/template/securityProfile", json!({}));
    assert_same(&sides.report());
    sides
        .new
        .set(POOL, "", "/spec/template/spotVMOptions", json!({}));
    assert_eq!(
        changes(&sides.report()),
        ["alder-mp-0 spec.template.spotVMOptions"]
    );
}

#[test]
fn a_machine_that_the_pool_still_counts_was_not_deleted() {
    let mut sides = Sides::same(Sides::of("azure-pool-rolled").old.0);
    sides.new.remove("AzureMachinePoolMachine", "-8");
    sides.new.set(POOL, "", "/status/replicas", 2);
    assert_same(&sides.report());
    sides.new.set(POOL, "", "/status/replicas", 1);
    assert_eq!(machines(&sides.report()), ["delete alder-mp-0-8"]);
}

#[test]
fn another_api_version_is_no_change() {
    let mut sides = Sides::same(Sides::of("azure-pool-rolled").old.0);
    let reference =
        |key: &str, group: &str| json!({key: group, "kind": POOL, "name": "alder-mp-0"});
    let place = "/spec/template/spec/infrastructureRef";
    let group = "infrastructure.cluster.x-k8s.io";
    sides
        .old
        .set("MachinePool", "", "/apiVersion", "cluster.x-k8s.io/v1beta1");
    sides.old.set(
        "MachinePool",
        "",
        place,
        reference("apiVersion", &format!("{group}/v1beta1")),
    );
    sides
        .new
        .set("MachinePool", "", "/apiVersion", "cluster.x-k8s.io/v1beta2");
    sides
        .new
        .set("MachinePool", "", place, reference("apiGroup", group));
    assert_same(&sides.report());
}

#[test]
fn records_pair_by_id_in_any_case_and_are_never_deleted() {
    let name = "scale-set-resized-in-azure";
    assert_eq!(changes(&report_on(name)), ["alder-mp-1 sku.name"]);
    let mut command = Scratch::new().command("diff old new/pools.yaml -o json");
    let done = command.current_dir(fixture(name)).run();
    assert_same(&done.says("virtualMachineScaleSets").json());
}
