use crate::cases::CASES;
use crate::support::*;
use rayon::prelude::*;
use serde_json::Value;

fn outcome(report: &Value) -> [&Value; 4] {
    ["findings", "checks", "shoots", "problems"].map(|part| &report[part])
}

#[test]
fn a_dumps_audit_equals_that_of_its_source_and_it_holds_no_secret() {
    let cases: Vec<_> = CASES
        .iter()
        .filter(|case| {
            !case.done.out.contains("install-directory")
                && !case.done.err.contains("nothing to audit")
                && !case.arguments().contains("--baseline")
                && !case.arguments().starts_with("diff")
                && list(&case.report["clusters"])
                    .iter()
                    .any(|cluster| cluster["objects"] != 0)
        })
        .collect();
    assert!(cases.len() > 100);
    cases.par_iter().for_each(|case| {
        let (scratch, arguments) = (Scratch::of(&case.name), case.arguments());
        let (command, inputs) = arguments.split_once(' ').unwrap();
        scratch
            .drift(&format!(
                "collect --archive dump.tar.gz {}",
                inputs.replace("--rule mapi", "")
            ))
            .says("Wrote");
        let choices = inputs.split(" --").filter(|flag| {
            ["to ", "shoot ", "rule "]
                .iter()
                .any(|name| flag.starts_with(name))
        });
        let report = scratch.report(
            &choices.fold(format!("{command} dump.tar.gz"), |words, flag| {
                format!("{words} --{flag}")
            }),
        );
        for (own, wanted) in outcome(&report).into_iter().zip(outcome(&case.report)) {
            let mut pairs = list(own).iter().zip(list(wanted));
            assert_eq!(
                pairs.find(|(own, wanted)| own != wanted),
                None,
                "{}",
                case.name
            );
            assert_eq!(list(own).len(), list(wanted).len(), "{}", case.name);
        }
        let dump = String::from_utf8_lossy(&gunzip(&scratch.path("dump.tar.gz"))).into_owned();
        assert!(
            !CANARIES.iter().any(|canary| dump.contains(canary)),
            "{}",
            case.name
        );
    });
}

#[test]
fn whatever_may_hold_a_secret_is_left_out_and_recorded() {
    let scratch = Scratch::with(
        "a.yaml",
        std::fs::read_to_string(repository("tests/fixtures/secrets.yaml")).unwrap(),
    );
    scratch
        .drift("collect a.yaml --archive dump.tar.gz")
        .expect(0)
        .says("7 objects");
    let dump = String::from_utf8_lossy(&gunzip(&scratch.path("dump.tar.gz"))).into_owned();
    assert!(!dump.contains(CANARIES[0]));
    assert!(
        [
            "10.250.0.0/19",
            "v1.50.0",
            "spec.template.spec.containers[0].env",
            "spec.gardener[0].data.state"
        ]
        .iter()
        .all(|kept| dump.contains(kept)),
        "{dump}"
    );
}

#[test]
fn an_install_directory_is_refused() {
    let scratch = Scratch::of("mapi/clean");
    scratch
        .drift("collect input --archive dump.tar.gz")
        .expect(2)
        .says("install directory");
    assert!(!scratch.path("dump.tar.gz").exists());
}

/// These fixtures were written by the first release. They are never made anew.
#[test]
fn a_version_1_dump_and_baseline_still_open() {
    let scratch = Scratch::new();
    for name in ["dump-v1.tar.gz", "baseline-v1.json"] {
        std::fs::copy(repository("tests/fixtures").join(name), scratch.path(name)).unwrap();
    }
    let baseline: Value = serde_json::from_str(&scratch.read("baseline-v1.json")).unwrap();
    let report = scratch
        .drift("audit dump-v1.tar.gz --baseline baseline-v1.json -o json")
        .expect(0)
        .json();
    assert_eq!(
        (
            list(&report["accepted"]).len(),
            list(&report["findings"]).len()
        ),
        (list(&baseline["findings"]).len(), 0)
    );
    assert!(list(&report["accepted"]).len() > 3);
}

#[test]
fn a_dump_that_is_too_new_or_lacks_a_file_is_a_problem() {
    let scratch = Scratch::new();
    tar::Archive::new(&gunzip(&repository("tests/fixtures/dump-v1.tar.gz"))[..])
        .unpack(scratch.path(""))
        .unwrap();
    std::fs::remove_file(
        scratch.path("kubectl-drift-dump/cluster-1/machines.machine.openshift.io.yaml"),
    )
    .unwrap();
    scratch
        .drift("audit .")
        .expect(2)
        .says("lacks some of the machines");
    scratch.edit(
        "kubectl-drift-dump/kubectl-drift-manifest.json",
        "\"formatVersion\": 1",
        "\"formatVersion\": 99",
    );
    scratch
        .drift("audit .")
        .expect(2)
        .says("needs a newer kubectl-drift");
}
