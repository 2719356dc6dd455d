//! What the two OpenShift families both know of the Machine API.

use crate::families::legacy::model::{Cluster, Json, Kind, Obj, Object};

pub const NAMESPACE: &str = "openshift-machine-api";
pub const CLUSTER_LABEL: &str = "machine.openshift.io/cluster-api-cluster";
pub const ZONE_LABEL: &str = "machine.openshift.io/zone";
pub const SPEC: &str = "spec.providerSpec.value";
pub const MACHINE_TEMPLATE: &str = "spec.template.machines_v1beta1_machine_openshift_io";
pub const TEMPLATE_SPEC: &str =
    "spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value";
pub const DOMAINS: &str = "spec.template.machines_v1beta1_machine_openshift_io.failureDomains";

/// The objects in the Machine API's namespace. A manifest with no namespace is taken to be meant for it.
pub fn at_home(cluster: &Cluster, kind: Kind) -> impl Iterator<Item = &Obj> {
    cluster
        .stored_in(kind, NAMESPACE)
        .iter()
        .chain(cluster.stored_in(kind, ""))
}

/// The only ControlPlaneMachineSet that the operator acts on.
pub fn control_plane_set(cluster: &Cluster) -> Option<&Obj> {
    at_home(
        cluster,
        crate::families::legacy::kinds::CONTROL_PLANE_MACHINE_SET,
    )
    .find(|set| set.name == "cluster")
    .filter(|set| !set.deleting)
}

/// A state that is misspelt or masked is taken for the one that does harm.
pub fn is_active(set: &Object) -> bool {
    set.has("spec.state") && set.text("spec.state") != "Inactive"
}
