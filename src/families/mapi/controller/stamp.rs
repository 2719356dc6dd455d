//! A MachineSet's template against the Machines that were stamped from it.

use super::machine_set::MachineSet;
use super::machine_sets::MachineSets;
use crate::families::Unit;
use crate::families::common::machine_api::{CLUSTER_LABEL, machine};
use crate::families::common::many;
use crate::families::common::provider_spec::{
    Comparison, Facts, Platform, Spec, SpecError, webhook,
};
use crate::families::mapi::kinds::{for_node, instance, machine_set, taint};
use crate::model::{Cluster, Keyed, Known, Missing, Path, Text, View, known};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

/// The machine config operator rewrites the first; the others say nothing of the instance.
const NOT_COMPARED: [&str; 3] = ["userDataSecret", "apiVersion", "metadata"];

/// The MachineSets of one cluster, each with how its Machines stand to its template.
pub struct ComparedSets<'w>(pub Vec<(MachineSet<'w>, Drift<'w>)>);

impl Unit for ComparedSets<'static> {
    type Of<'w> = ComparedSets<'w>;
}

impl<'w> ComparedSets<'w> {
    pub fn of(cluster: &'w Cluster) -> ComparedSets<'w> {
        let MachineSets(sets) = MachineSets::of(cluster);
        let drifts: Vec<Drift> = sets.par_iter().map(Drift::of).collect();
        ComparedSets(sets.into_iter().zip(drifts).collect())
    }
}

/// The Machines of one set that are not what its template would make now.
#[derive(Default)]
pub struct Drift<'w> {
    /// By name.
    pub machines: Vec<View<'w>>,
    /// Those of the first Machine.
    pub departures: Vec<Departure>,
    /// Why one of the others may differ too.
    pub doubt: Option<Missing>,
    /// Some provider spec is of a platform whose fields are not known, or does not decode.
    pub has_opaque_specs: bool,
}

/// A place in the MachineSet, and what a Machine has for it.
#[derive(Clone)]
pub struct Departure {
    pub path: Path,
    pub in_machine: Value,
}

/// Where one Machine differs, and what may hide more.
#[derive(Clone, Default)]
struct Departures {
    found: Vec<Departure>,
    doubt: Option<Missing>,
    is_opaque: bool,
}

impl Departures {
    /// Of a Machine that is known to differ, nothing more needs to be known.
    fn into_drift(self, machine: View) -> Drift {
        let differs = !self.found.is_empty();
        Drift {
            machines: Vec::from_iter(differs.then_some(machine)),
            departures: self.found,
            doubt: if differs { None } else { self.doubt },
            has_opaque_specs: self.is_opaque,
        }
    }

    fn add(&mut self, departure: Known<Option<Departure>>) {
        match departure {
            Ok(departure) => self.found.extend(departure),
            Err(missing) => self.doubt = self.doubt.take().or(Some(missing)),
        }
    }
}

impl<'w> Drift<'w> {
    fn of(set: &MachineSet<'w>) -> Drift<'w> {
        let mut drift = Drift::default();
        for later in many::in_shares(&set.machines, |machines| Drift::among(set, machines)) {
            drift.append(later);
        }
        drift
    }

    fn among(set: &MachineSet<'w>, machines: impl Iterator<Item = View<'w>>) -> Drift<'w> {
        let template = Template::of(set);
        // A set's Machines have few distinct provider specs, so each is decoded only once.
        let mut by_spelling = FxHashMap::default();
        let (wanted_for_node, mut drift) = (ForNode::of(set.object), Drift::default());
        for machine in machines.filter(|machine| !machine.is_deleting()) {
            let spelling = machine
                .get(instance::PROVIDER)
                .map(|spec| spec.map(View::spelling));
            let in_spec = spelling.and_then(|spelling| {
                let compare = || template.as_ref().map_err(Clone::clone)?.compare(machine);
                by_spelling.entry(spelling).or_insert_with(compare).clone()
            });
            let mut own = in_spec.unwrap_or_else(|missing| Departures {
                doubt: Some(missing),
                ..Departures::default()
            });
            let compared = match &wanted_for_node {
                Ok(Some(wanted)) => wanted.compare(machine, &mut own),
                Ok(None) => Ok(()),
                Err(missing) => Err(missing.clone()),
            };
            if let Err(missing) = compared {
                own.add(Err(missing));
            }
            drift.append(own.into_drift(machine));
        }
        drift
    }

    fn append(&mut self, later: Drift<'w>) {
        self.has_opaque_specs |= later.has_opaque_specs;
        self.doubt = self.doubt.take().or(later.doubt);
        if self.machines.is_empty() {
            self.departures = later.departures;
        }
        self.machines.extend(later.machines);
    }
}

