//! Writing a step that has been accepted, and saying exactly what landed.

use super::Run;
use crate::compare::patch;
use crate::families::common::machine_api::MACHINE;
use crate::fix::cluster::{self, Refusal};
use crate::fix::steps::{self, Offer, Step};
use crate::fix::{DryRun, interrupt, show};
use crate::model::printable::shell_word;
use crate::model::{Kind, Patch, World};
use crate::report::text::page::{GREEN, PLAIN};
use crate::source::live::Session;

impl Run<'_> {
    /// `--dry-run=server`. Earlier steps have changed nothing there, so each patch carries them too.
    pub(super) async fn validate(&mut self, offer: &Offer, after: &World) {
        let original = self.original;
        for own in offer
            .patches
            .iter()
            .filter(|_| self.settings.dry_run == DryRun::Server)
        {
            let Some((old, new)) = original
                .stored_one(&own.object.key())
                .zip(after.stored_one(&own.object.key()))
            else {
                continue;
            };
            let mut patches = patch::by_subresource(old, &new.to_value());
            let Some(whole) = patches.find(|whole| whole.subresource() == own.subresource()) else {
                continue;
            };
            let verdict = match self.session(old) {
                Some(session) => Some(cluster::send(session, &whole, true).await),
                None => None,
            };
            match verdict {
                Some(Ok(_)) => self.say(
                    "valid",
                    &format!("The server would accept the patch to {}.", old.title()),
                ),
                Some(Err(Refusal::Conflict)) => {
                    self.fail(&format!("{} has changed since it was read.", old.title()))
                }
                Some(Err(Refusal::Failed(why) | Refusal::Uncertain(why))) => self.fail(&why),
                None => self.say(
                    "note",
                    &format!(
                        "{} is not live, so no server has validated its patch.",
                        old.title()
                    ),
                ),
            };
        }
    }

    pub(super) async fn refresh(&mut self, offer: &Offer, step: &Step) -> Result<(), String> {
        let (mut world, mut listed) = (self.world.clone(), false);
        for object in offer.evidence() {
            // A master that has come or gone changes the fix as much as one that was edited.
            let neighbours = step.of_masters && object.kind == MACHINE;
            if !(neighbours && std::mem::replace(&mut listed, true)) {
                let read = self.sessions.refresh(&mut world, object, neighbours).await;
                read.map_err(|failure| {
                    format!(
                        "{} could not be read again, so nothing was applied: {failure}",
                        object.title()
                    )
                })?;
            }
        }
        self.set_world(world);
        Ok(())
    }

    /// False on a conflict, after which the step is judged again.
    pub(super) async fn write(&mut self, offer: &Offer) -> bool {
        interrupt::hold(true);
        let (mut world, mut landed) = (self.world.clone(), Vec::new());
        let outcome = self.land(offer, &mut world, &mut landed).await;
        self.set_world(world);
        for patch in &landed {
            let text = format!(
                "Patched {} in {}.",
                patch.object.title(),
                self.home(&patch.object)
            );
            self.print(|page, _| page.hanging(("  done", GREEN), 10, &text, PLAIN));
        }
        match &outcome {
            Ok(()) => self.taken += 1,
            Err(Refusal::Conflict) => {}
            Err(Refusal::Failed(why) | Refusal::Uncertain(why)) => {
                let rest = offer
                    .patches
                    .iter()
                    .filter(|patch| !landed.contains(patch))
                    .map(|patch| patch.object.title());
                let label = if matches!(outcome, Err(Refusal::Uncertain(_))) {
                    "Not confirmed"
                } else {
                    "Not changed"
                };
                self.fail(&format!(
                    "{why}. {} of {} patches landed. {label}: {}.",
                    landed.len(),
                    offer.patches.len(),
                    crate::model::printable::some_of(rest, usize::MAX)
                ));
            }
        }
        let flags = |session: &Session| {
            session
                .kubectl_flags()
                .iter()
                .map(|flag| shell_word(flag) + " ")
                .collect()
        };
        self.print(|page, run| {
            show::way_back(page, offer, &landed, |object| {
                run.session(object).map(flags)
            })
        });
        interrupt::hold(false);
        !matches!(outcome, Err(Refusal::Conflict))
    }

    /// Everything is tried or staged before anything is written.
    async fn land(
        &mut self,
        offer: &Offer,
        world: &mut World,
        landed: &mut Vec<Patch>,
    ) -> Result<(), Refusal> {
        let sessions = self.sessions;
        let (live, in_files): (Vec<&Patch>, Vec<&Patch>) = offer
            .patches
            .iter()
            .partition(|patch| self.session(&patch.object).is_some());
        let staged = self
            .files
            .stage(&in_files, &offer.evidence())
            .map_err(Refusal::Failed)?;
        for dry_run in [true, false] {
            for (patch, session) in live
                .iter()
                .filter_map(|patch| Some((*patch, sessions.get(&patch.object.cluster)?)))
            {
                let stored = cluster::send(session, patch, dry_run).await?;
                if !dry_run {
                    world.put(stored);
                    landed.push(patch.clone());
                }
            }
        }
        for file in staged {
            let patches = self.files.commit(file).map_err(Refusal::Failed)?;
            *world = crate::compare::patch::world_after(world, &patches);
            landed.extend(
                patches
                    .into_iter()
                    .filter(|patch| !landed.contains(patch))
                    .collect::<Vec<_>>(),
            );
        }
        Ok(())
    }
}
