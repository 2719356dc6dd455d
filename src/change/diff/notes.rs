//! What a diff could not compare, in words.

use super::clusters::Pairing;
use super::objects::Compared;
use crate::families::history::Counterparts;
use crate::model::printable::{count, some_of};
use crate::model::{
    Both, Cluster, Coverage, Era, History, Kind, Missing, Scope, View, World, meta,
};
use std::collections::{BTreeMap, BTreeSet};

const MOST_NAMED: usize = 3;

/// The objects that only one side has, where the other does not show that it lacks them.
pub fn of_unpaired_objects(pairs: &[Counterparts]) -> Vec<String> {
    let mut notes = Vec::new();
    for era in Era::BOTH {
        let mut lacking: BTreeMap<(Kind, Option<&str>), Vec<&str>> = BTreeMap::new();
        for pair in pairs.iter().filter(|pair| !pair.is_told_elsewhere) {
            if let (Err(missing), Some(view)) = (pair.sides.of(era), pair.held(era.other())) {
                let why = match missing {
                    Missing::Need { need, .. } => Some(need.what),
                    _ => None,
                };
                lacking
                    .entry((pair.kind, why))
                    .or_default()
                    .push(name_of(view));
            }
        }
        for ((kind, why), names) in lacking {
            notes.push(format!(
                "{} does not show all {}{}, so nothing is said of {}, which only {} has",
                era.name(),
                in_words(kind),
                why.map(|why| format!(" ({why})")).unwrap_or_default(),
                some_of(names, MOST_NAMED),
                era.other().name()
            ));
        }
    }
    notes
}

/// A copy has a name of its own.
fn name_of(view: View<'_>) -> &str {
    view.get(meta::NAME).ok().flatten().unwrap_or(view.name())
}

fn in_words(kind: Kind) -> String {
    if kind.info().is_external {
        return kind.name().to_owned();
    }
    kind.resource()
}

/// The kinds that are only evidence, and that one side has and the other was not given.
pub fn of_evidence(worlds: Both<&World>, pairs: &[Counterparts]) -> Vec<String> {
    let compared: BTreeSet<Kind> = pairs.iter().map(|pair| pair.kind).collect();
    let note = |era: Era| {
        let is_given = |kind: &Kind| {
            worlds.of(era).clusters.iter().any(|cluster| {
                cluster.coverage(*kind, Scope::Everywhere) != Coverage::NotGiven
                    || !cluster.stored(*kind).is_empty()
            })
        };
        let others = worlds.of(era.other()).stored_objects();
        let mut kinds: BTreeSet<Kind> = others.map(|object| object.kind).collect();
        kinds.retain(|kind| !compared.contains(kind) && !is_given(kind));
        (!kinds.is_empty()).then(|| {
            let kinds = some_of(kinds.into_iter().map(in_words), usize::MAX);
            format!("only {} has {kinds}", era.other().name())
        })
    };
    Era::BOTH.into_iter().filter_map(note).collect()
}

/// The clusters with no partner. One whose objects found theirs in other clusters needs no note.
pub fn of_unpaired_clusters(pairing: &Pairing, pairs: &[Counterparts]) -> Vec<String> {
    let note = |era: Era| {
        let paired = pairs.iter().filter_map(Counterparts::both);
        let joined: BTreeSet<&str> = paired.map(|both| &**both.of(era).cluster()).collect();
        let is_left_out =
            |own: &&&Cluster| !joined.contains(&*own.name) && own.stored_objects().next().is_some();
        let clusters = pairing.unpaired.of(era).iter().filter(is_left_out);
        let names = some_of(clusters.map(|own| &*own.name), 10);
        (!names.is_empty()).then(|| {
            format!(
                "no cluster of {} pairs with {names} of {}, so nothing there is compared. \
                 To pair two clusters, give them one label: LABEL=PATH",
                era.other().name(),
                era.name()
            )
        })
    };
    Era::BOTH.into_iter().filter_map(note).collect()
}

pub fn of_hidden_values(compared: &Compared) -> Option<String> {
    let titles = compared.partial.iter().map(|object| object.title());
    (!compared.partial.is_empty()).then(|| {
        format!(
            "the values that a side masks or leaves out are not compared, in {}",
            some_of(titles, MOST_NAMED)
        )
    })
}

pub fn of_missing_managers(compared: &Compared) -> Option<String> {
    let mut unmanaged = compared.changes.iter().filter(|change| {
        !change.differences.is_empty()
            && !change.object.kind.info().is_external
            && change.object.history.managed_fields().is_null()
    });
    let is_lost = unmanaged.next()?.object.history == History::Lost;
    Some(format!(
        "NEW has no managedFields for {}{}, so who made the edits is not known. Export with \
         `kubectl get --show-managed-fields`, or run `kubectl drift collect`",
        count(unmanaged.count() + 1, "changed object"),
        if is_lost {
            " (a dump of format 1 drops them)"
        } else {
            ""
        }
    ))
}
