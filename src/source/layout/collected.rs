//! The dump that `collect` writes, read back.

use super::dump::{Dump, Handling, Layout, Marker, PLAIN};
use super::dump_format::{
    ClusterEntry, FORMAT_VERSION, FragmentEntry, MANIFEST, Manifest, ObjectEntry, ProblemEntry,
};
use crate::families::catalog;
use crate::model::{
    Cluster, Fragment, History, Kind, Kinds, Mark, Marking, Object, Origin, Problem, Provenance,
    Source,
};
use crate::source::content::Content;
use crate::source::{ClusterInput, azure, wrappers};
use std::collections::BTreeMap;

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
    let manifest = match parse(
        &dump
            .find(&[MANIFEST])
            .and_then(|file| file.content.raw.take())
            .unwrap_or_default(),
    ) {
        Ok(manifest) => manifest,
        Err(why) => {
            // Without it, masked values would read as real ones.
            dump.files
                .iter_mut()
                .for_each(|file| file.content.objects.clear());
            let mut input = dump.into_input();
            input.content.damage(Problem::in_file(&name, None, why));
            return vec![input];
        }
    };
    let mut inputs = Vec::new();
    for entry in &manifest.clusters {
        let folder = format!("{}{}/", dump.root, entry.folder);
        let files = dump
            .files
            .extract_if(.., |file| file.path.shown.starts_with(&folder))
            .collect();
        let mut input = Dump {
            files,
            root: dump.root.clone(),
            ..dump
        }
        .into_input();
        restore(
            entry,
            manifest.format_version,
            dump.wanted,
            &mut input.cluster,
            &mut input.content,
            &name,
        );
        inputs.push(input);
    }
    let rest = dump.into_input();
    if inputs.is_empty() {
        inputs.push(ClusterInput::new(
            "files",
            Source {
                format: LAYOUT.name.into(),
                place: name,
                ..Source::default()
            },
            Content::default(),
        ));
    }
    for ProblemEntry {
        cluster,
        file,
        line,
        message,
        kinds,
        forbidden,
    } in manifest.problems
    {
        let owner = inputs
            .iter()
            .position(|input| Some(&*input.cluster.name) == cluster.as_deref())
            .unwrap_or(0);
        let kinds = kinds
            .iter()
            .filter_map(|resource| catalog::by_resource(resource))
            .collect();
        // Version 1 has the status only in the message.
        let is_forbidden = forbidden.unwrap_or_else(|| message.contains("listed: 403 "));
        inputs[owner].content.problems.push(Problem {
            is_forbidden,
            cluster,
            file,
            line,
            message,
            kinds,
        });
    }
    inputs
        .iter_mut()
        .for_each(|input| input.content.damaged.extend(&rest.content.damaged));
    inputs[0].content.absorb(Content {
        azure: manifest
            .azure
            .iter()
            .filter_map(azure::from_entry)
            .collect(),
        notes: manifest.notes,
        ..Content::default()
    });
    inputs[0].content.absorb(rest.content);
    inputs
}

fn restore(
    entry: &ClusterEntry,
    format_version: u64,
    wanted: &Kinds,
    cluster: &mut Cluster,
    content: &mut Content,
    manifest: &str,
) {
    cluster.name = entry.name.as_str().into();
    (cluster.role, cluster.scope, cluster.answered) = (entry.role, entry.namespace.clone(), true);
    cluster.kubernetes_version = entry.kubernetes_version.clone();
    cluster.listings = entry
        .kinds
        .iter()
        .filter_map(|(resource, listing)| {
            Some((
                catalog::by_resource(resource)?,
                entry.listing(resource, listing, format_version),
            ))
        })
        .collect();
    cluster.fragments = entry.fragments.iter().filter_map(fragment).collect();

    let mut objects: BTreeMap<(Kind, String, String), &mut Object> = content
        .objects_mut()
        .map(|object| {
            (
                (object.kind, object.namespace.clone(), object.name.clone()),
                object,
            )
        })
        .collect();
    let mut lost = Kinds::new();
    for (kind, record) in entry
        .objects
        .iter()
        .filter_map(|record| Some((catalog::by_resource(&record.resource)?, record)))
    {
        match objects.remove(&(kind, record.namespace.clone(), record.name.clone())) {
            Some(object) => restore_object(object, record, format_version),
            None => _ = lost.insert(kind),
        }
    }
    for kind in lost.into_iter().filter(|kind| wanted.contains(kind)) {
        content.damage(
            Problem::in_file(
                manifest,
                None,
                format!(
                    "the dump lacks some of the {} that its manifest lists",
                    kind.resource()
                ),
            )
            .hiding([kind]),
        );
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
