//! The `cpms/` rules on control planes that are broken, partial or redacted.

use crate::support::*;
use serde_json::{Value, json};

const MASK: &str = "***HIDDEN***";
const DRIFT: &str = "cpms/template-drift";
const STALLED: &str = "cpms/operator-stalled";
const INVALID: &str = "cpms/template-invalid";
const MACHINES: &str = "machines_v1beta1_machine_openshift_io";

/// The objects of a case, to be edited and audited.
pub struct Plane(pub Vec<Value>);

impl Plane {
    pub fn of(name: &str) -> Plane {
        Plane(objects_under(&case(name).join("input")))
    }

    /// An Azure control plane whose masters match the template.
    pub fn healthy() -> Plane {
        let mut plane = Plane::of("cpms/one-master-resized-by-hand");
        for index in 0..3 {
            plane.spec(index)["vmSize"] = "Standard_D8s_v3".into();
        }
        plane
    }

    pub fn object(&mut self, kind: &str, name_end: &str) -> &mut Value {
        let mut objects = self.0.iter_mut();
        let found = objects
            .find(|one| one["kind"] == kind && text(&one["metadata"]["name"]).ends_with(name_end));
        found.unwrap()
    }

    pub fn set(&mut self) -> &mut Value {
        self.object("ControlPlaneMachineSet", "cluster")
    }

    pub fn template(&mut self) -> &mut Value {
        &mut self.set()["spec"]["template"][MACHINES]["spec"]["providerSpec"]["value"]
    }

    fn list(&mut self) -> &mut Value {
        &mut self.set()["spec"]["template"][MACHINES]["failureDomains"]
    }

    pub fn master(&mut self, index: usize) -> &mut Value {
        self.object("Machine", &format!("master-{index}"))
    }

    pub fn spec(&mut self, index: usize) -> &mut Value {
        &mut self.master(index)["spec"]["providerSpec"]["value"]
    }

    pub fn drop(&mut self, kind: &str, name_end: &str) {
        self.0.retain(|one| {
            one["kind"] != kind || !text(&one["metadata"]["name"]).ends_with(name_end)
        });
    }

    /// Adds a newer Machine with the index of a master, which has no Node yet.
    fn add_twin(&mut self, index: usize) {
        let mut twin = self.master(index).clone();
        twin["metadata"]["name"] = format!("prod-9fj4c-twin-{index}").into();
        twin["metadata"]["uid"] = "twin".into();
        twin["metadata"]["creationTimestamp"] = "2026-09-01T00:00:00Z".into();
        twin["status"] = json!({"phase": "Provisioning"});
        self.0.push(twin);
    }

    pub fn scratch(&self) -> Scratch {
        Scratch::with("input/cluster.json", as_list(&self.0))
    }

    fn audit(&self) -> Value {
        self.scratch().report("audit input --rule cpms")
    }

    /// With a file of that kind cut short, so that none of its objects is known.
    fn audit_unreadable(&mut self, api_version: &str, kind: &str) -> Value {
        self.drop(kind, "");
        let scratch = self.scratch();
        let cut = format!("apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: [\n");
        scratch.write("input/cut.yaml", cut);
        scratch.report("audit input --rule cpms")
    }
}

fn status<'r>(report: &'r Value, rule: &str) -> &'r str {
    text(&check(report, rule)["status"])
}

fn strategies(report: &Value) -> Vec<&str> {
    let fixes = list(&finding(report, DRIFT)["fixes"]).iter();
    fixes.map(|fix| text(&fix["strategy"])).collect()
}

fn paths(finding: &Value) -> Vec<&str> {
    let differences = list(&finding["differences"]).iter();
    differences.map(|one| text(&one["path"])).collect()
}

fn condition(of_type: &str, status: &str, reason: &str) -> Value {
    json!([{"type": of_type, "status": status, "reason": reason, "message": "as it says"}])
}

#[test]
fn a_master_that_is_left_out_leaves_the_zones_uncompared_and_the_rest_compared() {
    let mut plane = Plane::healthy();
    plane.spec(1)["zone"] = "1".into();
    assert_eq!(status(&plane.audit(), DRIFT), "failed");
    plane.drop("Machine", "master-2");
    assert_eq!(status(&plane.audit(), DRIFT), "skipped");
    plane.spec(1)["vmSize"] = "Standard_D16s_v3".into();
    let report = plane.audit();
    assert_eq!(
        paths(finding(&report, DRIFT)),
        ["spec.providerSpec.value.vmSize"]
    );
    assert_eq!(strategies(&report), ["hold-rollout"]);
}

