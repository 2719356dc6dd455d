use super::parsed::Parsed;
use super::yaml::{self, scalar};
use super::{Filter, Request, json_pack, read};
use crate::families::catalog;
use crate::model::{Json, LAST_APPLIED, Origin, Path};
use crate::source::Extras;
use crate::source::content::Content;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const SAMPLES: [&[u8]; 6] = [
    include_bytes!("../../../tests/cases/inputs/shell-transcript/input/terminal.txt"),
    include_bytes!("../../../tests/cases/inputs/markdown-ticket/input/ticket.md"),
    include_bytes!("../../../tests/cases/inputs/utf16-powershell/input/all.yaml"),
    include_bytes!("../../../tests/cases/inputs/yaml-anchors-and-merge/input/machines.yaml"),
    include_bytes!("../../../tests/cases/inputs/kubectl-kyaml/input/all.yaml"),
    JSON_LIST,
];
const JSON_LIST: &[u8] =
    include_bytes!("../../../tests/cases/inputs/raw-api-lists/input/machines.json");
const YAML_LIST: &[u8] =
    include_bytes!("../../../tests/cases/inputs/kubectl-yaml-list/input/all.yaml");

fn content(bytes: &[u8]) -> Content {
    content_by(&Filter::new(catalog::kinds()), bytes)
}

fn content_by(filter: &Filter, mut bytes: &[u8]) -> Content {
    read(
        &mut bytes,
        &Request {
            filter,
            origin: Origin::default(),
            implied: None,
            is_named: false,
        },
    )
    .0
}

#[test]
fn scalars_are_typed_as_kubectl_types_them() {
    for text in [
        "120",
        "0170",
        "0o170",
        "0x78",
        "0b1111000",
        "1_20",
        "+120",
        "120.0",
        "1.2e2",
    ] {
        assert_eq!(scalar::resolve(text), json!(120), "{text}");
    }
    for (text, value) in [
        ("089", json!(89)),
        ("1.10", json!(1.1)),
        ("-0x10", json!(-16)),
        ("On", json!(true)),
        ("n", json!(false)),
        ("~", Value::Null),
    ] {
        assert_eq!(scalar::resolve(text), value, "{text}");
    }
    for text in [
        "yEs",
        "tRue",
        "1:30",
        "2026-01-01",
        "1234e567",
        "=",
        "1.2.3",
        "-",
        ".",
        "0x",
        "+inf",
        "1e",
    ] {
        assert_eq!(scalar::resolve(text), json!(text));
    }
}

#[test]
fn merges_and_repeated_keys_go_by_position() {
    let parsed = yaml::parse(
        "a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 0, <<: [*a, *b], w: 3}\non: !!str 5\nd: {e: 1}\nd: {f: 2}\n",
    )
    .unwrap()
    .value;
    assert_eq!(
        [&parsed["c"], &parsed["true"], &parsed["d"]],
        [
            &json!({"x": 1, "z": 1, "w": 3}),
            &json!("5"),
            &json!({"f": 2})
        ]
    );
}

const JSON_SCRAPS: [&str; 18] = [
    " ",
    "\n",
    "\t",
    "\r",
    "\u{1}",
    "é",
    ",",
    ":",
    "\"",
    "\\",
    "\\u00e9",
    "\\ud800",
    "}",
    "]",
    "-0",
    "1e2",
    "null",
    "\"a\":[true,null,-1,{}],",
];

#[test]
fn the_short_cut_takes_all_json_but_fractions() {
    let packed = |text: &str| json_pack::pack(text)?.root().to_value();
    for text in [
        r#"{"b":1,"a":[true,false,null,-7,18446744073709551615],"b":{ }}"#,
        "{\r\n\t\"é\\n\" : \"\\ud83d\\ude00\\\"\" , \"\":[ ]\n}",
    ] {
        assert_eq!(packed(text), Some(serde_json::from_str(text).unwrap()));
    }
    for text in [
        "[1.0]",
        "[1e2]",
        "[01]",
        "[1,]",
        "[,1]",
        "[1 2]",
        "[nul]",
        "[truer]",
        "[\"\t\"]",
        "[\"a",
        "{1:2}",
        "{\"a\" 1}",
        "{\"a\":1,}",
        "{\"a\":}",
        "[}",
        "[",
        "",
    ] {
        assert_eq!(packed(text), None, "{text}");
    }
    assert_eq!(packed(&"[".repeat(100_000)), None);
}

