//! One master, as it stands.

use super::flaw::UNUSABLE_MACHINE;
use crate::families::common::machine_api::{ZONE_LABEL, machine};
use crate::families::common::provider_spec::{Spec, SpecError};
use crate::model::{Json, Known, Missing, Path, View, known, meta};

const ZONE: &str = "placement.availabilityZone";
const REGION: &str = "placement.region";

/// A Machine that the set selects.
#[derive(Clone)]
pub struct Master<'w> {
    pub view: View<'w>,
    pub read: Known<Result<Spec, SpecError>>,
    /// Before installation every master counts as ready.
    pub is_ready: Known<bool>,
    /// Masked places that need no comparing.
    pub excused: Vec<Path>,
}

/// Orders masters from the oldest to the newest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Age<'w> {
    created: Option<jiff::Timestamp>,
    name: &'w str,
}

impl<'w> Master<'w> {
    pub fn of(view: View<'w>, is_ready: Known<bool>) -> Master<'w> {
        let mut read = Spec::read(view, machine::PROVIDER_SPEC);
        let mut excused = Vec::new();
        // An Insights archive blanks the zone and the region. The label still has the zone, which
        // names the region.
        if let Ok(Ok(spec)) = &mut read {
            if is_blanked(spec, REGION) {
                excused.push(REGION.into());
            }
            if is_blanked(spec, ZONE)
                && let Ok(Some(zone)) = view.label(ZONE_LABEL)
            {
                let path = Path::from(ZONE);
                path.set(&mut spec.written.value, zone);
                spec.written.unknown.retain(|(masked, _)| *masked != path);
                spec.put(path, Ok(zone.into()));
            }
        }
        Master {
            view,
            read,
            is_ready,
            excused,
        }
    }

    /// Its provider spec, if that decodes.
    pub fn spec(&self) -> Known<&Spec> {
        let read = self.read.as_ref().map_err(Missing::clone)?;
        read.as_ref().map_err(|_| Missing::Halted(UNUSABLE_MACHINE))
    }

    pub fn name(&self) -> &'w str {
        self.view.name()
    }

    pub fn is_leaving(&self) -> bool {
        self.view.is_deleting()
    }

    pub fn age(&self) -> Known<Age<'w>> {
        Ok(Age {
            created: self.view.get(meta::CREATED)?,
            name: self.name(),
        })
    }

    pub fn error(&self) -> Known<Option<&'w str>> {
        self.view.get(machine::ERROR_MESSAGE)
    }

    pub fn is_or_will_be_ready(&self) -> Known<bool> {
        known::any([self.is_ready.clone(), self.is_coming_up()])
    }

    /// It has no Node yet, and nothing says that it will not get one.
    pub fn is_coming_up(&self) -> Known<bool> {
        known::all([
            known::not(self.view.has(machine::NODE_REF)),
            self.error().map(|error| error.is_none()),
            known::not(self.view.is(machine::PHASE, "Failed")),
        ])
    }
}

/// Whether the value is masked in the way of an Insights archive: one `x` for each byte.
fn is_blanked(spec: &Spec, field: &str) -> bool {
    let text = spec.value.text(field);
    spec.at(field).is_err() && !text.is_empty() && text.chars().all(|c| matches!(c, 'x' | '-'))
}

/// The items from the oldest master to the newest. One alone needs no age.
pub fn oldest_first<'w, T>(items: Vec<T>, age: impl Fn(&T) -> Known<Age<'w>>) -> Known<Vec<T>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let aged = items.into_iter().map(|item| Ok((age(&item)?, item)));
    let mut aged: Vec<(Age, T)> = aged.collect::<Known<_>>()?;
    aged.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(aged.into_iter().map(|(_, item)| item).collect())
}
