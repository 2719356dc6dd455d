//! A cluster that the command line names.

use super::connection::Connection;
use super::files::Kubeconfigs;
use crate::model::{Kind, Role, Side};

/// One cluster to read.
#[derive(Clone)]
pub struct Target {
    pub name: String,
    pub role: Option<Role>,
    /// None for flags alone, or a pod's service account.
    pub context: Option<String>,
    pub files: Kubeconfigs,
    pub connection: Connection,
}

impl Target {
    pub fn may_have(&self, kind: Kind) -> bool {
        self.role
            .is_none_or(|role| (role == Role::Garden) == (kind.info().side == Side::Garden))
    }
}
