//! The webhooks of the set and of a Machine, on a write that `plan` makes.

use super::desired::Desired;
use super::domain::Domain;
use super::flaw::Flaw;
use super::template::Template;
use super::validation;
use crate::compare::patch;
use crate::families::common::admission::{despite_stored_masks, first_refusal};
use crate::families::common::machine_api::{
    CLUSTER_LABEL, CONTROL_PLANE_MACHINE_SET, MACHINE, machine,
};
use crate::families::common::masters::Roster;
use crate::families::common::provider_spec::{
    Comparison, Facts, Platform, Spec, SpecError, webhook,
};
use crate::families::cpms::kinds::{hook, master};
use crate::model::{Assume, Cluster, Field, Known, Part, Patch, View, Write};

/// Why a webhook turns a write down.
#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error(transparent)]
    Flaw(#[from] Flaw),
    #[error("{0}")]
    Requirement(&'static str),
    #[error("a ControlPlaneMachineSet must be named cluster")]
    Name,
    #[error("a new Active set must have as many replicas as there are masters, which is {0}")]
    Replicas(usize),
    #[error("the master {0} is in {1}, where the new set puts no master")]
    Unlisted(String, Domain),
    #[error("no master is in the listed failure domain {0}, while two share another")]
    Unbalanced(Domain),
    #[error("its provider spec {0}")]
    Spec(SpecError),
    #[error("the Machine webhook refuses its provider spec: {0}")]
    Machine(webhook::Refusal),
    #[error("the lifecycle hook {0} cannot be added or changed once the Machine is being deleted")]
    Hook(String),
}

type Answer = Known<Option<Refused>>;

pub fn refusal(write: Write) -> Answer {
    if write.new.kind() == CONTROL_PLANE_MACHINE_SET {
        return despite_stored_masks(write, of_set(write));
    }
    if write.new.kind() == MACHINE {
        let answer = first_refusal([of_provider_spec(write), of_hooks(write)]);
        return despite_stored_masks(write, answer);
    }
    Ok(None)
}

/// What the Machine webhook fills into a new Machine, and the empty lists that it drops.
pub fn defaults(write: Write) -> Option<Patch> {
    let new = write.new;
    if new.kind() != MACHINE || write.old.is_some() {
        return None;
    }
    let read = Spec::read(new, machine::PROVIDER_SPEC).map(Some);
    let Some(Ok(spec)) = read.or_assume(None, "`refusal` answers for it") else {
        return None;
    };
    let facts = Facts::of(write.cluster, new.label(CLUSTER_LABEL));
    let Ok(created) = webhook::created(&spec, &facts) else {
        return None;
    };
    // OpenStack has no defaults, so its spec is stored as it came.
    if spec.platform == Platform::OpenStack {
        return None;
    }
    let root = new.path_of(machine::PROVIDER_SPEC);
    Some(patch::edit(new, |copy| {
        for filled in Comparison::of(&created, &spec, &[]).differences {
            if !webhook::holds_stand_in(&filled.expected) {
                let place = root.join(spec.as_written(&filled.path));
                place.put(copy, filled.expected);
            }
        }
    }))
}

fn of_provider_spec(write: Write) -> Answer {
    let spec = match Spec::read(write.new, machine::PROVIDER_SPEC)? {
        Ok(spec) => spec,
        Err(error) => return Ok(Some(Refused::Spec(error))),
    };
    let mut answers = vec![webhook::refusal(&spec)];
    if write.old.is_some() {
        answers.push(webhook::lacks_a_default(&spec));
    }
    let refused = |answer: Known<Option<_>>| Ok(answer?.map(Refused::Machine));
    first_refusal(answers.into_iter().map(refused))
}

fn of_hooks(write: Write) -> Answer {
    let Some(old) = write.old.filter(|old| old.is_deleting()) else {
        return Ok(None);
    };
    for stage in [master::PRE_DRAIN, master::PRE_TERMINATE] {
        let had = hooks(old, stage)?;
        let mut has = hooks(write.new, stage)?.into_iter();
        if let Some((name, _)) = has.find(|hook| !had.contains(hook)) {
            return Ok(Some(Refused::Hook(name.to_owned())));
        }
    }
    Ok(None)
}

/// The name and owner of each.
fn hooks(machine: View<'_>, stage: Field<Part>) -> Known<Vec<(&str, Option<&str>)>> {
    let all = machine.each(stage)?.into_iter();
    all.map(|one| {
        Ok((
            one.get(hook::NAME)?.unwrap_or_default(),
            one.get(hook::OWNER)?,
        ))
    })
    .collect()
}

fn of_set(write: Write) -> Answer {
    let desired = Desired::of(write.cluster, write.new);
    let template = || desired.usable_template(write.cluster);
    let complaint = validation::complaint(write.new, desired.template());
    let mut answers = vec![
        desired.flaw().map(|flaw| flaw.map(Refused::Flaw)),
        complaint.map(|complaint| complaint.map(Refused::Requirement)),
        template().and_then(of_first_domain),
    ];
    if write.old.is_none() {
        answers.push(Ok((write.new.name() != "cluster").then_some(Refused::Name)));
        answers.push(of_replicas(write.cluster, &desired));
        answers.push(template().and_then(|template| of_domains(write.cluster, template)));
    }
    first_refusal(answers)
}

/// The webhook builds a Machine in the list's first domain only. Nutanix names are all looked up.
fn of_first_domain(template: &Template) -> Answer {
    if template.spec.platform == Platform::Nutanix
        && let Some(name) = validation::undefined_names(template)?.first()
    {
        return Ok(Some(Flaw::Undefined((*name).to_owned()).into()));
    }
    let first = template.list().map(<[Domain]>::first);
    Ok(template.try_in(first)?.map(Refused::Flaw))
}

fn every_master(cluster: &Cluster) -> Known<Vec<View<'_>>> {
    let roster = Roster::by_role(cluster, None);
    roster.complete?;
    Ok(roster.masters)
}

fn of_replicas(cluster: &Cluster, desired: &Desired) -> Answer {
    if !desired.is_active.clone()? {
        return Ok(None);
    }
    let masters = every_master(cluster)?.len();
    Ok((masters != desired.replicas.clone()?).then_some(Refused::Replicas(masters)))
}

/// A new set must describe where the masters are.
fn of_domains(cluster: &Cluster, template: &Template) -> Answer {
    let mut list = template.completed_list()?;
    if list.is_empty() {
        list.push(template.domains.extract(&template.spec)?);
    }
    let mut held: Vec<Domain> = Vec::new();
    for master in every_master(cluster)? {
        let Ok(spec) = Spec::read(master, machine::PROVIDER_SPEC)? else {
            continue;
        };
        let domain = template.domains.extract(&spec)?;
        if !list.contains(&domain) {
            return Ok(Some(Refused::Unlisted(master.name().to_owned(), domain)));
        }
        held.push(domain);
    }
    let (used, unused): (Vec<_>, Vec<_>) = list.into_iter().partition(|one| held.contains(one));
    if used.len() == held.len() {
        return Ok(None);
    }
    Ok(unused.into_iter().next().map(Refused::Unbalanced))
}
