//! `--since`: what is news, what is resolved, and what a run could not look at.

use crate::support::*;
use serde_json::{Value, json};

const NIGHTLY: &str =
    "audit -f one=one.yaml -f two=two.yaml --since last.json --report json=last.json";
const MOVE: &str = "preflight --garden input/garden --source-seed input/source-seed --to az-weu-2 \
                    --since last.json --report json=last.json";

/// Three masters that differ in one cluster, and a pool that rolls for ever in another.
fn after_a_first_run() -> Scratch {
    let scratch = Scratch::with("one.yaml", example("openshift.yaml"));
    scratch.write("two.yaml", example("azure.yaml"));
    let first = scratch.drift(&format!("{NIGHTLY} -o json")).expect(1);
    assert_eq!(states(&first.json()), ["new"; 4]);
    scratch
}

fn states(report: &Value) -> Vec<&str> {
    let findings = list(&report["findings"]).iter();
    findings.map(|finding| text(&finding["state"])).collect()
}

#[test]
fn only_what_is_new_or_changed_fails_the_run() {
    let scratch = after_a_first_run();
    scratch
        .drift(NIGHTLY)
        .expect(0)
        .says("No new error or warning since the last run.")
        .says("Known from the last run: error cpms/template-drift");
    let junit = scratch.drift(&format!("{NIGHTLY} -o junit")).expect(0);
    assert!(!junit.out.contains("<failure"));

    scratch.edit("one.yaml", "m6i.4xlarge", "m6i.8xlarge");
    let report = scratch
        .drift(&format!("{NIGHTLY} -o json"))
        .expect(1)
        .json();
    assert_eq!(states(&report), ["changed", "changed", "changed", "same"]);
    assert_eq!(report["resolved"], json!([]));
}

#[test]
fn a_finding_that_is_only_less_severe_is_changed_and_fails_no_run() {
    let scratch = after_a_first_run();
    let on_delete = "state: Active\n  strategy: {type: OnDelete}";
    scratch.edit("one.yaml", "state: Active", on_delete);
    let report = scratch
        .drift(&format!("{NIGHTLY} -o json"))
        .expect(0)
        .json();
    assert_eq!(finding(&report, "cpms/template-drift")["state"], "changed");
}

#[test]
fn a_finding_is_resolved_once_and_keeps_its_id() {
    let scratch = after_a_first_run();
    let before: Value = serde_json::from_str(&scratch.read("last.json")).unwrap();
    scratch.edit("one.yaml", "m6i.4xlarge", "m6i.xlarge");
    scratch
        .drift(NIGHTLY)
        .expect(0)
        .says("Resolved since the last run: cpms/template-drift on one: Machine");
    let after: Value = serde_json::from_str(&scratch.read("last.json")).unwrap();
    assert_eq!(list(&after["resolved"]).len(), 3);
    assert_eq!(after["resolved"][0]["id"], before["findings"][0]["id"]);
    assert_eq!(scratch.report(NIGHTLY)["resolved"], json!([]));
}

#[test]
fn the_findings_of_a_cluster_that_cannot_be_read_are_carried_from_run_to_run() {
    let scratch = after_a_first_run();
    std::fs::remove_file(scratch.path("one.yaml")).unwrap();
    for _ in 0..2 {
        let report = scratch
            .drift(&format!("{NIGHTLY} -o json"))
            .expect(2)
            .json();
        assert_eq!(states(&report), ["same"; 4]);
        assert_eq!(finding(&report, "cpms/template-drift")["carriedOver"], true);
        assert_eq!(report["resolved"], json!([]));
    }
    scratch
        .drift(&format!("{NIGHTLY} -o prometheus"))
        .says(r#"findings{cluster="one",rule="cpms/template-drift",severity="error"} 3"#)
        .says(r#"cluster_read{cluster="one"} 0"#);
    let sarif = scratch.drift(&format!("{NIGHTLY} -o sarif")).json();
    let results = list(&sarif["runs"][0]["results"]);
    assert!(
        results.len() == 4
            && results
                .iter()
                .all(|own| own["baselineState"] == "unchanged")
    );

    scratch.write("one.yaml", example("openshift.yaml"));
    let report = scratch
        .drift(&format!("{NIGHTLY} -o json"))
        .expect(0)
        .json();
    assert_eq!(states(&report), ["same"; 4]);
    assert!(!scratch.read("last.json").contains("carriedOver"));
}

#[test]
fn a_finding_whose_rule_lacks_evidence_is_not_resolved() {
    let scratch = after_a_first_run();
    scratch.edit("one.yaml", "m6i.4xlarge", "'***HIDDEN***'");
    let report = scratch.report(NIGHTLY);
    assert_eq!(check(&report, "cpms/template-drift")["status"], "skipped");
    assert_eq!(report["resolved"], json!([]));
    assert_eq!(states(&report), ["same"; 4]);
}

#[test]
fn a_rule_that_was_not_run_resolves_nothing() {
    let scratch = after_a_first_run();
    let run = scratch.drift(&format!("{NIGHTLY} --skip cpms -o json"));
    assert_eq!(
        run.says("left out 3 findings").json()["resolved"],
        json!([])
    );
}

#[test]
fn a_file_that_is_no_report_is_refused_and_kept() {
    let scratch = after_a_first_run();
    scratch.write("last.json", "{\"findings\": [");
    scratch
        .drift(NIGHTLY)
        .expect(2)
        .says("last.json cannot be used");
    assert_eq!(scratch.read("last.json"), "{\"findings\": [");
}

#[test]
fn a_no_go_that_the_last_run_had_still_fails_the_run() {
    let scratch = Scratch::of("gardener/preflight-no-backup-other-domain");
    scratch.drift(MOVE).expect(1);
    let report = scratch.drift(&format!("{MOVE} -o json")).expect(1).json();
    assert!(states(&report).iter().all(|state| *state == "same"));
    assert_eq!(report["shoots"][0]["verdict"], "no-go");
    scratch
        .drift(MOVE)
        .says("no-go cpm/backup-not-configured (as in the last run)");
}

#[test]
fn a_shoot_whose_evidence_is_not_given_keeps_its_findings() {
    let scratch = Scratch::of("gardener/preflight-no-backup-other-domain");
    scratch.drift(MOVE).expect(1);
    std::fs::remove_file(scratch.path("input/garden/seeds.yaml")).unwrap();
    let report = scratch.report(MOVE);
    assert_eq!(
        finding(&report, "cpm/dns-domain-mismatch")["carriedOver"],
        true
    );
}
