//! What Gardener tells `diff`.

use super::gardens::{Gardens, extensions, not_given};
use super::journey::{Journey, Journeys};
use super::nodes::Nodes;
use super::policies::{OF_ANY_INFRASTRUCTURE, OF_SHOOTS, ON_SEEDS};
use super::rules::RULES;
use crate::compare::changes::Policy;
use crate::families::common::kubernetes::SECRET;
use crate::families::gardener::kinds::{INFRASTRUCTURE, SHOOT};
use crate::families::gardener::shoot::Shoot;
use crate::families::history::{Account, Counterparts, Span};
use crate::families::{FollowUp, Judging};
use crate::model::{Both, Era};

pub fn account(span: Span<'_>) -> Account<'_> {
    let (gardens, journeys) = (Gardens::of(span), Journeys::of(span));
    let mut account = Account {
        objects: gardens.counterparts(),
        machines: Vec::new(),
    };
    for &clusters in span.clusters {
        account.objects.extend(extensions(clusters));
    }
    for era in Era::BOTH {
        let shoots = journeys.alone.of(era).iter();
        let pairs = shoots.filter_map(|shoot| alone(&gardens, era, shoot));
        account.objects.extend(pairs);
    }
    for journey in &journeys.paired {
        add_shoot(&gardens, journey, &mut account);
    }
    account
}

/// The Shoot that `holder` has, against what the other garden shows. A Cluster that came or went
/// shows nothing: it does so in every move.
fn alone<'w>(gardens: &Gardens, holder: Era, shoot: &Shoot<'w>) -> Option<Counterparts<'w>> {
    let object = shoot.object().ok()?;
    let sides = Both::from_fn(|era| {
        if era == holder {
            return Ok(Some(object));
        }
        if shoot.in_garden().is_none() {
            return Err(not_given(SHOOT, object));
        }
        gardens.show_absence(era, object).map(|()| None)
    });
    Some(Counterparts::new(SHOOT, &OF_SHOOTS, sides))
}

fn add_shoot<'w>(gardens: &Gardens, journey: &Journey<'w>, account: &mut Account<'w>) {
    let shoot_of = |era| &journey.sides.of(era).shoot;
    let mut unpaired = None;
    for era in Era::BOTH {
        if shoot_of(era.other()).in_garden().is_none()
            && let Some(pair) = alone(gardens, era, shoot_of(era))
        {
            // A shoot that came or went is one change.
            if pair.sides.of(era.other()).is_ok() {
                return account.objects.push(pair);
            }
            unpaired = Some(pair);
        }
    }
    let paired = journey
        .shoots()
        .ok()
        .map(|shoots| Counterparts::new(SHOOT, &OF_SHOOTS, shoots.map(|object| Ok(Some(object)))));
    account.objects.extend(paired.or(unpaired));

    let policy = journey.infrastructure_policy();
    let policy = policy.unwrap_or(&OF_ANY_INFRASTRUCTURE);
    account
        .objects
        .extend(journey.counterparts(INFRASTRUCTURE, policy));
    for kind in ON_SEEDS {
        account
            .objects
            .extend(journey.counterparts(kind, &Policy::PLAIN));
    }
    let nodes = Nodes::of(journey);
    for group in &nodes.groups {
        account.machines.extend(group.turnovers(journey));
    }
    account.objects.extend(nodes.machines);
}

pub fn judge(span: Span, judging: &mut Judging) {
    if !judging.wants(RULES) {
        return;
    }
    for journey in Journeys::of(span).paired {
        judging.apply(RULES, &journey, &journey.sides.new.shoot.subject());
    }
}

/// The Secrets that `moved/secret-changed` reads, on the live seeds of one side.
pub fn secrets_to_list(span: Span, era: Era) -> Vec<FollowUp> {
    let journeys = Journeys::of(span).paired;
    let moved = journeys.iter().filter(|own| own.has_moved() == Ok(true));
    moved
        .flat_map(|journey| journey.sides.of(era).shoot.on_live_seeds(SECRET))
        .collect()
}
