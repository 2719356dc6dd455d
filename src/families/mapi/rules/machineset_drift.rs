//! `mapi/machineset-drift`: a MachineSet's template was edited after its Machines were made.

use crate::families::common::machine_api::{INFRASTRUCTURE, MACHINE, MACHINE_SET};
use crate::families::mapi::controller::authority::machine_api_acts;
use crate::families::mapi::controller::machine_set::MachineSet;
use crate::families::mapi::controller::stamp::{ComparedSets, Drift};
use crate::families::mapi::kinds::machine_set;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::printable::count;
use crate::model::{Fault, Known, Missing, known};

pub const RULE: Rule<ComparedSets> = Rule {
    info: RuleInfo {
        id: "mapi/machineset-drift",
        run_by: RunBy::Audit,
        subjects: &[MACHINE_SET],
        evidence: &[MACHINE, INFRASTRUCTURE],
        sides: ["Machine", "template"],
        strategies: &[],
        explanation: Explanation {
            title: "A MachineSet's Machines differ from its template",
            cause: "A MachineSet copies its template into each new Machine, and never looks at \
                    that Machine again. The template, or a Machine, was edited since. The boot \
                    image and the user-data Secret are not compared, because OpenShift rewrites \
                    them itself.",
            consequence: "The Machines that exist stay as they are. Only those made from now on \
                          get the template's values, so after the next scale-up or replacement \
                          the set has nodes of two kinds.",
            remedy: "To roll the template out, delete the Machines one at a time, or scale up and \
                     then down again with `deletePolicy: Oldest`. Labels and taints need no new \
                     Machine: write them into each Machine's `spec`.",
        },
    },
    subjects: |sets| {
        Ok(sets
            .0
            .iter()
            .filter(|(set, _)| is_subject(set) != Ok(false))
            .count())
    },
    causes: &[Cause {
        id: "machines-differ",
        test: machines_differ,
    }],
};

fn is_subject(set: &MachineSet) -> Known<bool> {
    let has_machines = known::any([
        Ok(set.staying().next().is_some()),
        set.counted().map(|counted| counted > 0),
        set.doubt.clone().map_or(Ok(false), Err),
    ]);
    let is_wanted = set.replicas().map(|replicas| replicas > 0);
    known::all([has_machines, is_wanted, machine_api_acts(set.object)])
}

fn machines_differ(sets: &ComparedSets) -> Known<Faults> {
    let sets = sets.0.iter();
    Ok(sets.map(|(set, drift)| judge(set, drift)).collect())
}

fn judge(set: &MachineSet, drift: &Drift) -> Known<Faults> {
    if !is_subject(set)? {
        return Ok(Faults::none());
    }
    if !drift.machines.is_empty() {
        return Ok(fault(set, drift).into());
    }
    if let Some(missing) = drift.doubt.clone().or(set.doubt.clone()) {
        return Err(missing);
    }
    if set.machines.is_empty() || set.absent()? > 0 {
        return Err(Missing::Short {
            kind: MACHINE,
            counted_by: set.object.place(machine_set::COUNTED),
            counted: set.counted()?,
            found: set.machines.len(),
        });
    }
    Ok(Faults::none())
}

fn fault(set: &MachineSet, drift: &Drift) -> Fault {
    let (differing, all) = (drift.machines.len(), set.staying().count());
    let summary = format!(
        "The MachineSet's template differs from {differing} of its {}",
        count(all, "Machine")
    );
    let mut fault = Fault::info(set.object, summary).related(drift.machines.iter().copied());
    for departure in drift.departures.iter().cloned() {
        fault = fault.expecting_at(departure.path, departure.in_machine);
    }
    fault
}
