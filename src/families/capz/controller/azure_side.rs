//! Azure's side of a pool, or how to get it.

use super::pool::Pool;
use super::scale_set::{Resource, ScaleSet, resource_id};
use crate::families::capz::az::{Address, AzRequest, Query};
use crate::families::capz::kinds::pool;
use crate::model::{Assume, Known, Missing, Need, known};

const NO_SCALE_SET: Need = Need {
    what: "its scale set in Azure is not in the input",
    how: "Run again with --az, or add the output of:",
};
const NO_INSTANCES: Need = Need {
    what: "the VMs of its scale set in Azure are not in the input",
    ..NO_SCALE_SET
};
const NO_SIZE: Need = Need {
    what: "Azure's record of its scale set, or of a VM, has no size",
    how: "In place of that record, give the output of:",
};
const NO_ADDRESS: Need = Need {
    what: "it has no usable spec.providerID, and no scale set in the input has its name and its \
           cluster's tag",
    how: "If the scale set exists, choose its subscription in az, and add the output of:",
};

impl<'w> Pool<'w> {
    pub fn require_scale_set(&self) -> Known<&ScaleSet<'w>> {
        let found = self.scale_set.as_ref().map_err(Clone::clone)?;
        found.as_ref().ok_or_else(|| self.lacks(&NO_SCALE_SET))
    }

    /// What new VMs of its scale set are made from.
    pub fn model(&self) -> Known<Resource<'w>> {
        Ok(self.require_scale_set()?.model)
    }

    /// The same if it is in the input, unless an update is on its way there.
    pub fn model_at_rest(&self) -> Known<Option<Resource<'w>>> {
        let scale_set = self.scale_set.as_ref().map_err(Clone::clone);
        let model = scale_set.map(|found| found.as_ref().map(|scale_set| scale_set.model));
        known::provided(known::not(self.is_in_flight()), model)
    }

    /// Fails if the pool should have VMs, and the input has none.
    pub fn require_instances(&self) -> Known<&[Resource<'w>]> {
        let scale_set = self.require_scale_set()?;
        if let Some(doubt) = &scale_set.doubt {
            return Err(doubt.clone());
        }
        if scale_set.instances.is_empty() && self.replicas()? > 0 {
            return Err(self.lacks(&NO_INSTANCES));
        }
        Ok(&scale_set.instances)
    }

    /// The size of its scale set, or of one of its VMs.
    pub fn size_of(&self, resource: Resource<'w>) -> Known<&'w str> {
        resource.size()?.ok_or_else(|| Missing::Need {
            need: &NO_SIZE,
            about: Some(self.view.title()),
            commands: self.commands(&[Query::ScaleSet, self.vm_query()]),
        })
    }

    /// What `--az` runs for the parts of Azure's side that are not in the input.
    pub fn az_requests(&self) -> Vec<AzRequest> {
        self.requests(&self.open_queries())
    }

    fn open_queries(&self) -> Vec<Query> {
        match &self.scale_set {
            Ok(Some(scale_set)) if scale_set.instances.is_empty() => vec![self.vm_query()],
            Ok(Some(_)) => Vec::new(),
            _ => vec![Query::ScaleSet, self.vm_query()],
        }
    }

    fn vm_query(&self) -> Query {
        let why = "the wrong list holds no usable VM, so the rules stay skipped";
        if self.is_flexible().or_assume(false, why) {
            return Query::FlexibleVms;
        }
        Query::UniformVms
    }

    /// From `spec.providerID`, or else from the scale set that was found by its name.
    fn address(&self) -> Option<Address> {
        if let Ok(Some(scale_set)) = &self.scale_set {
            return Address::parse(scale_set.model.0.uid()?);
        }
        let id = self.view.get(pool::PROVIDER_ID);
        let id = id.or_assume(None, "it only picks the command that is printed")?;
        Address::parse(resource_id(id))
    }

    fn requests(&self, queries: &[Query]) -> Vec<AzRequest> {
        let Some(address) = self.address() else {
            return Vec::new();
        };
        let request = |query: &Query| AzRequest {
            query: *query,
            address: address.clone(),
        };
        queries.iter().map(request).collect()
    }

    fn commands(&self, queries: &[Query]) -> Vec<String> {
        let requests = self.requests(queries);
        requests.iter().map(AzRequest::command).collect()
    }

    fn lacks(&self, need: &'static Need) -> Missing {
        let about = Some(self.view.title());
        let commands = self.commands(&self.open_queries());
        if commands.is_empty() {
            return Missing::Need {
                need: &NO_ADDRESS,
                about,
                commands: vec!["az vmss list -o json".to_owned()],
            };
        }
        Missing::Need {
            need,
            about,
            commands,
        }
    }
}