proptest! {
    #![proptest_config(Config { cases: 250, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn corrupt_text_gives_no_more_objects_than_it_had(sample in 0..SAMPLES.len(), cut: prop::sample::Index, changes: Vec<(prop::sample::Index, u8)>) {
        let mut bytes = SAMPLES[sample][..=cut.index(SAMPLES[sample].len())].to_vec();
        for (at, byte) in changes.iter().take(6) {
            *at.get_mut(&mut bytes) = if *byte < 128 { b"\n\r\t \"'\\{}[]:-#&*!|\x1b\0"[usize::from(*byte) % 20] } else { *byte };
        }
        prop_assert!(content(&bytes).objects.len() <= content(SAMPLES[sample]).objects.len());
    }

    #[test]
    fn a_cut_list_is_a_problem_and_gives_only_whole_objects(is_json: bool, cut: prop::sample::Index) {
        let sample = if is_json { JSON_LIST } else { YAML_LIST };
        let (whole, cut) = (content(sample), content(&sample[..200 + cut.index(sample.len() - 260)]));
        prop_assert!(!cut.problems.is_empty());
        prop_assert!(cut.objects.iter().all(|object| whole.objects.iter().any(|own| own.has_content_of(object))));
    }

    #[test]
    fn the_short_cut_reads_yaml_as_the_full_parser_does_or_gives_up(start: prop::sample::Index, changes in prop::collection::vec((any::<prop::sample::Index>(), 0..20_usize), 0..3)) {
        const INSERTED: [&str; 20] = [" ", "  ", "\n", "\n  ", "- ", ": ", ":", " #", "'", "\"", "\\", "&a ", "{", "|", "on", "\n- ", "\nitems:\n", "? ", ",", "0"];
        let whole = std::str::from_utf8(YAML_LIST).unwrap();
        let items: Vec<&str> = whole.split("\n- ").skip(1).filter(|item| !item.contains('|') && !item.contains("kind: List")).collect();
        let mut text = format!("items:\n- {}\n", start.get(&items));
        prop_assume!(yaml::plain::pack(&text).is_some());
        for (at, inserted) in changes {
            text.insert_str(at.index(text.len()), INSERTED[inserted]);
        }
        if let Some(quick) = yaml::plain::pack(&text).map(Parsed::into_tree) {
            let full = yaml::tree::build(&text, None).unwrap();
            prop_assert_eq!((quick.value, quick.item_lines), (full.value, full.item_lines), "{}", text);
        }
    }

    #[test]
    fn the_short_cut_reads_json_as_serde_does_or_gives_up(item: prop::sample::Index, changes in prop::collection::vec((any::<prop::sample::Index>(), 0..JSON_SCRAPS.len()), 0..3)) {
        let list: Value = serde_json::from_slice(JSON_LIST).unwrap();
        let mut text = format!("{:#}", item.get(list.items("items")));
        prop_assert!(json_pack::pack(&text).is_some());
        for (at, scrap) in changes {
            text.insert_str(text.floor_char_boundary(1 + at.index(text.len() - 1)), JSON_SCRAPS[scrap]);
        }
        if let Some(quick) = json_pack::pack(&text) {
            let full = serde_json::Deserializer::from_str(&text).into_iter::<Value>().next();
            prop_assert_eq!(quick.root().to_value(), full.unwrap().ok(), "{}", text);
        }
    }

    #[test]
    fn an_object_is_the_same_with_and_without_a_tree(item: prop::sample::Index, is_json: bool, changes: [(prop::sample::Index, prop::sample::Index, prop::sample::Index); 3]) {
        let list = yaml::parse(std::str::from_utf8(YAML_LIST).unwrap()).unwrap().value;
        let mut value = item.get(list.items("items")).clone();
        let places = ["metadata", "metadata.uid", "metadata.name", "metadata.namespace", "metadata.deletionTimestamp", "metadata.managedFields", "metadata.annotations", "metadata.labels.a", "spec", "spec.extra", "status.conditions", "status.conditions[0].type", "items", "object", "type"];
        let odd = [json!(null), json!(""), json!("ADDED"), json!(-7), json!(1.5), json!(true), json!("***HIDDEN***"), json!("${X}"), json!([]), json!([{"manager": "m", "fieldsV1": {"f:spec": {}}}]), json!({}), json!({LAST_APPLIED: "{\"spec\":{}}", "b": "c"})];
        for (place, other, chance) in changes {
            if chance.index(2) == 0 {
                Path::from(*place.get(&places)).set(&mut value, other.get(&odd).clone());
            }
        }
        let text = if is_json { value.to_string() } else { yaml::write::to_string(&[value]).unwrap() };
        let quick = Filter::with_extras(catalog::kinds(), &Extras::history());
        let [quick, plain] = [&quick, &quick.exhaustive()].map(|filter| {
            let content = content_by(filter, text.as_bytes());
            format!("{:?} {:?} {:?}", content.objects, content.problems, content.listed)
        });
        prop_assert_eq!(quick, plain, "{}", text);
    }

    #[test]
    fn any_text_that_is_written_reads_back_as_itself(text in "[-+_.:0-9a-fnoxyYN~#'\" \n\u{e9}\u{85}\u{feff}]{0,7}") {
        let value = json!({ text.clone(): [text] });
        prop_assert_eq!(yaml::parse(&yaml::write::to_string(&value).unwrap()).unwrap().value, value);
    }
}
