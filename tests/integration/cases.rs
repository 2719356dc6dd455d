//! Every case under `tests/cases`, whose README has the format.

use crate::support::*;
use rayon::prelude::*;
use serde_json::Value;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub struct Case {
    pub name: String,
    pub expect: Value,
    pub done: Done,
    pub report: Value,
}

impl Case {
    /// The command, then its inputs.
    pub fn arguments(&self) -> String {
        arguments(&self.expect)
    }
}

fn arguments(expect: &Value) -> String {
    expect["args"]
        .as_array()
        .map_or("audit -f input".into(), |words| {
            words.iter().map(text).collect::<Vec<_>>().join(" ")
        })
}

/// Those that need nothing but this program.
pub static CASES: LazyLock<Vec<Case>> =
    LazyLock::new(|| run_where(|expect| !needs_kubectl(expect)));

fn needs_kubectl(expect: &Value) -> bool {
    list(&expect["args"]).contains(&"-k".into())
}

fn run_where(is_chosen: fn(&Value) -> bool) -> Vec<Case> {
    let mut cases = Vec::new();
    for file in files_under(&case("")) {
        if !file.ends_with("expect.json") {
            continue;
        }
        let expect = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        if !is_chosen(&expect) {
            continue;
        }
        let folder = file.parent().unwrap().strip_prefix(case("")).unwrap();
        let name = folder.to_str().unwrap().to_owned();
        let done = Scratch::of(&name)
            .drift(&format!("{} -o json", arguments(&expect)))
            .keeps_secrets();
        cases.push(Case {
            name,
            expect,
            report: done.json(),
            done,
        });
    }
    cases
}

fn key(finding: &Value) -> [&str; 3] {
    let object = finding.get("object").unwrap_or(finding);
    [&finding["rule"], &object["kind"], &object["name"]].map(text)
}

pub fn judged<'f>(expect: &Value, findings: &'f [Value]) -> Vec<&'f Value> {
    findings
        .iter()
        .filter(|finding| list(&expect["rules"]).contains(&finding["rule"]))
        .collect()
}

fn assert_findings(name: &str, expect: &Value, findings: &[Value]) {
    let (found, wanted) = (judged(expect, findings), list(&expect["findings"]));
    assert_eq!(
        found.iter().copied().map(key).collect::<BTreeSet<_>>(),
        wanted.iter().map(key).collect(),
        "{name}"
    );
    assert_eq!(
        found.len(),
        wanted.len(),
        "{name}: a finding is reported twice"
    );
    for want in wanted {
        let finding = found
            .iter()
            .find(|finding| key(finding) == key(want))
            .unwrap();
        assert_eq!(
            &finding["severity"],
            want.get("severity").unwrap_or(&finding["severity"]),
            "{name}"
        );
        for part in list(&want["paths"]) {
            assert!(
                list(&finding["differences"])
                    .iter()
                    .any(|difference| text(&difference["path"]).contains(text(part))),
                "{name}: {part}"
            );
        }
    }
    for finding in findings {
        assert!(
            expect["clean"] != true || finding["severity"] == "info",
            "{name}: false alarm {}",
            finding["rule"]
        );
        assert!(
            ["summary", "consequence", "remedy"]
                .iter()
                .all(|field| !text(&finding[field]).is_empty()),
            "{name}"
        );
    }
}

pub fn assert_fixed(name: &str, expect: &Value, objects: &[Value]) {
    for want in list(&expect["fixed"]) {
        let is_it = |object: &&Value| {
            object["kind"] == want["kind"]
                && object["metadata"]["name"] == want["name"]
                && want
                    .get("apiVersion")
                    .is_none_or(|api| *api == object["apiVersion"])
        };
        let value = objects
            .iter()
            .find(is_it)
            .unwrap()
            .pointer(text(&want["pointer"]));
        assert_eq!(
            value.unwrap_or(&Value::Null),
            &want["value"],
            "{name}: {}",
            want["pointer"]
        );
    }
}

#[test]
fn each_case_gets_its_verdict() {
    assert!(CASES.len() > 150);
    assert_verdicts(&CASES);
}

#[test]
#[ignore = "needs kubectl"]
fn each_case_that_is_rendered_gets_its_verdict() {
    let cases = run_where(needs_kubectl);
    assert!(!cases.is_empty());
    assert_verdicts(&cases);
}

fn assert_verdicts(cases: &[Case]) {
    for Case {
        name,
        expect,
        done,
        report,
    } in cases
    {
        assert_findings(name, expect, list(&report["findings"]));
        match expect["exit"].as_i64() {
            Some(status) => assert_eq!(i64::from(done.status), status, "{name}: {}", done.err),
            None => assert!(
                done.status < 2 || expect["verdicts"].is_object(),
                "{name}: {}",
                done.err
            ),
        }
        for (listed, is_skipped) in [("skipped", true), ("decided", false)] {
            for rule in list(&expect[listed]) {
                assert_eq!(
                    check(report, text(rule))["status"] == "skipped",
                    is_skipped,
                    "{name}: {rule}"
                );
            }
        }
        assert!(
            list(&report["checks"])
                .iter()
                .all(|check| check["status"] != "skipped" || check["reason"].is_string()),
            "{name}"
        );
        for (shoot, verdict) in expect["verdicts"].as_object().into_iter().flatten() {
            assert_eq!(
                &list(&report["shoots"])
                    .iter()
                    .find(|own| own["name"] == **shoot)
                    .unwrap()["verdict"],
                verdict,
                "{name}"
            );
        }
        for part in ["changes", "machines"] {
            let Some(wanted) = expect[part].as_array() else {
                continue;
            };
            let entries = |entries: &[Value]| -> BTreeSet<String> {
                let line = |entry: &Value| format!("{} {}", entry["action"], key(entry)[2]);
                entries.iter().map(line).collect()
            };
            assert_eq!(entries(list(&report[part])), entries(wanted), "{name}");
        }
        for words in list(&expect["message"]) {
            assert!(
                done.err
                    .to_lowercase()
                    .contains(&text(words).to_lowercase()),
                "{name}: {words} is not in {}",
                done.err
            );
        }
    }
}

