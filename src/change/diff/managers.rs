//! Who wrote a changed field, as far as `metadata.managedFields` tells.

use super::result::Author;
use crate::model::{Both, Json, Object, Path, Step, meta};
use serde_json::Value;

/// What tells one entry of `managedFields` from another, and from itself after a later write.
const STAMP: [&str; 4] = ["manager", "operation", "subresource", "time"];
/// The API server sets these itself.
const UNOWNED: [&str; 2] = [meta::UID.pattern(), meta::DELETED.pattern()];

/// An object's `managedFields` on both sides.
pub struct Managers {
    entries: Both<Value>,
    /// NEW's content, in which list entries are found by their keys.
    content: Value,
}

impl Managers {
    pub fn of(objects: Both<&Object>) -> Managers {
        Managers {
            entries: objects.map(|object| object.history.managed_fields()),
            content: objects.new.to_value(),
        }
    }

    /// `is_removed` says that NEW has no value there. The index of an entry that is gone is OLD's.
    pub fn author(&self, path: &Path, is_removed: bool) -> Option<Author> {
        let is_in_list = path.0.iter().any(|step| matches!(step, Step::Index(_)));
        if (is_removed && !is_in_list) || UNOWNED.iter().any(|own| *path == Path::from(*own)) {
            return None;
        }
        let entries = self.entries.new.items("").iter();
        let depths = entries.map(|entry| (self.depth_owned(entry, path, is_removed), entry));
        let owners: Vec<(usize, &Value)> = depths.filter(|(depth, _)| *depth > 0).collect();
        let deepest = owners.iter().map(|(depth, _)| *depth).max()?;
        let writers = owners
            .into_iter()
            .filter(|(depth, entry)| *depth == deepest && !self.is_unmoved(entry));
        let authors = writers.filter_map(|(_, entry)| {
            Some(Author {
                manager: entry.word("manager")?.to_owned(),
                time: entry.text("time").parse().ok(),
            })
        });
        authors.min_by_key(|author| (author.time.is_none(), author.time))
    }

    /// Whether OLD shows that this manager has not written since.
    fn is_unmoved(&self, entry: &Value) -> bool {
        let is_same = |old: &Value| STAMP.iter().all(|key| old.text(key) == entry.text(key));
        entry.word("time").is_some() && self.entries.old.items("").iter().any(is_same)
    }

    /// The length of the longest prefix of the path that the entry owns.
    fn depth_owned(&self, entry: &Value, path: &Path, is_removed: bool) -> usize {
        let (mut fields, mut content, mut owned) = (&entry["fieldsV1"], &self.content, 0);
        for (position, step) in path.0.iter().enumerate() {
            let is_last = position + 1 == path.0.len();
            let below = match step {
                Step::Key(key) => {
                    content = &content[key];
                    fields.get(format!("f:{key}"))
                }
                Step::Index(_) if is_last && is_removed => None,
                Step::Index(index) => {
                    content = &content[index];
                    member_for(fields, content)
                }
            };
            let Some(members) = below.and_then(Value::as_object) else {
                break;
            };
            if is_last || members.is_empty() || members.contains_key(".") {
                owned = position + 1;
            }
            fields = below.unwrap_or(fields);
        }
        owned
    }
}

/// What lies under the `k:` or `v:` that stands for a list's item.
fn member_for<'f>(fields: &'f Value, item: &Value) -> Option<&'f Value> {
    let stands_for_it = |member: &str| {
        let Some((prefix, json)) = member.split_at_checked(2) else {
            return false;
        };
        match (prefix, serde_json::from_str(json)) {
            ("k:", Ok(Value::Object(keys))) => keys.iter().all(|(key, value)| item[key] == *value),
            ("v:", Ok(value)) => *item == value,
            _ => false,
        }
    };
    let mut members = fields.as_object()?.iter();
    members.find_map(|(member, below)| stands_for_it(member).then_some(below))
}
