//! What a file's streams pass through, so that its budget knows what goes in and what comes out.

use crate::source::budget::Budget;
use crate::source::error::ReadError;
use std::io::{self, Read};

/// The file itself.
pub struct Packed<'p>(pub &'p mut dyn Read, pub &'p Budget);

impl Read for Packed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(buffer)?;
        self.1.earn(read as u64);
        Ok(read)
    }
}

/// What a layer unpacks to.
pub struct Bounded<'b, R> {
    inner: R,
    budget: &'b Budget,
    /// A decoder reports a wrong checksum once, and then a clean end. Readers that look ahead count
    /// on meeting it again.
    failure: Option<ReadError>,
}

impl<'b, R: Read> Bounded<'b, R> {
    pub fn new(inner: R, budget: &'b Budget) -> Self {
        Bounded {
            inner,
            budget,
            failure: None,
        }
    }
}

impl<R: Read> Read for Bounded<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone().into());
        }
        let read = self.inner.read(buffer);
        let spent = self.budget.spend_bytes(*read.as_ref().unwrap_or(&0) as u64);
        // The limit comes first: a decoder may have put that of an outer layer in its own words.
        let failure: ReadError = match (spent, read) {
            (Err(limit), _) => limit.into(),
            (_, Ok(read)) => return Ok(read),
            (_, Err(error)) if error.kind() == io::ErrorKind::Interrupted => return Err(error),
            (_, Err(error)) => error.into(),
        };
        Err(self.failure.insert(failure).clone().into())
    }
}
