//! `mapi/`: OpenShift's Machine API against Cluster API, and against the instances that run.

mod analysis;
mod conversions;
pub mod kinds;
mod running;
mod sync;
mod tables;
#[cfg(test)]
mod tests;

mod capi_manifest_drift;
mod edit_discarded;
mod instance_mismatch;
mod mirror_out_of_sync;
mod unmapped_edit;
mod unpaired_master;

pub use analysis::{Manifests, analyse};

use crate::families::legacy::model::Kind;

pub const RULES: &[&crate::families::legacy::Rule<crate::families::mapi::Check>] = &[
    &capi_manifest_drift::RULE,
    &unmapped_edit::RULE,
    &unpaired_master::RULE,
    &edit_discarded::RULE,
    &instance_mismatch::RULE,
    &mirror_out_of_sync::RULE,
];

const MANIFESTS: &[Kind] = &[
    crate::families::legacy::kinds::MACHINE,
    crate::families::legacy::kinds::AWS_MACHINE,
    crate::families::legacy::kinds::AZURE_MACHINE,
    crate::families::legacy::kinds::GCP_MACHINE,
    crate::families::legacy::kinds::VSPHERE_MACHINE,
    crate::families::legacy::kinds::OPEN_STACK_MACHINE,
    crate::families::legacy::kinds::NUTANIX_MACHINE,
    crate::families::legacy::kinds::IBM_VPC_MACHINE,
    crate::families::legacy::kinds::POWER_VS_MACHINE,
];
const BESIDE_MANIFESTS: &[Kind] = &[
    crate::families::legacy::kinds::CAPI_MACHINE,
    crate::families::legacy::kinds::CONTROL_PLANE_MACHINE_SET,
];

use crate::families::legacy::{self, Decided, Outcome};
use crate::families::{Family, Judging, RuleInfo, RunBy};
use crate::model::{Intake, Subject, World};

#[derive(Clone, Copy)]
pub enum Check {
    Cluster(fn(&crate::model::Cluster, &mut Outcome) -> Decided),
    Manifests(fn(&Manifests, &mut Outcome) -> Decided),
}

pub struct Mapi;

impl Family for Mapi {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        static INFOS: std::sync::LazyLock<Vec<&RuleInfo>> =
            std::sync::LazyLock::new(|| RULES.iter().map(|rule| rule.info(RunBy::Audit)).collect());
        INFOS.clone()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        let manifests = analyse(world);
        for rule in RULES {
            match rule.check {
                Check::Cluster(check) => world.clusters.iter().for_each(|unit| {
                    legacy::run(
                        judging,
                        rule.id,
                        check,
                        unit,
                        &Subject::Cluster(unit.name.clone()),
                    )
                }),
                Check::Manifests(check) => manifests.iter().for_each(|unit| {
                    legacy::run(
                        judging,
                        rule.id,
                        check,
                        unit,
                        &Subject::Cluster(unit.cluster.name.clone()),
                    )
                }),
            }
        }
    }
}
