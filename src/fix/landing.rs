//! Writes the offers that were accepted, and says exactly what landed.

use super::cluster::{self, Refusal};
use super::file::Files;
use super::homes::Homes;
use super::interrupt::{self, Writing};
use super::offer::Offer;
use super::screen::Screen;
use super::script::Journal;
use crate::compare::patch;
use crate::model::printable::some_of;
use crate::model::{Key, Obj, Patch, World};
use std::collections::HashSet;

/// How an offer fared.
#[derive(PartialEq)]
pub enum Landed {
    Whole,
    /// Wholly or in part. That has been said.
    Failed,
    /// An object has changed since it was judged.
    Conflict,
}

/// Writes to clusters and files, and keeps the way back.
pub struct Landing<'l> {
    homes: Homes<'l>,
    files: Files,
    pub journal: Journal<'l>,
}

/// The patches of one write that have landed.
#[derive(Default)]
struct Receipt {
    patches: Vec<Patch>,
    objects: HashSet<Key>,
}

impl Receipt {
    fn add(&mut self, patch: &Patch) {
        if self.objects.insert(patch.object.key()) {
            self.patches.push(patch.clone());
        }
    }
}

impl<'l> Landing<'l> {
    pub fn new(homes: Homes<'l>, in_place: bool) -> Landing<'l> {
        let files = if in_place {
            Files::remember(homes.world)
        } else {
            Files::default()
        };
        Landing {
            homes,
            files,
            journal: Journal::new(homes),
        }
    }

    /// Writes offers that patch only files, each file once. Returns how many landed. If they
    /// cannot all be staged, each is tried by itself, so that one that fails holds up no other.
    pub async fn write_together(
        &mut self,
        offers: &[Offer],
        world: &mut World,
        screen: &mut Screen<'_>,
    ) -> usize {
        let all: Vec<&Offer> = offers.iter().collect();
        if offers.len() > 1 {
            let (_writing, mut receipt) = (Writing::begin(), Receipt::default());
            let outcome = self.land(&all, world, &mut receipt, screen).await;
            if outcome.is_ok() || !receipt.patches.is_empty() {
                self.tell(&all, &outcome, &receipt, screen);
                let has_landed = |patch: &Patch| receipt.objects.contains(&patch.object.key());
                return offers
                    .iter()
                    .filter(|offer| offer.patches.iter().all(has_landed))
                    .count();
            }
        }
        let mut landed = 0;
        for offer in offers.iter().take_while(|_| !interrupt::was_asked()) {
            landed += usize::from(self.write(offer, world, screen).await == Landed::Whole);
        }
        landed
    }

    pub async fn write(
        &mut self,
        offer: &Offer,
        world: &mut World,
        screen: &mut Screen<'_>,
    ) -> Landed {
        let (_writing, mut receipt) = (Writing::begin(), Receipt::default());
        let outcome = self.land(&[offer], world, &mut receipt, screen).await;
        self.tell(&[offer], &outcome, &receipt, screen);
        match outcome {
            Ok(()) => Landed::Whole,
            Err(Refusal::Conflict) => Landed::Conflict,
            Err(_) => Landed::Failed,
        }
    }

    /// Everything is tried or staged before anything is written.
    async fn land(
        &mut self,
        offers: &[&Offer],
        world: &mut World,
        receipt: &mut Receipt,
        screen: &mut Screen<'_>,
    ) -> Result<(), Refusal> {
        let (mut live, mut in_files) = (Vec::new(), Vec::new());
        for patch in offers.iter().flat_map(|offer| &offer.patches) {
            match self.homes.session(&patch.object) {
                Some(session) => live.push((patch, session)),
                None => in_files.push(patch),
            }
        }
        let evidence: Vec<&Obj> = offers.iter().flat_map(|offer| offer.evidence()).collect();
        let staged = self
            .files
            .stage(&in_files, &evidence)
            .map_err(Refusal::of)?;
        for (patch, session) in &live {
            cluster::send(session, patch, true).await?;
        }
        self.journal.open().map_err(Refusal::of)?;

        for (patch, session) in live {
            let sent = cluster::send(session, patch, false).await;
            // A patch that may have landed needs its way back too.
            if matches!(sent, Ok(_) | Err(Refusal::Uncertain(_))) {
                self.journal.add_live(patch, screen);
            }
            world.put(sent?);
            receipt.add(patch);
        }
        for edited in staged {
            let (path, patches) = self.files.commit(edited).map_err(Refusal::of)?;
            self.journal.add_file(&path, &patches, screen);
            for patch in &patches {
                patch::patched(patch)
                    .into_iter()
                    .for_each(|object| world.put(object));
                receipt.add(patch);
            }
        }
        Ok(())
    }

    fn tell(
        &self,
        offers: &[&Offer],
        outcome: &Result<(), Refusal>,
        receipt: &Receipt,
        screen: &mut Screen,
    ) {
        for Patch { object, .. } in &receipt.patches {
            screen.done(&format!(
                "Patched {} in {}.",
                object.title(),
                self.homes.describe(object)
            ));
        }
        let mut fixes = offers.iter().flat_map(|offer| &offer.fixes);
        if !receipt.patches.is_empty()
            && let Some(lasting) = fixes.find_map(|fix| fix.lasting)
        {
            screen.say(
                "but",
                &format!("Reversing the patch does not undo its effect: {lasting}."),
            );
        }
        let (why, label) = match outcome {
            Ok(()) | Err(Refusal::Conflict) => return,
            Err(Refusal::Failed(why)) => (why, "Not changed"),
            Err(Refusal::Uncertain(why)) => (why, "Not confirmed"),
        };
        let patches: Vec<&Patch> = offers.iter().flat_map(|offer| &offer.patches).collect();
        let rest = patches
            .iter()
            .filter(|patch| !receipt.objects.contains(&patch.object.key()));
        screen.fail(&format!(
            "{why}. {} of {} patches landed. {label}: {}.",
            receipt.patches.len(),
            patches.len(),
            some_of(rest.map(|patch| patch.object.title()), usize::MAX)
        ));
    }
}
