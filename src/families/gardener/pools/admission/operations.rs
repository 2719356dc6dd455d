//! The operations that Gardener turns down.

use super::update::{Objection, Update, refuse_if};
use crate::families::common::admission::first_refusal;
use crate::families::gardener::kinds::{progress, shoot};
use crate::families::gardener::pools::controller::operations::{
    self, Operation, ROLLOUT, ROTATE_ROLLOUT,
};
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::pools::pool::named;
use crate::families::gardener::shoot::is_asleep;
use crate::model::{Field, Text};

/// An operation that starts a rotation, also with `-without-workers-rollout`.
struct Start {
    name: &'static str,
    phases: &'static [Field<Text>],
    needs_api_server: bool,
}

const STARTS: [Start; 5] = [
    Start {
        name: "rotate-ca-start",
        phases: &[shoot::CA_ROTATION],
        needs_api_server: false,
    },
    Start {
        name: "rotate-serviceaccount-key-start",
        phases: &[shoot::SIGNING_KEY_ROTATION],
        needs_api_server: true,
    },
    Start {
        name: "rotate-etcd-encryption-key",
        phases: &[shoot::ETCD_KEY_ROTATION],
        needs_api_server: true,
    },
    Start {
        name: "rotate-etcd-encryption-key-start",
        phases: &[shoot::ETCD_KEY_ROTATION],
        needs_api_server: true,
    },
    Start {
        name: "rotate-credentials-start",
        phases: &[
            shoot::CA_ROTATION,
            shoot::SIGNING_KEY_ROTATION,
            shoot::ETCD_KEY_ROTATION,
        ],
        needs_api_server: true,
    },
];

pub fn refusal(update: &Update) -> Objection {
    let edits = update.edits;
    if !(edits.touch(progress::OPERATION)
        || edits.touch(shared::MAINTENANCE_OPERATION)
        || edits.change_spec())
    {
        return Ok(None);
    }
    let operations = operations::of(update.write.new)?;
    first_refusal(
        operations
            .into_iter()
            .map(|operation| match operation.name {
                ROLLOUT => {
                    first_refusal([hibernated(update, operation), rollout(update, operation)])
                }
                ROTATE_ROLLOUT => hibernated(update, operation),
                _ => rotation(update, operation),
            }),
    )
}

fn hibernated(update: &Update, operation: Operation) -> Objection {
    refuse_if(
        is_asleep(update.write.new)?,
        format!(
            "{} is not allowed while the shoot is hibernated",
            operation.name
        ),
    )
}

fn rollout(update: &Update, operation: Operation) -> Objection {
    let mut names: Vec<&str> = operation.pools().collect();
    if names == ["*"] {
        names = update.new_pools.iter().map(|pool| pool.name).collect();
    }
    first_refusal(
        names
            .into_iter()
            .map(|name| match named(&update.new_pools, name) {
                Some(pool) => refuse_if(
                    pool.is_in_place()?,
                    format!("{ROLLOUT} cannot roll pool {name}, which is updated in place"),
                ),
                None => refuse_if(
                    true,
                    format!("{ROLLOUT} names \"{name}\", which is no pool"),
                ),
            }),
    )
}

fn rotation(update: &Update, operation: Operation) -> Objection {
    let name = operation.name.trim_end_matches("-without-workers-rollout");
    let Some(start) = STARTS.iter().find(|start| start.name == name) else {
        return Ok(None);
    };
    let mut objections = Vec::new();
    if start.needs_api_server {
        objections.push(hibernated(update, operation));
    }
    for field in start.phases {
        let phase = update.write.new.get(*field);
        objections.push(phase.and_then(|phase| {
            let phase = phase.unwrap_or("Completed");
            let reason = format!("{name} is not allowed while {} is {phase}", field.pattern());
            refuse_if(phase != "Completed", reason)
        }));
    }
    first_refusal(objections)
}
