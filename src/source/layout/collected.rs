//! The dump that `collect` writes, read back.

use super::dump::{Dump, Handling, Layout, Marker, PLAIN};
use super::dump_format::{
    ClusterEntry, FORMAT_VERSION, FragmentEntry, MANIFEST, Manifest, ObjectEntry, ProblemEntry,
};
use crate::families::catalog;
use crate::model::{
    Cluster, Fragment, History, Key, Kinds, Mark, Marking, Object, Origin, Problem, Provenance,
    Source,
};
use crate::source::content::Content;
use crate::source::{ClusterInput, azure, wrappers};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const LAYOUT: Layout = Layout {
    name: "collect",
    marker: Marker::Path(|steps| (steps.last() == Some(&MANIFEST)).then(|| steps.len() - 1)),
    handling: |steps| {
        if steps.last() == Some(&MANIFEST) {
            Handling::Raw
        } else {
            Handling::Text
        }
    },
    read,
    ..PLAIN
};

fn parse(raw: &[u8]) -> Result<Manifest, String> {
    let value: serde_json::Value =
        serde_json::from_slice(raw).map_err(|_| "the dump's manifest is damaged")?;
    match value["formatVersion"].as_u64() {
        Some(version) if version > FORMAT_VERSION => Err(format!(
            "the dump has format version {version}, which needs a newer kubectl-drift"
        )),
        _ => serde_json::from_value(value).map_err(|_| "the dump's manifest is damaged".into()),
    }
}

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    let name = format!("{}{MANIFEST}", dump.root);
    let raw = dump
        .find(&[MANIFEST])
        .and_then(|file| file.content.raw.take());
    match parse(&raw.unwrap_or_default()) {
        Ok(manifest) => restore(dump, manifest, &name),
        Err(why) => {
            let mut input = dump.into_input();
            // Without the manifest, masked values would read as real ones.
            input.content.objects.clear();
            input.content.damage(Problem::in_file(&name, None, why));
            vec![input]
        }
    }
}

/// `name` is the manifest's path. What belongs to no cluster goes to the first.
fn restore(mut dump: Dump, manifest: Manifest, name: &str) -> Vec<ClusterInput> {
    let version = manifest.format_version;
    let mut inputs = Vec::new();
    for entry in &manifest.clusters {
        let mut input = take_folder(&mut dump, &entry.folder);
        restore_cluster(&mut input.cluster, entry, version);
        let lost = restore_objects(&mut input.content, &entry.objects, version);
        for kind in lost.intersection(dump.wanted) {
            let why = format!(
                "the dump lacks some of the {} that its manifest lists",
                kind.resource()
            );
            input
                .content
                .damage(Problem::in_file(name, None, why).hiding([*kind]));
        }
        inputs.push(input);
    }
    if inputs.is_empty() {
        let source = Source {
            format: LAYOUT.name.into(),
            place: name.into(),
            ..Source::default()
        };
        inputs.push(ClusterInput::new(PLAIN.name, source, Content::default()));
    }
    for problem in manifest.problems.into_iter().map(problem) {
        let is_owner =
            |input: &ClusterInput| Some(&*input.cluster.name) == problem.cluster.as_deref();
        let owner = inputs.iter().position(is_owner).unwrap_or(0);
        inputs[owner].content.problems.push(problem);
    }
    let rest = dump.into_input().content;
    for input in &mut inputs {
        input.content.damaged.extend(&rest.damaged);
    }
    let first = &mut inputs[0].content;
    first
        .azure
        .extend(manifest.azure.iter().filter_map(azure::from_entry));
    first.notes.extend(manifest.notes);
    first.absorb(rest);
    inputs
}

fn take_folder(dump: &mut Dump, folder: &str) -> ClusterInput {
    let prefix = format!("{}{folder}/", dump.root);
    let files = dump
        .files
        .extract_if(.., |file| file.path.shown.starts_with(&prefix));
    let own = Dump {
        files: files.collect(),
        root: dump.root.clone(),
        ..*dump
    };
    own.into_input()
}

fn restore_cluster(cluster: &mut Cluster, entry: &ClusterEntry, format_version: u64) {
    cluster.name = entry.name.as_str().into();
    cluster.role = entry.role;
    cluster.scope = entry.namespace.clone();
    cluster.answered = true;
    cluster.kubernetes_version = entry.kubernetes_version.clone();
    cluster.fragments = entry.fragments.iter().filter_map(fragment).collect();
    for (resource, recorded) in &entry.kinds {
        if let Some(kind) = catalog::by_resource(resource) {
            let listing = entry.listing(resource, recorded, format_version);
            cluster.listings.insert(kind, listing);
        }
    }
}

/// Returns the kinds of the records that have no object.
fn restore_objects(content: &mut Content, records: &[ObjectEntry], format_version: u64) -> Kinds {
    let objects = content.objects_mut().map(|object| (object.key(), object));
    let mut objects: BTreeMap<Key, &mut Object> = objects.collect();
    let mut lost = Kinds::new();
    for record in records {
        let Some(kind) = catalog::by_resource(&record.resource) else {
            continue;
        };
        let key = Key {
            // An object has none until the world is assembled.
            cluster: Arc::default(),
            kind,
            namespace: record.namespace.clone(),
            name: record.name.clone(),
        };
        match objects.remove(&key) {
            Some(object) => restore_object(object, record, format_version),
            None => _ = lost.insert(kind),
        }
    }
    lost
}

fn problem(entry: ProblemEntry) -> Problem {
    let kinds = entry
        .kinds
        .iter()
        .filter_map(|resource| catalog::by_resource(resource));
    Problem {
        // Version 1 has the status only in the message, whose wording is thus part of that format.
        is_forbidden: entry
            .forbidden
            .unwrap_or_else(|| entry.message.contains("listed: 403 ")),
        kinds: kinds.collect(),
        cluster: entry.cluster,
        file: entry.file,
        line: entry.line,
        message: entry.message,
    }
}

fn fragment(entry: &FragmentEntry) -> Option<Fragment> {
    Some(Fragment {
        kind: catalog::by_resource(&entry.resource)?,
        file: entry.file.as_str().into(),
        line: entry.line,
        form: entry.form.clone(),
    })
}

fn restore_object(object: &mut Object, record: &ObjectEntry, format_version: u64) {
    if format_version == 1 || record.history_lost {
        object.history = History::Lost;
    }
    object.origin = Origin {
        file: record.file.as_deref().map(Into::into),
        line: record.line,
        editable: None,
        wrapper: record.wrapper.as_deref().map(wrappers::known_as),
        provenance: if record.live {
            Provenance::Live
        } else {
            object.origin.provenance
        },
    };
    // The manifest, not the text, says what is masked.
    let mut marks = object.marks();
    marks.retain(|mark| mark.marking != Marking::Masked);
    marks.extend(record.masked.iter().map(|path| Mark::masked(path.as_str())));
    for path in &record.withheld {
        marks.push(Mark {
            path: path.as_str().into(),
            marking: Marking::Withheld(None),
        });
    }
    object.set_marks(marks);
}
