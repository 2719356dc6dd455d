//! `mapi/master-not-replaced`: the deletion of a master will hang, or leave etcd short.

use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, ETCD_HOOK, INFRASTRUCTURE, MACHINE,
};
use crate::families::mapi::controller::masters::{Hazard, Masters};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, View};

pub const RULE: Rule<Masters> = Rule {
    info: RuleInfo {
        id: "mapi/master-not-replaced",
        run_by: RunBy::Audit,
        subjects: &[MACHINE],
        evidence: &[NODE, CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The deletion of a master will hang, or leave etcd short",
            cause: "A master is being deleted, and too few others stay. The etcd operator holds \
                    each master with the lifecycle hook EtcdQuorumOperator until its etcd member \
                    is gone. It removes a healthy member only when there is one to spare, and a \
                    dead one only while a majority is healthy.",
            consequence: "The deletion waits for a replacement that may never come, and it cannot \
                          be taken back. A master with no hook goes, and leaves the control plane \
                          one short.",
            remedy: "Have a replacement made: activate the ControlPlaneMachineSet once you have \
                     read its findings, or create a Machine by hand. Never remove the hook from a \
                     ready master, nor from two at once: that is how etcd loses its quorum.",
        },
    },
    subjects: |masters| masters.count(),
    causes: &[
        Cause {
            id: "no-replacer",
            test: |masters| at_risk(masters, Hazard::NoReplacer),
        },
        Cause {
            id: "quorum-leaving",
            test: |masters| at_risk(masters, Hazard::QuorumLeaving),
        },
        Cause {
            id: "dead-member",
            test: |masters| at_risk(masters, Hazard::DeadMember),
        },
    ],
};

fn at_risk(masters: &Masters, meant: Hazard) -> Known<Faults> {
    masters.roster.complete.clone()?;
    let judge = |master: &View| {
        let Some(hazard) = masters.hazard(*master)? else {
            masters.nodes.complete.clone()?;
            return Ok(Faults::none());
        };
        Ok(Faults::when(hazard == meant, || {
            fault(masters, *master, hazard)
        }))
    };
    let leaving = masters
        .roster
        .masters
        .iter()
        .filter(|master| master.is_deleting());
    Ok(leaving.map(judge).collect())
}

fn fault(masters: &Masters, master: View, hazard: Hazard) -> Fault {
    let fault = match hazard {
        Hazard::NoReplacer => no_replacer(masters, master),
        Hazard::QuorumLeaving => quorum_leaving(master),
        Hazard::DeadMember => dead_member(masters, master),
    };
    fault.related(masters.set.iter().flatten().copied())
}

fn no_replacer(masters: &Masters, master: View) -> Fault {
    let consequence = match masters.is_held_by_etcd(master) {
        Ok(true) => {
            "The deletion hangs until a new master has joined: the etcd operator does not remove \
             a healthy member that it needs. The master keeps running meanwhile."
        }
        Ok(false) => "The master goes, and the control plane is left one short.",
        Err(_) => {
            "While the master is ready and has etcd's hook, the deletion hangs. Otherwise the \
             master goes, and the control plane is left one short."
        }
    };
    let remedy = match masters.set {
        Ok(Some(set)) if !set.is_deleting() => {
            "The ControlPlaneMachineSet is Inactive. Read its findings, because it acts on all of \
             them once it is Active, and then activate it. Or create a master Machine by hand."
        }
        _ => "Create a master Machine by hand, from a copy of this one's manifest.",
    };
    Fault::error(
        master,
        "The master is being deleted, and nothing will replace it",
    )
    .consequence(consequence)
    .remedy(format!(
        "{remedy} Leave the hook {ETCD_HOOK} in place: it protects etcd's quorum."
    ))
}

fn quorum_leaving(master: View) -> Fault {
    let summary = "The master is being deleted, and too few ready masters stay to keep etcd's \
                   quorum";
    Fault::warning(master, summary)
        .consequence(
            "etcd's quorum rests on masters that are being deleted, and only their hooks keep them \
             running. As replacements join, an etcd operator without the fix for OCPBUGS-74151 may \
             remove the old members too fast.",
        )
        .remedy(format!(
            "Take an etcd backup now. Leave the hook {ETCD_HOOK} on every master, delete no other, \
             and watch the replacements join etcd one by one."
        ))
}

fn dead_member(masters: &Masters, master: View) -> Fault {
    let summary = "The master is being deleted and is not ready, and etcd's hook still holds it";
    let fault = Fault::warning(master, summary).consequence(
        "Unless the etcd operator removes the dead member, the deletion hangs and the replacement \
         cannot join etcd.",
    );
    if masters.can_spare_hook(master) != Ok(true) {
        return fault.remedy(format!(
            "Leave the hook {ETCD_HOOK} in place: the input does not show that this master alone \
             is down and leaving, beside a healthy majority. Check etcd's members, and audit again \
             with all the Nodes."
        ));
    }
    fault.remedy(format!(
        "Give the etcd operator some minutes. If the deletion still hangs, make sure that this \
         master is really down and that all the other etcd members are healthy. Only then remove \
         the hook {ETCD_HOOK} from this one Machine, and from no other."
    ))
}
