//! The fields that decide when a pool's nodes are replaced.
//!
//! Gardener shows a Shoot to every viewer of its project and has it refer to Secrets by name, so its
//! pools and its `infrastructureConfig` are kept whole. A Worker's pools are not: older ones hold
//! `userData`, with the token that lets a node join.

use crate::families::gardener::kinds::{
    CLOUD_PROFILE, CLUSTER, INFRASTRUCTURE, MACHINE_DEPLOYMENT, NAMESPACED_CLOUD_PROFILE, SHOOT,
    WORKER, pool,
};
use crate::model::{Intake, Outline};

crate::fields! {
    /// What a Shoot says for all its pools.
    pub mod shared {
        MAINTENANCE_OPERATION: Text = r#"metadata.annotations["maintenance.gardener.cloud/operation"]"#;
        POOLS: Partly = "spec.provider.workers";
        INFRASTRUCTURE_CONFIG: Partly = "spec.provider.infrastructureConfig";
        SSH_ACCESS: Flag = "spec.provider.workersSettings.sshAccess.enabled";
        REGION: Text = "spec.region";
        VERSION: Text = "spec.kubernetes.version";
        KUBELET: Partly = "spec.kubernetes.kubelet";
        PROXY_ENABLED: Flag = "spec.kubernetes.kubeProxy.enabled";
        PROXY_MODE: Text = "spec.kubernetes.kubeProxy.mode";
        LOCAL_DNS: Flag = "spec.systemComponents.nodeLocalDNS.enabled";
        CONFINED: Flag = "spec.maintenance.confineSpecUpdateRollout";
        UPDATES_IMAGES: Flag = "spec.maintenance.autoUpdate.machineImageVersion";
        GARDENER_VERSION: Text = "status.gardener.version";
        CA_ROTATION: Part = "status.credentials.rotation.certificateAuthorities" => rotation;
        KEY_ROTATION: Part = "status.credentials.rotation.serviceAccountKey" => rotation;
        /// The pools whose last in-place update is not done, under each strategy.
        UPDATING_POOLS: Text = "status.inPlaceUpdates.pendingWorkerUpdates[*][*]";
    }

    pub mod rotation {
        STARTED: Time = "lastInitiationTime";
        /// The pools that are still on the credentials of an earlier rotation.
        WAITING: Part = "pendingWorkersRollouts[*]" => waiting_pool;
    }

    pub mod waiting_pool {
        NAME: Text = "name";
        STARTED: Time = "lastInitiationTime";
    }

    /// What a Shoot's pool and a Worker's pool spell alike.
    pub mod any_pool {
        MAXIMUM: Int = "maximum";
        STRATEGY: Text = "updateStrategy";
        VOLUME: Partly = "volume";
        DATA_VOLUMES: Partly = "dataVolumes";
        CONFIG: Partly = "providerConfig";
        KUBELET_VOLUME: Text = "kubeletDataVolumeName";
    }

    /// An entry of a Shoot's `workers`, all of which is kept.
    pub mod shoot_pool {
        MACHINE_TYPE: Text = "machine.type";
        IMAGE: Partly = "machine.image";
        IMAGE_VERSION: Text = "machine.image.version";
        ARCHITECTURE: Text = "machine.architecture";
        CRI: Text = "cri.name";
        KUBERNETES: Partly = "kubernetes";
        VERSION: Text = "kubernetes.version";
        KUBELET: Partly = "kubernetes.kubelet";
        /// A number or a percentage.
        MAX_SURGE: Text = "maxSurge";
    }

    pub mod worker_pool {
        MACHINE_TYPE: Text = "machineType";
        IMAGE: Partly = "machineImage";
        VERSION: Text = "kubernetesVersion";
        KUBELET: Partly = "kubeletConfig";
        KEY: Text = "nodeAgentSecretName";
        KEY_LABEL: Text = r#"labels["worker.gardener.cloud/gardener-node-agent-secret-name"]"#;
        CRI: Text = r#"labels["worker.gardener.cloud/cri-name"]"#;
        LOCAL_DNS: Text = r#"labels["networking.gardener.cloud/node-local-dns-enabled"]"#;
    }

    pub mod worker {
        POOLS: Part = "spec.pools[*]" => pool, any_pool, worker_pool;
        IDENTITY: Text = "spec.infrastructureProviderStatus.identity.id";
        LAYOUT: Text = "spec.infrastructureProviderStatus.networks.layout";
        SUBNETS: Part = "spec.infrastructureProviderStatus.networks.subnets[*]" => zone_subnet;
        SCALE_SETS: Part = "status.providerStatus.vmoDependencies[*]" => dependency;
        SERVER_GROUPS: Part = "status.providerStatus.serverGroupDependencies[*]" => dependency;
    }

    pub mod zone_subnet {
        NAME: Text = "name";
        ZONE: Text = "zone";
        IS_OLD: Flag = "migrated";
    }

    /// A scale set or a server group, which the extension made for one pool.
    pub mod dependency {
        POOL: Text = "poolName";
        NAME: Text = "name";
        ID: Text = "id";
    }

    pub mod infrastructure {
        CONFIG: Partly = "spec.providerConfig";
    }

    pub mod deployment {
        REPLICAS: Int = "spec.replicas";
        CLASS: Text = "spec.template.spec.class.name";
        /// Only the keys are kept.
        ANNOTATIONS: Part = "spec.template.metadata.annotations";
    }

    /// The spec of a CloudProfile.
    pub mod offered {
        KUBERNETES: Part = "kubernetes.versions[*]" => release;
        IMAGES: Part = "machineImages[*]" => image;
        /// The images that the provider extension can look up.
        MAPPED_IMAGES: Part = "providerConfig.machineImages[*]" => mapped_image;
    }

    pub mod image {
        NAME: Text = "name";
        STRATEGY: Text = "updateStrategy";
        VERSIONS: Part = "versions[*]" => release, image_release;
    }

    pub mod mapped_image {
        NAME: Text = "name";
        VERSIONS: Text = "versions[*].version";
    }

    /// A version of Kubernetes or of an image.
    pub mod release {
        VERSION: Text = "version";
        CLASSIFICATION: Text = "classification";
        EXPIRES: Time = "expirationDate";
        LIFECYCLE: Part = "lifecycle[*]" => stage;
    }

    pub mod stage {
        CLASSIFICATION: Text = "classification";
        BEGINS: Time = "startTime";
    }

    pub mod image_release {
        ARCHITECTURES: Text = "architectures[*]";
        FLAVOR_ARCHITECTURES: Text = "capabilityFlavors[*].architecture[*]";
        CRIS: Part = "cri[*]" => cri;
        UPDATES_IN_PLACE: Flag = "inPlaceUpdates.supported";
        UPDATES_FROM: Text = "inPlaceUpdates.minVersionForUpdate";
    }

    pub mod cri {
        NAME: Text = "name";
        RUNTIMES: Text = "containerRuntimes[*].type";
    }

    mod profile {
        SPEC: Part = "spec" => offered;
    }

    mod namespaced_profile {
        SPEC: Part = "status.cloudProfileSpec" => offered;
    }

    mod copies {
        SHOOT: Part = "spec.shoot" => shared;
        PROFILE: Part = "spec.cloudProfile.spec" => offered;
    }
}

pub const INTAKES: &[Intake] = &[
    Intake::of(SHOOT, &[shared::FIELDS]),
    Intake::of(CLUSTER, &[copies::FIELDS]),
    Intake::of(WORKER, &[worker::FIELDS]),
    Intake::of(INFRASTRUCTURE, &[infrastructure::FIELDS]),
    Intake::of(MACHINE_DEPLOYMENT, &[deployment::FIELDS]),
    Intake::of(CLOUD_PROFILE, &[profile::FIELDS]),
    Intake::of(NAMESPACED_CLOUD_PROFILE, &[namespaced_profile::FIELDS]),
];

pub const OUTLINES: &[Outline] = &[Outline {
    kind: SHOOT,
    versions: &[],
    text: include_str!("admission/shoot.txt"),
}];