#[test]
fn each_case_is_fixed_in_place_as_it_expects() {
    let cases: Vec<&Case> = CASES
        .iter()
        .filter(|case| case.expect.get("fixed").is_some())
        .collect();
    cases.par_iter().for_each(|case| {
        let (scratch, arguments) = (Scratch::of(&case.name), case.arguments());
        let before = objects_under(&scratch.path("input"));
        let more: Vec<&str> = list(&case.expect["fix_args"]).iter().map(text).collect();
        let done = scratch
            .drift(&format!(
                "fix {} --in-place --yes --allow-disruptive {}",
                arguments.split_once(' ').unwrap().1,
                more.join(" ")
            ))
            .keeps_secrets();
        assert!(done.status < 2, "{}: {}", case.name, done.out);
        let after = objects_under(&scratch.path("input"));
        assert!(
            case.expect["unchanged"] != true || before == after,
            "{}",
            case.name
        );
        assert_fixed(&case.name, &case.expect, &after);
        let report = scratch.report(&arguments);
        assert!(
            case.expect["remains"] == true
                || judged(&case.expect, list(&report["findings"])).is_empty(),
            "{}",
            case.name
        );
    });
}

#[test]
fn each_rule_fires_in_one_case_and_passes_in_another() {
    let listing = Scratch::new().drift("explain").out;
    let rules: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|word| word.contains('/'))
        .collect();
    assert!(rules.len() > 40);
    for (rule, status) in rules
        .iter()
        .flat_map(|rule| [(rule, "failed"), (rule, "passed")])
    {
        assert!(
            CASES
                .iter()
                .any(|case| check(&case.report, rule)["status"] == status),
            "{rule} has {status} in no case"
        );
    }
}

/// Audits each set of objects as a cluster of its own, in one run, and returns the findings of each.
fn audit_each(sets: &[Vec<Value>]) -> Vec<Vec<Value>> {
    if sets.is_empty() {
        return Vec::new();
    }
    let scratch = Scratch::new();
    sets.iter()
        .enumerate()
        .for_each(|(number, objects)| scratch.write(&format!("{number}.json"), as_list(objects)));
    let report = scratch.report(&(0..sets.len()).fold("audit".to_owned(), |words, number| {
        format!("{words} -f {number}={number}.json")
    }));
    assert_eq!(report["problems"], Value::Array(Vec::new()));
    let of = |number: usize| {
        list(&report["findings"])
            .iter()
            .filter(|finding| text(&finding["object"]["cluster"]) == number.to_string())
            .cloned()
            .collect()
    };
    (0..sets.len()).map(of).collect()
}

/// The verdicts in these were produced by the controllers' own code.
#[test]
fn each_corpus_gets_upstreams_verdicts_and_its_fixes_work() {
    let corpora: Vec<_> = files_under(&case(""))
        .into_iter()
        .filter(|file| file.to_str().unwrap().ends_with(".jsonl.gz"))
        .collect();
    assert_eq!(corpora.len(), 9);
    corpora.par_iter().for_each(|file| {
        let cases: Vec<Value> = String::from_utf8(gunzip(file))
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let sets: Vec<Vec<Value>> = cases
            .iter()
            .map(|case| list(&case["objects"]).to_vec())
            .collect();
        let (mut trials, mut patched) = (Vec::new(), Vec::new());
        for ((case, objects), findings) in cases.iter().zip(&sets).zip(audit_each(&sets)) {
            let name = text(&case["name"]);
            assert_findings(name, case, &findings);
            let Some(first) = judged(case, &findings)
                .first()
                .map(|finding| (*finding).clone())
            else {
                continue;
            };
            assert!(
                case["unchanged"] != true
                    || list(&first["fixes"]).iter().all(|fix| fix["optIn"] == true),
                "{name}"
            );
            for (position, fix) in list(&first["fixes"]).iter().enumerate() {
                let objects = crate::fixes::applied(objects, fix);
                if position == 0 && fix["optIn"] == false && first["rule"] == "cpms/template-drift"
                {
                    assert_fixed(name, case, &objects);
                }
                patched.push(objects);
                trials.push((name, first["rule"].clone(), fix.clone(), findings.clone()));
            }
        }
        for ((name, rule, fix, before), after) in trials.iter().zip(audit_each(&patched)) {
            crate::fixes::assert_mended(name, rule, fix, before, &after);
        }
    });
}
