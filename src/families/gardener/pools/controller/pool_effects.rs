//! What the next reconcile does to a pool that runs, and stays in the Shoot.

use super::nodes::{Nodes, in_words};
use super::operations;
use super::pair::Pair;
use super::pending::short_names;
use super::roll::Roll;
use super::shoot_edit::{ShootEdit, on_pool};
use super::updates;
use crate::families::gardener::kinds::shoot;
use crate::families::gardener::pools::hash::providers;
use crate::families::gardener::pools::kinds::shared;
use crate::families::gardener::pools::pool::{Pool, Strategy, named};
use crate::families::gardener::pools::running::Running;
use crate::families::gardener::pools::scheme::{Asker, Scheme};
use crate::families::gardener::pools::setting::paths;
use crate::model::{Action, Assume, Count, Effect, Known, Missing, Path, When};

const TO_WAIT: &str = "To roll in the maintenance window instead, set \
                       spec.maintenance.confineSpecUpdateRollout in the same change.";

/// One pool as it runs and as it is edited.
pub struct PoolEdit<'p, 'w> {
    shoot: &'p ShootEdit<'w>,
    running: &'p Running<'w>,
    pair: Pair<'p, 'w>,
    /// From the stored Shoot to the edited one, if that had the pool.
    written: Option<Pair<'p, 'w>>,
    scheme: Scheme,
    roll: Roll,
    /// The annotations whose operations roll it.
    operations: Vec<Path>,
    /// Only a maintenance operation rolls it.
    is_deferred: bool,
}

impl<'p, 'w> PoolEdit<'p, 'w> {
    pub fn of(
        shoot: &'p ShootEdit<'w>,
        running: &'p Running<'w>,
        old: &'p Pool<'w>,
        new: &'p Pool<'w>,
    ) -> Known<PoolEdit<'p, 'w>> {
        let stored = named(&shoot.stored, new.name);
        let pair = shoot.edits.pair(old, stored, new);
        let scheme = Scheme::of(running, old, Asker::Plan);
        let roll = Roll::of(pair, &scheme);
        let (mut operations, mut is_deferred) = (Vec::new(), !roll.is_due());
        for operation in operations::of(shoot.object)? {
            if operation.rolls(new)? {
                operations.push(operation.path(shoot.object));
                is_deferred &= operation.is_deferred;
            }
        }
        Ok(PoolEdit {
            shoot,
            running,
            pair,
            written: stored.map(|old| Pair { old, ..pair }),
            scheme,
            roll,
            operations,
            is_deferred,
        })
    }

    /// While it is hibernated there are no nodes, but a new hash brings new ones on waking.
    pub fn on_wake_up(&self) -> Known<Option<Effect>> {
        if !self.rolls() {
            return Ok(None);
        }
        let created = first_nodes(self.shoot, self.pair.new)?;
        Ok(created.map(|effect| effect.because(self.causes())))
    }

    pub fn effects(&self) -> Known<Vec<Effect>> {
        if let Err(missing) = &self.scheme.holds
            && self.shoot.edits.change_spec()
        {
            return Ok(vec![
                self.unknown(missing.clone(), self.shoot.edits.in_spec()),
            ]);
        }
        let (mut effects, pair) = (Vec::new(), self.pair);
        if self.is_at_rest()? {
            return Ok(self.doubts().into_iter().collect());
        }
        let nodes = Nodes::between(Some((self.running, pair.old)), Some(pair.new))?;
        if self.rolls() || !self.has_unmodelled_zones()? {
            effects.extend(self.resized(&nodes)?);
        }
        let is_in_place = pair.new.is_in_place()?;
        let rolled = nodes.staying(|zone| self.reaches(zone));
        match rolled {
            Some(rolled) if is_in_place => effects.extend(self.drained(rolled)?),
            Some(rolled) => effects.push(self.replaced(rolled)?),
            None => {}
        }
        if let Some(others) = nodes.staying(|zone| !self.reaches(zone)) {
            effects.extend(self.updated(others)?);
        }
        if is_in_place || !self.rolls() {
            effects.extend(self.doubts().or(self.ignored()));
        }
        Ok(effects)
    }

