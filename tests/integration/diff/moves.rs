//! A Gardener shoot before and after its move. Each test starts from one that went well.

use super::sides::*;
use crate::support::*;
use serde_json::{Value, json};

const MACHINES: &str = "moved/machines-replaced";
const INFRASTRUCTURE: &str = "moved/infrastructure-changed";
const SECRETS: &str = "moved/secret-changed";
const SEED_NAMES: [&str; 2] = ["ledger spec.seedName", "ledger status.seedName"];
const POOL: &str = "/spec/provider/workers/0";
const STATUS: &str = "/status/providerStatus";

fn moved() -> Sides {
    Sides::of("clean-move")
}

/// The finding's severity, or else the check's status.
fn verdict(sides: &Sides, rule: &str) -> String {
    let report = sides.report();
    let severity = finding(&report, rule)["severity"].as_str();
    severity
        .unwrap_or(text(&check(&report, rule)["status"]))
        .to_owned()
}

fn verdicts(sides: &Sides) -> [String; 3] {
    [MACHINES, INFRASTRUCTURE, SECRETS].map(|rule| verdict(sides, rule))
}

#[test]
fn a_clean_move_changes_only_the_seed() {
    let report = moved().run("-o json").expect(0).json();
    assert_eq!(changes(&report), SEED_NAMES);
    assert_eq!(machines(&report), [""; 0]);
    assert_eq!(verdicts(&moved()), ["passed"; 3]);
}

#[test]
fn a_shoot_that_stayed_is_no_subject_and_its_uids_count() {
    let mut sides = Sides::same(moved().old.0);
    sides
        .new
        .set("Infrastructure", "", "/metadata/uid", "other");
    sides.new.set(
        "Infrastructure",
        "",
        "/status/egressCIDRs",
        json!(["192.0.2.1/32"]),
    );
    sides.new.set(
        "Shoot",
        "",
        "/metadata/labels/shoot.gardener.cloud~1status",
        "unhealthy",
    );
    sides.new.set(
        "Shoot",
        "",
        "/metadata/annotations/gardener.cloud~1operation",
        "reconcile",
    );
    assert_eq!(verdicts(&sides), ["not-applicable"; 3]);
    assert_eq!(
        changes(&sides.report()),
        ["ledger metadata.uid", "ledger status.egressCIDRs"]
    );
}

#[test]
fn nothing_is_judged_or_deleted_until_the_restore_is_done() {
    let mut sides = moved();
    sides
        .new
        .set("Shoot", "", "/status/lastOperation/state", "Processing");
    sides.new.set("Infrastructure", "", "/status", Value::Null);
    sides.new.remove("Machine", "x2b7k");
    let report = sides.report();
    assert_eq!([changes(&report), machines(&report)].concat(), SEED_NAMES);
    assert_eq!(verdicts(&sides), ["skipped"; 3]);
}

#[test]
fn with_no_garden_the_copies_in_the_clusters_are_compared() {
    let mut sides = moved();
    sides.new.remove("Shoot", "");
    let paths = ["spec.shoot.spec.seedName", "spec.shoot.status.seedName"];
    assert_eq!(
        changes(&sides.report()),
        paths.map(|path| format!("shoot--books--ledger {path}"))
    );
    assert_eq!(verdicts(&sides), ["passed"; 3]);
}

#[test]
fn of_two_seeds_on_one_side_the_shoots_own_counts() {
    let sides = Sides::of("move-replaced-the-machines");
    let scratch = sides.scratch();
    let mut leftovers = sides.old.clone();
    leftovers.remove("Shoot", "");
    scratch.write("source.json", as_list(&leftovers.0));
    let report = scratch.report("diff old.json --new a=source.json --new b=new.json");
    assert_eq!(changes(&report), SEED_NAMES);
    assert_eq!(machines(&report), machines(&sides.report()));
}

#[test]
fn a_shoot_that_went_is_one_change_and_only_the_garden_shows_it() {
    let mut sides = Sides::same(moved().old.0);
    for side in sides.both() {
        side.copy("Shoot", "ledger", "other");
        side.set(
            "Shoot",
            "other",
            "/status/technicalID",
            "shoot--books--other",
        );
    }
    sides.new.remove("Shoot", "ledger");
    sides.new.remove("Machine", "x2b7k");
    let report = sides.report();
    assert_eq!(
        [changes(&report), machines(&report)].concat(),
        ["delete ledger"]
    );

    let mut sides = Sides::same(moved().old.0);
    sides
        .both()
        .into_iter()
        .for_each(|side| side.remove("Shoot", ""));
    sides.new.0.retain(|own| own["kind"] == "Cluster");
    sides
        .new
        .set("Cluster", "", "/metadata/name", "shoot--books--other");
    sides.new.set(
        "Cluster",
        "",
        "/spec/shoot/metadata",
        json!({"name": "other", "namespace": "garden-books"}),
    );
    assert_same(&sides.report());
}

