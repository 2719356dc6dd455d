//! The form of a platform's table.

use super::context::Context;
use crate::compare::mapping::{self, Document, Side};
use crate::compare::pattern::Pattern;
use crate::compare::unset;
use crate::model::{Kind, Known, Path};
use serde_json::Value;
use std::collections::BTreeMap;

pub const MAPI: Side = Side::Left;
pub const CAPI: Side = Side::Right;

/// The key under which the `CAPI` document holds the Cluster API Machine's `spec`.
pub const CAPI_MACHINE_KEY: &str = "Machine:";

const ALWAYS_INERT: &[&str] = &["apiVersion", "kind", "metadata", "credentialsSecret"];
const ALWAYS_WRITTEN: &[&str] = &["userDataSecret"];

/// A field of both APIs.
pub type Row = mapping::Row<Context>;
/// A row, bound to one disk or device if it stands for each.
pub type Link = mapping::Link<Context>;
/// The values that are set, by their paths.
pub type Leaves = BTreeMap<Path, Value>;

/// How one platform's two descriptions of a master correspond.
pub struct Table {
    pub provider_spec: &'static str,
    pub infra_machine: Kind,
    /// The infra machine's API versions whose fields are not those of the rows.
    pub unmapped_versions: &'static [&'static str],
    pub rows: &'static [Row],
    pub mapi: Unmapped,
    pub capi: Unmapped,
}

/// The fields of one side that have no row.
pub struct Unmapped {
    /// An untouched install sets them, alike for every master.
    pub written: &'static [&'static str],
    /// It sets them, and they differ from master to master by design.
    pub per_master: &'static [&'static str],
    /// They take effect after adoption, or never.
    pub inert: &'static [&'static str],
}

impl Unmapped {
    pub const NONE: Unmapped = Unmapped::written(&[]);

    pub const fn written(written: &'static [&'static str]) -> Unmapped {
        Unmapped {
            written,
            per_master: &[],
            inert: &[],
        }
    }
}

impl Table {
    pub fn written(&self, side: Side) -> Vec<&'static str> {
        if side == MAPI {
            return [self.mapi.written, ALWAYS_WRITTEN].concat();
        }
        self.capi.written.to_vec()
    }

    pub fn per_master(&self, side: Side) -> &'static [&'static str] {
        if side == MAPI {
            return self.mapi.per_master;
        }
        self.capi.per_master
    }

    fn inert(&self, side: Side) -> Vec<&'static str> {
        if side == MAPI {
            return [self.mapi.inert, ALWAYS_INERT].concat();
        }
        [self.capi.inert, &[CAPI_MACHINE_KEY]].concat()
    }

    /// Every value that is set, is in no row and is not inert. A mask is among them as its text.
    pub fn outside_rows(&self, (side, document): Document) -> Known<Leaves> {
        let in_rows = self.rows.iter().flat_map(|row| row.places(side));
        let mut leaves = unset::leaves(&document.value);
        for place in in_rows.chain(self.inert(side).into_iter().map(Pattern::parse)) {
            for key in place.keys(&document.value) {
                let covered = place.for_key(&key).known_path(document)?;
                leaves.retain(|path, _| !path.starts_with(&covered));
            }
        }
        Ok(leaves)
    }
}
