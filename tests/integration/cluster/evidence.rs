//! What a live cluster does not show is never taken for an answer.

use super::server::*;
use crate::plan::demo;
use crate::support::*;

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_mask_in_azures_reply_is_never_written_to_a_live_pool() {
    let name = "capz/plan-differs-on-scale-set";
    let server = server_with(&objects_of(name));
    let scratch = server.scratch();
    let reply = std::fs::read_to_string(case(name).join("input/vmss-show.json")).unwrap();
    scratch.write("az.json", &reply);
    let fix = "fix az.json --context admin --strategy adopt-azure-plan";
    scratch
        .drift(&format!("{fix} --dry-run"))
        .says("stable-gen2");

    scratch.edit("az.json", "\"stable-gen2\"", "\"***HIDDEN***\"");
    let before = server.get("azuremachinepools -A");
    scratch
        .drift(&format!("{fix} --yes --allow-disruptive"))
        .says("Nothing to do");
    assert_eq!(server.get("azuremachinepools -A"), before);
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_namespace_that_does_not_exist_is_nothing_to_audit() {
    let server = server_with(&demo::objects());
    let scratch = server.scratch();
    scratch
        .drift("audit -n openshift-machine-apis")
        .expect(2)
        .says("no namespace openshift-machine-apis");
    scratch.drift("audit -n default").expect(0);
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_rule_is_skipped_where_a_refused_kind_could_change_its_answer() {
    let role = grant(
        "machines",
        None,
        &["machine.openshift.io"],
        &["*"],
        &["list"],
    );
    let server = server_with(&[demo::objects(), role.to_vec()].concat());
    let scratch = server.scratch();
    let whole = scratch.report("audit");
    let refused = scratch.drift("audit --context viewer -o json");
    let refused = refused.expect(2).json();
    for rule in ["cpms/operator-stalled", "cpms/template-invalid"] {
        assert_eq!(check(&whole, rule)["status"], "passed", "{rule}");
        assert_eq!(check(&refused, rule)["status"], "skipped", "{rule}");
    }
}
