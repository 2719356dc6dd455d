use super::adopt_machines::{adopt_machines, tidy_machines};
use super::adopt_template::{adopt_template, only_the_template_was_edited};
use super::analysis::{ControlPlane, Master, Template};
use crate::families::cpms::Check;
use crate::families::legacy::compare::{diff, patch};
use crate::families::legacy::model::{Fix, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use crate::families::legacy_openshift::SPEC;

pub const RULE: Rule<Check> = Rule {
    id: "cpms/template-drift",
    subjects: super::SUBJECTS,
    evidence: super::EVIDENCE,
    sides: ["template", "Machine"],
    strategies: &[
        "adopt-machines",
        "tidy-machines",
        "adopt-template",
        "hold-rollout",
    ],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "A master differs from the ControlPlaneMachineSet's template",
        cause: "The operator builds the Machine it would create for each index, from the template, the index's failure \
                domain and the Machine webhook's defaults, and compares its provider spec with the master's. An edit to \
                either side, a new failure domain, or even an empty list makes them differ.",
        consequence: "Under RollingUpdate the master and its etcd member are replaced, and an edit made to the Machine \
                      is lost. Under OnDelete that waits until someone deletes it. A rollout that was meant looks the same.",
        remedy: "If the masters are right, `adopt-machines` writes their values into the template, or `tidy-machines` \
                 removes their empty lists. If the template is right, let it roll; before installation `adopt-template` \
                 writes it into the masters. `hold-rollout` sets the strategy to OnDelete, to gain time.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    outcome.subjects = plane.masters.len().max(1);
    let masters = plane.judged()?;
    if let Some(master) = masters
        .iter()
        .find(|master| !master.verdict.uncompared.is_empty())
    {
        outcome.skip_masked(&master.verdict.uncompared);
    }
    if !masters.iter().any(Master::needs_update) {
        return Ok(());
    }
    let fixes = fixes(plane, plane.usable_template()?);
    for master in masters.iter().filter(|master| master.needs_update()) {
        let severity = if master.object.deleting {
            Severity::Info
        } else {
            Severity::error_if(plane.rolls())
        };
        let finding = plane.finding(
            severity,
            &master.object,
            "The master differs from the ControlPlaneMachineSet's template",
        );
        outcome.report(
            finding
                .differences(diff::below(SPEC, master.verdict.differences.clone()))
                .consequence(consequence(plane, master))
                .remedy(remedy(plane, &fixes))
                .fixes(fixes.clone()),
        );
    }
    Ok(())
}

fn fixes(plane: &ControlPlane, template: &Template) -> Vec<Fix> {
    let keep_masters = adopt_machines(plane, template).or_else(|| tidy_machines(plane));
    let mut fixes: Vec<Fix> = match only_the_template_was_edited(plane) {
        true => adopt_template(plane)
            .into_iter()
            .chain(keep_masters.map(|fix| Fix {
                disruptive: true,
                ..fix
            }))
            .collect(),
        false => keep_masters
            .into_iter()
            .chain(adopt_template(plane))
            .collect(),
    };
    // The webhook checks the whole spec on every update, so it would refuse this patch to a faulty set too.
    if plane.is_active() && plane.rolls() && plane.refusals.is_empty() {
        let effect = "The operator replaces a master only once someone deletes it. A deletion that has begun goes on, and a \
                      replacement that exists stays beside the old master until one of them is deleted.";
        let hold = Fix::new(
            "hold-rollout",
            "Set the strategy to OnDelete.",
            effect,
            [patch::set(&plane.set, "spec.strategy.type", "OnDelete")],
        );
        fixes.push(Fix {
            opt_in: true,
            mitigates: true,
            ..hold
        });
    }
    fixes
}

fn consequence(plane: &ControlPlane, master: &Master) -> String {
    let when = match (plane.is_active(), master.object.deleting, plane.rolls()) {
        (false, ..) => {
            "The set is Inactive and replaces nothing, but once activated it replaces the master"
        }
        (_, true, _) => "The master is already being deleted. The operator replaces it",
        (.., false) => {
            "The set is Active with OnDelete: once someone deletes the master, the operator replaces it"
        }
        _ if !plane.installed => {
            "The set is Active with RollingUpdate: as soon as the cluster is up, the operator replaces the master"
        }
        _ => "The set is Active with RollingUpdate: one master at a time, the operator replaces it",
    };
    let moves = master
        .verdict
        .moves_to
        .as_ref()
        .map(|domain| format!(" It moves to {}.", domain.describe()));
    format!(
        "{when} and its etcd member with one built from the template, and an edit made to the Machine is lost.{} A rollout that someone meant looks the same.",
        moves.unwrap_or_default()
    )
}

fn remedy(plane: &ControlPlane, fixes: &[Fix]) -> &'static str {
    match fixes.iter().find(|fix| !fix.opt_in).map(|fix| fix.strategy) {
        Some("adopt-template") => {
            "Only the template was edited: carry its values to the masters before installing."
        }
        Some("tidy-machines") => "Remove the empty lists and maps from the Machines.",
        Some(_) if !plane.installed => "Make the template and the masters agree before installing.",
        Some(_) => {
            "If the masters are what was meant, write their values into the template. If the template is, let it roll."
        }
        None => {
            "No valid template matches all the masters. If the rollout is not meant, hold it with strategy.type: \
             OnDelete. Do not copy the template's values into a Machine that exists: its VM would not change."
        }
    }
}
