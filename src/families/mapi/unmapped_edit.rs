use super::analysis::{Manifests, Pair};
use super::tables::ALWAYS_WRITTEN;
use crate::families::legacy::compare::mapping::Side;
use crate::families::legacy::compare::pattern::Pattern;
use crate::families::legacy::compare::{diff, unset};
use crate::families::legacy::model::{Difference, Finding, Path, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use crate::families::legacy_openshift::SPEC;
use crate::families::mapi::Check;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub const RULE: Rule<Check> = Rule {
    id: "mapi/unmapped-edit",
    subjects: super::MANIFESTS,
    evidence: super::BESIDE_MANIFESTS,
    sides: ["as generated", "now"],
    strategies: &[],
    check: Check::Manifests(check),
    explanation: Explanation {
        title: "A master was edited in a field that has no known counterpart",
        cause: "The field is in no row of the mapping, and it differs from the installer's state file or, without one, \
                from what the installer writes.",
        consequence: "An edit to the Machine API manifest does not reach the first instance. An edit to the Cluster API \
                      manifest is lost when the master is replaced.",
        remedy: "Look for the counterpart in the other manifest, or set the value in the install config and create the manifests again.",
    },
};

type Leaves = BTreeMap<Path, Value>;

fn check(manifests: &Manifests, outcome: &mut Outcome) -> Decided {
    manifests.require_both_sides(manifests.pairs.len(), outcome)?;
    for pair in &manifests.pairs {
        let [mapi, capi] = [Side::Left, Side::Right].map(|side| edits(manifests, pair, side));
        let severity = if mapi.is_empty() || capi.is_empty() {
            Severity::Warning
        } else {
            Severity::Info
        };
        let sides = [
            (
                diff::below(SPEC, mapi),
                pair.master,
                pair.infra,
                "The edit does not reach the first instance.",
            ),
            (
                diff::below("spec", capi),
                pair.infra,
                pair.master,
                "The edit is lost when the master is replaced.",
            ),
        ];
        for (differences, object, other, consequence) in sides {
            let (masked, differences): (Vec<Difference>, Vec<Difference>) = differences
                .into_iter()
                .partition(|difference| object.is_masked(&difference.path));
            outcome.skip_masked(masked.iter().map(|difference| &difference.path));
            if !differences.is_empty() {
                let file = other.origin.file.as_deref().unwrap_or("the other manifest");
                let remedy = format!(
                    "Look for a counterpart in {file}, or set the value in the install config and create the manifests again."
                );
                let finding = Finding::new(
                    severity,
                    object,
                    "A field with no known counterpart was edited",
                );
                outcome.report(
                    finding
                        .related([other])
                        .differences(differences)
                        .consequence(consequence)
                        .remedy(remedy),
                );
            }
        }
        if pair.saved_mapi.is_none() || pair.saved_capi.is_none() {
            outcome.skip("the same edit on every master shows only against the installer's state file (audit the whole install directory, with .openshift_install_state.json)");
        }
    }
    Ok(())
}

fn edits(manifests: &Manifests, pair: &Pair, side: Side) -> Vec<Difference> {
    let now = pair.table.outside_rows(side, pair.document(side));
    let Some(saved) = pair.saved(side) else {
        return changes(&as_generated(manifests, pair, side, &now), &now);
    };
    let mut edits = changes(&pair.table.outside_rows(side, saved), &now);
    for field in pair.fields().iter().filter(|_| side == Side::Left) {
        let kept = field.dropped(side, &pair.mapi, &manifests.context);
        if field
            .dropped(side, saved, &manifests.context)
            .iter()
            .any(|entry| !kept.contains(entry))
        {
            let place = field.place(side);
            edits.push(Difference {
                path: place.path(&pair.mapi),
                expected: place.read(saved).clone(),
                actual: place.read(&pair.mapi).clone(),
            });
        }
    }
    edits
}

fn changes(before: &Leaves, now: &Leaves) -> Vec<Difference> {
    let value = |leaves: &Leaves, path: &Path| leaves.get(path).cloned().unwrap_or_default();
    let paths = before
        .keys()
        .chain(now.keys())
        .collect::<BTreeSet<_>>()
        .into_iter();
    let all = paths.map(|path| Difference {
        path: path.clone(),
        expected: value(before, path),
        actual: value(now, path),
    });
    all.filter(|change| !unset::same(&change.expected, &change.actual))
        .collect()
}

/// The best guess without a state file: only what the installer writes, and there what most masters have.
fn as_generated(manifests: &Manifests, pair: &Pair, side: Side, now: &Leaves) -> Leaves {
    let is_under = |places: &[&str], path: &Path| {
        let documents = || manifests.pairs.iter().map(|pair| pair.document(side));
        places.iter().any(|place| {
            documents()
                .flat_map(|document| Pattern::parse(place).paths(document))
                .any(|place| path.starts_with(&place))
        })
    };
    let written = [
        pair.table.written[side as usize],
        if side == Side::Left {
            ALWAYS_WRITTEN
        } else {
            &[]
        },
    ]
    .concat();
    let all: Vec<Leaves> = manifests
        .pairs
        .iter()
        .map(|pair| pair.table.outside_rows(side, pair.document(side)))
        .collect();
    let usual = |path: &Path| {
        let values: Vec<Option<&Value>> = all.iter().map(|leaves| leaves.get(path)).collect();
        values
            .iter()
            .copied()
            .find(|value| 2 * values.iter().filter(|other| *other == value).count() > values.len())
    };
    let generated = |path: &Path| match () {
        () if is_under(pair.table.written_per_master[side as usize], path) => now.get(path),
        () if is_under(&written, path) => usual(path).unwrap_or(now.get(path)),
        () => None,
    };
    all.iter()
        .flat_map(Leaves::keys)
        .filter_map(|path| Some((path.clone(), generated(path)?.clone())))
        .collect()
}
