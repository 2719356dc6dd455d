//! Merges two lists whose items have keys.

use crate::compare::schema::Schema;
use serde_json::Value;

/// The manifest's items come in its order, and those that it lacks stay in place. `combine` gets
/// each of the manifest's items, after the live one of its key or null.
pub fn merge(
    schema: &Schema,
    live: &[Value],
    manifest: &[Value],
    mut combine: impl FnMut(&Value, &Value) -> Value,
) -> Vec<Value> {
    let keys = |items: &[Value]| -> Vec<Option<Value>> {
        items.iter().map(|item| schema.identity(item)).collect()
    };
    let (live_keys, manifest_keys) = (keys(live), keys(manifest));
    let mut take = |index: usize| {
        let old = live_keys
            .iter()
            .position(|key| *key == manifest_keys[index]);
        combine(old.map_or(&Value::Null, |old| &live[old]), &manifest[index])
    };
    let (mut merged, mut next) = (Vec::new(), 0);
    for (item, key) in live.iter().zip(&live_keys) {
        if !manifest_keys.contains(key) {
            merged.push(item.clone());
            continue;
        }
        let shared =
            (next..manifest.len()).find(|index| live_keys.contains(&manifest_keys[*index]));
        if let Some(shared) = shared
            && manifest_keys[shared] == *key
        {
            merged.extend((next..=shared).map(&mut take));
            next = shared + 1;
        }
    }
    merged.extend((next..manifest.len()).map(take));
    merged
}
