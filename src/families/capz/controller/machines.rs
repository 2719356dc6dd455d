//! A pool's AzureMachinePoolMachines.

use crate::families::capz::kinds::machine;
use crate::model::{Known, Missing, View, known};

/// One machine that is, or may be, the pool's.
#[derive(Clone)]
pub struct Machine<'w> {
    pub view: View<'w>,
    /// It is the pool's, and is not being deleted. Unknown if its label is masked.
    pub is_live: Known<bool>,
    /// Whether it will be stale once CAPZ has seen a change, where its status cannot say yet.
    pub turns_stale: Option<Known<bool>>,
}

impl Machine<'_> {
    pub fn is_live(&self) -> Known<bool> {
        self.is_live.clone()
    }

    pub fn is_provisioned(&self) -> Known<bool> {
        known::all([
            self.is_live(),
            self.view.is(machine::PROVISIONING_STATE, "Succeeded"),
        ])
    }

    /// CAPZ finds that its VM has another image than the spec.
    pub fn is_stale(&self) -> Known<bool> {
        if let Some(turns_stale) = &self.turns_stale {
            return known::all([self.is_live(), turns_stale.clone()]);
        }
        let is_latest = self.view.is_true(machine::IS_LATEST);
        known::all([self.is_provisioned(), known::not(is_latest)])
    }

    pub fn is_current(&self) -> Known<bool> {
        known::all([self.is_provisioned(), known::not(self.is_stale())])
    }

    pub fn is_ready(&self) -> Known<bool> {
        known::all([self.is_provisioned(), self.view.is_true(machine::READY)])
    }

    /// Its VM is there, and its Node is not ready. One that is still being made does not count.
    pub fn is_unready(&self) -> Known<bool> {
        let is_ready = self.view.is_true(machine::READY);
        known::all([self.is_provisioned(), known::not(is_ready)])
    }

    pub fn is_stale_and_unready(&self) -> Known<bool> {
        known::all([self.is_stale(), self.is_unready()])
    }

    pub fn has_failed(&self) -> Known<bool> {
        let failed = known::any([
            self.view.is(machine::PROVISIONING_STATE, "Failed"),
            self.view.includes(machine::REASONS, "BootstrapFailed"),
        ]);
        known::all([self.is_live(), failed])
    }
}

/// The machines that are in the input, which may not be all.
#[derive(Clone)]
pub struct Machines<'w> {
    pub seen: Vec<Machine<'w>>,
    /// Why there may be more.
    pub unseen: Option<Missing>,
}

impl<'w> Machines<'w> {
    pub fn any(&self, test: impl Fn(&Machine<'w>) -> Known<bool>) -> Known<bool> {
        known::any(
            self.seen
                .iter()
                .map(test)
                .chain(self.unseen.clone().map(Err)),
        )
    }

    /// For an exception that only machines can show, and that is not made without them.
    pub fn shows(&self, test: impl Fn(&Machine<'w>) -> Known<bool>) -> Known<bool> {
        Ok(!self.seen.is_empty() && self.any(test)?)
    }

    pub fn count(&self, test: impl Fn(&Machine<'w>) -> Known<bool>) -> Known<u64> {
        if let Some(missing) = &self.unseen {
            return Err(missing.clone());
        }
        self.count_seen(test)
    }

    pub fn count_seen(&self, test: impl Fn(&Machine<'w>) -> Known<bool>) -> Known<u64> {
        self.seen.iter().map(|own| test(own).map(u64::from)).sum()
    }

    /// Those that are known to pass the test, to be named in a message.
    pub fn known_to(&self, test: impl Fn(&Machine<'w>) -> Known<bool>) -> Vec<View<'w>> {
        let passing = self.seen.iter().filter(|own| test(own) == Ok(true));
        passing.map(|own| own.view).collect()
    }
}
