//! One pool before and after a change, with its machines as CAPZ will then judge them.

use super::edits::{Edits, Touch};
use crate::families::capz::controller::{Machine, Pending, Pool, Survey, referred_name};
use crate::families::capz::kinds::{AZURE_POOL_MACHINE, capi_machine, machine, owner, pool};
use crate::model::{Assume, Change, Known, State, View, known};
use std::collections::HashMap;

/// What a change does to the image that CAPZ asks Azure for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImageEdit {
    Untouched,
    /// The spec has other words for the image that the scale set has.
    Respelt,
    Changed,
}

/// A pool on its way from one state to the next. With no change, the two are alike.
pub struct Transition<'w> {
    /// None if the change creates the pool.
    pub before: Option<Pool<'w>>,
    pub after: Pool<'w>,
    /// All that bear on the pool.
    pub changes: Vec<&'w Change>,
    pub edits: Edits,
    pub image: Known<ImageEdit>,
    /// How many of its machines the change deletes by name.
    pub leaving: u64,
}

/// Every pool of the result, also those that are being deleted.
pub fn transitions(state: State<'_>) -> Vec<Transition<'_>> {
    let mut all = Vec::new();
    for cluster in &state.after.clusters {
        let earlier = state.before.cluster(&cluster.name).into_iter();
        let mut before: HashMap<_, _> = earlier
            .flat_map(|earlier| Survey::pools_of(state.before, earlier))
            .map(|pool| (pool.view.key(), pool))
            .collect();
        let indirect: Vec<&Change> = state
            .changes_in(cluster)
            .filter(|change| is_bootstrap_config(change) || deleted_machine(change).is_some())
            .collect();
        for after in Survey::pools_of(state.after, cluster) {
            let before = before.remove(&after.view.key());
            all.push(Transition::new(state, before, after, &indirect));
        }
    }
    all
}

/// The subjects of the rules, once the change is in.
pub fn pools_after(state: State<'_>) -> Vec<Pool<'_>> {
    let pools = transitions(state).into_iter().map(|own| own.after);
    pools.filter(|pool| !pool.view.is_deleting()).collect()
}

pub fn is_bootstrap_config(change: &Change) -> bool {
    let kind = change.current().kind();
    kind.info().group == "bootstrap.cluster.x-k8s.io" && !kind.name().ends_with("Template")
}

/// The name of the AzureMachinePoolMachine that the change deletes, itself or through its Machine.
pub fn deleted_machine(change: &Change) -> Option<&str> {
    let view = change.current();
    if !change.is_deletion() {
        return None;
    }
    if view.kind() == AZURE_POOL_MACHINE {
        return Some(view.name());
    }
    if view.kind().info().group != "cluster.x-k8s.io" || view.kind().name() != "Machine" {
        return None;
    }
    let target = view.get(capi_machine::INFRASTRUCTURE);
    let name = target.and_then(|target| referred_name(target, AZURE_POOL_MACHINE.name()));
    name.or_assume(None, "a change that no pool answers for is unknown")
}

impl<'w> Transition<'w> {
    pub fn unchanged(pool: &Pool<'w>) -> Transition<'w> {
        Transition {
            before: Some(pool.clone()),
            after: pool.clone(),
            changes: Vec::new(),
            edits: Edits::default(),
            image: Ok(ImageEdit::Untouched),
            leaving: 0,
        }
    }

    fn new(
        state: State<'w>,
        before: Option<Pool<'w>>,
        after: Pool<'w>,
        indirect: &[&'w Change],
    ) -> Transition<'w> {
        let mut own = Transition {
            before,
            ..Transition::unchanged(&after)
        };
        own.gather_edits(state);
        for change in indirect {
            if change.current().namespace() == after.view.namespace() {
                own.gather_indirect(change);
            }
        }
        let is_patched = own.before.as_ref().map_or(Ok(false), Pool::is_patched);
        own.after.pending = Some(Pending {
            edits: own.edits.all_paths(),
            is_patched,
        });
        if let Some(before) = own.before.clone() {
            own.image = image_edit(&before, &own.after, &own.edits);
            own.judge_machines(&before);
        }
        own
    }

    /// The state's pool, or the new one.
    pub fn earlier(&self) -> &Pool<'w> {
        self.before.as_ref().unwrap_or(&self.after)
    }

    fn gather_edits(&mut self, state: State<'w>) {
        let change_of = |view: &Known<Option<View>>| {
            let why = "a change that no pool answers for is unknown";
            state.change_of(view.clone().or_assume(None, why)?)
        };
        if let Some(change) = state.change_of(self.after.view) {
            self.edits.add_pool(change);
            self.changes.push(change);
        }
        if let Some(change) = change_of(&self.after.owner).or(change_of(&self.earlier().owner)) {
            self.edits.add_owner(change);
            self.changes.push(change);
        }
        if let Some(change) = change_of(&self.after.workload) {
            self.edits.add_cluster(change);
            self.changes.push(change);
        }
    }

    fn gather_indirect(&mut self, change: &'w Change) {
        if let Some(name) = deleted_machine(change) {
            let seen = &mut self.after.machines.seen;
            let Some(own) = seen.iter_mut().find(|own| own.view.name() == name) else {
                return;
            };
            own.is_live = Ok(false);
            let is_counted = |other: &&Change| deleted_machine(other) == Some(name);
            self.leaving += u64::from(!self.changes.iter().any(is_counted));
            self.changes.push(change);
        } else if self.boots_from(change.current()) == Ok(true) {
            self.edits.add_bootstrap_config(change);
            self.changes.push(change);
        }
    }

    fn boots_from(&self, config: View) -> Known<bool> {
        let target = self.after.require_owner()?.get(owner::BOOTSTRAP_CONFIG)?;
        Ok(referred_name(target, config.kind().name())? == Some(config.name()))
    }

    fn judge_machines(&mut self, before: &Pool) {
        let judge = |own: &Machine| match self.image.clone()? {
            ImageEdit::Untouched => Ok(None),
            ImageEdit::Changed => Ok(Some(true)),
            ImageEdit::Respelt => is_stale_once_respelt(before, &self.after, own),
        };
        let verdicts: Vec<_> = self.after.machines.seen.iter().map(judge).collect();
        for (own, verdict) in self.after.machines.seen.iter_mut().zip(verdicts) {
            own.turns_stale = verdict.transpose();
        }
    }
}

fn image_edit(before: &Pool, after: &Pool, edits: &Edits) -> Known<ImageEdit> {
    if !edits.has(Touch::Image) {
        let picks_another = known::any([
            Ok(edits.has(Touch::Version)),
            known::all([
                Ok(edits.has(Touch::WindowsVersion)),
                after.view.is(pool::OS_TYPE, "Windows"),
            ]),
        ]);
        if known::all([picks_another, known::not(after.view.has(pool::IMAGE))])? {
            return Ok(ImageEdit::Changed);
        }
        return Ok(ImageEdit::Untouched);
    }
    let Some((old, new)) = before.desired_image()?.zip(after.image()?) else {
        return Ok(ImageEdit::Changed);
    };
    let (old_request, new_request) = (old.request()?, new.request()?);
    let is_same_request = known::all([
        old_request.is_exactly(&new_request),
        Ok(old.is_third_party()? == new.is_third_party()?),
    ]);
    let follows_azure = known::all([
        old_request.is_same_image(&new_request),
        matches_azure(after),
    ]);
    if known::any([is_same_request, follows_azure])? {
        return Ok(ImageEdit::Respelt);
    }
    Ok(ImageEdit::Changed)
}

fn matches_azure(pool: &Pool) -> Known<bool> {
    match pool.model_at_rest()? {
        Some(model) => known::not(pool.reads_back_another_image(model)),
        None => Ok(false),
    }
}

/// `None` leaves it to the machine's status.
fn is_stale_once_respelt(before: &Pool, after: &Pool, own: &Machine) -> Known<Option<bool>> {
    if after.is_lossy()? {
        return Ok(Some(true));
    }
    if let Some(scale_set) = after.scale_set.as_ref().map_err(Clone::clone)?
        && let Some(id) = own.view.get(machine::PROVIDER_ID)?
        && let Some(vm) = scale_set.instance(id)
    {
        return after.image_differs(vm).map(Some);
    }
    let was_misspelt = before.model_at_rest()?.is_some() && !matches_azure(before)?;
    let is_cured = before.is_lossy()? || (was_misspelt && matches_azure(after)?);
    Ok(is_cured.then_some(false))
}
