//! What is compared of Gardener's kinds, and what is noise.

use super::kinds::{ids, lasting};
use crate::compare::changes::Policy;
use crate::families::gardener::kinds::{
    CLOUD_PROFILE, CONTAINER_RUNTIME, CONTROL_PLANE, CONTROLLER_DEPLOYMENT,
    CONTROLLER_REGISTRATION, DNS_RECORD, EXTENSION, NAMESPACED_CLOUD_PROFILE, NETWORK, SEED,
    WORKER, controller_deployment, seed, shoot,
};
use crate::model::Kind;

pub const NOISE: &[&str] = &[
    r#"metadata.annotations["gardener.cloud/operation"]"#,
    r#"metadata.annotations["gardener.cloud/timestamp"]"#,
    r#"metadata.labels["shoot.gardener.cloud/status"]"#,
];

pub const OF_SHOOTS: Policy = Policy {
    status: &[
        shoot::CURRENT_SEED.pattern(),
        shoot::HIBERNATED.pattern(),
        lasting::EGRESS.pattern(),
        "status.credentials.rotation[*].lastInitiationTime",
    ],
    unordered: &["status.networking.egressCIDRs"],
    ..Policy::PLAIN
};
const OF_SEEDS: Policy = Policy {
    status: &[seed::VERSION.pattern()],
    ..Policy::PLAIN
};
const OF_CONTROLLER_DEPLOYMENTS: Policy = Policy {
    converted: &[
        controller_deployment::HELM.pattern(),
        controller_deployment::OLD_HELM.pattern(),
    ],
    ..Policy::PLAIN
};

/// The garden's kinds, but for the Shoot.
pub const IN_GARDENS: [(Kind, &Policy); 5] = [
    (SEED, &OF_SEEDS),
    (CLOUD_PROFILE, &Policy::PLAIN),
    (NAMESPACED_CLOUD_PROFILE, &Policy::PLAIN),
    (CONTROLLER_REGISTRATION, &Policy::PLAIN),
    (CONTROLLER_DEPLOYMENT, &OF_CONTROLLER_DEPLOYMENTS),
];

/// A shoot's kinds on a seed, but for the Infrastructure and the Machines.
pub const ON_SEEDS: [Kind; 6] = [
    WORKER,
    CONTROL_PLANE,
    NETWORK,
    DNS_RECORD,
    EXTENSION,
    CONTAINER_RUNTIME,
];

/// A move makes a shoot's seed objects anew.
pub const AFTER_A_MOVE: &[&str] = &["metadata.uid"];
/// The destination has yet to fill them in.
pub const DURING_A_MOVE: &[&str] = &["metadata.uid", "status"];

const fn with_ids(status: &'static [&'static str]) -> Policy {
    Policy {
        status,
        unordered: &[
            "status.egressCIDRs",
            "status.providerStatus.securityGroups",
            "status.providerStatus[*][*]",
        ],
        any_case: &["status"],
        ..Policy::PLAIN
    }
}

/// By provider. `status` has the ids that a move must keep.
const OF_INFRASTRUCTURES: [(&str, &Policy); 4] = [
    (
        "aws",
        &with_ids(&[
            ids::EGRESS.pattern(),
            ids::AWS_VPC.pattern(),
            ids::AWS_SUBNETS.pattern(),
            ids::AWS_SECURITY_GROUPS.pattern(),
        ]),
    ),
    (
        "azure",
        &with_ids(&[
            ids::EGRESS.pattern(),
            ids::AZURE_GROUP.pattern(),
            ids::AZURE_VNET.pattern(),
            ids::SUBNET_NAMES.pattern(),
            ids::AZURE_GATEWAYS.pattern(),
        ]),
    ),
    (
        "gcp",
        &with_ids(&[
            ids::EGRESS.pattern(),
            ids::GCP_VPC.pattern(),
            ids::SUBNET_NAMES.pattern(),
            ids::GCP_ADDRESSES.pattern(),
        ]),
    ),
    (
        "openstack",
        &with_ids(&[
            ids::EGRESS.pattern(),
            ids::OPENSTACK_NETWORK.pattern(),
            ids::OPENSTACK_ROUTER.pattern(),
            ids::OPENSTACK_SUBNETS.pattern(),
            ids::OPENSTACK_SECURITY_GROUPS.pattern(),
        ]),
    ),
];
pub const OF_ANY_INFRASTRUCTURE: Policy = with_ids(&[ids::EGRESS.pattern()]);

pub fn of_infrastructure(provider: &str) -> &'static Policy {
    let own = OF_INFRASTRUCTURES
        .iter()
        .find(|(name, _)| *name == provider);
    own.map_or(&OF_ANY_INFRASTRUCTURE, |(_, policy)| policy)
}
