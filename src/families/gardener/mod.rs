//! `gardener/`: will a shoot's state survive a control plane migration, or a restore from its ShootState?

mod analysis;
pub mod extension;
mod join;
pub mod kinds;
pub mod preflight;
mod redact;
mod zone_annotation;
mod zones;

mod extension_too_old;
mod infrastructure_state_unreadable;
mod machine_not_persisted;
mod machine_state_incomplete;
mod shootstate_incomplete;
mod shootstate_missing;
mod shootstate_secret_missing;
mod zone_annotation_missing;
mod zone_annotation_wrong;
mod zone_state_mismatch;

pub use analysis::{Embedded, Phase, Shoot, is_settled};
pub use join::analyse;

use crate::families::legacy::model::Kind;

pub const RULES: &[&crate::families::legacy::Rule<crate::families::gardener::Check>] = &[
    &zone_annotation_missing::RULE,
    &zone_annotation_wrong::RULE,
    &zone_state_mismatch::RULE,
    &infrastructure_state_unreadable::RULE,
    &extension_too_old::RULE,
    &shootstate_missing::RULE,
    &shootstate_secret_missing::RULE,
    &shootstate_incomplete::RULE,
    &machine_state_incomplete::RULE,
    &machine_not_persisted::RULE,
];

/// The Shoot, or its copy on a seed.
pub const SHOOTS: &[Kind] = &[
    crate::families::legacy::kinds::SHOOT,
    crate::families::legacy::kinds::GARDENER_CLUSTER,
];
const STATES: &[Kind] = &[
    crate::families::legacy::kinds::INFRASTRUCTURE,
    crate::families::legacy::kinds::SHOOT_STATE,
];

use crate::families::legacy::{self, Decided, Outcome};
use crate::families::{Family, Judging, RuleInfo, RunBy};
use crate::model::{Intake, Subject, World};

#[derive(Clone, Copy)]
pub enum Check {
    Shoot(fn(&Shoot, &mut Outcome) -> Decided),
    Move(fn(&preflight::Move, &mut Outcome) -> Decided),
}

pub struct Gardener;

