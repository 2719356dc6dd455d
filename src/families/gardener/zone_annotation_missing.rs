use super::zone_annotation::Fault;
use crate::families::gardener::Check;
use crate::families::legacy::model::Kind;
use crate::families::legacy::{Explanation, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "gardener/zone-annotation-missing",
    subjects: &[crate::families::legacy::kinds::INFRASTRUCTURE],
    evidence: &[
        crate::families::legacy::kinds::SHOOT,
        crate::families::legacy::kinds::GARDENER_CLUSTER,
        crate::families::legacy::kinds::SHOOT_STATE,
    ],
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
