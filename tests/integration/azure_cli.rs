//! Azure's side in each shape, and `--az` with a stand-in for the Azure CLI.

use crate::support::*;
use serde_json::{Value, json};

const CASE: &str = "capz/plan-differs-on-scale-set";
const CLUSTER: &str = "audit input/pools.yaml input/controller.yaml";
const SET: &str = "--name beech-mp-0 --resource-group beech-rg";

/// The case, with `az` on the path. It is logged in to the pool's subscription.
fn with_stand_in() -> Scratch {
    let scratch = Scratch::of(CASE);
    scratch.script("az", include_str!("support/az.sh"));
    let scale_set: Value = serde_json::from_str(&scratch.read("input/vmss-show.json")).unwrap();
    scratch.write("login", text(&scale_set["id"]).split('/').nth(2).unwrap());
    scratch
}

fn problems(scratch: &Scratch) -> Vec<String> {
    let done = scratch.drift(&format!("{CLUSTER} --az -o json")).expect(2);
    let messages = done.json()["problems"].take();
    let messages = list(&messages).iter();
    messages
        .map(|problem| text(&problem["message"]).to_owned())
        .collect()
}

#[test]
fn az_is_run_read_only_with_the_commands_that_a_skip_prints() {
    let scratch = with_stand_in();
    let reason = check(&scratch.report(CLUSTER), "capz/plan-drift")["reason"].clone();
    assert!(!scratch.path("calls").exists());
    assert_eq!(
        verdicts(&scratch.report(&format!("{CLUSTER} --az"))),
        verdicts(&scratch.report("audit input"))
    );
    let calls = scratch.read("calls");
    assert_eq!(calls.lines().count(), 2);
    for call in calls.lines() {
        assert!(text(&reason).contains(&format!("az {call}")), "{call}");
    }
}

#[test]
fn az_is_asked_only_for_what_the_input_lacks() {
    let scratch = with_stand_in();
    scratch
        .drift(&format!("{CLUSTER} input/vmss-show.json --az"))
        .expect(1);
    let calls = scratch.read("calls");
    assert_eq!(calls.lines().count(), 1);
    assert!(calls.starts_with(&format!("vmss list-instances {SET}")));
}

#[test]
fn each_failure_of_az_is_named_once() {
    let scratch = with_stand_in();
    let expect_one = |words: &str| {
        let problems = problems(&scratch);
        assert!(
            matches!(&problems[..], [only] if only.contains(words)),
            "{problems:?}"
        );
    };
    scratch.edit("input/pools.yaml", "ScaleSets/beech-mp-0", "ScaleSets/gone");
    expect_one("Azure has no scale set gone in the resource group beech-rg");
    scratch.write("login", "another");
    expect_one("the login of az has no subscription");
    std::fs::remove_file(scratch.path("login")).unwrap();
    expect_one("not logged in");
    scratch.script("az", "echo 'ERROR: (AuthorizationFailed) No.' >&2; exit 1");
    expect_one("may not read the resource group beech-rg");
}

#[test]
fn an_az_that_is_absent_or_hung_is_named() {
    let scratch = Scratch::of(CASE);
    let arguments = format!("{CLUSTER} --az --request-timeout 1s");
    scratch
        .command(&arguments)
        .env("PATH", scratch.path("bin"))
        .run()
        .expect(2)
        .says("az was not found");
    scratch.script("az", "exec sleep 60");
    scratch.drift(&arguments).expect(2).says("timed out");
}

/// The environment of a real `az` that is logged out, and whose requests end at a port of our own.
fn offline(scratch: &Scratch) -> [(&'static str, String); 3] {
    let address = mock::on_loopback(|_| Ok(()));
    [
        (
            "AZURE_CONFIG_DIR",
            scratch.path("azure").display().to_string(),
        ),
        ("AZURE_CORE_COLLECT_TELEMETRY", "false".to_owned()),
        ("HTTPS_PROXY", format!("http://{address}")),
    ]
}

#[test]
#[ignore = "needs the Azure CLI on PATH"]
fn the_real_az_takes_our_commands_and_refuses_what_the_stand_in_refuses() {
    let (stand_in, real) = (with_stand_in(), Scratch::of(CASE));
    stand_in.drift(&format!("{CLUSTER} --az"));
    stand_in.edit("input/pools.yaml", "Mode: Uniform", "Mode: Flexible");
    stand_in.drift(&format!("{CLUSTER} input/vmss-show.json --az"));
    let ours = stand_in.read("calls");
    assert_eq!(ours.lines().count(), 3);
    std::fs::remove_file(stand_in.path("login")).unwrap();

    let environment = offline(&real);
    let answer = |scratch: &Scratch, call: &str| {
        let mut az = scratch.program("az");
        let output = az
            .args(call.split(' '))
            .envs(environment.clone())
            .output()
            .unwrap();
        let complaint = String::from_utf8(output.stderr).unwrap();
        let error = complaint.lines().find(|line| line.starts_with("ERROR"));
        // Releases of az list the spellings of the later flags in different ways.
        let start = error.and_then(|error| error.split(',').next());
        (output.status.code(), start.map(str::to_owned))
    };
    let extra = format!("vm list {SET}");
    let wrong = ["vmss show --ids x", "vmss list-instances --ids x", &extra];
    for (call, status) in ours
        .lines()
        .map(|call| (call, 1))
        .chain(wrong.map(|call| (call, 2)))
    {
        let real_answer = answer(&real, call);
        assert_eq!(real_answer.0, Some(status), "{call}: {real_answer:?}");
        assert_eq!(answer(&stand_in, call), real_answer, "{call}");
    }
    real.command(&format!("{CLUSTER} --az --request-timeout 5m"))
        .envs(environment)
        .run()
        .expect(2)
        .says("not logged in");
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
