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
    STAND_IN,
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
    places_of_text(value, |text| holds_mask(text, manifest))
}

/// Where the value has a string that passes the test.
pub fn places_of_text(value: &Value, test: impl Fn(&str) -> bool) -> Vec<Path> {
    let mut found = Vec::new();
    find_text(value, &Path::default(), &test, &mut found);
    found
}

fn find_text(value: &Value, path: &Path, test: &impl Fn(&str) -> bool, found: &mut Vec<Path>) {
    match value {
        Value::String(text) if test(text) => found.push(path.clone()),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                find_text(item, &path.index(index), test, found);
            }
        }
        Value::Object(map) => {
            for (key, entry) in map {
                find_text(entry, &path.key(key), test, found);
            }
        }
        _ => {}
    }
}
