//! Whatever happens while a file or a cluster is written, nothing is lost and nothing goes unsaid.

use crate::support::mock::{self, Mock, Reply};
use crate::support::terminal::Terminal;
use crate::support::*;
use serde_json::{Value, json};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};

const FIX: &str = "kubectl-drift fix a.yaml --in-place --yes";
/// A limit on the size of files acts like a full disk.
const NO_ROOM: &str = "trap '' XFSZ; ulimit -f 1;";

fn shell(scratch: &Scratch, script: &str) -> Done {
    scratch.program("sh").args(["-c", script]).run()
}

fn pools(count: usize) -> String {
    let pools: Vec<Value> = (0..count)
        .map(|number| mock::pool(&format!("pool-{number:03}")))
        .collect();
    as_list(&pools)
}

fn names_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    let files = files_under(&scratch.path(folder));
    files
        .iter()
        .map(|file| file.file_name().unwrap().to_string_lossy().into())
        .collect()
}

#[test]
fn a_report_never_overwrites_an_input_or_a_kubeconfig() {
    let scratch = Scratch::of("capz/gallery-plan-azure-agrees");
    scratch.write("input/shoot.yaml", example("gardener.yaml"));
    scratch.write(
        "input/other.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n",
    );
    std::fs::hard_link(scratch.path("input/pools.yaml"), scratch.path("link")).unwrap();
    let mock = Mock::start(|_| Reply::Usual);
    scratch.write("kubeconfig", mock.scratch(json!({})).read("kubeconfig"));
    scratch.write("named", scratch.read("kubeconfig"));
    for (command, target) in [
        ("audit input --report json=", "input/vmss-show.json"),
        ("collect input --archive ", "input/vmss-show.json"),
        ("audit input --rule capz --report json=", "input/shoot.yaml"),
        ("audit input --report json=", "input/other.yaml"),
        ("audit input --report json=", "link"),
        (
            "audit - <input/pools.yaml --report json=",
            "input/pools.yaml",
        ),
        ("audit --report json=", "kubeconfig"),
        ("audit --kubeconfig named --report json=", "named"),
        (
            "preflight --garden kubeconfig:named --report json=",
            "named",
        ),
    ] {
        let before = scratch.read(target);
        shell(&scratch, &format!("kubectl-drift {command}{target}"))
            .expect(2)
            .says("is not overwritten");
        assert_eq!(scratch.read(target), before, "{command}{target}");
    }
    for _ in 0..2 {
        let done = scratch.drift("audit input --report json=input/report.json --fail-on never");
        done.expect(0);
    }
}

#[test]
fn a_full_disk_leaves_the_baseline_whole() {
    let scratch = Scratch::with("a.yaml", example("openshift.yaml"));
    scratch
        .drift("audit a.yaml --report json=out/known.json")
        .expect(2)
        .says("out/known.json cannot be written");
    scratch.write("out/known.json", scratch.drift("audit a.yaml -o json").out);
    let before = scratch.read("out/known.json");
    let renew = "kubectl-drift audit a.yaml --baseline out/known.json --report json=out/known.json";
    shell(&scratch, &format!("{NO_ROOM} {renew}"))
        .expect(2)
        .says("cannot be written");
    assert_eq!(scratch.read("out/known.json"), before);
    assert_eq!(names_in(&scratch, "out"), ["known.json"]);
    shell(&scratch, renew).expect(0);
    assert_eq!(
        list(&serde_json::from_str::<Value>(&scratch.read("out/known.json")).unwrap()["accepted"])
            .len(),
        3
    );
    shell(
        &scratch,
        "kubectl-drift audit a.yaml --report json=/dev/stderr",
    )
    .says("\"schemaVersion\": 1");
}

#[test]
fn a_full_disk_leaves_no_script_and_the_same_command_works_later() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    let emit = "kubectl-drift fix a.yaml --yes --emit out";
    shell(&scratch, &format!("{NO_ROOM} {emit}"))
        .expect(2)
        .says(".sh cannot be written");
    assert_eq!(names_in(&scratch, "out"), [""; 0]);
    shell(&scratch, emit).expect(1).says("Wrote out/apply.sh");
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_first_patch() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    let done = scratch
        .drift("fix a.yaml --yes --emit a.yaml/out")
        .expect(2)
        .says("cannot be written");
    assert_eq!(done.out, "");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_is_lost_stops_the_run_and_a_closed_pipe_does_not() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    shell(&scratch, &format!("{FIX} >/dev/full"))
        .expect(2)
        .says("standard output cannot be written");
    assert_eq!(scratch.read("a.yaml"), example("azure.yaml"));

    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let done = scratch
        .command("fix a.yaml --in-place --yes")
        .stdout(closed)
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&done.stderr), "");
    assert!(scratch.read("a.yaml").contains("maxUnavailable: 0"));
}

