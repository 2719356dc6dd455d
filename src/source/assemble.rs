//! From what each source gave to the clusters of a world.

use super::content::Content;
use super::copies;
use crate::model::{Cluster, Coverage, Kind, Listing, Source, World};
use std::collections::BTreeMap;

/// What one source says of one cluster. Drafts of one name become one cluster.
pub struct ClusterInput {
    pub cluster: Cluster,
    pub(super) content: Content,
    /// What it means for a kind that this source holds some of it.
    pub(super) coverage: Coverage,
    /// Its name was chosen for it, so another draft of that name is another cluster.
    pub stands_alone: bool,
}

impl ClusterInput {
    pub(super) fn new(name: &str, source: Source, content: Content) -> ClusterInput {
        let mut cluster = Cluster::named(name);
        cluster.sources.push(Source {
            bytes: content.bytes,
            ..source
        });
        ClusterInput {
            cluster,
            content,
            coverage: Coverage::Listed,
            stands_alone: false,
        }
    }

    /// Gives a coverage to each kind of which the source holds an object or a list, unless it has one.
    fn record_listings(&mut self) {
        let mut held: BTreeMap<Kind, Listing> = BTreeMap::new();
        for kind in &self.content.listed {
            held.insert(*kind, Listing::of(self.coverage));
        }
        for object in &self.content.objects {
            let listing = held
                .entry(object.kind)
                .or_insert_with(|| Listing::of(self.coverage));
            if self.coverage == Coverage::Implied && !listing.implied.contains(&object.namespace) {
                listing.implied.insert(object.namespace.clone());
            }
        }
        for (kind, mut listing) in held {
            listing.came_as_list = self.content.in_lists.contains(&kind);
            self.cluster.listings.entry(kind).or_insert(listing);
        }
    }

    fn merge(&mut self, other: ClusterInput) {
        let (own, theirs) = (&mut self.cluster, other.cluster);
        for (kind, listing) in theirs.listings {
            own.listings.entry(kind).or_default().merge(listing);
        }
        own.sources.extend(theirs.sources);
        own.answered |= theirs.answered;
        own.has_scope = own.has_scope.or(theirs.has_scope);
        own.role = own.role.or(theirs.role);
        own.context = own.context.take().or(theirs.context);
        own.scope = own.scope.take().or(theirs.scope);
        own.install = own.install.take().or(theirs.install);
        own.kubernetes_version = own.kubernetes_version.take().or(theirs.kubernetes_version);
        self.content.absorb(other.content);
    }
}

pub fn assemble(drafts: Vec<ClusterInput>) -> World {
    let shared: Vec<_> = drafts
        .iter()
        .filter(|draft| !draft.stands_alone)
        .map(|draft| draft.cluster.name.clone())
        .collect();
    let mut merged: Vec<ClusterInput> = Vec::new();
    for mut draft in drafts {
        draft.record_listings();
        let wanted = draft.cluster.name.clone();
        let is_taken = |name: &str| {
            shared
                .iter()
                .chain(merged.iter().map(|other| &other.cluster.name))
                .any(|other| &**other == name)
        };
        if draft.stands_alone && is_taken(&wanted) {
            draft.cluster.name = (2..)
                .map(|number| format!("{wanted}#{number}"))
                .find(|name| !is_taken(name))
                .unwrap_or_default()
                .into();
        }
        match merged
            .iter_mut()
            .find(|other| other.cluster.name == draft.cluster.name)
        {
            Some(other) => other.merge(draft),
            None => merged.push(draft),
        }
    }
    let mut world = World::default();
    merged.into_iter().for_each(|draft| add(&mut world, draft));
    world.problems.dedup();
    world
}

fn add(
    world: &mut World,
    ClusterInput {
        mut cluster,
        mut content,
        ..
    }: ClusterInput,
) {
    copies::deduplicate(&mut content);
    for kind in &content.damaged {
        cluster
            .listings
            .insert(*kind, Listing::of(Coverage::Unreadable));
    }
    content
        .objects
        .into_iter()
        .for_each(|object| cluster.put(object));
    for mut problem in content.problems {
        problem.cluster = Some(cluster.name.to_string());
        world.problems.push(problem);
    }
    world.notes.extend(content.notes);
    world.add_external(content.azure);
    world.clusters.push(cluster);
}

/// Adds what a later request found to a cluster that is already assembled.
pub(super) fn extend(
    world: &mut World,
    cluster: &str,
    kind: Kind,
    namespace: &str,
    objects: Vec<crate::model::Object>,
) {
    if let Some(cluster) = world.cluster_mut(cluster) {
        cluster.forget(kind, |object| {
            object.namespace == namespace && object.origin.is_live()
        });
        cluster
            .listings
            .entry(kind)
            .or_default()
            .listed
            .insert(namespace.to_owned());
        objects.into_iter().for_each(|object| cluster.put(object));
    }
}
