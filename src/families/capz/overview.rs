//! The table of pools that a report shows.

use super::controller::{Form, Machine, Pool};
use super::kinds::{form, image, pool, purchase_plan};
use crate::model::printable::{count, some_of};
use crate::model::{Assume, Known, Overview, Subject};

const COLUMNS: &[&str] = &[
    "pool",
    "mode",
    "size",
    "image",
    "ready",
    "up to date",
    "in Azure",
];

/// For the pools of one management cluster, of which there is at least one.
pub fn overview(pools: &[Pool]) -> Overview {
    let first = &pools[0];
    let version = match first.controller.given_version() {
        Ok(version) => format!("CAPZ {version}"),
        Err(_) => "CAPZ of an unknown version".to_owned(),
    };
    let rollouts: Vec<String> = pools
        .iter()
        .filter_map(|pool| if_known(progress(pool)))
        .collect();
    Overview {
        subject: Subject::Cluster(first.view.cluster().clone()),
        all_clear: "No Azure machine pool will replace a machine.",
        speaks_for: &["capz"],
        caption: format!("{} under {version}", count(pools.len(), "AzureMachinePool")),
        progress: (!rollouts.is_empty()).then(|| some_of(rollouts, 3)),
        columns: COLUMNS,
        rows: pools.iter().map(row).collect(),
    }
}

fn if_known(text: Known<Option<String>>) -> Option<String> {
    text.or_assume(None, "the rules say what is missing")
}

fn row(pool: &Pool) -> Vec<String> {
    let view = pool.view;
    let name = format!("{}/{}", view.namespace(), view.name());
    let values = [
        Ok(name.trim_start_matches('/').to_owned()),
        view.get(pool::MODE)
            .map(|mode| mode.unwrap_or("Uniform").to_owned()),
        view.require(pool::SIZE).map(str::to_owned),
        image_name(pool),
        share(pool, Machine::is_ready),
        share(pool, Machine::is_current),
        in_azure(pool),
    ];
    let shown = |value: Known<String>| value.or_assume("?".into(), "it is shown as not known");
    values.into_iter().map(shown).collect()
}

fn image_name(pool: &Pool) -> Known<String> {
    let Some(own) = pool.image()? else {
        return Ok("CAPZ's default".to_owned());
    };
    if own.form == Form::Id {
        let id = own.view.require(image::ID)?;
        let name = id.rsplit_once("/images/").map_or(id, |(_, name)| name);
        return Ok(name.replace("/versions/", " "));
    }
    let fields = own.fields()?;
    let name = if own.is_gallery() {
        form::NAME
    } else {
        purchase_plan::SKU
    };
    Ok(format!(
        "{} {}",
        fields.require(name)?,
        fields.require(form::VERSION)?
    ))
}

/// "2 of 3".
fn share<'w>(pool: &Pool<'w>, test: fn(&Machine<'w>) -> Known<bool>) -> Known<String> {
    pool.require_machines()?;
    let (passing, live) = (
        pool.machines.count(test)?,
        pool.machines.count(Machine::is_live)?,
    );
    Ok(format!("{passing} of {live}"))
}

fn in_azure(pool: &Pool) -> Known<String> {
    if matches!(pool.scale_set, Ok(None)) {
        return Ok("not read".to_owned());
    }
    let model = pool.model()?;
    let verdict = if pool.is_in_flight()? {
        "being updated"
    } else if pool.reads_back_another_image(model)? {
        "another image"
    } else if pool.size_differs(model)? {
        "another size"
    } else {
        "same image and size"
    };
    Ok(verdict.to_owned())
}

fn progress(pool: &Pool) -> Known<Option<String>> {
    if !pool.is_outdated()? {
        return Ok(None);
    }
    let replicas = pool.replicas()?;
    let done = pool.machines.count(Machine::is_current)?.min(replicas);
    let left = pool.machines.count(Machine::is_stale)?;
    let state = if pool.is_stuck()? { ", and stuck" } else { "" };
    let name = pool.view.name();
    Ok(Some(format!(
        "{name} has {done} of {replicas} on the new image ({left} to go{state})"
    )))
}
