//! From what each source gave to the clusters of a world.

use super::content::Content;
use super::copies;
use crate::model::{Cluster, Coverage, Kind, Listing, Source, World};

/// What one source says of one cluster. Drafts of one name become one cluster.
pub struct ClusterInput {
    pub cluster: Cluster,
    pub(super) content: Content,
    /// Why an object's absence from this source proves nothing.
    pub(super) partial: Option<&'static str>,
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
            partial: None,
            stands_alone: false,
        }
    }

    /// A kind is listed if the source holds an object or a list of it.
    fn record_listings(&mut self) {
        let held = self
            .content
            .objects
            .iter()
            .map(|object| object.kind)
            .chain(self.content.listed.iter().copied());
        for kind in held {
            let coverage = || {
                self.partial
                    .map_or(Coverage::Complete, |why| Coverage::Partial(why.into()))
            };
            self.cluster
                .listings
                .entry(kind)
                .or_insert_with(|| Listing {
                    coverage: coverage(),
                    ..Listing::default()
                });
        }
    }

    fn merge(&mut self, other: ClusterInput) {
        let (own, theirs) = (&mut self.cluster, other.cluster);
        for (kind, listing) in theirs.listings {
            let rank = |coverage: &Coverage| match coverage {
                Coverage::NotGiven => 0,
                Coverage::Partial(_) => 1,
                Coverage::Complete => 2,
                Coverage::Unreadable(_) => 3,
            };
            let merged = own.listings.entry(kind).or_default();
            merged.namespaces.extend(listing.namespaces);
            if rank(&listing.coverage) > rank(&merged.coverage) {
                merged.coverage = listing.coverage;
            }
        }
        own.sources.extend(theirs.sources);
        own.answered |= theirs.answered;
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
        let hides = |problem: &&crate::model::Problem| {
            problem.kinds.is_empty() || problem.kinds.contains(kind)
        };
        let file = content
            .problems
            .iter()
            .find(hides)
            .and_then(|problem| problem.file.as_deref());
        let why = format!(
            "{} could not be read whole (see the problems)",
            file.unwrap_or("some input")
        );
        cluster.listings.insert(
            *kind,
            Listing {
                coverage: Coverage::Unreadable(why),
                ..Listing::default()
            },
        );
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
    world.add_azure(content.azure);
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
            object.namespace == namespace && object.origin.live
        });
        cluster
            .listings
            .entry(kind)
            .or_default()
            .namespaces
            .insert(namespace.to_owned());
        objects.into_iter().for_each(|object| cluster.put(object));
    }
}
