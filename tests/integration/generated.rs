//! Files of the repository that are made from the program. `DRIFT_UPDATE=1 cargo test generated` makes them anew.

use crate::support::*;

fn assert_current(path: &str, wanted: &str) {
    if std::env::var_os("DRIFT_UPDATE").is_some() {
        std::fs::write(repository(path), wanted).unwrap();
    }
    assert!(
        std::fs::read_to_string(repository(path)).unwrap() == wanted,
        "{path} is stale: run DRIFT_UPDATE=1 cargo test generated"
    );
}

#[test]
fn generated_files_are_current() {
    let files = [
        ("docs/rules.md", "generate rules"),
        ("docs/report.schema.json", "generate schema"),
        ("docs/plan.schema.json", "generate plan-schema"),
        ("docs/diff.schema.json", "generate diff-schema"),
        ("deploy/role.yaml", "generate role"),
        ("deploy/optional/secrets-role.yaml", "generate secrets-role"),
        ("completions/kubectl-drift.bash", "completion bash"),
        ("completions/_kubectl-drift", "completion zsh"),
        ("completions/kubectl-drift.fish", "completion fish"),
        ("completions/kubectl-drift.ps1", "completion powershell"),
        ("completions/kubectl_complete-drift", "completion kubectl"),
        ("completions/oc_complete-drift", "completion oc"),
    ];
    for (path, arguments) in files {
        assert_current(path, &Scratch::new().drift(arguments).expect(0).out);
    }
}

#[test]
fn the_readme_shows_real_output() {
    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let (before, session) = readme.split_once("```console\n$ kubectl drift ").unwrap();
    let (arguments, after) = (
        session.lines().next().unwrap(),
        session.split_once("```\n").unwrap().1,
    );
    let output = Scratch::new()
        .command(arguments)
        .current_dir(repository(""))
        .run()
        .expect(1)
        .out;
    assert_current(
        "README.md",
        &format!("{before}```console\n$ kubectl drift {arguments}\n{output}```\n{after}"),
    );
}

#[test]
fn the_example_shows_a_fault_of_each_product() {
    let report = Scratch::new()
        .command("audit docs/example -o json")
        .current_dir(repository(""))
        .run()
        .expect(1)
        .json();
    for rule in [
        "cpms/template-drift",
        "gardener/zone-annotation-missing",
        "capz/plan-false-drift",
    ] {
        assert_eq!(finding(&report, rule)["severity"], "error");
    }
}

#[test]
fn the_prometheus_operator_gets_the_same_alerts() {
    const HEAD: &str = "\
# Generated from rules.yaml, for the Prometheus Operator.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: kubectl-drift
  namespace: kubectl-drift
spec:
";
    let rules = std::fs::read_to_string(repository("deploy/monitoring/rules.yaml")).unwrap();
    let spec: String = rules.lines().map(|line| format!("  {line}\n")).collect();
    assert_current(
        "deploy/monitoring/prometheusrule.yaml",
        &format!("{HEAD}{spec}"),
    );
}
