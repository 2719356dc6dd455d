use super::zone_annotation::Fault;
use crate::families::{Check, Explanation, PLAIN_SIDES, Rule};
use crate::model::Kind;

pub const RULE: Rule = Rule {
    id: "gardener/zone-annotation-missing",
    subjects: &[Kind::Infrastructure],
    evidence: &[Kind::Shoot, Kind::GardenerCluster, Kind::ShootState],
    sides: PLAIN_SIDES,
    strategies: &["annotate-zone"],
    check: Check::Shoot(|shoot, outcome| {
        shoot.report_annotation(
            Fault::Missing,
            "The Infrastructure has an old subnet, but no annotation says which zone keeps it",
            outcome,
        )
    }),
    explanation: Explanation {
        title: "An Azure Infrastructure has lost its zone annotation",
        cause: "A shoot that went from one subnet to one for each zone keeps its old subnet for one zone, and only an \
                annotation on the Infrastructure says which. Annotations do not travel in a control plane migration.",
        consequence: super::zones::DAMAGE,
        remedy: "Put the annotation back before the next reconcile or restore. If the Shoot has Failed, retry it afterwards.",
    },
};
