//! From two views to the two trees that are compared.

use super::policy::{Lies, Policy, is_at, lies};
use super::walk::{Changes, between_values};
use crate::compare::opaque;
use crate::compare::schema::Schema;
use crate::model::{Field, Missing, Part, Partial, Partly, Path, Provenance, Step, View};
use serde_json::Value;

const UID: &str = "metadata.uid";
const STRING_MAPS: [&str; 2] = ["metadata.labels", "metadata.annotations"];
/// What counts of `metadata`.
const METADATA: [&str; 4] = [
    STRING_MAPS[0],
    STRING_MAPS[1],
    UID,
    "metadata.deletionTimestamp",
];
/// The keys of an object that are not compared whole.
const FRAME: [&str; 4] = ["apiVersion", "kind", "metadata", "status"];

/// The paths start at the views, which may be copies inside other objects. `noise` names more
/// places to ignore in this one pair.
pub fn between(old: View, new: View, policy: &Policy, noise: &[&str], schema: &Schema) -> Changes {
    if are_spelt_alike(old, new, policy) {
        return Changes::default();
    }
    let (mut before, mut after) = (whole(old), whole(new));
    let mut ignored = [policy.ignored, noise].concat();
    if old.version() != new.version() {
        ignored.extend(policy.converted);
    }
    // A manifest was never stored, so it says nothing of what the server adds.
    for (view, value) in [(old, &before), (new, &after)] {
        if Path::from(UID).get(value).is_none() {
            ignored.push(UID);
        }
        if view.provenance() == Provenance::Manifest && value["status"].is_null() {
            ignored.push("status");
        }
    }
    for value in [&mut before, &mut after] {
        keep_compared(value, &Path::default(), policy, &ignored);
    }
    between_values(&before, &after, policy, schema)
}

/// The value, with a stand-in at each place that is not known.
pub fn covered(Partial { mut value, unknown }: Partial) -> Value {
    for (path, missing) in unknown {
        let stand_in = match missing {
            Missing::Masked(_) => opaque::masked(path.read(&value).clone()),
            _ => opaque::withheld(),
        };
        path.set(&mut value, stand_in);
    }
    value
}

fn whole(view: View) -> Value {
    let all = view.get(Field::<Partly>::new(""));
    all.map_or_else(
        |_| opaque::withheld(),
        |all| covered(all.unwrap_or_default()),
    )
}

/// Most objects differ in nothing but heartbeats, and that is told without building a tree.
fn are_spelt_alike<'w>(old: View<'w>, new: View<'w>, policy: &Policy) -> bool {
    if old.spelling() == new.spelling() {
        return true;
    }
    let parts = |view: View<'w>| {
        let mut parts = view.entries::<Part>(Field::new("")).ok()?;
        parts.retain(|(key, _)| !FRAME.contains(key));
        for pattern in METADATA.iter().chain(policy.status) {
            let exact = pattern.split("[*]").next().unwrap_or_default();
            parts.push((exact, view.get(Field::<Part>::new(exact))));
        }
        let spelt = parts.into_iter().map(|(key, part)| {
            // A place that is not known on both sides cannot differ.
            (key, part.map(|part| part.map(View::spelling)).ok())
        });
        Some(spelt.collect::<Vec<_>>())
    };
    parts(old).is_some_and(|own| Some(own) == parts(new))
}

fn keep_compared(value: &mut Value, path: &Path, policy: &Policy, ignored: &[&str]) {
    let mut named = METADATA.iter().chain(policy.status).chain(ignored);
    let is_sifted = named.any(|pattern| matches!(lies(path, pattern), Lies::Above | Lies::At));
    if !is_sifted || opaque::is(value) {
        return;
    }
    match value {
        Value::Object(map) => map.retain(|key, inner| {
            let inner_path = path.key(key);
            if inner.is_null() && is_at(path, &STRING_MAPS) {
                *inner = "".into();
            }
            keep_compared(inner, &inner_path, policy, ignored);
            counts(&inner_path, policy) && !is_at(&inner_path, ignored)
        }),
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                keep_compared(item, &path.index(index), policy, ignored);
            }
        }
        _ => {}
    }
}

fn counts(path: &Path, policy: &Policy) -> bool {
    let patterns = match path.0.first() {
        Some(Step::Key(key)) if key == "metadata" => &METADATA[..],
        Some(Step::Key(key)) if key == "status" => policy.status,
        Some(Step::Key(key)) => return !FRAME.contains(&key.as_str()),
        _ => return true,
    };
    let mut patterns = patterns.iter();
    patterns.any(|pattern| lies(path, pattern) != Lies::Elsewhere)
}
