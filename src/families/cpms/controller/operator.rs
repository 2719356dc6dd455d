//! The operator: from one pass over a control plane to what happens to its masters.

use super::assessment::Replica;
use super::master::oldest_first;
use super::pass::Pass;
use super::stalls::{self, Stall};
use crate::families::common::machine_api::{machine, set};
use crate::model::{Action, Assume, Count, Effect, Known, Path, View, When, meta};

const ROLL_BY_HAND: &str =
    "To roll by hand instead, set spec.strategy.type to OnDelete in the same change.";
const FINAL: &str = "A deletion cannot be taken back once it has begun.";

/// All that is due. A set that is yet to be generated has no object, so nothing is said of it.
pub fn effects(pass: &Pass, set: Option<View>) -> Known<Vec<Effect>> {
    pass.judged()?;
    pass.observed.complete.clone()?;
    let released = released(pass)?;
    if released.is_empty() {
        return reconcile(pass, set);
    }
    let mut observed = pass.observed.clone();
    let is_released = |master: View| released.iter().any(|one| one.is_same_object(master));
    observed.masters.retain(|master| !is_released(master.view));
    let mut effects = reconcile(&Pass::new(pass.desired.clone(), observed), set)?;
    let summary = "it is one more than the set has replicas, and nothing takes its place";
    effects.extend(
        released
            .iter()
            .map(|master| deletion(*master, When::Now, summary)),
    );
    Ok(effects)
}

/// The end of a master that someone has deleted.
pub fn deletion(master: View, when: When, summary: &str) -> Effect {
    Effect::new(Action::Delete, when, master, summary)
        .machines(Count::exactly(1))
        .because([master.path_of(meta::DELETED)])
}

/// The masters of the excess indexes that are already on their way out, highest index first.
fn released<'w>(pass: &Pass<'w>) -> Known<Vec<View<'w>>> {
    let indexes = pass.indexes()?;
    let excess = indexes.len().saturating_sub(pass.desired.replicas.clone()?);
    let emptying = indexes
        .into_values()
        .rev()
        .filter(|masters| masters.iter().all(|master| master.is_leaving()));
    Ok(emptying
        .take(excess)
        .flatten()
        .map(|one| one.view)
        .collect())
}

fn reconcile(pass: &Pass, set: Option<View>) -> Known<Vec<Effect>> {
    let timing = Timing {
        is_active: pass.desired.is_active.clone()?,
        rolls: pass.desired.rolls.clone()?,
        stall: stalls::first(pass),
        unfillable: stalls::unfillable_index(pass).or_assume(None, "due now is the graver answer"),
    };
    let mut effects = Vec::new();
    for (index, masters) in pass.indexes()? {
        effects.extend(of_index(&timing, index, masters)?);
    }
    let shortfall = pass.shortfall()?;
    if let Some(set) = set
        && shortfall > 0
    {
        let start = timing.start(i32::MAX);
        let summary = start.before("the operator creates a master for each empty index");
        let effect = Effect::new(Action::Create, start.when(), set, summary)
            .machines(Count::exactly(shortfall as u64))
            .because([set.path_of(set::REPLICAS)]);
        effects.push(effect);
    }
    Ok(effects)
}

fn of_index(timing: &Timing, index: i32, masters: Vec<&Replica>) -> Known<Vec<Effect>> {
    let masters = oldest_first(masters, |master| master.age())?;
    let good: Vec<bool> = masters
        .iter()
        .map(|master| master.is_good())
        .collect::<Known<_>>()?;
    let newest_good = good.iter().rposition(|is_good| *is_good);

    let mut effects = Vec::new();
    for (position, master) in masters.into_iter().enumerate() {
        let is_surplus = timing.rolls && good[position] && Some(position) != newest_good;
        if master.stays()? && !is_surplus {
            continue;
        }
        let needs_successor = newest_good.is_none() && effects.is_empty();
        let effect = if needs_successor {
            replacement(timing.start_for(index, master), master)
        } else {
            removal(timing.start_for(index, master), master)
        };
        effects.push(effect.because(reasons(master)?));
    }
    Ok(effects)
}

fn replacement(start: Start, master: &Replica) -> Effect {
    let what = if master.is_leaving() {
        "the operator creates a successor, and the old master goes once its etcd member has moved"
    } else if start.when() == When::OnDelete {
        "the operator creates a successor from the template"
    } else {
        "one at a time, each with its etcd member"
    };
    let advice = if master.is_leaving() {
        FINAL
    } else {
        ROLL_BY_HAND
    };
    let effect = Effect::new(
        Action::Replace,
        start.when(),
        master.view,
        start.before(what),
    );
    Effect {
        advice: (start.when() == When::Now).then_some(advice),
        ..effect.machines(Count::exactly(1))
    }
}

fn removal(start: Start, master: &Replica) -> Effect {
    if master.is_leaving() {
        return deletion(master.view, When::Now, "another master has its index");
    }
    let what = "it goes with no successor of its own, since another master has its index";
    Effect::new(
        Action::Delete,
        start.when(),
        master.view,
        start.before(what),
    )
    .machines(Count::exactly(1))
}

fn reasons(master: &Replica) -> Known<Vec<Path>> {
    let spec = master.view.path_of(machine::PROVIDER_SPEC);
    let differences = master.comparison()?.differences.iter();
    let mut paths: Vec<Path> = differences.map(|one| spec.join(&one.path)).collect();
    if master.is_leaving() {
        paths.push(master.view.path_of(meta::DELETED));
    }
    if paths.is_empty() {
        paths.push(master.view.path_of(meta::NAME));
    }
    Ok(paths)
}

/// What decides when the operator acts.
struct Timing {
    is_active: bool,
    rolls: bool,
    stall: Option<Stall>,
    unfillable: Option<i32>,
}

/// What the operator waits for.
enum Start {
    Now,
    OnActivation,
    OnDelete,
    Stalled(Stall),
}

impl Timing {
    /// The operator takes the indexes in order, so one that it cannot fill stops those above it.
    fn start(&self, index: i32) -> Start {
        if !self.is_active {
            return Start::OnActivation;
        }
        match (&self.stall, self.unfillable) {
            (Some(stall), _) => Start::Stalled(stall.clone()),
            (None, Some(empty)) if empty < index => Start::Stalled(Stall::Unfillable(empty)),
            _ => Start::Now,
        }
    }

    fn start_for(&self, index: i32, master: &Replica) -> Start {
        match self.start(index) {
            Start::Now if !self.rolls && !master.is_leaving() => Start::OnDelete,
            start => start,
        }
    }
}

impl Start {
    fn when(&self) -> When {
        match self {
            Start::Now => When::Now,
            Start::OnActivation => When::OnActivation,
            Start::OnDelete => When::OnDelete,
            Start::Stalled(_) => When::Stalled,
        }
    }

    /// What happens, led by what it waits for.
    fn before(&self, what: &str) -> String {
        match self {
            Start::Now => what.to_owned(),
            Start::OnActivation => format!("once the set is made Active: {what}"),
            Start::OnDelete => format!("once someone deletes it: {what}"),
            Start::Stalled(stall) => {
                format!("held up, because {stall}; then {what}")
            }
        }
    }
}
