//! What the labels of running Machines and their Nodes tell of the instances. A cluster may have
//! tens of thousands, so no tree is built for them.

use super::authority::machine_api_acts;
use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::{MACHINE, ZONE_LABEL, machine};
use crate::families::common::many;
use crate::families::mapi::kinds::{instance, provider};
use crate::families::{Faults, Unit};
use crate::model::{Cluster, Fault, Field, Known, Missing, Need, Scope, Text, View, known};
use rayon::prelude::*;

const TYPE_LABEL: &str = "machine.openshift.io/instance-type";
const NODE_TYPE_LABEL: &str = "node.kubernetes.io/instance-type";

const ITS_NODE: Need = Need {
    what: "the Machine has no label with its instance's type, and its Node, which would have one, \
           is not in the input",
    how: "Add the output of:",
};
const A_TYPE_LABEL: Need = Need {
    what: "neither the Machine nor its Node has a label that shows which type of instance runs",
    how: "Compare the Machine with the instance in the cloud's console.",
};

/// A field of a provider spec, and the labels that tell what the instance really has.
pub struct Property {
    pub field: Field<Text>,
    machine_label: Option<&'static str>,
    /// It is set once, at registration, so it counts only without the Machine's.
    node_label: Option<&'static str>,
    ignores_case: bool,
}

/// What can be told of the instances of one platform.
pub struct Telltales {
    provider_spec: &'static str,
    pub size: Property,
    pub zone: Option<Property>,
}

const PLATFORMS: &[Telltales] = &[
    Telltales {
        provider_spec: "AWSMachineProviderConfig",
        size: Property {
            field: provider::AWS_TYPE,
            machine_label: Some(TYPE_LABEL),
            node_label: Some(NODE_TYPE_LABEL),
            ignores_case: false,
        },
        zone: Some(Property {
            field: provider::AWS_ZONE,
            machine_label: Some(ZONE_LABEL),
            node_label: Some("topology.kubernetes.io/zone"),
            ignores_case: false,
        }),
    },
    Telltales {
        provider_spec: "AzureMachineProviderSpec",
        size: Property {
            field: provider::AZURE_SIZE,
            machine_label: Some(TYPE_LABEL),
            node_label: Some(NODE_TYPE_LABEL),
            ignores_case: true,
        },
        zone: Some(Property {
            field: provider::ZONE,
            machine_label: Some(ZONE_LABEL),
            node_label: None,
            ignores_case: false,
        }),
    },
    // GCP copies the Machine's labels from its spec.
    Telltales {
        provider_spec: "GCPMachineProviderSpec",
        size: Property {
            field: provider::GCP_TYPE,
            machine_label: None,
            node_label: Some(NODE_TYPE_LABEL),
            ignores_case: false,
        },
        zone: None,
    },
];

/// The running Machines of one cluster, and those that may be.
pub struct Instances<'w> {
    count: usize,
    /// Those that are not known to be what their Machine says.
    doubtful: Vec<Known<Instance<'w>>>,
}

impl Unit for Instances<'static> {
    type Of<'w> = Instances<'w>;
}

/// A running Machine on a platform whose instances can be seen from inside the cluster.
pub struct Instance<'w> {
    pub cluster: &'w Cluster,
    pub machine: View<'w>,
    pub spec: View<'w>,
    pub telltales: &'static Telltales,
}

/// A label that says what an instance has.
pub struct Witness<'w> {
    pub value: &'w str,
    /// The Node, if the label is not the Machine's own.
    pub node: Option<View<'w>>,
}

impl<'w> Instances<'w> {
    pub fn of(cluster: &'w Cluster) -> Instances<'w> {
        let seen = cluster.seen(MACHINE, Scope::Everywhere);
        let machines = seen.or_assume_all("the audit skips a rule whose subjects are hidden");
        // One entry for each, which holds the instance only if it is doubtful.
        let running = many::filter_map(&machines, |machine| {
            if machine.is_deleting() || !cluster.in_scope(machine.namespace()) {
                return None;
            }
            let instance = Instance::of(cluster, machine).transpose()?;
            if instance.as_ref().is_ok_and(Instance::is_as_claimed) {
                return Some(None);
            }
            Some(Some(instance))
        });
        Instances {
            count: running.len(),
            doubtful: running.into_iter().flatten().collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// It passes over the instances that agree with their Machine in all that can be seen.
    pub fn judge_each(&self, judge: fn(&Instance) -> Known<Option<Fault>>) -> Faults {
        let judge = |instance: &Known<Instance>| judge(instance.as_ref().map_err(Clone::clone)?);
        let doubtful = self.doubtful.par_iter();
        let telling = doubtful.filter_map(|instance| judge(instance).transpose());
        let telling: Vec<Known<Fault>> = telling.collect();
        telling.into_iter().collect()
    }
}

impl<'w> Instance<'w> {
    fn of(cluster: &'w Cluster, machine: View<'w>) -> Known<Option<Instance<'w>>> {
        let runs = known::all([
            machine.is(machine::PHASE, "Running"),
            machine_api_acts(machine),
        ]);
        if runs == Ok(false) {
            return Ok(None);
        }
        let Some(spec) = machine.get(instance::PROVIDER)? else {
            return Ok(None);
        };
        let kind = spec.get(provider::KIND)?;
        let Some(telltales) = PLATFORMS.iter().find(|row| Some(row.provider_spec) == kind) else {
            return Ok(None);
        };
        runs?;
        Ok(Some(Instance {
            cluster,
            machine,
            spec,
            telltales,
        }))
    }

    fn is_as_claimed(&self) -> bool {
        let mut properties = self.telltales.zone.iter().chain([&self.telltales.size]);
        properties.all(|property| match self.witness(property) {
            Ok(Some(witness)) => self.agrees(property, &witness) == Ok(true),
            _ => false,
        })
    }

    /// The first evidence that exists.
    pub fn witness(&self, of: &Property) -> Known<Option<Witness<'w>>> {
        if let Some(value) = label(self.machine, of.machine_label)? {
            return Ok(Some(Witness { value, node: None }));
        }
        if of.node_label.is_none() {
            return Ok(None);
        }
        let Some(node) = self.node()? else {
            return Ok(None);
        };
        Ok(label(node, of.node_label)?.map(|value| Witness {
            value,
            node: Some(node),
        }))
    }

    pub fn agrees(&self, of: &Property, witness: &Witness) -> Known<bool> {
        let claimed = self.spec.get(of.field)?.unwrap_or_default();
        Ok(claimed == witness.value
            || (of.ignores_case && claimed.eq_ignore_ascii_case(witness.value)))
    }

    fn node(&self) -> Known<Option<View<'w>>> {
        match self.machine.get(machine::NODE_NAME)? {
            Some(name) => self.cluster.given(NODE, "", name),
            None => Ok(None),
        }
    }

    /// What would tell the instance's type, where no label does.
    pub fn wanted_for_size(&self) -> Missing {
        match self.node() {
            Ok(None) if self.machine.has(machine::NODE_NAME) == Ok(true) => Missing::Need {
                need: &ITS_NODE,
                about: Some(self.machine.name().to_owned()),
                commands: vec!["kubectl get nodes -o yaml".into()],
            },
            Ok(_) => A_TYPE_LABEL.of(self.machine.name().to_owned()),
            Err(missing) => missing,
        }
    }
}

fn label<'w>(object: View<'w>, key: Option<&str>) -> Known<Option<&'w str>> {
    let Some(key) = key else {
        return Ok(None);
    };
    Ok(object.label(key)?.filter(|value| !value.is_empty()))
}
