//! An `openshift-install` directory, or a part of one. Only the files that the installer reads back
//! are objects of the cluster.

use super::dump::{Dump, Handling, Layout, Marker, Steps};
use crate::families::catalog;
use crate::families::common::machine_api::MACHINE;
use crate::model::printable::some_of;
use crate::model::{Coverage, InstallDirectory, Json, Kinds, Listing, Obj, Origin, Problem};
use crate::source::ClusterInput;
use crate::source::content::File;
use crate::source::text::{self, Filter};
use base64::prelude::*;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::PathBuf;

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
    read: read_whole,
};

pub const STATE: &str = ".openshift_install_state.json";
const MANIFEST_PREFIX: &str = "99_openshift-cluster-api_";
const USER_DATA: &str = "99_openshift-cluster-api_master-user-data-secret.yaml";

/// Whether `-f` with this folder would find an install directory.
pub fn is_at(folder: &std::path::Path) -> bool {
    let mut manifests = folder
        .join("openshift")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    folder.join(STATE).exists()
        || folder.join("cluster-api/machines").exists()
        || manifests.any(|file| {
            file.file_name()
                .to_string_lossy()
                .starts_with(MANIFEST_PREFIX)
        })
}

fn root(steps: Steps) -> Option<usize> {
    match steps {
        [root @ .., STATE] | [root @ .., "cluster-api", "machines"] => Some(root.len()),
        [root @ .., "cluster-api", "machines", _] => Some(root.len()),
        [root @ .., "openshift", name] if name.starts_with(MANIFEST_PREFIX) => Some(root.len()),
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

/// Takes out the files of each argument that is, or lies in, the `openshift/` or `cluster-api/` of
/// an install directory. Its `manifests/` and its state file join them, if they are given too.
pub fn take_parts(
    files: &mut Vec<File>,
    arguments: &[String],
    wanted: &Kinds,
) -> Vec<ClusterInput> {
    let given: Vec<PathBuf> = arguments.iter().flat_map(std::fs::canonicalize).collect();
    let mut directories: BTreeMap<PathBuf, Vec<Part>> = BTreeMap::new();
    for part in arguments.iter().filter_map(|argument| Part::of(argument)) {
        if !given.iter().any(|path| part.directory.starts_with(path)) {
            directories
                .entry(part.directory.clone())
                .or_default()
                .push(part);
        }
    }
    directories.retain(|_, parts| parts.iter().any(Part::describes_masters));

    let mut inputs = Vec::new();
    for parts in directories.into_values() {
        let mut dump = Dump {
            format: LAYOUT.name,
            wanted,
            root: parts[0].shown_root(),
            files: Vec::new(),
        };
        for part in &parts {
            for mut file in files.extract_if(.., |file| part.rest_of(file).is_some()) {
                let rest = part.rest_of(&file).unwrap_or_default();
                file.path.shown = format!("{}{}{rest}", dump.root, part.steps.join("/"));
                file.path.start = dump.root.len();
                dump.files.push(file);
            }
        }
        let has = |folder: Steps| parts.iter().any(|part| part.steps == folder);
        let known = InstallDirectory {
            has_all_of_openshift: has(&["openshift"]),
            has_all_capi_machines: has(&["cluster-api"]) || has(&["cluster-api", "machines"]),
            ..InstallDirectory::default()
        };
        inputs.push(read(dump, known));
    }
    inputs
}

/// An argument that names something inside an install directory.
struct Part<'a> {
    argument: &'a str,
    directory: PathBuf,
    /// From the directory to what the argument names.
    steps: Vec<String>,
}

impl<'a> Part<'a> {
    fn of(argument: &'a str) -> Option<Part<'a>> {
        let path = std::fs::canonicalize(argument).ok()?;
        let directory = path.ancestors().find_map(|inner| {
            let name = inner.file_name()?.to_str()?;
            let is_read = ["openshift", "cluster-api", "manifests", STATE].contains(&name);
            inner.parent().filter(|folder| is_read && is_at(folder))
        })?;
        let steps = path.strip_prefix(directory).ok()?.iter();
        Some(Part {
            argument: argument.trim_end_matches(std::path::is_separator),
            directory: directory.to_owned(),
            steps: steps.map(|step| step.to_string_lossy().into()).collect(),
        })
    }

    fn describes_masters(&self) -> bool {
        matches!(self.steps[0].as_str(), "openshift" | "cluster-api")
    }

    /// The directory as the user would write it, with its final separator.
    fn shown_root(&self) -> String {
        match self.argument.strip_suffix(&self.steps.join("/")) {
            Some(root) => root.to_owned(),
            None => format!("{}/", self.directory.display()),
        }
    }

    /// What follows the argument in the path of a file that it led to.
    fn rest_of<'f>(&self, file: &'f File) -> Option<&'f str> {
        let rest = file.path.shown.strip_prefix(self.argument)?;
        (rest.is_empty() || rest.starts_with('/')).then_some(rest)
    }
}

