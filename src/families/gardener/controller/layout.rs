//! Azure: which zone keeps the subnet that a shoot had before it got one subnet for each zone.

use super::azure_state::{Record, carried_zone, is_old_subnet, old_subnet_range, zone_of_subnet};
use super::zones::{Zones, declared_zones, declares_zones, no_record, saved_state};
use crate::families::gardener::kinds::{
    INFRASTRUCTURE, azure_config, azure_state, azure_zone, infrastructure,
};
use crate::families::gardener::shoot::Shoot;
use crate::model::{Assume, Fault, Known, View, known};
use serde_json::Value;

/// What one Infrastructure or ShootState says of the subnets.
pub struct Layout<'w> {
    pub has_record: bool,
    /// With the zones unknown: whether the state proves that there are some.
    pub has_zones: Known<bool>,
    pub has_old_subnet: Known<bool>,
    /// The zones that have a subnet of their own.
    own: Vec<&'w str>,
    /// The other zones, unless the zones are unknown.
    free: Known<Option<Vec<&'w str>>>,
    /// Those that the old subnet may belong to. Empty if the zones are unknown, with no hint.
    candidates: Known<Vec<&'w str>>,
}

/// What each of its Infrastructures and its ShootState says, under the declared zones.
pub fn layouts<'w>(shoot: &Shoot<'w>) -> Vec<Known<Layout<'w>>> {
    let (objects, hidden) = shoot.on_seeds(INFRASTRUCTURE).split();
    let holders = objects.into_iter().map(Some).chain([None]);
    let layouts = holders.map(|object| Layout::of(shoot, object, declared_zones(shoot)?));
    layouts.chain(hidden.map(Err)).collect()
}

/// Fails for a shoot with zones whose subnets nothing records.
pub fn require_record(shoot: &Shoot) -> Known<()> {
    let recorded = layouts(shoot)
        .into_iter()
        .map(|layout| Ok(layout?.has_record));
    if known::all([declares_zones(shoot), known::not(known::any(recorded))])? {
        return Err(no_record(shoot));
    }
    Ok(())
}

/// Where a layout is read from, each in the order in which they count.
struct Sources<'w> {
    states: Vec<Known<View<'w>>>,
    infrastructures: Vec<Known<View<'w>>>,
}

