//! The rules on an install directory that is given in part, or holds variables.

use super::fixtures::outcome;
use crate::support::*;

const DRIFT: &str = "mapi/capi-manifest-drift";
const MASTER: &str = "input/openshift/99_openshift-cluster-api_master-machines-0.yaml";
const SET: &str = "input/openshift/99_openshift-machine-api_master-control-plane-machine-set.yaml";
const INFRA: &str = "input/cluster-api/machines/10_inframachine_demo-7kq2x-master-0.yaml";

#[test]
fn a_part_of_an_install_directory_is_never_taken_for_the_whole() {
    let scratch = Scratch::of("mapi/clean");
    let said = |paths: &str, rule| outcome(&scratch.report(&format!("audit {paths}")), rule);
    for part in ["input/openshift", "input/cluster-api/machines/", MASTER] {
        assert_eq!(said(part, DRIFT), "skipped", "{part}");
    }
    let one_master = format!("{MASTER} input/cluster-api");
    assert_eq!(said(&one_master, "mapi/unpaired-master"), "skipped");

    let both = "input/openshift input/cluster-api";
    assert_eq!(said(both, DRIFT), "passed");
    assert_eq!(said(both, "mapi/edit-discarded"), "skipped");
    assert_eq!(
        said("input input/openshift", "mapi/unpaired-master"),
        "passed"
    );

    let mut from_inside = scratch.command("audit . -o json");
    let report = from_inside
        .current_dir(scratch.path("input/openshift"))
        .run()
        .json();
    assert_eq!(outcome(&report, DRIFT), "skipped");
}

#[test]
fn a_variable_equals_nothing_and_hides_no_other_difference() {
    let scratch = Scratch::of("mapi/clean");
    for file in [MASTER, INFRA] {
        scratch.edit(file, "gp3", "${DISK}");
    }
    assert_eq!(outcome(&scratch.report("audit input"), DRIFT), "skipped");
    scratch.edit(
        MASTER,
        "instanceType: m6i.xlarge",
        "instanceType: m6i.4xlarge",
    );
    let report = scratch.report("audit input");
    assert_eq!(outcome(&report, DRIFT), "error demo-7kq2x-master-0");
    assert_eq!(list(&finding(&report, DRIFT)["differences"]).len(), 1);
}

#[test]
fn no_master_is_moved_away_from_a_template_that_is_not_known() {
    let scratch = Scratch::of("mapi/clean");
    for file in files_under(&scratch.path("input/cluster-api/machines")) {
        let edited = std::fs::read_to_string(&file)
            .unwrap()
            .replace("m6i.xlarge", "m6i.4xlarge");
        std::fs::write(file, edited).unwrap();
    }
    let offers_to_mapi = || {
        let report = scratch.report("audit input");
        let mut fixes = list(&finding(&report, DRIFT)["fixes"]).iter();
        fixes.any(|fix| fix["strategy"] == "sync-to-mapi")
    };
    assert!(offers_to_mapi());
    scratch.edit(SET, "m6i.xlarge", "${SIZE}");
    assert!(!offers_to_mapi());
}

#[test]
fn empty_spot_options_ask_for_the_spot_market() {
    let scratch = Scratch::of("mapi/clean");
    scratch.edit(
        MASTER,
        "      ami:\n",
        "      spotMarketOptions: {}\n      ami:\n",
    );
    assert_eq!(
        outcome(&scratch.report("audit input"), DRIFT),
        "error demo-7kq2x-master-0"
    );
    scratch.edit(INFRA, "\nspec:\n", "\nspec:\n  marketType: Spot\n");
    assert_eq!(outcome(&scratch.report("audit input"), DRIFT), "passed");
}

#[test]
fn an_infra_machine_with_other_fields_is_skipped_and_named() {
    let scratch = Scratch::of("mapi/openstack-clean");
    for file in files_under(&scratch.path("input/cluster-api/machines")) {
        let old = "infrastructure.cluster.x-k8s.io/v1beta1";
        let new = "infrastructure.cluster.x-k8s.io/v1alpha7";
        std::fs::write(
            &file,
            std::fs::read_to_string(&file).unwrap().replace(old, new),
        )
        .unwrap();
    }
    let report = scratch.drift("audit input -o json").expect(0).json();
    assert_eq!(outcome(&report, DRIFT), "skipped");
    assert!(text(&check(&report, DRIFT)["reason"]).contains("OpenStackMachine"));
}
