//! `mapi/instance-mismatch`: the labels say that an instance is not what its Machine claims.

use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::{CONTROL_PLANE_MACHINE_SET, MACHINE};
use crate::families::mapi::controller::instances::{Instance, Instances};
use crate::families::mapi::fixes::record_instance;
use crate::families::{Cause, Explanation, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known};

pub const RULE: Rule<Instances> = Rule {
    info: RuleInfo {
        id: "mapi/instance-mismatch",
        run_by: RunBy::Audit,
        subjects: &[MACHINE],
        evidence: &[NODE, CONTROL_PLANE_MACHINE_SET],
        sides: ["instance", "Machine"],
        strategies: &[record_instance::STRATEGY],
        explanation: Explanation {
            title: "A running instance differs from what its Machine says",
            cause: "The Machine was edited after its instance was built, or the instance was \
                    resized by hand. The evidence is the labels of the Machine and its Node, on \
                    AWS, Azure and GCP; disks and the rest cannot be seen from inside a cluster.",
            consequence: "No controller changes the instance to match. A ControlPlaneMachineSet \
                          goes by the Machine's spec, and a replacement will not be what runs now.",
            remedy: "Write the type that runs into the Machine. To get the type that was meant, \
                     then change the template of its ControlPlaneMachineSet or MachineSet, and \
                     have the Machine replaced.",
        },
    },
    subjects: |instances| Ok(instances.count()),
    causes: &[
        Cause {
            id: "type",
            test: |instances| Ok(instances.judge_each(other_type)),
        },
        Cause {
            id: "zone",
            test: |instances| Ok(instances.judge_each(other_zone)),
        },
    ],
};

fn other_type(instance: &Instance) -> Known<Option<Fault>> {
    let size = &instance.telltales.size;
    let Some(witness) = instance.witness(size)? else {
        return Err(instance.wanted_for_size());
    };
    if instance.agrees(size, &witness)? {
        return Ok(None);
    }
    let summary = "The instance has another type than its Machine says";
    let fault = Fault::warning(instance.machine, summary)
        .expecting(instance.spec, size.field, witness.value)
        .related(witness.node);
    // A Node's label may be older than the instance's last resize, so it is not written back.
    if witness.node.is_some() {
        return Ok(Some(fault));
    }
    Ok(Some(
        fault.fixes([record_instance::fix(instance, witness.value)]),
    ))
}

fn other_zone(instance: &Instance) -> Known<Option<Fault>> {
    let Some(zone) = &instance.telltales.zone else {
        return Ok(None);
    };
    if instance.spec.get(zone.field) == Ok(None) {
        return Ok(None);
    }
    let Some(witness) = instance.witness(zone)? else {
        return Ok(None);
    };
    if instance.agrees(zone, &witness)? {
        return Ok(None);
    }
    let summary = "The instance is in another zone than its Machine says";
    let fault = Fault::warning(instance.machine, summary)
        .expecting(instance.spec, zone.field, witness.value)
        .related(witness.node)
        .remedy(
            "Look up the instance's subnet, and correct the Machine's zone and subnet together. \
             On a master that can start its replacement, so run `kubectl drift plan` first.",
        );
    Ok(Some(fault))
}
