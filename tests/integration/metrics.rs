//! `-o prometheus`, and the alert rules.

use crate::support::*;

const ODD_LABEL: &str = "we\"st\\1";

/// What each command that reports prints.
fn expositions() -> Vec<String> {
    let scratch = Scratch::of("gardener/preflight-no-backup-other-domain");
    scratch.write("a.yaml", example("openshift.yaml"));
    let plan = repository("docs/plan-example");
    for name in ["cluster.yaml", "resize.yaml"] {
        scratch.write(name, std::fs::read(plan.join(name)).unwrap());
    }
    let later = scratch
        .read("cluster.yaml")
        .replace("m5.large", "m6i.large");
    scratch.write("later.yaml", later);
    let commands = [
        &format!("audit -f {ODD_LABEL}=a.yaml -f gone=absent.yaml --since none.json"),
        "preflight --garden input/garden --to az-weu-2",
        "plan -f resize.yaml --against cluster.yaml",
        "diff cluster.yaml later.yaml",
    ];
    let run = |command| scratch.drift(&format!("{command} -o prometheus")).out;
    commands.map(run).into()
}

#[test]
fn gauges_count_findings_and_tell_which_clusters_were_read() {
    let [audit, preflight, plan, _] = &expositions()[..] else {
        panic!("four commands report");
    };
    let wanted = [
        (
            audit,
            r#"findings{cluster="we\"st\\1",rule="cpms/template-drift",severity="error"} 3"#,
        ),
        (
            audit,
            r#"findings{cluster="we\"st\\1",rule="cpms/template-invalid",severity="error"} 0"#,
        ),
        (
            audit,
            r#"new_findings{cluster="we\"st\\1",rule="cpms/template-drift",severity="error"} 3"#,
        ),
        (audit, r#"cluster_read{cluster="we\"st\\1"} 1"#),
        (audit, r#"cluster_read{cluster="gone"} 0"#),
        (audit, "exit_status 2"),
        (
            preflight,
            r#"shoot_verdict{namespace="garden-mail",name="relay",verdict="no-go"} 1"#,
        ),
        (
            plan,
            r#"plan_machines{cluster="files",action="replace",when="now",already="false"} 3"#,
        ),
    ];
    for (text, sample) in wanted {
        assert!(
            text.contains(&format!("\nkubectl_drift_{sample}\n")),
            "{sample}\n{text}"
        );
    }
    // Zero would say that it was checked.
    assert!(!audit.contains(r#"findings{cluster="gone""#));
}

#[test]
#[ignore = "needs promtool"]
fn promtool_takes_the_metrics_of_every_command() {
    for text in expositions() {
        let mut promtool = Scratch::new().program("promtool");
        promtool
            .current_dir(repository(""))
            .args(["check", "metrics"]);
        assert!(text.contains("# TYPE"));
        promtool.feed(text.as_bytes()).expect(0);
    }
}

#[test]
#[ignore = "needs promtool"]
fn the_alerts_fire_when_they_should() {
    let read = |path| std::fs::read(repository(path)).unwrap();
    let scratch = Scratch::with("rules.yaml", read("deploy/monitoring/rules.yaml"));
    scratch.write("alerts.yaml", read("tests/fixtures/alerts.yaml"));
    for arguments in [
        ["check", "rules", "rules.yaml"],
        ["test", "rules", "alerts.yaml"],
    ] {
        scratch
            .program("promtool")
            .args(arguments)
            .run()
            .expect(0)
            .says("SUCCESS");
    }
}
