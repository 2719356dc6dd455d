//! Takes the steps round by round: judge again, show, ask, write.

use super::ask::Answer;
use super::closing::Closing;
use super::consent::{Consent, Progress};
use super::foresight::Present;
use super::homes::Homes;
use super::landing::{Landed, Landing};
use super::offer::Offer;
use super::round::{Proposal, next_round};
use super::screen::Screen;
use super::script::{self, Script};
use super::settings::{DryRun, Settings};
use super::steps::{Index, Step, steps};
use super::{cluster, interrupt, show};
use crate::audit::{Audit, Options, audit};
use crate::compare::patch;
use crate::model::{Cluster, World};
use crate::source::live::Sessions;
use std::collections::VecDeque;
use std::io::Write;

/// How often a fix is planned anew for an object that keeps changing.
const ATTEMPTS: usize = 8;

struct Run<'r> {
    settings: &'r Settings,
    options: &'r Options,
    homes: Homes<'r>,
    screen: Screen<'r>,
    consent: Consent<'r>,
    landing: Landing<'r>,
    script: Script,
    /// With the patches that were taken. With `--emit` and in a dry run, only this holds them.
    world: World,
    /// Offers for files that need no prompt. They are written at the end of their round.
    pending: Vec<Offer>,
    is_dry: bool,
    offered: usize,
    taken: usize,
}

/// How a run goes on after a step.
#[derive(PartialEq)]
enum Flow {
    Next,
    /// The rest of the round was planned for other objects or another strategy.
    NewRound,
    Stop,
}

/// Returns the exit status.
pub async fn run(
    world: &World,
    options: &Options,
    settings: &Settings,
    sessions: &Sessions,
    out: &mut dyn Write,
) -> anyhow::Result<u8> {
    if let Some(folder) = &settings.emit {
        script::check_folder(folder)?;
    }
    interrupt::install();
    let homes = Homes { world, sessions };
    let has_destination =
        settings.in_place || settings.emit.is_some() || world.clusters.iter().any(Cluster::is_live);
    let mut run = Run {
        settings,
        options,
        homes,
        screen: Screen::new(out, settings.width),
        consent: Consent::new(settings, homes),
        landing: Landing::new(homes, settings.in_place),
        script: Script::default(),
        world: world.clone(),
        pending: Vec::new(),
        is_dry: settings.dry_run != DryRun::None || !has_destination,
        offered: 0,
        taken: 0,
    };
    let first = audit(world, options);
    let last = run.take_all(&first).await;
    run.finish(&first, last.as_ref().unwrap_or(&first))
}

