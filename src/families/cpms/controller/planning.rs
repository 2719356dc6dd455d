//! What a change does to one cluster's masters: the generator first, then the operator.

use super::desired::Desired;
use super::observed::Observed;
use super::pass::Pass;
use super::{generator, operator};
use crate::families::common::machine_api::{
    CONTROL_PLANE_MACHINE_SET, HOME, INFRASTRUCTURE, MACHINE, machine,
};
use crate::families::common::masters::is_control_plane;
use crate::families::cpms::kinds::{layout, platform_spec};
use crate::families::mapi::{deletion_hangs, is_let_go_early};
use crate::model::{
    Action, Assume, Change, Cluster, Count, Effect, Known, Missing, Path, State, View, When, known,
    meta,
};

const KEEP_THE_HOOK: &str =
    "Leave etcd's hook on a master that is ready: removing it is how the quorum is lost.";

/// Which set the operator works from once the change is in.
enum Judged {
    Stored(Vec<Effect>),
    Generated(Vec<Effect>),
    NoSet,
}

/// One cluster before and after a change.
struct Planning<'w> {
    state: State<'w>,
    before: &'w Cluster,
    after: &'w Cluster,
    /// Also one that is being deleted.
    set: Option<View<'w>>,
}

/// All that is due to the masters of a cluster of `state.after`.
pub fn effects<'w>(state: State<'w>, after: &'w Cluster) -> Vec<Effect> {
    let sets = after.seen(CONTROL_PLANE_MACHINE_SET, HOME);
    let sets = sets.or_assume_all("a set that may be hidden is not taken to be missing");
    let planning = Planning {
        state,
        before: state.before.cluster(&after.name).unwrap_or(after),
        after,
        set: sets.into_iter().find(|set| set.name() == "cluster"),
    };
    let mut effects = match planning.judge() {
        Ok(Judged::Stored(due)) => planning.with_unused_template(due),
        Ok(Judged::Generated(due)) => planning.with_overwritten_edit(due),
        Ok(Judged::NoSet) => planning.for_want_of_a_set(),
        Err(missing) => return planning.unknown(missing),
    };
    planning.add_machines_own(&mut effects);
    planning.mark_early_departures(&mut effects);
    effects.extend(planning.on_other_sets());
    effects
}

impl<'w> Planning<'w> {
    fn judge(&self) -> Known<Judged> {
        let observed = self.observe();
        let stored = self.set.filter(|set| !set.is_deleting());
        let stored = stored.map(|set| Desired::of(self.after, set));
        let is_generated = match &stored {
            Some(desired) => !desired.is_active.clone()?,
            None => self.set_is_known().is_ok(),
        };
        if is_generated && let Some(desired) = generator::generate(&observed)? {
            let pass = Pass::new(desired, observed);
            return Ok(Judged::Generated(operator::effects(&pass, self.set)?));
        }
        let Some(desired) = stored else {
            return Ok(Judged::NoSet);
        };
        let pass = Pass::new(desired, observed);
        Ok(Judged::Stored(operator::effects(&pass, self.set)?))
    }

    /// Fails if the input may merely lack the set.
    fn set_is_known(&self) -> Known<()> {
        match self.set {
            Some(_) => Ok(()),
            None => self.after.covers(CONTROL_PLANE_MACHINE_SET, HOME),
        }
    }

