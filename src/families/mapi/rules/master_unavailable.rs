//! `mapi/master-unavailable`: a master is down, and no controller will bring it back.

use crate::families::common::health_checks::HealthChecks;
use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE, MACHINE, MACHINE_HEALTH_CHECK, explained, machine,
};
use crate::families::common::nodes::NodeOf;
use crate::families::mapi::controller::masters::{Masters, Outage, failed_creation};
use crate::families::mapi::kinds::instance;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Fault, Known, Severity, View, known};

pub const RULE: Rule<Masters> = Rule {
    info: RuleInfo {
        id: "mapi/master-unavailable",
        run_by: RunBy::Audit,
        subjects: &[MACHINE],
        evidence: &[
            NODE,
            CONTROL_PLANE_MACHINE_SET,
            INFRASTRUCTURE,
            MACHINE_HEALTH_CHECK,
        ],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A master is down, and nothing will bring it back",
            cause: "Its Machine has failed, its instance is stopped or cannot be created, or its \
                    Node is not Ready.",
            consequence: "The Machine API starts no instance and retries no failed Machine, and a \
                          ControlPlaneMachineSet does not replace a master for being down. While \
                          a member is missing, etcd may not survive the loss of another.",
            remedy: "Start the instance. If it is lost, first make sure that the other etcd members \
                     are healthy, and then delete the Machine: an Active ControlPlaneMachineSet \
                     replaces it, and without one you create the new Machine yourself.",
        },
    },
    subjects: |masters| masters.count(),
    causes: &[
        Cause {
            id: "failed",
            test: |masters| down(masters, Outage::Failed),
        },
        Cause {
            id: "instance-off",
            test: |masters| down(masters, Outage::Off),
        },
        Cause {
            id: "not-created",
            test: |masters| down(masters, Outage::NotCreated),
        },
        Cause {
            id: "node-not-ready",
            test: |masters| down(masters, Outage::NotReady),
        },
    ],
};

const NOT_HEALED: &str = "A ControlPlaneMachineSet does not replace a master for being down.";

fn down(masters: &Masters, meant: Outage) -> Known<Faults> {
    let mut faults = Faults::none();
    for &master in &masters.roster.masters {
        if master.is_deleting() {
            continue;
        }
        let is_meant = masters.outage(master).map(|outage| outage == Some(meant));
        faults
            .add(is_meant.map(|is_meant| Faults::when(is_meant, || fault(masters, master, meant))));
    }
    let mut unseen = vec![
        masters.roster.complete.clone(),
        masters.nodes.complete.clone(),
    ];
    // A set counts the masters, and a list has them all. Otherwise only their number tells.
    if !matches!(masters.set, Ok(Some(_))) && !masters.cluster.came_as_list(MACHINE) {
        unseen.push(masters.at_full_size());
    }
    Ok(faults.lacking(unseen.into_iter().filter_map(Result::err)))
}

fn fault(masters: &Masters, master: View, outage: Outage) -> Fault {
    let node = masters
        .nodes
        .of_master(master)
        .or_assume(NodeOf::NotShown, "it is only named");
    let is_whole = masters
        .is_whole()
        .or_assume(false, "the finding is then the graver");
    let fault = match outage {
        Outage::Failed => failed(master, Severity::error_if(!is_whole), masters),
        Outage::Off => off(master, Severity::error_if(!is_whole), masters),
        Outage::NotCreated => not_created(master),
        Outage::NotReady => not_ready(master, node, masters),
    };
    let mut fault = match node {
        NodeOf::Found(node) => fault.related([node]),
        NodeOf::Gone | NodeOf::NotShown => fault,
    };
    for check in HealthChecks::of(masters.cluster, master).selecting {
        let name = check.name();
        fault.consequence +=
            &format!(" The MachineHealthCheck {name} selects it, and may delete it.");
        fault = fault.related([check]);
    }
    fault
}

fn failed(master: View, severity: Severity, masters: &Masters) -> Fault {
    let summary = quoting(
        "The master's Machine has failed",
        master.get(machine::ERROR_MESSAGE),
    );
    Fault::new(severity, master, summary)
        .consequence(format!(
            "The machine controller never looks at a Failed Machine again. {NOT_HEALED}"
        ))
        .remedy(format!(
            "Find out why it failed, so that its successor does not. {}",
            replacing(masters)
        ))
}

fn off(master: View, severity: Severity, masters: &Masters) -> Fault {
    let state = master
        .get(instance::STATE)
        .or_assume(None, "it is only quoted");
    let summary = format!("The master's instance is {}", state.unwrap_or("off"));
    Fault::new(severity, master, summary)
        .consequence(format!(
            "No controller starts it, although the Machine's phase is still Running. {NOT_HEALED}"
        ))
        .remedy(format!(
            "Start the instance in the cloud or the hypervisor. {}",
            replacing(masters)
        ))
}

fn not_created(master: View) -> Fault {
    let message = failed_creation(master)
        .and_then(|failure| known::first(failure, |failure| failure.get(explained::MESSAGE)));
    Fault::warning(
        master,
        quoting("The master's instance cannot be created", message),
    )
    .consequence(
        "The machine controller retries for ever. A ControlPlaneMachineSet waits for it and \
             does not go Degraded, so its rollout stands still.",
    )
    .remedy(
        "Wait for capacity, or raise the quota. To use another type or zone instead, change the \
             template and then delete this Machine, which has no Node. Leave the running masters \
             as they are.",
    )
}

fn not_ready(master: View, node: NodeOf, masters: &Masters) -> Fault {
    let summary = match node {
        NodeOf::Found(_) => "The master's Node is not Ready",
        NodeOf::Gone => "The master's Node no longer exists",
        NodeOf::NotShown => "The master is Running, but has no Node",
    };
    let is_unavailable = |set: &View| set.condition_status("Available") == Ok(Some("False"));
    let severity = Severity::error_if(masters.set.iter().flatten().any(is_unavailable));
    Fault::new(severity, master, summary)
        .consequence(format!(
            "etcd has lost a member, and may not survive the loss of another. {NOT_HEALED}"
        ))
        .remedy(format!(
            "A master that is rebooting, as in an upgrade, is not Ready either, so look again in a \
             few minutes. If it lasts, check the instance and its kubelet. {}",
            replacing(masters)
        ))
}

/// How this control plane gets a new master.
fn replacing(masters: &Masters) -> &'static str {
    if masters.size() == Ok(1) {
        return "Do not delete the Machine: it is the cluster's only master.";
    }
    if masters.has_lost_majority() == Ok(true) {
        return "Delete no Machine: the masters that run are no majority, so etcd may have lost its \
                quorum. Bring them back, or restore etcd from a backup.";
    }
    if masters.has_replacer() == Ok(true) {
        return "To replace the master, first make sure that the other etcd members are healthy, \
                and then delete this Machine: the ControlPlaneMachineSet makes a new one.";
    }
    "To replace the master, first make sure that the other etcd members are healthy. Then create \
     a new Machine and delete this one: no Active ControlPlaneMachineSet is known to do it for you."
}

fn quoting(summary: &str, message: Known<Option<&str>>) -> String {
    match message.or_assume(None, "it is only quoted") {
        Some(message) => format!("{summary}: {message}"),
        None => summary.to_owned(),
    }
}
