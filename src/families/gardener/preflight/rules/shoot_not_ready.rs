//! The Shoot itself must be in a state to be moved.

use crate::families::gardener::kinds::{SEED, SHOOTS, progress, shoot};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::gardener::shoot::is_behind;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Assume, Fault, Field, Known, Severity, Text, known, meta};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/shoot-not-ready",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The shoot is in no state to be moved",
            cause: "It is being deleted, is on no seed or already on the destination, or is on \
                    its way to another seed; its last operation has Failed; or a credentials \
                    rotation is half done. As a warning: its last operation ended in an error or \
                    was aborted, it has changes that are not reconciled, it is ignored, or it is \
                    still going into hibernation.",
            consequence: "A move that is started anyway is refused, or leaves the shoot without \
                          a control plane until a reconcile succeeds.",
            remedy: "Let the current operation finish, and get a successful reconcile before the \
                     move.",
        },
    },
    subjects: Migration::always,
    causes: &[
        Cause {
            id: "deleted",
            test: deleted,
        },
        Cause {
            id: "no-seed",
            test: no_seed,
        },
        Cause {
            id: "misdirected",
            test: misdirected,
        },
        Cause {
            id: "last-operation",
            test: last_operation,
        },
        Cause {
            id: "rotation",
            test: rotation,
        },
        Cause {
            id: "unsettled",
            test: unsettled,
        },
    ],
};

const ROTATIONS: [(Field<Text>, &str); 3] = [
    (shoot::CA_ROTATION, "certificate authorities"),
    (shoot::SIGNING_KEY_ROTATION, "service account key"),
    (shoot::ETCD_KEY_ROTATION, "etcd encryption key"),
];
/// The phases that any operation which succeeds moves on.
const HALF_DONE: [&str; 3] = ["Preparing", "PreparingWithoutWorkersRollout", "Completing"];

fn deleted(migration: &Migration) -> Known<Faults> {
    let fault = migration.error_if(
        migration.object()?.has(meta::DELETED),
        "The Shoot is being deleted",
    )?;
    Ok(advised(
        fault,
        "A shoot that is being deleted cannot be moved.",
        "Leave it out, and let the deletion finish.",
    ))
}

fn no_seed(migration: &Migration) -> Known<Faults> {
    let has_none = migration.object()?.get(shoot::CURRENT_SEED)?.is_none();
    let fault = migration.error_if(Ok(has_none), "The Shoot does not run on any seed yet")?;
    Ok(advised(
        fault,
        "There is no control plane to move.",
        "Let its creation finish first.",
    ))
}

fn misdirected(migration: &Migration) -> Known<Faults> {
    let (object, destination) = (migration.object()?, migration.destination_name()?);
    if !migration.shoot.is_moving()? {
        let summary = format!("The Shoot is already on {destination}");
        let fault = migration.error_if(object.is(shoot::CURRENT_SEED, destination), summary)?;
        return Ok(advised(
            fault,
            "There is nothing to move.",
            "Leave it out, or check --to.",
        ));
    }
    let bound = object.require(shoot::BOUND_SEED)?;
    let summary = format!("A move to another seed, {bound}, is under way");
    Ok(advised(
        migration.error_if(Ok(bound != destination), summary)?,
        "Gardener does not refuse a second move, which would interrupt the first.",
        "Let that move finish first.",
    ))
}

fn last_operation(migration: &Migration) -> Known<Faults> {
    let object = migration.object()?;
    let (severity, outcome) = match object.get(progress::LAST_STATE)? {
        Some("Failed") => (
            Severity::Error,
            "has Failed, and gardenlet has stopped retrying",
        ),
        Some("Error") => (Severity::Warning, "ended in an Error, and is being retried"),
        Some("Aborted") if !migration.shoot.is_moving()? => (Severity::Warning, "was Aborted"),
        _ => return Ok(Faults::none()),
    };
    let operation = object
        .get(progress::LAST_TYPE)
        .or_assume(None, "it is only named");
    let summary = format!(
        "The Shoot's last {} {outcome}",
        operation.unwrap_or("operation")
    );
    let fault = migration.fault(severity, migration.destination(), summary)?;
    let fault = fault.expecting(object, progress::LAST_STATE, "Succeeded");
    if !migration
        .shoot
        .is_moving()
        .or_assume(false, "it only picks the advice")
    {
        return Ok(advised(
            Some(fault),
            "The destination must run the same reconcile, and may fail in the same way, after the \
             source has deleted the control plane.",
            "Mend the cause in the Shoot's status.lastErrors, and get a successful reconcile \
             before the move. A Failed Shoot needs the annotation gardener.cloud/operation=retry.",
        ));
    }
    Ok(advised(
        Some(fault),
        "The move does not go on until that operation succeeds, and the control plane may be down.",
        "Mend the cause in the Shoot's status.lastErrors, and any other finding on this shoot. \
         If it has Failed, then annotate it with gardener.cloud/operation=retry.",
    ))
}

fn rotation(migration: &Migration) -> Known<Faults> {
    let faults = ROTATIONS.map(|(field, name)| {
        let is_before_restore = known::not(migration.shoot.is_restoring());
        known::provided(is_before_restore, half_rotated(migration, field, name))
    });
    Ok(faults.into_iter().collect())
}

fn half_rotated(migration: &Migration, field: Field<Text>, name: &str) -> Known<Option<Fault>> {
    let object = migration.object()?;
    let Some(phase) = object.get(field)?.filter(|phase| HALF_DONE.contains(phase)) else {
        return Ok(None);
    };
    let summary = format!("The rotation of the {name} is half done ({phase})");
    let fault = migration
        .fault(Severity::Error, migration.destination(), summary)?
        .expecting(
            object,
            field,
            "Prepared, WaitingForWorkersRollout or Completed",
        )
        .consequence(
            "The move marks that step as done without rolling nodes or encrypting anything anew. \
             The restore may then drop a key that data still needs.",
        )
        .remedy("Let a reconcile finish this step of the rotation before the move.");
    Ok(Some(fault))
}

/// What an idle shoot has yet to do.
fn unsettled(migration: &Migration) -> Known<Faults> {
    let object = migration.object()?;
    let is_falling_asleep = known::all([
        object.is_true(shoot::HIBERNATION),
        known::not(object.is_true(shoot::HIBERNATED)),
    ]);
    let warnings = [
        (
            is_behind(object),
            "The Shoot has changes that are not yet reconciled",
        ),
        (
            object.is(shoot::IGNORED, "true"),
            "The Shoot has the annotation shoot.gardener.cloud/ignore, so gardenlet may never \
             start the move",
        ),
        (
            is_falling_asleep,
            "The Shoot is still going into hibernation, so a move may leave its VMs running",
        ),
    ];
    let faults = warnings.map(|(holds, summary)| {
        if !known::all([holds, known::not(migration.shoot.is_moving())])? {
            return Ok(None);
        }
        migration
            .fault(Severity::Warning, migration.destination(), summary)
            .map(Some)
    });
    Ok(faults.into_iter().collect())
}

fn advised(fault: Option<Fault>, consequence: &str, remedy: &str) -> Faults {
    fault
        .map(|fault| fault.consequence(consequence).remedy(remedy))
        .into()
}
