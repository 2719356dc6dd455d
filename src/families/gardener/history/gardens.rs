//! The objects that belong to no one shoot: a garden's, and a seed's provider extensions.

use super::policies::IN_GARDENS;
use crate::compare::changes::Policy;
use crate::families::common::kubernetes::DEPLOYMENT;
use crate::families::gardener::garden::present;
use crate::families::gardener::kinds::{CLUSTER, INTAKES, SHOOT, cluster};
use crate::families::gardener::redact::EXTENSION_PREFIX;
use crate::families::history::{Counterparts, Span, shows_absence};
use crate::model::{Both, Cluster, Coverage, Era, Kind, Known, Missing, Need, Scope, View};
use std::collections::BTreeSet;

const NOT_ASKED_FOR: Need = Need {
    what: "a live seed is asked only for the extensions of the modelled providers",
    how: "Compare the others by hand.",
};

/// For each garden, the clusters that may hold its objects.
pub struct Gardens<'w>(Vec<Both<Vec<&'w Cluster>>>);

impl<'w> Gardens<'w> {
    /// One garden may be spread over the input. Several are told apart as clusters are.
    pub fn of(span: Span<'w>) -> Gardens<'w> {
        let all = span.worlds.map(|world| Vec::from_iter(&world.clusters));
        let are_several = |clusters: &[&Cluster]| {
            let with_shoots = clusters
                .iter()
                .filter(|own| !present(own, SHOOT).is_empty());
            with_shoots.count() > 1
        };
        if !are_several(&all.old) && !are_several(&all.new) {
            return Gardens(vec![all]);
        }
        let pairs = span.clusters.iter();
        Gardens(pairs.map(|pair| pair.map(|own| vec![own])).collect())
    }

    /// Fails unless the garden of this object, which only the other era has, shows that it lacks it.
    pub fn show_absence(&self, era: Era, object: View) -> Known<()> {
        let holds = |garden: &&Both<Vec<&Cluster>>| {
            let mut clusters = garden.of(era.other()).iter();
            clusters.any(|own| own.name == *object.cluster())
        };
        let clusters = self.0.iter().find(holds).map(|garden| garden.of(era));
        let (kind, namespace) = (object.kind(), object.namespace());
        let mut answer = Err(not_given(kind, object));
        for own in clusters.into_iter().flatten() {
            own.is_readable(kind, Scope::In(namespace))?;
            answer = answer.or_else(|_| shows_absence(own, kind, namespace));
        }
        answer
    }

    /// All but the Shoots.
    pub fn counterparts(&self) -> Vec<Counterparts<'w>> {
        let mut all = Vec::new();
        for garden in &self.0 {
            for (kind, policy) in IN_GARDENS {
                let views = garden.as_ref().map(|clusters| each_once(clusters, kind));
                let is_absent = |era, object| self.show_absence(era, object);
                all.extend(Counterparts::of(kind, policy, views, is_absent));
            }
        }
        all
    }
}

pub fn not_given(kind: Kind, other: View) -> Missing {
    Missing::Kind {
        kind,
        cluster: other.cluster().clone(),
        namespace: None,
        coverage: Coverage::NotGiven,
    }
}

fn each_once<'w>(clusters: &[&'w Cluster], kind: Kind) -> Vec<View<'w>> {
    let mut seen = BTreeSet::new();
    let mut views = Vec::new();
    for own in clusters {
        for view in present(own, kind) {
            if own.in_scope(view.namespace()) && seen.insert((view.namespace(), view.name())) {
                views.push(view);
            }
        }
    }
    views
}

/// The two seeds of a move pair as clusters, but each has extensions of its own.
pub fn extensions(clusters: Both<&Cluster>) -> Vec<Counterparts<'_>> {
    let seeds = clusters.map(|own| {
        let objects = present(own, CLUSTER).into_iter();
        let names = objects.filter_map(|object| object.get(cluster::SEED_NAME).ok()?);
        names.collect::<BTreeSet<&str>>()
    });
    if seeds.old != seeds.new {
        return Vec::new();
    }
    let mut pairs = Counterparts::in_cluster(clusters, DEPLOYMENT, &Policy::PLAIN, |_, object| {
        let selector = format!("metadata.name={}", object.name());
        let mut lists = INTAKES.iter().flat_map(|intake| intake.lists);
        if lists.any(|list| list.fields == Some(&selector)) {
            return Ok(());
        }
        Err(NOT_ASKED_FOR.missing())
    });
    pairs.retain(|pair| {
        pair.latest()
            .is_some_and(|object| object.name().starts_with(EXTENSION_PREFIX))
    });
    pairs
}