#[test]
fn a_template_is_adopted_only_where_no_master_is_masked() {
    let mut plane = Plane::healthy();
    plane.template()["vmSize"] = "Standard_D16s_v3".into();
    plane.spec(2)["managedIdentity"] = MASK.into();
    assert!(strategies(&plane.audit()).contains(&"adopt-machines"));
    plane.spec(2)["vmSize"] = MASK.into();
    assert_eq!(strategies(&plane.audit()), ["hold-rollout"]);
}

#[test]
fn masked_static_addresses_hide_nothing() {
    let mut plane = Plane::of("cpms/vsphere-static-addresses");
    plane.spec(0)["network"]["devices"][0]["ipAddrs"] = json!(["x-ipv4-0000000001-x/24"]);
    assert_eq!(status(&plane.audit(), DRIFT), "passed");
}

#[test]
fn unreadable_nodes_skip_only_what_depends_on_them() {
    let report = Plane::healthy().audit_unreadable("v1", "Node");
    assert_eq!(status(&report, STALLED), "skipped");
    assert_eq!(status(&report, "cpms/unmanaged-master"), "skipped");
    assert_eq!(status(&report, DRIFT), "passed");
}

#[test]
fn an_unreadable_infrastructure_skips_only_what_depends_on_it() {
    let audit =
        |mut plane: Plane| plane.audit_unreadable("config.openshift.io/v1", "Infrastructure");
    let on_vsphere = audit(Plane::of("cpms/vsphere-infrastructure-edit"));
    assert_eq!(status(&on_vsphere, INVALID), "skipped");
    assert_eq!(status(&on_vsphere, DRIFT), "skipped");
    assert_eq!(status(&audit(Plane::healthy()), DRIFT), "passed");
}

#[test]
fn an_unreadable_release_is_not_taken_for_the_newest() {
    let audit =
        |mut plane: Plane| plane.audit_unreadable("config.openshift.io/v1", "ClusterVersion");
    let other_image = audit(Plane::of("cpms/boot-image-counts-in-4-20"));
    assert_eq!(status(&other_image, DRIFT), "skipped");
    assert_eq!(status(&other_image, "cpms/boot-image-differs"), "skipped");
    assert_eq!(status(&audit(Plane::healthy()), DRIFT), "passed");
}

#[test]
fn each_kind_of_invalid_template_has_a_cause_of_its_own() {
    let causes = |size: Value| {
        let mut plane = Plane::healthy();
        plane.template()["osDisk"]["diskSizeGB"] = size;
        finding(&plane.audit(), INVALID)["causes"].clone()
    };
    assert_eq!(causes(0.into()), json!(["machine-refused"]));
    assert_eq!(causes("large".into()), json!(["undecodable"]));
}

#[test]
fn a_refused_domain_of_a_lone_set_is_a_warning_while_it_may_be_a_spare() {
    let mut plane = Plane::of("control-plane/lone-set-is-valid");
    let spare = json!({"zone": "elsewhere-a"});
    plane.list()["gcp"].as_array_mut().unwrap().push(spare);
    let report = plane.audit();
    assert_eq!(finding(&report, INVALID)["severity"], "warning");
    assert!(text(&finding(&report, INVALID)["summary"]).contains("elsewhere-a"));
}

#[test]
fn the_sets_conditions_are_graded() {
    let severity = |conditions: Value| {
        let mut plane = Plane::healthy();
        plane.set()["status"]["conditions"] = conditions;
        let report = plane.audit();
        match status(&report, "cpms/set-unhealthy") {
            "failed" => text(&finding(&report, "cpms/set-unhealthy")["severity"]).to_owned(),
            other => other.to_owned(),
        }
    };
    for (conditions, wanted) in [
        (condition("Degraded", "True", "ExcessIndexes"), "error"),
        (
            condition("Degraded", "True", "MachinesAlreadyOwned"),
            "warning",
        ),
        (
            condition("Available", "False", "UnavailableReplicas"),
            "warning",
        ),
        (
            condition("Progressing", "True", "NeedsUpdateReplicas"),
            "passed",
        ),
        (condition("Degraded", MASK, "AsExpected"), "skipped"),
        (json!([]), "not-applicable"),
    ] {
        assert_eq!(severity(conditions), wanted);
    }
}

#[test]
fn the_operators_own_error_is_reported_without_any_master() {
    let mut plane = Plane::healthy();
    plane.drop("Machine", "");
    plane.set()["status"]["conditions"] = condition("Error", "True", "ContinuousErrors");
    assert!(text(&finding(&plane.audit(), STALLED)["summary"]).contains("as it says"));
}

