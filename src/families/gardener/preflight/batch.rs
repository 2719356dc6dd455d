//! Which shoots a `preflight` judges, where each is to go, and whether the right seeds were given.

use crate::families::Batch;
use crate::families::gardener::garden::present;
use crate::families::gardener::kinds::{CLUSTER, cluster, shoot};
use crate::families::gardener::shoot::Shoot;
use crate::model::printable::some_of;
use crate::model::{Known, Need, Role, World, known};
use std::collections::BTreeSet;

const NO_DESTINATION: Need = Need {
    what: "the destination is unknown",
    how: "Name its Seed with --to.",
};

/// What the clusters that were given in one role say of themselves. A Cluster names the seed that
/// holds it.
struct GivenSeed<'w> {
    is_given: bool,
    /// Empty if it holds no Cluster. Unknown if every name is masked.
    names: Known<BTreeSet<&'w str>>,
}

impl<'w> GivenSeed<'w> {
    fn of(world: &'w World, role: Role) -> GivenSeed<'w> {
        let clusters = || {
            world
                .clusters
                .iter()
                .filter(move |cluster| cluster.role == Some(role))
        };
        let objects = clusters().flat_map(|cluster| present(cluster, CLUSTER));
        let (names, doubts) =
            known::partition(objects.map(|object| object.get(cluster::SEED_NAME)));
        GivenSeed {
            is_given: clusters().next().is_some(),
            names: match doubts.into_iter().next() {
                Some(missing) if names.is_empty() => Err(missing),
                _ => Ok(names.into_iter().collect()),
            },
        }
    }
}

/// The command line's shoots and seeds, against the input.
pub struct Route<'w> {
    batch: &'w Batch,
    source: GivenSeed<'w>,
    destination: GivenSeed<'w>,
}

/// Whether an argument of `--shoot` means this one.
pub fn names(wanted: &str, shoot: &Shoot) -> bool {
    wanted == shoot.name || wanted.split_once('/') == Some((&shoot.namespace, &shoot.name))
}

impl<'w> Route<'w> {
    pub fn of(world: &'w World, batch: &'w Batch) -> Route<'w> {
        Route {
            batch,
            source: GivenSeed::of(world, Role::SourceSeed),
            destination: GivenSeed::of(world, Role::DestinationSeed),
        }
    }

    /// The destination that the command line gives, for shoots that are not yet under way.
    fn target(&self) -> Known<Option<&str>> {
        if let Some(to) = &self.batch.to {
            return Ok(Some(to));
        }
        Ok(self.destination.names.clone()?.first().copied())
    }

    /// The shoot, with the seed that it is to move to.
    pub fn direct<'s>(&self, shoot: Shoot<'s>) -> Shoot<'s> {
        Shoot {
            destination: Some(self.destination_of(&shoot)),
            ..shoot
        }
    }

    fn destination_of(&self, shoot: &Shoot) -> Known<String> {
        if self.batch.to.is_none() && shoot.is_moving()? {
            return shoot
                .object()?
                .require(shoot::BOUND_SEED)
                .map(str::to_owned);
        }
        let target = self.target()?.map(str::to_owned);
        target.ok_or_else(|| NO_DESTINATION.missing())
    }

    /// Whether the shoot is one of those to judge.
    pub fn includes(&self, shoot: &Shoot) -> Known<bool> {
        if !self.batch.shoots.is_empty() {
            return Ok(self.batch.shoots.iter().any(|wanted| names(wanted, shoot)));
        }
        if shoot
            .clusters()
            .any(|(seed, _)| seed.role == Some(Role::SourceSeed))
        {
            return Ok(true);
        }
        let Some(object) = shoot.given.clone()? else {
            return Ok(false);
        };
        let current = object.get(shoot::CURRENT_SEED);
        if !self.source.is_given {
            let is_there = self.target().and_then(|target| match target {
                Some(target) => Ok(current?.or(object.get(shoot::BOUND_SEED)?) == Some(target)),
                None => Ok(false),
            });
            return known::any([known::not(is_there), shoot.is_moving()]);
        }
        let is_on_source = current.clone().and_then(|current| match current {
            Some(current) => Ok(self.source.names.clone()?.contains(current)),
            None => Ok(false),
        });
        // Once migrate has ended, nothing tells where a shoot came from.
        let is_on_target = self.target().and_then(|target| match target {
            Some(target) => Ok(current? == Some(target)),
            None => Ok(true),
        });
        known::any([
            is_on_source,
            known::all([shoot.is_restoring(), is_on_target]),
        ])
    }

    /// What is wrong with the seeds that were given, if their Clusters contradict `--to`.
    pub fn mistake(&self) -> Known<Option<String>> {
        let Some(to) = self.batch.to.as_deref() else {
            return Ok(None);
        };
        let other = self.destination.names.clone().map(|names| {
            let is_other = !names.is_empty() && !names.contains(to);
            is_other.then(|| {
                format!(
                    "--destination-seed holds the Clusters of {}",
                    some_of(names, 3)
                )
            })
        });
        let is_swapped = self
            .source
            .names
            .clone()
            .map(|names| names == BTreeSet::from([to]));
        match (is_swapped, other) {
            (Ok(true), Ok(Some(other))) => Ok(Some(format!(
                "the seeds look swapped: --to is {to}, but --source-seed holds the Clusters of \
                 {to}, and {other}"
            ))),
            (Ok(true), _) => Ok(Some(format!(
                "the seeds look swapped: --to is {to}, but --source-seed holds the Clusters of {to}"
            ))),
            (_, Ok(Some(other))) => Ok(Some(format!(
                "the wrong seed was given: --to is {to}, but {other}"
            ))),
            (Err(missing), _) | (_, Err(missing)) => Err(missing),
            (Ok(false), Ok(None)) => Ok(None),
        }
    }
}
