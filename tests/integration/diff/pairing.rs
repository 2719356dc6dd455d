//! Which clusters and objects pair up, what absence means, and the command line.

use super::sides::*;
use crate::support::*;
use serde_json::Value;

/// The example cluster, under another `infrastructureName` and with a set of this size.
fn cluster(name: &str, replicas: u8) -> String {
    let mut state = Sides::demo().new;
    state.set("Infrastructure", "", "/status/infrastructureName", name);
    state.set("MachineSet", "", "/spec/replicas", replicas);
    as_list(&state.0)
}

#[test]
fn two_different_clusters_are_a_problem_unless_a_label_pairs_them() {
    let scratch = Scratch::with("a.json", cluster("ash", 2));
    scratch.write("b.json", cluster("beech", 3));
    let done = scratch.drift("diff a.json b.json -o json").expect(2);
    assert_same(&done.says("different clusters").json());
    let report = scratch
        .drift("diff c=a.json c=b.json -o json")
        .expect(0)
        .json();
    assert_eq!(changes(&report), ["demo-worker-a spec.replicas"]);
}

#[test]
fn clusters_of_different_products_are_a_problem() {
    let mut sides = Sides::demo();
    sides.new = Sides::of("clean-move").new;
    sides.run("").expect(2).says("different clusters");
}

#[test]
fn a_fleet_pairs_by_what_each_cluster_calls_itself() {
    let scratch = Scratch::with("1.json", cluster("ash", 2));
    scratch.write("2.json", cluster("beech", 5));
    scratch.write("3.json", cluster("beech", 6));
    scratch.write("4.json", cluster("ash", 2));
    scratch.write("5.json", cluster("cedar", 2));
    let sides = "--old a=1.json --old b=2.json --new c=3.json --new d=4.json --new e=5.json";
    let done = scratch.drift(&format!("diff {sides} -o json")).expect(0);
    let report = done.says("no cluster of OLD pairs with e of NEW").json();
    assert_eq!(changes(&report), ["demo-worker-a spec.replicas"]);
    assert_eq!(report["changes"][0]["differences"][0]["before"], 5);
}

#[test]
fn absence_counts_only_where_the_kind_is_listed() {
    let mut sides = Sides::demo();
    sides.new.copy("MachineSet", "", "spare");
    sides.new.remove("MachineSet", "worker-a");
    assert_eq!(
        changes(&sides.report()),
        ["delete demo-worker-a", "create spare"]
    );
    sides
        .new
        .set("MachineSet", "", "/metadata/namespace", "elsewhere");
    assert_same(&sides.report());
    sides.new.remove("MachineSet", "");
    sides.new.remove("Node", "");
    let done = sides
        .run("--exit-code")
        .expect(0)
        .says("Not all could be compared");
    done.says("NEW does not show all machinesets")
        .says("only OLD has nodes");
}

#[test]
fn a_manifest_pairs_with_the_stored_object() {
    let mut sides = Sides::demo();
    sides
        .old
        .set("Machine", "7xk2p", "/metadata/namespace", Value::Null);
    sides
        .old
        .set("Machine", "7xk2p", "/metadata/uid", Value::Null);
    sides.old.set("Machine", "7xk2p", "/status", Value::Null);
    sides.new.set("Machine", "7xk2p", "/metadata/uid", "1");
    assert_same(&sides.report());
}

#[test]
fn a_side_that_cannot_be_read_is_a_problem_and_no_list_of_changes() {
    let scratch = Sides::demo().scratch();
    let whole = scratch.read("new.json");
    scratch.write("cut.json", &whole[..whole.len() / 2]);
    scratch.write("empty.yaml", "");
    for bad in ["cut.json", "empty.yaml", "missing"] {
        for sides in [format!("old.json {bad}"), format!("{bad} new.json")] {
            let report = scratch
                .drift(&format!("diff {sides} -o json"))
                .expect(2)
                .json();
            assert_same(&report);
            assert!(report["problems"].to_string().contains(bad), "{sides}");
        }
    }
}

#[test]
fn a_released_dump_compares_with_an_export_and_with_its_renewal() {
    let report = report_on("older-dump-against-an-export");
    assert_eq!(
        changes(&report),
        ["ledger spec.provider.workers[0].minimum"]
    );
    assert_eq!(
        report["changes"][0]["differences"][0]["manager"],
        "dashboard"
    );

    let released = std::fs::read(repository("tests/fixtures/dump-v1.tar.gz")).unwrap();
    let scratch = Scratch::with("v1.tar.gz", released);
    scratch
        .drift("collect v1.tar.gz --archive v2.tar.gz")
        .expect(0);
    let report = scratch
        .drift("diff v1.tar.gz v2.tar.gz --exit-code -o json")
        .expect(0)
        .json();
    assert!(report["compared"].as_u64() > Some(3));
}

#[test]
fn a_change_fails_the_run_only_with_exit_code() {
    let mut sides = Sides::demo();
    sides.run("--exit-code").expect(0);
    sides
        .new
        .set("MachineSet", "", "/spec/deletePolicy", "Oldest");
    sides.run("").expect(0);
    sides.run("--exit-code").expect(1);
    sides
        .run("--exit-code -n elsewhere --allow-empty")
        .expect(0);
}

#[test]
fn the_sides_can_be_named_in_several_ways() {
    let mut sides = Sides::demo();
    sides.new.set("MachineSet", "", "/spec/replicas", 7);
    let scratch = sides.scratch();
    let old = scratch.read("old.json");
    for arguments in [
        "--old old.json new.json",
        "old.json --new new.json",
        "- new.json",
    ] {
        let report = scratch
            .command(&format!("diff {arguments} -o json"))
            .feed(old.as_bytes())
            .json();
        assert_eq!(
            report["changes"][0]["differences"][0]["after"], 7,
            "{arguments}"
        );
    }
    scratch
        .drift("diff")
        .expect(2)
        .says("name the earlier state");
    scratch.drift("diff - -").expect(2).says("only once");
    scratch
        .drift("diff old.json prdo")
        .expect(2)
        .says("neither a path nor a context");
    scratch
        .drift("diff old.json new.json -o name")
        .expect(2)
        .says("preflight");
    scratch.drift("__complete diff ol").says("old.json");
}

#[test]
fn no_report_replaces_an_input_of_either_side() {
    let scratch = Sides::demo().scratch();
    scratch.write("folder/old.json", scratch.read("old.json"));
    for input in ["folder/old.json", "new.json"] {
        let before = scratch.read(input);
        let done = scratch.drift(&format!("diff folder new.json --report json={input}"));
        done.expect(2).says("is an input");
        assert_eq!(scratch.read(input), before);
    }
}
