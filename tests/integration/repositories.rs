//! Git repositories: wrappers, fragments, files that are no manifests, `-k` and `--exclude`.

use crate::support::*;
use serde_json::{Value, json};

const RULE: &str = "capz/plan-false-drift";
const POLICY: &str = "policy.open-cluster-management.io/v1";

fn pool() -> Value {
    serde_saphyr::from_str(&example("azure.yaml")).unwrap()
}

fn wrapper(api_version: &str, kind: &str, spec: Value) -> String {
    let wrapper =
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "w"}, "spec": spec});
    serde_json::to_string_pretty(&wrapper).unwrap()
}

fn work(manifest: Value) -> String {
    let spec = json!({"workload": {"manifests": [manifest]}});
    wrapper("work.open-cluster-management.io/v1", "ManifestWork", spec)
}

#[test]
fn a_wrapped_object_has_its_own_line_and_is_never_patched() {
    let wrapped = work(pool());
    let scratch = Scratch::with("a.json", &wrapped);
    let line = wrapped
        .lines()
        .position(|line| line.trim() == "\"manifests\": [")
        .unwrap()
        + 2;
    assert_eq!(
        finding(&scratch.report("audit a.json"), RULE)["object"]["line"],
        line
    );
    scratch
        .drift("fix a.json --in-place --yes")
        .expect(1)
        .says(&format!("a.json:{line}"));
    assert_eq!(scratch.read("a.json"), wrapped);
    scratch.drift("fix a.json --emit out --yes").expect(1);
    assert!(!scratch.path("out/apply.sh").exists());
}

#[test]
fn a_dumps_wrappers_describe_other_clusters() {
    let scratch = Scratch::with("dump/cluster-scoped-resources/work.json", work(pool()));
    scratch
        .drift("audit dump")
        .expect(2)
        .says("nothing to audit");
}

#[test]
fn a_template_inside_a_wrapper_is_unknown() {
    let mut pool = pool();
    pool["spec"]["template"]["image"] = "{{hub .Image hub}}".into();
    let report = Scratch::with("a", work(pool)).report("audit a");
    assert_eq!(check(&report, RULE)["status"], "skipped");
}

#[test]
fn a_policy_holds_an_object_only_if_it_wants_it_and_has_its_provider_spec() {
    let objects: Vec<Value> = serde_saphyr::from_multiple(&example("openshift.yaml")).unwrap();
    let audit = |spec: Value| {
        let scratch = Scratch::with("policy", wrapper(POLICY, "ConfigurationPolicy", spec));
        scratch.write("masters", as_list(&objects[1..]));
        let report = scratch.report("audit policy masters");
        check(&report, "cpms/template-drift")["status"].clone()
    };
    let wish = |wish: &str| json!({"object-templates": [{"complianceType": wish, "objectDefinition": objects[0]}]});
    assert_eq!(audit(wish("musthave")), "failed");
    assert_eq!(audit(wish("MustNotHave")), "skipped");
    let raw = "{{ range $set := .Sets }}\n- objectDefinition:\n    kind: ControlPlaneMachineSet\n{{ end }}";
    assert_eq!(audit(json!({"object-templates-raw": raw})), "skipped");
}

#[test]
fn each_form_of_kustomize_patch_makes_fragments() {
    let own = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta1\nkind: AzureMachinePool\nmetadata: {name: workers}\n";
    let target = json!({"kind": "AzureMachinePool"});
    for patches in [
        json!({"patchesStrategicMerge": ["../shared/own.yaml"]}),
        json!({"patchesStrategicMerge": [own]}),
        json!({"patches": [{"patch": own}]}),
        json!({"patches": [{"target": target, "patch": "- {op: remove, path: /spec/strategy}"}]}),
        json!({"patchesJson6902": [{"target": target, "path": "ops.json"}]}),
    ] {
        let scratch = Scratch::with(
            "in/prod/Kustomization",
            serde_saphyr::to_string(&patches).unwrap(),
        );
        scratch.write("in/base/pool.yaml", example("azure.yaml"));
        scratch.write("in/shared/own.yaml", own);
        scratch
            .drift("audit in")
            .expect(2)
            .says("nothing to audit")
            .says("in/base/pool.yaml:2")
            .says("-k in/prod");
    }
}