    fn name(&self) -> &str {
        self.pair.new.name
    }

    fn rolls(&self) -> bool {
        self.roll.is_due() || !self.operations.is_empty()
    }

    fn reaches(&self, zone: usize) -> bool {
        self.roll.reaches(zone) || !self.operations.is_empty()
    }

    /// Whether nothing of it is edited, and nothing from the seed could say that something is due.
    fn is_at_rest(&self) -> Known<bool> {
        let has_deployments = self.running.deployments.as_ref().map_err(Clone::clone);
        Ok(self.pair.is_unedited
            && !self.rolls()
            && !self.shoot.was_hibernated
            && !self.running.is_seen
            && has_deployments?.is_empty())
    }

    fn has_unmodelled_zones(&self) -> Known<bool> {
        let (old, new) = (self.pair.old, self.pair.new);
        Ok(providers::of(new)?.is_none() && old.zones()? != new.zones()?)
    }

    fn causes(&self) -> Vec<Path> {
        let mut found = Vec::from_iter(paths(&self.roll.differences()));
        let is_inherited = |path: &Path| {
            let pool = self.pair.new;
            path.starts_with(&pool.version.path()) || path.starts_with(&pool.kubelet.path())
        };
        if let Some(written) = self.written
            && found.iter().any(is_inherited)
        {
            let leaves = updates::of_inheritance(written);
            found.extend(leaves.or_assume(Vec::new(), "the effect stands, with fewer paths"));
        }
        found.extend(self.operations.iter().cloned());
        found
    }

    /// An effect of the new hash, or of the operations.
    fn rolling(&self, action: Action, nodes: Count, what: &str) -> Known<Effect> {
        let causes = self.causes();
        let mut summary = format!(
            "Gardener {what} {} of pool {}, because of {}",
            in_words(nodes),
            self.name(),
            short_names(self.pair.new, &causes)
        );
        summary.push_str(self.assumption());
        let mut effect = if self.is_deferred {
            let effect = Effect::new(action, When::OnMaintenance, self.shoot.object, summary);
            on_pool(self.name(), effect.machines(nodes))
        } else {
            self.shoot.effect(action, self.name(), nodes, summary)?
        };
        effect.drains = true;
        Ok(effect.because(causes))
    }

