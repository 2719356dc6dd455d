//! Every format of a plan. After a change that is meant, `INSTA_UPDATE=always cargo test plan::reports` renews them.

use super::demo::*;
use crate::support::*;
use serde_json::json;

const EXAMPLE: &str =
    "plan -f docs/plan-example/resize.yaml --against docs/plan-example/cluster.yaml";

fn in_clone(arguments: &str) -> Done {
    Scratch::new()
        .command(arguments)
        .current_dir(repository(""))
        .run()
}

#[test]
fn the_example_for_people_and_for_test_views() {
    for format in ["text", "markdown", "html", "junit"] {
        let printed = in_clone(&format!("{EXAMPLE} -o {format}")).expect(1).out;
        insta::assert_snapshot!(format, printed);
    }
}

#[test]
fn the_example_for_scripts() {
    let report = in_clone(&format!("{EXAMPLE} -o json")).expect(1).json();
    let yaml = in_clone(&format!("{EXAMPLE} -o yaml")).expect(1).out;
    assert_eq!(
        serde_saphyr::from_str::<serde_json::Value>(&yaml).unwrap(),
        report
    );
    let own = json!({"changes": report["changes"], "effects": report["effects"], "resolved": report["resolved"]});
    insta::assert_snapshot!("json", serde_json::to_string_pretty(&own).unwrap());
}

#[test]
fn code_scanning_gets_each_replacement_at_the_line_of_the_change() {
    let log = in_clone(&format!("{EXAMPLE} -o sarif")).expect(1).json();
    let run = &log["runs"][0];
    let results = list(&run["results"]).iter();
    let replacements: Vec<_> = results
        .filter(|result| result["ruleId"] == "plan/replace")
        .collect();
    assert_eq!(replacements.len(), 3);
    for result in replacements {
        let place = &result["locations"][0]["physicalLocation"];
        assert_eq!(
            place["artifactLocation"]["uri"],
            "docs/plan-example/resize.yaml"
        );
        assert_eq!(
            (&place["region"]["startLine"], &result["level"]),
            (&json!(2), &json!("error"))
        );
        let index = result["ruleIndex"].as_u64().unwrap() as usize;
        assert_eq!(run["tool"]["driver"]["rules"][index]["id"], "plan/replace");
    }
}

#[test]
fn the_first_line_answers_the_question() {
    let scratch = state_with(&[]);
    scratch.write("same.json", object("MachineSet").to_string());
    let workers = format!("--patch machineset/{WORKERS}=");
    for (arguments, words) in [
        (String::new(), "No machine of demo is due"),
        ("-f same.json".into(), "This change alters nothing."),
        (
            format!(r#"{workers}{{"spec":{{"deletePolicy":"Oldest"}}}}"#),
            "This change replaces no machine of demo.",
        ),
        (
            format!(r#"{workers}{{"spec":{{"replicas":0}}}}"#),
            "This change deletes 2 machines of demo, starting at once.",
        ),
        (
            format!(r#"{workers}{{"spec":{{"replicas":true}}}}"#),
            "The change to MachineSet",
        ),
        (
            "--delete machine/demo-master-1".into(),
            "This change replaces 1 master of demo",
        ),
        (
            "--delete node/demo-master-1".into(),
            "The effect of Node demo-master-1 on machines is unknown.",
        ),
    ] {
        let printed = plan(&scratch, &arguments).out;
        assert!(printed.starts_with(words), "{printed}");
    }
}

#[test]
fn other_peoples_text_stays_text() {
    let markup = "<img src=x>|[a](b) @all \u{1b}[2J";
    let scratch = state_with(&[]);
    let spec = json!({"template": {"spec": {"providerSpec": {"value": {"instanceType": markup}}}}});
    let named = json!({"apiVersion": "metal3.io/v1", "kind": "BareMetalHost", "metadata": {"name": markup}});
    apply(&scratch, &[workers(spec), named], "");
    for format in ["text", "json", "yaml", "markdown", "html", "sarif", "junit"] {
        let printed = plan(
            &scratch,
            &format!("-f change.json --color never -o {format}"),
        )
        .expect(2)
        .out;
        assert!(
            printed.contains("img src") && !printed.contains('\u{1b}'),
            "{format}"
        );
        if matches!(format, "markdown" | "html" | "junit") {
            assert!(!printed.contains("<img"), "{format}");
        }
    }
}

#[test]
fn a_comment_stays_within_what_github_takes() {
    let host = |number| json!({"apiVersion": "metal3.io/v1", "kind": "BareMetalHost", "metadata": {"name": format!("host-{number}")}});
    let scratch = state_with(&[]);
    scratch.write("change.json", as_list(&Vec::from_iter((0..800).map(host))));
    let comment = plan(&scratch, "-f change.json -o markdown")
        .says("more than a comment holds")
        .out;
    assert!(
        comment.len() < 65_536
            && comment.matches("<details>").count() == comment.matches("</details>").count()
    );
}

#[test]
fn the_flags_and_their_values_complete() {
    let scratch = Scratch::new();
    scratch.drift("__complete pl").says("plan");
    scratch.drift("__complete plan --accept re").says("replace");
    scratch
        .drift("__complete plan --delete machines")
        .says("machineset/");
}
