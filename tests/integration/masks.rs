//! A masked value is neither a difference, nor a pass, nor a ground for a patch.

use crate::support::*;
use serde_json::{Value, json};

const MASK: &str = "***HIDDEN***";
const ZONE: &str = "migration.azure.provider.extensions.gardener.cloud/zone";

fn status(scratch: &Scratch, rule: &str) -> Value {
    check(&scratch.report("audit ."), rule)["status"].clone()
}

fn infrastructure() -> Value {
    let objects = objects_under(&case("gardener/flow-state-lacks-zone").join("input"));
    objects
        .into_iter()
        .find(|object| object["kind"] == "Infrastructure")
        .unwrap()
}

#[test]
fn a_masked_instance_type_is_not_compared() {
    let scratch = Scratch::with(
        "a.yaml",
        example("openshift.yaml").replace("m6i.4xlarge", "'***HIDDEN***'"),
    );
    assert_eq!(status(&scratch, "cpms/template-drift"), "skipped");
}

#[test]
fn a_masked_boot_image_is_not_compared() {
    let scratch = Scratch::of("cpms/boot-image-ignored-from-4-21");
    scratch.write(
        "input/machines.yaml",
        scratch
            .read("input/machines.yaml")
            .replace("id: ami-", "id: x-mac-"),
    );
    assert_eq!(status(&scratch, "cpms/boot-image-differs"), "skipped");
}

#[test]
fn a_masked_field_of_a_newer_release_is_not_compared() {
    let scratch = Scratch::of("cpms/boot-image-ignored-from-4-21");
    scratch.edit("input/clusterversion.yaml", "4.21.4", "9.0.0");
    assert_eq!(status(&scratch, "cpms/unknown-field"), "passed");
    scratch.edit(
        "input/machines.yaml",
        "        ami:\n",
        &format!("        novel: '{MASK}'\n        ami:\n"),
    );
    assert_eq!(status(&scratch, "cpms/unknown-field"), "skipped");
}

#[test]
fn a_variable_in_a_field_with_no_counterpart_is_not_compared() {
    let scratch = Scratch::of("mapi/clean");
    assert_eq!(status(&scratch, "mapi/unmapped-edit"), "passed");
    let file = "input/cluster-api/machines/10_inframachine_demo-7kq2x-master-0.yaml";
    scratch.edit(file, "\nspec:\n", "\nspec:\n  imageLookupOrg: ${OWNER}\n");
    assert_eq!(status(&scratch, "mapi/unmapped-edit"), "skipped");
}

#[test]
fn a_masked_zone_is_not_a_wrong_one() {
    let mut annotated = infrastructure();
    annotated["metadata"]["annotations"][ZONE] = MASK.into();
    assert_eq!(
        status(
            &Scratch::with("a.json", annotated.to_string()),
            "gardener/zone-annotation-wrong"
        ),
        "skipped"
    );

    let mut carried = infrastructure();
    carried["status"]["state"]["data"][ZONE] = MASK.into();
    assert_eq!(
        status(
            &Scratch::with("a.json", carried.to_string()),
            "gardener/zone-state-mismatch"
        ),
        "skipped"
    );
}

#[test]
fn masked_ranges_do_not_pick_the_old_subnets_zone() {
    let fixes = |ranges: [&str; 2]| {
        let mut object = infrastructure();
        object["metadata"]["annotations"] = json!({});
        object["status"]["providerStatus"]["networks"]["subnets"] =
            json!([{"name": "shoot--fleet--tracking-nodes"}]);
        let zones = json!([{"name": 1, "cidr": ranges[0]}, {"name": 2, "cidr": ranges[1]}]);
        object["spec"]["providerConfig"]["networks"] =
            json!({"workers": ranges[1], "zones": zones});
        let report = Scratch::with("a.json", object.to_string()).report("audit a.json");
        list(&finding(&report, "gardener/zone-annotation-missing")["fixes"]).len()
    };
    assert_eq!(fixes(["10.250.32.0/19", "10.250.0.0/19"]), 1);
    assert_eq!(fixes(["xxx.xxx.xxx.xxx/19"; 2]), 0);
}

#[test]
fn a_masked_max_unavailable_is_not_taken_for_zero() {
    let pool =
        example("azure.yaml").replace("maxUnavailable: 1", &format!("maxUnavailable: '{MASK}'"));
    Scratch::with("a.yaml", pool)
        .drift("audit a.yaml")
        .expect(1)
        .says("Unless maxUnavailable");
}

#[test]
fn an_object_whose_namespace_is_masked_may_be_in_any() {
    for (name, kind, command, rule) in [
        (
            "moves/etcd-backup-failing",
            "Etcd",
            "preflight --to eu-2 --shoot ledger -f",
            "cpm/etcd-unhealthy",
        ),
        (
            "gardener/shootstate-misses-extension-state",
            "Extension",
            "audit",
            "gardener/shootstate-incomplete",
        ),
        (
            "capz/autoscaler-rollout-stalls",
            "MachinePool",
            "audit",
            "capz/rollout-stuck",
        ),
        (
            "azure-pools/unready-old-node-blocks-the-rollout",
            "AzureMachinePoolMachine",
            "audit",
            "capz/rollout-stuck",
        ),
    ] {
        let objects = objects_under(&case(name).join("input"));
        let status = |objects: &[Value]| {
            let report =
                Scratch::with("a.json", as_list(objects)).report(&format!("{command} a.json"));
            text(&check(&report, rule)["status"]).to_owned()
        };
        assert_eq!(status(&objects), "failed", "{name}");
        let mut statuses = Vec::new();
        for position in (0..objects.len()).filter(|at| objects[*at]["kind"] == kind) {
            let mut masked = objects.clone();
            masked[position]["metadata"]["namespace"] = MASK.into();
            statuses.push(status(&masked));
        }
        statuses.retain(|status| status != "failed");
        statuses.dedup();
        assert_eq!(statuses, ["skipped"], "{name}");
    }
}

#[test]
fn manifests_whose_namespace_is_a_variable_are_judged_as_if_it_were_absent() {
    let text = example("openshift.yaml");
    assert!(text.contains("openshift-machine-api"));
    let checks = |text: &str| Scratch::with("a.yaml", text).report("audit .")["checks"].clone();
    let templated = text.replace("openshift-machine-api", "'${NAMESPACE}'");
    assert_eq!(checks(&templated), checks(&text));
}
