//! Asks one question of each of thousands of objects, on all cores.

use rayon::prelude::*;

/// Fewer are done sooner than another thread wakes.
const AT_A_TIME: usize = 512;

/// The answers that there are, in the order of the items.
pub fn filter_map<I: Sync, A: Send>(items: &[I], ask: impl Fn(&I) -> Option<A> + Sync) -> Vec<A> {
    let shares = items.par_iter().with_min_len(AT_A_TIME);
    shares.filter_map(&ask).collect()
}
