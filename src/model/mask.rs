//! The marks that redaction tools and templates leave in place of a value. Such a value is unknown, never different.

use super::path::Path;
use memchr::memmem::Finder;
use serde_json::Value;
use std::sync::LazyLock;

/// Written where a mask stood in text that is not kept.
pub const STAND_IN: &str = "***HIDDEN***";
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

/// Every object is searched. One pass for each mark is several times faster than one automaton for all.
static SEARCHES: LazyLock<[Finder; MARKS.len()]> = LazyLock::new(|| MARKS.map(Finder::new));

/// `${VAR}` counts only in a manifest: in a stored object it is somebody's shell script.
pub fn holds_mask(text: impl AsRef<[u8]>, manifest: bool) -> bool {
    let mut searches = SEARCHES
        .iter()
        .filter(|search| manifest || search.needle() != VARIABLE.as_bytes());
    searches.any(|search| search.find(text.as_ref()).is_some())
}

pub fn masked_paths(value: &Value, manifest: bool) -> Vec<Path> {
    fn walk(value: &Value, path: &Path, manifest: bool, found: &mut Vec<Path>) {
        match value {
            Value::String(text) if holds_mask(text, manifest) => found.push(path.clone()),
            Value::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(i, v)| walk(v, &path.index(i), manifest, found)),
            Value::Object(map) => map
                .iter()
                .for_each(|(key, v)| walk(v, &path.key(key), manifest, found)),
            _ => {}
        }
    }
    let mut found = Vec::new();
    walk(value, &Path::default(), manifest, &mut found);
    found
}
