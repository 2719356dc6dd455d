//! Finds the patched objects in a file's text, edits them, and proves the result by reading it again.

use super::splice::Editor;
use crate::compare::patch;
use crate::model::{Json, Op, Patch, Path, Step};
use crate::source::is_source_of;
use crate::source::text::decode::Saved;
use crate::source::text::fragment::Fragment;
use crate::source::text::scan::scan;
use serde_json::Value;

const ODD_LAYOUT: &str = "the edit would not read back as the patch. If a YAML anchor shares the value with other objects, edit it by hand";

pub fn edited(bytes: &[u8], patches: &[Patch]) -> Result<Vec<u8>, &'static str> {
    let mut saved = Saved::open(bytes).ok_or("its encoding could not be kept")?;
    // Item by item is much less to parse. It cannot work where items share anchors.
    let mut targets = [true, false]
        .into_iter()
        .find_map(|split| locate(&saved.text, patches, split))
        .ok_or("its text had to be mended to be read (colour escapes, stray byte order marks, no-break spaces, messages inside an object). Use --emit")?;
    while let Some((fragment, ops)) = targets.pop() {
        let meant =
            patch::applied(&value_of(&fragment).ok_or(ODD_LAYOUT)?, &ops).ok_or(ODD_LAYOUT)?;
        let mut editor = Editor::new(
            &mut saved.text,
            fragment.offset..fragment.offset + fragment.text.len(),
            fragment.is_json,
        );
        let read = |editor: &Editor| {
            value_of(&Fragment {
                text: editor.fragment().into(),
                has_fraction: true,
                ..fragment.clone()
            })
        };
        for op in &ops {
            let now = read(&editor).ok_or(ODD_LAYOUT)?;
            // An earlier edit may have reached this place too, through an anchor.
            let is_done = matches!(op.path.0.last(), Some(Step::Key(_)))
                && op.path.get(&now) == op.new.as_ref();
            if !is_done {
                editor
                    .apply(
                        op,
                        &patch::applied(&now, std::slice::from_ref(op)).ok_or(ODD_LAYOUT)?,
                    )
                    .ok_or(ODD_LAYOUT)?;
            }
        }
        if read(&editor) != Some(meant) {
            return Err(ODD_LAYOUT);
        }
    }
    saved
        .close()
        .ok_or("the new value cannot be written in the file's encoding")
}

fn value_of(fragment: &Fragment) -> Option<Value> {
    fragment.parse().ok().map(|parsed| parsed.value)
}

/// The fragments that hold patched objects, in order, each with the operations from its own root. Nothing, unless every
/// object is found.
fn locate(text: &str, patches: &[Patch], split: bool) -> Option<Vec<(Fragment, Vec<Op>)>> {
    let (mut targets, mut found) = (Vec::new(), vec![false; patches.len()]);
    let _ = scan(&mut text.as_bytes(), split, &mut |fragment| {
        let is_verbatim = text
            .as_bytes()
            .get(fragment.offset..fragment.offset + fragment.text.len())
            == Some(&fragment.text);
        let may_name = |patch: &Patch| {
            !patch
                .object
                .name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
                || memchr::memmem::find(&fragment.text, patch.object.name.as_bytes()).is_some()
        };
        let Some(value) = (is_verbatim && patches.iter().any(may_name))
            .then(|| value_of(&fragment))
            .flatten()
        else {
            return;
        };
        let mut ops = Vec::new();
        for place in places(&value, Path::default()) {
            for (patch, found) in patches.iter().zip(&mut found) {
                if place.read(&value).spelt("metadata.name") == patch.object.name
                    && is_source_of(&patch.object, place.read(&value))
                {
                    *found = true;
                    ops.extend(patch.ops.iter().map(|op| Op {
                        path: place.join(&op.path),
                        ..op.clone()
                    }));
                }
            }
        }
        targets.extend((!ops.is_empty()).then_some((fragment, ops)));
    });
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
