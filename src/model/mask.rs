//! The marks that redaction tools and templates leave in place of a value. Such a value is unknown, never different.

use super::Path;
use aho_corasick::AhoCorasick;
use serde_json::Value;
use std::sync::LazyLock;

const VARIABLE: &str = "${";
const MARKS: [&str; 9] = [
    VARIABLE,
    "***HIDDEN***",
    "x-ipv4-",
    "x-ipv6-",
    "x-mac-",
    "xxx.xxx.xxx.xxx",
    "domain00000",
    "obfuscated.com",
    "<CLUSTER_BASE_DOMAIN>",
];

static SEARCH: LazyLock<Option<AhoCorasick>> = LazyLock::new(|| AhoCorasick::new(MARKS).ok());

/// `${VAR}` counts only in a manifest: in a stored object it is somebody's shell script.
pub fn holds_mask(text: &str, manifest: bool) -> bool {
    let counts = |found: aho_corasick::Match| manifest || MARKS[found.pattern().as_usize()] != VARIABLE;
    SEARCH.as_ref().is_some_and(|search| search.find_iter(text).any(counts))
}

pub fn masked_paths(value: &Value, manifest: bool) -> Vec<Path> {
    fn walk(value: &Value, path: &Path, manifest: bool, found: &mut Vec<Path>) {
        match value {
            Value::String(text) if holds_mask(text, manifest) => found.push(path.clone()),
            Value::Array(items) => items.iter().enumerate().for_each(|(i, v)| walk(v, &path.index(i), manifest, found)),
            Value::Object(map) => map.iter().for_each(|(key, v)| walk(v, &path.key(key), manifest, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    walk(value, &Path::default(), manifest, &mut found);
    found
}
