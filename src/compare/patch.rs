//! From a difference to a patch, and from a patch back to a value.

use super::diff;
use crate::model::{Obj, Op, Patch, Path, Step};
use serde_json::{Value, json};

/// The patch that does to the object what `change` does to a copy of it.
pub fn edit(object: &Obj, change: impl FnOnce(&mut Value)) -> Patch {
    let mut new = object.value().clone();
    change(&mut new);
    Patch {
        object: object.clone(),
        ops: between(object.value(), &new),
    }
}

pub fn set(object: &Obj, path: impl Into<Path>, value: impl Into<Value>) -> Patch {
    edit(object, |copy| path.into().put(copy, value.into()))
}

pub fn between(old: &Value, new: &Value) -> Vec<Op> {
    let mut ops = Vec::new();
    diff::walk(
        &Path::default(),
        Some(old),
        Some(new),
        &mut |path, old, new| {
            let spliced = match (old, new) {
                (Some(Value::Array(old)), Some(Value::Array(new))) => splice(path, old, new),
                _ => None,
            };
            ops.extend(spliced.unwrap_or_else(|| {
                vec![Op {
                    path: path.clone(),
                    old: old.cloned(),
                    new: new.cloned(),
                }]
            }));
        },
    );
    ops
}

/// What takes an object to `new`, as a cluster accepts it: one patch for its status, after one for the rest.
pub fn by_subresource(old: &Obj, new: &Value) -> impl Iterator<Item = Patch> {
    let (status, rest): (Vec<Op>, _) = between(old.value(), new)
        .into_iter()
        .partition(Op::is_in_status);
    [rest, status]
        .into_iter()
        .filter(|ops| !ops.is_empty())
        .map(|ops| Patch {
            object: old.clone(),
            ops,
        })
}

/// If one list is the other with a run of items put in, only that run is touched.
fn splice(path: &Path, old: &[Value], new: &[Value]) -> Option<Vec<Op>> {
    let (short, long) = if old.len() < new.len() {
        (old, new)
    } else {
        (new, old)
    };
    let start = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    let end = start + long.len() - short.len();
    if short.is_empty() || short[start..] != long[end..] {
        return None;
    }
    let item = |index: usize| Some(long[index].clone());
    Some(if old.len() < new.len() {
        (start..end)
            .map(|index| Op {
                path: path.index(index),
                old: None,
                new: item(index),
            })
            .collect()
    } else {
        (start..end)
            .rev()
            .map(|index| Op {
                path: path.index(index),
                old: item(index),
                new: None,
            })
            .collect()
    })
}

/// Applies the operations as an RFC 6902 engine would. Nothing comes back if they do not fit.
pub fn applied(value: &Value, ops: &[Op]) -> Option<Value> {
    let patch: json_patch::Patch =
        serde_json::from_value(ops.iter().map(Op::to_json).collect()).ok()?;
    let mut value = value.clone();
    json_patch::patch(&mut value, &patch).ok().map(|()| value)
}

pub fn reversed(ops: &[Op]) -> Vec<Op> {
    ops.iter()
        .rev()
        .map(|op| Op {
            path: op.path.clone(),
            old: op.new.clone(),
            new: op.old.clone(),
        })
        .collect()
}

pub fn test(path: &Path, value: &Value) -> Value {
    json!({"op": "test", "path": path.pointer(), "value": value})
}

/// The operations, after tests that what they overwrite is still what it was in `before`. Kubernetes lets an absent
/// key pass a test against null.
pub fn guarded(before: &Value, ops: &[Op]) -> Vec<Value> {
    let mut tests = Vec::new();
    let mut require = |path: &Path| {
        let test = test(path, path.read(before));
        if !tests.contains(&test) {
            tests.push(test);
        }
    };
    for op in ops {
        // An index means nothing once its list has been reordered, so the entry's own names are tested too.
        for depth in
            (0..op.path.0.len()).filter(|depth| matches!(op.path.0[*depth], Step::Index(_)))
        {
            let entry = Path(op.path.0[..=depth].to_vec());
            let names = ["kind", "name"].map(|key| entry.key(key));
            names
                .iter()
                .filter(|name| name.read(before).is_string())
                .for_each(&mut require);
        }
        match op.path.split_last() {
            Some((list, Step::Index(_))) if op.old.is_none() || op.new.is_none() => require(&list),
            _ => require(&op.path),
        }
    }
    tests
        .into_iter()
        .chain(ops.iter().map(Op::to_json))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_touches_only_what_changes_and_can_be_reversed() {
        let old = json!({"a": [1, 2, 3], "b": {"c": 1, "d": 2}, "e": [1]});
        let new = json!({"a": [1, 3], "b": {"c": 1, "x": {"y": 1}}, "e": [0, 5, 1]});
        let ops = between(&old, &new);
        let paths: Vec<_> = ops.iter().map(|op| op.path.pointer()).collect();
        assert_eq!(paths, ["/a/1", "/b/d", "/b/x", "/e/0", "/e/1"]);
        assert_eq!(applied(&old, &ops), Some(new.clone()));
        assert_eq!(applied(&new, &reversed(&ops)), Some(old.clone()));
        assert!(
            guarded(&old, &ops).contains(&json!({"op": "test", "path": "/b/x", "value": null}))
        );
    }
}
