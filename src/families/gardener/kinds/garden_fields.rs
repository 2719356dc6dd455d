//! The fields that are read of the garden's objects, and of their copies in a Cluster.

use crate::compare::selector::label_selector;
use crate::model::{conditions, meta};

crate::fields! {
    /// What Shoots, Seeds and extension objects have in common.
    pub mod progress {
        OPERATION: Text = r#"metadata.annotations["gardener.cloud/operation"]"#;
        OBSERVED_GENERATION: Int = "status.observedGeneration";
        LAST_TYPE: Text = "status.lastOperation.type";
        LAST_STATE: Text = "status.lastOperation.state";
    }

    pub mod shoot {
        IGNORED: Text = r#"metadata.annotations["shoot.gardener.cloud/ignore"]"#;
        LIVE_MIGRATE: Text = r#"metadata.annotations["migration.gardener.cloud/live-migrate"]"#;
        HA_VPN: Text = r#"metadata.annotations["alpha.control-plane.shoot.gardener.cloud/high-availability-vpn"]"#;
        SPEC: Part = "spec";
        /// Where the shoot is to run. Changing it starts a move.
        BOUND_SEED: Text = "spec.seedName";
        PROFILE_KIND: Text = "spec.cloudProfile.kind";
        PROFILE_NAME: Text = "spec.cloudProfile.name";
        OLD_PROFILE_NAME: Text = "spec.cloudProfileName";
        HIGH_AVAILABILITY: Part = "spec.controlPlane.highAvailability";
        FAILURE_TOLERANCE: Text = "spec.controlPlane.highAvailability.failureTolerance.type";
        PINNED_ZONES: Text = "spec.controlPlane.zones[*]";
        HIBERNATION: Flag = "spec.hibernation.enabled";
        TOLERATIONS: Part = "spec.tolerations[*]" => taint;
        ACCESS_RESTRICTIONS: Text = "spec.accessRestrictions[*].name";
        DOMAIN: Text = "spec.dns.domain";
        DNS_PROVIDERS: Part = "spec.dns.providers[*]" => dns_provider;
        EXTENSIONS: Part = "spec.extensions[*]" => shoot_extension;
        NETWORK_TYPE: Text = "spec.networking.type";
        IP_FAMILIES: Text = "spec.networking.ipFamilies[*]";
        NODES: Text = "spec.networking.nodes";
        PODS: Text = "spec.networking.pods";
        SERVICES: Text = "spec.networking.services";
        PROVIDER: Text = "spec.provider.type";
        INFRASTRUCTURE_CONFIG: Part = "spec.provider.infrastructureConfig" => azure_config;
        POOLS: Part = "spec.provider.workers[*]" => pool;
        /// Where the shoot runs. The end of migrate sets it to the destination.
        CURRENT_SEED: Text = "status.seedName";
        TECHNICAL_ID: Text = "status.technicalID";
        HIBERNATED: Flag = "status.hibernated";
        LAST_UPDATE: Time = "status.lastOperation.lastUpdateTime";
        CONDITIONS: Part = "status.conditions[*]" => shoot_condition;
        NODES_IN_USE: Text = "status.networking.nodes[*]";
        PODS_IN_USE: Text = "status.networking.pods[*]";
        SERVICES_IN_USE: Text = "status.networking.services[*]";
        ADDRESSES: Part = "status.advertisedAddresses[*]" => address;
        CA_ROTATION: Text = "status.credentials.rotation.certificateAuthorities.phase";
        SIGNING_KEY_ROTATION: Text = "status.credentials.rotation.serviceAccountKey.phase";
        ETCD_KEY_ROTATION: Text = "status.credentials.rotation.etcdEncryptionKey.phase";
    }

    pub mod shoot_condition {
        TYPE: Text = "type";
        STATUS: Text = "status";
        REASON: Text = "reason";
    }

    /// A Seed's taint, or a Shoot's toleration.
    pub mod taint {
        KEY: Text = "key";
        VALUE: Text = "value";
    }

    pub mod dns_provider {
        TYPE: Text = "type";
        PRIMARY: Flag = "primary";
    }

    pub mod shoot_extension {
        TYPE: Text = "type";
        DISABLED: Flag = "disabled";
    }

    pub mod address {
        NAME: Text = "name";
        URL: Text = "url";
    }

    /// A worker pool.
    pub mod pool {
        NAME: Text = "name";
        MINIMUM: Int = "minimum";
        ZONES: Text = "zones[*]";
        IMAGE: Text = "machine.image.name";
        RUNTIMES: Text = "cri.containerRuntimes[*].type";
        SERVER_GROUP_POLICY: Text = "providerConfig.serverGroup.policy";
    }

    /// Azure's InfrastructureConfig.
    pub mod azure_config {
        ZONED: Flag = "zoned";
        SINGLE_RANGE: Text = "networks.workers";
        ZONES: Part = "networks.zones[*]" => azure_zone;
    }

    pub mod azure_zone {
        NAME: Text = "name";
        RANGE: Text = "cidr";
    }

    pub mod seed {
        STOPPED: Text = r#"metadata.annotations["shoot.gardener.cloud/emergency-stop-reconciliations"]"#;
        SPEC: Part = "spec";
        BACKUP: Part = "spec.backup";
        BACKUP_PROVIDER: Text = "spec.backup.provider";
        TAINTS: Part = "spec.taints[*]" => taint;
        ACCESS_RESTRICTIONS: Text = "spec.accessRestrictions[*].name";
        PROVIDER: Text = "spec.provider.type";
        ZONES: Text = "spec.provider.zones[*]";
        NODES: Text = "spec.networks.nodes";
        PODS: Text = "spec.networks.pods";
        SERVICES: Text = "spec.networks.services";
        ZONE_SELECTION: Text = "spec.settings.zoneSelection.mode";
        INTERNAL_DOMAIN: Text = "spec.dns.internal.domain";
        INTERNAL_DNS_TYPE: Text = "spec.dns.internal.type";
        INTERNAL_DOMAINS: Text = "spec.dns.internalDomains[*].domain";
        DEFAULT_DOMAINS: Text = "spec.dns.defaults[*].domain";
        VERSION: Text = "status.gardener.version";
        /// A quantity.
        CAPACITY: Text = "status.allocatable.shoots";
    }

    pub mod profile {
        SPEC: Part = "spec" => profile_spec;
    }

    pub mod namespaced_profile {
        SPEC: Part = "status.cloudProfileSpec" => profile_spec;
    }

    pub mod profile_spec {
        SEED_SELECTOR: Part = "seedSelector" => label_selector;
        SEED_PROVIDERS: Text = "seedSelector.providerTypes[*]";
    }

    pub mod registration {
        RESOURCES: Part = "spec.resources[*]" => offer;
        SEED_SELECTOR: Part = "spec.deployment.seedSelector" => label_selector;
        DEPLOYMENTS: Text = "spec.deployment.deploymentRefs[*].name";
    }

    /// One kind and type that a ControllerRegistration offers.
    pub mod offer {
        KIND: Text = "kind";
        TYPE: Text = "type";
        AUTO_ENABLE: Text = "autoEnable[*]";
        GLOBALLY_ENABLED: Flag = "globallyEnabled";
        WORKERLESS: Flag = "workerlessSupported";
    }

    pub mod installation {
        SEED: Text = "spec.seedRef.name";
        REGISTRATION: Text = "spec.registrationRef.name";
        DEPLOYMENT: Text = "spec.deploymentRef.name";
    }

    pub mod controller_deployment {
        HELM: Part = "helm" => chart;
        /// In `v1beta1`.
        OLD_HELM: Part = "providerConfig" => chart;
    }

    pub mod chart {
        IMAGE_TAG: Text = "values.image.tag";
        REFERENCE: Text = "ociRepository.ref";
        TAG: Text = "ociRepository.tag";
    }

    /// A Cluster's copies of the garden's objects.
    pub mod cluster {
        SHOOT: Part = "spec.shoot" => meta, progress, shoot;
        SEED: Part = "spec.seed" => meta, progress, conditions, seed;
        SEED_NAME: Text = "spec.seed.metadata.name";
        PROFILE: Part = "spec.cloudProfile" => meta;
        PROFILE_SPEC: Part = "spec.cloudProfile.spec" => profile_spec;
    }
}
