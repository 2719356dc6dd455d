//! A stand-in for a value that is not known, which moves with its place through a merge.
//!
//! It is a map with one key that no object has. So a patch can merge into it, and it is still
//! unknown; a patch that replaces it makes the place known.

use crate::model::{Mark, Marking, Path, Step, mask};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const KEY: &str = "\0unknown";

pub fn withheld() -> Value {
    json!({ KEY: false })
}

/// `text` is what stood in the value's place, or null.
pub fn masked(text: Value) -> Value {
    json!({ KEY: [text] })
}

pub fn is(value: &Value) -> bool {
    value.get(KEY).is_some()
}

/// Whether the path leads to a stand-in, or into one.
pub fn covers(root: &Value, path: &Path) -> bool {
    (0..=path.0.len()).any(|depth| is(Path(path.0[..depth].to_vec()).read(root)))
}

/// The same for an RFC 6901 pointer.
pub fn covers_pointer(root: &Value, pointer: &str) -> bool {
    let ends = pointer.match_indices('/').map(|(end, _)| end);
    ends.chain([pointer.len()])
        .any(|end| root.pointer(&pointer[..end]).is_some_and(is))
}

/// Whether one lies at or below the value.
pub fn lies_in(value: &Value) -> bool {
    match value {
        Value::Object(map) => is(value) || map.values().any(lies_in),
        Value::Array(items) => items.iter().any(lies_in),
        _ => false,
    }
}

/// The path, without the key that makes a stand-in.
pub fn visible_part(path: &Path) -> Path {
    let is_own = |step: &&Step| !matches!(step, Step::Key(key) if key == KEY);
    Path(path.0.iter().take_while(is_own).cloned().collect())
}

/// Puts a stand-in for each mask and variable that `value` has gained since `earlier`.
pub fn cover_new_masks(value: &mut Value, earlier: &Value) {
    let is_text = |path: &Path| !covers(earlier, path);
    let texts: BTreeSet<&str> = mask::masked_paths(earlier, true)
        .into_iter()
        .filter(is_text)
        .filter_map(|path| path.read(earlier).as_str())
        .collect();
    for path in mask::masked_paths(value, true) {
        let text = path.read(value).clone();
        if !covers(value, &path) && !texts.contains(text.as_str().unwrap_or_default()) {
            path.set(value, masked(text));
        }
    }
}

/// Takes every stand-in out again, and marks its place.
pub fn uncover(value: &mut Value) -> Vec<Mark> {
    let mut marks = Vec::new();
    find(value, &Path::default(), &mut marks);
    for mark in &marks {
        let text = mark.path.read(value)[KEY][0].clone();
        match mark.path.split_last() {
            Some((_, Step::Index(_))) => mark.path.set(value, text),
            _ => mark.path.put(value, text),
        }
    }
    marks
}

fn find(value: &Value, path: &Path, marks: &mut Vec<Mark>) {
    match value {
        Value::Object(_) if value[KEY].is_array() => marks.push(Mark::masked(path)),
        Value::Object(_) if is(value) => marks.push(Mark {
            path: path.clone(),
            marking: Marking::Withheld(None),
        }),
        Value::Object(map) => {
            for (key, inner) in map {
                find(inner, &path.key(key), marks);
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                find(item, &path.index(index), marks);
            }
        }
        _ => {}
    }
}
