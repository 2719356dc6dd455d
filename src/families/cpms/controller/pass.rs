//! One pass of the operator over a control plane, up to where it would act.

use super::assessment::{Replica, ignores_boot_image};
use super::desired::Desired;
use super::domain::Domain;
use super::flaw::{Flaw, TEMPLATE_INVALID, UNUSABLE_MACHINE};
use super::observed::Observed;
use super::placement::{self, Placement};
use super::template::Template;
use crate::model::{Known, Missing, known};
use std::collections::BTreeMap;

/// What the operator works out before it acts.
pub struct Pass<'w> {
    pub desired: Desired<'w>,
    pub observed: Observed<'w>,
    pub placement: Known<Placement>,
    /// The masters, by name, if the template can be used.
    assessed: Known<Vec<Replica<'w>>>,
    pub trials: Trials,
}

/// What comes of building masters from the template.
#[derive(Default)]
pub struct Trials {
    /// What halts the operator, and what keeps that from being known.
    pub halts: Vec<Known<Flaw>>,
    /// Refusals in a listed domain that no master may ever be sent to.
    pub in_spare_domains: Vec<Flaw>,
}

impl<'w> Pass<'w> {
    pub fn new(desired: Desired<'w>, observed: Observed<'w>) -> Pass<'w> {
        let template = desired.usable_template(observed.cluster);
        let placement = template
            .clone()
            .and_then(|template| placement::place(template, &observed, &desired.replicas));
        let assessed = template.map(|template| {
            let assess = |master| Replica::assess(observed.cluster, template, &placement, master);
            observed.masters.iter().cloned().map(assess).collect()
        });
        let mut pass = Pass {
            desired,
            observed,
            placement,
            assessed,
            trials: Trials::default(),
        };
        pass.trials = pass.try_template().unwrap_or_else(|missing| Trials {
            halts: vec![Err(missing)],
            ..Trials::default()
        });
        pass
    }

    pub fn usable_template(&self) -> Known<&Template<'w>> {
        self.desired.usable_template(self.observed.cluster)
    }

    pub fn ignores_boot_image(&self) -> Known<bool> {
        ignores_boot_image(self.observed.cluster)
    }

    /// The masters, also where the operator halts at one of them.
    pub fn assessed(&self) -> Known<&[Replica<'w>]> {
        self.observed.has_masters()?;
        self.assessed.as_deref().map_err(Missing::clone)
    }

    /// The masters that the input has, if the operator gets as far as comparing them.
    pub fn judged(&self) -> Known<&[Replica<'w>]> {
        let masters = self.assessed()?;
        if self.trials.halts.iter().any(Result::is_ok) {
            return Err(Missing::Halted(TEMPLATE_INVALID));
        }
        if masters.iter().any(Replica::halts_the_operator) {
            return Err(Missing::Halted(UNUSABLE_MACHINE));
        }
        Ok(masters)
    }

    /// The same, by index.
    pub fn indexes(&self) -> Known<BTreeMap<i32, Vec<&Replica<'w>>>> {
        let mut indexes: BTreeMap<i32, Vec<&Replica>> = BTreeMap::new();
        for master in self.judged()? {
            let index = master.index.clone()?;
            indexes.entry(index).or_default().push(master);
        }
        Ok(indexes)
    }

    /// Whether the masters have more indexes than the set has replicas.
    pub fn has_excess_indexes(&self) -> Known<bool> {
        Ok(self.indexes()?.len() > self.desired.replicas.clone()?)
    }

    /// How many indexes have no master.
    pub fn shortfall(&self) -> Known<usize> {
        let filled = self.indexes()?.len();
        self.observed.complete.clone()?;
        Ok(self.desired.replicas.clone()?.saturating_sub(filled))
    }

    /// A newer master of the same index for which the operator gives this one up. Both are up to
    /// date and staying, and both pass the test.
    pub fn displacer(
        &self,
        master: &Replica,
        counts: fn(&Replica) -> Known<bool>,
    ) -> Known<Option<&Replica<'w>>> {
        known::find(self.judged()?, |other| {
            if master.is_twin_of(other) == Ok(false) {
                return Ok(false);
            }
            let both = [master, other].map(|one| known::all([one.stays(), counts(one)]));
            let related = [master.is_twin_of(other), master.is_older_than(other)];
            known::all(both.into_iter().chain(related))
        })
    }

    fn try_template(&self) -> Known<Trials> {
        let template = self.usable_template()?;
        let answers = match (template.list(), &self.placement) {
            (Err(missing), _) => vec![template.try_in(Err(missing))],
            (Ok([]), _) => vec![template.try_in(Ok(None))],
            (Ok(list), Err(missing)) => return Ok(self.try_each(template, list, missing)),
            (Ok(_), Ok(_)) => {
                let masters = self.assessed()?.iter();
                let placed = masters.filter(|master| !master.halts_the_operator());
                placed
                    .map(|master| template.try_in(master.target()))
                    .collect()
            }
        };
        Ok(Trials {
            halts: answers.into_iter().filter_map(Known::transpose).collect(),
            ..Trials::default()
        })
    }

    /// For when it is not known which of the listed domains the masters get.
    fn try_each(&self, template: &Template, list: &[Domain], unplaced: &Missing) -> Trials {
        let answers: Vec<Known<Option<Flaw>>> = list
            .iter()
            .map(|domain| template.try_in(Ok(Some(domain))))
            .collect();
        let none_passes = answers.iter().all(|answer| matches!(answer, Ok(Some(_))));
        let is_alone = self.observed.masters.is_empty() && self.observed.decided.is_ok();
        let uses_all = matches!(self.desired.replicas, Ok(replicas) if list.len() <= replicas);

        let mut trials = Trials::default();
        for answer in answers.into_iter().filter_map(Known::transpose) {
            match answer {
                // The API server refuses it, and that is reported with or without masters.
                Ok(Flaw::Undefined(_)) => trials.halts.push(Err(unplaced.clone())),
                Ok(flaw) if none_passes || (is_alone && uses_all) => trials.halts.push(Ok(flaw)),
                Ok(flaw) if is_alone => trials.in_spare_domains.push(flaw),
                Ok(_) => trials.halts.push(Err(unplaced.clone())),
                Err(missing) => trials.halts.push(Err(missing)),
            }
        }
        trials
    }
}
