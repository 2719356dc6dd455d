//! Whether a step that has been shown may be taken.

use super::ask::{self, Answer, Prompt};
use super::homes::Homes;
use super::offer::{Offer, alternatives};
use super::round::Proposal;
use super::screen::Screen;
use super::settings::Settings;
use crate::families::find_rule;
use crate::model::printable::some_of;
use crate::model::{Finding, Scope};
use std::collections::BTreeSet;

/// Where a step stands among the others.
#[derive(Clone, Copy)]
pub struct Progress {
    /// From 1.
    pub number: usize,
    pub total: usize,
    /// A later step is of the same rule.
    pub has_more_alike: bool,
}

impl std::fmt::Display for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} of {}", self.number, self.total)
    }
}

/// Asks, or goes by the flags and by earlier answers.
pub struct Consent<'c> {
    settings: &'c Settings,
    homes: Homes<'c>,
    /// The rule and strategy of which the user has taken all.
    blanket: Option<(&'static str, &'static str)>,
    /// A fix was left because there was nobody to ask.
    pub was_unasked: bool,
}

impl<'c> Consent<'c> {
    pub fn new(settings: &'c Settings, homes: Homes<'c>) -> Consent<'c> {
        Consent {
            settings,
            homes,
            blanket: None,
            was_unasked: false,
        }
    }

    pub fn is_asking(&self) -> bool {
        !self.settings.yes && ask::is_possible()
    }

    pub fn has_taken_all(&self, rule: &str) -> bool {
        self.blanket.is_some_and(|(taken, _)| taken == rule)
    }

    /// The strategies for a step: the one of which all were taken, or else those of the flags.
    pub fn strategies_for(&self, rule: &str) -> Vec<String> {
        match self.blanket {
            Some((taken, strategy)) if taken == rule => vec![strategy.to_owned()],
            _ => self.settings.strategies.clone(),
        }
    }

    pub fn decide(
        &mut self,
        proposal: &Proposal,
        progress: Progress,
        screen: &mut Screen,
    ) -> Answer {
        // Nobody can answer for a patch that they were not shown.
        let is_asking = self.is_asking() && screen.is_seen();
        let Some(offer) = &proposal.offer else {
            let has_choice =
                proposal.named.is_empty() && !alternatives(&proposal.findings, None).is_empty();
            return if is_asking && has_choice {
                self.ask(proposal, progress)
            } else {
                Answer::Pass
            };
        };
        // The step has said where to make the edit by hand.
        if offer.wrapped_origin().is_some() {
            return Answer::Pass;
        }
        if let Some(why) = self.obstacle(offer) {
            if self.settings.in_place {
                screen.fail(&why)
            } else {
                screen.say("left", &why)
            }
            return Answer::Pass;
        }
        if is_asking {
            return self.ask(proposal, progress);
        }
        if !self.settings.yes {
            self.was_unasked = true;
            return Answer::Pass;
        }
        let flags = self.flags_lacking(proposal, offer);
        if flags.is_empty() {
            return Answer::Take;
        }
        screen.say(
            "left",
            &format!("--yes takes this fix only with {}.", flags.join(" and ")),
        );
        Answer::Pass
    }

    fn ask(&mut self, proposal: &Proposal, progress: Progress) -> Answer {
        let offer = proposal.offer.as_ref();
        let kind = offer.map(|offer| (proposal.step.rule, offer.fixes[0].strategy));
        let is_ordinary = kind.is_some() && !proposal.needs_own_consent();
        if is_ordinary && self.blanket == kind {
            return Answer::Take;
        }
        let patched = offer.map(|offer| offer.patches[0].object.name.as_str());
        let prompt = Prompt {
            progress: progress.to_string(),
            target: offer.map(|offer| self.target(offer)),
            name_to_type: if proposal.is_disruptive() {
                patched
            } else {
                None
            },
            offers_all: is_ordinary && progress.has_more_alike,
            others: &alternatives(&proposal.findings, offer),
        };
        let answer = prompt.ask();
        if matches!(answer, Answer::TakeAll) {
            self.blanket = kind;
        }
        answer
    }

    fn target(&self, offer: &Offer) -> String {
        let homes: BTreeSet<String> = offer
            .patches
            .iter()
            .map(|patch| self.homes.describe(&patch.object))
            .collect();
        match &self.settings.emit {
            Some(folder) => format!(
                "the script in {}, for {}",
                folder.display(),
                some_of(homes, 2)
            ),
            None => some_of(homes, 2),
        }
    }

    /// Why the patches cannot be written at all.
    fn obstacle(&self, offer: &Offer) -> Option<String> {
        if offer
            .findings
            .iter()
            .any(|finding| self.has_hidden_subjects(finding))
        {
            let why = "Some objects that this fix depends on could not be read, so it is not safe. \
                       Mend the input first.";
            return Some(why.into());
        }
        if self.settings.emit.is_some() {
            return None;
        }
        for object in offer.patches.iter().map(|patch| &patch.object) {
            let is_editable = object.origin.editable.is_some();
            if self.homes.session(object).is_some() || (is_editable && self.settings.in_place) {
                continue;
            }
            let why = if is_editable {
                "is a file: add --in-place to change it, or use --emit DIR"
            } else {
                "is no plain YAML or JSON file, so it is never changed. Use --emit DIR"
            };
            return Some(format!("{} {why}.", self.homes.describe(object)));
        }
        None
    }

    fn has_hidden_subjects(&self, finding: &Finding) -> bool {
        let object = &finding.object;
        let (Some(rule), Some(cluster)) = (
            find_rule(finding.rule),
            self.homes.world.cluster(&object.cluster),
        ) else {
            return false;
        };
        rule.subjects.iter().any(|kind| {
            cluster
                .is_readable(*kind, Scope::MeantFor(&object.namespace))
                .is_err()
        })
    }

    /// What `--yes` lacks for this fix. One whose premise is in doubt counts as disruptive.
    fn flags_lacking(&self, proposal: &Proposal, offer: &Offer) -> Vec<String> {
        let mut flags = Vec::new();
        let is_of_a_cluster = offer
            .patches
            .iter()
            .any(|patch| patch.object.origin.editable.is_none());
        let is_named =
            |strategy: &str| self.settings.strategies.iter().any(|name| name == strategy);
        let assuming = offer
            .fixes
            .iter()
            .find(|fix| fix.assumes.is_some() && !is_named(fix.strategy));
        if is_of_a_cluster && let Some(fix) = assuming {
            flags.push(format!("--strategy {}", fix.strategy));
        }
        let is_risky = proposal.is_disruptive() || proposal.foresight.false_premise.is_some();
        if is_risky && !self.settings.allow_disruptive {
            flags.push("--allow-disruptive".into());
        }
        flags
    }
}
