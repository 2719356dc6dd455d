//! What the cases' format cannot say of the OpenShift rules.

use crate::support::*;
use serde_json::{Value, json};

fn flags(finding: &Value) -> Vec<Value> {
    list(&finding["fixes"])
        .iter()
        .map(|fix| {
            json!([
                fix["strategy"],
                fix["optIn"],
                fix["disruptive"],
                fix["assumes"].is_string()
            ])
        })
        .collect()
}

#[test]
fn a_deleted_master_names_the_health_check_that_selects_it() {
    let scratch = Scratch::of("cpms/master-deleted-by-health-check");
    let done = scratch
        .drift("audit input")
        .expect(0)
        .says("MachineHealthCheck control-plane-health");
    assert!(!done.out.contains("termination-handler"));
    scratch.edit(
        "input/healthchecks.yaml",
        "machine-role: master",
        "machine-role: worker",
    );
    scratch
        .drift("audit input")
        .says("no MachineHealthCheck selects it");
    std::fs::remove_file(scratch.path("input/healthchecks.yaml")).unwrap();
    scratch
        .drift("audit input")
        .says("oc get machinehealthchecks");
}

#[test]
fn a_rollout_is_held_only_when_that_is_asked_for() {
    let scratch = Scratch::of("cpms/one-master-resized-by-hand");
    assert_eq!(
        flags(finding(
            &scratch.report("audit input"),
            "cpms/template-drift"
        )),
        [json!(["hold-rollout", true, false, false])]
    );
    scratch
        .drift("fix input --in-place --yes")
        .says("Nothing to do");
    scratch
        .drift("fix input --in-place --yes --strategy hold-rollout")
        .expect(1)
        .says("OnDelete");
    let held = scratch.report("audit input");
    assert_eq!(finding(&held, "cpms/template-drift")["severity"], "warning");
    assert!(flags(finding(&held, "cpms/template-drift")).is_empty());
}

#[test]
fn adopting_the_template_is_the_default_only_if_the_state_file_shows_no_other_edit() {
    let scratch = Scratch::of("cpms/only-the-template-edited");
    let offered = || {
        flags(finding(
            &scratch.report("audit input"),
            "cpms/template-drift",
        ))
    };
    assert_eq!(
        offered()[..2],
        [
            json!(["adopt-template", false, false, false]),
            json!(["adopt-machines", false, true, true])
        ]
    );
    let doubtful = [
        json!(["adopt-machines", false, false, true]),
        json!(["adopt-template", true, true, true]),
    ];
    scratch.edit(
        "input/cluster-api/machines/10_inframachine_demo-7kq2x-master-1.yaml",
        "type: gp3",
        "type: gp2",
    );
    assert_eq!(offered()[..2], doubtful);
    std::fs::remove_file(scratch.path("input/.openshift_install_state.json")).unwrap();
    assert_eq!(offered()[..2], doubtful);
}

#[test]
fn a_master_that_exists_is_never_made_to_follow_the_template() {
    let scratch = Scratch::with(
        "a.yaml",
        example("openshift.yaml").replace(
            "  name: demo-master-1\n",
            "  name: demo-master-1\n  uid: u1\n",
        ),
    );
    assert!(
        !scratch
            .drift("audit a.yaml -o json")
            .expect(1)
            .out
            .contains("adopt-template")
    );
}

fn edit_each(scratch: &Scratch, stem: &str, old: &str, new: &str) {
    let files = files_under(&scratch.path("input"))
        .into_iter()
        .map(|file| file.to_str().unwrap().to_owned());
    files
        .filter(|file| file.contains(stem) && !file.contains("bootstrap"))
        .for_each(|file| scratch.edit(&file, old, new));
}

#[test]
fn values_that_the_instances_will_not_get_are_not_adopted_unasked() {
    let scratch = Scratch::of("mapi/master-edit-ignored");
    scratch
        .drift("fix input --rule cpms --in-place --yes")
        .expect(1)
        .says("Mend that first")
        .says("Applied 0");
}

#[test]
fn a_new_data_disk_reaches_the_template_as_the_masters_spell_it() {
    let scratch = Scratch::of("mapi/azure-clean");
    edit_each(
        &scratch,
        "10_inframachine",
        "\nspec:\n",
        "\nspec:\n  dataDisks: [{nameSuffix: etcd, diskSizeGB: 64}]\n",
    );
    scratch
        .drift("fix input --in-place --yes --allow-disruptive --strategy sync-to-mapi")
        .expect(0)
        .says("Applied 1");
}

#[test]
fn what_cluster_api_cannot_express_is_left_out_and_stays_a_finding() {
    for (old, new) in [
        (
            "      blockDevices:\n",
            "      blockDevices:\n      - {deviceName: /dev/xvdb, noDevice: ''}\n",
        ),
        ("arn: \"\"", "filters: [{name: k}]"),
    ] {
        let scratch = Scratch::of("mapi/clean");
        edit_each(&scratch, "master-machines", old, new);
        scratch
            .drift("fix input --rule mapi/capi-manifest-drift --in-place --yes")
            .expect(1)
            .says("Nothing to do");
    }
}

#[test]
fn an_image_id_for_one_master_alone_is_not_carried_unasked() {
    let scratch = Scratch::of("mapi/clean-copied-ami-public-subnets");
    edit_each(
        &scratch,
        "master-machines-0",
        "      ami:\n",
        "      ami:\n        id: ami-1\n",
    );
    scratch
        .drift("fix input --rule mapi --in-place --yes")
        .expect(1)
        .says("give every master one")
        .says("Applied 0");
}

#[test]
fn a_misspelt_state_or_kind_is_no_all_clear() {
    let misspelt = |old: &str, new: &str| {
        Scratch::with("a.yaml", example("openshift.yaml").replace(old, new)).drift("audit a.yaml")
    };
    misspelt("state: Active", "state: ACTIVE")
        .expect(1)
        .says("neither Active nor Inactive")
        .says("3 masters will be replaced");
    misspelt(
        "kind: ControlPlaneMachineSet",
        "kind: ControlPlaneMachineset",
    )
    .expect(2)
    .says("letter case");
}
