//! Azure's side in each shape, and `--az` with a stand-in for the Azure CLI.

use crate::support::*;
use serde_json::{Value, json};

const CASE: &str = "capz/plan-differs-on-scale-set";
const CLUSTER: &str = "audit input/pools.yaml input/controller.yaml";

#[test]
fn az_is_run_read_only_with_the_commands_that_a_skip_prints() {
    let scratch = Scratch::of(CASE);
    scratch.script("az", r#"echo "$@" >> calls; cat "input/vmss-$2.json""#);
    let reason = check(&scratch.report(CLUSTER), "capz/plan-drift")["reason"].clone();
    assert!(!scratch.path("calls").exists());
    assert_eq!(
        verdicts(&scratch.report(&format!("{CLUSTER} --az"))),
        verdicts(&scratch.report("audit input"))
    );
    assert_eq!(
        scratch
            .read("calls")
            .lines()
            .filter(|call| text(&reason).contains(&format!("az {call}")))
            .count(),
        2
    );
}

#[test]
fn an_az_that_is_absent_logged_out_or_hung_is_named() {
    let scratch = Scratch::of(CASE);
    let arguments = format!("{CLUSTER} --az --request-timeout 1s");
    scratch
        .command(&arguments)
        .env("PATH", scratch.path("bin"))
        .run()
        .expect(2)
        .says("az was not found");
    scratch.script(
        "az",
        "echo \"ERROR: Please run 'az login' to setup account.\" >&2; exit 1",
    );
    scratch.drift(&arguments).expect(2).says("not logged in");
    scratch.script("az", "exec sleep 60");
    scratch.drift(&arguments).expect(2).says("timed out");
}

#[test]
fn an_odd_provider_id_never_reaches_az() {
    let scratch = Scratch::of(CASE);
    scratch.edit(
        "input/pools.yaml",
        "resourceGroups/beech-rg",
        "resourceGroups/@etc;$(id)",
    );
    scratch.script("az", "touch called");
    assert_eq!(
        check(
            &scratch.report(&format!("{CLUSTER} --az")),
            "capz/plan-drift"
        )["status"],
        "skipped"
    );
    assert!(!scratch.path("called").exists());
}

#[test]
fn every_shape_of_a_scale_set_reads_alike_and_sheds_its_secrets() {
    let scratch = Scratch::of(CASE);
    let mut flat: Value = serde_json::from_str(&scratch.read("input/vmss-show.json")).unwrap();
    flat["virtualMachineProfile"]["osProfile"] = json!({"customData": CANARIES[0]});
    let rest = json!({"id": text(&flat["id"]).to_uppercase(), "kind": "", "sku": flat["sku"], "plan": flat["plan"], "zones": flat["zones"], "properties": flat});
    let expected = verdicts(&scratch.report("audit input"));
    for shape in [
        json!([flat]),
        rest.clone(),
        json!({"value": [rest], "nextLink": null}),
        json!({"count": 1, "data": [rest]}),
    ] {
        let done = scratch
            .command(&format!("{CLUSTER} - -o json"))
            .feed(shape.to_string().as_bytes())
            .keeps_secrets();
        assert_eq!(verdicts(&done.json()), expected);
    }
    let paged = json!({"value": [rest], "nextLink": "https://example.com/next"}).to_string();
    scratch
        .command(&format!("{CLUSTER} -"))
        .feed(paged.as_bytes())
        .expect(2)
        .says("more pages");
}
