//! The mapping between the Machine API and Cluster API: a file for each platform, a row for each
//! field.
//!
//! `MAPI` paths are under `spec.providerSpec.value`. `CAPI` paths are under the infra machine's
//! `spec`, and `Machine:` is the Cluster API Machine's `spec`.

mod aws;
mod aws_conversions;
mod azure;
mod collections;
mod context;
mod gcp;
mod ibm_cloud;
mod nutanix;
mod openstack;
mod power_vs;
mod scalars;
mod table;
#[cfg(test)]
mod tests;
mod vsphere;

pub use context::Context;
pub use table::{CAPI, CAPI_MACHINE_KEY, Leaves, Link, MAPI, Table};

pub const TABLES: [&Table; 8] = [
    &aws::TABLE,
    &azure::TABLE,
    &gcp::TABLE,
    &vsphere::TABLE,
    &openstack::TABLE,
    &nutanix::TABLE,
    &ibm_cloud::TABLE,
    &power_vs::TABLE,
];
