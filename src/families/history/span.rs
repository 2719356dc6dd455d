//! What a family is given for `diff`, and what it gives back.

use super::counterparts::Counterparts;
use super::turnover::Turnover;
use crate::compare::changes::Changes;
use crate::model::{Both, Cluster, Era, World};

/// Two worlds, and which of their clusters are the same.
#[derive(Clone, Copy)]
pub struct Span<'w> {
    pub worlds: Both<&'w World>,
    pub clusters: &'w [Both<&'w Cluster>],
    /// What two objects differ in, as the report will have it.
    pub compare: &'w (dyn Fn(&Counterparts) -> Changes + Sync),
}

/// One family's objects and machines, in both worlds.
#[derive(Default)]
pub struct Account<'w> {
    pub objects: Vec<Counterparts<'w>>,
    pub machines: Vec<Turnover>,
}

impl<'w> Span<'w> {
    /// The other world's cluster that pairs with this one of `era`.
    pub fn partner(self, era: Era, cluster: &str) -> Option<&'w Cluster> {
        let mut pairs = self.clusters.iter();
        let pair = pairs.find(|pair| *pair.of(era).name == *cluster)?;
        Some(pair.of(era.other()))
    }
}
