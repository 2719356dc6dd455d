//! The `mapi/` rules and the MachineSet controller, on broken, partial and masked clusters.

mod fixtures;
mod installer;
mod instances;
mod machine_sets;
mod masters;
mod plan;
