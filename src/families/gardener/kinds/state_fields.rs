//! The fields that are read of a shoot's objects on a seed, and of the ShootState that saves them.

use super::garden_fields::azure_config;

crate::fields! {
    /// Any object of `extensions.gardener.cloud` but the Cluster.
    pub mod extension_object {
        TYPE: Text = "spec.type";
        PURPOSE: Text = "spec.purpose";
        STATE: Part = "status.state";
        RESOURCES: Part = "status.resources[*]";
    }

    pub mod infrastructure {
        ZONE: Text = r#"metadata.annotations["migration.azure.provider.extensions.gardener.cloud/zone"]"#;
        CONFIG: Part = "spec.providerConfig" => azure_config;
        SUBNETS: Part = "status.providerStatus.networks.subnets[*]" => subnet;
        STATE: Part = "status.state" => azure_state;
    }

    /// An Azure Infrastructure's state, in the flow or the Terraformer form.
    pub mod azure_state {
        API_VERSION: Text = "apiVersion";
        MANAGED_ITEMS: Part = "managedItems[*]" => managed_item;
        ZONE: Text = r#"data["migration.azure.provider.extensions.gardener.cloud/zone"]"#;
        SAVED_STATUS: Part = "savedProviderStatus";
        LAYOUT: Text = "savedProviderStatus.networks.layout";
        SUBNETS: Part = "savedProviderStatus.networks.subnets[*]" => subnet;
        /// Cut down to the old subnet's range as it is read.
        TERRAFORM: Text = "terraformState.data";
        TERRAFORM_ENCODING: Text = "terraformState.encoding";
    }

    pub mod managed_item {
        KIND: Text = "kind";
        ID: Text = "id";
    }

    pub mod subnet {
        NAME: Text = "name";
        ZONE: Text = "zone";
        MIGRATED: Flag = "migrated";
    }

    pub mod worker {
        SCALE_SETS: Text = "status.providerStatus.vmoDependencies[*].name";
    }

    /// A Machine, a MachineSet or a MachineDeployment.
    pub mod machine {
        OWNERS: Part = "metadata.ownerReferences[*]" => reference;
        PROVIDER_ID: Text = "spec.providerID";
    }

    pub mod reference {
        API_VERSION: Text = "apiVersion";
        KIND: Text = "kind";
        NAME: Text = "name";
    }

    pub mod etcd {
        REPLICAS: Int = "spec.replicas";
        READY: Flag = "status.ready";
    }

    pub mod shoot_state {
        WRITTEN: Time = r#"metadata.annotations["gardener.cloud/timestamp"]"#;
        ENTRIES: Part = "spec.gardener[*]" => saved;
        EXTENSIONS: Part = "spec.extensions[*]" => saved_extension;
        RESOURCES: Part = "spec.resources[*]" => reference;
    }

    /// A secret or the machine state. Of a secret's data only the keys are kept.
    pub mod saved {
        NAME: Text = "name";
        TYPE: Text = "type";
        LABELS: Partly = "labels";
        STABLE_NAME: Text = "labels.name";
        DATA: Part = "data";
        WRAPPED_DATA: Part = "data.data";
        IMMUTABLE: Flag = "data.immutable";
        /// Unpacked as it is read. If it is still no map, that failed.
        PACKED_MACHINES: Partly = "data.state";
        MACHINES: Part = "data.state" => machine_state;
    }

    pub mod saved_extension {
        KIND: Text = "kind";
        NAME: Text = "name";
        PURPOSE: Text = "purpose";
        REFERENCES: Part = "resources[*].resourceRef" => reference;
        STATE: Part = "state" => azure_state, machine_state;
    }

    pub mod machine_state {
        NAMES: Text = "machineDeployments[*].machines[*].metadata.name";
    }
}