fn read_whole(dump: Dump) -> Vec<ClusterInput> {
    let known = InstallDirectory {
        is_whole: true,
        has_all_of_openshift: true,
        has_all_capi_machines: true,
        ..InstallDirectory::default()
    };
    vec![read(dump, known)]
}

/// `install` says how much of the directory was given.
fn read(mut dump: Dump, mut install: InstallDirectory) -> ClusterInput {
    install.has_user_data_secret = dump.find(&["openshift", USER_DATA]).is_some();
    install.has_install_config = dump.find(&["install-config.yaml"]).is_some();
    install.state = dump.find(&[STATE]).and_then(read_state);

    let (mut unread, mut has_openshift) = (Vec::new(), false);
    for file in &dump.files {
        let steps = Dump::steps(&dump.root, file);
        let mut objects = file.content.objects.iter();
        has_openshift |= matches!(steps[..], ["openshift", _]);
        if !is_read_back(&steps) {
            if objects.any(|object| object.kind.info().subject) {
                unread.push(file.path.shown.clone());
            }
        } else if matches!(steps[..], ["cluster-api", "machines", _]) {
            let names = objects.map(|object| (object.kind, object.name.clone()));
            install.builds_from.extend(names);
        }
    }
    dump.retain(|steps| steps == [STATE] || is_read_back(steps));

    let mut input = dump.into_editable_input();
    if !unread.is_empty() {
        input.content.notes.push(format!(
            "not judged, because the installer does not read them back: {}",
            some_of(unread, 3)
        ));
    }
    if !install.is_whole {
        input.coverage = Coverage::Implied;
    }
    if has_openshift && install.has_all_of_openshift {
        let listed = Listing::of(Coverage::Listed);
        input.cluster.listings.insert(MACHINE, listed);
    }
    install.duplicates = take_duplicates(&mut input);
    input.cluster.install = Some(install);
    input
}

/// A machine that a second file defines again is a finding here, not a problem of reading.
fn take_duplicates(input: &mut ClusterInput) -> Vec<Obj> {
    let mut first_origins = BTreeMap::new();
    let is_duplicate = |object: &mut Obj| {
        if !object.kind.name().ends_with("Machine") || object.name.ends_with("-bootstrap") {
            return false;
        }
        let first = first_origins.entry((object.kind, object.name.clone()));
        *first.or_insert_with(|| object.origin.clone()) != object.origin
    };
    let duplicates = input.content.objects.extract_if(.., is_duplicate);
    duplicates
        .map(|object| {
            Obj::unwrap_or_clone(object)
                .in_cluster(&input.cluster.name)
                .into()
        })
        .collect()
}

fn read_state(file: &mut File) -> Option<Vec<Obj>> {
    let copies = file.content.raw.take().and_then(|raw| state_copies(&raw));
    if copies.is_none() {
        file.content.problems.push(Problem::in_file(
            &file.path.shown,
            None,
            "the installer's state file is damaged, so edits cannot be told from what it generated",
        ));
    }
    copies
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
    let filter = Filter::new(catalog::kinds());
    let request = text::Request {
        filter: &filter,
        origin: Origin::default(),
        implied: None,
        is_named: false,
    };
    let mut copies = Vec::new();
    for file in files {
        let bytes = BASE64_STANDARD.decode(file.text("Data")).ok()?;
        copies.extend(text::read(&mut bytes.as_slice(), &request).0.objects);
    }
    Some(copies)
}
