//! The table of masters that a report shows under its answer.

use super::controller::{ControlPlane, Master, Replica};
use super::kinds::{hook, master};
use crate::families::common::machine_api::{ETCD_HOOK, ZONE_LABEL, machine, set};
use crate::model::{Action, Assume, Effect, Known, Overview, Subject, When};

const NONE: &str = "-";

pub fn of(plane: &ControlPlane) -> Overview {
    let masters = &plane.pass.observed.masters;
    let all_clear = if masters.iter().any(Master::is_leaving) {
        "No master will be replaced, beyond any that is already being deleted."
    } else {
        "No master will be replaced."
    };
    Overview {
        subject: Subject::Cluster(plane.cluster.name.clone()),
        all_clear,
        speaks_for: &["cpms"],
        caption: caption(plane),
        progress: progress(plane).or_assume(None, "it is only displayed"),
        columns: &["master", "zone", "size", "phase", "against the template"],
        rows: masters.iter().map(|master| row(plane, master)).collect(),
    }
}

fn cell(text: Known<impl Into<String>>) -> String {
    text.map(Into::into)
        .or_assume("?".into(), "it is only displayed")
}

fn caption(plane: &ControlPlane) -> String {
    let observed = &plane.pass.observed;
    let setting = |field, default| cell(plane.set.get(field).map(|own| own.unwrap_or(default)));
    let ready = observed.masters.iter();
    let ready = ready.filter(|master| master.is_ready == Ok(true)).count();
    let replicas = cell(plane.pass.desired.replicas.clone().map(|n| n.to_string()));
    let masters = if observed.masters.is_empty() {
        "no master in the input".into()
    } else if observed.is_installed == Ok(false) {
        "not yet installed".into()
    } else if observed.complete.is_err() {
        format!("{} of {replicas} in the input", observed.masters.len())
    } else {
        format!("{ready} of {replicas} ready")
    };
    let state = setting(set::STATE, "Inactive");
    let strategy = setting(set::STRATEGY, "RollingUpdate");
    format!("ControlPlaneMachineSet cluster: {state}, {strategy}, {masters}")
}

/// Without the cluster's name, which all of them start with.
fn short_name<'w>(plane: &ControlPlane, master: &Master<'w>) -> &'w str {
    let id = plane
        .pass
        .desired
        .template()
        .and_then(|one| one.facts.id.clone());
    let rest = master
        .name()
        .strip_prefix(id.or_assume("", "it is only displayed"));
    let short = rest.and_then(|rest| rest.strip_prefix('-'));
    short.unwrap_or(master.name())
}

fn row(plane: &ControlPlane, master: &Master) -> Vec<String> {
    let size = master.spec().and_then(|spec| spec.size());
    vec![
        short_name(plane, master).to_owned(),
        cell(zone(plane, master)),
        cell(size.map(|size| size.unwrap_or_else(|| NONE.into()))),
        cell(phase(master)),
        cell(against_template(plane, master)),
    ]
}

fn zone(plane: &ControlPlane, master: &Master) -> Known<String> {
    let template = plane.pass.desired.template();
    let domain = template.and_then(|template| template.domains.extract(master.spec()?));
    if let Ok(domain) = &domain
        && !domain.name().is_empty()
    {
        return Ok(domain.name().to_owned());
    }
    match master.view.label(ZONE_LABEL)? {
        Some(zone) if !zone.is_empty() => Ok(zone.to_owned()),
        _ => domain.map(|_| NONE.into()),
    }
}

fn phase(master: &Master) -> Known<String> {
    let phase = master.view.get(machine::PHASE)?.unwrap_or(NONE);
    if phase == "Running" && master.is_ready == Ok(false) {
        return Ok("Running, not ready".into());
    }
    Ok(phase.to_owned())
}

fn against_template(plane: &ControlPlane, master: &Master) -> Known<String> {
    let mut judged = plane.pass.judged()?.iter();
    let Some(replica) = judged.find(|replica| replica.view.is_same_object(master.view)) else {
        return Ok(NONE.into());
    };
    if !replica.is_outdated()? {
        return Ok("same".into());
    }
    Ok(match &replica.comparison()?.differences[..] {
        [only] => format!("differs in {}", only.path),
        several => format!("differs in {} fields", several.len()),
    })
}

fn progress(plane: &ControlPlane) -> Known<Option<String>> {
    let is_under_way =
        |effect: &Effect| effect.action != Action::Create && effect.when == Some(When::Now);
    if !plane.pass.observed.is_installed.clone()? || !plane.effects()?.iter().any(is_under_way) {
        return Ok(None);
    }
    let indexes = plane.pass.indexes()?;
    let is_done = |master: &&Replica| master.stays() == Ok(true) && master.is_ready == Ok(true);
    let done = indexes.values().filter(|all| all.iter().all(is_done));
    let mut clauses = vec![format!(
        "{} of {} masters up to date",
        done.count(),
        indexes.len()
    )];
    for replica in plane.pass.judged()? {
        let name = short_name(plane, replica);
        let etcd_hook = replica.view.entry(master::PRE_DRAIN, hook::NAME, ETCD_HOOK);
        if replica.is_leaving() && matches!(etcd_hook, Ok(Some(_))) {
            clauses.push(format!("{name} waits for etcd to let go"));
        } else if replica.is_leaving() {
            clauses.push(format!("{name} is being deleted"));
        } else if replica.is_coming_up() == Ok(true) {
            clauses.push(format!("{name} is coming up"));
        }
    }
    Ok(Some(clauses.join("; ")))
}
