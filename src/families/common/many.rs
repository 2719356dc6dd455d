//! Asks one question of each of thousands of objects, on all cores.

use crate::model::View;
use rayon::prelude::*;

/// Fewer are done sooner than another thread wakes.
const SHARE: usize = 1024;
/// So many objects fit the processor's nearest cache.
const FETCHED_TOGETHER: usize = 16;

/// The answers that there are, in the order of the objects.
pub fn filter_map<'w, A: Send>(
    objects: &[View<'w>],
    ask: impl Fn(View<'w>) -> Option<A> + Sync,
) -> Vec<A> {
    let answers = in_shares(objects, |share| Vec::from_iter(share.filter_map(&ask)));
    answers.into_iter().flatten().collect()
}

/// For work that gains from seeing many objects in a row. The answers are in their order.
pub fn in_shares<'w, A: Send>(
    objects: &[View<'w>],
    ask: impl Fn(&mut dyn Iterator<Item = View<'w>>) -> A + Sync,
) -> Vec<A> {
    let shares = objects.par_chunks(SHARE);
    shares.map(|share| ask(&mut fetched(share))).collect()
}

/// The last answer, and all that it rests on. By name, the Machines of a set follow one another,
/// and they are labelled and owned alike.
pub struct Latest<G, A>(Option<(G, A)>);

impl<G: PartialEq, A> Latest<G, A> {
    pub fn new() -> Latest<G, A> {
        Latest(None)
    }

    pub fn answer(&mut self, grounds: G, ask: impl FnOnce() -> A) -> &A {
        self.0.take_if(|(earlier, _)| *earlier != grounds);
        &self.0.get_or_insert_with(|| (grounds, ask())).1
    }
}

/// A read that starts in main memory waits at every step, which doubles the time of a pass.
fn fetched<'w>(objects: &[View<'w>]) -> impl Iterator<Item = View<'w>> {
    objects.chunks(FETCHED_TOGETHER).flat_map(|group| {
        group.iter().for_each(|object| object.prefetch());
        group.iter().copied()
    })
}
