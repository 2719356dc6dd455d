//! Which clusters of the two sides are the same one.

use super::result::Side;
use crate::audit::POOLED;
use crate::families::FAMILIES;
use crate::model::printable::some_of;
use crate::model::{Both, Cluster, Era, Problem};
use std::collections::BTreeSet;

/// The clusters of both sides.
pub struct Pairing<'w> {
    pub pairs: Vec<Both<&'w Cluster>>,
    pub unpaired: Both<Vec<&'w Cluster>>,
    /// Set if both sides have a cluster left that is known to be another.
    pub mismatch: Option<Problem>,
}

#[derive(Clone, Copy)]
struct Candidate<'w> {
    cluster: &'w Cluster,
    /// What the cluster calls itself.
    own_name: Option<&'w str>,
    is_labelled: bool,
}

impl<'w> Pairing<'w> {
    pub fn of(sides: Both<&'w Side>) -> Pairing<'w> {
        let mut left = sides.map(candidates);
        let mut pairs = Vec::new();
        take_namesakes(&mut left, &mut pairs, |name| name != POOLED);
        pairs.extend(left.take_pairs(|_, own| own.own_name));
        take_namesakes(&mut left, &mut pairs, |_| true);
        // Files that say nothing of any subject, such as Azure's records, are no rival.
        let mut main = left.as_ref().map(|own| own.clone());
        for own in [&mut main.old, &mut main.new] {
            if own.len() > 1 {
                own.retain(|candidate| candidate.cluster.has_subjects());
            }
        }
        if let ([old], [new]) = (&main.old[..], &main.new[..])
            && !are_others(old, new)
        {
            left.old.retain(|own| own.cluster.name != old.cluster.name);
            left.new.retain(|own| own.cluster.name != new.cluster.name);
            let (old, new) = (*old, *new);
            pairs.push(Both { old, new });
        }
        Pairing {
            mismatch: mismatch(&left),
            pairs: pairs
                .iter()
                .map(|pair| pair.map(|own| own.cluster))
                .collect(),
            unpaired: left.map(|own| own.iter().map(|own| own.cluster).collect()),
        }
    }
}

fn candidates(side: &Side) -> Vec<Candidate<'_>> {
    let clusters = side.world.clusters.iter();
    let clusters = clusters.filter(|own| own.answered || !own.listings.is_empty());
    let candidate = |cluster| Candidate {
        cluster,
        own_name: FAMILIES.iter().find_map(|family| family.own_name(cluster)),
        is_labelled: side.labels.iter().any(|label| **label == *cluster.name),
    };
    clusters.map(candidate).collect()
}

fn take_namesakes<'w>(
    left: &mut Both<Vec<Candidate<'w>>>,
    pairs: &mut Vec<Both<Candidate<'w>>>,
    counts: fn(&str) -> bool,
) {
    let name = |own: &Candidate<'w>| Some(&*own.cluster.name).filter(|name| counts(name));
    for pair in left.take_pairs(|_, own| name(own)) {
        // Every installer calls its context `admin`, so only a label settles it.
        if pair.old.is_labelled || pair.new.is_labelled || !are_others(&pair.old, &pair.new) {
            pairs.push(pair);
        } else {
            left.old.push(pair.old);
            left.new.push(pair.new);
        }
    }
}

/// Whether they are known to be two clusters, and nobody asked to compare them all the same.
fn are_others(old: &Candidate, new: &Candidate) -> bool {
    if old.is_labelled && new.is_labelled {
        return false;
    }
    match (old.own_name, new.own_name) {
        (Some(old), Some(new)) => old != new,
        (None, None) => false,
        _ => {
            let (old, new) = (api_groups(old.cluster), api_groups(new.cluster));
            !old.is_empty() && !new.is_empty() && old.is_disjoint(&new)
        }
    }
}

/// Of the subjects' kinds that it lists.
fn api_groups(cluster: &Cluster) -> BTreeSet<&'static str> {
    let kinds = cluster.listings.keys().map(|kind| kind.info());
    let subjects = kinds.filter(|info| info.subject);
    subjects.map(|info| info.group).collect()
}

fn mismatch(left: &Both<Vec<Candidate>>) -> Option<Problem> {
    let is_alone = left.old.len() == 1 && left.new.len() == 1;
    let names = Both::from_fn(|era| {
        let has_other = |own: &&Candidate| {
            left.of(era.other()).iter().any(|other| {
                let are_named = own.own_name.is_some() && other.own_name.is_some();
                (is_alone || are_named) && are_others(own, other)
            })
        };
        let others = left.of(era).iter().filter(has_other);
        some_of(
            others.map(|own| own.own_name.unwrap_or(&own.cluster.name)),
            5,
        )
    });
    if names.old.is_empty() {
        return None;
    }
    Some(Problem::new(format!(
        "{} is {} and {} is {}: these are different clusters, so they are not compared. \
         To compare them all the same, give both one label, as in `diff a=OLD a=NEW`",
        Era::Old.name(),
        names.old,
        Era::New.name(),
        names.new
    )))
}
