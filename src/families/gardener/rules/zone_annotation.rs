//! The two rules on an Azure Infrastructure's zone annotation: it is missing, or it is wrong.

use crate::families::gardener::controller::layout::Layout;
use crate::families::gardener::controller::{annotation, zones};
use crate::families::gardener::fixes::annotate_zone;
use crate::families::gardener::kinds::{
    CLUSTER, INFRASTRUCTURE, SHOOT, SHOOT_STATE, infrastructure,
};
use crate::families::gardener::shoot::Shoot;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Severity, View, known};

const DAMAGE: &str = "At the next reconcile or restore the extension tries to delete a subnet that \
    is in use, and fails for good. By then the zone's NAT gateway and its managed public IP may \
    be gone, and that egress address does not come back.";

pub const MISSING: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/zone-annotation-missing",
        run_by: RunBy::AuditAndPreflight,
        subjects: &[INFRASTRUCTURE],
        evidence: &[SHOOT, CLUSTER, SHOOT_STATE],
        sides: PLAIN_SIDES,
        strategies: &[annotate_zone::STRATEGY],
        explanation: Explanation {
            title: "An Azure Infrastructure has lost its zone annotation",
            cause: "A shoot that went from one subnet to one for each zone keeps its old subnet \
                    for one zone, and only an annotation on the Infrastructure says which. \
                    Annotations do not travel in a control plane migration.",
            consequence: DAMAGE,
            remedy: "Put the annotation back before the next reconcile or restore. If the Shoot \
                     has Failed, annotate it with gardener.cloud/operation=retry afterwards.",
        },
    },
    subjects,
    causes: &[Cause {
        id: "annotation-missing",
        test: missing,
    }],
};

pub const WRONG: Rule<Shoot> = Rule {
    info: RuleInfo {
        id: "gardener/zone-annotation-wrong",
        explanation: Explanation {
            title: "An Azure Infrastructure's zone annotation names the wrong zone",
            cause: "The annotation says which zone keeps the subnet from before the shoot had \
                    one for each zone. It was set by hand, or a restore brought back a stale one \
                    from the state, which outlives the annotation.",
            consequence: DAMAGE,
            remedy: "Set the annotation to the old subnet's zone, or remove it if there is no \
                     old subnet.",
        },
        ..MISSING.info
    },
    subjects,
    causes: &[Cause {
        id: "annotation-wrong",
        test: wrong,
    }],
};

fn subjects(shoot: &Shoot) -> Known<usize> {
    let (objects, _) = shoot.on_seeds(INFRASTRUCTURE).split();
    if objects.is_empty() && shoot.given.clone()?.is_none() {
        return Ok(0);
    }
    zones::azure_shoots(shoot)
}

fn missing(shoot: &Shoot) -> Known<Faults> {
    each_with_zones(shoot, |object, layout| {
        let summary = "The shoot still uses its old subnet (*-nodes), but no annotation says for \
                       which zone";
        Ok(annotation::is_missing(shoot, object, layout)?.then(|| summary.to_owned()))
    })
}

fn wrong(shoot: &Shoot) -> Known<Faults> {
    each_with_zones(shoot, |object, layout| {
        if !annotation::is_wrong(object, layout)? {
            return Ok(None);
        }
        let zone = object.require(infrastructure::ZONE)?;
        Ok(Some(format!(
            "The zone annotation gives the old subnet (*-nodes) to zone {zone}, which does not \
             use it"
        )))
    })
}

/// `summarise` says what is wrong with one Infrastructure, if anything is.
fn each_with_zones(
    shoot: &Shoot,
    summarise: impl Fn(View, &Layout) -> Known<Option<String>>,
) -> Known<Faults> {
    let (objects, _) = shoot.on_seeds(INFRASTRUCTURE).split();
    let should_have_one = [
        zones::declares_zones(shoot),
        known::not(shoot.is_restoring()),
    ];
    if objects.is_empty() && known::all(should_have_one)? {
        return Err(shoot.lacks_on_seed(INFRASTRUCTURE));
    }
    Ok(Faults::of_each(shoot.on_seeds(INFRASTRUCTURE), |object| {
        let Some(layout) = annotation::layout(shoot, object)? else {
            return Ok(None);
        };
        Ok(summarise(object, &layout)?.map(|summary| fault(shoot, object, &layout, summary)))
    }))
}

fn fault(shoot: &Shoot, object: View, layout: &Layout, summary: String) -> Fault {
    let fault = shoot
        .fault(Severity::Error, object, summary)
        .expecting(object, infrastructure::ZONE, layout.expected())
        .fixes(
            layout
                .answer()
                .map(|answer| annotate_zone::fix(shoot, object, answer)),
        );
    layout.advise(fault)
}
