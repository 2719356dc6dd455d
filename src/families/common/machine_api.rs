//! What the two OpenShift families both know of the Machine API.

use super::kubernetes::NODE;
use crate::compare::version::Version;
use crate::model::{
    BuiltInList, Cluster, Intake, Kind, KindInfo, Known, Reach, Scope, View, conditions, known,
    meta,
};

pub const NAMESPACE: &str = "openshift-machine-api";
/// A manifest with no namespace is taken to be meant for the Machine API's.
pub const HOME: Scope = Scope::MeantFor(NAMESPACE);

pub const CLUSTER_LABEL: &str = "machine.openshift.io/cluster-api-cluster";
pub const ROLE_LABEL: &str = "machine.openshift.io/cluster-api-machine-role";
pub const TYPE_LABEL: &str = "machine.openshift.io/cluster-api-machine-type";
pub const ZONE_LABEL: &str = "machine.openshift.io/zone";

/// The etcd operator's hook, which holds a master until its etcd member is gone.
pub const ETCD_HOOK: &str = "EtcdQuorumOperator";

const MACHINE_API: KindInfo = KindInfo {
    group: "machine.openshift.io",
    versions: &["v1beta1"],
    reach: Reach::Local,
    home: Some(NAMESPACE),
    ..KindInfo::EVIDENCE
};
const CONFIG: KindInfo = KindInfo {
    group: "config.openshift.io",
    reach: Reach::Cluster,
    describes_cluster: true,
    ..KindInfo::EVIDENCE
};

pub const MACHINE: Kind = Kind(&KindInfo {
    name: "Machine",
    plural: "machines",
    subject: true,
    ..MACHINE_API
});
pub const MACHINE_SET: Kind = Kind(&KindInfo {
    name: "MachineSet",
    plural: "machinesets",
    subject: true,
    ..MACHINE_API
});
pub const CONTROL_PLANE_MACHINE_SET: Kind = Kind(&KindInfo {
    name: "ControlPlaneMachineSet",
    plural: "controlplanemachinesets",
    short: &["cpms"],
    only_in: Some(NAMESPACE),
    versions: &["v1"],
    subject: true,
    ..MACHINE_API
});
pub const MACHINE_HEALTH_CHECK: Kind = Kind(&KindInfo {
    name: "MachineHealthCheck",
    plural: "machinehealthchecks",
    short: &["mhc", "mhcs"],
    ..MACHINE_API
});
pub const INFRASTRUCTURE: Kind = Kind(&KindInfo {
    name: "Infrastructure",
    plural: "infrastructures",
    ..CONFIG
});
pub const CLUSTER_VERSION: Kind = Kind(&KindInfo {
    name: "ClusterVersion",
    plural: "clusterversions",
    ..CONFIG
});

/// Nodes are listed wherever the Machine API is served.
pub const NODES: Intake = Intake {
    lists: &[BuiltInList {
        needed_by: MACHINE,
        labels: None,
        fields: None,
    }],
    ..Intake::of(NODE, &[conditions::FIELDS])
};

crate::fields! {
    pub mod machine {
        PROVIDER_SPEC: Partly = "spec.providerSpec.value";
        PHASE: Text = "status.phase";
        NODE_REF: Part = "status.nodeRef";
        NODE_NAME: Text = "status.nodeRef.name";
        ERROR_REASON: Text = "status.errorReason";
        ERROR_MESSAGE: Text = "status.errorMessage";
    }

    /// The ControlPlaneMachineSet.
    pub mod set {
        STATE: Text = "spec.state";
        REPLICAS: Int = "spec.replicas";
        STRATEGY: Text = "spec.strategy.type";
        SELECTOR: Part = "spec.selector";
        TEMPLATE: Part = "spec.template.machines_v1beta1_machine_openshift_io";
        PROVIDER_SPEC: Partly = "spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value";
        FAILURE_DOMAINS: Partly = "spec.template.machines_v1beta1_machine_openshift_io.failureDomains";
        COUNTED: Int = "status.replicas";
    }

    pub mod health_check {
        SELECTOR: Part = "spec.selector";
        PAUSED: Text = r#"metadata.annotations["cluster.x-k8s.io/paused"]"#;
    }

    /// Inside a condition.
    pub mod explained {
        REASON: Text = "reason";
        MESSAGE: Text = "message";
    }

    pub mod infrastructure {
        ID: Text = "status.infrastructureName";
        AWS_REGION: Text = "status.platformStatus.aws.region";
    }

    pub mod cluster_version {
        CHANNEL: Text = "spec.channel";
        ID: Text = "spec.clusterID";
        DESIRED: Text = "status.desired.version";
    }
}

/// The only ControlPlaneMachineSet that the operator acts on. None if the input shows none, which
/// proves nothing unless the cluster covers the kind.
pub fn control_plane_set(cluster: &Cluster) -> Known<Option<View<'_>>> {
    Ok(stored_control_plane_set(cluster)?.filter(|set| !set.is_deleting()))
}

/// The same, also while it is being deleted.
pub fn stored_control_plane_set(cluster: &Cluster) -> Known<Option<View<'_>>> {
    let (sets, hidden) = cluster.seen(CONTROL_PLANE_MACHINE_SET, HOME).split();
    match known::find(sets, |set| set.is(meta::NAME, "cluster"))? {
        Some(set) => Ok(Some(set)),
        None => hidden.map_or(Ok(None), Err),
    }
}

/// A state that is misspelt is taken for the one that does harm.
pub fn is_active(set: View) -> Known<bool> {
    Ok(set.has(set::STATE)? && !set.is(set::STATE, "Inactive")?)
}

/// By the role label.
pub fn is_master(machine: View) -> Known<bool> {
    Ok(matches!(
        machine.label(ROLE_LABEL)?,
        Some("master" | "control-plane")
    ))
}

/// The Infrastructure. None if it was never given.
pub fn cluster_infrastructure(cluster: &Cluster) -> Known<Option<View<'_>>> {
    cluster.given(INFRASTRUCTURE, "", "cluster")
}

/// The ClusterVersion. None if it was never given.
pub fn version_object(cluster: &Cluster) -> Known<Option<View<'_>>> {
    let (versions, hidden) = cluster.seen(CLUSTER_VERSION, Scope::Everywhere).split();
    match versions.first() {
        Some(version) => Ok(Some(*version)),
        None => hidden.map_or(Ok(None), Err),
    }
}

/// The release's major and minor number. An install directory has them only in the channel.
pub fn release(cluster: &Cluster) -> Known<Option<Version>> {
    let Some(object) = version_object(cluster)? else {
        return Ok(None);
    };
    let mut version = object
        .get(cluster_version::DESIRED)?
        .and_then(Version::parse);
    if version.is_none() {
        let channel = object.get(cluster_version::CHANNEL)?.unwrap_or_default();
        version = channel.rsplit('-').next().and_then(Version::parse);
    }
    Ok(version.map(|Version(major, minor, _)| Version(major, minor, 0)))
}
