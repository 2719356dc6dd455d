//! A pool's `spec.strategy.rollingUpdate`, in machines.

use super::pool::Pool;
use crate::families::capz::kinds::pool;
use crate::model::{Field, Known, Missing, Text};

impl Pool<'_> {
    /// How many VMs CAPZ adds before it deletes one.
    pub fn surge(&self) -> Known<u64> {
        let surge = self.share(pool::MAX_SURGE, |hundredths| hundredths.div_ceil(100));
        Ok(surge?.unwrap_or(1))
    }

    /// How many machines CAPZ may delete before their replacements are there.
    pub fn unavailable(&self) -> Known<u64> {
        let unavailable = self.share(pool::MAX_UNAVAILABLE, |hundredths| hundredths / 100);
        Ok(unavailable?.unwrap_or(0))
    }

    pub fn deletes_newest(&self) -> Known<bool> {
        self.view.is(pool::DELETE_POLICY, "Newest")
    }

    /// A number, or a percentage of the replicas.
    fn share(&self, field: Field<Text>, round: fn(u64) -> u64) -> Known<Option<u64>> {
        let Some(text) = self.view.get(field)? else {
            return Ok(None);
        };
        let parse = |digits: &str| {
            let number = digits.parse::<u64>();
            number.map_err(|_| Missing::Malformed(self.view.place(field)))
        };
        let Some(percent) = text.strip_suffix('%') else {
            return parse(text).map(Some);
        };
        let hundredths = parse(percent)?.saturating_mul(self.replicas()?);
        Ok(Some(round(hundredths)))
    }
}