#[test]
fn a_roll_that_nothing_explains_is_an_error() {
    let sides = Sides::of("move-replaced-the-machines");
    let report = sides.run("-o json").expect(1).json();
    assert_eq!(finding(&report, MACHINES)["severity"], "error");
    assert_eq!(machines(&report).len(), 2);
    assert_eq!(report["machines"][0]["pool"], "main");
}

#[test]
fn an_edit_of_the_pool_explains_a_roll_and_a_hidden_one_may() {
    let with = |place: &str, value: Value| {
        let mut sides = Sides::of("move-replaced-the-machines");
        sides.new.set("Shoot", "", &format!("{POOL}{place}"), value);
        sides
    };
    let resized = with("/machine/type", "m6i.xlarge".into());
    assert_eq!(verdict(&resized, MACHINES), "passed");
    let because = json!(["spec.provider.workers[0].machine.type"]);
    assert_eq!(resized.report()["machines"][0]["because"], because);
    assert_eq!(verdict(&with("/maximum", 9.into()), MACHINES), "error");
    assert_eq!(
        verdict(&with("/machine/type", MASK.into()), MACHINES),
        "warning"
    );
}

#[test]
fn machines_that_only_came_are_a_finding_only_in_a_new_set() {
    let mut sides = moved();
    sides.new.copy("Machine", "x2b7k", "extra");
    assert_eq!(verdict(&sides, MACHINES), "passed");
    sides.new.set(
        "Machine",
        "extra",
        "/metadata/ownerReferences/0/name",
        "a-new-set",
    );
    assert_eq!(verdict(&sides, MACHINES), "error");
    sides.new.set(
        "Machine",
        "extra",
        "/metadata/labels/name",
        "shoot--books--ledger-more-z1",
    );
    assert_eq!(verdict(&sides, MACHINES), "passed");
}

#[test]
fn some_replaced_machines_are_a_warning_and_one_that_only_went_is_none() {
    let mut sides = moved();
    sides.old.copy("Machine", "x2b7k", "sick");
    assert_eq!(verdict(&sides, MACHINES), "passed");
    sides.new.copy("Machine", "x2b7k", "healthy");
    assert_eq!(verdict(&sides, MACHINES), "warning");
}

#[test]
fn machines_that_a_side_lacks_or_masks_skip_the_rule() {
    let mut sides = moved();
    sides.new.set("Machine", "x2b7k", "/spec/providerID", MASK);
    assert_eq!(verdict(&sides, MACHINES), "skipped");
    sides.new.remove("Machine", "");
    assert_eq!(verdict(&sides, MACHINES), "skipped");
    assert_eq!(machines(&sides.report()), [""; 0]);
}

#[test]
fn each_provider_has_its_own_ids() {
    let places = [
        ("aws", json!({"vpc": {"securityGroups": [{"id": "ID"}]}})),
        (
            "azure",
            json!({"networks": {"subnets": [{"name": "a", "natGatewayId": "ID"}]}}),
        ),
        ("gcp", json!({"networks": {"natIPs": [{"ip": "ID"}]}})),
        ("openstack", json!({"networks": {"router": {"id": "ID"}}})),
    ];
    for (provider, status) in places {
        let with = |of_type: &str, ids: [&str; 2]| {
            let mut sides = moved();
            for (side, id) in sides.both().into_iter().zip(ids) {
                let status: Value = status.to_string().replace("ID", id).parse().unwrap();
                side.set("Infrastructure", "", "/spec/type", of_type);
                side.set("Infrastructure", "", STATUS, status);
            }
            verdict(&sides, INFRASTRUCTURE)
        };
        assert_eq!(with(provider, ["one", "two"]), "error", "{provider}");
        assert_eq!(with(provider, ["one", "one"]), "passed", "{provider}");
        assert_eq!(with(provider, ["one", MASK]), "skipped", "{provider}");
        assert_eq!(with("alicloud", ["one", "two"]), "passed", "{provider}");
    }
}

#[test]
fn a_lost_address_is_a_finding_and_an_added_one_is_none() {
    let with = |addresses: Value| {
        let mut sides = moved();
        sides
            .new
            .set("Infrastructure", "", "/status/egressCIDRs", addresses);
        sides
    };
    let more = with(json!([
        "192.0.2.1/32",
        "198.51.100.77/32",
        "198.51.100.14/32"
    ]));
    assert_eq!(verdict(&more, INFRASTRUCTURE), "passed");
    assert_eq!(verdict(&with(json!([])), INFRASTRUCTURE), "passed");
    let mut lost = with(json!(["198.51.100.77/32", "192.0.2.1/32"]));
    let wanted = json!([{"path": "status.egressCIDRs", "expected": "198.51.100.14/32", "actual": "192.0.2.1/32"}]);
    assert_eq!(
        finding(&lost.report(), INFRASTRUCTURE)["differences"],
        wanted
    );
    assert_eq!(verdict(&lost, INFRASTRUCTURE), "error");
    lost.new.set(
        "Shoot",
        "",
        "/spec/provider/infrastructureConfig/networks/vpc/id",
        "other",
    );
    assert_eq!(verdict(&lost, INFRASTRUCTURE), "warning");
}

