//! What a ControlPlaneMachineSet asks for.

use super::flaw::{Flaw, TEMPLATE_INVALID};
use super::template::Template;
use crate::families::common::machine_api::{is_active, set};
use crate::families::common::masters;
use crate::model::{Cluster, Known, Missing, View};

/// More than any control plane has. It bounds the work that a wrong `replicas` can ask for.
const MOST_REPLICAS: i64 = 1000;

/// A set's spec, be it stored or one that the generator would write.
#[derive(Clone)]
pub struct Desired<'w> {
    pub replicas: Known<usize>,
    pub is_active: Known<bool>,
    /// The strategy is not OnDelete.
    pub rolls: Known<bool>,
    pub template: Known<Result<Template<'w>, Flaw>>,
}

impl<'w> Desired<'w> {
    pub fn of(cluster: &'w Cluster, set: View<'w>) -> Desired<'w> {
        Desired {
            replicas: masters::replicas(set).map(|count| count.clamp(0, MOST_REPLICAS) as usize),
            is_active: is_active(set),
            rolls: set.is(set::STRATEGY, "OnDelete").map(|waits| !waits),
            template: Template::read(cluster, set),
        }
    }

    /// The template, if its provider spec decodes.
    pub fn template(&self) -> Known<&Template<'w>> {
        let read = self.template.as_ref().map_err(Missing::clone)?;
        read.as_ref().map_err(|_| Missing::Halted(TEMPLATE_INVALID))
    }

    /// What halts the operator before it looks at any master.
    pub fn flaw(&self) -> Known<Option<Flaw>> {
        match self.template.as_ref().map_err(Missing::clone)? {
            Ok(template) => template.flaw(),
            Err(flaw) => Ok(Some(flaw.clone())),
        }
    }

    /// The template, if there is all that it takes to build masters from it.
    pub fn usable_template(&self, cluster: &Cluster) -> Known<&Template<'w>> {
        if matches!(self.flaw(), Ok(Some(_))) {
            return Err(Missing::Halted(TEMPLATE_INVALID));
        }
        let template = self.template()?;
        template.has_its_infrastructure(cluster)?;
        Ok(template)
    }
}
