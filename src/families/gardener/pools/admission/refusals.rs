//! The writes to a Shoot that Gardener turns down, as far as they bear on its pools.

use super::update::{Objection, Update, refuse_if, shoot_of};
use super::{operations, pools};
use crate::families::common::admission::first_refusal;
use crate::families::gardener::kinds::{SHOOT, azure_config, azure_zone, shoot};
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::pools::pool::{Pool, version_at};
use crate::families::gardener::pools::setting::Setting;
use crate::model::{Field, Text, View, Write, known};

pub fn of(write: Write) -> Objection {
    if write.new.kind() != SHOOT {
        return Ok(None);
    }
    let update = Update::of(write)?;
    let mut objections = Vec::new();
    if update.edits.change_spec() {
        if let Some(old) = write.old {
            objections.extend([
                frozen(&update, old),
                immutable(&update, old, shared::REGION),
                immutable(&update, old, shoot::PROVIDER),
                first_or_last_pool(&update),
                version(&update, old),
                azure(&update, old),
            ]);
        }
        let edited = update
            .new_pools
            .iter()
            .filter(|pool| update.edits.reach(pool));
        objections.extend(edited.map(|pool| pools::refusal(&update, pool)));
    }
    objections.push(operations::refusal(&update));
    first_refusal(objections)
}

fn frozen(update: &Update, old: View) -> Objection {
    if old.is_deleting() {
        return refuse_if(
            true,
            "the spec of a Shoot that is being deleted cannot change",
        );
    }
    refuse_if(
        shoot_of(update.write, old).is_moving()?,
        "the spec of a Shoot cannot change while it moves to another seed",
    )
}

fn immutable(update: &Update, old: View, field: Field<Text>) -> Objection {
    let changes = update.edits.touch(field) && old.get(field)? != update.write.new.get(field)?;
    refuse_if(changes, format!("{} cannot change", field.pattern()))
}

fn first_or_last_pool(update: &Update) -> Objection {
    match (update.old_pools.is_empty(), update.new_pools.is_empty()) {
        (true, false) => refuse_if(true, "a workerless Shoot cannot be given a pool"),
        (false, true) => refuse_if(true, "a Shoot's last pool cannot be removed"),
        _ => Ok(None),
    }
}

fn version(update: &Update, old: View) -> Objection {
    if !update.edits.touch(shared::VERSION) {
        return Ok(None);
    }
    let [old, new] = [old, update.write.new].map(|own| Setting::of(own, shared::VERSION));
    pools::version_step("the Shoot", version_at(old)?, new, false)
}

fn azure(update: &Update, old: View) -> Objection {
    if !update.edits.touch(shared::INFRASTRUCTURE_CONFIG) || !old.is(shoot::PROVIDER, "azure")? {
        return Ok(None);
    }
    let configs = (
        old.get(shoot::INFRASTRUCTURE_CONFIG)?,
        update.write.new.get(shoot::INFRASTRUCTURE_CONFIG)?,
    );
    let (Some(old), Some(new)) = configs else {
        return Ok(None);
    };
    if old.is_true(azure_config::ZONED)? != new.is_true(azure_config::ZONED)? {
        return refuse_if(true, "infrastructureConfig.zoned cannot change");
    }
    first_refusal([
        azure_layout(old, new),
        azure_in_place(update, old, new, "identity"),
        azure_in_place(update, old, new, "networks.zones"),
    ])
}

fn azure_layout(old: View, new: View) -> Objection {
    let (had_zones, zones) = (
        !old.each(azure_config::ZONES)?.is_empty(),
        new.each(azure_config::ZONES)?,
    );
    if had_zones {
        return refuse_if(
            zones.is_empty(),
            "networks.zones cannot go back to networks.workers",
        );
    }
    if zones.is_empty() {
        return Ok(None);
    }
    let range = old.require(azure_config::SINGLE_RANGE)?;
    let is_kept = known::any(zones.iter().map(|zone| zone.is(azure_zone::RANGE, range)))?;
    refuse_if(
        !is_kept,
        format!("one of networks.zones must keep the range of networks.workers, {range}"),
    )
}

fn azure_in_place(update: &Update, old: View, new: View, key: &'static str) -> Objection {
    let changes = Setting::from(old)
        .at(key)
        .changes_to(Setting::from(new).at(key));
    let holds = known::all([
        known::any(update.new_pools.iter().map(Pool::is_in_place)),
        changes.map(|changes| !changes.is_empty()),
    ]);
    refuse_if(
        holds?,
        format!("infrastructureConfig.{key} cannot change while a pool is updated in place"),
    )
}
