//! The structural difference between two values.

use crate::model::{Difference, Path};
use serde_json::Value;
use std::collections::BTreeSet;

/// Descends through maps and lists of equal length. It reports a scalar, a missing key or a list of another length,
/// unless `excused` says that the two values there count as equal.
pub fn differences(
    expected: &Value,
    actual: &Value,
    excused: &dyn Fn(&Path, &Value, &Value) -> bool,
) -> Vec<Difference> {
    let mut found = Vec::new();
    walk(
        &Path::default(),
        Some(expected),
        Some(actual),
        &mut |path, expected, actual| {
            let (expected, actual) = (
                expected.unwrap_or(&Value::Null),
                actual.unwrap_or(&Value::Null),
            );
            if !excused(path, expected, actual) {
                found.push(Difference {
                    path: path.clone(),
                    expected: expected.clone(),
                    actual: actual.clone(),
                });
            }
        },
    );
    found
}

/// Takes a place that differs, and what each side has there.
pub type Visit<'v> = dyn FnMut(&Path, Option<&Value>, Option<&Value>) + 'v;

/// Calls `visit` at each outermost place where the two cannot be matched part for part.
pub fn walk(path: &Path, left: Option<&Value>, right: Option<&Value>, visit: &mut Visit) {
    match (left, right) {
        _ if left == right => {}
        (Some(Value::Object(left)), Some(Value::Object(right))) => {
            for key in left.keys().chain(right.keys()).collect::<BTreeSet<_>>() {
                let (left, right) = (left.get(key), right.get(key));
                // Most are equal, and need no path.
                if left != right {
                    walk(&path.key(key), left, right, visit);
                }
            }
        }
        (Some(Value::Array(left)), Some(Value::Array(right))) if left.len() == right.len() => {
            for (index, (left, right)) in left.iter().zip(right).enumerate() {
                walk(&path.index(index), Some(left), Some(right), visit);
            }
        }
        _ => visit(path, left, right),
    }
}

pub fn exact(expected: &Value, actual: &Value) -> Vec<Difference> {
    differences(expected, actual, &|_, _, _| false)
}

/// The same differences, seen from the object that holds the compared value at `prefix`.
pub fn below(prefix: &str, differences: impl IntoIterator<Item = Difference>) -> Vec<Difference> {
    let prefix = Path::from(prefix);
    differences
        .into_iter()
        .map(|difference| Difference {
            path: prefix.join(&difference.path),
            ..difference
        })
        .collect()
}
