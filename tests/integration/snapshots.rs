//! Every output format, whole. After a change that is meant, `INSTA_UPDATE=always cargo test snapshots` renews them.

use crate::support::*;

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
const MOVE: &str = "preflight --garden input/garden --source-seed input/source-seed --to az-weu-2";

fn examples() -> Scratch {
    let scratch = Scratch::new();
    for name in ["openshift.yaml", "gardener.yaml", "azure.yaml"] {
        scratch.write(&format!("input/{name}"), example(name));
    }
    scratch
}

#[track_caller]
fn assert_prints(name: &str, scratch: &Scratch, arguments: &str, status: i32) {
    let printed = scratch.drift(arguments).expect(status).out;
    let folder = scratch.path("").display().to_string();
    let steady = printed
        .replace(&folder, "FOLDER/")
        .replace(env!("CARGO_PKG_VERSION"), "VERSION");
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false, description => arguments}, {
        insta::assert_snapshot!(name, steady);
    });
}

#[test]
fn audit_in_every_format() {
    let scratch = examples();
    for format in FORMATS {
        assert_prints(
            &format!("audit-{format}"),
            &scratch,
            &format!("audit input -o {format}"),
            1,
        );
    }
}

#[test]
fn an_all_clear() {
    assert_prints(
        "audit-clear",
        &Scratch::of("cpms/healthy-cluster-cosmetic-differences"),
        "audit input",
        0,
    );
}

#[test]
fn one_edit_a_rollout_a_go_and_no_kubeconfig() {
    let edited = Scratch::of("mapi/master-edit-ignored");
    assert_prints("audit-one-edit", &edited, "audit input", 1);
    let rolling = Scratch::of("cpms/rollout-in-progress");
    assert_prints("audit-rollout", &rolling, "audit input", 1);
    assert_prints("audit-no-kubeconfig", &Scratch::new(), "audit", 2);
    assert_prints(
        "preflight-go",
        &Scratch::of("gardener/preflight-go"),
        MOVE,
        0,
    );
}

#[test]
fn a_fleet_since_the_last_run() {
    let scratch = examples();
    let fleet = "audit -f prod=input/openshift.yaml -f lab=input/lab.yaml \
                 -f mgmt=input/azure.yaml --since last.json --quiet";
    scratch.write("input/lab.yaml", example("openshift.yaml"));
    scratch.drift(&format!("{fleet} --report json=last.json"));
    scratch.edit("input/lab.yaml", "m6i.4xlarge", "m6i.8xlarge");
    scratch.edit("input/openshift.yaml", "m6i.4xlarge", "m6i.xlarge");
    std::fs::remove_file(scratch.path("input/azure.yaml")).unwrap();
    assert_prints("audit-since", &scratch, fleet, 2);
}

#[test]
fn preflight_in_every_format() {
    let scratch = Scratch::of("gardener/preflight-no-backup-other-domain");
    for format in FORMATS.into_iter().chain(["name"]) {
        assert_prints(
            &format!("preflight-{format}"),
            &scratch,
            &format!("{MOVE} -o {format}"),
            1,
        );
    }
}

#[test]
fn a_plan_as_text_and_as_a_comment() {
    let scratch = Scratch::new();
    for name in ["cluster.yaml", "resize.yaml"] {
        let example = repository("docs/plan-example").join(name);
        scratch.write(name, std::fs::read(example).unwrap());
    }
    for format in ["text", "markdown"] {
        let arguments = format!("plan -f resize.yaml --against cluster.yaml -o {format}");
        assert_prints(&format!("plan-{format}"), &scratch, &arguments, 1);
    }
}

#[test]
fn fix_as_a_dry_run() {
    assert_prints("fix-dry-run", &examples(), "fix input --dry-run", 1);
}

#[test]
fn explain_the_list_and_one_rule() {
    assert_prints("explain-list", &Scratch::new(), "explain", 0);
    assert_prints(
        "explain-rule",
        &Scratch::new(),
        "explain cpms/template-drift",
        0,
    );
}
