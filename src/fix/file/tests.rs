use super::edit::{Uneditable, edited};
use crate::compare::patch;
use crate::families::common::machine_api::MACHINE;
use crate::model::{Object, Origin, Patch, Path};
use crate::source::text::yaml::{self, write};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn values() -> impl Strategy<Value = Value> {
    let words = prop::sample::select(vec![
        "plain",
        "y",
        "1_000",
        "",
        "it's: #1",
        "two\nlines",
        "caf\u{e9}",
        "- x",
    ]);
    let scalars = prop_oneof![
        words.prop_map(Value::from),
        any::<u8>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
        Just(Value::Null)
    ];
    scalars.prop_recursive(3, 16, 4, |inner| {
        let keys = prop::sample::select(vec!["a", "b", "on", "example.com/k", "c"]);
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec((keys, inner), 0..4).prop_map(Value::from_iter)
        ]
    })
}

fn paths(value: &Value, at: Path) -> Vec<Path> {
    let below: Vec<Path> = match at.read(value) {
        Value::Object(map) => map.keys().map(|key| at.key(key)).collect(),
        Value::Array(items) => (0..items.len()).map(|index| at.index(index)).collect(),
        _ => Vec::new(),
    };
    below
        .into_iter()
        .flat_map(|path| paths(value, path))
        .chain([at])
        .collect()
}

fn machine(spec: Value) -> Value {
    json!({"apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine", "metadata": {"name": "m"}, "spec": spec, "status": {"last": 1}})
}

fn edit(text: &str, old: &Value, new: &Value) -> Result<String, Uneditable> {
    let patch = Patch {
        object: Object::new(MACHINE, old, Vec::new(), Origin::default()).into(),
        ops: patch::between(old, new),
    };
    edited(text.as_bytes(), &[patch]).map(|bytes| String::from_utf8(bytes).unwrap())
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_edit_equals_its_patch_and_leaves_the_other_lines_alone(spec in values(), new_value in values(), at: Index, action in 0..3, style in 0..6) {
        let old = machine(json!({"first": 0, "inner": spec, "later": 0}));
        let (mut new, path) = (old.clone(), at.get(&paths(&old, "spec.inner".into())).clone());
        match (action, path.get_mut(&mut new).unwrap()) {
            (0, Value::Array(items)) => items.insert(at.index(items.len() + 1), new_value),
            (0, Value::Object(map)) => _ = map.insert("added".into(), new_value),
            (1, _) => _ = path.remove(&mut new),
            (_, place) => *place = new_value,
        }
        let wrap = |object: &Value| if style % 2 == 0 { object.clone() } else { json!({"apiVersion": "v1", "kind": "List", "items": [object, {"kind": "Other"}]}) };
        let text = match style {
            0 => write::to_string(&old).unwrap().replace('\n', " # note\r\n"),
            1 => write::to_string(&wrap(&old)).unwrap(),
            2 | 3 => serde_json::to_string_pretty(&wrap(&old)).unwrap(),
            _ => wrap(&old).to_string(),
        };
        let result = edit(&text, &old, &new).map_err(|why| TestCaseError::fail(format!("{why}: {path}\n{text}\n{new}")))?;
        prop_assert_eq!(yaml::parse(&result).unwrap().value, wrap(&new), "{}", result);
        prop_assert!(style < 2 || serde_json::from_str::<Value>(&result).is_ok(), "{result}");
        prop_assert!(style != 0 || !result.replace("\r\n", "").contains('\n'), "{result}");
        let (before, after) = (&text[..text.find("first").unwrap() + 8], &text[text.find("later").unwrap()..]);
        prop_assert!(result.starts_with(before) && result.ends_with(after), "{result}");
        // Inside the edited value too, no more lines go than the old value and its key had.
        let lost = text.lines().count() - text.lines().filter(|line| result.lines().any(|kept| kept.trim_end_matches(',') == line.trim_end_matches(','))).count();
        prop_assert!(lost <= serde_json::to_string_pretty(path.read(&old)).unwrap().lines().count() + 2, "{text}\n{result}");
    }
}

#[test]
fn quotes_comments_and_indentation_stay_as_they_were() {
    let head = "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata: {name: m}\nstatus: {last: 1}\nspec:\n";
    let expectations = [
        (
            "  a: 'x'  # why\n  b: \"x\"\n",
            json!({"a": "it's", "b": "z"}),
            "  a: 'it''s'  # why\n  b: \"z\"\n",
        ),
        (
            "  a:   # none\n  b: |\n    text\n  c: 1",
            json!({"a": 1, "b": "z"}),
            "  a: 1   # none\n  b: z",
        ),
        (
            "  a:\n    - 1 # one\n",
            json!({"a": [1, "on"]}),
            "  a:\n    - 1 # one\n    - \"on\"\n",
        ),
        (
            "  a: {x: 1}\n",
            json!({"a": {"x": 1, "z": [2]}}),
            "  a: {x: 1, \"z\": [2]}\n",
        ),
        (
            "  a: &a {x: 1}\n  b: *a\n  c:\n    <<: *a\n",
            json!({"a": {"x": 1}, "b": {"x": 2}, "c": {"x": 3}}),
            "  a: &a {x: 1}\n  b:\n    x: 2\n  c:\n    <<: *a\n    x: 3\n",
        ),
    ];
    for (old, spec, new) in expectations {
        let text = format!("{head}{old}");
        assert_eq!(
            edit(&text, &yaml::parse(&text).unwrap().value, &machine(spec)),
            Ok(format!("{head}{new}"))
        );
    }
}

#[test]
fn setting_many_keys_at_once_gives_the_text_that_setting_each_gives() {
    use super::splice::Editor;
    let text = "items:\r\n- spec: &shared\r\n    size: a # why\r\n- spec: *shared\r\n\
                - spec: {size: 'a'}\r\n- spec: {}\r\n- spec:\r\n    other: 1\r\n";
    let read = |text: &str| yaml::parse(text).unwrap().value;
    let mut meant = read(text);
    for item in meant["items"].as_array_mut().unwrap() {
        item["spec"]["size"] = "b".into();
    }
    let mut ops = patch::between(&read(text), &meant);
    let (mut together, mut in_turn) = (text.to_owned(), text.to_owned());
    let mut editor = Editor::new(&mut together, 0..text.len(), false);
    editor.set_keys(&ops, &meant).unwrap();
    // The second item follows its anchor.
    ops.remove(1);
    let mut editor = Editor::new(&mut in_turn, 0..text.len(), false);
    ops.iter().for_each(|op| editor.apply(op, &meant).unwrap());
    assert_eq!(read(&together), meant);
    assert_eq!(together, in_turn);
}
