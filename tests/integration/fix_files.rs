//! `fix` on files: what it needs before it writes, and what it leaves alone.

#[cfg(unix)]
mod writes;

use crate::support::*;

const FIX: &str = "fix a.yaml --in-place --yes";

#[test]
fn nothing_is_written_without_a_destination_and_consent() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    scratch.drift("fix a.yaml --yes").expect(1).says("Dry run");
    scratch
        .drift("fix a.yaml --in-place --yes --dry-run")
        .expect(1)
        .says("maxUnavailable 1 0");
    scratch
        .drift("fix a.yaml --in-place")
        .expect(2)
        .says("no terminal");
    scratch.drift("fix a.yaml --emit out").expect(2);
    scratch
        .drift("fix a.yaml --in-place --yes --strategy record-zone")
        .expect(1)
        .says("Nothing to do");
    assert_eq!(scratch.read("a.yaml"), example("azure.yaml"));
    assert!(!scratch.path("out").exists());
}

#[test]
fn a_disruptive_fix_and_one_that_assumes_need_their_flags() {
    let scratch = Scratch::of("capz/flexible-rollout-stalls");
    scratch
        .drift("fix input --in-place --yes")
        .expect(1)
        .says("only with --allow-disruptive");
    scratch.write("dump.gz", gzip(example("openshift.yaml").as_bytes()));
    scratch
        .drift("fix dump.gz --emit out --yes")
        .expect(1)
        .says("only with --strategy adopt-machines");
    scratch
        .drift("fix dump.gz --in-place --yes --strategy adopt-machines")
        .expect(2)
        .says("is never changed");
    scratch
        .drift("fix dump.gz --emit out --yes --strategy adopt-machines")
        .expect(1)
        .says("apply.sh");
    scratch
        .drift("fix dump.gz --emit out --yes --strategy adopt-machines")
        .expect(2)
        .says("already holds a script");
}

#[test]
fn only_the_value_changes_however_the_file_was_saved() {
    let old = format!("# caf\u{e9}\n{}", example("azure.yaml"));
    let new = old.replace("maxUnavailable: 1", "maxUnavailable: 0");
    let saves: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for save in saves {
        let scratch = Scratch::with("a.yaml", save(&old));
        scratch
            .drift(FIX)
            .says("Applied 1")
            .says("To reverse the changes");
        assert_eq!(std::fs::read(scratch.path("a.yaml")).unwrap(), save(&new));
    }
}

#[test]
fn equal_copies_stay_equal_and_a_shared_anchor_is_refused() {
    let scratch = Scratch::with("a.yaml", example("gardener.yaml"));
    scratch.write("b.yaml", example("gardener.yaml"));
    scratch.drift("fix . --in-place --yes").expect(0);
    assert_eq!(scratch.read("a.yaml"), scratch.read("b.yaml"));

    let shared = example("azure.yaml").replace("rollingUpdate: {", "rollingUpdate: &shared {")
        + "  other: *shared\n";
    scratch.write("a.yaml", &shared);
    scratch.drift(FIX).expect(2).says("anchor");
    assert_eq!(scratch.read("a.yaml"), shared);
}

#[test]
fn a_fix_is_withheld_if_a_master_could_not_be_read() {
    let scratch = Scratch::with("a.yaml", example("openshift.yaml"));
    scratch.write(
        "b.yaml",
        "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata: {\n",
    );
    scratch
        .drift("fix . --in-place --yes")
        .expect(2)
        .says("audit again with every master");
    assert_eq!(scratch.read("a.yaml"), example("openshift.yaml"));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::with("real/pool.yaml", example("azure.yaml"));
    std::fs::set_permissions(
        scratch.path("real/pool.yaml"),
        std::fs::Permissions::from_mode(0o640),
    )
    .unwrap();
    symlink("real/pool.yaml", scratch.path("a.yaml")).unwrap();
    scratch.drift(FIX).says("Applied 1");
    assert!(
        scratch.path("a.yaml").is_symlink()
            && scratch.read("real/pool.yaml").contains("maxUnavailable: 0")
    );
    assert_eq!(
        scratch
            .path("real/pool.yaml")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[cfg(unix)]
#[test]
fn if_one_file_cannot_be_staged_none_is_changed() {
    let scratch = Scratch::of("mapi/master-edit-ignored");
    let contents = || {
        files_under(&scratch.path("input"))
            .into_iter()
            .map(|file| std::fs::read(file).unwrap())
            .collect::<Vec<_>>()
    };
    let before = contents();
    // The set's file is the last to be staged, and the only one over this limit, which acts like a full disk.
    scratch
        .program("sh")
        .args([
            "-c",
            "trap '' XFSZ; ulimit -f 4; kubectl-drift fix input --rule mapi --in-place --yes",
        ])
        .run()
        .expect(2)
        .says("cannot be written");
    assert!(contents() == before);
    std::fs::hard_link(
        scratch
            .path("input/openshift/99_openshift-machine-api_master-control-plane-machine-set.yaml"),
        scratch.path("link"),
    )
    .unwrap();
    scratch
        .drift("fix input --rule mapi --in-place --yes")
        .expect(2)
        .says("hard links")
        .says("0 of 4 patches landed");
    assert!(contents() == before);
}

#[cfg(unix)]
#[test]
fn the_script_takes_any_name_as_a_name_and_demands_a_context() {
    let name = "-x $(touch pwned)'; `touch pwned`\n# \"";
    let scratch = Scratch::with("a.json", mock::pool(name).to_string());
    scratch.drift("fix a.json --emit out --yes").expect(1);
    scratch.script("kubectl", r#"printf '%s\0' "$@" >> calls"#);
    assert_ne!(
        scratch
            .program("sh")
            .arg("out/apply.sh")
            .run()
            .says("name the kubeconfig context")
            .status,
        0
    );
    scratch
        .program("sh")
        .args(["out/apply.sh", "prod"])
        .run()
        .expect(0);
    assert_eq!(
        scratch
            .read("calls")
            .split('\0')
            .filter(|word| word.ends_with(&format!("/{name}")))
            .count(),
        2
    );
    assert!(!scratch.path("pwned").exists());
}
