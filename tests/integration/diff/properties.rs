//! What holds for any input.

use super::sides::*;
use crate::support::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rayon::prelude::*;
use serde_json::{Value, json};

const FIXTURES: [&str; 7] = [
    "azure-pool-rolled",
    "clean-move",
    "masters-edited-by-hand",
    "move-replaced-the-machines",
    "nothing-but-noise",
    "removed-scaled-and-applied",
    "template-edit-replaced-the-masters",
];
/// These say which object it is.
const IDENTITY: [&str; 5] = [
    "/apiVersion",
    "/kind",
    "/metadata/name",
    "/metadata/namespace",
    "/metadata/uid",
];

fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(17),
        ..Config::default()
    });
    let sample = |_| strategy.new_tree(&mut runner).unwrap().current();
    (0..count).map(sample).collect()
}

fn add_pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map
            .iter()
            .map(|(key, own)| (key.replace('/', "~1"), own))
            .collect(),
        Value::Array(items) => (0..)
            .map(|index: usize| index.to_string())
            .zip(items)
            .collect(),
        _ => Vec::new(),
    };
    for (step, child) in children {
        let pointer = format!("{at}/{step}");
        if step == "managedFields" || IDENTITY.contains(&pointer.as_str()) {
            continue;
        }
        add_pointers(child, &pointer, found);
        if pointer != "/metadata" {
            found.push(pointer);
        }
    }
}

/// Writes the value at some place of some object, and returns the place.
fn overwrite(state: &mut State, [object, place]: &[Index; 2], value: Value) -> String {
    let object = object.get_mut(&mut state.0);
    let mut pointers = Vec::new();
    add_pointers(object, "", &mut pointers);
    let pointer = place.get(&pointers);
    put(object, pointer, value);
    format!("{} {}{pointer}", object["kind"], object["metadata"]["name"])
}

#[track_caller]
fn assert_no_news(report: &Value, what: &str) {
    for part in ["changes", "machines", "findings", "resolved"] {
        assert_eq!(report[part], json!([]), "{what}: {part}");
    }
}

fn assert_differs_in_nothing(scratch: &Scratch, input: &str, what: &str) {
    assert_no_news(&scratch.report(&format!("diff {input} {input}")), what);
    scratch.drift(&format!("collect --archive own.tar.gz {input}"));
    // An install directory cannot be collected.
    if scratch.path("own.tar.gz").exists() {
        assert_no_news(&scratch.report(&format!("diff {input} own.tar.gz")), what);
        assert_no_news(&scratch.report(&format!("diff own.tar.gz {input}")), what);
    }
}

#[test]
fn no_case_differs_from_itself_or_from_its_own_dump() {
    let mut files = files_under(&case(""));
    files.retain(|file| file.ends_with("expect.json") && file.with_file_name("input").is_dir());
    assert!(files.len() > 100);
    let picked = samples(prop::sample::select(files), 30);
    picked.par_iter().for_each(|file| {
        let name = file.parent().unwrap().strip_prefix(case("")).unwrap();
        let name = name.to_str().unwrap();
        assert_differs_in_nothing(&Scratch::of(name), "input", name);
    });
}

#[test]
fn no_mangled_input_differs_from_itself_or_from_its_own_dump() {
    let values = vec![
        json!(null),
        json!(MASK),
        json!(""),
        json!(0),
        json!(1.5),
        json!("yes"),
        json!([]),
        json!({}),
        json!([{"name": "a"}]),
    ];
    let edit = (any::<[Index; 2]>(), prop::sample::select(values));
    let inputs = (
        prop::sample::select(&FIXTURES[..]),
        prop::collection::vec(edit, 1..6),
    );
    samples(inputs, 30)
        .into_par_iter()
        .for_each(|(name, edits)| {
            let mut state = Sides::of(name).new;
            let places = edits
                .into_iter()
                .map(|(at, value)| overwrite(&mut state, &at, value));
            let what = format!("{name}: {:?}", Vec::from_iter(places));
            assert_differs_in_nothing(
                &Scratch::with("in.json", as_list(&state.0)),
                "in.json",
                &what,
            );
        });
}

/// Each machine that went or came, whoever its partner is.
fn fates(report: &Value) -> Vec<String> {
    let machines = list(&report["machines"]).iter();
    let objects = machines.flat_map(|own| [&own["object"], &own["by"]]);
    objects
        .filter_map(|own| Some(own["name"].as_str()?.to_owned()))
        .collect()
}

#[track_caller]
fn assert_no_bolder(less: &Value, whole: &Value, what: &str) {
    let unprefixed = |line: &String| line.replace("shoot--books--ledger spec.shoot.", "ledger ");
    for line in changes(less).iter().map(unprefixed) {
        let mut known = changes(whole).into_iter();
        assert!(known.any(|own| own.starts_with(&line)), "{what}: {line}");
    }
    for name in fates(less) {
        assert!(fates(whole).contains(&name), "{what}: {name}");
    }
    for own in list(&less["checks"])
        .iter()
        .filter(|own| text(&own["rule"]).starts_with("moved/"))
    {
        let was = &check(whole, text(&own["rule"]))["status"];
        assert!(
            own["status"] == "skipped" || own["status"] == *was,
            "{what}: {own}"
        );
    }
    assert_eq!(less["resolved"], json!([]), "{what}");
}

#[test]
fn a_mask_makes_no_verdict_bolder() {
    let masks = (any::<bool>(), any::<[Index; 2]>());
    for name in FIXTURES {
        let whole = Sides::of(name).report();
        samples(&masks, 20)
            .into_par_iter()
            .for_each(|(is_old, at)| {
                let mut sides = Sides::of(name);
                let side = if is_old {
                    &mut sides.old
                } else {
                    &mut sides.new
                };
                let place = overwrite(side, &at, MASK.into());
                assert_no_bolder(&sides.report(), &whole, &format!("{name}: {place}"));
            });
    }
}

#[test]
fn a_kind_that_a_side_lacks_makes_no_verdict_bolder() {
    FIXTURES.into_par_iter().for_each(|name| {
        let (all, whole) = (Sides::of(name), Sides::of(name).report());
        let kinds =
            std::collections::BTreeSet::from_iter(all.old.0.iter().map(|own| text(&own["kind"])));
        for (kind, side) in kinds.into_iter().flat_map(|kind| [(kind, 0), (kind, 1)]) {
            let mut sides = all.clone();
            sides.both()[side].remove(kind, "");
            assert_no_bolder(
                &sides.report(),
                &whole,
                &format!("{name}: no {kind} on side {side}"),
            );
        }
    });
}
