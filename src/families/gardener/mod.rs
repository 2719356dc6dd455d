//! Gardener: will a shoot's state survive a control plane migration, may that start, and what
//! replaces its nodes?

mod controller;
mod extension;
mod fixes;
mod garden;
mod history;
mod join;
pub mod kinds;
mod overview;
mod pools;
mod preflight;
mod redact;
mod rules;
mod shoot;

use crate::families::common::kubernetes::SECRET;
use crate::families::history::{Account, Span};
use crate::families::{Description, Family, FollowUp, Judging, RuleInfo};
use crate::model::{
    Assume, Change, Cluster, Effect, Era, Finding, Intake, Known, Outline, Patch, State, Subject,
    World, Write,
};
use pools::controller::restore::Restore;
use preflight::migration::Migration;
use shoot::Shoot;

/// The `gardener/`, `cpm/` and `moved/` rules.
pub struct Gardener;

impl Family for Gardener {
    fn kinds(&self) -> Vec<&'static Intake> {
        let tables = [
            kinds::INTAKES,
            pools::kinds::INTAKES,
            history::kinds::INTAKES,
        ];
        tables.into_iter().flatten().collect()
    }

    fn rules(&self) -> Vec<&'static RuleInfo> {
        let of_shoots = rules::RULES.iter().chain(pools::rules::ON_SHOOTS);
        let mut all: Vec<&RuleInfo> = of_shoots.map(|rule| &rule.info).collect();
        all.extend(preflight::rules::RULES.iter().map(|rule| &rule.info));
        all.extend(pools::rules::ON_MOVES.iter().map(|rule| &rule.info));
        all.extend(history::rules::RULES.iter().map(|rule| &rule.info));
        all
    }

    fn judge(&self, world: &World, judging: &mut Judging) {
        if let Some(batch) = judging.question.batch {
            return preflight::run::judge(world, batch, judging, judge_move);
        }
        let mut shoots = join::shoots(world);
        shoots.retain(Shoot::in_scope);
        for shoot in &shoots {
            judge_shoot(shoot, &shoot.subject(), judging);
        }
        judging.show(|| overview::of_shoots(&shoots));
    }

    fn judge_after(&self, state: State, judging: &mut Judging) {
        self.judge(state.after, judging);
        let assumed = pools::controller::assumptions::notes(state);
        judging.notes.extend(assumed);
    }

    fn effects(&self, state: State) -> Vec<Effect> {
        pools::controller::effects::of(state)
    }

    fn answers_for(&self, change: &Change) -> bool {
        pools::controller::effects::answers_for(change)
    }

    fn outlines(&self) -> &'static [Outline] {
        pools::kinds::OUTLINES
    }

    fn defaults(&self, write: Write) -> Option<Patch> {
        pools::admission::defaults::of(write)
    }

    fn refusal(&self, write: Write) -> Known<Option<String>> {
        pools::admission::refusals::of(write)
    }

    fn restates(&self, finding: &Finding, _effects: &[Effect]) -> bool {
        finding.rule == pools::rules::ROLL_PENDING.info.id
    }

    fn account<'w>(&self, span: Span<'w>) -> Account<'w> {
        history::account(span)
    }

    fn describe(&self, cluster: &Cluster) -> Description {
        let sample = garden::present(cluster, kinds::CLUSTER).first().copied();
        let seed = sample.and_then(|object| {
            object
                .get(kinds::cluster::SEED_NAME)
                .or_assume(None, "it is only shown")
        });
        Description {
            identity: seed.map(|seed| format!("seed {seed}")),
            ..Description::default()
        }
    }

    /// The live seeds and namespaces whose Secrets can show what a final ShootState lacks.
    fn second_round(&self, world: &World) -> Vec<FollowUp> {
        let mut wanted = Vec::new();
        for shoot in join::shoots(world) {
            let states = controller::saved::final_states(&shoot);
            if states.or_assume(0, "the rule is then skipped") == 0 || !shoot.in_scope() {
                continue;
            }
            wanted.extend(shoot.on_live_seeds(SECRET));
        }
        wanted
    }

    fn noise(&self) -> &'static [&'static str] {
        history::NOISE
    }

    fn judge_between(&self, span: Span, judging: &mut Judging) {
        history::judge(span, judging);
    }

    fn second_round_between(&self, span: Span, era: Era) -> Vec<FollowUp> {
        history::secrets_to_list(span, era)
    }

    fn second_round_for_later(&self, world: &World) -> Vec<FollowUp> {
        let shoots = join::shoots(world).into_iter().filter(Shoot::in_scope);
        shoots
            .flat_map(|shoot| shoot.on_live_seeds(SECRET))
            .collect()
    }

    fn not_covered(&self) -> &'static [&'static str] {
        &[
            "whether the destination can reach the source's backup store",
            "whether the shoot's nodes can reach the destination",
            "whether the ShootState grows too large to store (before Gardener v1.129)",
        ]
    }
}

/// What `audit` runs on one shoot.
fn judge_shoot(shoot: &Shoot, subject: &Subject, judging: &mut Judging) {
    judging.apply(rules::RULES, shoot, subject);
    judging.apply(pools::rules::ON_SHOOTS, shoot, subject);
}

/// What `preflight` runs on one shoot.
fn judge_move(migration: &Migration, subject: &Subject, judging: &mut Judging) {
    judging.apply(rules::RULES, migration.shoot, subject);
    judging.apply(preflight::rules::RULES, migration, subject);
    judging.apply(
        pools::rules::ON_MOVES,
        &Restore::of(migration.shoot),
        subject,
    );
}
