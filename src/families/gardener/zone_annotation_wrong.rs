use super::zone_annotation::Fault;
use crate::families::{Check, Explanation, PLAIN_SIDES, Rule};
use crate::model::Kind;

pub const RULE: Rule = Rule {
    id: "gardener/zone-annotation-wrong",
    subjects: &[Kind::Infrastructure],
    evidence: &[Kind::Shoot, Kind::GardenerCluster, Kind::ShootState],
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