#[test]
fn nothing_is_asked_about_a_patch_that_could_not_be_shown() {
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    let mut shell = scratch.program("sh");
    // The pipe's reader has gone before the program starts.
    let script = "mkfifo gone; { read line <gone; kubectl-drift fix a.yaml --in-place </dev/tty; } | { exec <&-; echo >gone; }";
    shell.args(["-c", script]);
    let (_, shown) = Terminal::start(shell).finish();
    assert!(!shown.contains("Apply to"), "{shown}");
    assert_eq!(scratch.read("a.yaml"), example("azure.yaml"));
}

#[test]
fn a_run_that_waited_for_the_lock_does_not_overwrite_the_others_edit() {
    let scratch = Scratch::with("in/a.yaml", example("azure.yaml"));
    let held = std::fs::File::open(scratch.path("in/a.yaml")).unwrap();
    held.lock().unwrap();
    let mut fix = scratch.command("fix in --in-place --yes");
    let waiting = fix.stdout(Stdio::piped()).spawn().unwrap();
    wait_until(|| scratch.path(".local/state/kubectl-drift").exists());
    let edited = example("azure.yaml") + "# the other run's edit\n";
    scratch.write("new", &edited);
    std::fs::rename(scratch.path("new"), scratch.path("in/a.yaml")).unwrap();
    drop(held);
    let done = waiting.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&done.stdout).contains("has changed since"));
    assert_eq!(
        (done.status.code(), scratch.read("in/a.yaml")),
        (Some(2), edited)
    );
}

fn wait_until(holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never came to that");
}

fn signal(name: &str, process: u32) {
    let kill = format!("kill -s {name} {process}");
    Command::new("sh").args(["-c", &kill]).run().expect(0);
}

#[test]
fn a_signal_lets_the_step_on_files_finish_and_be_told() {
    for name in ["INT", "TERM", "HUP"] {
        let scratch = Scratch::of("mapi/master-edit-ignored");
        let last = "input/openshift/99_openshift-machine-api_master-control-plane-machine-set.yaml";
        let held = std::fs::File::open(scratch.path(last)).unwrap();
        held.lock().unwrap();
        let mut fix = scratch.command("fix input --rule mapi --in-place --yes");
        let running = fix.stdout(Stdio::piped()).spawn().unwrap();
        wait_until(|| scratch.path(".local/state/kubectl-drift").exists());
        signal(name, running.id());
        // Time for the signal to arrive while the last file is still held.
        std::thread::sleep(std::time::Duration::from_millis(300));
        drop(held);
        let done = running.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&done.stdout);
        assert_eq!(
            (done.status.code(), said.matches("Patched").count()),
            (Some(130), 4),
            "{said}"
        );
        assert!(said.contains("undo.sh"), "{said}");
        assert!(
            !names_in(&scratch, "input")
                .iter()
                .any(|name| name.ends_with(".tmp"))
        );
    }
}

#[test]
fn a_second_signal_stops_the_waiting_and_still_gives_the_way_back() {
    let (arrived, has_arrived) = mpsc::channel();
    let (release, released) = mpsc::channel::<()>();
    let released = Arc::new(Mutex::new(released));
    let mock = Mock::start(move |request| {
        if !request.line.starts_with("PATCH") {
            return Reply::Usual;
        }
        if !request.line.contains("dryRun") {
            arrived.send(()).unwrap();
            let _ = released.lock().unwrap().recv();
        }
        let mut patched = mock::pool("workers");
        patched["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"] = 0.into();
        Reply::Json(200, patched)
    });
    let scratch = mock.scratch(json!({}));
    let mut running = scratch
        .command("fix --yes")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    has_arrived.recv().unwrap();
    while running.try_wait().unwrap().is_none() {
        signal("INT", running.id());
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    drop(release);
    let done = running.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&done.stdout);
    assert_eq!(done.status.code(), Some(130));
    assert!(
        said.contains("confirmed") && said.contains("undo.sh"),
        "{said}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_acl_and_other_attributes_stay() {
    const ACL: &str = "system.posix_acl_access";
    // The owner and the user 1234 may read and write, and the group may do nothing.
    let entries: [(u16, u16, u32); 5] = [
        (1, 6, !0),
        (2, 6, 1234),
        (4, 0, !0),
        (16, 6, !0),
        (32, 0, !0),
    ];
    let mut acl = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        acl.extend(
            [
                &tag.to_le_bytes()[..],
                &rights.to_le_bytes(),
                &id.to_le_bytes(),
            ]
            .concat(),
        );
    }
    let scratch = Scratch::with("a.yaml", example("azure.yaml"));
    let attributes = [(ACL, acl), ("user.reviewed", b"yes".to_vec())];
    for (name, value) in &attributes {
        xattr::set(scratch.path("a.yaml"), name, value).unwrap();
    }
    shell(&scratch, FIX).says("Applied 1");
    for (name, value) in attributes {
        assert_eq!(
            xattr::get(scratch.path("a.yaml"), name).unwrap(),
            Some(value)
        );
    }
}

