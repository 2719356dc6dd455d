//! The mapping from the Machine API (left) to Cluster API (right). A new field is one row.
//!
//! Left paths are under `spec.providerSpec.value`. Right paths are under the infra machine's `spec`, and `Machine:`
//! is the Cluster API Machine's `spec`.

mod aws;
mod azure;
mod gcp;
mod others;

use super::conversions::Context;
use crate::families::legacy::compare::mapping::{self, Side};
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::unset;
use crate::families::legacy::model::{Kind, Path};
use serde_json::Value;
use std::collections::BTreeMap;

pub type Row = mapping::Row<Context>;

/// The key under which the right document holds the Cluster API Machine's `spec`.
pub const MACHINE: &str = "Machine:";

pub struct Table {
    pub provider_spec: &'static str,
    pub infra_machine: Kind,
    pub rows: &'static [Row],
    /// What an untouched install sets outside the rows, on the left and on the right.
    pub written: [&'static [&'static str]; 2],
    /// The same, where it differs from master to master by design.
    pub written_per_master: [&'static [&'static str]; 2],
    /// Left fields that take effect after adoption, or never.
    pub inert: &'static [&'static str],
}

pub const ALWAYS_INERT: &[&str] = &["apiVersion", "kind", "metadata", "credentialsSecret"];
pub const ALWAYS_WRITTEN: &[&str] = &["userDataSecret"];

pub const TABLES: [&Table; 8] = [
    &aws::TABLE,
    &azure::TABLE,
    &gcp::TABLE,
    &others::VSPHERE,
    &others::OPENSTACK,
    &others::NUTANIX,
    &others::IBM_CLOUD,
    &others::POWER_VS,
];

impl Table {
    /// Every value that is set, is in no row and is not inert.
    pub fn outside_rows(&self, side: Side, document: &Value) -> BTreeMap<Path, Value> {
        let inert: &[&[&str]] = if side == Side::Left {
            &[ALWAYS_INERT, self.inert]
        } else {
            &[&[MACHINE]]
        };
        let places = self
            .rows
            .iter()
            .flat_map(|row| row.places(side))
            .chain(inert.concat().into_iter().map(Pattern::parse));
        let covered: Vec<Path> = places.flat_map(|place| place.paths(document)).collect();
        let mut leaves = unset::leaves(document);
        leaves.retain(|path, _| !covered.iter().any(|covered| path.starts_with(covered)));
        leaves
    }
}