#[cfg(unix)]
#[test]
fn a_rendering_comes_from_kubectl_or_else_from_oc() {
    let scratch = Scratch::with("prod/pool.yaml", example("azure.yaml"));
    let run = |arguments: &str| {
        scratch
            .command(arguments)
            .env("PATH", scratch.path("bin"))
            .run()
    };
    run("audit -k prod").expect(2).says("needs kubectl or oc");

    scratch.script("oc", r#"test "$1" = kustomize && /bin/cat "$2/pool.yaml""#);
    let report = run("audit -k live=prod -o json").expect(1).json();
    let object = &finding(&report, RULE)["object"];
    assert_eq!(
        [&object["cluster"], &object["file"], &object["line"]],
        [&json!("live"), &json!("prod"), &Value::Null]
    );
    run("fix -k prod --in-place --yes").expect(1);
    assert_eq!(scratch.read("prod/pool.yaml"), example("azure.yaml"));
    run("collect -k prod --archive dump.tar.gz").expect(0);

    let quote = format!(
        r#"echo 'error: bad patch [patch: "{}"]' >&2; exit 1"#,
        CANARIES[0]
    );
    scratch.script("kubectl", &quote);
    run("audit -k prod")
        .expect(2)
        .says("prod: `kubectl kustomize` failed: bad patch")
        .keeps_secrets();
}

#[test]
fn prose_is_a_ticket_unless_it_is_documentation() {
    let page = format!("Look:\n\n```yaml\n{}```\n", example("azure.yaml"));
    for name in ["README.txt.MD", "docs/a.rst", "a.py", "a.yaml.j2"] {
        let scratch = Scratch::with(&format!("in/{name}"), &page);
        scratch
            .drift("audit in")
            .expect(2)
            .says(name)
            .says("pass it with -f");
        scratch.drift(&format!("audit in/{name}")).expect(1);
    }
    let scratch = Scratch::with("repo/in/ticket.md", &page);
    scratch.drift("audit repo/in").expect(1);
    scratch.write("repo/.git/HEAD", "ref: refs/heads/main\n");
    scratch
        .drift("audit repo/in")
        .expect(2)
        .says("pass it with -f");
    scratch.write(
        "a.tar",
        tar(&[("r/guide.md", page.as_bytes()), ("r/.git/HEAD", b"x")]),
    );
    scratch
        .drift("audit a.tar")
        .expect(2)
        .says("a.tar!r/guide.md");
}

#[test]
fn only_a_file_that_is_yaml_from_end_to_end_is_edited() {
    let pool = example("azure.yaml");
    for (name, text) in [
        ("README.md", pool.clone()),
        ("ticket.yaml", format!("Here:\n\n```\n{pool}```\nThanks")),
        (
            "terminal.yaml",
            format!("$ kubectl get amp -o yaml\n{pool}"),
        ),
    ] {
        let scratch = Scratch::with(name, &text);
        scratch
            .drift(&format!("fix {name} --in-place --yes"))
            .expect(2);
        assert_eq!(scratch.read(name), text);
    }
}

#[test]
fn exclusions_match_below_the_argument() {
    let pool = example("azure.yaml");
    let scratch = Scratch::with("in/a/b/pool.yaml", &pool);
    scratch.write("in.tar", tar(&[("a/b/pool.yaml", pool.as_bytes())]));
    for argument in ["in", "in.tar"] {
        let audit = |pattern: &str| {
            scratch.drift(&format!(
                "audit {argument} --allow-empty --exclude {pattern}"
            ))
        };
        for pattern in ["b", "a/b/", "*.yaml", "a/*/po?l.[xy]aml", "a/**/pool.yaml"] {
            audit(pattern).expect(0).says("left out 1 file or folder");
        }
        for pattern in ["in*", "a/*.yaml", "b/pool.yaml"] {
            audit(pattern).expect(1);
        }
    }
    scratch
        .drift("audit in --exclude [")
        .expect(2)
        .says("--exclude");
}

#[test]
fn nothing_is_concluded_from_absence_in_a_dump_with_exclusions() {
    let scratch = Scratch::new();
    let folder = "dump/namespaces/openshift-machine-api/machine.openshift.io/machines";
    let healthy = example("openshift.yaml").replace("m6i.4xlarge", "m6i.xlarge");
    for (number, document) in healthy.split("---\n").enumerate() {
        scratch.write(&format!("{folder}/{number}.yaml"), document);
    }
    let status = |arguments: &str| {
        check(&scratch.report(arguments), "cpms/template-drift")["status"].clone()
    };
    assert_eq!(status("audit dump"), "passed");
    assert_eq!(status("audit dump --exclude 3.yaml"), "skipped");
}

#[test]
fn backups_with_two_prefixes_are_two_clusters_and_a_second_copy_is_no_gap() {
    let scratch = Scratch::of("backups/name-with-a-copy-number");
    let [full, delta] = files_under(&scratch.path("input")).try_into().unwrap();
    let copy =
        |from: &std::path::Path, name: &str| scratch.write(name, std::fs::read(from).unwrap());
    copy(&delta, "input/Incr-00000008-00000008-1798171300.gz(2)");
    copy(
        &full,
        "input/case-7_Full-00000000-00000007-1798171000.gz.bak",
    );
    let report = scratch.drift("audit input -o json").expect(1).json();
    assert_eq!(list(&report["clusters"]).len(), 2);
    assert_eq!(
        finding(&report, "cpms/template-drift")["object"]["cluster"],
        "input/case-7"
    );
}

#[test]
fn a_collected_dump_remembers_the_wrapper() {
    let scratch = Scratch::with("a.json", work(pool()));
    scratch.drift("collect a.json --archive a.tgz").expect(0);
    let done = scratch.drift("fix a.tgz --emit out --yes");
    done.expect(1).says("ManifestWork");
    assert!(!scratch.path("out/apply.sh").exists());
}

#[test]
fn a_wrapped_set_whose_type_or_name_is_filled_in_later_is_not_passed_over() {
    let objects: Vec<Value> = serde_saphyr::from_multiple(&example("openshift.yaml")).unwrap();
    let (set, masters) = objects.split_first().unwrap();
    let inner: Value = serde_json::from_str(&work(set.clone())).unwrap();
    let places = [
        (set, "/kind"),
        (set, "/apiVersion"),
        (set, "/metadata/name"),
        (&inner, "/kind"),
    ];
    for (held, pointer) in places {
        let mut held = held.clone();
        *held.pointer_mut(pointer).unwrap() = "${LATER}".into();
        let scratch = Scratch::with("in/work.json", work(held));
        scratch.write("in/masters.json", as_list(masters));
        let report = scratch.report("audit in");
        let drift = check(&report, "cpms/template-drift");
        assert_eq!(drift["status"], "skipped", "{pointer}");
    }
}
