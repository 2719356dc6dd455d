//! Every format of `diff`. After a change that is meant, `INSTA_UPDATE=always cargo test diff::reports` renews them.

use super::sides::*;
use crate::support::*;
use serde_json::{Value, json};

const FORMATS: [&str; 8] = [
    "text",
    "json",
    "yaml",
    "markdown",
    "html",
    "sarif",
    "junit",
    "prometheus",
];
const SET: &str = "ControlPlaneMachineSet";

/// Someone edits the template, which replaces the masters, and a worker goes for no visible reason.
fn story() -> Sides {
    let mut sides = Sides::demo();
    let size = json!({"f:spec": {"f:template": {"f:machines_v1beta1_machine_openshift_io": {
        "f:spec": {"f:providerSpec": {"f:value": {"f:instanceType": {}}}},
    }}}});
    let entry =
        json!({"manager": "kubectl-edit", "time": "2026-01-13T09:41:07Z", "fieldsV1": size});
    sides
        .new
        .set(SET, "", "/metadata/managedFields", json!([entry]));
    sides
        .new
        .set(SET, "", &format!("{TEMPLATE}/instanceType"), "m6i.2xlarge");
    for (index, infix) in ["x7k2p", "9qd4w", "b2m8c"].into_iter().enumerate() {
        let (old, new) = (
            format!("master-{index}"),
            format!("demo-master-{infix}-{index}"),
        );
        sides.new.set(
            "Machine",
            &old,
            "/spec/providerSpec/value/instanceType",
            "m6i.2xlarge",
        );
        sides
            .new
            .set("Machine", &old, "/status/nodeRef/name", new.as_str());
        sides.new.set(
            "Node",
            &old,
            "/metadata/labels/node.kubernetes.io~1instance-type",
            "m6i.2xlarge",
        );
        for kind in ["Machine", "Node"] {
            sides.new.set(kind, &old, "/metadata/name", new.as_str());
        }
    }
    sides
        .new
        .set("Machine", "a-9qd4w", "/spec/providerID", "aws:///a/i-2");
    sides
        .old
        .set("Machine", "a-9qd4w", "/spec/providerID", "aws:///a/i-1");
    sides.old.set(
        "Node",
        "master-1",
        "/metadata/labels/node.kubernetes.io~1instance-type",
        "m6i.large",
    );
    sides
}

#[test]
fn the_formats_for_people_tell_a_timeline() {
    for format in ["text", "markdown"] {
        insta::assert_snapshot!(format, story().run(&format!("-o {format}")).expect(0).out);
    }
    let page = story().run("-o html").out;
    let lead = &page[page.find("<h1").unwrap()..page.find("<h2>What was read").unwrap()];
    insta::assert_snapshot!("html", lead);
    let moved = Sides::of("move-replaced-the-machines").run("--rule moved");
    insta::assert_snapshot!("move", moved.expect(1).out);
}

#[test]
fn json_and_yaml_hold_the_same() {
    let (report, yaml) = (story().report(), story().run("-o yaml").out);
    assert_eq!(serde_saphyr::from_str::<Value>(&yaml).unwrap(), report);
    let own = ["headline", "compared", "changes", "machines", "notes"];
    let own: Value = own
        .into_iter()
        .map(|key| (key, report[key].clone()))
        .collect();
    insta::assert_snapshot!("json", serde_json::to_string_pretty(&own).unwrap());
}

#[test]
fn the_formats_for_programs_fail_where_the_run_does() {
    for (flag, level, failures) in [("", "note", 0), ("--exit-code", "error", 5)] {
        let log = story().run(&format!("-o sarif {flag}")).json();
        let run = &log["runs"][0];
        assert_eq!(list(&run["results"]).len(), 5);
        for result in list(&run["results"]) {
            let index = result["ruleIndex"].as_u64().unwrap() as usize;
            assert_eq!(
                run["tool"]["driver"]["rules"][index]["id"],
                result["ruleId"]
            );
            assert_eq!(result["level"], level);
        }
        let cases = story().run(&format!("-o junit {flag}")).out;
        assert_eq!(cases.matches("<failure").count(), failures);
    }
    let lines_with = |format: &str, words: &[&str]| {
        let printed = story().run(&format!("-o {format} --exit-code")).out;
        let lines = printed
            .lines()
            .filter(|line| words.iter().any(|word| line.contains(word)));
        Vec::from_iter(lines.map(str::trim)).join("\n")
    };
    insta::assert_snapshot!(
        "prometheus",
        lines_with("prometheus", &["_diff_", "exit_status"])
    );
    insta::assert_snapshot!(
        "junit",
        lines_with("junit", &["<failure", "-machine:", "update:"])
    );
    insta::assert_snapshot!(
        "sarif",
        lines_with("sarif", &[" was replaced by", " was updated."])
    );
}

#[test]
fn one_edit_to_several_objects_is_told_once() {
    let mut sides = Sides::demo();
    for name in ["7xk2p", "9qd4w"] {
        sides
            .new
            .set("Machine", name, "/metadata/labels/team", "web");
    }
    let printed = sides.run("").says("1 edit changed 2 objects.").out;
    assert_eq!(printed.matches("metadata.labels.team").count(), 1);
}

#[test]
fn scaling_a_set_explains_the_machines_that_came() {
    let mut sides = Sides::demo();
    sides.new.copy("Machine", "7xk2p", "demo-worker-a-b");
    sides
        .run("")
        .says("1 machine was created, which no edit in the input explains.");
    sides.new.set("MachineSet", "", "/spec/replicas", 3);
    sides.run("").says("1 edit created 1 machine.");
}

#[test]
fn other_peoples_text_stays_text() {
    let hostile = "\u{1b}[2J<img src=x>\u{202e}[a](http://b)\n# c";
    let mut sides = Sides::demo();
    let entry = json!({"manager": hostile, "fieldsV1": {"f:metadata": {"f:annotations": {}}}});
    sides
        .new
        .set("MachineSet", "", "/metadata/managedFields", json!([entry]));
    sides.new.set(
        "MachineSet",
        "",
        "/metadata/annotations",
        json!({hostile: hostile}),
    );
    sides.new.copy("MachineSet", "", hostile);
    sides.new.copy("Machine", "7xk2p", hostile);
    sides.new.set(
        "Machine",
        hostile,
        "/metadata/ownerReferences",
        json!([{"kind": "MachineSet", "name": hostile, "controller": true}]),
    );
    for format in FORMATS {
        let Done { out, err, .. } = sides.run(&format!("-o {format} --exit-code")).expect(1);
        let printed = out + &err;
        assert!(!printed.contains(['\u{1b}', '\u{202e}']), "{format}");
        assert!(format == "html" || !printed.contains("\n# c"), "{format}");
        let is_markup = ["markdown", "html", "junit"].contains(&format);
        assert!(
            !(is_markup
                && printed
                    .lines()
                    .any(|line| !line.starts_with("note:") && line.contains("<img"))),
            "{format}"
        );
        assert!(format != "markdown" || !printed.contains("[a](http:"));
    }
}

#[test]
fn many_pools_are_cut_short_on_a_terminal() {
    let mut sides = Sides::demo();
    for number in 10..30 {
        let name = format!("spare-{number}");
        let owner = json!([{"kind": "MachineSet", "name": name, "controller": true}]);
        sides.new.copy("Machine", "7xk2p", &name);
        sides
            .new
            .set("Machine", &name, "/metadata/ownerReferences", owner);
    }
    let done = sides.run("").says("20 machines were created");
    assert_eq!(
        done.says("and 8 more")
            .out
            .matches("created 1 machine")
            .count(),
        12
    );
}
