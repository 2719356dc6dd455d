//! A small view of a stored Machine. A cluster may have tens of thousands, so no tree is built for them.

use crate::families::legacy::model::{Cluster, Kind, Obj};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct View {
    pub spec: Spec,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    pub provider_spec: Holder,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Holder {
    pub value: ProviderSpec,
}

#[derive(Default, Deserialize, serde::Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ProviderSpec {
    kind: Value,
    instance_type: Value,
    vm_size: Value,
    machine_type: Value,
    zone: Value,
    placement: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub phase: Option<String>,
    #[serde(rename = "authoritativeAPI")]
    pub authority: Option<String>,
    pub node_ref: Option<NodeRef>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NodeRef {
    pub name: String,
}

/// What `judge` makes of each Machine that is in scope and not being deleted.
pub fn each_machine<T: Send>(
    cluster: &Cluster,
    judge: impl Fn(&Obj, View) -> Option<T> + Sync,
) -> Vec<T> {
    let machines = cluster
        .stored(crate::families::legacy::kinds::MACHINE)
        .par_iter()
        .filter(|machine| !machine.deleting && cluster.in_scope(&machine.namespace));
    // A null where a map belongs does not fit the view, and means the same as nothing there.
    let view = |machine: &Obj| {
        machine.view().or_else(|| {
            serde_json::from_value(crate::families::legacy::compare::unset::pruned(
                machine.value(),
            ))
            .ok()
        })
    };
    machines
        .filter_map(|machine| judge(machine, view(machine)?))
        .collect()
}
