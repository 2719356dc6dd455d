//! `cpms/template-drift`: a master that the operator replaces because it differs from the template.

use crate::compare::diff;
use crate::families::common::machine_api::{CONTROL_PLANE_MACHINE_SET, machine};
use crate::families::common::provider_spec::webhook;
use crate::families::cpms::controller::{ControlPlane, Replica, stalls};
use crate::families::cpms::fixes::{self, ADOPT_MACHINES, ADOPT_TEMPLATE, ALIGN, HOLD, TIDY};
use crate::families::cpms::kinds::{SUBJECTS, WITH_NODES, master};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Action, Fault, Fix, Known, Severity, When};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/template-drift",
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: WITH_NODES,
        sides: ["template", "Machine"],
        strategies: &[ADOPT_MACHINES, TIDY, ALIGN, ADOPT_TEMPLATE, HOLD],
        explanation: Explanation {
            title: "A master differs from the ControlPlaneMachineSet's template",
            cause: "For each master, the operator builds the Machine that it would create in its \
                    place: the template, the failure domain of that index, and the Machine \
                    webhook's defaults. Then it compares the two provider specs. An edit to either \
                    side, a new failure domain, or even an empty list makes them differ.",
            consequence: "Under RollingUpdate the master and its etcd member are replaced, and an \
                          edit made to the Machine is lost. Under OnDelete that waits until \
                          someone deletes it. A planned rollout is reported too, until it ends.",
            remedy: "If the masters are right, `adopt-machines` writes their values into the \
                     template, or `tidy-machines` removes their empty lists. If the template is \
                     right, let it roll; before installation `adopt-template` writes it into the \
                     masters. `align-machines` corrects Machines whose instances already match the \
                     template. `hold-rollout` sets the strategy to OnDelete, to gain time.",
        },
    },
    subjects: |plane| plane.each_master(),
    causes: &[Cause {
        id: "provider-spec",
        test: outdated_masters,
    }],
};

fn outdated_masters(plane: &ControlPlane) -> Known<Faults> {
    let masters = plane.pass.judged()?;
    let mut offered = Vec::new();
    if masters.iter().any(|one| one.is_outdated() == Ok(true)) {
        offered = fixes::offered(plane);
    }
    Ok(plane.of_masters(masters.iter().map(|master| drift(plane, master, &offered))))
}

fn drift(plane: &ControlPlane, master: &Replica, offered: &[Fix]) -> Known<Option<Fault>> {
    if !master.is_outdated()? {
        return Ok(None);
    }
    let severity = if master.is_leaving() {
        Severity::Info
    } else {
        Severity::error_if(plane.rolls())
    };
    let differences = master.comparison()?.differences.clone();
    let summary = "The master differs from the ControlPlaneMachineSet's template";
    let fault = plane
        .fault(severity, master.view, summary)
        .differences(diff::below(machine::PROVIDER_SPEC.pattern(), differences))
        .consequence(consequence(plane, master))
        .remedy(remedy(plane, offered))
        .fixes(offered.to_vec());
    Ok(Some(fault))
}

fn consequence(plane: &ControlPlane, master: &Replica) -> String {
    let effect = plane.effect_on(master.view);
    let fate = if effect.is_some_and(|effect| effect.action == Action::Delete) {
        "deletes the master and its etcd member, since another master has its index"
    } else {
        "replaces the master and its etcd member with one built from the template"
    };
    let mut sentences = vec![format!("{} the operator {fate}.", timing(plane, master))];
    if let Some(domain) = moves_to(plane, master) {
        sentences.push(format!("The new master is in {domain}."));
    }
    if let Some(field) = blocks_adoption(plane, master) {
        sentences.push(format!(
            "But first the operator stops at this Machine until it is mended: the Machine webhook \
             refuses the operator's owner reference, because {field}."
        ));
    }
    sentences.push("Any edit made to the Machine is lost.".into());
    sentences.join(" ")
}

fn timing(plane: &ControlPlane, master: &Replica) -> String {
    if !plane.is_active() {
        return "Nothing happens while the ControlPlaneMachineSet is Inactive. Once it is made \
                Active,"
            .into();
    }
    let when = plane.effect_on(master.view).and_then(|effect| effect.when);
    if when == Some(When::Stalled) {
        let stall = stalls::first(&plane.pass).map(|stall| stall.to_string());
        let stall = stall.unwrap_or_else(|| "a lower index cannot be filled".into());
        return format!("The rollout stands still, because {stall}. Once that is cleared,");
    }
    let words = if master.is_leaving() {
        "The master is already being deleted, and"
    } else if !plane.rolls() {
        "The ControlPlaneMachineSet's strategy is OnDelete: once someone deletes the Machine,"
    } else if plane.pass.observed.is_installed == Ok(false) {
        "The ControlPlaneMachineSet is Active with RollingUpdate: as soon as the cluster is up,"
    } else {
        "The ControlPlaneMachineSet is Active with RollingUpdate: one master at a time,"
    };
    words.into()
}

fn moves_to(plane: &ControlPlane, master: &Replica) -> Option<String> {
    let Ok(Some(target)) = master.target() else {
        return None;
    };
    let template = plane.pass.usable_template();
    match template.and_then(|template| template.domains.extract(master.spec()?)) {
        Ok(own) if own != *target => Some(target.to_string()),
        _ => None,
    }
}

/// The operator first writes its owner reference to each master, and an edit gets no defaults.
fn blocks_adoption(plane: &ControlPlane, replica: &Replica) -> Option<webhook::Refusal> {
    let owners = master::OWNER_KINDS;
    let is_owned = replica
        .view
        .includes(owners, CONTROL_PLANE_MACHINE_SET.name());
    match replica.spec().and_then(webhook::lacks_a_default) {
        Ok(refusal) if plane.is_active() && is_owned == Ok(false) => refusal,
        _ => None,
    }
}

fn remedy(plane: &ControlPlane, offered: &[Fix]) -> String {
    let offers = |strategy| offered.iter().any(|fix| fix.strategy == strategy);
    let default = offered.iter().find(|fix| !fix.opt_in);
    let mut remedy = String::from(match default.map(|fix| fix.strategy) {
        Some(ADOPT_TEMPLATE) => {
            "Only the template was edited: carry its values to the masters before installing."
        }
        Some(TIDY) => "Remove the empty lists and maps from the Machines.",
        Some(_) if plane.pass.observed.is_installed == Ok(false) => {
            "Make the template and the masters agree before installing."
        }
        Some(_) => {
            "If this is a rollout that you planned, let it run. If the masters are right, write \
             their values into the template."
        }
        None if offers(ALIGN) => "If this is a rollout that you planned, let it run.",
        None if plane.pass.observed.complete.is_err() => {
            "If this is a rollout that you planned, let it run. If not, audit again with every \
             master in the input: a template that fits this one may make the operator replace the \
             others."
        }
        None => {
            "If this is a rollout that you planned, let it run. If not: no valid template matches \
             all the masters as they are, so an edit of the template cannot keep them all. Do not \
             copy a value from the template into a Machine unless its instance already has it: \
             the VM would not change."
        }
    });
    if stalls::first(&plane.pass).is_some() && plane.is_active() {
        remedy.insert_str(0, "Decide this before you clear what stops the operator. ");
    }
    if offers(ALIGN) {
        remedy.push_str(
            " These differences need no new instance: `fix --strategy align-machines` corrects \
             the Machines.",
        );
    }
    if default.is_none() && offers(HOLD) {
        remedy.push_str(" To gain time, set spec.strategy.type to OnDelete.");
    }
    remedy
}
