//! The one table of kinds. It drives the live lists, what is skipped in dumps, `collect` and the RBAC role.

use super::kept::{self, Kept};
use std::collections::BTreeSet;

pub type Kinds = BTreeSet<Kind>;

/// Where the objects that matter lie, which says how `-n` and a refusal bear on a live list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Not namespaced.
    Cluster,
    /// They matter only to subjects in their own namespace.
    Local,
    /// They are evidence for subjects in any namespace.
    Anywhere,
    /// Only this namespace is read.
    Only(&'static str),
    /// Only manifests matter, so a live cluster is not asked.
    Files,
}

pub struct KindInfo {
    pub group: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    pub reach: Reach,
    /// An input with no subject is nothing to audit.
    pub subject: bool,
    /// The fields that pass the door; all of them if empty.
    pub kept: Kept,
}

macro_rules! kinds {
    ($($id:ident: $group:expr, $name:literal, $plural:literal, $reach:expr, $subject:expr, $kept:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($id),* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$id),*];
        }

        const TABLE: &[KindInfo] = &[$(
            KindInfo { group: $group, name: $name, plural: $plural, reach: $reach, subject: $subject, kept: $kept }
        ),*];
    };
}

const MAPI: &str = "machine.openshift.io";
const CONFIG: &str = "config.openshift.io";
const CAPI: &str = "cluster.x-k8s.io";
const INFRA: &str = "infrastructure.cluster.x-k8s.io";
const GARDEN: &str = "core.gardener.cloud";
const SEED: &str = "extensions.gardener.cloud";
const MCM: &str = "machine.sapcloud.io";
const TWINS: Reach = Reach::Only("openshift-cluster-api");
const SUBJECT: bool = true;
const EVIDENCE: bool = false;
const WHOLE: Kept = &[];

use Reach::{Anywhere, Files, Local};

kinds! {
    Machine: MAPI, "Machine", "machines", Local, SUBJECT, WHOLE;
    MachineSet: MAPI, "MachineSet", "machinesets", Local, SUBJECT, WHOLE;
    ControlPlaneMachineSet: MAPI, "ControlPlaneMachineSet", "controlplanemachinesets", Local, SUBJECT, WHOLE;
    MachineHealthCheck: MAPI, "MachineHealthCheck", "machinehealthchecks", Local, EVIDENCE, WHOLE;
    OpenShiftInfrastructure: CONFIG, "Infrastructure", "infrastructures", Reach::Cluster, EVIDENCE, WHOLE;
    ClusterVersion: CONFIG, "ClusterVersion", "clusterversions", Reach::Cluster, EVIDENCE, kept::CLUSTER_VERSION;
    Node: "", "Node", "nodes", Reach::Cluster, EVIDENCE, kept::NODE;
    Deployment: "apps", "Deployment", "deployments", Anywhere, EVIDENCE, kept::DEPLOYMENT;
    Secret: "", "Secret", "secrets", Anywhere, EVIDENCE, kept::IDENTITY;
    CapiMachine: CAPI, "Machine", "machines", TWINS, SUBJECT, kept::CAPI_MACHINE;
    CapiMachineSet: CAPI, "MachineSet", "machinesets", TWINS, SUBJECT, kept::IDENTITY;
    CapiCluster: CAPI, "Cluster", "clusters", Local, EVIDENCE, kept::CAPI_CLUSTER;
    MachinePool: CAPI, "MachinePool", "machinepools", Local, EVIDENCE, kept::MACHINE_POOL;
    Provider: "clusterctl.cluster.x-k8s.io", "Provider", "providers", Anywhere, EVIDENCE, kept::PROVIDER;
    AzureMachinePool: INFRA, "AzureMachinePool", "azuremachinepools", Local, SUBJECT, kept::AZURE_POOL;
    AzurePoolMachine: INFRA, "AzureMachinePoolMachine", "azuremachinepoolmachines", Local, EVIDENCE, kept::STATUS;
    AwsMachine: INFRA, "AWSMachine", "awsmachines", Files, SUBJECT, WHOLE;
    AzureMachine: INFRA, "AzureMachine", "azuremachines", Files, SUBJECT, WHOLE;
    GcpMachine: INFRA, "GCPMachine", "gcpmachines", Files, SUBJECT, WHOLE;
    VsphereMachine: INFRA, "VSphereMachine", "vspheremachines", Files, SUBJECT, WHOLE;
    OpenStackMachine: INFRA, "OpenStackMachine", "openstackmachines", Files, SUBJECT, WHOLE;
    NutanixMachine: INFRA, "NutanixMachine", "nutanixmachines", Files, SUBJECT, WHOLE;
    IbmVpcMachine: INFRA, "IBMVPCMachine", "ibmvpcmachines", Files, SUBJECT, WHOLE;
    PowerVsMachine: INFRA, "IBMPowerVSMachine", "ibmpowervsmachines", Files, SUBJECT, WHOLE;
    Shoot: GARDEN, "Shoot", "shoots", Anywhere, SUBJECT, kept::SHOOT;
    ShootState: GARDEN, "ShootState", "shootstates", Anywhere, SUBJECT, kept::SHOOT_STATE;
    Seed: GARDEN, "Seed", "seeds", Reach::Cluster, EVIDENCE, kept::SEED;
    CloudProfile: GARDEN, "CloudProfile", "cloudprofiles", Reach::Cluster, EVIDENCE, kept::CLOUD_PROFILE;
    NamespacedCloudProfile: GARDEN, "NamespacedCloudProfile", "namespacedcloudprofiles", Anywhere, EVIDENCE, kept::CLOUD_PROFILE;
    ControllerRegistration: GARDEN, "ControllerRegistration", "controllerregistrations", Reach::Cluster, EVIDENCE, kept::REGISTRATION;
    ControllerInstallation: GARDEN, "ControllerInstallation", "controllerinstallations", Reach::Cluster, EVIDENCE, kept::INSTALLATION;
    ControllerDeployment: GARDEN, "ControllerDeployment", "controllerdeployments", Reach::Cluster, EVIDENCE, kept::CONTROLLER_DEPLOYMENT;
    GardenerCluster: SEED, "Cluster", "clusters", Reach::Cluster, SUBJECT, kept::GARDENER_CLUSTER;
    Infrastructure: SEED, "Infrastructure", "infrastructures", Anywhere, SUBJECT, kept::INFRASTRUCTURE;
    Worker: SEED, "Worker", "workers", Anywhere, EVIDENCE, kept::EXTENSION;
    ControlPlane: SEED, "ControlPlane", "controlplanes", Anywhere, EVIDENCE, kept::EXTENSION;
    Network: SEED, "Network", "networks", Anywhere, EVIDENCE, kept::EXTENSION;
    DnsRecord: SEED, "DNSRecord", "dnsrecords", Anywhere, EVIDENCE, kept::EXTENSION;
    Extension: SEED, "Extension", "extensions", Anywhere, EVIDENCE, kept::EXTENSION;
    ContainerRuntime: SEED, "ContainerRuntime", "containerruntimes", Anywhere, EVIDENCE, kept::EXTENSION;
    OperatingSystemConfig: SEED, "OperatingSystemConfig", "operatingsystemconfigs", Anywhere, EVIDENCE, kept::EXTENSION;
    McmMachine: MCM, "Machine", "machines", Anywhere, SUBJECT, kept::MCM;
    McmMachineSet: MCM, "MachineSet", "machinesets", Anywhere, SUBJECT, kept::MCM;
    McmMachineDeployment: MCM, "MachineDeployment", "machinedeployments", Anywhere, EVIDENCE, kept::MCM;
}

