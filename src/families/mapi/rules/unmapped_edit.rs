//! `mapi/unmapped-edit`: a master was edited in a field that has no row in the mapping.

use crate::compare::mapping::Side;
use crate::compare::pattern::Pattern;
use crate::compare::{diff, unset};
use crate::families::common::machine_api::machine;
use crate::families::mapi::controller::installer::{Manifests, STATE_FILE};
use crate::families::mapi::controller::pair::Pair;
use crate::families::mapi::kinds::{BESIDE_MASTER_MANIFESTS, MASTER_MANIFESTS, manifest};
use crate::families::mapi::mapping::{CAPI, Context, Leaves, Link, MAPI};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Difference, Fault, Known, Missing, Partial, Path, Severity};
use serde_json::Value;
use std::collections::BTreeSet;

pub const RULE: Rule<Manifests> = Rule {
    info: RuleInfo {
        id: "mapi/unmapped-edit",
        run_by: RunBy::Audit,
        subjects: MASTER_MANIFESTS,
        evidence: BESIDE_MASTER_MANIFESTS,
        sides: ["as generated", "now"],
        strategies: &[],
        explanation: Explanation {
            title: "A master was edited in a field that has no known counterpart",
            cause: "A field of a master's manifest differs from what the installer wrote, and no \
                    field of the other API's manifest is known to mean the same. So the edit \
                    cannot be checked, nor carried across.",
            consequence: "An edit to the Machine API manifest does not reach the instance that the \
                          installer builds. An edit to the Cluster API manifest is lost when the \
                          master is replaced.",
            remedy: "Look for the counterpart in the other manifest, or set the value in the \
                     install config and create the manifests again.",
        },
    },
    subjects: |manifests| manifests.pair_count(),
    causes: &[
        Cause {
            id: "mapi-edited",
            test: |manifests| edited(manifests, MAPI),
        },
        Cause {
            id: "capi-edited",
            test: |manifests| edited(manifests, CAPI),
        },
    ],
};

/// The edits of one side that are known, and what may hide others.
#[derive(Default)]
struct Edits {
    found: Vec<Difference>,
    lacking: Vec<Missing>,
}

impl Edits {
    fn add(&mut self, edit: Known<Option<Difference>>) {
        match edit {
            Ok(edit) => self.found.extend(edit),
            Err(missing) => self.lacking.push(missing),
        }
    }
}

fn edited(manifests: &Manifests, side: Side) -> Known<Faults> {
    let judge = |pair| {
        let Edits { found, lacking } = edits(manifests, pair, side)?;
        let faults = Faults::when(!found.is_empty(), || {
            // Someone who edited both sides may well have made the same edit twice.
            match edits(manifests, pair, side.other()) {
                Ok(other) if !other.found.is_empty() => fault(pair, side, Severity::Info, found),
                _ => fault(pair, side, Severity::Warning, found),
            }
        });
        Ok(faults.lacking(lacking))
    };
    let faults: Faults = manifests.pairs.iter().map(judge).collect();
    Ok(faults.lacking(manifests.unseen()))
}

fn fault(pair: &Pair, side: Side, severity: Severity, edits: Vec<Difference>) -> Fault {
    let (mut object, mut other) = (pair.objects.master, pair.objects.infra_machine);
    let mut place = machine::PROVIDER_SPEC;
    let mut consequence = "The edit does not reach the instance that the installer builds.";
    if side == CAPI {
        (object, other) = (other, object);
        place = manifest::SPEC;
        consequence = "The edit is lost when the master is replaced.";
    }
    let file = other.file().unwrap_or("the other manifest");
    Fault::new(
        severity,
        object,
        "Only one of the master's two manifests was edited, in a field whose counterpart in the \
         other is not known",
    )
    .related([other])
    .differences(diff::below(place.pattern(), edits))
    .consequence(consequence)
    .remedy(format!(
        "Look for a counterpart in {file}, or set the value in the install config and create \
             the manifests again."
    ))
}

