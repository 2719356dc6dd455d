//! What baselines and dumps may be taken to show.

use crate::control_plane::Plane;
use crate::support::*;
use serde_json::{Value, json};

const INVALID: &str = "cpms/template-invalid";

fn with_baseline_of(plane: &Plane) -> Scratch {
    let scratch = plane.scratch();
    scratch
        .drift(&format!("audit input --rule {INVALID} --report json=known"))
        .expect(1);
    scratch
}

fn status_against_baseline(scratch: &Scratch, plane: &Plane) -> i32 {
    scratch.write("input/cluster.json", as_list(&plane.0));
    let arguments = format!("audit input --rule {INVALID} --baseline known");
    scratch.drift(&arguments).status
}

fn without_a_disk_size() -> Plane {
    let mut plane = Plane::healthy();
    plane.template()["osDisk"]["diskSizeGB"] = 0.into();
    plane
}

#[test]
fn a_baseline_accepts_only_the_causes_that_it_has() {
    let scratch = with_baseline_of(&without_a_disk_size());
    assert_eq!(status_against_baseline(&scratch, &without_a_disk_size()), 0);
    let mut undecodable = Plane::healthy();
    undecodable.template()["osDisk"] = "large".into();
    assert_eq!(status_against_baseline(&scratch, &undecodable), 1);
}

#[test]
fn a_baseline_does_not_accept_the_namesake_in_another_cluster() {
    let scratch = with_baseline_of(&without_a_disk_size());
    let mut other = without_a_disk_size();
    other.set()["metadata"]["uid"] = "another".into();
    assert_eq!(status_against_baseline(&scratch, &other), 1);
}

#[test]
fn a_renewed_baseline_keeps_the_entries_of_a_cluster_that_could_not_be_read() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    scratch.write("b.yaml", example("openshift.yaml"));
    let fleet = "audit -f a=a.yaml -f b=b.yaml";
    let renew = format!("{fleet} --baseline known --report json=known");
    scratch
        .drift(&format!("{fleet} --report json=known"))
        .expect(1);

    std::fs::rename(scratch.path("b.yaml"), scratch.path("away")).unwrap();
    scratch.drift(&renew).expect(2);
    std::fs::rename(scratch.path("away"), scratch.path("b.yaml")).unwrap();
    scratch.drift(&renew).expect(0);
}

const MANIFEST: &str = "kubectl-drift-dump/kubectl-drift-manifest.json";

/// Collects `input`, and unpacks the dump under `dump`.
fn collected(scratch: &Scratch) -> Value {
    scratch.drift("collect input --archive dump.tgz").expect(0);
    tar::Archive::new(&gunzip(&scratch.path("dump.tgz"))[..])
        .unpack(scratch.path("dump"))
        .unwrap();
    serde_json::from_str(&scratch.read(&format!("dump/{MANIFEST}"))).unwrap()
}

#[test]
fn a_kind_that_files_only_imply_is_not_listed_in_a_dump_of_either_version() {
    let scratch = Scratch::of("evidence/one-master-of-three-matches");
    let mut manifest = collected(&scratch);
    let drift =
        |scratch: &Scratch| check(&scratch.report("audit dump"), "cpms/template-drift").clone();
    let machines = &mut manifest["clusters"][0]["kinds"]["machines.machine.openshift.io"];
    assert_eq!(machines["state"], "implied");
    assert_eq!(drift(&scratch)["status"], "skipped");

    *machines = json!({"state": "complete"});
    manifest["formatVersion"] = 1.into();
    scratch.write(&format!("dump/{MANIFEST}"), manifest.to_string());
    assert_eq!(drift(&scratch)["status"], "skipped");
}

#[test]
fn what_a_released_dump_stripped_is_unknown_and_what_it_cut_down_is_read() {
    let dump = std::fs::read(repository("tests/fixtures/dump-v1.tar.gz")).unwrap();
    let report = Scratch::with("dump", dump).report("audit dump");
    let lacking = check(&report, "gardener/maintenance-rolls-nodes");
    assert_eq!(lacking["status"], "skipped");
    assert!(text(&lacking["reason"]).contains("collect"), "{lacking}");
    for reads_what_was_cut in ["gardener/zone-state-mismatch", "capz/plan-false-drift"] {
        let status = text(&check(&report, reads_what_was_cut)["status"]);
        assert!(
            ["passed", "failed"].contains(&status),
            "{reads_what_was_cut}: {status}"
        );
    }
}

#[test]
fn a_machine_of_an_odd_shape_is_named_and_not_dropped() {
    let mut plane = Plane::of("mapi/live-edit-ignored");
    plane.0.retain(|object| {
        object["kind"] != "Machine" || text(&object["metadata"]["name"]).ends_with("master-0")
    });
    let name = text(&plane.master(0)["metadata"]["name"]).to_owned();
    plane.spec(0)["instanceType"] = json!(["m6i.xlarge"]);
    let report = plane.scratch().report("audit input");
    let mismatch = check(&report, "mapi/instance-mismatch");
    assert_eq!(mismatch["status"], "skipped");
    assert!(text(&mismatch["reason"]).contains(&name), "{mismatch}");
}
