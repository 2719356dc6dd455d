//! The plugin as kubectl, the shells and krew see it.

use super::server::kubectl;
use crate::support::*;
use serde_json::{Value, json};

fn with_contexts() -> Scratch {
    Scratch::with(
        "kubeconfig",
        mock::kubeconfig(&["prod-eu", "staging"].map(|name| (name, json!({}), json!({})))),
    )
}

#[test]
#[ignore = "needs kubectl"]
fn kubectl_completes_through_the_shim() {
    let scratch = with_contexts();
    scratch.script(
        "kubectl_complete-drift",
        &format!(
            "exec '{}' \"$@\"",
            repository("completions/kubectl_complete-drift").display()
        ),
    );
    let expectations = [
        ("pre", "preflight"),
        ("audit --base", "--baseline"),
        ("audit --rule cpms/templ", "cpms/template-drift"),
        ("audit --skip=capz/model", "capz/model-drift"),
        ("explain gardener/zone-s", "gardener/zone-state-mismatch"),
        ("fix --strategy hold", "hold-rollout"),
        ("audit -o sa", "sarif"),
        ("audit --report ht", "html="),
        ("audit --context pr", "prod-eu"),
        ("preflight --garden st", "staging"),
    ];
    for (typed, wanted) in expectations {
        let out = kubectl(&scratch, &format!("__complete drift {typed}"))
            .run()
            .expect(0)
            .out;
        assert_eq!(
            out.split(['\t', '\n']).next(),
            Some(wanted),
            "{typed}: {out}"
        );
    }
}

#[test]
#[ignore = "needs bash, zsh and fish"]
fn the_shells_load_their_scripts() {
    let scratch = with_contexts();
    let run = |shell: &str, script: &str| {
        scratch
            .program(shell)
            .args(["-c", script])
            .env("DIR", repository("completions"))
            .run()
            .expect(0)
    };
    run(
        "fish",
        "source $DIR/kubectl-drift.fish; complete -C 'kubectl-drift audit --context pr'",
    )
    .says("prod-eu");
    let bash = r#"source "$DIR/kubectl-drift.bash"; COMP_WORDS=(kubectl-drift fix --strategy hold) COMP_CWORD=3 COMP_TYPE=9
        $(complete -p kubectl-drift | sed 's/.* -F \([^ ]*\).*/\1/') kubectl-drift hold --strategy; echo "${COMPREPLY[@]}""#;
    run("bash", bash).says("hold-rollout");
    run(
        "zsh",
        "autoload compinit; compinit -u; source $DIR/_kubectl-drift; echo $_comps[kubectl-drift]",
    )
    .says("kubectl_drift");
}

#[test]
#[ignore = "needs kubectl"]
fn the_krew_archive_runs_when_unpacked_as_the_manifest_directs() {
    let scratch = Scratch::new();
    scratch
        .program("sh")
        .arg(repository("krew/package.sh"))
        .args([
            "--binary",
            BINARY,
            "--base-url",
            "https://example.com/v",
            "dist",
        ])
        .run()
        .expect(0);
    let manifest: Value = serde_saphyr::from_str(&scratch.read("dist/drift.yaml")).unwrap();
    assert_eq!(
        manifest["spec"]["version"],
        concat!("v", env!("CARGO_PKG_VERSION"))
    );
    let [platform] = list(&manifest["spec"]["platforms"]) else {
        panic!("only this machine's archive was built")
    };
    let archive = scratch.path("dist").join(
        text(&platform["uri"])
            .strip_prefix("https://example.com/v/")
            .unwrap(),
    );
    let digest = aws_lc_rs::digest::digest(
        &aws_lc_rs::digest::SHA256,
        &std::fs::read(&archive).unwrap(),
    );
    assert_eq!(
        platform["sha256"],
        digest
            .as_ref()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    );

    tar::Archive::new(&gunzip(&archive)[..])
        .unpack(scratch.path("store"))
        .unwrap();
    assert!(scratch.path("store/LICENSE").is_file());
    std::fs::create_dir(scratch.path("bin")).unwrap();
    std::os::unix::fs::symlink(
        scratch
            .path("store")
            .join(text(&platform["bin"]))
            .canonicalize()
            .unwrap(),
        scratch.path("bin/kubectl-drift"),
    )
    .unwrap();
    kubectl(&scratch, "drift audit")
        .arg(repository("docs/example"))
        .run()
        .expect(1)
        .says("cpms/template-drift");

    let template: Value =
        serde_saphyr::from_str(&std::fs::read_to_string(repository("krew/drift.yaml")).unwrap())
            .unwrap();
    let selectors: std::collections::BTreeSet<String> = list(&template["spec"]["platforms"])
        .iter()
        .map(|platform| platform["selector"].to_string())
        .collect();
    assert_eq!(selectors.len(), 6);
}
