//! The kinds and fields that Gardener's rules read, and what is taken in of each kind.

mod garden_fields;
mod state_fields;
mod table;

pub use garden_fields::*;
pub use state_fields::*;
pub use table::*;

use super::redact;
use crate::families::common::kubernetes::{DEPLOYMENT, SECRET, deployment};
use crate::model::{BuiltInList, Intake, Kind, conditions};

const fn with_state(kind: Kind) -> Intake {
    Intake::of(kind, &[progress::FIELDS, extension_object::FIELDS])
}

const fn on_seeds(selector: &'static str) -> BuiltInList {
    BuiltInList {
        needed_by: CLUSTER,
        labels: None,
        fields: Some(selector),
    }
}

pub const INTAKES: &[Intake] = &[
    Intake::of(SHOOT, &[progress::FIELDS, shoot::FIELDS]),
    Intake {
        reduce: Some(redact::shoot_state),
        ..Intake::of(SHOOT_STATE, &[shoot_state::FIELDS])
    },
    Intake::of(SEED, &[progress::FIELDS, conditions::FIELDS, seed::FIELDS]),
    Intake::of(CLOUD_PROFILE, &[profile::FIELDS]),
    Intake::of(NAMESPACED_CLOUD_PROFILE, &[namespaced_profile::FIELDS]),
    Intake::of(CONTROLLER_REGISTRATION, &[registration::FIELDS]),
    Intake::of(
        CONTROLLER_INSTALLATION,
        &[conditions::FIELDS, installation::FIELDS],
    ),
    Intake::of(CONTROLLER_DEPLOYMENT, &[controller_deployment::FIELDS]),
    Intake::of(CLUSTER, &[cluster::FIELDS]),
    Intake {
        reduce: Some(redact::infrastructure),
        ..Intake::of(
            INFRASTRUCTURE,
            &[
                progress::FIELDS,
                extension_object::FIELDS,
                infrastructure::FIELDS,
            ],
        )
    },
    Intake::of(
        WORKER,
        &[progress::FIELDS, extension_object::FIELDS, worker::FIELDS],
    ),
    with_state(CONTROL_PLANE),
    with_state(NETWORK),
    with_state(DNS_RECORD),
    with_state(EXTENSION),
    with_state(CONTAINER_RUNTIME),
    with_state(OPERATING_SYSTEM_CONFIG),
    Intake::of(MACHINE, &[machine::FIELDS]),
    Intake::of(MACHINE_SET, &[machine::FIELDS]),
    Intake::of(MACHINE_DEPLOYMENT, &[machine::FIELDS]),
    Intake {
        is_relevant: Some(redact::is_main_etcd),
        ..Intake::of(ETCD, &[conditions::FIELDS, etcd::FIELDS])
    },
    Intake {
        is_relevant: Some(redact::is_persisted),
        ..Intake::of(SECRET, &[])
    },
    Intake {
        is_relevant: Some(redact::is_provider_extension),
        lists: &[
            on_seeds("metadata.name=gardener-extension-provider-aws"),
            on_seeds("metadata.name=gardener-extension-provider-azure"),
            on_seeds("metadata.name=gardener-extension-provider-gcp"),
            on_seeds("metadata.name=gardener-extension-provider-openstack"),
        ],
        ..Intake::of(DEPLOYMENT, &[deployment::FIELDS])
    },
];
