//! What a Kustomization that is not rendered does to the files around it: its patches are no
//! objects, and what they patch is not what a cluster gets.

use crate::families::catalog;
use crate::families::common::machine_api::{CONTROL_PLANE_MACHINE_SET, MACHINE_SET};
use crate::model::{Fragment, FragmentForm, Json, Kind, Kinds, Object, Path, split_api_version};
use crate::source::content::{Content, File};
use crate::source::text::decode;
use crate::source::text::scan::scan;
use crate::source::wrappers::RENDERED;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn is_called_so(name: &str) -> bool {
    matches!(
        name,
        "kustomization.yaml" | "kustomization.yml" | "Kustomization"
    )
}

/// One entry of a Kustomization's lists of patches.
struct Patch {
    /// That of the Kustomization, as `-k` would take it.
    folder: Arc<str>,
    /// The file that holds it, which is the Kustomization if it is written inline.
    file: String,
    is_inline: bool,
    /// Known without reading the file.
    kinds: Option<Kinds>,
}

/// Turns the patches among loose files into fragments, and with them the manifests of their kinds.
pub fn find_fragments(files: &mut [File]) -> Vec<Fragment> {
    let patches: Vec<Patch> = files.iter().flat_map(patches_of).collect();
    let mut fragments = take_patches(files, patches);
    let mut patched: BTreeMap<Kind, Arc<str>> = BTreeMap::new();
    for fragment in &fragments {
        if let FragmentForm::Overlay(folder) = &fragment.form {
            patched.entry(fragment.kind).or_insert(folder.clone());
        }
    }
    for file in files {
        let objects = &mut file.content.objects;
        for object in objects.extract_if(.., |object| form_of(object, &patched).is_some()) {
            fragments.extend(form_of(&object, &patched).map(|form| Fragment {
                kind: object.kind,
                file: file.path.shown.as_str().into(),
                line: object.origin.line,
                form,
            }));
        }
    }
    fragments
}

fn take_patches(files: &mut [File], patches: Vec<Patch>) -> Vec<Fragment> {
    if patches.is_empty() {
        return Vec::new();
    }
    // A file that several overlays use is emptied once, and its kinds are remembered.
    let mut own_kinds: BTreeMap<String, Kinds> = BTreeMap::new();
    for patch in patches.iter().filter(|patch| !patch.is_inline) {
        own_kinds.insert(normal(&patch.file), Kinds::new());
    }
    for file in files {
        if let Some(kinds) = own_kinds.get_mut(&normal(&file.path.shown)) {
            kinds.extend(file.content.kinds());
            if file
                .content
                .problems
                .iter()
                .all(|problem| !problem.kinds.is_empty())
            {
                file.content = Content {
                    bytes: file.content.bytes,
                    ..Content::default()
                };
            }
        }
    }
    let mut fragments = Vec::new();
    for patch in patches {
        let file = normal(&patch.file);
        let kinds = patch.kinds.as_ref().or(own_kinds.get(&file));
        fragments.extend(kinds.into_iter().flatten().map(|kind| Fragment {
            kind: *kind,
            file: file.as_str().into(),
            line: None,
            form: FragmentForm::Overlay(patch.folder.clone()),
        }));
    }
    fragments
}

/// Nothing, if the object is whole.
fn form_of(object: &Object, patched: &BTreeMap<Kind, Arc<str>>) -> Option<FragmentForm> {
    if object.uid.is_some() || object.origin.wrapper == Some(RENDERED) {
        return None;
    }
    if let Some(folder) = patched.get(&object.kind) {
        return Some(FragmentForm::Base(folder.clone()));
    }
    if ![CONTROL_PLANE_MACHINE_SET, MACHINE_SET].contains(&object.kind)
        || object.origin.wrapper.is_some()
    {
        return None;
    }
    let selector = Path::from("spec.selector");
    let has_none = object.value_at(&selector).is_null() && !object.is_unknown(&selector);
    has_none.then_some(FragmentForm::LonePatch)
}

fn patches_of(file: &File) -> Vec<Patch> {
    let name = file.path.name();
    if !is_called_so(name) {
        return Vec::new();
    }
    let raw = file.content.raw.as_deref().unwrap_or_default();
    let shown = &file.path.shown;
    let before = &shown[..shown.len() - name.len()];
    let folder: Arc<str> = match before.trim_end_matches(['/', '!']) {
        "" => ".".into(),
        folder => folder.into(),
    };
    let mut patches = Vec::new();
    for document in documents(&decode::to_text(raw).unwrap_or_default()) {
        let lists = ["patches", "patchesStrategicMerge", "patchesJson6902"];
        for entry in lists.iter().flat_map(|list| document.items(list)) {
            // In `patchesStrategicMerge`, the entry itself is the path or the patch.
            let text = entry
                .word("path")
                .or(entry.word("patch"))
                .or(entry.as_str());
            let text = text.unwrap_or_default();
            let is_inline = !entry.has("path") && (entry.is_object() || text.contains(['\n', '{']));
            let own = || is_inline.then(|| documents(text).iter().flat_map(own_kinds).collect());
            patches.push(Patch {
                folder: folder.clone(),
                file: if is_inline {
                    shown.clone()
                } else {
                    format!("{before}{text}")
                },
                is_inline,
                kinds: targeted_kinds(&entry["target"]).or_else(own),
            });
        }
    }
    patches
}

fn documents(text: &str) -> Vec<Value> {
    let mut documents = Vec::new();
    let _ = scan(&mut text.as_bytes(), false, &mut |fragment| {
        documents.extend(fragment.parse().map(|parsed| parsed.value));
    });
    documents
}

fn own_kinds(patch: &Value) -> Kinds {
    let group = patch
        .word("apiVersion")
        .map(|version| split_api_version(version).0);
    kinds_called(patch.text("kind"), group)
}

/// Nothing, if the target does not go by kind. Its kind may be a pattern such as `A|B` or `A.*`.
fn targeted_kinds(target: &Value) -> Option<Kinds> {
    let names = target.word("kind")?.trim_matches(['(', ')']).split('|');
    Some(
        names
            .flat_map(|name| kinds_called(name, target.word("group")))
            .collect(),
    )
}

fn kinds_called(name: &str, group: Option<&str>) -> Kinds {
    let is_it = |kind: &Kind| {
        let has_name = match name.strip_suffix(".*") {
            Some(start) => kind.name().starts_with(start),
            None => kind.name() == name,
        };
        has_name && group.is_none_or(|group| group == kind.info().group)
    };
    catalog::kinds().iter().copied().filter(is_it).collect()
}

/// The path with no `.` and no `..` that can be taken out.
fn normal(path: &str) -> String {
    let mut steps: Vec<&str> = Vec::new();
    for step in path.split_inclusive(['/', '!']) {
        match step {
            "./" => {}
            "../"
                if steps
                    .last()
                    .is_some_and(|last| last.ends_with('/') && *last != "../") =>
            {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    steps.concat()
}
