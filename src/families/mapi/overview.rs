//! What `mapi/` compared, as tables for the reports.

use super::controller::installer::Manifests;
use super::controller::machine_set::MachineSet;
use super::controller::masters::Masters;
use super::controller::pair::Pair;
use super::controller::stamp::{ComparedSets, Drift};
use super::kinds::{instance, machine_set};
use crate::families::common::machine_api::{control_plane_set, machine};
use crate::families::common::nodes::{NodeOf, is_ready};
use crate::families::common::provider_spec::Spec;
use crate::model::printable::count;
use crate::model::{Field, Known, Overview, Partly, Subject, View};

const FAMILY: &[&str] = &["mapi"];
/// Where each platform's provider spec names its zone.
const ZONES: [&str; 3] = ["placement.availabilityZone", "zone", "availabilityZone"];

/// The masters of an installation that is yet to run.
pub fn of_manifests(manifests: &Manifests) -> Option<Overview> {
    if manifests.pairs.is_empty() {
        return None;
    }
    let row = |pair: &Pair| {
        let master = pair.objects.master;
        let [zone, size] = zone_and_size(master, machine::PROVIDER_SPEC);
        vec![master.name().to_owned(), zone, size, against_capi(pair)]
    };
    Some(Overview {
        subject: Subject::Cluster(manifests.cluster.name.clone()),
        all_clear: "The installer will build the masters as their Machines describe them.",
        speaks_for: FAMILY,
        caption: format!(
            "{} before installation: openshift/ against cluster-api/",
            count(manifests.pairs.len(), "master")
        ),
        progress: None,
        columns: &["master", "zone", "size", "against Cluster API"],
        rows: manifests.pairs.iter().map(row).collect(),
    })
}

fn against_capi(pair: &Pair) -> String {
    match &pair.differing[..] {
        [] => {}
        [only] => return format!("differs in {}", only.row.name()),
        several => return format!("differs in {} fields", several.len()),
    }
    if !pair.uncompared.is_empty() {
        return "?".into();
    }
    "same".into()
}

/// The masters of a cluster with no ControlPlaneMachineSet, which `cpms/` does not show.
pub fn of_masters(masters: &Masters) -> Option<Overview> {
    if matches!(control_plane_set(masters.cluster), Ok(Some(_))) {
        return None;
    }
    if !matches!(masters.count(), Ok(1..)) {
        return None;
    }
    let node = |master: View| {
        Ok(match masters.nodes.of_master(master)? {
            NodeOf::Found(node) if is_ready(node)? => Some("Ready"),
            NodeOf::Found(_) => Some("NotReady"),
            NodeOf::Gone => Some("gone"),
            NodeOf::NotShown => master.has(machine::NODE_REF)?.then_some("?"),
        })
    };
    let row = |master: &View| {
        let [zone, size] = zone_and_size(*master, machine::PROVIDER_SPEC);
        let states = [
            master.get(machine::PHASE),
            master.get(instance::STATE),
            node(*master),
        ];
        [master.name().to_owned(), zone, size]
            .into_iter()
            .chain(states.map(cell))
            .collect()
    };
    let all = &masters.roster.masters;
    Some(Overview {
        subject: Subject::Cluster(masters.cluster.name.clone()),
        all_clear: "No master is down.",
        speaks_for: FAMILY,
        caption: format!(
            "{}, with no ControlPlaneMachineSet in the input",
            count(all.len(), "master")
        ),
        progress: None,
        columns: &["master", "zone", "size", "phase", "instance", "Node"],
        rows: all.iter().map(row).collect(),
    })
}

/// The MachineSets, unless the input has none of their Machines to compare.
pub fn of_machine_sets(ComparedSets(sets): &ComparedSets) -> Option<Overview> {
    let machines: usize = sets.iter().map(|(set, _)| set.staying().count()).sum();
    if machines == 0 {
        return None;
    }
    Some(Overview {
        subject: Subject::Cluster(sets.first()?.0.cluster.name.clone()),
        all_clear: "The Machines match their MachineSets.",
        speaks_for: FAMILY,
        caption: format!(
            "{} with {}",
            count(sets.len(), "MachineSet"),
            count(machines, "Machine")
        ),
        progress: None,
        columns: &[
            "MachineSet",
            "zone",
            "size",
            "ready",
            "against the template",
        ],
        rows: sets.iter().map(set_row).collect(),
    })
}

fn set_row((set, drift): &(MachineSet, Drift)) -> Vec<String> {
    let [zone, size] = zone_and_size(set.object, machine_set::PROVIDER_SPEC);
    let ready = || {
        if !set.object.has(machine_set::COUNTED)? {
            return Ok(None);
        }
        let ready = set.object.get(machine_set::READY)?.unwrap_or_default();
        Ok(Some(format!("{ready} of {}", set.replicas()?)))
    };
    vec![
        set.object.name().to_owned(),
        zone,
        size,
        cell(ready()),
        against_template(set, drift),
    ]
}

fn against_template(set: &MachineSet, drift: &Drift) -> String {
    let all = set.staying().count();
    if !drift.machines.is_empty() {
        return format!("{} of {all} different", drift.machines.len());
    }
    if drift.doubt.is_some() || set.doubt.is_some() || set.absent() != Ok(0) {
        return "?".into();
    }
    if all == 0 {
        return "no Machines".into();
    }
    if drift.has_opaque_specs {
        return "provider spec not compared".into();
    }
    "same".into()
}

fn zone_and_size(object: View, field: Field<Partly>) -> [String; 2] {
    let Ok(Ok(spec)) = Spec::read(object, field) else {
        return ["?".into(), "?".into()];
    };
    let zone = ZONES
        .map(|path| spec.text(path))
        .into_iter()
        .find(|zone| *zone != Ok(""));
    [cell(zone.transpose()), cell(spec.size())]
}

fn cell(value: Known<Option<impl Into<String>>>) -> String {
    match value {
        Ok(Some(value)) => value.into(),
        Ok(None) => "-".into(),
        Err(_) => "?".into(),
    }
}