impl Family for Gardener {
    fn kinds(&self) -> Vec<&'static Intake> {
        kinds::KINDS.iter().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        static INFOS: std::sync::LazyLock<Vec<&RuleInfo>> = std::sync::LazyLock::new(|| {
            RULES
                .iter()
                .map(|rule| rule.info(RunBy::AuditAndPreflight))
                .chain(
                    preflight::RULES
                        .iter()
                        .map(|rule| rule.info(RunBy::Preflight)),
                )
                .collect()
        });
        INFOS.clone()
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        let question = judging.question;
        let subject = |shoot: &Shoot| Subject::Shoot {
            home: shoot.home().into(),
            title: shoot.title().into(),
        };
        let is_judged = |shoot: &Shoot| {
            shoot.in_scope() && question.focus.is_none_or(|focus| focus == shoot.title())
        };
        let Some(batch) = question.batch else {
            for shoot in analyse(world).iter().filter(|shoot| is_judged(shoot)) {
                for rule in RULES {
                    if let Check::Shoot(check) = rule.check {
                        legacy::run(judging, rule.id, check, shoot, &subject(shoot));
                    }
                }
            }
            return;
        };
        let (mut shoots, mut slots) = batch.select(world);
        for wanted in batch
            .shoots
            .iter()
            .filter(|wanted| !shoots.iter().any(|shoot| Batch::names(wanted, shoot)))
        {
            judging.problems.push(Problem::new(format!(
                "the shoot {wanted} is not in the input"
            )));
        }
        shoots.retain(is_judged);
        if shoots.is_empty() && world.clusters.iter().any(Cluster::has_subjects) {
            explain_empty_batch(world, judging);
        }
        // Shoot by shoot, because each `go` takes a slot from those after it.
        for shoot in &shoots {
            let subject = subject(shoot);
            for rule in RULES.iter().chain(preflight::RULES) {
                match rule.check {
                    Check::Shoot(check) => legacy::run(judging, rule.id, check, shoot, &subject),
                    Check::Move(check) => {
                        legacy::run(judging, rule.id, check, &slots.plan(shoot), &subject)
                    }
                }
            }
            for rule in self.rules() {
                for missing in unreadable_for(shoot, rule) {
                    judging.lack(rule, &subject, missing);
                }
            }
            let candidate = Candidate {
                namespace: shoot.namespace.clone(),
                name: shoot.name.clone(),
                phase: None,
                destination: shoot.destination.clone(),
                doubt: None,
            };
            if judging.conclude(&subject, candidate) == Verdict::Go {
                slots.reserve(shoot);
            }
        }
    }

    fn describe(&self, cluster: &Cluster) -> crate::families::Description {
        let seed = cluster
            .stored(kinds::CLUSTER)
            .first()
            .and_then(|object| object.word("spec.seed.metadata.name"));
        crate::families::Description {
            identity: seed.map(|seed| format!("seed {seed}")),
            version: None,
        }
    }

    /// The live seeds and namespaces whose Secrets can show what a final ShootState lacks.
    fn second_round(&self, world: &World) -> Vec<FollowUp> {
        let shoots = analyse(world);
        let wanting = shoots
            .iter()
            .filter(|shoot| shoot.final_state().is_some() && shoot.in_scope());
        wanting
            .flat_map(|shoot| {
                shoot
                    .seeds
                    .iter()
                    .filter(|seed| seed.is_live())
                    .map(|seed| FollowUp {
                        cluster: seed.name.to_string(),
                        kind: legacy::kinds::SECRET,
                        namespace: shoot.technical_id.clone(),
                    })
            })
            .collect()
    }

    fn not_covered(&self) -> &'static [&'static str] {
        &preflight::NOT_COVERED
    }
}

use crate::families::{Batch, Candidate, FollowUp, Verdict};
use crate::model::{Cluster, Json, Missing, Problem, Role, Scope, Side};

/// In `preflight`: why the objects that a rule reads of this shoot may not all be here.
fn unreadable_for<'s>(
    shoot: &'s Shoot,
    rule: &'static RuleInfo,
) -> impl Iterator<Item = Missing> + 's {
    let read = rule.subjects.iter().chain(
        rule.evidence
            .iter()
            .filter(|kind| **kind == kinds::INFRASTRUCTURE),
    );
    // A ShootState counts only during a restore: before one, migrate will write it anew.
    let read = read.filter(|kind| **kind != kinds::SHOOT_STATE || shoot.is_restoring());
    read.flat_map(move |kind| {
        let namespace = if kind.info().side == Side::Garden {
            &shoot.namespace
        } else {
            &shoot.technical_id
        };
        shoot
            .world
            .clusters
            .iter()
            .filter_map(move |cluster| cluster.is_readable(*kind, Scope::In(namespace)).err())
    })
}

/// An emptied seed is a result. A source that shows no Clusters at all is the wrong input.
fn explain_empty_batch(world: &World, judging: &mut Judging) {
    let sources: Vec<&Cluster> = world
        .clusters
        .iter()
        .filter(|cluster| cluster.role == Some(Role::SourceSeed))
        .collect();
    let is_known = match &sources[..] {
        [] => world
            .stored(kinds::SHOOT)
            .chain(world.stored(kinds::CLUSTER))
            .next()
            .is_some(),
        _ => sources
            .iter()
            .any(|source| source.is_complete(kinds::CLUSTER, None)),
    };
    if is_known || judging.question.allow_empty {
        judging.notes.push("no shoot is left to move".into());
    } else if judging.problems.is_empty() && world.problems.is_empty() {
        judging.problems.push(Problem::new("no shoot to judge: it takes the source seed's Clusters, the garden's Shoots alone, or --shoot"));
    }
}