#[test]
fn a_script_holds_nothing_that_takes_effect_on_a_terminal() {
    let name = "a\u{1b}[2Jb\u{202e}c";
    let scratch = Scratch::with("a.json", mock::pool(name).to_string());
    scratch.drift("fix a.json --emit out --yes").expect(1);
    for file in files_under(&scratch.path("out")) {
        assert!(
            !std::fs::read_to_string(file)
                .unwrap()
                .contains(['\u{1b}', '\u{202e}'])
        );
    }
    scratch.script("kubectl", r#"printf '%s\n' "$@" >> calls"#);
    shell(&scratch, "sh out/apply.sh prod").expect(0);
    assert!(scratch.read("calls").contains(&format!("/{name}\n")));
}

#[test]
fn a_script_reaches_the_cluster_as_the_same_user_unless_it_is_given_a_context() {
    let mock = Mock::start(|_| Reply::Usual);
    let scratch = mock.scratch(json!({}));
    scratch.write("my config", scratch.read("kubeconfig"));
    let flags = format!(
        "--kubeconfig 'my config' --as ops --as-group a --as-group b --token {}",
        CANARIES[0]
    );
    let fix = format!("kubectl-drift fix --yes --emit out {flags}");
    shell(&scratch, &fix)
        .keeps_secrets()
        .says("never written down");
    scratch.script("kubectl", r#"printf '%s\n' "$@" >> calls"#);
    for script in ["apply", "undo"] {
        assert!(
            !scratch
                .read(&format!("out/{script}.sh"))
                .contains(CANARIES[0])
        );
        shell(&scratch, &format!("rm -f calls; sh out/{script}.sh")).expect(0);
        let kubeconfig = format!(
            "--kubeconfig={}",
            scratch.path("my config").canonicalize().unwrap().display()
        );
        for flag in [&kubeconfig, "--as=ops", "--as-group=a", "--as-group=b"] {
            assert!(
                scratch.read("calls").lines().any(|word| word == flag),
                "{flag}"
            );
        }
        shell(&scratch, &format!("rm calls; sh out/{script}.sh theirs")).expect(0);
        let calls = scratch.read("calls");
        assert!(
            calls.contains("--context=theirs")
                && !calls.contains("--as")
                && !calls.contains("--kubeconfig")
        );
    }
}

#[test]
fn one_command_reverses_every_edit_and_refuses_a_file_that_has_changed() {
    let secret = format!(
        "---\napiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\ndata: {{k: {}}}\n",
        CANARIES[1]
    );
    let originals = [
        ("in/a.yaml", example("openshift.yaml") + &secret),
        ("in/b.yaml", example("gardener.yaml")),
        ("in/c.json", pools(3)),
    ];
    let scratch = Scratch::new();
    originals
        .iter()
        .for_each(|(name, text)| scratch.write(name, text));
    let undo = scratch
        .drift("fix in --in-place --yes")
        .says("Applied 5 of 5")
        .way_back();
    for file in files_under(&scratch.path(".local")) {
        assert!(!std::fs::read_to_string(file).unwrap().contains(CANARIES[1]));
    }
    scratch.edit("in/a.yaml", "m6i.4xlarge", "m5.large");
    shell(&scratch, &undo)
        .expect(2)
        .says("has changed since it was patched");
    scratch.edit("in/a.yaml", "m5.large", "m6i.4xlarge");
    shell(&scratch, &undo).expect(0);
    for (name, text) in originals {
        assert_eq!(scratch.read(name), text);
    }
    shell(&scratch, &undo).expect(0).says("Nothing is left");
}

#[test]
fn fixing_many_at_once_equals_fixing_each_by_itself() {
    let scratch = Scratch::with("a.yaml", pools(12));
    shell(&scratch, FIX)
        .says("Applied 12 of 12")
        .says("(12 of 12)");
    let together: Value = serde_json::from_str(&scratch.read("a.yaml")).unwrap();
    for (number, patched) in list(&together["items"]).iter().enumerate() {
        scratch.write(
            "a.yaml",
            mock::pool(&format!("pool-{number:03}")).to_string(),
        );
        shell(&scratch, FIX).says("Applied 1 of 1");
        assert_eq!(
            &serde_json::from_str::<Value>(&scratch.read("a.yaml")).unwrap(),
            patched
        );
    }
}

#[test]
fn all_of_this_kind_asks_no_more_about_that_kind_alone() {
    let scratch = Scratch::with("a.json", pools(4));
    scratch.write("b.yaml", example("gardener.yaml"));
    let mut terminal = Terminal::start(scratch.command("fix a.json b.yaml --in-place"));
    let first = terminal.answer("[y/N]", "n");
    assert!(
        first.contains("1 of 5") && !first.contains("all of this kind"),
        "{first}"
    );
    terminal.answer("[y/N]", "n");
    let third = terminal.answer("[y/N]", "a");
    assert!(
        third.contains("3 of 5") && third.contains("a = all of this kind"),
        "{third}"
    );
    assert!(terminal.finish().1.contains("Applied 3 of 5"));
    assert_eq!(
        scratch
            .read("a.json")
            .matches("\"maxUnavailable\": 0")
            .count(),
        3
    );
}