    fn assumption(&self) -> &'static str {
        if self.roll.rests_on_extension && self.scheme.assumes_latest {
            return " (assuming the latest provider extension)";
        }
        ""
    }

    fn replaced(&self, nodes: Count) -> Known<Effect> {
        let mut effect = self.rolling(Action::Replace, nodes, "drains and replaces")?;
        let is_confined = self.shoot.object.is_true(shared::CONFINED);
        if effect.when == Some(When::Now) && self.operations.is_empty() && is_confined == Ok(false)
        {
            effect.advice = Some(TO_WAIT);
        }
        Ok(effect)
    }

    fn drained(&self, nodes: Count) -> Known<Vec<Effect>> {
        let mut update = self.rolling(Action::Update, nodes, "drains and updates in place")?;
        if self.pair.new.strategy()? == Strategy::ManualInPlace {
            if update.when == Some(When::Now) {
                update.when = Some(When::Stalled);
            }
            update.summary.push_str(
                "; each waits for the label node.machine.sapcloud.io/selected-for-update",
            );
            return Ok(vec![update]);
        }
        if !self.pair.new.surges_in_place()? {
            return Ok(vec![update]);
        }
        // The nodes that surge are new, and as many old ones go. How many that is, timing decides.
        let some = Count { least: 0, ..nodes };
        let replace = self.rolling(Action::Replace, some, "surges by maxSurge, and so replaces")?;
        Ok(vec![update, replace])
    }

    fn updated(&self, nodes: Count) -> Known<Option<Effect>> {
        let Some(written) = self.written.filter(|written| !written.is_unedited) else {
            return Ok(None);
        };
        let because = updates::applied(written)?;
        if because.is_empty() {
            return Ok(None);
        }
        let summary = format!(
            "Gardener applies {} to {} of pool {}, with no drain",
            short_names(written.new, &because),
            in_words(nodes),
            self.name()
        );
        let effect = self
            .shoot
            .effect(Action::Update, self.name(), nodes, summary)?;
        Ok(Some(effect.because(because)))
    }

    fn resized(&self, nodes: &Nodes) -> Known<Vec<Effect>> {
        let mut effects = Vec::new();
        if let Some(count) = nodes.created() {
            effects.push(self.resize(Action::Create, count, "creates")?);
        }
        if let Some(count) = nodes.deleted() {
            effects.push(self.resize(Action::Delete, count, "drains and deletes")?);
        }
        Ok(effects)
    }

    fn resize(&self, action: Action, count: Count, verb: &str) -> Known<Effect> {
        let (count_in_words, name) = (in_words(count), self.name());
        let summary = format!(
            "Gardener {verb} {count_in_words} of pool {name}, \
             to bring each zone within its share of minimum and maximum"
        );
        let mut effect = self.shoot.effect(action, name, count, summary)?;
        effect.drains = action == Action::Delete;
        Ok(effect.because(self.size_causes(action)?))
    }

    fn size_causes(&self, action: Action) -> Known<Vec<Path>> {
        if self.running.blueprint.is_hibernated()? {
            return Ok(vec![self.shoot.object.path_of(shoot::HIBERNATION)]);
        }
        let limit = if action == Action::Create {
            "minimum"
        } else {
            "maximum"
        };
        let mut found = Vec::new();
        for key in [limit, "zones"] {
            found.extend(paths(&self.pair.changes(|pool| pool.at(key))?));
        }
        if found.is_empty() {
            found.push(self.pair.new.at(limit).path());
        }
        Ok(found)
    }

    fn doubts(&self) -> Option<Effect> {
        let first = self.roll.doubts.first()?;
        let because = self
            .roll
            .doubts
            .iter()
            .flat_map(|doubt| doubt.because.clone());
        Some(self.unknown(first.missing.clone(), because.collect()))
    }

    fn unknown(&self, missing: Missing, because: Vec<Path>) -> Effect {
        unknown(self.shoot, self.name(), missing).because(because)
    }

    fn ignored(&self) -> Option<Effect> {
        let because = updates::for_new_nodes(self.pair);
        let because = because.or_assume(Vec::new(), "if it is hashed, the roll has the doubt");
        if because.is_empty() {
            return None;
        }
        let summary = format!(
            "The nodes of pool {} stay as they are: only new ones get {}{}",
            self.name(),
            short_names(self.pair.new, &because),
            self.assumption()
        );
        let effect = Effect::ignore(self.shoot.object, summary);
        Some(on_pool(self.name(), effect.because(because)))
    }
}

/// The nodes of a pool that starts from nothing.
pub fn first_nodes(shoot: &ShootEdit, pool: &Pool) -> Known<Option<Effect>> {
    let Some(nodes) = Nodes::between(None, Some(pool))?.created() else {
        return Ok(None);
    };
    let summary = format!(
        "Gardener creates {} for pool {}",
        in_words(nodes),
        pool.name
    );
    shoot
        .effect(Action::Create, pool.name, nodes, summary)
        .map(Some)
}

pub fn unknown(shoot: &ShootEdit, pool: &str, missing: Missing) -> Effect {
    let summary = format!("What happens to the nodes of pool {pool} cannot be told");
    on_pool(pool, Effect::lacking(shoot.object, summary, missing))
}