/// What the Machine webhook knows when it fills in a Machine of this set.
pub fn facts_for<'w>(cluster: &'w Cluster, set: View<'w>) -> Facts<'w> {
    Facts::of(cluster, template_label(set, CLUSTER_LABEL))
}

pub fn template_label<'w>(set: View<'w>, key: &str) -> Known<Option<&'w str>> {
    known::first(set.get(machine_set::TEMPLATE)?, |template| {
        template.label(key)
    })
}

/// The provider spec of a MachineSet.
struct Template<'w> {
    place: Path,
    facts: Facts<'w>,
    /// None if it cannot be compared.
    written: Option<Spec>,
}

impl<'w> Template<'w> {
    fn of(set: &MachineSet<'w>) -> Known<Template<'w>> {
        Ok(Template {
            place: set.object.path_of(machine_set::PROVIDER_SPEC),
            facts: facts_for(set.cluster, set.object),
            written: comparable(Spec::read(set.object, machine_set::PROVIDER_SPEC)?),
        })
    }

    fn compare(&self, machine: View) -> Known<Departures> {
        let opaque = Departures {
            is_opaque: true,
            ..Departures::default()
        };
        let Some(written) = &self.written else {
            return Ok(opaque);
        };
        let created = |spec: &Spec| comparable(webhook::created(spec, &self.facts));
        let own = comparable(Spec::read(machine, machine::PROVIDER_SPEC)?);
        let (Some(template), Some(own)) = (created(written), own.as_ref().and_then(created)) else {
            return Ok(opaque);
        };
        let departure = |path: &Path, in_machine: Value| Departure {
            path: self.place.join(written.as_written(path)),
            in_machine,
        };
        let mut departures = Departures::default();
        if own.platform != template.platform {
            departures
                .found
                .push(departure(&"kind".into(), own.value["kind"].clone()));
            return Ok(departures);
        }

        let mut ignored = template.boot_image();
        ignored.extend(NOT_COMPARED.map(Path::from));
        if template.platform == Platform::Vsphere {
            ignored.push("template".into());
        }
        let comparison = Comparison::of(&own, &template, &ignored);
        departures.doubt = comparison.differs().err();
        for difference in comparison.differences {
            departures
                .found
                .push(departure(&difference.path, difference.expected));
        }
        Ok(departures)
    }
}

fn comparable(decoded: Result<Spec, SpecError>) -> Option<Spec> {
    match decoded {
        Ok(spec) if spec.platform != Platform::Generic => Some(spec),
        _ => None,
    }
}

/// The labels and taints that a template has for the Node. A Machine may have more.
struct ForNode<'w> {
    template: View<'w>,
    labels: Known<Vec<Keyed<'w, &'w str>>>,
    taints: Vec<Known<View<'w>>>,
}

impl<'w> ForNode<'w> {
    fn of(set: View<'w>) -> Known<Option<ForNode<'w>>> {
        Ok(set.get(machine_set::MACHINE_SPEC)?.map(|template| ForNode {
            template,
            labels: template.entries::<Text>(for_node::LABELS),
            taints: template.each_known(for_node::TAINTS),
        }))
    }

    fn compare(&self, machine: View, departures: &mut Departures) -> Known<()> {
        let spec = machine.require(instance::SPEC)?;
        departures.add(self.other_taints(spec));
        for (key, wanted) in self.labels.as_ref().map_err(Missing::clone)? {
            departures.add(spec.label(key).and_then(|own| {
                if own.is_some() && own == Some(wanted.clone()?.unwrap_or_default()) {
                    return Ok(None);
                }
                Ok(Some(Departure {
                    path: self.template.path_of(for_node::LABELS).key(key),
                    in_machine: own.into(),
                }))
            }));
        }
        Ok(())
    }

    fn other_taints(&self, spec: View) -> Known<Option<Departure>> {
        let is_same = |a: View, b: View| {
            known::all(
                [taint::KEY, taint::VALUE, taint::EFFECT]
                    .map(|field| Ok(a.get(field)? == b.get(field)?)),
            )
        };
        let is_there = |wanted: &Known<View>| {
            let own = spec.each_known(for_node::TAINTS).into_iter();
            known::any(own.map(|own| is_same(own?, wanted.clone()?)))
        };
        if known::all(self.taints.iter().map(is_there))? {
            return Ok(None);
        }
        Ok(Some(Departure {
            path: self.template.path_of(for_node::TAINT_LIST),
            in_machine: spec.get(for_node::TAINT_LIST)?.unwrap_or_default().value,
        }))
    }
}
