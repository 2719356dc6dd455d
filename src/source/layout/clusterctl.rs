//! `clusterctl move --to-directory`: `<Kind>_<namespace>_<name>.yaml`, each one line of JSON.

use super::{Dump, Layout, Marker, PLAIN};
use crate::model::{Json, Kind};
use crate::source::ClusterInput;
use crate::source::content::File;

pub const LAYOUT: Layout = Layout {
    name: "clusterctl-move",
    marker: Marker::File(root),
    read,
    ..PLAIN
};

fn root(file: &File) -> Option<usize> {
    let name = file.spot.name().strip_suffix(".yaml")?;
    let is_named =
        name.starts_with(|c: char| c.is_ascii_uppercase()) && name.split('_').count() == 3;
    (is_named && file.content.is_json).then(|| file.spot.steps().len() - 1)
}

fn read(dump: Dump) -> Vec<ClusterInput> {
    let mut draft = dump.into_input();
    // clusterctl pauses each Cluster while it saves it.
    for cluster in draft
        .content
        .objects
        .iter_mut()
        .filter(|object| object.kind == Kind::CapiCluster && object.has("spec.paused"))
    {
        cluster.unknown.push("spec.paused".into());
    }
    vec![draft]
}
