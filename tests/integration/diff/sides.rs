//! Two states to compare, and ways to change them.

use crate::support::*;
use serde_json::Value;
use std::path::PathBuf;

pub const MASK: &str = "***HIDDEN***";

pub fn fixture(name: &str) -> PathBuf {
    repository("tests/fixtures/diff").join(name)
}

/// The report on a fixture's files as they are.
pub fn report_on(name: &str) -> Value {
    let mut command = Scratch::new().command("diff old new -o json");
    command.current_dir(fixture(name)).run().json()
}

/// One state.
#[derive(Clone)]
pub struct State(pub Vec<Value>);

#[derive(Clone)]
pub struct Sides {
    pub old: State,
    pub new: State,
}

impl State {
    /// The first object of the kind whose name ends so.
    #[track_caller]
    pub fn object(&mut self, kind: &str, ending: &str) -> &mut Value {
        let mut objects = self.0.iter_mut();
        objects.find(|own| is(own, kind, ending)).unwrap()
    }

    /// Writes a value, and the maps that lead to it. Null removes it.
    #[track_caller]
    pub fn set(&mut self, kind: &str, ending: &str, pointer: &str, value: impl Into<Value>) {
        put(self.object(kind, ending), pointer, value.into());
    }

    pub fn remove(&mut self, kind: &str, ending: &str) {
        self.0.retain(|own| !is(own, kind, ending));
    }

    /// Adds a copy of an object under another name.
    pub fn copy(&mut self, kind: &str, ending: &str, name: &str) {
        let mut copy = self.object(kind, ending).clone();
        copy["metadata"]["name"] = name.into();
        self.0.push(copy);
    }
}

fn is(object: &Value, kind: &str, ending: &str) -> bool {
    object["kind"] == kind && text(&object["metadata"]["name"]).ends_with(ending)
}

pub fn put(object: &mut Value, pointer: &str, value: Value) {
    let steps = pointer.split('/').skip(1);
    let steps: Vec<String> = steps.map(|step| step.replace("~1", "/")).collect();
    let (last, parents) = steps.split_last().unwrap();
    let parent = parents.iter().fold(object, |at, step| below(at, step));
    match parent {
        Value::Object(map) if value.is_null() => _ = map.remove(last),
        _ => *below(parent, last) = value,
    }
}

fn below<'v>(value: &'v mut Value, step: &str) -> &'v mut Value {
    if value.is_array() {
        return &mut value[step.parse::<usize>().unwrap()];
    }
    &mut value[step]
}

impl Sides {
    pub fn of(name: &str) -> Sides {
        let side = |side| State(objects_under(&fixture(name).join(side)));
        Sides {
            old: side("old"),
            new: side("new"),
        }
    }

    pub fn same(objects: Vec<Value>) -> Sides {
        Sides {
            old: State(objects.clone()),
            new: State(objects),
        }
    }

    /// The example cluster of the docs, twice.
    pub fn demo() -> Sides {
        Sides::same(crate::plan::demo::objects())
    }

    pub fn both(&mut self) -> [&mut State; 2] {
        [&mut self.old, &mut self.new]
    }

    /// With `old.json` and `new.json`.
    pub fn scratch(&self) -> Scratch {
        let scratch = Scratch::with("old.json", as_list(&self.old.0));
        scratch.write("new.json", as_list(&self.new.0));
        scratch
    }

    pub fn run(&self, flags: &str) -> Done {
        let arguments = format!("diff old.json new.json {flags}");
        self.scratch().drift(&arguments).keeps_secrets()
    }

    pub fn report(&self) -> Value {
        self.run("-o json").json()
    }
}

/// `action name` for each object that came or went, and `name path` for each difference.
pub fn changes(report: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for change in list(&report["changes"]) {
        let name = text(&change["object"]["name"]);
        if change["action"] != "update" {
            lines.push(format!("{} {name}", text(&change["action"])));
        }
        for difference in list(&change["differences"]) {
            let path = text(&difference["path"]);
            let short = path.rsplit("providerSpec.value.").next().unwrap();
            lines.push(format!("{name} {short}"));
        }
    }
    lines
}

/// `action name`, and then the successor.
pub fn machines(report: &Value) -> Vec<String> {
    let line = |own: &Value| {
        let words = [&own["action"], &own["object"]["name"], &own["by"]["name"]];
        words.map(text).join(" ").trim_end().to_owned()
    };
    list(&report["machines"]).iter().map(line).collect()
}

#[track_caller]
pub fn assert_same(report: &Value) {
    assert_eq!([changes(report), machines(report)].concat(), [""; 0]);
}
