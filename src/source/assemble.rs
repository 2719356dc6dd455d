//! From what each source gave to the clusters of a world.

use super::content::Content;
use super::{azure, copies};
use crate::model::{
    Cluster, Coverage, Fragment, Kind, Listing, Obj, Problem, Scope, Source, World,
};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

/// What one source says of one cluster. Inputs of one name become one cluster.
pub struct ClusterInput {
    pub cluster: Cluster,
    pub(super) content: Content,
    /// What it means for a kind that this source holds some of it.
    pub(super) coverage: Coverage,
    /// Its name was chosen for it, so another input of that name is another cluster.
    pub stands_alone: bool,
    pub(super) input_files: Vec<PathBuf>,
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
            input_files: Vec::new(),
        }
    }

    pub(super) fn collected_at(mut self, time: Option<jiff::Timestamp>) -> ClusterInput {
        for source in &mut self.cluster.sources {
            source.collected = time;
        }
        self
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
        own.fragments.extend(theirs.fragments);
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

pub fn assemble(inputs: Vec<ClusterInput>) -> World {
    let mut world = World::default();
    let shared = inputs.iter().filter(|input| !input.stands_alone);
    let mut taken: BTreeSet<Arc<str>> = shared.map(|input| input.cluster.name.clone()).collect();
    let mut positions: BTreeMap<Arc<str>, usize> = BTreeMap::new();
    let mut merged: Vec<ClusterInput> = Vec::new();
    for mut input in inputs {
        world.input_files.append(&mut input.input_files);
        input.record_listings();
        if input.stands_alone {
            input.cluster.name = take_name(&input.cluster.name, &mut taken);
        }
        let position = positions.entry(input.cluster.name.clone());
        let position = *position.or_insert(merged.len());
        match merged.get_mut(position) {
            Some(other) => other.merge(input),
            None => merged.push(input),
        }
    }
    let records = merged
        .iter_mut()
        .flat_map(|input| input.content.azure.drain(..));
    let records = azure::without_copies(records, &mut world.problems);
    world.add_external(records);
    merged.into_iter().for_each(|input| add(&mut world, input));
    world.problems.dedup();
    world
}

/// The name itself, or else the first of `name#2`, `name#3`, … that is free.
fn take_name(wanted: &Arc<str>, taken: &mut BTreeSet<Arc<str>>) -> Arc<str> {
    let (mut name, mut number) = (wanted.clone(), 1);
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{wanted}#{number}").into();
    }
    name
}

/// A saved refusal hides its kind, unless the cluster's input has that kind from elsewhere.
fn weigh_refusals(cluster: &Cluster, content: &mut Content) {
    for refusal in std::mem::take(&mut content.refusals) {
        let problem = |why: String| Problem::in_file(&refusal.file, Some(refusal.line), why);
        let Some(kind) = refusal.kind else {
            let why = "this is the API server's refusal of the user, and no export. Log in, and get the objects again";
            content.problems.push(problem(why.to_owned()));
            continue;
        };
        if cluster.covers(kind, Scope::Everywhere).is_err() {
            let why = format!(
                "the API server refused to show {}, so the export lacks them. Get them as a user who may list them",
                kind.resource()
            );
            content.damage(problem(why).hiding([kind]));
        }
    }
}

/// One note for each file and kind.
fn note_fragments(fragments: &mut Vec<Fragment>, notes: &mut Vec<String>) {
    fragments.sort();
    fragments.dedup_by(|next, kept| (next.kind, &next.file) == (kept.kind, &kept.file));
    let mut told = BTreeSet::new();
    for fragment in fragments {
        let note = format!("{}. {}", fragment.what(), fragment.how());
        // Kinds of several groups share a name.
        if told.insert(note.clone()) {
            notes.push(note);
        }
    }
}

fn add(world: &mut World, input: ClusterInput) {
    let (mut cluster, mut content) = (input.cluster, input.content);
    weigh_refusals(&cluster, &mut content);
    cluster.fragments.append(&mut content.fragments);
    note_fragments(&mut cluster.fragments, &mut content.notes);
    copies::deduplicate(&mut content);
    for kind in &content.damaged {
        cluster
            .listings
            .insert(*kind, Listing::of(Coverage::Unreadable));
    }
    for object in content.objects {
        cluster.put_shared(object);
    }
    for mut problem in content.problems {
        problem.cluster = Some(cluster.name.to_string());
        world.problems.push(problem);
    }
    world.notes.extend(content.notes);
    world.clusters.push(cluster);
}

/// Adds what a later request found to a cluster that is already assembled.
pub(super) fn extend(
    world: &mut World,
    cluster: &str,
    kind: Kind,
    namespace: &str,
    objects: Vec<Obj>,
) {
    let Some(cluster) = world.cluster_mut(cluster) else {
        return;
    };
    cluster.forget(kind, |object| {
        object.namespace == namespace && object.origin.is_live()
    });
    let listing = cluster.listings.entry(kind).or_default();
    listing.listed.insert(namespace.to_owned());
    for object in objects {
        cluster.put_shared(object);
    }
}
