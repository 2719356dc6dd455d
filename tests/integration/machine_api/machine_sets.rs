//! `mapi/machineset-drift`.

use super::fixtures::*;
use crate::support::*;
use serde_json::{Value, json};

const RULE: &str = "mapi/machineset-drift";

fn template(cluster: &mut [Value]) -> &mut Value {
    &mut cluster[0]["spec"]["template"]["spec"]
}

#[test]
fn only_the_machines_that_the_set_holds_and_keeps_are_compared() {
    let mut cluster = workers();
    assert_eq!(outcome(&audit(&cluster), RULE), "passed");
    template(&mut cluster)["providerSpec"]["value"]["instanceType"] = json!("r6i.large");
    cluster[3]["metadata"]["ownerReferences"] = json!([]);
    assert_eq!(related(finding(&audit(&cluster), RULE)), ["w1", "w2", "w3"]);

    delete(&mut cluster[1]);
    cluster[2]["metadata"]["ownerReferences"][0]["uid"] = json!("an-earlier-set");
    let report = audit(&cluster);
    assert_eq!(related(finding(&report, RULE)), ["w3"]);
    let difference = json!({
        "path": "spec.template.spec.providerSpec.value.instanceType",
        "expected": "m6i.xlarge",
        "actual": "r6i.large",
    });
    assert_eq!(finding(&report, RULE)["differences"], json!([difference]));

    cluster[0]["status"]["authoritativeAPI"] = json!("ClusterAPI");
    assert_eq!(outcome(&audit(&cluster), RULE), "not-applicable");
}

#[test]
fn a_label_or_taint_counts_only_if_a_machine_lacks_it() {
    let taint = |value: &str| json!([{"key": "gpu", "value": value, "effect": "NoSchedule"}]);
    let mut cluster = workers();
    for machine in &mut cluster[1..] {
        machine["spec"]["metadata"]["labels"] = json!({"team": "a", "own": "b"});
        machine["spec"]["taints"] = taint("a");
    }
    template(&mut cluster)["metadata"]["labels"] = json!({"team": "a"});
    assert_eq!(outcome(&audit(&cluster), RULE), "passed");

    template(&mut cluster)["metadata"]["labels"]["infra"] = json!("");
    template(&mut cluster)["taints"] = taint("b");
    let report = audit(&cluster);
    let differences = list(&finding(&report, RULE)["differences"]).iter();
    let mut paths: Vec<&str> = differences.map(|own| text(&own["path"])).collect();
    paths.sort_unstable();
    assert_eq!(
        paths,
        [
            "spec.template.spec.metadata.labels.infra",
            "spec.template.spec.taints"
        ]
    );
}

#[test]
fn a_set_is_skipped_while_its_machines_are_absent_or_masked() {
    let mut cluster = workers();
    assert_eq!(outcome(&audit(&cluster[..1]), RULE), "skipped");
    assert_eq!(outcome(&audit_one_by_one(&cluster[..2]), RULE), "skipped");
    cluster[1]["spec"]["providerSpec"]["value"]["ami"]["id"] = json!(MASK);
    assert_eq!(outcome(&audit(&cluster), RULE), "passed");
    cluster[1]["metadata"]["labels"][SET_LABEL] = json!(MASK);
    assert_eq!(outcome(&audit(&cluster), RULE), "skipped");
}

#[test]
fn a_set_of_thousands_is_judged_as_a_small_one_is() {
    let mut cluster = workers();
    let pattern = cluster.split_off(1).remove(0);
    cluster.extend((0..2500).map(|number| {
        let mut machine = pattern.clone();
        machine["metadata"]["name"] = json!(format!("w{number:04}"));
        machine["metadata"]["uid"] = json!(format!("uid-{number}"));
        machine
    }));
    assert_eq!(outcome(&audit(&cluster), RULE), "passed");
    cluster[2400]["metadata"]["labels"][SET_LABEL] = json!(MASK);
    assert_eq!(outcome(&audit(&cluster), RULE), "skipped");

    for (position, size) in [(1501, "first.large"), (2500, "last.large")] {
        cluster[position]["spec"]["providerSpec"]["value"]["instanceType"] = json!(size);
    }
    let report = audit(&cluster);
    let found = finding(&report, RULE);
    assert_eq!(related(found), ["w1500", "w2499"]);
    assert_eq!(found["differences"][0]["expected"], "first.large");
    assert!(text(&found["summary"]).contains("2 of its 2499 Machines"));
}
