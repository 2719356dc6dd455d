//! What every layer's stream passes through: the limit on expansion, and a failure that lasts.

use crate::model::limits;
use std::cell::Cell;
use std::io::{self, Read};

pub struct Counted<'c, R> {
    pub inner: R,
    pub count: &'c Cell<u64>,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.count.set(self.count.get() + read as u64);
        Ok(read)
    }
}

/// How much a layer has taken in and given out.
pub struct Expansion {
    pub taken: Cell<u64>,
    pub given: Cell<u64>,
    /// What it may give out, however little it has taken.
    pub grace: u64,
}

impl Expansion {
    pub fn of(taken: u64, given: u64) -> Expansion {
        Expansion {
            taken: taken.into(),
            given: given.into(),
            grace: limits::EXPANSION_GRACE,
        }
    }

    pub fn check(&self) -> io::Result<()> {
        match self.given.get()
            > self
                .grace
                .max(self.taken.get().saturating_mul(limits::EXPANSION))
        {
            true => Err(io::Error::other(limits::Limit::Expansion.to_string())),
            false => Ok(()),
        }
    }
}

pub struct Bounded<'e, R> {
    inner: R,
    expansion: &'e Expansion,
    /// A decoder reports a wrong checksum once, and then a clean end. Readers that look ahead count on meeting it again.
    failure: Option<io::Error>,
}

impl<'e, R: Read> Bounded<'e, R> {
    pub fn new(inner: R, expansion: &'e Expansion) -> Self {
        Bounded {
            inner,
            expansion,
            failure: None,
        }
    }
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let failure = match self.failure.take() {
            Some(failure) => failure,
            None => match (Counted {
                inner: &mut self.inner,
                count: &self.expansion.given,
            })
            .read(buffer)
            {
                Ok(read) => return self.expansion.check().map(|()| read),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => return Err(error),
                Err(error) => error,
            },
        };
        self.failure = Some(io::Error::new(failure.kind(), failure.to_string()));
        Err(failure)
    }
}
