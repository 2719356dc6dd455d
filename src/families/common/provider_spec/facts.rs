//! What the Machine webhook knows of the cluster when it fills in a provider spec.

use crate::families::common::machine_api::{
    INFRASTRUCTURE, cluster_infrastructure, infrastructure,
};
use crate::model::{Cluster, Field, Known, Missing, Text};

/// Stands for the region where the input has no Infrastructure. It matches any that is named.
pub(super) const ANY_REGION: &str = "(the cluster's region)";

/// The cluster's values from which defaults are made.
#[derive(Clone, Debug)]
pub struct Facts<'w> {
    /// The infrastructure name, which starts the names of the cluster's resources.
    pub id: Known<&'w str>,
    /// On AWS. None if the input has no Infrastructure that names it.
    pub region: Known<Option<&'w str>>,
}

impl<'w> Facts<'w> {
    /// `id_label` is the cluster label of the Machine or template in question.
    pub fn of(cluster: &'w Cluster, id_label: Known<Option<&'w str>>) -> Facts<'w> {
        let read = |field: Field<Text>| match cluster_infrastructure(cluster)? {
            Some(object) => object.get(field),
            None => Ok(None),
        };
        let id = read(infrastructure::ID).and_then(|id| match id {
            Some(id) => Ok(id),
            None => id_label?.ok_or_else(Facts::no_infrastructure),
        });
        Facts {
            id,
            region: read(infrastructure::AWS_REGION),
        }
    }

    pub fn no_infrastructure() -> Missing {
        Missing::Object {
            kind: INFRASTRUCTURE,
            namespace: String::new(),
            name: "cluster".into(),
        }
    }
}