impl<'w> Sources<'w> {
    fn of(shoot: &Shoot<'w>, object: Option<View<'w>>) -> Sources<'w> {
        let own = object.and_then(|object| object.get(infrastructure::STATE).transpose());
        let (others, hidden) = shoot.on_seeds(INFRASTRUCTURE).split();
        let infrastructures = object.into_iter().chain(others).map(Ok);
        Sources {
            states: own
                .into_iter()
                .chain(saved_state(shoot).transpose())
                .collect(),
            infrastructures: infrastructures.chain(hidden.map(Err)).collect(),
        }
    }

    fn in_states<T>(&self, read: impl Fn(View<'w>) -> Known<Option<T>>) -> Known<Option<T>> {
        known::first(&self.states, |state| read(state.clone()?))
    }

    /// The zone whose `cidr` is the old subnet's.
    fn zone_by_range(&self, zones: &[View<'w>]) -> Known<Option<&'w str>> {
        if zones.is_empty() {
            return Ok(None);
        }
        let configured = || {
            known::first(&self.infrastructures, |object| {
                match object.clone()?.get(infrastructure::CONFIG)? {
                    Some(config) => Ok(config.get(azure_config::SINGLE_RANGE)?.map(str::to_owned)),
                    None => Ok(None),
                }
            })
        };
        let recorded = self.in_states(old_subnet_range).transpose();
        let Some(range) = recorded.or_else(|| configured().transpose()).transpose()? else {
            return Ok(None);
        };
        let zone = known::find(zones, |zone| zone.is(azure_zone::RANGE, &range))?;
        zone.map_or(Ok(None), |zone| zone.get(azure_zone::NAME))
    }

    /// What points to the old subnet's zone, the most reliable first.
    fn hints(&self, record: &Record<'w>, zones: &[View<'w>]) -> [Known<Option<&'w str>>; 4] {
        [
            record.migrated.clone(),
            self.zone_by_range(zones),
            self.in_states(carried_zone),
            known::first(&self.infrastructures, |object| {
                object.clone()?.get(infrastructure::ZONE)
            }),
        ]
    }

    fn prove_zones(&self) -> Known<bool> {
        let layouts = self.states.iter();
        let layouts = layouts.map(|state| state.clone()?.is(azure_state::LAYOUT, "MultipleSubnet"));
        known::any(layouts.chain([self.in_states(carried_zone).map(|zone| zone.is_some())]))
    }
}

impl<'w> Layout<'w> {
    /// Of an Infrastructure or, with none, of the ShootState.
    pub fn of(shoot: &Shoot<'w>, object: Option<View<'w>>, zones: Zones<'w>) -> Known<Layout<'w>> {
        let sources = Sources::of(shoot, object);
        let status = known::first(object, |object| {
            Record::of_subnets(&object.each(infrastructure::SUBNETS)?)
        })?;
        let record = match status {
            Some(record) => Some(record),
            None => sources.in_states(Record::of_state)?,
        };
        let names = record.as_ref().map_or(&[][..], |record| &record.names);
        let own: Vec<&str> = names.iter().copied().filter_map(zone_of_subnet).collect();
        let free = zones
            .as_deref()
            .map(|zones| zones_without(zones, &own))
            .transpose();
        let has_room = free
            .clone()
            .map(|free| free.is_none_or(|free| !free.is_empty()));
        let mut layout = Layout {
            has_record: record.is_some(),
            has_zones: match &zones {
                Some(zones) => Ok(!zones.is_empty()),
                None => known::any([Ok(!own.is_empty()), sources.prove_zones()]),
            },
            has_old_subnet: known::all([Ok(names.iter().copied().any(is_old_subnet)), has_room]),
            own,
            free,
            candidates: Ok(Vec::new()),
        };
        if let Some(record) = &record {
            layout.candidates = layout.narrow(sources.hints(record, &zones.unwrap_or_default()));
        }
        Ok(layout)
    }

    fn narrow(&self, hints: [Known<Option<&'w str>>; 4]) -> Known<Vec<&'w str>> {
        if !self.has_old_subnet.clone()? {
            return Ok(Vec::new());
        }
        let free = self.free.clone()?.unwrap_or_default();
        if free.len() == 1 {
            return Ok(free);
        }
        for hint in hints {
            if let Some(zone) = hint?
                && self.is_free(zone)?
            {
                return Ok(vec![zone]);
            }
        }
        Ok(free)
    }

    fn is_free(&self, zone: &str) -> Known<bool> {
        let free = self.free.clone()?;
        Ok(free.map_or(!self.own.contains(&zone), |free| free.contains(&zone)))
    }

    /// Whether an annotation with this zone gets a subnet deleted that is in use.
    pub fn is_bad(&self, zone: &str) -> Known<bool> {
        let candidates = self.candidates.clone();
        let is_passed_over = candidates.map(|zones| !zones.is_empty() && !zones.contains(&zone));
        let is_another = known::any([known::not(self.is_free(zone)), is_passed_over]);
        let misses_old = known::all([self.has_old_subnet.clone(), is_another]);
        known::any([Ok(self.own.contains(&zone)), misses_old])
    }

    /// What the annotation has to be, if the input settles that.
    pub fn answer(&self) -> Option<Answer<'w>> {
        let (Ok(has_old_subnet), Ok(candidates)) = (&self.has_old_subnet, &self.candidates) else {
            return None;
        };
        match candidates[..] {
            [zone] => Some(Answer::Zone(zone)),
            _ => (!has_old_subnet).then_some(Answer::NoOldSubnet),
        }
    }

    /// The same for a report, which names the candidates if there are several.
    pub fn expected(&self) -> Value {
        self.answer()
            .map_or_else(|| self.choice().into(), |answer| answer.zone().into())
    }

    fn choice(&self) -> String {
        let candidates = self
            .candidates
            .clone()
            .or_assume(Vec::new(), "they are only named");
        if candidates.is_empty() {
            return "the old subnet's zone".to_owned();
        }
        format!("one of {}", candidates.join(", "))
    }

    /// Says how to settle the zone, if no patch can.
    pub fn advise(&self, fault: Fault) -> Fault {
        if self.answer().is_some() {
            return fault;
        }
        fault.remedy(format!(
            "The value must be {}, but the input does not settle it, so no patch is offered. In \
             Azure, look up the range of the subnet whose name ends in -nodes, and set the zone \
             that has this range as its cidr.",
            self.choice()
        ))
    }
}

/// The one right value of the annotation.
#[derive(Clone, Copy)]
pub enum Answer<'w> {
    Zone(&'w str),
    /// It must be absent.
    NoOldSubnet,
}

impl<'w> Answer<'w> {
    pub fn zone(self) -> Option<&'w str> {
        match self {
            Answer::Zone(zone) => Some(zone),
            Answer::NoOldSubnet => None,
        }
    }
}

fn zones_without<'w>(zones: &[View<'w>], own: &[&str]) -> Known<Vec<&'w str>> {
    let names = zones.iter().map(|zone| zone.require(azure_zone::NAME));
    let mut names = names.collect::<Known<Vec<&str>>>()?;
    names.retain(|name| !own.contains(name));
    Ok(names)
}
