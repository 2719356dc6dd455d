//! What the CRDs and the webhooks of CAPZ and Cluster API do with a write.

mod conversion;
mod defaults;
mod refusals;

use crate::families::capz::kinds::{AZURE_MACHINE_POOL, MACHINE_POOL};
use crate::model::Outline;

pub use conversion::converted;
pub use defaults::defaults;
pub use refusals::refusal;

pub const OUTLINES: &[Outline] = &[
    Outline {
        kind: AZURE_MACHINE_POOL,
        versions: &["v1beta1"],
        text: include_str!("outlines/azure-machine-pool.txt"),
    },
    Outline {
        kind: MACHINE_POOL,
        versions: &["v1beta1"],
        text: include_str!("outlines/machine-pool-v1beta1.txt"),
    },
    Outline {
        kind: MACHINE_POOL,
        versions: &["v1beta2"],
        text: include_str!("outlines/machine-pool-v1beta2.txt"),
    },
];
