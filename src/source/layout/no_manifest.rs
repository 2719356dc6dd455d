//! Documentation, code and text templates, which show manifests and are none.

use super::dump::Steps;
use crate::families::catalog;
use crate::model::printable::some_of;
use crate::source::content::{Content, File};
use crate::source::input_path::has_ending;
use crate::source::text::decode;
use std::collections::BTreeSet;

const PROSE: [&str; 5] = ["md", "markdown", "adoc", "rst", "html"];
const CODE: [&str; 13] = [
    "go",
    "py",
    "sh",
    "rb",
    "rs",
    "js",
    "ts",
    "java",
    "tf",
    "jsonnet",
    "libsonnet",
    "cue",
    "diff",
];
const TEMPLATES: [&str; 5] = ["j2", "jinja", "tpl", "tmpl", "gotmpl"];
const NAMES_SHOWN: usize = 10;

/// By its name it is not YAML or JSON, whatever it holds.
pub fn is_never_edited(name: &str) -> bool {
    has_ending(name, &PROSE) || has_ending(name, &CODE) || has_ending(name, &TEMPLATES)
}

/// For a file that was met. Other prose may be a ticket, unless it lies in a Git work tree.
pub fn is_certain(steps: Steps) -> bool {
    let [folders @ .., name] = steps else {
        return false;
    };
    if !has_ending(name, &PROSE) {
        return is_never_edited(name);
    }
    let is_readme = name
        .get(..6)
        .is_some_and(|start| start.eq_ignore_ascii_case("README"));
    is_readme || folders.contains(&"docs")
}

/// Whether one line has `kind` and the name of a subject kind.
pub fn mentions_subject(page: &[u8]) -> bool {
    let is_subject = |word: &str| {
        let name = word.strip_suffix("List").unwrap_or(word);
        let mut kinds = catalog::kinds().iter();
        kinds.any(|kind| kind.info().subject && kind.name() == name)
    };
    let text = decode::to_text(page).unwrap_or_default();
    let mut lines = text.lines().filter(|line| line.contains("kind"));
    lines.any(|line| {
        line.split(|c: char| !c.is_ascii_alphanumeric())
            .any(is_subject)
    })
}

/// Empties the files that are no manifests, and names those that look like one in a note. All prose
/// below `repositories` is documentation.
pub fn leave_out(
    files: &mut [File],
    repositories: &BTreeSet<String>,
    arguments: &[String],
) -> Option<String> {
    let mut mentions = Vec::new();
    for File { path, content } in files {
        if !is_never_edited(path.name()) || arguments.contains(&path.shown) {
            continue;
        }
        if is_certain(&path.steps()) || path.folders().any(|folder| repositories.contains(folder)) {
            if content.mentions_subject {
                mentions.push(&path.shown);
            }
            *content = Content {
                is_unopened: true,
                ..Content::default()
            };
        }
    }
    if mentions.is_empty() {
        return None;
    }
    Some(format!(
        "not read, as documentation, code or a template, though it names a kind that is audited: \
         {}. To have one judged, pass it with -f",
        some_of(mentions, NAMES_SHOWN)
    ))
}
