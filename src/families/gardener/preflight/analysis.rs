//! A planned move: the shoot, its two seeds, and the room left on the destination.

use crate::families::gardener::{self, Embedded, Phase, Shoot};
use crate::families::legacy::model::{Finding, Json, Kind, Role, Severity, World};
use crate::families::legacy::{Decided, Missing, Outcome};
use std::collections::BTreeMap;

use crate::families::Batch;

impl Batch {
    pub fn names(wanted: &str, shoot: &Shoot) -> bool {
        wanted == shoot.name || wanted == shoot.title()
    }

    /// The shoots to judge, in order, and the slots that all shoots take now.
    pub fn select<'w>(&self, world: &'w World) -> (Vec<Shoot<'w>>, Slots) {
        let mut shoots = gardener::analyse(world);
        let mut slots = Slots::default();
        shoots
            .iter()
            .flat_map(seeds_of)
            .for_each(|seed| *slots.0.entry(seed.to_owned()).or_default() += 1);

        let with_role = |role| {
            world
                .clusters
                .iter()
                .filter(move |cluster| cluster.role == Some(role))
        };
        let mut hosted = with_role(Role::DestinationSeed)
            .flat_map(|cluster| cluster.stored(crate::families::legacy::kinds::GARDENER_CLUSTER));
        let hosting = hosted.find_map(|object| object.word("spec.seed.metadata.name"));
        let has_source = with_role(Role::SourceSeed).next().is_some();
        shoots.retain_mut(|shoot| {
            let under_way = shoot
                .destination
                .take()
                .filter(|_| shoot.phase() != Some(Phase::Idle));
            shoot.destination = self.to.clone().or(under_way).or(hosting.map(str::to_owned));
            shoot.preflight = true;
            let has_arrived = shoot.phase() == Some(Phase::Idle)
                && seeds_of(shoot)
                    .iter()
                    .any(|seed| Some(*seed) == shoot.destination.as_deref());
            match () {
                () if !self.shoots.is_empty() => {
                    self.shoots.iter().any(|wanted| Batch::names(wanted, shoot))
                }
                () if has_source => shoot
                    .clusters()
                    .any(|(cluster, _)| cluster.role == Some(Role::SourceSeed)),
                () => shoot.shoot.is_some() && !has_arrived,
            }
        });
        (shoots, slots)
    }
}

fn seeds_of<'w>(shoot: &Shoot<'w>) -> Vec<&'w str> {
    let mut seeds: Vec<&str> = ["spec.seedName", "status.seedName"]
        .iter()
        .filter_map(|path| shoot.shoot?.value.word(path))
        .collect();
    seeds.dedup();
    seeds
}

/// How many shoots each seed has, those that this run has cleared included.
#[derive(Default)]
pub struct Slots(BTreeMap<String, usize>);

impl Slots {
    fn needs_one<'s>(shoot: &'s Shoot) -> Option<&'s str> {
        shoot
            .destination
            .as_deref()
            .filter(|destination| !seeds_of(shoot).contains(destination))
    }

    pub fn reserve(&mut self, shoot: &Shoot) {
        if let Some(destination) = Slots::needs_one(shoot) {
            *self.0.entry(destination.to_owned()).or_default() += 1;
        }
    }

    pub fn plan<'s, 'w>(&self, shoot: &'s Shoot<'w>) -> Move<'s, 'w> {
        let taken = shoot
            .destination
            .as_ref()
            .and_then(|seed| self.0.get(seed))
            .copied()
            .unwrap_or_default();
        Move {
            shoot,
            others_on_destination: taken
                .saturating_sub(usize::from(Slots::needs_one(shoot).is_none())),
        }
    }
}

pub struct Move<'s, 'w> {
    pub shoot: &'s Shoot<'w>,
    pub others_on_destination: usize,
}

impl<'w> Move<'_, 'w> {
    pub fn object(&self) -> Result<Embedded<'w>, Missing> {
        self.shoot
            .shoot
            .ok_or_else(|| "the Shoot is not in the input (give --garden)".into())
    }

    pub fn destination_name(&self) -> Result<&str, Missing> {
        self.shoot
            .destination
            .as_deref()
            .ok_or_else(|| "the destination is unknown (give --to SEED)".into())
    }

    pub fn destination(&self) -> Result<Embedded<'w>, Missing> {
        self.seed(self.destination_name()?)
    }

    pub fn source(&self) -> Result<Embedded<'w>, Missing> {
        self.seed(
            self.object()?
                .value
                .word("status.seedName")
                .ok_or("the Shoot is on no seed")?,
        )
    }

    fn seed(&self, name: &str) -> Result<Embedded<'w>, Missing> {
        self.shoot.seed(name).ok_or_else(|| {
            format!("the Seed {name} is not in the input (give --garden, with its Seeds)").into()
        })
    }

    /// Runs a check that has no meaning once the source has let go of the shoot.
    pub fn before_restore(
        &self,
        outcome: &mut Outcome,
        check: fn(&Move, &mut Outcome) -> Decided,
    ) -> Decided {
        if self.shoot.is_restoring() {
            outcome.not_applicable()
        } else {
            check(self, outcome)
        }
    }

    /// A finding on the Shoot, with the Seed that it is about.
    pub fn finding(
        &self,
        severity: Severity,
        seed: Option<Embedded>,
        summary: impl Into<String>,
    ) -> Result<Finding, Missing> {
        Ok(Finding::new(severity, self.object()?.holder, summary)
            .related(seed.map(|seed| seed.holder)))
    }

    /// Reports each fault that holds as an error about the destination.
    pub fn report_faults<S: Into<String>>(
        &self,
        faults: impl IntoIterator<Item = (bool, S)>,
        outcome: &mut Outcome,
    ) -> Decided {
        for (_, summary) in faults.into_iter().filter(|fault| fault.0) {
            outcome.report(self.finding(Severity::Error, self.destination().ok(), summary)?);
        }
        Ok(())
    }
}
