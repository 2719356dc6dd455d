//! How much may come out of one file, through all of its layers together.

use crate::model::limits::{self, Limit};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// So many members of an archive may be past a limit, and the rest is still read.
const MOST_PARDONS: u64 = 2;
/// After each, the rest gets this part of the first allowance.
const PARDONED_SHARE: u64 = 4;

/// What has been read of a file, and what that has turned into.
pub struct Budget {
    packed: AtomicU64,
    bytes: Account,
    /// Documents and lines. Tiny ones take far longer to read than their bytes would say.
    pieces: Account,
    refusals: AtomicU64,
}

struct Account {
    spent: AtomicU64,
    /// What may be spent, however little has been read.
    allowance: AtomicU64,
    grace: u64,
    per_packed_byte: u64,
    limit: Limit,
}

impl Budget {
    pub fn new() -> Budget {
        Budget {
            packed: 0.into(),
            bytes: Account::new(limits::EXPANSION_GRACE, limits::EXPANSION, Limit::Expansion),
            pieces: Account::new(limits::PIECES_GRACE, limits::PIECES, Limit::Pieces),
            refusals: 0.into(),
        }
    }

    /// For text that was not unpacked from anything.
    pub fn ample() -> Budget {
        Budget {
            packed: u64::MAX.into(),
            ..Budget::new()
        }
    }

    pub fn earn(&self, packed: u64) {
        self.packed.fetch_add(packed, Relaxed);
    }

    pub fn spend_bytes(&self, unpacked: u64) -> Result<(), Limit> {
        self.bytes.spent.fetch_add(unpacked, Relaxed);
        self.bytes.check(self.packed.load(Relaxed))
    }

    pub fn spend_pieces(&self, pieces: usize) {
        self.pieces.spent.fetch_add(pieces as u64, Relaxed);
    }

    pub fn check_pieces(&self) -> Result<(), Limit> {
        self.pieces.check(self.packed.load(Relaxed))
    }

    /// Makes room for the members after one that was refused.
    pub fn pardon(&self) {
        if self.refusals.fetch_add(1, Relaxed) < MOST_PARDONS {
            self.bytes.renew();
            self.pieces.renew();
        }
    }

    /// Fails once so many members were refused that the whole archive is.
    pub fn check_pardons(&self) -> Result<(), Limit> {
        if self.refusals.load(Relaxed) <= MOST_PARDONS {
            return Ok(());
        }
        self.spend_bytes(0).and(self.check_pieces())
    }
}

impl Account {
    fn new(grace: u64, per_packed_byte: u64, limit: Limit) -> Account {
        Account {
            spent: 0.into(),
            allowance: grace.into(),
            grace,
            per_packed_byte,
            limit,
        }
    }

    fn check(&self, packed: u64) -> Result<(), Limit> {
        let earned = packed.saturating_mul(self.per_packed_byte);
        if self.spent.load(Relaxed) > earned.max(self.allowance.load(Relaxed)) {
            return Err(self.limit);
        }
        Ok(())
    }

    fn renew(&self) {
        let allowance = self.spent.load(Relaxed) + self.grace / PARDONED_SHARE;
        self.allowance.fetch_max(allowance, Relaxed);
    }
}
