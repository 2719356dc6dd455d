//! `diff` on files. Each folder of `tests/fixtures/diff` has an `old` and a `new` side.

mod azure;
mod managers;
mod moves;
mod openshift;
mod pairing;
mod properties;
mod reports;
pub mod sides;
