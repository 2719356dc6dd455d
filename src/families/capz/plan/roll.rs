//! How many machines CAPZ replaces, and when. A full roll takes the stale machines. A partial one
//! follows a change for which no machine is stale, and takes only as many as CAPZ surges.

use super::fleet::{Fleet, machines};
use super::model_change::ModelChange;
use super::scaling::Scaling;
use crate::families::capz::controller::{Hold, Pool};
use crate::model::{Known, When, known};

const UNREADY: &str = "CAPZ counts only ready machines, and too few are ready for it to delete one";
const NEWEST: &str = "deletePolicy is Newest, so CAPZ deletes each new VM again";

/// The replacements that are due in a pool.
pub struct Roll {
    pub when: When,
    pub replaced: u64,
    /// The machines that stay as they are, although the spec asks for others.
    pub left: u64,
    pub is_full: bool,
    /// It starts now, and no machine of today stays.
    pub takes_all: bool,
    pub summary: String,
}

#[derive(Clone, Copy)]
enum Pace {
    All,
    /// CAPZ surges once.
    Burst,
    Stalled(&'static str),
    /// A stall because Azure refuses the update, which does not keep CAPZ from deleting.
    Refused(&'static str),
    /// No machine goes, and nothing waits. Only a partial roll ends so.
    Never(&'static str),
}

impl Pace {
    fn when(self) -> When {
        match self {
            Pace::Stalled(_) | Pace::Refused(_) => When::Stalled,
            Pace::All | Pace::Burst | Pace::Never(_) => When::Now,
        }
    }
}

/// What a roll is worked out from.
pub struct Rolling<'r> {
    pub pool: &'r Pool<'r>,
    pub fleet: &'r Fleet,
    pub model: &'r ModelChange,
    pub scaling: Scaling,
}

impl Rolling<'_> {
    pub fn roll(&self) -> Known<Option<Roll>> {
        if self.stale() > 0 && self.replaces_stale()? {
            return self.full().map(Some);
        }
        if self.model.is_any() {
            return self.partial().map(Some);
        }
        Ok(None)
    }

    /// The machines that are there, and that no scale-down takes.
    fn kept(&self) -> u64 {
        self.fleet.live.min(self.scaling.to)
    }

    fn stale(&self) -> u64 {
        self.fleet.stale.min(self.kept())
    }

    /// How many VMs one surge brings. A scale-down in the same change uses it up.
    fn burst(&self) -> Known<u64> {
        let surge = self.pool.surge()?.saturating_sub(self.scaling.removed());
        Ok(surge.min(self.kept()))
    }

    /// A lossy pool surges only for a new image.
    fn surges_for_stale(&self) -> Known<bool> {
        known::any([Ok(self.model.has_image), known::not(self.pool.is_lossy())])
    }

    fn replaces_stale(&self) -> Known<bool> {
        known::any([self.surges_for_stale(), self.churns()])
    }

    fn churns(&self) -> Known<bool> {
        known::all([
            self.pool.is_lossy(),
            self.pool.unavailable().map(|unavailable| unavailable > 0),
            known::not(self.pool.trusts_its_scale_set()),
        ])
    }

    fn full(&self) -> Known<Roll> {
        let stale = self.stale();
        let outdated = if self.model.others.is_empty() {
            stale
        } else {
            self.kept()
        };
        let pace = self.full_pace()?;
        let (replaced, summary) = match pace {
            Pace::All => {
                let replaced = stale.max(self.burst()?.min(outdated));
                (replaced, self.describe_all(replaced)?)
            }
            Pace::Burst => {
                let replaced = self.burst()?.min(outdated);
                let summary = format!(
                    "CAPZ replaces {} and then stops: a Flexible pool surges only once",
                    machines(replaced)
                );
                (replaced, summary)
            }
            Pace::Stalled(why) | Pace::Never(why) => (stale, describe_stall(stale, why)),
            Pace::Refused(why) => (stale, self.describe_refusal(stale, why)?),
        };
        Ok(Roll {
            when: pace.when(),
            replaced,
            left: outdated - replaced,
            is_full: true,
            takes_all: pace.when() == When::Now && replaced == self.kept(),
            summary,
        })
    }

    fn full_pace(&self) -> Known<Pace> {
        let pool = self.pool;
        if let Some(halt) = pool.halt()? {
            return Ok(Pace::Stalled(halt.describe()));
        }
        if pool.is_under(Hold::Autoscaler)? {
            return Ok(Pace::Stalled(
                "an autoscaler manages the replicas, so only VMs that it adds later are new",
            ));
        }
        if let Some(refusal) = self.model.refusal {
            return Ok(Pace::Refused(refusal));
        }
        if self.is_blocked_by_unready()? {
            return Ok(Pace::Stalled(UNREADY));
        }
        let is_gated = pool.is_under(Hold::Gate);
        let has_budget = pool.unavailable().map(|unavailable| unavailable > 0);
        if known::all([has_budget, known::not(is_gated.clone())])? {
            return Ok(Pace::All);
        }
        if pool.deletes_newest()? && known::any([pool.is_lossy(), is_gated.clone()])? {
            return Ok(Pace::Stalled(NEWEST));
        }
        if pool.is_uniform()? && pool.surge()? > 0 && self.surges_for_stale()? {
            return Ok(Pace::All);
        }
        if pool.is_flexible()? && self.model.is_any() && self.burst()? > 0 {
            return Ok(Pace::Burst);
        }
        if is_gated? {
            return Ok(Pace::Stalled(Hold::Gate.describe()));
        }
        Ok(Pace::Stalled(
            "maxUnavailable comes to 0, and CAPZ adds no VM to make room",
        ))
    }

    fn is_blocked_by_unready(&self) -> Known<bool> {
        let (pool, fleet) = (self.pool, self.fleet);
        if fleet.stale_and_unready == 0 {
            return Ok(false);
        }
        let spare = if pool.is_flexible()? && !self.model.is_any() {
            fleet.live.saturating_sub(self.scaling.to)
        } else {
            pool.surge()?
        };
        pool.unready_outweigh(spare, fleet.stale_and_unready, fleet.stale)
    }

    fn partial(&self) -> Known<Roll> {
        let burst = self.burst()?;
        let pace = self.partial_pace(burst)?;
        let (replaced, summary) = match pace {
            Pace::All | Pace::Burst => {
                let summary = format!(
                    "CAPZ updates the scale set, and replaces only as many as it surges: {}",
                    machines(burst)
                );
                (burst, summary)
            }
            Pace::Stalled(why) => (burst, describe_stall(burst, why)),
            Pace::Refused(why) => (burst, self.describe_refusal(burst, why)?),
            Pace::Never(why) => (0, format!("No machine is replaced: {why}")),
        };
        Ok(Roll {
            when: pace.when(),
            replaced,
            left: self.kept() - replaced,
            is_full: false,
            takes_all: false,
            summary,
        })
    }

    fn partial_pace(&self, burst: u64) -> Known<Pace> {
        let pool = self.pool;
        let halt = pool.halt()?;
        if halt.is_none() && pool.is_under(Hold::Autoscaler)? {
            return Ok(Pace::Never(Hold::Autoscaler.describe()));
        }
        if self.kept() == 0 {
            return Ok(Pace::Never(
                "the pool has none, and new ones get the new spec",
            ));
        }
        if burst == 0 {
            return Ok(Pace::Never(
                self.model.refusal.unwrap_or("CAPZ adds no VM to make room"),
            ));
        }
        if let Some(halt) = halt {
            return Ok(Pace::Stalled(halt.describe()));
        }
        if let Some(refusal) = self.model.refusal {
            return Ok(Pace::Refused(refusal));
        }
        if self.fleet.unready >= burst && pool.controller.waits_for_unready()? {
            return Ok(Pace::Stalled(UNREADY));
        }
        if pool.deletes_newest()? {
            return Ok(Pace::Never(NEWEST));
        }
        Ok(Pace::Burst)
    }

    fn describe_all(&self, replaced: u64) -> Known<String> {
        let start = format!("CAPZ drains and replaces {}", machines(replaced));
        if !known::all([self.churns(), known::not(self.pool.is_under(Hold::Gate))])? {
            let (surge, unavailable) = (self.pool.surge()?, self.pool.unavailable()?);
            return Ok(format!(
                "{start}, with up to {surge} extra and {unavailable} unavailable"
            ));
        }
        let which = if self.pool.deletes_newest()? {
            "the same few again and again"
        } else {
            "and then their replacements"
        };
        Ok(format!(
            "{start}, {which}, without end: this image never counts as up to date"
        ))
    }

    fn describe_refusal(&self, due: u64, why: &str) -> Known<String> {
        let mut summary = describe_stall(due, why);
        if self.stale() > 0 {
            let lost = self.pool.unavailable()?.min(self.stale());
            if lost > 0 {
                summary += &format!("; CAPZ still deletes up to {}", machines(lost));
            }
        }
        Ok(summary)
    }
}

fn describe_stall(due: u64, why: &str) -> String {
    format!("The replacement of {} stalls: {why}", machines(due))
}
