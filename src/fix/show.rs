//! What the user sees of a step. Patches are shown as values, never as a file's lines, which may
//! hold secrets.

use super::foresight::Foresight;
use super::homes::Homes;
use super::offer::{Offer, alternatives};
use super::round::Proposal;
use crate::change::Planned;
use crate::model::printable::{count, some_of};
use crate::model::{Action, Effect, Fix, Origin, Patch, Safety, When};
use crate::report::groups::{field, shown};
use crate::report::tags;
use crate::report::text::page::{BOLD, DIM, PLAIN, Page, style_of};
use serde_json::Value;
use std::collections::BTreeMap;

const MACHINES_NAMED: usize = 5;

pub fn proposal(page: &mut Page, proposal: &Proposal, progress: &str, homes: Homes) {
    let Some(first) = proposal.findings.first() else {
        return;
    };
    let heading = format!("{}  {}  ({progress})", first.rule, first.object.cluster);
    page.heading(first.severity.name(), style_of(first.severity), &heading);
    page.paragraph(2, &first.summary, PLAIN);
    for finding in &proposal.findings {
        page.paragraph(4, &finding.object.title(), PLAIN);
    }
    page.gap();
    match &proposal.offer {
        Some(offer) => {
            fixes(page, offer, proposal);
            offer.patches.iter().for_each(|own| patch(page, own, homes));
            page.gap();
            offer
                .wrapped_origin()
                .into_iter()
                .for_each(|origin| page.labelled("by hand", &by_hand(origin)));
        }
        None if proposal.named.is_empty() => page.labelled("no fix", &first.remedy),
        None => page.labelled("left", "It has none of the strategies that were named."),
    }
    for fix in alternatives(&proposal.findings, proposal.offer.as_ref()) {
        page.labelled("or", &format!("--strategy {}", summary(fix)));
    }
}

fn by_hand(origin: &Origin) -> String {
    let (wrapper, place) = (
        origin.wrapper.unwrap_or("wrapper"),
        origin.place().unwrap_or_default(),
    );
    format!(
        "Make this edit in {place}. The object comes from a {wrapper}, so no patch is written for it."
    )
}

fn summary(fix: &Fix) -> String {
    format!("{}{}: {}", fix.strategy, tags(fix), fix.description)
}

fn fixes(page: &mut Page, offer: &Offer, proposal: &Proposal) {
    let each = |page: &mut Page, label: &str, text: fn(&Fix) -> Option<String>| {
        let mut said: Vec<String> = Vec::new();
        for text in offer.fixes.iter().filter_map(text) {
            if !said.contains(&text) {
                page.labelled(label, &text);
                said.push(text);
            }
        }
    };
    each(page, "fix", |fix| Some(summary(fix)));
    each(page, "then", |fix| Some(fix.effect.clone()));
    page.labelled("plan", &plan(&proposal.foresight.effects));
    each(page, "assumes", |fix| {
        Some(format!("that {}.", fix.assumes.as_ref()?))
    });
    if let Safety::Disruptive(why) = proposal.safety() {
        page.labelled("beware", &format!("This is disruptive: {why}."));
    }
    warnings(page, &proposal.foresight);
}

fn warnings(page: &mut Page, foresight: &Foresight) {
    for finding in &foresight.revealed {
        let (title, rule, summary) = (finding.object.title(), finding.rule, &finding.summary);
        page.labelled(
            "beware",
            &format!("Afterwards {title} has the error {rule}: {summary}."),
        );
    }
    if let Some(doubt) = &foresight.false_premise {
        let text = format!(
            "{} has the finding {} in a field that this fix adopts. Mend that first, or this hides it.",
            doubt.object.title(),
            doubt.rule
        );
        page.labelled("beware", &text);
    }
}

/// What happens to machines once the patch is in, as `plan` would give it.
fn plan(effects: &[Planned]) -> String {
    let mut groups: BTreeMap<(Action, Option<When>, bool), Vec<String>> = BTreeMap::new();
    for Planned {
        effect, already, ..
    } in effects
    {
        if matches!(
            effect.action,
            Action::Replace | Action::Delete | Action::Unknown
        ) {
            groups
                .entry((effect.action, effect.when, *already))
                .or_default()
                .push(machines(effect));
        }
    }
    if groups.is_empty() {
        return "Replaces nothing.".into();
    }
    let sentence =
        |((action, when, already), names): ((Action, Option<When>, bool), Vec<String>)| {
            let names = some_of(names, MACHINES_NAMED);
            let Some(when) = when else {
                return format!("What it does to {names} cannot be told.");
            };
            let verb = match (action, already) {
                (Action::Delete, false) => "Deletes",
                (Action::Delete, true) => "Still deletes",
                (_, false) => "Replaces",
                (_, true) => "Still replaces",
            };
            format!("{verb} {names}, {}.", crate::report::when_in_words(when))
        };
    groups
        .into_iter()
        .map(sentence)
        .collect::<Vec<_>>()
        .join(" ")
}

fn machines(effect: &Effect) -> String {
    let name = effect.pool.as_ref().unwrap_or(&effect.object.name);
    match effect.machines.and_then(|machines| machines.exact()) {
        Some(number) if number > 1 => format!("{} of {name}", count(number as usize, "machine")),
        _ => name.clone(),
    }
}

fn patch(page: &mut Page, patch: &Patch, homes: Homes) {
    page.gap();
    let through = patch
        .subresource()
        .map(|name| format!(" (through its {name})"));
    page.paragraph(
        2,
        &format!("{}{}", patch.object.title(), through.unwrap_or_default()),
        BOLD,
    );
    page.paragraph(4, &homes.describe(&patch.object), DIM);
    let value = |value: &Option<Value>| shown(value.as_ref().unwrap_or(&Value::Null));
    let rows = patch
        .ops
        .iter()
        .map(|op| [field(&op.path), value(&op.old), value(&op.new)]);
    page.values(&["field", "before", "after"], &rows.collect::<Vec<_>>());
}