#[test]
fn with_no_infrastructure_only_the_shoots_addresses_tell() {
    let with = |addresses: [&str; 2]| {
        let mut sides = moved();
        sides.old.remove("Infrastructure", "");
        for (side, address) in sides.both().into_iter().zip(addresses) {
            side.set(
                "Shoot",
                "",
                "/status/networking/egressCIDRs",
                json!([address]),
            );
        }
        sides
    };
    assert_eq!(
        verdict(&with(["192.0.2.1/32"; 2]), INFRASTRUCTURE),
        "skipped"
    );
    let report = with(["192.0.2.1/32", "192.0.2.2/32"]).report();
    assert_eq!(finding(&report, INFRASTRUCTURE)["object"]["kind"], "Shoot");
}

fn reissued(secret: &str) -> Sides {
    let mut sides = moved();
    sides.new.set(
        "Secret",
        secret,
        "/metadata/labels/issued-at-time",
        "1784021400",
    );
    sides
}

#[test]
fn a_secret_that_was_made_anew_is_a_finding_unless_it_was_rotated() {
    assert_eq!(verdict(&reissued("5d1e77b0"), SECRETS), "error");
    assert_eq!(verdict(&reissued("7c0e55aa"), SECRETS), "warning");
    let mut rotated = reissued("ca");
    assert_eq!(verdict(&rotated, SECRETS), "error");
    rotated.new.set(
        "Secret",
        "ca",
        "/metadata/labels/last-rotation-initiation-time",
        "1784021000",
    );
    assert_eq!(verdict(&rotated, SECRETS), "passed");
}

#[test]
fn an_object_that_does_not_say_what_or_whose_it_is_is_not_gone() {
    for place in [
        "/metadata/namespace",
        "/metadata/labels",
        "/metadata/labels/persist",
    ] {
        let mut sides = reissued("ca");
        sides.new.set("Secret", "ca", place, MASK);
        assert_eq!(verdict(&sides, SECRETS), "skipped", "{place}");
    }
    let mut sides = moved();
    sides
        .new
        .set("Machine", "x2b7k", "/metadata/namespace", MASK);
    assert_eq!(machines(&sides.report()), [""; 0]);
    assert_eq!(verdict(&sides, MACHINES), "skipped");
}

#[test]
fn only_the_last_issued_secret_of_a_name_must_stay() {
    let mut sides = moved();
    sides.old.copy("Secret", "ca", "ca-earlier");
    sides.old.set(
        "Secret",
        "ca-earlier",
        "/metadata/labels/issued-at-time",
        "999",
    );
    assert_eq!(verdict(&sides, SECRETS), "passed");
}

#[test]
fn the_old_secrets_may_come_from_the_shootstate_and_the_new_ones_may_not() {
    let into_state = |side: &mut State| {
        let secrets = side.0.iter().filter(|own| own["kind"] == "Secret");
        let entries = secrets.map(|own| {
            let metadata = &own["metadata"];
            json!({"name": metadata["name"], "labels": metadata["labels"], "type": "secret", "data": own["data"]})
        });
        let state = json!({
            "apiVersion": "core.gardener.cloud/v1beta1",
            "kind": "ShootState",
            "metadata": {"name": "ledger", "namespace": "garden-books"},
            "spec": {"gardener": entries.collect::<Value>()},
        });
        side.0.push(state);
        side.remove("Secret", "");
    };
    for (mut sides, wanted) in [(moved(), "passed"), (reissued("ca"), "error")] {
        into_state(&mut sides.old);
        assert_eq!(verdict(&sides, SECRETS), wanted);
        into_state(&mut sides.new);
        assert_eq!(verdict(&sides, SECRETS), "skipped");
    }
}

#[test]
fn dumps_of_both_sides_keep_what_the_rules_read() {
    let mut sides = reissued("ca");
    sides.new.set(
        "Infrastructure",
        "",
        &format!("{STATUS}/vpc/id"),
        "vpc-other",
    );
    let scratch = sides.scratch();
    for side in ["old", "new"] {
        scratch
            .drift(&format!("collect {side}.json --archive {side}.tar.gz"))
            .expect(0);
    }
    let report = scratch.report("diff old.tar.gz new.tar.gz");
    assert_eq!(
        crate::support::verdicts(&report),
        crate::support::verdicts(&sides.report())
    );
    assert_eq!(list(&report["findings"]).len(), 2);
}

#[test]
fn only_diff_runs_these_rules() {
    let scratch = moved().scratch();
    scratch
        .drift("audit new.json --rule moved")
        .expect(2)
        .says("run by `diff`");
    let report = scratch.report("diff old.json new.json --rule moved");
    assert_eq!(list(&report["checks"]).len(), 3);
}
