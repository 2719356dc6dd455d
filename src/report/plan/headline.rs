//! The first line of a plan, which answers the question, and its last.

use super::words;
use crate::audit::{Options, RuleResult};
use crate::change::{Merged, Outcome, Plan, Planned};
use crate::families::common::machine_api::MACHINE;
use crate::families::describe;
use crate::model::printable::{count, some_of};
use crate::model::{Action, Cluster};
use crate::report::machines::{Tally, is_master, when_in_words};
use std::collections::BTreeSet;

const COUNTED: [Action; 3] = [Action::Replace, Action::Delete, Action::Create];

pub fn headline(plan: &Plan, options: &Options) -> String {
    if !plan.is_made {
        return "Nothing was planned, because some input cannot be used.".into();
    }
    let mut sentences = Vec::from_iter(what_is_brought(plan));
    let refused: Vec<String> = plan.refused().map(|entry| entry.object.title()).collect();
    if !refused.is_empty() {
        sentences.push(format!("The change to {} is refused.", some_of(refused, 2)));
    }
    let unknown = with_action(plan, Action::Unknown).map(|planned| planned.effect.object.title());
    let unknown: BTreeSet<String> = unknown.collect();
    if !unknown.is_empty() {
        sentences.push(format!(
            "The effect of {} on machines is unknown.",
            some_of(unknown, 2)
        ));
    }
    if !plan.audit.problems.is_empty() {
        sentences.push("The plan is incomplete: some input could not be read.".into());
    }
    let due = what_is_due(plan);
    if sentences.is_empty() && (due.is_none() || !plan.changes.is_empty()) {
        sentences.push(all_clear(plan));
    }
    sentences.extend(due);
    let findings = plan.audit.findings.iter();
    let failing = findings
        .filter(|finding| plan.fails_for(finding, options))
        .count();
    if failing > 0 {
        sentences.push(format!("It brings {}.", count(failing, "finding")));
    }
    sentences.join(" ")
}

fn with_action(plan: &Plan, action: Action) -> impl Iterator<Item = &Planned> {
    let effects = plan.effects.iter();
    effects.filter(move |planned| planned.effect.action == action)
}

fn what_is_brought(plan: &Plan) -> Option<String> {
    let (mut clauses, mut all) = (Vec::new(), Vec::new());
    for action in COUNTED.into_iter().chain([Action::Update]) {
        let mut effects: Vec<&Planned> = with_action(plan, action).collect();
        effects.retain(|planned| {
            !planned.already && (action != Action::Update || planned.effect.drains)
        });
        if !effects.is_empty() {
            let verb = if action == Action::Update {
                "drains"
            } else {
                words::verb(action)
            };
            clauses.push(format!("{verb} {}", machines(plan, &effects)));
            all.extend(effects);
        }
    }
    let first = all.first()?;
    let clusters = all.iter().map(|planned| &*planned.effect.object.cluster);
    let is_together = all
        .iter()
        .all(|planned| planned.effect.when == first.effect.when);
    let when = match first.effect.when {
        Some(when) if is_together => when_in_words(when),
        _ => "at different times",
    };
    Some(format!(
        "This change {}{}, {when}.",
        clauses.join(" and "),
        of_clusters(plan, clusters)
    ))
}

fn what_is_due(plan: &Plan) -> Option<String> {
    let mut clauses = Vec::new();
    for action in COUNTED {
        let effects: Vec<&Planned> = with_action(plan, action)
            .filter(|planned| planned.already)
            .collect();
        if !effects.is_empty() {
            clauses.push(format!(
                "{} to {}",
                machines(plan, &effects),
                words::action(action)
            ));
        }
    }
    (!clauses.is_empty()).then(|| format!("Already due: {}.", clauses.join(", ")))
}

fn all_clear(plan: &Plan) -> String {
    let changed = plan
        .changes
        .iter()
        .filter(|entry| entry.outcome != Outcome::Unchanged);
    let clusters: Vec<&str> = changed.map(|entry| &*entry.object.cluster).collect();
    if plan.changes.is_empty() {
        let all = plan.world.clusters.iter().map(|cluster| &*cluster.name);
        let of = of_clusters(plan, all);
        if plan.audit.checks.iter().any(RuleResult::lacks_evidence) {
            return format!("No machine{of} is known to be due, but not all could be checked.");
        }
        return format!("No machine{of} is due to be replaced, deleted or created.");
    }
    if clusters.is_empty() {
        return "This change alters nothing.".into();
    }
    let more = if what_is_due(plan).is_some() {
        "further "
    } else {
        ""
    };
    format!(
        "This change replaces no {more}machine{}.",
        of_clusters(plan, clusters)
    )
}

/// "all 3 masters", "2 machines".
fn machines(plan: &Plan, effects: &[&Planned]) -> String {
    let tally = Tally::of(effects.iter().map(|planned| &planned.effect));
    let masters = plan
        .world
        .stored(MACHINE)
        .filter(|machine| is_master(machine));
    if let Some(number) = tally.exact()
        && number != 1
        && tally.are_masters()
        && number == masters.count() as u64
    {
        return format!("all {number} masters");
    }
    tally.with_noun()
}

/// " of prod-9fj4c", unless the one cluster has no telling name.
fn of_clusters<'n>(plan: &Plan, names: impl IntoIterator<Item = &'n str>) -> String {
    let names: Vec<&str> = BTreeSet::from_iter(names).into_iter().collect();
    let known_as = |cluster: &Cluster| describe(cluster).identity.or(cluster.context.clone());
    let name = match names[..] {
        [] => None,
        [only] if plan.world.clusters.len() == 1 => plan.world.cluster(only).and_then(known_as),
        [only] => Some(only.to_owned()),
        _ => Some(count(names.len(), "cluster")),
    };
    name.map(|name| format!(" of {name}")).unwrap_or_default()
}

/// The counts, and who merged the change.
pub fn totals(plan: &Plan) -> String {
    let part = |action| {
        format!(
            "{} to {}",
            Tally::of(with_action(plan, action).map(|planned| &planned.effect)),
            words::action(action)
        )
    };
    let mut counts = COUNTED.map(part).join(", ");
    let unknown = with_action(plan, Action::Unknown).count();
    if unknown > 0 {
        counts += &format!(", {unknown} unknown");
    }
    let is_merged = |by: Merged| plan.changes.iter().any(|entry| entry.merged == by);
    let merging = match (is_merged(Merged::ByServer), is_merged(Merged::Locally)) {
        (true, true) => " Merged by the server's dry run, and in part locally.",
        (true, false) => " Merged by the server's dry run.",
        (false, true) => " Merged locally: a server's webhooks may refuse more.",
        (false, false) => "",
    };
    format!("{counts}.{merging}")
}

/// How to let the run pass, if effects fail it.
pub fn way_to_accept(plan: &Plan) -> Option<String> {
    let failing = plan
        .effects
        .iter()
        .filter(|planned| plan.status_of(planned) > 0);
    let actions: BTreeSet<Action> = failing.map(|planned| planned.effect.action).collect();
    let flags = actions
        .iter()
        .map(|action| format!("--accept {}", words::action(*action)));
    let flags = Vec::from_iter(flags).join(" ");
    let lead = match actions.last()? {
        Action::Unknown => "Once you have checked that yourself",
        _ => "If the change is meant as it is",
    };
    Some(format!("{lead}, add {flags}."))
}
