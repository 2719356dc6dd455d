//! Exit statuses, the choice of rules, accepted findings, help and completion.

use crate::support::*;

fn with_pool() -> Scratch {
    Scratch::with("a.yaml", example("azure.yaml"))
}

#[test]
fn the_exit_status_follows_the_findings_and_the_evidence() {
    let scratch = with_pool();
    scratch.write(
        "quiet.yaml",
        example("azure.yaml").replace("maxUnavailable: 1", "maxUnavailable: 0"),
    );
    scratch.write(
        "empty.yaml",
        "apiVersion: v1\nkind: Node\nmetadata: {name: n}\n",
    );
    let expectations = [
        ("quiet.yaml", 1),
        ("quiet.yaml --fail-on error", 0),
        ("a.yaml --fail-on error", 1),
        ("a.yaml --fail-on never", 0),
        ("a.yaml --fail-on never --strict", 2),
        ("a.yaml --skip capz/plan-false-drift", 0),
        ("a.yaml --rule cpms", 0),
        ("a.yaml -n other", 2),
        ("a.yaml -n demo -R", 1),
        ("a.yaml absent.yaml", 2),
        ("a.yaml -o name", 2),
        ("a.yaml --report json=a.yaml", 2),
        ("empty.yaml", 2),
        ("empty.yaml --allow-empty", 0),
    ];
    for (arguments, status) in expectations {
        assert_eq!(
            scratch.drift(&format!("audit {arguments}")).status,
            status,
            "{arguments}"
        );
    }
}

#[test]
fn a_baseline_accepts_the_same_finding_but_not_a_graver_or_wider_one() {
    let scratch = Scratch::with(
        "a.yaml",
        example("openshift.yaml").replace(
            "state: Active",
            "state: Active\n  strategy: {type: OnDelete}",
        ),
    );
    scratch
        .drift("audit a.yaml --report json=known.json")
        .expect(1);
    scratch
        .drift("audit a.yaml --baseline known.json")
        .expect(0)
        .says("3 findings accepted");
    scratch
        .drift("fix a.yaml --baseline known.json --in-place --yes")
        .expect(0)
        .says("Nothing to do");
    scratch.write("graver.yaml", example("openshift.yaml"));
    scratch.write(
        "wider.yaml",
        scratch
            .read("a.yaml")
            .replace("m6i.4xlarge", "m6i.4xlarge\n      keyName: k"),
    );
    scratch
        .drift("audit graver.yaml --baseline known.json")
        .expect(1);
    scratch
        .drift("audit wider.yaml --baseline known.json")
        .expect(1);
    scratch
        .drift("audit a.yaml --baseline a.yaml")
        .expect(2)
        .says("not a JSON report");
}

#[test]
fn an_annotation_accepts_the_rules_that_it_names_if_it_gives_a_reason() {
    let annotated = |value: &str| {
        example("azure.yaml").replace(
            "namespace: demo",
            &format!("annotations: {{kubectl-drift/ignore: '{value}'}}"),
        )
    };
    let report = Scratch::with(
        "a",
        annotated("capz/model-drift, capz/plan-false-drift: see: ticket 7"),
    )
    .drift("audit a -o json")
    .expect(0)
    .json();
    assert_eq!(report["accepted"][0]["reason"], "see: ticket 7");
    Scratch::with("a", annotated("capz/model-drift: other"))
        .drift("audit a")
        .expect(1);
    Scratch::with("a", annotated("capz/plan-false-drift"))
        .drift("audit a")
        .expect(1)
        .says("gives no reason");
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    with_pool()
        .drift("audit a.yaml --rule cpms/template-drfit")
        .expect(2)
        .says("Did you mean cpms/template-drift?");
    with_pool()
        .drift("explain zone-anotation-missing")
        .expect(2)
        .says("Did you mean gardener/zone-annotation-missing?");
    with_pool()
        .drift("fix a.yaml --strategy stop-chrun")
        .expect(2)
        .says("Did you mean stop-churn?");
}

#[test]
fn version_a_bare_path_and_the_end_of_an_id_work() {
    let scratch = with_pool();
    let same = [
        ("version", "--version"),
        ("a.yaml", "audit a.yaml"),
        ("-o json -f a.yaml", "audit a.yaml -o json"),
        ("absent.tar.gz", "audit absent.tar.gz"),
        ("explain template-drift", "explain cpms/template-drift"),
        (
            "explain annotation-wrong",
            "explain gardener/zone-annotation-wrong",
        ),
    ];
    for (short, long) in same {
        let (short, long) = (scratch.drift(short), scratch.drift(long));
        assert!(!long.out.is_empty());
        assert_eq!((short.status, short.out), (long.status, long.out));
    }
    scratch
        .drift("audti a.yaml")
        .expect(2)
        .says("similar subcommand");
    scratch
        .drift("explain false-drift")
        .expect(2)
        .says("capz/plan-false-drift, capz/image-false-drift");
}

#[test]
fn each_commands_help_has_examples() {
    for command in [
        "audit",
        "preflight",
        "fix",
        "collect",
        "explain",
        "completion",
    ] {
        let help = Scratch::new()
            .drift(&format!("{command} --help"))
            .expect(0)
            .says(&format!("Usage: kubectl drift {command}"))
            .says("Examples:");
        assert_eq!(
            help.out.contains("Connection (as in kubectl):"),
            !matches!(command, "explain" | "completion")
        );
    }
}

#[test]
fn a_bare_command_in_an_install_directory_hints_at_the_files() {
    let scratch = Scratch::of("mapi/clean");
    scratch
        .command("audit")
        .current_dir(scratch.path("input"))
        .run()
        .expect(2)
        .says("-f .");
}

#[test]
fn a_closed_pipe_keeps_the_audits_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let scratch = with_pool();
    let output = scratch
        .command("audit a.yaml")
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[test]
fn a_baseline_fits_the_same_dump_at_another_path() {
    let scratch = Scratch::of("inputs/inspect-directory");
    scratch
        .drift("audit input --report json=known.json")
        .expect(1);
    std::fs::rename(scratch.path("input"), scratch.path("next")).unwrap();
    scratch.drift("audit next --baseline known.json").expect(0);
    scratch
        .drift("audit -f other=next --baseline known.json")
        .expect(1);
}

#[test]
fn an_input_below_a_directory_is_not_overwritten() {
    let scratch = with_pool();
    scratch
        .drift("collect . --archive a.yaml")
        .expect(2)
        .says("is an input");
    scratch
        .drift("audit . --report json=a.yaml")
        .expect(2)
        .says("is an input");
    assert_eq!(scratch.read("a.yaml"), example("azure.yaml"));
}
