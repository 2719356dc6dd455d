//! `mapi/`: OpenShift's Machine API against Cluster API, and against the instances that run.

mod controller;
mod fixes;
pub mod kinds;
mod mapping;
mod rules;

pub use fixes::capi_side::{capi_is_unedited, carry_to_capi};

use crate::families::common::machine_api::NAMESPACE;
use crate::families::{Family, Judging, RuleInfo};
use crate::model::{Intake, Subject, World};
use controller::installer::Manifests;
use controller::instances::Instances;
use controller::mirror::Mirrors;

/// The family.
pub struct Mapi;

impl Family for Mapi {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        rules::all()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        for cluster in &world.clusters {
            let subject = Subject::Cluster(cluster.name.clone());
            if cluster.in_scope(NAMESPACE) && judging.wants(rules::ON_MANIFESTS) {
                judging.apply(rules::ON_MANIFESTS, &Manifests::of(cluster), &subject);
            }
            if judging.wants(rules::ON_INSTANCES) {
                judging.apply(rules::ON_INSTANCES, &Instances::of(cluster), &subject);
            }
            if judging.wants(rules::ON_MIRRORS) {
                judging.apply(rules::ON_MIRRORS, &Mirrors::of(cluster), &subject);
            }
        }
    }
}