impl Run<'_> {
    /// Returns the last audit, if there was any step.
    async fn take_all(&mut self, first: &Audit) -> Option<Audit> {
        let mut queue = steps(first, self.options);
        let mut progress = Progress {
            number: 0,
            total: queue.len(),
            has_more_alike: false,
        };
        let mut latest = None;
        while let Some(next) = queue.front() {
            let named = self.consent.strategies_for(next.rule);
            let findings = Index::of(latest.as_ref().unwrap_or(first));
            let round = next_round(self.present(&findings), &mut queue, &named);
            let flow = self
                .take_round(round.into(), &mut queue, &mut progress)
                .await;
            latest = Some(audit(&self.world, self.options));
            if flow == Flow::Stop {
                break;
            }
        }
        latest
    }

    fn present<'p>(&'p self, findings: &'p Index<'p>) -> Present<'p> {
        Present {
            world: &self.world,
            findings,
            options: self.options,
        }
    }

    async fn take_round(
        &mut self,
        mut round: VecDeque<Proposal>,
        queue: &mut VecDeque<Step>,
        progress: &mut Progress,
    ) -> Flow {
        let mut flow = Flow::Next;
        while flow == Flow::Next
            && let Some(proposal) = round.pop_front()
        {
            let next = round.front().map(|next| &next.step).or(queue.front());
            progress.has_more_alike = next.is_some_and(|next| next.rule == proposal.step.rule);
            progress.number += 1;
            flow = self.step(proposal, *progress).await;
            if interrupt::was_asked() || self.screen.error().is_some() {
                flow = Flow::Stop;
            }
        }
        round
            .into_iter()
            .rev()
            .for_each(|proposal| queue.push_front(proposal.step));
        self.write_pending().await;
        if interrupt::was_asked() {
            Flow::Stop
        } else {
            flow
        }
    }

    async fn write_pending(&mut self) {
        let pending = std::mem::take(&mut self.pending);
        self.taken += self
            .landing
            .write_together(&pending, &mut self.world, &mut self.screen)
            .await;
    }

    fn propose_again(&self, step: &Step, named: &[String]) -> Proposal {
        let audit = audit(&self.world, self.options);
        Proposal::alone(self.present(&Index::of(&audit)), step.clone(), named)
    }

    async fn step(&mut self, mut proposal: Proposal, progress: Progress) -> Flow {
        let (mut flow, mut is_counted) = (Flow::Next, false);
        while !proposal.findings.is_empty() {
            if proposal.offer.is_some() && !is_counted {
                is_counted = true;
                self.offered += 1;
            }
            self.screen
                .print(|page| show::proposal(page, &proposal, &progress.to_string(), self.homes));
            if self.is_dry {
                self.rehearse(&proposal).await;
                break;
            }
            if self.screen.error().is_some() {
                return Flow::Stop;
            }
            match self.consent.decide(&proposal, progress, &mut self.screen) {
                Answer::Take => {}
                Answer::TakeAll => flow = Flow::NewRound,
                Answer::Pass => break,
                Answer::Stop => return Flow::Stop,
                Answer::Switch(strategy) => {
                    proposal = self.propose_again(&proposal.step, &[strategy.to_owned()]);
                    flow = Flow::NewRound;
                    continue;
                }
            }
            let Some(changed) = self.take(proposal).await else {
                break;
            };
            if changed.findings.is_empty() {
                self.screen.say(
                    "gone",
                    "The finding is gone: someone else has changed the objects.",
                );
            } else {
                self.screen.say(
                    "changed",
                    "The objects changed meanwhile, and so did the patch.",
                );
            }
            (proposal, flow) = (changed, Flow::NewRound);
        }
        flow
    }

    /// A dry run goes on as if the offer had been taken.
    async fn rehearse(&mut self, proposal: &Proposal) {
        let Some(offer) = &proposal.offer else { return };
        self.assume(offer);
        if self.settings.dry_run == DryRun::Server {
            for patch in &offer.patches {
                cluster::validate(patch, &self.world, self.homes, &mut self.screen).await;
            }
        }
    }

    fn assume(&mut self, offer: &Offer) {
        for object in offer.patches.iter().filter_map(patch::patched) {
            self.world.put(object);
        }
    }

    /// Returns a new proposal if the objects have changed so that the consent no longer covers it.
    async fn take(&mut self, proposal: Proposal) -> Option<Proposal> {
        let offer = proposal.offer.as_ref()?;
        if self.settings.emit.is_some() {
            self.script.add(offer);
            self.assume(offer);
            self.taken += 1;
            return None;
        }
        if offer
            .evidence()
            .iter()
            .any(|object| self.homes.session(object).is_some())
        {
            return self.take_live(&proposal).await;
        }
        self.pending.extend(proposal.offer);
        if self.consent.is_asking() && !self.consent.has_taken_all(proposal.step.rule) {
            self.write_pending().await;
        }
        None
    }

    /// The server's guard covers only the patched object, so all that the patch was worked out
    /// from is read again first.
    async fn take_live(&mut self, agreed: &Proposal) -> Option<Proposal> {
        let mut fresh: Option<Proposal> = None;
        for _ in 0..ATTEMPTS {
            let offer = fresh.as_ref().unwrap_or(agreed).offer.as_ref()?;
            match cluster::refresh(offer, agreed.step.of_masters, self.homes, &mut self.world).await
            {
                Ok(true) => fresh = Some(self.propose_again(&agreed.step, &agreed.named)),
                Ok(false) => {}
                Err(why) => {
                    self.screen.fail(&why);
                    return None;
                }
            }
            if fresh.as_ref().is_some_and(|fresh| !fresh.is_within(agreed)) {
                return fresh;
            }
            let offer = fresh.as_ref().unwrap_or(agreed).offer.as_ref()?;
            let landed = self
                .landing
                .write(offer, &mut self.world, &mut self.screen)
                .await;
            self.taken += usize::from(landed == Landed::Whole);
            if landed != Landed::Conflict {
                return None;
            }
        }
        self.screen
            .fail("The object keeps changing, so its patch was not applied.");
        None
    }

    fn finish(mut self, first: &Audit, last: &Audit) -> anyhow::Result<u8> {
        let _writing = interrupt::Writing::begin();
        if let Some(folder) = &self.settings.emit
            && self.taken > 0
        {
            self.script.write(folder, self.homes, &self.world)?;
        }
        for caveat in [
            self.script.caveats(self.homes),
            self.landing.journal.caveats(),
        ]
        .concat()
        {
            self.screen.say("beware", &caveat);
        }
        let closing = Closing {
            settings: self.settings,
            options: self.options,
            first,
            last,
            is_dry: self.is_dry,
            offered: self.offered,
            taken: self.taken,
            was_unasked: self.consent.was_unasked,
            way_back: self.landing.journal.command(),
        };
        self.screen.print(|page| closing.sum_up(page));
        if let Some(error) = self.screen.error() {
            let changed = match &closing.way_back {
                Some(command) => format!("To reverse what was changed: {command}"),
                None => "No cluster or input was changed".to_owned(),
            };
            anyhow::bail!("standard output cannot be written: {error}. {changed}");
        }
        if interrupt::was_asked() {
            return Ok(interrupt::STATUS);
        }
        if self.screen.has_failed || closing.was_unasked {
            return Ok(2);
        }
        Ok(closing.held().exit_status(self.options))
    }
}
