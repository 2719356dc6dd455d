//! Which of a shoot's Machines came or went, and what in the Shoot explains it.

use super::journey::Journey;
use crate::compare::changes::Policy;
use crate::families::gardener::kinds::{MACHINE, MACHINE_DEPLOYMENT, machine, pool, shoot};
use crate::families::gardener::pools::controller::restore::pool_of_deployment;
use crate::families::gardener::pools::history::rolled_by;
use crate::families::history::{Counterparts, Explainer, Shift, Turnover, shifts};
use crate::model::{Era, Known, Missing, Path, View, known, meta};

/// What decides how many nodes a pool has.
const SIZES: [&str; 3] = ["minimum", "maximum", "zones"];

/// A shoot's Machines in two worlds.
pub struct Nodes<'w> {
    pub machines: Vec<Counterparts<'w>>,
    /// Those in which a Machine came or went.
    pub groups: Vec<Group<'w>>,
}

/// The Machines of one MachineDeployment, which is one pool in one zone.
pub struct Group<'w> {
    /// Fails for a Machine that does not say which is its own, and so stands alone.
    pub deployment: Known<&'w str>,
    pub pool: Option<&'w str>,
    pub shifts: Vec<Shift<'w>>,
    /// The Shoot's differences that roll it. With none, it fails if one may be hidden.
    pub because: Known<Vec<Path>>,
}

pub fn deployment_of(object: View<'_>) -> Known<&str> {
    let name = object.label("name")?;
    name.ok_or_else(|| Missing::Absent(object.place(meta::LABELS)))
}

impl<'w> Nodes<'w> {
    pub fn of(journey: &Journey<'w>) -> Nodes<'w> {
        let mut machines = journey.counterparts(MACHINE, &Policy::PLAIN);
        let groups = shifts(&mut machines, machine::PROVIDER_ID, |_, own| {
            deployment_of(own).unwrap_or(own.name())
        });
        let groups = groups.into_values().filter_map(|shifts| {
            let deployment = deployment_of(shifts.first()?.machine());
            let pool = deployment
                .clone()
                .ok()
                .and_then(|name| pool_of(journey, name));
            let because = deployment.clone().and_then(|name| {
                let old = &journey.sides.old.shoot;
                rolled_by(old, journey.shoots()?, pool, name)
            });
            Some(Group {
                deployment,
                pool,
                shifts,
                because,
            })
        });
        Nodes {
            groups: groups.collect(),
            machines,
        }
    }
}

fn pool_of<'w>(journey: &Journey<'w>, deployment: &'w str) -> Option<&'w str> {
    let sides = Era::BOTH.map(|era| journey.sides.of(era));
    let mut objects = sides
        .iter()
        .flat_map(|side| side.objects(MACHINE_DEPLOYMENT));
    let object = objects.find(|object| object.name() == deployment);
    let entries = sides.iter().filter_map(|side| side.shoot.pools().ok());
    let (names, _) = known::partition(entries.flatten().map(|entry| entry.get(pool::NAME)));
    let namespace = &journey.sides.new.shoot.technical_id;
    pool_of_deployment(object, namespace, deployment, names).or_else(|| {
        let rest = deployment
            .strip_prefix(namespace.as_str())?
            .strip_prefix('-')?;
        Some(rest.rsplit_once("-z").map_or(rest, |(pool, _)| pool))
    })
}

impl Group<'_> {
    pub fn turnovers(&self, journey: &Journey) -> Vec<Turnover> {
        let because = self.because.clone().unwrap_or_default();
        let tell = |shift: &Shift| {
            let mut turnover = shift.turnover("node", self.pool);
            turnover.because = because.clone();
            turnover.is_cause_hidden = self.because.is_err();
            if let Ok(shoots) = journey.shoots() {
                let mut paths = because.clone();
                if !shift.is_replacement() {
                    paths.extend(self.sizes(shoots.new));
                }
                turnover.explainer = Some(Explainer::new(shoots.new, paths));
            }
            turnover
        };
        self.shifts.iter().map(tell).collect()
    }

    /// The places of the Shoot whose edit adds nodes to it, or takes some away.
    fn sizes(&self, object: View) -> Vec<Path> {
        let mut paths = vec![object.path_of(shoot::HIBERNATION)];
        match object.entry(shoot::POOLS, pool::NAME, self.pool.unwrap_or_default()) {
            Ok(Some(entry)) => paths.extend(SIZES.map(|key| entry.path().key(key))),
            Ok(None) => paths.push(object.path_of(shoot::POOLS)),
            Err(_) => {}
        }
        paths
    }
}
