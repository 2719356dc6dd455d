//! `record-instance`: make a Machine's spec say the type that runs.

use crate::compare::patch;
use crate::families::common::machine_api::{control_plane_set, is_active, set};
use crate::families::common::masters::is_control_plane;
use crate::families::mapi::controller::instances::Instance;
use crate::model::{Assume, Fix, Known, Safety, known};

pub const STRATEGY: &str = "record-instance";

pub fn fix(instance: &Instance, real: &str) -> Fix {
    let patch = patch::set(instance.spec, instance.telltales.size.field, real);
    let mut fix = Fix::new(
        STRATEGY,
        Safety::Safe,
        format!("Write {real}, the type that runs, into the Machine's spec."),
        "The instance is not touched. To get the type that was meant, change the template \
         afterwards.",
        [patch],
    );
    fix.assumes = Some("the instance that runs, not the Machine's spec, is to be recorded".into());

    let may_roll = known::all([
        is_control_plane(instance.cluster, instance.machine),
        set_may_object(instance, real),
    ]);
    if may_roll.or_assume(true, "the fix is then the more guarded") {
        fix.safety = Safety::Disruptive("it can start the replacement of a master");
        fix.effect = "The instance is not touched, but an Active ControlPlaneMachineSet with \
                      another type in its template replaces the master."
            .into();
        fix.lasting = Some("a replacement that has begun goes on");
    }
    fix
}

/// A set that is not in the input may be there all the same.
fn set_may_object(instance: &Instance, real: &str) -> Known<bool> {
    let Some(set) = control_plane_set(instance.cluster)? else {
        return Ok(true);
    };
    let wants_another = set.get(set::PROVIDER_SPEC).and_then(|template| {
        let field = instance.telltales.size.field.pattern();
        Ok(template.unwrap_or_default().at(&field.into())? != real)
    });
    known::all([is_active(set), wants_another])
}
