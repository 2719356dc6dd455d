//! `mapi/instance-mismatch`.

use super::fixtures::*;
use crate::support::*;
use serde_json::{Value, json};

const RULE: &str = "mapi/instance-mismatch";

#[test]
fn a_machine_that_cannot_be_read_is_named_and_hides_no_other() {
    for (pointer, odd) in [
        ("/status/phase", json!(["Running"])),
        ("/spec/providerSpec/value", json!("text")),
        ("/spec/providerSpec/value/instanceType", json!({"a": 1})),
        ("/spec/providerSpec/value/kind", json!(MASK)),
    ] {
        let mut cluster = control_plane();
        *cluster[1].pointer_mut(pointer).unwrap() = odd;
        let report = audit(&cluster);
        assert_eq!(outcome(&report, RULE), "skipped", "{pointer}");
        assert!(
            text(&check(&report, RULE)["reason"]).contains("/m1"),
            "{pointer}"
        );

        cluster[2]["metadata"]["labels"][TYPE_LABEL] = json!("m6i.large");
        assert_eq!(outcome(&audit(&cluster), RULE), "warning m2");
    }
}

#[test]
fn the_nodes_label_does_not_stand_in_for_a_masked_one() {
    let mut cluster = control_plane();
    cluster[3]["metadata"]["labels"]["node.kubernetes.io/instance-type"] = json!("m5.large");
    assert_eq!(outcome(&audit(&cluster), RULE), "passed");
    cluster[0]["metadata"]["labels"][TYPE_LABEL] = json!(MASK);
    assert_eq!(outcome(&audit(&cluster), RULE), "skipped");
    cluster[0]["metadata"]["labels"][TYPE_LABEL] = json!("");
    assert_eq!(outcome(&audit(&cluster), RULE), "warning m0");
}

#[test]
fn recording_a_masters_type_is_disruptive_unless_the_set_is_known_not_to_mind() {
    let is_disruptive = |role: &str, set: Option<Value>| {
        let mut cluster = control_plane();
        cluster[0]["metadata"]["labels"] = json!({ROLE_LABEL: role, TYPE_LABEL: "m6i.large"});
        cluster.extend(set);
        finding(&audit(&cluster), RULE)["fixes"][0]["disruptive"].clone()
    };
    assert_eq!(is_disruptive("worker", None), false);
    assert_eq!(is_disruptive(MASK, None), true);
    assert_eq!(is_disruptive("master", None), true);
    for (state, wanted) in [("Inactive", false), ("Active", true), (MASK, true)] {
        assert_eq!(
            is_disruptive("master", Some(control_plane_set(state))),
            wanted
        );
    }
}
