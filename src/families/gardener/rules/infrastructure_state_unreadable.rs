//! The webhook that starts an Azure restore must be able to read the state.

use crate::families::gardener::controller::azure_state::{AZURE_API, Form, form};
use crate::families::gardener::controller::restore::{self, RestoreSource};
use crate::families::gardener::controller::zones;
use crate::families::gardener::fixes::reconcile;
use crate::families::gardener::kinds::{
    INFRASTRUCTURE, SHOOT_STATE, SHOOTS, azure_state, infrastructure,
};
use crate::families::gardener::shoot::{Shoot, is_being_restored};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, known};

pub const RULE: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/infrastructure-state-unreadable",
        run_by: RunBy::AuditAndPreflight,
        subjects: &[INFRASTRUCTURE, SHOOT_STATE],
        evidence: SHOOTS,
        sides: PLAIN_SIDES,
        strategies: &[reconcile::STRATEGY],
        explanation: Explanation {
            title: "An Azure Infrastructure's state is in a form that the restore cannot read",
            cause: "It is a bare Terraform state from before extension v1.27.0, or what is left \
                    when the switch from Terraform to the flow reconciler stops after its first \
                    write.",
            consequence: "On the destination the extension's webhook denies the update that \
                          starts the restore, and the shoot stays without a control plane.",
            remedy: "Reconcile the Infrastructure on the source before the move, which writes \
                     the state anew. During a restore, set the zone annotation on the \
                     destination's Infrastructure by hand.",
        },
    },
    subjects: zones::azure_shoots,
    causes: &[Cause {
        id: "unknown-form",
        test: unknown_form,
    }],
};

fn unknown_form(shoot: &Shoot) -> Known<Faults> {
    if zones::declared_zones(shoot)?.is_some_and(|zones| zones.is_empty()) {
        return Ok(Faults::none());
    }
    let (objects, _) = shoot.on_seeds(INFRASTRUCTURE).split();
    let is_saved = zones::saved_state(shoot).map(|state| state.is_some());
    let has_state = objects
        .iter()
        .map(|object| object.has(infrastructure::STATE));
    if zones::declares_zones(shoot)? && !known::any(has_state.chain([is_saved]))? {
        let object = objects
            .first()
            .ok_or_else(|| shoot.lacks_on_seed(INFRASTRUCTURE))?;
        object.require(infrastructure::STATE)?;
    }
    // With the annotation in place, the webhook does not look at the state.
    let on_destination = objects.into_iter().map(|object| {
        let lacks_zone = object.get(infrastructure::ZONE).map(|zone| zone.is_none());
        let counts = known::all([is_being_restored(object), lacks_zone]);
        Ok(RestoreSource::of_infrastructure(object, counts))
    });
    let faults = restore::sources(shoot)
        .into_iter()
        .chain(on_destination)
        .map(|source| {
            let source = source?;
            known::provided(source.counts.clone(), unreadable(shoot, &source))
        });
    Ok(faults.collect())
}

fn unreadable(shoot: &Shoot, source: &RestoreSource) -> Known<Option<Fault>> {
    let Some(state) = source.state.clone()? else {
        return Ok(None);
    };
    if form(state)? != Form::Other {
        return Ok(None);
    }
    if !zones::declares_zones(shoot)? {
        shoot.object()?;
    }
    let summary = "The Infrastructure's state is in an old or half-converted form, which a \
                   restore cannot read";
    let fault = shoot
        .fault(source.severity(shoot), source.object, summary)
        .expecting(state, azure_state::API_VERSION, AZURE_API)
        .fixes(
            source
                .infrastructure()
                .and_then(|object| reconcile::fix(shoot, object)),
        );
    Ok(Some(fault))
}
