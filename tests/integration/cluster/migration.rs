//! Gardener's objects on real API servers, with Gardener's list rights as RBAC.

use super::server::*;
use crate::preflight::landscape::{Landscape, PROVIDERS};
use crate::preflight::seed_of;
use crate::support::mock::kubeconfig;
use crate::support::*;
use serde_json::{Value, json};

const ZONE: &str = "migration.azure.provider.extensions.gardener.cloud/zone";

/// A server gives every new object the generation 1.
pub fn as_new(mut objects: Vec<Value>) -> Vec<Value> {
    objects
        .iter_mut()
        .filter_map(|object| object.pointer_mut("/status/observedGeneration"))
        .for_each(|generation| *generation = 1.into());
    objects
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_shoot_goes_from_no_go_through_fix_to_go_on_three_servers() {
    let [in_garden, mut on_source] = seed_of(2).map(as_new);
    on_source
        .iter_mut()
        .find(|object| object["kind"] == "Infrastructure")
        .unwrap()["status"]["state"]["data"] = json!({});
    let public = [
        "seeds",
        "cloudprofiles",
        "controllerregistrations",
        "controllerinstallations",
    ];
    let grants = [
        grant(
            "project",
            Some("garden-shop"),
            &["*"],
            &["shoots", "shootstates"],
            &["list"],
        ),
        grant("public", None, &["core.gardener.cloud"], &public, &["list"]),
    ];
    let garden = server_with(&[in_garden, grants.concat()].concat());
    let (mut source, mut destination) = (Server::start(), Server::start());
    source.load(&on_source);
    destination.load(&objects_under(&case(
        "gardener/preflight-go/input/destination-seed",
    )));
    let contexts = [
        garden.context("garden", "admin"),
        source.context("old", "admin"),
        destination.context("new", "admin"),
    ];
    let scratch = Scratch::with("kubeconfig", kubeconfig(&contexts));

    let seeds = "--source-seed old --destination-seed new --to az-weu-2";
    let screen = kubectl(
        &scratch,
        &format!("drift preflight --garden garden {seeds}"),
    )
    .run()
    .expect(1)
    .says("1 go, 1 no-go")
    .out;
    let fix = screen
        .lines()
        .find_map(|line| line.trim().strip_prefix("kubectl "))
        .unwrap();
    kubectl(&scratch, &format!("{fix} --yes"))
        .run()
        .says("through its status")
        .says("Applied 1");
    assert!(source.get("infrastructures.extensions.gardener.cloud shop-0 -n shoot--shop--shop-0")["status"]["state"]["data"][ZONE].is_string());

    // As from gardenctl, for someone who may see only one project.
    let piped = kubeconfig(&[garden.context("member", "viewer")]);
    let member = |more: &str| {
        scratch
            .command(&format!(
                "preflight --garden kubeconfig:/dev/stdin {seeds} {more}"
            ))
            .feed(piped.as_bytes())
    };
    assert_eq!(
        member("-n garden-shop -o name --verdict go").expect(0).out,
        "garden-shop/shop-0\ngarden-shop/shop-1\n"
    );
    member("--shoot garden-shop/shop-1").expect(0).says("Go: ");
    member("").expect(2).says("403");
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn each_phase_of_a_move_gets_the_one_patch_that_lasts() {
    let phases = [
        (
            "gardener/flow-state-lacks-zone",
            "infrastructures.extensions.gardener.cloud",
            "/status/state",
        ),
        (
            "gardener/shootstate-lacks-zone-before-restore",
            "shootstates",
            "/spec/extensions",
        ),
        (
            "gardener/flow-restore-loses-zone-annotation",
            "infrastructures.extensions.gardener.cloud",
            "/metadata/annotations",
        ),
    ];
    for (name, resource, place) in phases {
        let server = server_with(&objects_of(name));
        let read = || server.get(&format!("{resource} -A"))["items"][0].clone();
        let before = read();
        server
            .scratch()
            .drift("fix --yes --strategy record-zone,annotate-zone")
            .says("Applied 1 of 1")
            .keeps_secrets();
        let changes = json_patch::diff(&before, &read());
        let changed: Vec<&str> = changes
            .iter()
            .map(|change| change.path().as_str())
            .filter(|path| !["/metadata/resourceVersion", "/metadata/generation"].contains(path))
            .collect();
        assert!(
            !changed.is_empty() && changed.iter().all(|path| path.starts_with(place)),
            "{name}: {changed:?}"
        );
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn each_kind_is_listed_once_however_many_shoots_there_are() {
    let server = server_with(&seed_of(6).map(as_new).concat());
    let requests = || -> u64 {
        let metrics = server.kubectl("get --raw /metrics").run().out;
        let counters = metrics.lines().filter(|line| {
            line.starts_with("apiserver_request_total{")
                && line.contains(r#"group="core.gardener.cloud",resource="shoots""#)
        });
        counters
            .map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap())
            .sum()
    };
    let before = requests();
    server
        .scratch()
        .drift("preflight --garden admin --source-seed admin --to az-weu-2")
        .expect(0)
        .says("6 go");
    assert_eq!(requests() - before, 1);
}

/// Contexts of the garden and of the source, as `user`.
fn landscape_as(user: &str, garden: &Server, source: &Server) -> Scratch {
    let contexts = [
        garden.context("garden", user),
        source.context("old", "admin"),
    ];
    Scratch::with("kubeconfig", kubeconfig(&contexts))
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn an_administrator_gets_a_go_on_every_provider_live_and_from_a_dump() {
    for provider in PROVIDERS {
        let Landscape { garden, source } = Landscape::reconciled(provider);
        let (garden, source) = (garden_with(&garden), server_with(&source));
        let scratch = landscape_as("admin", &garden, &source);
        for collect in [
            "move.tgz --garden garden --source-seed old",
            "garden.tgz --context garden",
            "old.tgz --context old",
        ] {
            scratch
                .drift(&format!("collect --archive {collect}"))
                .expect(0);
        }
        for input in [
            "--garden garden --source-seed old",
            "--garden move.tgz --source-seed move.tgz",
            "--garden garden.tgz --source-seed old.tgz",
        ] {
            let names = scratch.drift(&format!("preflight {input} --to new -o name --verdict go"));
            assert_eq!(
                names.expect(0).out,
                "garden-post/letters\n",
                "{provider}: {input}"
            );
        }
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_project_member_audits_without_a_problem_but_clears_no_move() {
    let in_project = ["shoots", "namespacedcloudprofiles"];
    let public = ["seeds", "cloudprofiles"];
    let grants = [
        grant(
            "member",
            Some("garden-post"),
            &[GARDEN],
            &in_project,
            &["list"],
        ),
        grant("everyone", None, &[GARDEN], &public, &["list"]),
    ];
    for provider in ["aws", "azure"] {
        let Landscape { garden, source } = Landscape::reconciled(provider);
        let garden = garden_with(&[garden, grants.concat()].concat());
        let scratch = landscape_as("viewer", &garden, &server_with(&source));
        let audit = "audit -n garden-post";
        assert!(eventually(|| scratch.drift(audit).status == 0));
        scratch
            .drift("collect --archive member.tgz -n garden-post")
            .expect(0);
        for audit in [audit, "audit member.tgz"] {
            scratch
                .drift(audit)
                .expect(0)
                .says("403 Forbidden")
                .says("shootstates.core.gardener.cloud, which takes a garden administrator");
        }
        scratch
            .drift("audit")
            .expect(2)
            .says("403")
            .says("-n garden-PROJECT");

        let report = scratch.report("preflight --garden garden -n garden-post --to new");
        assert_eq!(report["problems"], json!([]));
        assert_eq!(report["shoots"][0]["verdict"], "unknown");
        for rule in ["cpm/extension-unavailable", "cpm/known-defect"] {
            assert!(text(&check(&report, rule)["reason"]).contains("administrator"));
        }

        let patch = r#"shoot/letters={"spec":{"kubernetes":{"version":"1.34.1"}}}"#;
        let report = scratch.report(&format!("plan -n garden-post --patch {patch}"));
        assert_eq!(report["problems"], json!([]));
        assert_eq!(report["effects"][0]["action"], "replace");
    }
}

#[test]
#[ignore = "needs etcd, kube-apiserver and kubectl"]
fn a_new_seed_is_planned_as_the_binding_which_no_patch_of_the_shoot_may_change() {
    let rolled = json!({"spec": {"template": {"metadata": {"annotations": {"rolled": "once"}}}}});
    let Landscape { garden, source } =
        Landscape::reconciled("gcp").with("MachineDeployment", rolled);
    let (garden, source) = (garden_with(&garden), server_with(&source));
    let report = landscape_as("admin", &garden, &source).report(
        r#"plan --context garden --context old --patch shoot/letters={"spec":{"seedName":"new"}}"#,
    );
    assert!(text(&report["changes"][0]["reason"]).contains("only through a subresource"));
    assert_eq!(report["effects"][0]["action"], "replace");
    assert_eq!(report["effects"][0]["when"], "on-move");
}