fn edits(manifests: &Manifests, pair: &Pair, side: Side) -> Known<Edits> {
    let (_, document) = pair.document(side);
    let now = pair.table.outside_rows(pair.document(side))?;
    let Some(saved) = pair.saved(side) else {
        let generated = as_generated(manifests, pair, side, &now);
        let mut edits = compare(&generated, &now, &[document]);
        // The same edit on every master would be missed.
        edits.lacking.push(STATE_FILE.missing());
        return Ok(edits);
    };
    let generated = pair.table.outside_rows((side, saved))?;
    let mut edits = compare(&generated, &now, &[saved, document]);
    if side == MAPI {
        for link in pair.links() {
            edits.add(removed_entry(&link, saved, document, &manifests.context));
        }
    }
    Ok(edits)
}

/// `sources` are the documents that the leaves come from.
fn compare(generated: &Leaves, now: &Leaves, sources: &[&Partial]) -> Edits {
    let edit_at = |path: &Path| {
        for source in sources {
            source.at(path)?;
        }
        let [expected, actual] =
            [generated, now].map(|leaves| leaves.get(path).cloned().unwrap_or_default());
        if unset::same(&expected, &actual) {
            return Ok(None);
        }
        Ok(Some(Difference {
            path: path.clone(),
            expected,
            actual,
        }))
    };
    let mut edits = Edits::default();
    for path in BTreeSet::from_iter(generated.keys().chain(now.keys())) {
        edits.add(edit_at(path));
    }
    edits
}

/// Cluster API adds the entries that a row drops unasked, so removing one changes no instance.
fn removed_entry(
    link: &Link,
    saved: &Partial,
    now: &Partial,
    context: &Context,
) -> Known<Option<Difference>> {
    let before = link.dropped((MAPI, saved), context)?;
    if before.is_empty() {
        return Ok(None);
    }
    let kept = link.dropped((MAPI, now), context)?;
    if before.iter().all(|entry| kept.contains(entry)) {
        return Ok(None);
    }
    let place = link.place(MAPI);
    Ok(Some(Difference {
        path: place.path(&now.value),
        expected: place.read(&saved.value).clone(),
        actual: place.read(&now.value).clone(),
    }))
}

/// The best guess without a state file: only the fields that the installer writes, and in those
/// what most masters have.
fn as_generated(manifests: &Manifests, pair: &Pair, side: Side, now: &Leaves) -> Leaves {
    let documents: Vec<&Partial> = manifests
        .pairs
        .iter()
        .map(|own| own.document(side).1)
        .collect();
    let lies_in = |places: &[&str], path: &Path| {
        let patterns = places.iter().map(|place| Pattern::parse(place));
        let mut paths = patterns.flat_map(|pattern| {
            let documents = documents.iter();
            documents.flat_map(move |document| pattern.paths(&document.value))
        });
        paths.any(|place| path.starts_with(&place))
    };
    let mut paths: BTreeSet<Path> = now.keys().cloned().collect();
    for other in &manifests.pairs {
        let leaves = other.table.outside_rows(other.document(side));
        let why = "without the state file the rule never passes";
        paths.extend(leaves.or_assume(Leaves::new(), why).into_keys());
    }

    let mut generated = Leaves::new();
    for path in paths {
        let own = now.get(&path).cloned().unwrap_or_default();
        if lies_in(pair.table.per_master(side), &path) {
            generated.insert(path, own);
        } else if lies_in(&pair.table.written(side), &path) {
            let usual = majority(&documents, &path, manifests.masters.len());
            generated.insert(path, usual.unwrap_or(own));
        }
    }
    generated
}

/// The value that more than half of the masters are known to have.
fn majority(documents: &[&Partial], path: &Path, masters: usize) -> Option<Value> {
    let votes: Vec<&Value> = documents
        .iter()
        .flat_map(|document| document.at(path))
        .collect();
    let share = |value: &Value| votes.iter().filter(|vote| unset::same(vote, value)).count();
    let winner = votes.iter().find(|value| 2 * share(value) > masters)?;
    Some(unset::pruned(winner))
}