#[test]
fn a_misplaced_key_is_sent_to_its_place() {
    let mut plane = Plane::healthy();
    plane.set()["spec"]["failureDomains"] = json!({"platform": "Azure"});
    plane.set()["spec"]["templates"] = Value::Null;
    let report = plane.audit();
    let misplaced = finding(&report, "cpms/misplaced-field");
    assert_eq!(paths(misplaced), ["spec.failureDomains"]);
    assert!(text(&misplaced["remedy"]).contains(&format!("{MACHINES}.failureDomains")));

    plane.object("ClusterVersion", "")["status"]["desired"]["version"] = "9.0.0".into();
    assert_eq!(
        finding(&plane.audit(), "cpms/misplaced-field")["severity"],
        "info"
    );
}

#[test]
fn adopting_beside_a_twin_that_is_coming_up_names_the_master_that_goes() {
    let mut plane = Plane::healthy();
    plane.add_twin(2);
    plane.template()["vmSize"] = "Standard_D16s_v3".into();
    let report = plane.audit();
    let adopt = &finding(&report, DRIFT)["fixes"][0];
    assert_eq!(adopt["strategy"], "adopt-machines");
    assert!(text(&adopt["description"]).contains("deletes prod-9fj4c-master-2"));
}

#[test]
fn a_fix_that_displaces_a_master_is_disruptive_also_if_the_sets_state_is_masked() {
    for state in ["Active", MASK] {
        let mut plane = Plane::healthy();
        plane.add_twin(2);
        plane.object("Machine", "twin-2")["spec"]["providerSpec"]["value"]["dataDisks"] = json!([]);
        plane.set()["spec"]["state"] = state.into();
        let report = plane.audit();
        let tidy = &finding(&report, DRIFT)["fixes"][0];
        assert_eq!(tidy["strategy"], "tidy-machines", "{state}");
        assert_eq!(tidy["disruptive"], true, "{state}");
    }
}

#[test]
fn an_unreadable_set_does_not_vouch_for_a_master_that_is_left_out() {
    let mut plane = Plane::healthy();
    plane.drop("Machine", "master-2");
    plane.drop("ControlPlaneMachineSet", "");
    let cut =
        "apiVersion: machine.openshift.io/v1\nkind: ControlPlaneMachineSet\nmetadata: {name: [\n";
    let scratch = Scratch::with("input/cut.yaml", cut);
    for (position, object) in plane.0.iter().enumerate() {
        scratch.write(&format!("input/{position}.json"), object.to_string());
    }
    let report = scratch.report("audit input --rule mapi/master-unavailable");
    assert_eq!(status(&report, "mapi/master-unavailable"), "skipped");
}

#[test]
fn no_master_is_promised_for_an_index_that_cannot_be_filled() {
    let mut plane = Plane::healthy();
    plane.master(2)["metadata"]["name"] = "prod-9fj4c-master-5".into();
    plane.drop("Machine", "master-1");
    plane.drop("Node", "master-1");
    plane.set()["status"]["replicas"] = 2.into();
    let report = plane.audit();
    assert_eq!(
        finding(&report, STALLED)["causes"],
        json!(["unfillable-index"])
    );
    let consequence = text(&finding(&report, "cpms/replica-mismatch")["consequence"]);
    assert!(consequence.contains("stays short"), "{consequence}");
}

#[test]
fn a_master_that_the_operator_cannot_adopt_is_said_to_stop_it() {
    let mut plane = Plane::healthy();
    plane.spec(0)["credentialsSecret"] = Value::Null;
    let stops = |plane: &Plane| {
        text(&finding(&plane.audit(), DRIFT)["consequence"]).contains("until it is mended")
    };
    assert!(!stops(&plane));
    plane.master(0)["metadata"]["ownerReferences"] = json!([]);
    assert!(stops(&plane));
}

#[test]
fn only_an_empty_load_balancer_is_aligned() {
    let mut plane = Plane::healthy();
    plane.spec(1)["internalLoadBalancer"] = "another".into();
    assert!(!strategies(&plane.audit()).contains(&"align-machines"));
    plane.spec(1)["internalLoadBalancer"] = "".into();
    plane
        .scratch()
        .drift("fix input --rule cpms --in-place --yes --strategy align-machines")
        .expect(0)
        .says("prod-9fj4c-internal");
}

#[test]
fn nothing_is_tidied_on_a_platform_whose_types_are_unknown() {
    let mut plane = Plane::healthy();
    *plane.list() = Value::Null;
    *plane.template() = json!({"kind": "BareMetalMachineProviderSpec"});
    for index in 0..3 {
        *plane.spec(index) = json!({"kind": "BareMetalMachineProviderSpec"});
    }
    plane.spec(1)["hostSelector"] = json!({});
    assert_eq!(strategies(&plane.audit()), ["hold-rollout"]);
}
