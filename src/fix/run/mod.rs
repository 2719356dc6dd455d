//! Takes the steps one by one: judge again, show, ask, write.

mod closing;
mod consent;
mod write;

use super::ask::Answer;
use super::file::Files;
use super::script::{self, Script};
use super::steps::{self, Offer, Step};
use super::{DryRun, Settings, interrupt};
use crate::audit::{Audit, Options, audit};
use crate::model::{Object, World};
use crate::report::text::page::{PLAIN, Page, RED, YELLOW};
use crate::source::live::{Session, Sessions};
use std::io::Write;

/// How often a fix is planned anew for an object that keeps changing.
const ATTEMPTS: usize = 8;

struct Run<'r> {
    settings: &'r Settings,
    /// Narrowed to the shoot at hand, so that each of 200 steps does not judge all 200 shoots.
    options: Options,
    sessions: &'r Sessions,
    out: &'r mut dyn Write,
    /// As it was read. With `--emit` and in a dry run, it is still what the cluster or the files hold.
    original: &'r World,
    world: World,
    audit: Audit,
    files: Files,
    script: Script,
    is_dry: bool,
    taken: usize,
    /// The steps that had a fix, however often each was shown.
    offered: usize,
    failed: bool,
    unasked: bool,
}

#[derive(PartialEq)]
enum Flow {
    Next,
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
    settings
        .emit
        .iter()
        .try_for_each(|folder| script::check_folder(folder))?;
    interrupt::install();
    let first = audit(world, options);
    let has_destination = settings.in_place
        || settings.emit.is_some()
        || world.clusters.iter().any(|cluster| cluster.is_live());
    let mut run = Run {
        files: if settings.in_place {
            Files::remember(world)
        } else {
            Files::default()
        },
        is_dry: settings.dry_run != DryRun::None || !has_destination,
        world: world.clone(),
        audit: first.clone(),
        script: Script::default(),
        original: world,
        settings,
        options: options.clone(),
        sessions,
        out,
        taken: 0,
        offered: 0,
        failed: false,
        unasked: false,
    };
    for step in steps::steps(&first, options) {
        run.focus_on(step.shoot.clone());
        if run.step(&step).await == Flow::Stop || interrupt::was_asked() {
            break;
        }
    }
    run.focus_on(None);
    run.finish(&first)
}

impl Run<'_> {
    fn print(&mut self, fill: impl FnOnce(&mut Page, &Self)) {
        let mut page = Page::new(self.settings.width);
        fill(&mut page, self);
        page.gap();
        // A closed pipe must not stop a fix half-way.
        let _ = self
            .out
            .write_all(page.finish().as_bytes())
            .and_then(|()| self.out.flush());
    }

    fn say(&mut self, label: &str, text: &str) -> Flow {
        self.print(|page, _| page.hanging((&format!("  {label}"), YELLOW), 10, text, PLAIN));
        Flow::Next
    }

    fn fail(&mut self, why: &str) -> Flow {
        self.failed = true;
        self.print(|page, _| page.hanging(("  failed", RED), 10, why, PLAIN));
        Flow::Next
    }

    fn focus_on(&mut self, shoot: Option<String>) {
        if self.options.focus != shoot {
            self.options.focus = shoot;
            self.audit = audit(&self.world, &self.options);
        }
    }

    fn set_world(&mut self, world: World) {
        self.audit = audit(&world, &self.options);
        self.world = world;
    }

    fn session(&self, object: &Object) -> Option<&Session> {
        self.sessions
            .get(&object.cluster)
            .filter(|_| object.origin.is_live() && object.origin.file.is_none())
    }

    /// The context and server, or the file.
    fn home(&self, object: &Object) -> String {
        let context = self
            .world
            .cluster(&object.cluster)
            .and_then(|cluster| cluster.context.as_deref())
            .unwrap_or(&object.cluster);
        match (self.session(object), &object.origin.file) {
            (Some(session), _) => format!("context {context} ({})", session.server),
            (None, Some(file)) => file.to_string(),
            (None, None) => format!("cluster {context}"),
        }
    }

    async fn step(&mut self, step: &Step) -> Flow {
        let mut named = self.settings.strategies.clone();
        let mut consent: Option<Offer> = None;
        let (mut attempts, mut is_counted) = (0, false);
        while attempts < ATTEMPTS {
            let findings = step.findings(&self.audit);
            let offer = Offer::choose(&findings, &named);
            let is_approved = offer
                .as_ref()
                .zip(consent.as_ref())
                .is_some_and(|(offer, earlier)| offer.is_within(earlier));
            if findings.is_empty() {
                return if consent.is_some() {
                    self.say(
                        "gone",
                        "The finding is gone: someone else has changed the objects.",
                    )
                } else {
                    Flow::Next
                };
            }
            if !is_approved {
                if consent.take().is_some() {
                    self.say(
                        "changed",
                        "The objects changed meanwhile, and so did the patch.",
                    );
                }
                self.offered +=
                    usize::from(offer.is_some() && !std::mem::replace(&mut is_counted, true));
                match self.consult(&findings, offer.as_ref(), &named).await {
                    Answer::Take => {}
                    Answer::Pass => return Flow::Next,
                    Answer::Stop => return Flow::Stop,
                    Answer::Switch(strategy) => {
                        named = vec![strategy.to_owned()];
                        continue;
                    }
                }
            }
            let Some(offer) = offer else {
                return Flow::Next;
            };
            attempts += 1;
            if self.settings.emit.is_some() {
                self.script.add(&offer);
                self.taken += 1;
                self.set_world(crate::compare::patch::world_after(
                    &self.world,
                    &offer.patches,
                ));
                return Flow::Next;
            }
            // The guard covers only the patched object. What the patch was worked out from is read again too.
            let is_fresh = is_approved
                || offer
                    .evidence()
                    .iter()
                    .all(|object| self.session(object).is_none());
            if is_fresh && self.write(&offer).await {
                return Flow::Next;
            }
            if let Err(why) = self.refresh(&offer, step).await {
                return self.fail(&why);
            }
            consent = consent.or(Some(offer));
        }
        self.fail("The object keeps changing, so its patch was not applied.")
    }
}
