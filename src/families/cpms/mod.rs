//! `cpms/`: will OpenShift's control plane machine set operator replace a master?

mod admission;
mod adopt_machines;
mod adopt_template;
mod analysis;
mod balance;
mod domains;
pub mod kinds;
mod named_domains;
mod provider_spec;
mod queries;
mod verdict;
mod webhook;

mod boot_image_differs;
mod duplicate_index;
mod master_deleted;
mod operator_stalled;
mod replica_mismatch;
mod template_drift;
mod template_invalid;
mod unknown_field;
mod unmanaged_master;
mod unusable_machine;

pub use analysis::{ControlPlane, analyse};

use crate::families::legacy::model::Kind;

pub const RULES: &[&crate::families::legacy::Rule<crate::families::cpms::Check>] = &[
    &template_drift::RULE,
    &master_deleted::RULE,
    &boot_image_differs::RULE,
    &unknown_field::RULE,
    &template_invalid::RULE,
    &unusable_machine::RULE,
    &replica_mismatch::RULE,
    &duplicate_index::RULE,
    &unmanaged_master::RULE,
    &operator_stalled::RULE,
];

const SUBJECTS: &[Kind] = &[
    crate::families::legacy::kinds::CONTROL_PLANE_MACHINE_SET,
    crate::families::legacy::kinds::MACHINE,
];
const EVIDENCE: &[Kind] = &[
    crate::families::legacy::kinds::OPEN_SHIFT_INFRASTRUCTURE,
    crate::families::legacy::kinds::CLUSTER_VERSION,
    crate::families::legacy::kinds::NODE,
];

use crate::families::legacy::{self, Decided, Outcome};
use crate::families::{Family, Judging, RuleInfo, RunBy};
use crate::model::{Intake, Subject, World};

#[derive(Clone, Copy)]
pub enum Check {
    ControlPlane(fn(&ControlPlane, &mut Outcome) -> Decided),
}

pub struct Cpms;

impl Family for Cpms {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        static INFOS: std::sync::LazyLock<Vec<&RuleInfo>> =
            std::sync::LazyLock::new(|| RULES.iter().map(|rule| rule.info(RunBy::Audit)).collect());
        INFOS.clone()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        for unit in analyse(world) {
            for rule in RULES {
                let Check::ControlPlane(check) = rule.check;
                legacy::run(
                    judging,
                    rule.id,
                    check,
                    &unit,
                    &Subject::Cluster(unit.cluster.name.clone()),
                );
            }
        }
    }

    fn describe(&self, cluster: &crate::model::Cluster) -> crate::families::Description {
        use crate::families::common::machine_api::{
            CLUSTER_VERSION, INFRASTRUCTURE, cluster_version, infrastructure,
        };
        let text = |kind, field: crate::model::Field<crate::model::Text>| {
            crate::model::View::of(cluster.stored(kind).first()?)
                .get(field)
                .ok()?
        };
        crate::families::Description {
            identity: text(INFRASTRUCTURE, infrastructure::ID)
                .or(text(CLUSTER_VERSION, cluster_version::ID))
                .map(str::to_owned),
            version: text(CLUSTER_VERSION, cluster_version::DESIRED)
                .map(|version| format!("OpenShift {version}")),
        }
    }
}
