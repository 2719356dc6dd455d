//! Finds the patched objects in a file's text, edits them, and proves the result by reading it again.

use super::splice::Editor;
use crate::compare::patch;
use crate::model::{Json, Op, Patch, Path, Step};
use crate::source::is_source_of;
use crate::source::text::decode::Saved;
use crate::source::text::fragment::Fragment;
use crate::source::text::scan::scan;
use serde_json::Value;
use std::collections::HashMap;

/// More than any indentation. Past it, the start of a fragment's line says nothing of its layout.
const LONGEST_MARGIN: usize = 1024;

/// Why a patch cannot be made to a file's text.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Uneditable {
    #[error("its encoding could not be kept")]
    Encoding,
    #[error("the new value cannot be written in the file's encoding")]
    NewValue,
    #[error(
        "its text had to be mended to be read (colour escapes, stray byte order marks, no-break \
         spaces, messages inside an object). Use --emit"
    )]
    Mended,
    #[error(
        "the edit would not read back as the patch. If a YAML anchor shares the value with other \
         objects, edit it by hand"
    )]
    OddLayout,
}

/// A document or list item that holds patched objects, and the operations from its own root.
struct Target {
    fragment: Fragment,
    ops: Vec<Op>,
}

pub fn edited(bytes: &[u8], patches: &[Patch]) -> Result<Vec<u8>, Uneditable> {
    let mut saved = Saved::open(bytes).ok_or(Uneditable::Encoding)?;
    let old = &saved.text;
    // Item by item is much less to parse. It cannot work where items share anchors.
    let targets = locate(old, patches, true).or_else(|| locate(old, patches, false));
    let (mut new, mut copied) = (String::with_capacity(old.len()), 0);
    for target in targets.ok_or(Uneditable::Mended)? {
        let Fragment { offset, text, .. } = &target.fragment;
        new.push_str(old.get(copied..*offset).ok_or(Uneditable::OddLayout)?);
        new.push_str(&edit(old, &target).ok_or(Uneditable::OddLayout)?);
        copied = offset + text.len();
    }
    new.push_str(&old[copied..]);
    saved.text = new;
    saved.close().ok_or(Uneditable::NewValue)
}

/// The fragment's new text. It is edited in a copy, behind the start of its line, so that the
/// work does not grow with the file.
fn edit(file: &str, Target { fragment, ops }: &Target) -> Option<String> {
    let near = file.ceil_char_boundary(fragment.offset.saturating_sub(LONGEST_MARGIN));
    let margin = file[near..fragment.offset].rsplit('\n').next()?;
    let mut text = format!("{margin}{}", std::str::from_utf8(&fragment.text).ok()?);
    let range = margin.len()..text.len();
    let mut editor = Editor::new(&mut text, range, fragment.is_json);
    let read = |editor: &Editor| {
        value_of(&Fragment {
            text: editor.fragment().into(),
            has_fraction: true,
            ..fragment.clone()
        })
    };

    let meant = patch::applied(&value_of(fragment)?, ops)?;
    // A List with anchors is one fragment, which must not be parsed again for each item.
    editor.set_keys(ops, &meant)?;
    let mut now = read(&editor)?;
    for op in ops {
        // An earlier edit may have reached this place too, through an anchor.
        let is_done =
            matches!(op.path.0.last(), Some(Step::Key(_))) && op.path.get(&now) == op.new.as_ref();
        if !is_done {
            editor.apply(op, &patch::applied(&now, std::slice::from_ref(op))?)?;
            now = read(&editor)?;
        }
    }
    if now != meant {
        return None;
    }
    text.strip_prefix(margin).map(str::to_owned)
}

fn value_of(fragment: &Fragment) -> Option<Value> {
    fragment.parse().ok().map(|parsed| parsed.value)
}

/// The fragments that hold patched objects, in order. Nothing, unless every object is found.
fn locate(text: &str, patches: &[Patch], split: bool) -> Option<Vec<Target>> {
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    for (position, patch) in patches.iter().enumerate() {
        by_name
            .entry(&patch.object.name)
            .or_default()
            .push(position);
    }
    // A name that needs no quoting stands in the text as it is.
    let is_plain = |name: &&str| {
        name.chars()
            .all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
    };
    let names = aho_corasick::AhoCorasick::new(by_name.keys()).ok()?;
    let can_search = by_name.keys().all(is_plain);

    let (mut targets, mut found) = (Vec::new(), vec![false; patches.len()]);
    let _ = scan(&mut text.as_bytes(), split, &mut |fragment| {
        let range = fragment.offset..fragment.offset + fragment.text.len();
        let is_verbatim = text.as_bytes().get(range) == Some(&fragment.text);
        if !is_verbatim || (can_search && !names.is_match(&fragment.text)) {
            return;
        }
        let Some(value) = value_of(&fragment) else {
            return;
        };
        let mut ops = Vec::new();
        for place in places(&value, Path::default()) {
            let object = place.read(&value);
            for position in by_name
                .get(&*object.spelt("metadata.name"))
                .into_iter()
                .flatten()
            {
                let patch = &patches[*position];
                if is_source_of(&patch.object, object) {
                    found[*position] = true;
                    ops.extend(patch.ops.iter().map(|op| Op {
                        path: place.join(&op.path),
                        ..op.clone()
                    }));
                }
            }
        }
        if !ops.is_empty() {
            targets.push(Target { fragment, ops });
        }
    });
    targets.sort_by_key(|target| target.fragment.offset);
    found.iter().all(|found| *found).then_some(targets)
}

/// Where a value may have objects: itself, or its items.
fn places(value: &Value, at: Path) -> Vec<Path> {
    let list = if at.read(value).is_array() {
        at.clone()
    } else {
        at.key("items")
    };
    match list.read(value).as_array() {
        Some(items) => (0..items.len())
            .flat_map(|index| places(value, list.index(index)))
            .collect(),
        None => vec![at],
    }
}