    /// The set's conditions are those from before the change, so they speak only for that spec.
    fn observe(&self) -> Observed<'w> {
        let Some(set) = self.set else {
            return Observed::without_set(self.after);
        };
        let mut observed = Observed::of(self.after, set);
        if !self.edits_of_set(layout::SPEC.pattern()).is_empty() {
            observed.reported_error = Ok(None);
        }
        observed
    }

    fn edits_of_set(&self, below: &str) -> Vec<Path> {
        let change = self.set.and_then(|set| self.state.change_of(set));
        change.map_or_else(Vec::new, |change| change.paths_in(below))
    }

    /// The same for its whole `spec`, also if the set is new.
    fn written_spec(&self) -> Vec<Path> {
        let change = self.set.and_then(|set| self.state.change_of(set));
        change.map_or_else(Vec::new, written_spec)
    }

    fn with_unused_template(&self, mut due: Vec<Effect>) -> Vec<Effect> {
        if due.is_empty() {
            let places = [layout::TEMPLATES.pattern(), layout::NAME_PREFIX.pattern()];
            let edits = places.map(|place| self.edits_of_set(place)).concat();
            let summary = "every master still counts as up to date, so none is replaced";
            due.extend(ignored(self.set, summary, edits));
        }
        due
    }

    fn with_overwritten_edit(&self, mut due: Vec<Effect>) -> Vec<Effect> {
        let summary = "the set is Inactive, so it is rebuilt from the masters and the edit is lost";
        let edits = self.written_spec();
        due.extend(ignored(self.set, summary, edits).map(|effect| Effect {
            advice: Some("An edit lasts only if the same change sets spec.state to Active."),
            ..effect
        }));
        due
    }

    fn for_want_of_a_set(&self) -> Vec<Effect> {
        let Err(missing) = self.set_is_known() else {
            return Vec::new();
        };
        let places = [
            machine::PROVIDER_SPEC.pattern(),
            meta::LABELS.pattern(),
            meta::DELETED.pattern(),
        ];
        let mut effects = Vec::new();
        for change in self.changed_masters() {
            let edits = places.map(|place| change.paths_in(place)).concat();
            if !edits.is_empty() {
                let summary = "a ControlPlaneMachineSet, if the cluster has one, may replace it";
                let effect = Effect::lacking(change.current(), summary, missing.clone());
                effects.push(effect.because(edits));
            }
        }
        for change in self.state.changes_in(self.after) {
            let domains = [
                platform_spec::NUTANIX_DOMAINS,
                platform_spec::VSPHERE_DOMAINS,
            ];
            let edits = domains
                .map(|place| change.paths_in(place.pattern()))
                .concat();
            if change.current().kind() == INFRASTRUCTURE && !edits.is_empty() {
                let summary = "a ControlPlaneMachineSet, if the cluster has one, may replace the \
                               masters in these failure domains";
                let effect = Effect::lacking(change.current(), summary, missing.clone());
                effects.push(effect.because(edits));
            }
        }
        effects
    }

    /// One `unknown`, unless the change has nothing to do with the masters.
    fn unknown(&self, missing: Missing) -> Vec<Effect> {
        let is_read = |change: &&Change| {
            [CONTROL_PLANE_MACHINE_SET, INFRASTRUCTURE].contains(&change.current().kind())
        };
        let read = self.state.changes_in(self.after).filter(is_read);
        let Some(first) = read.chain(self.changed_masters()).next() else {
            return Vec::new();
        };
        let summary = match missing {
            Missing::Halted(_) => {
                "the operator cannot work with this state, and replaces nothing \
                 until that is mended"
            }
            _ => "the input does not show which masters the operator replaces",
        };
        let on = self.set.unwrap_or(first.current());
        let edits = self.edits_of_set(layout::SPEC.pattern());
        vec![Effect::lacking(on, summary, missing).because(edits)]
    }

    /// What happens to a master whatever the operator does.
    fn add_machines_own(&self, effects: &mut Vec<Effect>) {
        let machines = self.after.seen(MACHINE, HOME);
        for master in machines.or_assume_all("a Machine that was changed is in the input") {
            if master.is_deleting()
                && is_control_plane(self.after, master) == Ok(true)
                && !effects.iter().any(|effect| effect.is_on(master))
            {
                effects.push(self.unreplaced(master));
            }
        }
        for change in self.changed_masters() {
            let master = change.current();
            if change.old().is_none() {
                let summary = "the Machine API creates its instance";
                let effect = Effect::new(Action::Create, When::Now, master, summary);
                effects.push(effect.machines(Count::exactly(1)));
            } else if effects.iter().any(|effect| effect.is_on(master)) {
                continue;
            } else if master.is_deleting() {
                effects.push(self.unreplaced(master));
            } else {
                let summary = "only the Machine object changes; its VM stays as it is";
                let edits = change.paths_in(machine::PROVIDER_SPEC.pattern());
                effects.extend(ignored(Some(master), summary, edits));
            }
        }
    }

    fn unreplaced(&self, master: View) -> Effect {
        let hangs = deletion_hangs(self.after, master);
        if hangs.or_assume(false, "going now is the graver answer") {
            let summary = "nothing replaces it, so etcd keeps its member and the deletion hangs";
            return operator::deletion(master, When::Stalled, summary);
        }
        let summary = match self.set_is_known() {
            Ok(()) => "it goes, and no set replaces it",
            Err(_) => "it goes; the input does not show whether a set replaces it",
        };
        operator::deletion(master, When::Now, summary)
    }

    /// A deletion that was under way is a new one once nothing holds the master back.
    fn mark_early_departures(&self, effects: &mut [Effect]) {
        for change in self.changed_masters() {
            if !is_let_go_early(self.after, change).or_assume(true, "that is the graver answer") {
                continue;
            }
            let is_its_end =
                |effect: &&mut Effect| effect.action.is_removal() && effect.is_on(change.current());
            for effect in effects.iter_mut().filter(is_its_end) {
                effect.is_restarted = true;
                effect.summary = "without etcd's hook it is drained and deleted at once, although \
                                  the cluster still needs its etcd member"
                    .into();
                effect.advice = Some(KEEP_THE_HOOK);
            }
        }
    }

    /// The operator acts only on the set named `cluster` in the Machine API's namespace.
    fn on_other_sets(&self) -> impl Iterator<Item = Effect> {
        self.state.changes_in(self.after).filter_map(|change| {
            let other = change.current();
            let is_own = self.set.is_some_and(|set| set.is_same_object(other));
            if other.kind() != CONTROL_PLANE_MACHINE_SET || is_own {
                return None;
            }
            let summary = "the operator reads only openshift-machine-api/cluster";
            ignored(Some(other), summary, written_spec(change))
        })
    }

    /// The changes to Machines that are masters before or after, or may be.
    fn changed_masters(&self) -> impl Iterator<Item = &'w Change> {
        self.state.changes_in(self.after).filter(|change| {
            let was = change.old().map(|old| is_control_plane(self.before, old));
            let is = is_control_plane(self.after, change.current());
            change.current().kind() == MACHINE
                && known::any(was.into_iter().chain([is])) != Ok(false)
        })
    }
}

fn written_spec(change: &Change) -> Vec<Path> {
    if change.old().is_none() {
        return vec![layout::SPEC.pattern().into()];
    }
    change.paths_in(layout::SPEC.pattern())
}

fn ignored(object: Option<View>, summary: &str, edits: Vec<Path>) -> Option<Effect> {
    if edits.is_empty() {
        return None;
    }
    Some(Effect::ignore(object?, summary).because(edits))
}
