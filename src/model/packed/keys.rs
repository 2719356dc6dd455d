//! Numbers for keys. Thousands of objects have the same few, and they are half of an object's bytes.
//!
//! The table only fills, so a key either always has one number or never has any, and documents
//! with the same content have the same bytes.

use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::sync::OnceLock;

const SLOTS: usize = 8192;
/// A key that finds so many slots taken by others goes without a number.
const TRIES: usize = 8;
const LONGEST: usize = 96;

static TABLE: [OnceLock<Box<str>>; SLOTS] = [const { OnceLock::new() }; SLOTS];

pub fn number_of(key: &str) -> Option<u16> {
    if key.len() > LONGEST {
        return None;
    }
    let first = FxBuildHasher.hash_one(key) as usize % SLOTS;
    let mut slots = (first..first + TRIES).map(|slot| slot % SLOTS);
    let own = slots.find(|slot| **TABLE[*slot].get_or_init(|| key.into()) == *key)?;
    Some(own as u16)
}

#[inline]
pub fn key_of(number: u16) -> &'static str {
    TABLE[usize::from(number)].get().map_or("", |key| key)
}
