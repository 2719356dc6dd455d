//! Takes the operations in turn, each on the result so far.

use super::admission::Admission;
use super::clock::Clock;
use super::draft::Draft;
use super::merge::Target;
use super::operation::Request;
use super::place::{Placed, is_foreign};
use super::result::{Entry, Merged};
use super::schemas::Schemas;
use super::server::Answer;
use super::step::Step;
use super::version::Version;
use crate::model::{Change, Cluster, Effect, Key, Rewritten, World};
use crate::source::is_relevant;
use std::collections::BTreeMap;

/// A world with a change laid over it.
pub struct Laid {
    /// The objects that change have their defaults, so that a default is no edit.
    pub before: World,
    pub after: World,
    /// Sorted by their objects' identity.
    pub changes: Vec<Change>,
    /// In the order of the change.
    pub entries: Vec<Entry>,
    pub doubts: Vec<Effect>,
}

pub fn lay(
    world: World,
    placed: &[Placed],
    mut answers: BTreeMap<usize, Answer>,
    request: &Request,
    schemas: &Schemas,
) -> Laid {
    let mut clock = Clock::after(&world, placed);
    let (mut before, mut after) = (world.clone(), world);
    let (mut drafts, mut positions) = (Vec::new(), BTreeMap::<Key, usize>::new());
    for (index, placed) in placed.iter().enumerate() {
        let Some(cluster) = after.cluster(&placed.object.cluster) else {
            continue;
        };
        let answer = answers.remove(&index);
        let position = *positions.entry(placed.object.key()).or_insert_with(|| {
            drafts.push(begin(&after, cluster, placed, answer.as_ref(), schemas));
            drafts.len() - 1
        });
        let draft = &mut drafts[position];
        let step = Step {
            world: &after,
            cluster,
            operation: placed.operation,
            schema: schemas.of(&placed.object),
            applier: request.applier.as_ref(),
        };
        let said = step.take(draft, answer, &mut clock);
        after.problems.extend(said.problem);
        for note in said.notes {
            if !after.notes.contains(&note) {
                after.notes.push(note);
            }
        }
        if draft.exists && !is_foreign(&placed.object) {
            if draft.existed {
                put(&mut before, &draft.first);
            }
            put(&mut after, &draft.current);
        }
    }
    let mut changes: Vec<Change> = drafts.iter().filter_map(Draft::change).collect();
    changes.sort_by(|a, b| a.after.identity().cmp(&b.after.identity()));
    for cluster in &mut after.clusters {
        let own = changes
            .iter()
            .filter(|one| one.after.cluster == cluster.name);
        let rewritten = own.map(|change| Rewritten {
            as_read: change.before.clone(),
            now: change.after.clone(),
        });
        cluster.rewritten = rewritten.collect();
    }
    Laid {
        before,
        after,
        changes,
        entries: drafts.iter().map(Draft::entry).collect(),
        doubts: drafts.into_iter().flat_map(|draft| draft.doubts).collect(),
    }
}

fn begin(
    world: &World,
    cluster: &Cluster,
    placed: &Placed,
    answer: Option<&Answer>,
    schemas: &Schemas,
) -> Draft {
    let stored = placed.version();
    if matches!(answer, Some(Answer::Taken(_) | Answer::Refused(_))) {
        return Draft::new(stored, placed.exists, Merged::ByServer);
    }
    if !placed.exists {
        return Draft::new(stored, false, Merged::Locally);
    }
    let admission = Admission {
        world,
        cluster,
        target: Target {
            version: &stored,
            exists: true,
            schema: schemas.of(&placed.object),
            applier: None,
        },
    };
    let defaulted = admission.with_defaults(stored.whole.clone());
    let is_same = defaulted.whole == stored.whole;
    Draft::new(
        if is_same { stored } else { defaulted },
        true,
        Merged::Locally,
    )
}

/// A family sees only the objects that it would have read.
fn put(world: &mut World, version: &Version) {
    if is_relevant(version.object.kind, &version.whole) {
        world.put((*version.object).clone());
    }
}
