//! `cpms/template-invalid`: a set that the operator cannot use, or that the API server refuses.

use crate::families::common::machine_api::{INFRASTRUCTURE, cluster_infrastructure};
use crate::families::common::provider_spec::webhook::Refusal;
use crate::families::cpms::controller::validation::{self, Requirement};
use crate::families::cpms::controller::{ControlPlane, Flaw, TEMPLATE_INVALID};
use crate::families::cpms::kinds::SUBJECTS;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Severity};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: TEMPLATE_INVALID,
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: &[INFRASTRUCTURE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The operator cannot use the ControlPlaneMachineSet, or the API server refuses it",
            cause: "The template does not decode, its failure domains do not fit it, the Machine \
                    webhook refuses a master built from it, or the set breaks a rule of its own \
                    webhook or CRD.",
            consequence: "The operator fails on every pass, and can replace no master, not even a \
                          dead one.",
            remedy: "Correct the set in its manifest, or with `oc edit controlplanemachineset \
                     cluster -n openshift-machine-api`. Try the edit with `kubectl drift plan` \
                     first: a usable template that differs from the masters starts a rollout.",
        },
    },
    subjects: |plane| plane.one(),
    causes: &[
        Cause {
            id: "undecodable",
            test: |plane| halts(plane, |flaw| matches!(flaw, Flaw::Spec(_))),
        },
        Cause {
            id: "list-misfit",
            test: |plane| {
                halts(plane, |flaw| {
                    matches!(flaw, Flaw::OtherPlatform { .. } | Flaw::NoList(_))
                })
            },
        },
        Cause {
            id: "no-workspace",
            test: |plane| halts(plane, |flaw| *flaw == Flaw::NoWorkspace),
        },
        Cause {
            id: "undefined-domain",
            test: |plane| halts(plane, |flaw| matches!(flaw, Flaw::Undefined(_))),
        },
        Cause {
            id: "machine-refused",
            test: refused_machine,
        },
        Cause {
            id: "spare-domain-refused",
            test: refused_spares,
        },
        Cause {
            id: "spare-domain-undefined",
            test: undefined_spares,
        },
        Cause {
            id: "settings",
            test: |plane| Ok(broken(plane, validation::SETTINGS)),
        },
        Cause {
            id: "labels",
            test: |plane| Ok(broken(plane, validation::LABELS)),
        },
        Cause {
            id: "platform",
            test: |plane| Ok(broken(plane, validation::PLATFORM)),
        },
    ],
};

fn halts(plane: &ControlPlane, is_cause: fn(&Flaw) -> bool) -> Known<Faults> {
    let of_template = plane.pass.desired.flaw().transpose();
    let all = of_template.iter().chain(&plane.pass.trials.halts);
    let fault = |flaw: &Known<Flaw>| {
        let flaw = flaw.clone()?;
        Ok(is_cause(&flaw).then(|| halted_by(plane, &flaw)))
    };
    Ok(all.map(fault).collect())
}

/// The Machine webhook takes its platform and its defaults from the Infrastructure.
fn refused_machine(plane: &ControlPlane) -> Known<Faults> {
    let is_refusal = |flaw: &Flaw| matches!(flaw, Flaw::Refused(_) | Flaw::RefusedIn(..));
    let infrastructure = cluster_infrastructure(plane.pass.observed.cluster);
    Ok(halts(plane, is_refusal)?.lacking(infrastructure.err()))
}

fn halted_by(plane: &ControlPlane, flaw: &Flaw) -> Fault {
    let summary = format!("The operator cannot use the ControlPlaneMachineSet: {flaw}");
    let fault = plane.fault(Severity::Error, plane.set, summary);
    let template = plane.pass.desired.template();
    let filter = template.and_then(|template| template.spec.text("ami.filters[0].values[0]"));
    let is_copied = matches!(filter, Ok(name) if name.contains("-ami-"));
    if *flaw == Flaw::Refused(Refusal::NoAmiId) && is_copied {
        return fault.remedy(
            "The installer writes a filter in place of the id when it copies the image. Once the \
             cluster is up, set ami.id to the id of that copy.",
        );
    }
    fault
}

fn unusable_spare(plane: &ControlPlane, flaw: &Flaw) -> Fault {
    let summary = format!("A listed failure domain cannot be used: {flaw}");
    plane.fault(Severity::Warning, plane.set, summary)
}

fn refused_spares(plane: &ControlPlane) -> Known<Faults> {
    let fault = |flaw: &Flaw| {
        unusable_spare(plane, flaw).consequence(
            "The list has more domains than the set has replicas, so this one may be a spare. \
             Once a master is sent there, the operator fails on every pass and replaces nothing.",
        )
    };
    let flaws = &plane.pass.trials.in_spare_domains;
    Ok(flaws.iter().map(fault).collect())
}

fn undefined_spares(plane: &ControlPlane) -> Known<Faults> {
    let names = validation::undefined_names(plane.pass.desired.template()?)?;
    let flaws = names.into_iter().map(|name| Flaw::Undefined(name.into()));
    let spares = flaws.filter(|flaw| !plane.pass.trials.halts.contains(&Ok(flaw.clone())));
    let fault = |flaw: Flaw| {
        unusable_spare(plane, &flaw).consequence(
            "The API server may refuse any edit of the set. Once a master is sent to that domain, \
             the operator fails on every pass and replaces nothing.",
        )
    };
    Ok(spares.map(fault).collect())
}

fn broken(plane: &ControlPlane, requirements: &[Requirement]) -> Faults {
    let fault = |requirement: &Requirement| {
        if !requirement.is_broken(plane.set, plane.pass.desired.template())? {
            return Ok(None);
        }
        let summary = format!(
            "The API server refuses the ControlPlaneMachineSet: {}",
            requirement.complaint
        );
        let fault = plane.fault(Severity::Warning, plane.set, summary);
        Ok(Some(fault.consequence(
            "The set cannot be created, and any edit that leaves this fault is refused.",
        )))
    };
    requirements.iter().map(fault).collect()
}
