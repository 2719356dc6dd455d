//! Runs each command of the README and the docs, on real API servers and on the files that it names.

use super::migration::as_new;
use super::server::*;
use crate::plan::demo;
use crate::support::mock::kubeconfig;
use crate::support::*;
use serde_json::Value;

const MOVE: &str = "gardener/preflight-go/input";
/// What the pages call an object, and what it is called here.
const NAMES: [(&str, &str); 7] = [
    ("cargo run --locked --", "kubectl drift"),
    ("prod-9fj4c-master", "demo-master"),
    ("prod-master", "demo-master"),
    ("machineset/worker-a", "machineset/demo-worker-a"),
    ("shoot/NAME", "shoot/storefront"),
    ("\"aws-2\"", "\"az-weu-2\""),
    ("--to new-seed", "--to az-weu-2"),
];
/// Files that the pages name, each with the file or folder of the repository that stands for it.
const FILES: &[(&str, &str)] = &[
    (
        "garden.yaml",
        "tests/cases/gardener/preflight-go/input/garden/shoots.yaml",
    ),
    ("docs", "docs"),
    ("cpms.yaml", "docs/plan-example/resize.yaml"),
    ("overlays/prod/resize.yaml", "docs/plan-example/resize.yaml"),
    ("clusters/test/all.yaml", "docs/example/openshift.yaml"),
    (
        "pools.yaml",
        "tests/cases/capz/plan-differs-on-scale-set/input/pools.yaml",
    ),
    (
        "vmss.json",
        "tests/cases/capz/plan-differs-on-scale-set/input/vmss-show.json",
    ),
    (
        "instances.json",
        "tests/cases/capz/plan-differs-on-scale-set/input/vmss-list-instances.json",
    ),
    (
        "shootstate.yaml",
        "tests/cases/gardener/shootstate-backup-lacks-zone/input/shootstates.yaml",
    ),
    (
        "shoot.yaml",
        "tests/cases/gardener/preflight-go/input/garden/shoots.yaml",
    ),
    ("install", "tests/cases/mapi/clean/input"),
    (
        "case-0412.zip",
        "tests/cases/inputs/must-gather-in-zip-from-macos/input/case-0412.zip",
    ),
    (
        "must-gather.tar.gz",
        "tests/cases/inputs/must-gather-tar-gz/input/must-gather.tar.gz",
    ),
];

/// The commands of a page's `sh` blocks that run this program.
fn commands_of(page: &str) -> Vec<String> {
    let blocks = page.split("```sh\n").skip(1);
    let mut commands = Vec::new();
    for block in blocks.filter_map(|rest| rest.split("```").next()) {
        let mut block = block.replace("\\\n", "");
        for (theirs, ours) in NAMES {
            block = block.replace(theirs, ours);
        }
        let ours = block.lines().filter(|line| line.contains(" drift "));
        commands.extend(ours.map(str::to_owned));
    }
    commands
}

fn with_files(config: &str) -> Scratch {
    let scratch = Scratch::with("kubeconfig", config);
    for (name, source) in FILES {
        let source = repository(source);
        for file in files_under(&source) {
            let below = file.strip_prefix(&source).unwrap().to_str().unwrap();
            let copy = format!("{name}/{below}");
            scratch.write(copy.trim_end_matches('/'), std::fs::read(&file).unwrap());
        }
    }
    let gathered = scratch.path("must-gather.tar.gz");
    scratch.write("must-gather.tar", gunzip(&gathered));
    for day in ["monday.tar.gz", "friday.tar.gz", "friday.zip"] {
        std::fs::copy(&gathered, scratch.path(day)).unwrap();
    }
    let of_kind = |kind: &str| -> Vec<Value> {
        let all = demo::objects().into_iter();
        all.filter(|object| object["kind"] == kind).collect()
    };
    scratch.write("masters.yaml", as_list(&of_kind("Machine")));
    let set = demo::object("ControlPlaneMachineSet");
    scratch.write("clusters/prod/set.json", set.to_string());
    scratch.write("clusters/prod/kustomization.yaml", "resources: [set.json]");
    scratch.write(
        "overlays/prod/kustomization.yaml",
        "resources: [resize.yaml]",
    );

    scratch.script("oc", r#"exec kubectl "$@""#);
    scratch.script("az", "echo '[]'");
    let gardenctl = r#"[ "$5" = --seed ] && context=$6
kubectl config view --raw --minify --context "${context:-garden}""#;
    scratch.script("gardenctl", gardenctl);
    scratch
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn each_command_of_the_manual_runs_without_a_problem() {
    let side = |name: &str| as_new(objects_under(&case(MOVE).join(name)));
    let home = server_with(&[demo::objects(), side("garden")].concat());
    let (mut old, mut new) = (Server::start(), Server::start());
    old.load(&side("source-seed"));
    new.load(&side("destination-seed"));
    let contexts = [
        ["prod", "prod-1", "garden", "management"]
            .map(|name| home.context(name, "admin"))
            .to_vec(),
        ["old", "old-seed", "seed"]
            .map(|name| old.context(name, "admin"))
            .to_vec(),
        ["new", "new-seed"]
            .map(|name| new.context(name, "admin"))
            .to_vec(),
    ];
    let config = kubeconfig(&contexts.concat());

    let mut pages = files_under(&repository("docs"));
    pages.retain(|page| page.extension().is_some_and(|end| end == "md"));
    pages.push(repository("README.md"));
    let (mut count, mut failures) = (0, Vec::new());
    for page in pages {
        // A page's commands run in order, since one may read what an earlier one wrote.
        let scratch = with_files(&config);
        for command in commands_of(&std::fs::read_to_string(&page).unwrap()) {
            let done = scratch.program("bash").args(["-c", &command]).run();
            // With no terminal, `fix` changes nothing and says so.
            let has_worked = done.status < 2 || done.out.contains("no terminal to ask on");
            if !has_worked || done.out.is_empty() {
                failures.push(format!("{command}\n{}{}", done.out, done.err));
            }
            count += 1;
        }
    }
    assert!(count > 40, "{count}");
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
