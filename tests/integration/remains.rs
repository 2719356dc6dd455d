//! Damage that leaves something which parses, or which looks like prose.

use crate::support::*;
use serde_json::{Value, json};

const AZURE: &str = "azure-pools/size-change-left-old-instances";
const SCALE_SET: &str = "input/alder-mp-0-scale-set.json";

/// In a folder, beside a file that has a finding.
fn audit(name: &str, text: &str) -> Done {
    let scratch = Scratch::with(&format!("in/{name}"), text);
    scratch.write("in/other.yaml", example("gardener.yaml"));
    scratch.drift("audit in")
}

fn pool() -> Value {
    serde_saphyr::from_str(&example("azure.yaml")).unwrap()
}

fn in_sync_set(object: &Value) -> String {
    format!(
        "apiVersion: hive.openshift.io/v1\nkind: SyncSet\nmetadata: {{name: a}}\nspec:\n  resources: [{object}]\n"
    )
}

#[test]
fn json_that_only_yaml_would_take_is_a_problem_unless_it_means_the_same() {
    let whole = pool().to_string();
    for (old, new) in [
        (
            r#""location":"westeurope""#,
            r#""a":["location":"westeurope"]"#,
        ),
        ("westeurope", r"west\europe"),
        ("westeurope", "west\teurope"),
    ] {
        audit("a", &whole.replace(old, new))
            .expect(2)
            .says("not valid JSON");
    }
    audit("a", &whole.replace(r#""westeurope""#, "'westeurope'")).expect(1);
}

#[test]
fn a_line_that_lost_a_letter_or_its_key_is_a_problem() {
    for damaged in ["vm\u{8}ize:", "vm\u{1b}ize:", ":"] {
        audit("a", &example("azure.yaml").replace("vmSize:", damaged))
            .expect(2)
            .says("in/a:10");
    }
    audit("a", &format!("$ cay\u{8}t a\n{}", example("azure.yaml"))).expect(1);
}

#[test]
fn lines_that_lost_their_indentation_do_not_pass_for_another_document() {
    let whole = example("azure.yaml");
    for tail in [
        "kind: Other\nmetadata:\na: b\n    c: d\n",
        "- word\nidentity: None\nstatus:\n  ready: true\n",
        "+  identity: None\n",
        "        tags:\n~~~\n        - a\n",
    ] {
        audit("a", &format!("{whole}{tail}")).expect(2);
    }
    audit("a", &format!("{whole}+ restarted: twice\n")).expect(1);
}

#[test]
fn a_foreign_line_after_the_api_version_does_not_hide_a_wrapper() {
    let whole = in_sync_set(&pool());
    audit("a", &whole).expect(1).says("demo/workers");
    audit("a", &whole.replace("\nkind", "\n(snip)\nkind"))
        .expect(2)
        .says("in/a:2");
}

#[test]
fn an_item_whose_kind_ran_into_a_later_line_is_a_problem() {
    let list = format!(
        "apiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Noname: a\n    uid: b\n- {}\nkind: List\n",
        pool()
    );
    audit("a", &list).expect(2).says("in/a:4");
}

#[test]
fn a_refusal_counts_as_powershell_saves_it_and_as_a_proxy_words_it() {
    for refusal in [
        "kubectl.exe : Error from server (Forbidden): machinepools.cluster.x-k8s.io is forbidden: User\r\n\
         At line:1 char:1\r\n+ kubectl get mp 2>&1\r\n    + CategoryInfo          : NotSpecified\r\n",
        "Error from server (Forbidden): unknown (get machinepools.cluster.x-k8s.io)\n",
    ] {
        audit("a", &format!("{}{refusal}", example("azure.yaml")))
            .expect(2)
            .says("machinepools")
            .says("demo/workers");
    }
}

#[test]
fn an_arm_template_with_comments_is_no_damaged_reply_of_azure() {
    let template = "{\"resources\": [{ // the workers\n\
                    \"type\": \"Microsoft.Compute/virtualMachineScaleSets\", \"id\": \"a\"}]}";
    audit("a.json", template).expect(1);
}

#[test]
fn a_reply_of_azure_that_lost_its_start_is_a_problem() {
    let scratch = Scratch::of(AZURE);
    scratch.write(SCALE_SET, &scratch.read(SCALE_SET)[1..]);
    scratch.drift("audit input").expect(2).says(SCALE_SET);
}

#[test]
fn a_stub_of_a_vm_does_not_replace_its_record() {
    let scratch = Scratch::of(AZURE);
    let before = verdicts(&scratch.report("audit input"));
    let vms: Value =
        serde_json::from_str(&scratch.read("input/alder-mp-0-instances.json")).unwrap();
    let stubs: Value = list(&vms)
        .iter()
        .map(|vm| json!({"id": vm["id"]}))
        .collect();
    scratch.write("input/stubs.json", stubs.to_string());
    assert_eq!(verdicts(&scratch.report("audit input")), before);
}

#[test]
fn a_literal_in_code_is_no_json_that_lost_its_start() {
    let members = "\t\t\"kind\": \"Deployment\",\n\t\t\"metadata\": {\"name\": \"a\"},\n\t}\n";
    audit(
        "a.rego",
        &format!("test_it {{\n\tinput := {{\n{members}}}\n"),
    )
    .expect(1);
    audit("a.rego", &format!("tems\": [\n{members}")).expect(2);
    audit("a.rego", &format!("test_it {{\n}}\n{members}")).expect(2);
}

#[test]
fn a_reply_of_azure_that_closes_early_is_a_problem_and_is_not_judged() {
    for key in ["sku", "storageProfile"] {
        let scratch = Scratch::of(AZURE);
        scratch.edit(SCALE_SET, &format!("\"{key}\": {{"), "");
        let report = scratch.report("audit input");
        assert_eq!(report["problems"][0]["file"], SCALE_SET);
        assert_eq!(check(&report, "capz/model-drift")["status"], "skipped");
    }
}

#[test]
fn of_two_records_of_a_scale_set_that_differ_neither_is_judged() {
    let scratch = Scratch::of(AZURE);
    let record = scratch.read(SCALE_SET);
    scratch.write("input/again.json", record.replace("alder-rg", "ALDER-RG"));
    scratch.drift("audit input").expect(1);
    scratch.edit("input/again.json", "Standard_D", "Standard_E");
    scratch
        .drift("audit input")
        .expect(2)
        .says("again.json")
        .says(SCALE_SET);
    let report = scratch.report("audit input");
    assert_eq!(check(&report, "capz/model-drift")["status"], "skipped");
}

#[test]
fn remains_are_a_problem_only_in_a_file_that_is_called_a_manifest() {
    let whole = example("azure.yaml");
    for text in [
        format!("  name: lost\nspec:\n  replicas: 3\n---\n{whole}"),
        format!("  \"name\": \"lost\",\n  \"uid\": \"a\"\n}}\n{}", pool()),
        format!("12:00:01 {}\n", pool()),
    ] {
        audit("a.yaml", &text).expect(2).says("in/a.yaml:");
        audit("a.log", &text).expect(1);
    }
    audit("values.yaml", "spec:\n  replicas: 3\n").expect(1);
}

#[test]
fn an_object_with_no_usable_type_or_name_is_a_problem() {
    let mut untyped = pool();
    untyped.as_object_mut().unwrap().remove("apiVersion");
    let whole = example("azure.yaml");
    for (text, why) in [
        (in_sync_set(&untyped), "no apiVersion"),
        (
            in_sync_set(&pool()).replacen("apiVersion", "apiVersio", 1),
            "no apiVersion",
        ),
        (
            format!("{whole}---\nkind: Deployment\nmetadata: {{name: a}}\n"),
            "no apiVersion",
        ),
        (whole.replace("MachinePool", "MachinePool."), "no kind has"),
        (whole.replace("workers", "''"), "no metadata.name"),
    ] {
        audit("a", &text).expect(2).says(why);
    }
}

#[test]
fn the_metadata_file_of_a_provider_is_no_object() {
    let head = "apiVersion: clusterctl.cluster.x-k8s.io/v1alpha3\n";
    audit("metadata.yaml", &format!("{head}releaseSeries: []\n")).expect(1);
    audit("metadata.yaml", head).expect(2);
}
