//! An `openshift-install` directory. Only the files that the installer reads back are objects of the cluster.

use super::{Dump, Handling, Layout, Marker, Steps};
use crate::families::catalog;
use crate::model::printable::some_of;
use crate::model::{InstallDirectory, Json, Kind, Obj, Object, Origin, Problem};
use crate::source::ClusterInput;
use crate::source::content::File;
use crate::source::text::{self, Filter};
use base64::prelude::*;
use serde_json::Value;

pub const LAYOUT: Layout = Layout {
    name: "install-directory",
    marker: Marker::Path(root),
    skips: |steps, _| steps.contains(&".clusterapi_output"),
    handling: |steps| {
        if steps.last() == Some(&STATE) {
            Handling::Raw
        } else {
            Handling::Text
        }
    },
    read,
};

pub const STATE: &str = ".openshift_install_state.json";
const USER_DATA: &str = "99_openshift-cluster-api_master-user-data-secret.yaml";

/// Whether `-f` with this folder would find an install directory.
pub fn is_at(folder: &std::path::Path) -> bool {
    [
        STATE,
        "cluster-api/machines",
        &format!("openshift/{USER_DATA}"),
    ]
    .iter()
    .any(|marker| folder.join(marker).exists())
}

fn root(steps: Steps) -> Option<usize> {
    match steps {
        [root @ .., STATE] | [root @ .., "cluster-api", "machines"] => Some(root.len()),
        [root @ .., "cluster-api", "machines", _] => Some(root.len()),
        [root @ .., "openshift", name] if name.starts_with("99_openshift-cluster-api_") => {
            Some(root.len())
        }
        _ => None,
    }
}

fn is_read_back(steps: Steps) -> bool {
    let (["openshift" | "manifests" | "cluster-api", name] | ["cluster-api", "machines", name]) =
        steps
    else {
        return steps == [""];
    };
    [".yaml", ".yml", ".json"]
        .iter()
        .any(|ending| name.ends_with(ending))
}

fn read(mut dump: Dump) -> Vec<ClusterInput> {
    let mut install = InstallDirectory {
        has_user_data_secret: dump.find(&["openshift", USER_DATA]).is_some(),
        has_install_config: dump.find(&["install-config.yaml"]).is_some(),
        ..InstallDirectory::default()
    };
    if let Some(file) = dump.find(&[STATE]) {
        install.state = file.content.raw.take().and_then(|raw| state_copies(&raw));
        if install.state.is_none() {
            file.content.problems.push(Problem::in_file(
                &file.spot.shown,
                None,
                "the installer's state file is damaged, so edits cannot be told from what it generated",
            ));
        }
    }
    let is_unread = |file: &&File| {
        !is_read_back(&Dump::steps(&dump.root, file))
            && file
                .content
                .objects
                .iter()
                .any(|object| object.kind.info().subject)
    };
    let unread = some_of(
        dump.files
            .iter()
            .filter(is_unread)
            .map(|file| &file.spot.shown),
        3,
    );
    dump.retain(|steps| steps == [STATE] || is_read_back(steps));
    let mut draft = dump.into_editable_input();
    if !unread.is_empty() {
        draft.content.notes.push(format!(
            "not judged, because the installer does not read them back: {unread}"
        ));
    }
    let mut objects: Vec<Object> = Vec::new();
    for object in std::mem::take(&mut draft.content.objects) {
        let is_machine =
            object.kind.name().ends_with("Machine") && !object.name.ends_with("-bootstrap");
        match is_machine
            && objects
                .iter()
                .any(|first| first.kind == object.kind && first.name == object.name)
        {
            true => install
                .duplicates
                .push(object.in_cluster(&draft.cluster.name).into()),
            false => objects.push(object),
        }
    }
    draft.content.objects = objects;
    draft.cluster.install = Some(install);
    vec![draft]
}

/// The state file also holds private keys and the pull secret. Only these three lists are decoded.
fn state_copies(raw: &[u8]) -> Option<Vec<Obj>> {
    let state: Value = serde_json::from_slice(raw.strip_prefix(b"\xef\xbb\xbf").unwrap_or(raw))
        .ok()
        .filter(Value::is_object)?;
    let (master, capi) = (&state["*machines.Master"], &state["*machines.ClusterAPI"]);
    let files = master
        .items("MachineFiles")
        .iter()
        .chain([&master["ControlPlaneMachineSet"]])
        .chain(capi.items("FileList"));
    let filter = Filter::new(&catalog::kinds().clone());
    let request = text::Request {
        filter: &filter,
        origin: Origin::default(),
        implied: None,
        explicit: false,
    };
    let mut copies = Vec::new();
    for file in files {
        let bytes = BASE64_STANDARD.decode(file.text("Data")).ok()?;
        copies.extend(
            text::read(&mut bytes.as_slice(), &request)
                .0
                .objects
                .into_iter()
                .map(Obj::new),
        );
    }
    Some(copies)
}