/// Every cluster has the built-in kinds, so one is listed only where a kind that needs it is served: the kind, the
/// kind that needs it, and the selector of the list.
const BUILT_IN_LISTS: &[(Kind, Kind, &str)] = &[
    (Kind::Node, Kind::Machine, ""),
    (
        Kind::Deployment,
        Kind::AzureMachinePool,
        "labelSelector=cluster.x-k8s.io%2Fprovider%3Dinfrastructure-azure",
    ),
    (
        Kind::Deployment,
        Kind::GardenerCluster,
        "fieldSelector=metadata.name%3Dgardener-extension-provider-azure",
    ),
    (
        Kind::Deployment,
        Kind::GardenerCluster,
        "fieldSelector=metadata.name%3Dgardener-extension-provider-openstack",
    ),
];

impl Kind {
    pub fn info(self) -> &'static KindInfo {
        &TABLE[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn identify(api_version: &str, name: &str) -> Option<Kind> {
        let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
        Kind::ALL
            .iter()
            .copied()
            .find(|kind| kind.name() == name && kind.info().group == group)
    }

    pub fn by_plural(group: &str, plural: &str) -> Option<Kind> {
        Kind::ALL
            .iter()
            .copied()
            .find(|kind| kind.info().plural == plural && kind.info().group == group)
    }

    /// From `plural.group`, as kubectl writes it.
    pub fn by_resource(resource: &str) -> Option<Kind> {
        let (plural, group) = resource.split_once('.').unwrap_or((resource, ""));
        Kind::by_plural(group, plural)
    }

    pub fn resource(self) -> String {
        let KindInfo { plural, group, .. } = self.info();
        if group.is_empty() {
            (*plural).to_owned()
        } else {
            format!("{plural}.{group}")
        }
    }

    pub fn is_built_in(self) -> bool {
        !self.info().group.contains('.')
    }

    pub fn is_in_garden(self) -> bool {
        self.info().group == GARDEN
    }

    /// For a built-in kind: the kinds that need it, each with the selector to list it by.
    pub fn built_in_lists(self) -> impl Iterator<Item = (Kind, &'static str)> {
        BUILT_IN_LISTS
            .iter()
            .filter(move |row| row.0 == self)
            .map(|row| (row.1, row.2))
    }

    /// Where a user who may not list across namespaces is likely to be allowed.
    pub fn home(self) -> Option<&'static str> {
        (self.info().group == MAPI).then_some("openshift-machine-api")
    }
}
