//! Text that looks like one of our objects and is not read whole is a problem, never a silence.

use crate::support::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

const INJURIES_OF_EACH_SAMPLE: usize = 250;
const MARKS: [&str; 14] = [
    "\"", "'", ": ", "{", "}", "[", "]", ",", "\n", "\t", "- ", "@", "*", "\\",
];
const LINES: [&str; 10] = [
    "<<<<<<< HEAD",
    "=======",
    "<snip>",
    "---",
    "...",
    "// a comment",
    "--More--",
    "$ kubectl get machines",
    "```",
    "Warning: this API is deprecated",
];

#[derive(Clone, Debug)]
enum Injury {
    Insert(Index, &'static str),
    Delete(Index, usize),
    InsertLine(&'static str),
    DeleteLine,
    Dedent,
    Indent,
}

fn injuries() -> impl Strategy<Value = (Index, Injury)> {
    let injury = prop_oneof![
        3 => (any::<Index>(), prop::sample::select(&MARKS[..])).prop_map(|(at, mark)| Injury::Insert(at, mark)),
        2 => (any::<Index>(), 1..6_usize).prop_map(|(at, length)| Injury::Delete(at, length)),
        3 => prop::sample::select(&LINES[..]).prop_map(Injury::InsertLine),
        1 => Just(Injury::DeleteLine),
        1 => Just(Injury::Dedent),
        1 => Just(Injury::Indent),
    ];
    (any::<Index>(), injury)
}

/// Nothing, for the last line of a YAML document: what is left of that at the margin cannot be
/// told from prose after a whole object.
fn injured(text: &str, line: Index, injury: &Injury) -> Option<String> {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let number = line.index(lines.len());
    if !text.starts_with('{') && lines.get(number + 1).is_none_or(|next| next == "---") {
        return None;
    }
    let line = &mut lines[number];
    match injury {
        Injury::Insert(at, mark) => line.insert_str(at.index(line.len() + 1), mark),
        Injury::Delete(at, length) => {
            let start = at.index(line.len() + 1);
            line.replace_range(start..line.len().min(start + length), "");
        }
        Injury::InsertLine(foreign) => *line = format!("{foreign}\n{line}"),
        Injury::DeleteLine => _ = lines.remove(number),
        Injury::Dedent => *line = line.trim_start().to_owned(),
        Injury::Indent => line.insert(0, ' '),
    }
    Some(lines.join("\n") + "\n")
}

/// All JSON is YAML too.
fn is_valid(text: &str) -> bool {
    granit_parser::Parser::new_from_str(text).all(|event| event.is_ok())
}

fn objects_of(yaml: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(yaml).unwrap()
}

/// The same objects as documents, as a YAML List, and as a JSON List on many lines and on one.
fn samples() -> Vec<String> {
    let mut samples = Vec::new();
    for name in ["openshift.yaml", "azure.yaml"] {
        let objects = objects_of(&example(name));
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
        samples.extend([
            example(name),
            serde_saphyr::to_string(&list).unwrap(),
            as_list(&objects),
            list.to_string(),
            serde_json::to_string_pretty(&objects[0]).unwrap(),
        ]);
    }
    samples
}

#[test]
fn no_injury_that_leaves_the_text_invalid_changes_the_findings_without_a_problem() {
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(18),
        ..Config::default()
    });
    let mut silent = Vec::new();
    for sample in samples() {
        let mut texts = vec![sample.clone()];
        while texts.len() <= INJURIES_OF_EACH_SAMPLE {
            let (line, injury) = injuries().new_tree(&mut runner).unwrap().current();
            texts.extend(injured(&sample, line, &injury).filter(|text| !is_valid(text)));
        }
        // Each is a cluster of its own, so one run audits them all.
        let (scratch, mut arguments) = (Scratch::new(), "audit".to_owned());
        for (number, text) in texts.iter().enumerate() {
            scratch.write(&format!("{number}/a"), text);
            arguments += &format!(" -f {number}={number}");
        }
        let report = scratch.report(&arguments);
        let outcome = |number: usize| {
            let is_own = |entry: &&Value| text(&entry["object"]["cluster"]) == number.to_string();
            let findings: Vec<&Value> = list(&report["findings"]).iter().filter(is_own).collect();
            let objects = &report["clusters"][number]["objects"];
            (verdicts(&json!({"findings": findings})), objects)
        };
        for (number, text) in texts.iter().enumerate() {
            let is_named = |problem: &Value| {
                problem["file"] == format!("{number}/a") && problem["line"].is_number()
            };
            if !list(&report["problems"]).iter().any(is_named) && outcome(number) != outcome(0) {
                let changed = text
                    .lines()
                    .zip(sample.lines())
                    .position(|(new, old)| new != old);
                let around = text
                    .lines()
                    .skip(changed.unwrap_or(0).saturating_sub(1))
                    .take(4);
                silent.push(around.collect::<Vec<_>>().join("\n"));
            }
        }
    }
    assert!(silent.is_empty(), "{}", silent.join("\n\n"));
}

/// In a folder, where less is expected of a file than of one that is named.
fn audit(text: &str) -> Done {
    let scratch = Scratch::with("in/a", text);
    scratch.write("in/other.yaml", example("gardener.yaml"));
    scratch.drift("audit in")
}

fn pool_as_json() -> Value {
    objects_of(&example("azure.yaml")).remove(0)
}

