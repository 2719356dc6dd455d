//! The fields that only `diff` reads.

use crate::families::gardener::kinds::{CLUSTER, INFRASTRUCTURE, SHOOT};
use crate::model::Intake;

crate::fields! {
    /// In a Shoot's status.
    pub mod lasting {
        EGRESS: Text = "status.networking.egressCIDRs[*]";
        ETCD_KEY_ROTATED: Time = "status.credentials.rotation.etcdEncryptionKey.lastInitiationTime";
        KUBECONFIG_ROTATED: Time = "status.credentials.rotation.kubeconfig.lastInitiationTime";
        OBSERVABILITY_ROTATED: Time = "status.credentials.rotation.observability.lastInitiationTime";
        SSH_KEY_ROTATED: Time = "status.credentials.rotation.sshKeypair.lastInitiationTime";
    }

    /// What an Infrastructure records of the cloud, and others come to rely on.
    pub mod ids {
        PROVIDER_STATUS: Part = "status.providerStatus";
        EGRESS: Text = "status.egressCIDRs[*]";
        AWS_VPC: Text = "status.providerStatus.vpc.id";
        AWS_SUBNETS: Text = "status.providerStatus.vpc.subnets[*].id";
        AWS_SECURITY_GROUPS: Text = "status.providerStatus.vpc.securityGroups[*].id";
        AZURE_GROUP: Text = "status.providerStatus.resourceGroup.name";
        AZURE_VNET: Text = "status.providerStatus.networks.vnet.name";
        AZURE_GATEWAYS: Text = "status.providerStatus.networks.subnets[*].natGatewayId";
        /// On Azure and GCP.
        SUBNET_NAMES: Text = "status.providerStatus.networks.subnets[*].name";
        GCP_VPC: Text = "status.providerStatus.networks.vpc.name";
        GCP_ADDRESSES: Text = "status.providerStatus.networks.natIPs[*].ip";
        OPENSTACK_NETWORK: Text = "status.providerStatus.networks.id";
        OPENSTACK_ROUTER: Text = "status.providerStatus.networks.router.id";
        OPENSTACK_SUBNETS: Text = "status.providerStatus.networks.subnets[*].id";
        OPENSTACK_SECURITY_GROUPS: Text = "status.providerStatus.securityGroups[*].id";
    }

    /// Among the labels of a persisted Secret, or of its entry in a ShootState.
    pub mod secret_labels {
        NAME: Text = "name";
        ISSUED: Text = "issued-at-time";
        CONFIG: Text = "checksum-of-config";
        ROTATED: Text = "last-rotation-initiation-time";
    }

    mod copies {
        SHOOT: Part = "spec.shoot" => lasting;
    }
}

pub const INTAKES: &[Intake] = &[
    Intake::of(SHOOT, &[lasting::FIELDS]),
    Intake::of(CLUSTER, &[copies::FIELDS]),
    Intake::of(INFRASTRUCTURE, &[ids::FIELDS]),
];
