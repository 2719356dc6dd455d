//! The names that come of a pool's hash: its key, its MachineDeployments and their classes.

use super::ingredient::Ingredient;
use super::key;
use super::providers::Provider;
use crate::families::gardener::pools::pool::Pool;
use crate::model::{Known, View};
use aws_lc_rs::digest::{SHA256, digest};

const KEY_DIGITS: usize = 16;
/// Of a class name, and of a key under hash v1.
pub const SHORT_DIGITS: usize = 5;

/// One MachineDeployment of a pool.
#[derive(Clone, Copy)]
pub struct Zone<'w> {
    /// From 0.
    pub position: usize,
    pub name: Option<&'w str>,
}

fn sha256(text: &str) -> String {
    let sum = digest(&SHA256, text.as_bytes());
    sum.as_ref()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

fn hash(items: &[String], digits: usize) -> String {
    let mut all = sha256(&items.iter().map(|item| sha256(item)).collect::<String>());
    all.truncate(digits);
    all
}

fn hash_of(pool: &Pool, ingredients: &[Ingredient]) -> Known<String> {
    let mut items = Vec::new();
    for ingredient in ingredients {
        items.extend((ingredient.read)(pool)?.items);
    }
    Ok(hash(&items, KEY_DIGITS))
}

/// What gardenlet writes into the Worker as `nodeAgentSecretName`.
pub fn key(pool: &Pool) -> Known<String> {
    let stem = format!("gardener-node-agent-{}", pool.name);
    if pool.is_in_place()? {
        return Ok(stem);
    }
    Ok(format!("{stem}-{}", hash_of(pool, key::ROLLING)?))
}

pub fn deployment(provider: &Provider, namespace: &str, pool: &Pool, zone: Zone) -> String {
    format!("{namespace}-{}{}", pool.name, suffix(provider, zone))
}

/// The MachineClass that the extension builds from this Worker for a pool with this key.
pub fn class(
    provider: &Provider,
    worker: View,
    pool: &Pool,
    key: &str,
    zone: Zone,
) -> Known<String> {
    let mut items = vec![key.to_owned()];
    let mut ingredients = provider.rolling;
    if pool.is_in_place()? {
        items.push(hash_of(pool, key::IN_PLACE)?);
        ingredients = provider.in_place;
    }
    for ingredient in ingredients {
        match ingredient.assigned {
            Some(look_up) => items.extend(look_up(worker, pool, zone.name)?.map(str::to_owned)),
            None => items.extend((ingredient.read)(pool)?.items),
        }
    }
    let (hash, suffix) = (hash(&items, SHORT_DIGITS), suffix(provider, zone));
    let stem = format!("{}-{}", worker.namespace(), pool.name);
    if provider.names_zones {
        return Ok(format!("{stem}-{hash}{suffix}"));
    }
    Ok(format!("{stem}{suffix}-{hash}"))
}

fn suffix(provider: &Provider, zone: Zone) -> String {
    if !provider.names_zones {
        return format!("-z{}", zone.position + 1);
    }
    zone.name
        .map(|name| format!("-z{name}"))
        .unwrap_or_default()
}
