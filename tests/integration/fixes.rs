//! Applies every fix of every rule, and audits again.

use crate::cases::CASES;
use crate::support::*;
use rayon::prelude::*;
use serde_json::Value;
use std::collections::BTreeSet;

/// The objects after the report's own patches.
pub fn applied(objects: &[Value], fix: &Value) -> Vec<Value> {
    let mut objects = objects.to_vec();
    for patch in list(&fix["patches"]) {
        let target = &patch["object"];
        let is_it = |object: &&mut Value| {
            object["apiVersion"] == target["apiVersion"]
                && object["kind"] == target["kind"]
                && ["name", "namespace"]
                    .iter()
                    .all(|key| object["metadata"][key] == target[key])
        };
        let operations: json_patch::Patch = serde_json::from_value(patch["patch"].clone()).unwrap();
        json_patch::patch(objects.iter_mut().find(is_it).unwrap(), &operations).unwrap();
    }
    objects
}

pub fn assert_mended(name: &str, rule: &Value, fix: &Value, before: &[Value], after: &[Value]) {
    let what = format!("{name}, {}", fix["strategy"]);
    let offers = |finding: &&Value| {
        finding["rule"] == *rule
            && list(&finding["fixes"])
                .iter()
                .any(|own| own["strategy"] == fix["strategy"])
    };
    let same =
        |a: &Value, b: &Value| a["rule"] == b["rule"] && a["object"]["name"] == b["object"]["name"];
    for finding in before
        .iter()
        .filter(offers)
        .filter(|_| fix["mitigates"] == false)
    {
        assert!(
            !after.iter().any(|left| same(left, finding)),
            "{what}: the finding stays"
        );
    }
    for new in after
        .iter()
        .filter(|new| new["severity"] == "error" && !before.iter().any(|old| same(old, new)))
    {
        // The annotation rules hide a faulty state, and a disruptive fix says that it may start a rollout.
        let is_foretold = (fix["strategy"] == "annotate-zone"
            && new["rule"] == "gardener/zone-state-mismatch")
            || (fix["strategy"] == "record-instance" && fix["disruptive"] == true);
        assert!(is_foretold, "{what}: new error {}", new["rule"]);
    }
}

#[test]
fn every_fix_mends_its_finding_and_causes_no_error() {
    let mut trials = Vec::new();
    // These hold dumps, wrappers, damage and pairs of states, none of which is edited.
    let uneditable = ["inputs", "backups", "repositories", "robustness", "diff"];
    let is_editable = |name: &str| !uneditable.iter().any(|folder| name.starts_with(folder));
    for case in CASES.iter().filter(|case| is_editable(&case.name)) {
        let mut seen = BTreeSet::new();
        for finding in list(&case.report["findings"]) {
            let fixes = list(&finding["fixes"])
                .iter()
                .filter(|fix| seen.insert((text(&finding["rule"]), text(&fix["strategy"]))));
            trials.extend(fixes.map(|fix| (case, &finding["rule"], fix)));
        }
    }
    trials.par_iter().for_each(|(case, rule, fix)| {
        let (scratch, arguments) = (Scratch::of(&case.name), case.arguments());
        let inputs = arguments.split_once(' ').unwrap().1.replace("--rule mapi", "");
        let fix_it = format!(
            "fix {inputs} --in-place --yes --allow-disruptive --fail-on info --rule {} --strategy {}",
            text(rule),
            text(&fix["strategy"])
        );
        let done = scratch.drift(&fix_it).says("Patched").keeps_secrets();
assert!(!done.out.contains("its plan shows"), "{}: {} declares less harm than it does", case.name, fix["strategy"]);
        assert_mended(
            &case.name,
            rule,
            fix,
            list(&case.report["findings"]),
            list(&scratch.report(&arguments)["findings"]),
        );
        scratch.drift(&fix_it).says("Nothing to do");
    });

    let tried: BTreeSet<&str> = trials
        .iter()
        .map(|(_, _, fix)| text(&fix["strategy"]))
        .collect();
    let known = Scratch::new()
        .command("__complete fix --strategy")
        .arg("")
        .run()
        .out;
    assert_eq!(
        tried,
        known
            .lines()
            .filter(|line| !line.starts_with(':'))
            .collect(),
        "the cases must offer each strategy that a rule declares"
    );
}