#[test]
fn a_warning_before_a_nested_kind_is_dropped() {
    let nested = "      kind: AWSMachineProviderConfig";
    let whole = example("openshift.yaml");
    let noisy = whole.replace(&format!("\n{nested}"), &format!("\nWarning: old\n{nested}"));
    let [whole, noisy] = [whole, noisy].map(|text| Scratch::with("a", text).report("audit a"));
    assert_eq!(noisy["problems"], json!([]));
    assert_eq!(verdicts(&noisy), verdicts(&whole));
}

#[test]
fn half_of_an_object_is_named_by_its_line_and_is_not_judged() {
    for (line, number) in [("spec:", 6), ("  template:", 10)] {
        let parted = example("azure.yaml").replace(&format!("\n{line}"), &format!("\n---\n{line}"));
        let report = Scratch::with("a", parted).report("audit a");
        assert_eq!(report["problems"][0]["line"], number);
        assert_eq!(report["clusters"][0]["objects"], 0);
    }
    audit(&example("azure.yaml").replace("  template:", "<snip>\n  template:"))
        .expect(2)
        .says("in/a:9");
}

#[test]
fn prose_bullets_and_snippets_after_a_whole_object_are_no_problem() {
    let pool = example("azure.yaml");
    for text in [
        format!("{pool}- restarted the controller\n- waited\n"),
        format!("{pool}Tried so far:\n  - restarting\n  - waiting\n"),
        format!("```\n{pool}```\nWe then set:\n```\nspec:\n  replicas: 3\n```\n"),
        format!("{pool}apiVersion: v1\nkind: Config\nclusters: []\n"),
    ] {
        audit(&text).expect(1).says("capz/plan-false-drift");
    }
}

#[test]
fn json_with_a_comment_or_wrapped_inside_its_kind_is_a_problem() {
    let pretty = serde_json::to_string_pretty(&pool_as_json()).unwrap();
    audit(&pretty.replace("  \"spec\"", "  // why\n  \"spec\""))
        .expect(2)
        .says("not valid JSON");
    audit(
        &pool_as_json()
            .to_string()
            .replace("AzureMach", "AzureMach\n"),
    )
    .expect(2)
    .says("wrapped");
}

#[test]
fn the_whole_items_of_a_list_that_lost_its_start_are_judged() {
    let list =
        json!({"apiVersion": "v1", "items": [mock::pool("lost"), pool_as_json()], "kind": "List"});
    for text in [
        list.to_string(),
        serde_json::to_string_pretty(&list).unwrap(),
    ] {
        audit(&text[text.find("lost").unwrap()..])
            .expect(2)
            .says("never opened")
            .says("demo/workers");
    }
}

#[test]
fn a_saved_refusal_is_a_problem_unless_the_kind_is_listed_too() {
    let status = |code: u16, plural: &str, group: &str| {
        json!({"apiVersion": "v1", "kind": "Status", "reason": "Forbidden", "code": code,
               "details": {"group": group, "kind": plural}})
        .to_string()
    };
    let pools = status(403, "azuremachinepools", "infrastructure.cluster.x-k8s.io");
    audit(&pools).expect(2).says("azuremachinepools");
    audit(&format!("{pools}\n{}", example("azure.yaml"))).expect(1);
    audit(&status(403, "secrets", "")).expect(1);
    audit(r#"{"apiVersion": "v1", "kind": "Status", "reason": "Unauthorized", "code": 401}"#)
        .expect(2)
        .says("Log in");

    let in_dump = "dump/cluster-scoped-resources/core/refused.json";
    let scratch = Scratch::with(in_dump, pools);
    scratch.write("dump/gardener.yaml", example("gardener.yaml"));
    scratch.drift("audit dump").expect(1);
}

#[test]
fn a_named_archive_that_is_none_is_a_problem() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    let files: [(&str, &[u8]); 4] = [
        ("a.tgz", pointer.as_bytes()),
        ("a.tar", &[0; 2048]),
        ("a.ZIP", b""),
        ("a", b"Rar!\x1a\x07\x01\x00"),
    ];
    for (name, bytes) in files {
        let scratch = Scratch::with(name, bytes);
        scratch.write("good.gz", example("azure.yaml"));
        scratch
            .drift(&format!("audit good.gz {name}"))
            .expect(2)
            .says("archive");
        scratch.drift("audit .").expect(1);
    }
}

#[cfg(unix)]
#[test]
fn a_broken_link_is_a_problem_if_it_is_called_like_a_manifest() {
    let scratch = Scratch::with("in/a.yaml", example("azure.yaml"));
    let link =
        |target: &str, name: &str| std::os::unix::fs::symlink(target, scratch.path(name)).unwrap();
    link("gone", "in/notes.txt");
    scratch.drift("audit in").expect(1);
    link("gone", "in/set.yaml");
    link("loop.json", "in/loop.json");
    scratch
        .drift("audit in")
        .expect(2)
        .says("in/set.yaml")
        .says("in/loop.json");
}

#[test]
fn a_path_that_does_not_exist_is_not_counted_as_read() {
    Scratch::with("a", example("azure.yaml"))
        .drift("audit a gone")
        .expect(2)
        .says("in 1 file ");
}

#[test]
fn text_keeps_its_verdict_however_it_was_saved() {
    let text = format!("# caf\u{e9} \u{2014} 1\n{}", example("azure.yaml")).replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let saves: [Vec<u8>; 6] = [
        text.chars()
            .map(|c| u8::try_from(c).unwrap_or(0x97))
            .collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked
            .chars()
            .flat_map(|c| u32::from(c).to_le_bytes())
            .collect(),
        marked.into_bytes(),
    ];
    for bytes in saves {
        let report = Scratch::with("a", bytes).report("audit a");
        assert_eq!(
            finding(&report, "capz/plan-false-drift")["object"]["line"],
            3
        );
    }
}
