//! The changes that bear on machines, so that one which no family answers for is never passed over.

use crate::model::{Change, Field, Part, Path};

/// Only whether it is there is read.
const DESIRED_UPDATE: Field<Part> = Field::new("spec.desiredUpdate");

/// Every kind of these groups, and of the groups that end in one.
const GROUPS: [&str; 8] = [
    "autoscaling.openshift.io",
    "cluster.x-k8s.io",
    "karpenter.k8s.aws",
    "karpenter.sh",
    "machine.openshift.io",
    "machine.sapcloud.io",
    "machineconfiguration.openshift.io",
    "performance.openshift.io",
];

/// By group and name.
const KINDS: [(&str, &str); 9] = [
    ("core.gardener.cloud", "Shoot"),
    ("extensions.gardener.cloud", "Cluster"),
    ("extensions.gardener.cloud", "Infrastructure"),
    ("extensions.gardener.cloud", "OperatingSystemConfig"),
    ("extensions.gardener.cloud", "Worker"),
    ("hive.openshift.io", "MachinePool"),
    ("hypershift.openshift.io", "NodePool"),
    ("metal3.io", "BareMetalHost"),
    ("seedmanagement.gardener.cloud", "ManagedSeedSet"),
];

/// The changed paths that can reach machines, unless none can.
pub fn paths_to_machines(change: &Change) -> Option<Vec<Path>> {
    let info = change.current().kind().info();
    let kind = (info.group, info.name);
    let mut paths = change.paths_in(Path::default());
    let bears = match kind {
        ("", "Node") => change.is_deletion(),
        ("config.openshift.io", "ClusterVersion") if change.before.is_some() => {
            paths = change.paths_in("spec.desiredUpdate");
            !paths.is_empty()
        }
        // The state lacks it, so what the manifest changes is not known.
        ("config.openshift.io", "ClusterVersion") => {
            change.current().has(DESIRED_UPDATE) != Ok(false)
        }
        _ => KINDS.contains(&kind) || GROUPS.iter().any(|group| info.group.ends_with(group)),
    };
    if change.before.is_none() {
        paths.push("spec".into());
    }
    bears.then_some(paths)
}
