//! `clusterctl move --to-directory`: `<Kind>_<namespace>_<name>.yaml`, each one line of JSON.

use super::dump::{Dump, Layout, Marker, PLAIN};
use crate::families::capz::kinds::CAPI_CLUSTER;
use crate::model::Path;
use crate::source::ClusterInput;
use crate::source::content::File;

pub const LAYOUT: Layout = Layout {
    name: "clusterctl-move",
    marker: Marker::File(root),
    read,
    ..PLAIN
};

fn root(file: &File) -> Option<usize> {
    let name = file.path.name().strip_suffix(".yaml")?;
    let is_named =
        name.starts_with(|c: char| c.is_ascii_uppercase()) && name.split('_').count() == 3;
    (is_named && file.content.is_json).then(|| file.path.steps().len() - 1)
}

fn read(dump: Dump) -> Vec<ClusterInput> {
    let mut input = dump.into_input();
    // clusterctl pauses each Cluster while it saves it, so the pause is not the cluster's own.
    let paused = Path::from("spec.paused");
    for object in input.content.objects_mut() {
        if object.kind == CAPI_CLUSTER && !object.value_at(&paused).is_null() {
            let mut value = object.to_value();
            paused.remove(&mut value);
            *object = object.with_value(&value);
        }
    }
    vec![input]
}
