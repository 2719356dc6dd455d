//! What the next reconcile does to a shoot's nodes, because the seed has not seen the Shoot yet.

use super::nodes::{Nodes, in_words};
use super::pair::Pair;
use super::roll::Roll;
use crate::families::gardener::kinds::progress;
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::pools::pool::{Blueprint, Pool, named};
use crate::families::gardener::pools::running::Running;
use crate::families::gardener::pools::scheme::{Asker, Scheme};
use crate::families::gardener::shoot::is_behind;
use crate::model::printable::some_of;
use crate::model::{Difference, Known, Path, known};
use serde_json::Value;

const PATHS_SHOWN: usize = 3;

/// A pool whose nodes are to be replaced, drained or deleted.
pub struct Pending {
    /// A clause that names the pool.
    pub summary: String,
    pub differences: Vec<Difference>,
}

/// One answer for each pool, and one more if the input may not show all that is pending.
pub fn of(running: &Running) -> Known<Vec<Known<Option<Pending>>>> {
    let wanted = Blueprint::of(running.shoot.object()?);
    let pools = wanted.pools()?;
    let of_pool = |old: &Pool| match named(&pools, old.name) {
        Some(new) => roll(running, old, new),
        None => removal(running, old, wanted),
    };
    let mut answers: Vec<_> = running.pools.iter().map(of_pool).collect();
    answers.push(shows_all(running).map(|()| None));
    Ok(answers)
}

fn roll(running: &Running, old: &Pool, new: &Pool) -> Known<Option<Pending>> {
    let scheme = Scheme::of(running, old, Asker::Rule);
    scheme.holds.clone()?;
    let roll = Roll::of(Pair::stored(old, new), &scheme);
    if !roll.is_certainly_due()? {
        return Ok(None);
    }
    let nodes = Nodes::between(Some((running, old)), Some(new))?;
    let Some(nodes) = nodes.staying(|zone| roll.reaches(zone)) else {
        return Ok(None);
    };
    let verb = if new.is_in_place()? {
        "drains"
    } else {
        "replaces"
    };
    let differences = roll.differences();
    let edited: Vec<Path> = differences.iter().map(|own| own.path.clone()).collect();
    Ok(Some(Pending {
        summary: format!(
            "A pending change of {} {verb} {} of pool {}",
            short_names(new, &edited),
            in_words(nodes),
            new.name
        ),
        differences,
    }))
}

fn removal(running: &Running, old: &Pool, wanted: Blueprint) -> Known<Option<Pending>> {
    let nodes = Nodes::between(Some((running, old)), None)?.deleted();
    Ok(nodes.map(|nodes| Pending {
        summary: format!(
            "Pool {} is gone from the Shoot, and still has {} to be drained all at once",
            old.name,
            in_words(nodes)
        ),
        differences: vec![Difference {
            path: wanted.object.path_of(shared::POOLS),
            expected: old.name.into(),
            actual: Value::Null,
        }],
    }))
}

/// An edit can be pending only if the Shoot holds it back, or its last reconcile is not done.
fn shows_all(running: &Running) -> Known<()> {
    let (shoot, object) = (running.shoot, running.shoot.object()?);
    let is_in_garden = shoot.in_garden().is_some();
    if is_in_garden && running.is_seen {
        return Ok(());
    }
    let may_wait = known::any([
        object.is_true(shared::CONFINED),
        is_behind(object),
        known::not(object.is(progress::LAST_STATE, "Succeeded")),
    ]);
    if !may_wait? {
        return Ok(());
    }
    if is_in_garden {
        return Err(shoot.lacks_cluster());
    }
    Err(shoot.lacks_object())
}

/// The first few paths, each from the pool or from the Shoot's `spec`.
pub fn short_names(pool: &Pool, paths: &[Path]) -> String {
    let shoot = pool.shoot.object.path();
    let prefixes = [pool.entry.path(), shoot.key("spec"), shoot];
    let shorten = |path: &Path| {
        let rest = prefixes.iter().find_map(|prefix| path.strip_prefix(prefix));
        rest.as_ref().unwrap_or(path).to_string()
    };
    let mut names: Vec<String> = paths.iter().map(shorten).collect();
    names.sort();
    names.dedup();
    some_of(names, PATHS_SHOWN)
}
