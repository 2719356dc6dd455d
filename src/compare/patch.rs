//! From a difference to a patch, and from a patch back to a value.

use super::diff;
use crate::model::packed::Node;
use crate::model::{
    Cluster, Field, Json, Obj, Object, Op, Patch, Path, Provenance, Step, View, World, mask,
};
use serde_json::{Value, json};

/// The patch that does to the view's whole object what `change` does to a copy of it. The copy is
/// there to be written: what is read from it has not been checked for masks.
pub fn edit(view: View, change: impl FnOnce(&mut Value)) -> Patch {
    let object = view.stored().clone();
    let old = object.to_value();
    let mut new = old.clone();
    change(&mut new);
    Patch {
        object,
        ops: between(&old, &new),
    }
}

/// The patch that sets a field of the view. Null removes it.
pub fn set<T>(view: View, field: Field<T>, value: impl Into<Value>) -> Patch {
    set_at(view, &view.path_of(field), value.into())
}

/// A key of a map that is there needs no copy of the whole object.
fn set_at(view: View, path: &Path, value: Value) -> Patch {
    let object = view.stored().clone();
    let Some((parent, Step::Key(key))) = path.split_last() else {
        return edit(view, |copy| path.put(copy, value));
    };
    let Some(entries) = object.packed().root().at(&parent).and_then(Node::entries) else {
        return edit(view, |copy| path.put(copy, value));
    };
    let old = entries.get(key).and_then(Node::to_value);
    let new = (!value.is_null()).then_some(&value);
    let ops = between_at(path, old.as_ref(), new);
    Patch { object, ops }
}

/// The object as it would be after the patch, if the patch fits.
pub fn patched(patch: &Patch) -> Option<Object> {
    let value = applied(&patch.object.to_value(), &patch.ops)?;
    Some(patch.object.with_value(&value))
}

/// The world as it would be after the patches.
pub fn world_after(world: &World, patches: &[Patch]) -> World {
    let mut world = world.clone();
    for object in patches.iter().filter_map(patched) {
        world.put(object);
    }
    world
}

/// One cluster as it would be after the patches.
pub fn cluster_after(cluster: &Cluster, patches: &[Patch]) -> Cluster {
    let mut cluster = cluster.clone();
    for object in patches.iter().filter_map(patched) {
        cluster.put(object);
    }
    cluster
}

/// Whether the patch writes a mask, or overwrites a value that is not known.
pub fn meets_a_mask(patch: &Patch) -> bool {
    let is_manifest = patch.object.origin.provenance == Provenance::Manifest;
    let writes_mask = |new: &Value| {
        let text = new.spelt("");
        // It stands for bytes that were not text.
        text.contains(char::REPLACEMENT_CHARACTER) || mask::holds_mask(text, is_manifest)
    };
    patch
        .ops
        .iter()
        .any(|op| patch.object.is_unknown(&op.path) || op.new.as_ref().is_some_and(writes_mask))
}

pub fn between(old: &Value, new: &Value) -> Vec<Op> {
    between_at(&Path::default(), Some(old), Some(new))
}

fn between_at(root: &Path, old: Option<&Value>, new: Option<&Value>) -> Vec<Op> {
    let mut ops = Vec::new();
    diff::walk(root, old, new, &mut |path, old, new| {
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
    });
    ops.shrink_to_fit();
    ops
}

/// What takes an object to `new`, as a cluster accepts it: one patch for its status, after one for the rest.
pub fn by_subresource<'o>(old: &'o Obj, new: &Value) -> impl Iterator<Item = Patch> + use<'o> {
    let (status, rest): (Vec<Op>, _) = between(&old.to_value(), new)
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
    use crate::model::{Kind, KindInfo, Mark, Origin};

    #[test]
    fn setting_one_field_is_the_same_as_editing_a_whole_copy() {
        let value = json!({"a": {"b": [{"c": 1}, 2], "d": null, "m": "***"}, "k": {"x": 1}});
        let marks = vec![
            Mark::masked("a.m"),
            Mark::masked("a.n"),
            Mark::withheld("a.w".into(), &json!(1)),
            Mark::cut("k".into()),
        ];
        let object =
            Object::new(Kind(&KindInfo::EVIDENCE), &value, marks, Origin::default()).into();
        let paths =
            "a a.b a.b[0].c a.b[1] a.b[1].c a.b[4].c a.d a.d.e a.m a.m.e a.n a.w a.w.e k.x z z.y";
        for path in paths.split(' ').map(Path::from) {
            for new in [
                json!(null),
                json!(1),
                json!({"x": 2}),
                json!([0, {"c": 1}, 2]),
            ] {
                let whole = edit(View::of(&object), |copy| path.put(copy, new.clone()));
                assert_eq!(set_at(View::of(&object), &path, new), whole, "{path}");
            }
        }
    }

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
