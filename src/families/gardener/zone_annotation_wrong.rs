use super::zone_annotation::Fault;
use crate::families::gardener::Check;
use crate::families::legacy::model::Kind;
use crate::families::legacy::{Explanation, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "gardener/zone-annotation-wrong",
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
            Fault::Wrong,
            "The zone annotation names a zone that does not have the old subnet",
            outcome,
        )
    }),
    explanation: Explanation {
        title: "An Azure Infrastructure's zone annotation names the wrong zone",
        cause: "It was set by hand, or a restore brought back a stale one from the state, which outlives the annotation.",
        consequence: super::zones::DAMAGE,
        remedy: "Set the annotation to the old subnet's zone, or remove it if there is no old subnet.",
    },
};
