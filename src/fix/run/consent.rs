//! Showing a step, and finding out whether it may be taken.

use super::Run;
use crate::audit::{Options, Selection, audit};
use crate::fix::ask::{self, Answer};
use crate::fix::show;
use crate::fix::steps::{self, Offer};
use crate::model::printable::some_of;
use crate::model::{Finding, Fix, Severity};
use crate::report::tags;
use std::collections::BTreeSet;

impl Run<'_> {
    /// Shows the step, and finds out whether to take it.
    pub(super) async fn consult(
        &mut self,
        findings: &[Finding],
        offer: Option<&Offer>,
        named: &[String],
    ) -> Answer {
        let is_asking = !self.is_dry && !self.settings.yes && ask::is_possible();
        let chosen = |strategy| {
            offer.is_some_and(|offer| offer.fixes.iter().all(|fix| fix.strategy == strategy))
        };
        let others: Vec<_> = steps::alternatives(findings)
            .into_iter()
            .filter(|fix| !chosen(fix.strategy))
            .collect();
        let trial = offer.map(|offer| {
            let world = crate::compare::patch::world_after(&self.world, &offer.patches);
            (audit(&world, &self.options), world)
        });
        let is_known = |new: &Finding| {
            self.audit
                .findings
                .iter()
                .any(|old| old.is_about_the_same(new) && old.severity == new.severity)
        };
        let afterwards = trial.iter().flat_map(|(audit, _)| &audit.findings);
        let revealed: Vec<&Finding> = afterwards
            .filter(|new| new.severity == Severity::Error && !is_known(new))
            .collect();
        self.print(|page, run| {
            show::finding(page, findings);
            match offer {
                Some(offer) => show::offer(page, offer, |object| run.home(object), &revealed),
                None if named.is_empty() => page.labelled("no fix", &findings[0].remedy),
                None => page.labelled("left", "It has none of the strategies that were named."),
            }
            for fix in &others {
                page.labelled(
                    "or",
                    &format!(
                        "--strategy {}{}: {}",
                        fix.strategy,
                        tags(fix),
                        fix.description
                    ),
                );
            }
        });
        let Some((offer, (audit, world))) = offer.zip(trial) else {
            let has_choice = is_asking && named.is_empty() && !others.is_empty();
            return if has_choice {
                ask::ask(None, None, &others)
            } else {
                Answer::Pass
            };
        };
        let doubt = self.false_premise(offer);
        doubt.iter().for_each(|doubt| _ = self.say("beware", doubt));
        if self.is_dry {
            self.validate(offer, &world).await;
            (self.audit, self.world) = (audit, world);
            return Answer::Pass;
        }
        match self.obstacle(offer) {
            Some(why) if self.settings.in_place => _ = self.fail(&why),
            Some(why) => _ = self.say("left", &why),
            None if is_asking => return self.ask(offer, &others),
            None if !self.settings.yes => self.unasked = true,
            None => match self.held_back(offer, doubt.is_some()) {
                Some(flags) => {
                    _ = self.say("left", &format!("--yes takes this fix only with {flags}."))
                }
                None => return Answer::Take,
            },
        }
        Answer::Pass
    }

    fn ask(&self, offer: &Offer, others: &[&Fix]) -> Answer {
        let homes: BTreeSet<String> = offer
            .patches
            .iter()
            .map(|patch| self.home(&patch.object))
            .collect();
        let target = match &self.settings.emit {
            Some(folder) => format!(
                "the script in {}, for {}",
                folder.display(),
                some_of(homes, 2)
            ),
            None => some_of(homes, 2),
        };
        let name = offer
            .patches
            .first()
            .filter(|_| offer.is_disruptive())
            .map(|patch| patch.object.name.as_str());
        ask::ask(Some(&target), name, others)
    }

    /// A finding that says that the very values which this fix takes from its objects are not what runs.
    fn false_premise(&self, offer: &Offer) -> Option<String> {
        let premises = offer
            .fixes
            .iter()
            .flat_map(|fix| fix.trusts)
            .map(|id| (*id).to_owned())
            .collect::<Vec<_>>();
        let selection = Selection::new(false, &premises, &[])
            .ok()
            .filter(|_| !premises.is_empty())?;
        let is_adopted = |other: &Finding| {
            let own = offer
                .findings
                .iter()
                .filter(|own| own.object.key() == other.object.key())
                .flat_map(|own| &own.differences);
            own.into_iter().any(|own| {
                other
                    .differences
                    .iter()
                    .any(|other| other.path.overlaps(&own.path))
            })
        };
        let found = audit(
            &self.world,
            &Options {
                selection,
                ..self.options.clone()
            },
        )
        .findings
        .into_iter()
        .find(is_adopted)?;
        Some(format!(
            "{} has the finding {} in a field that this fix adopts. Mend that first, or this hides it.",
            found.object.title(),
            found.rule
        ))
    }

    /// Why the patches cannot be written at all.
    fn obstacle(&self, offer: &Offer) -> Option<String> {
        let has_hidden_subjects = |finding: &Finding| {
            let (rule, object) = (finding.rule, &finding.object);
            crate::families::find_rule(rule)
                .zip(self.world.cluster(&object.cluster))
                .is_some_and(|(rule, cluster)| {
                    rule.subjects.iter().any(|kind| {
                        cluster
                            .is_readable(*kind, crate::model::Scope::In(&object.namespace))
                            .is_err()
                    })
                })
        };
        if offer.findings.iter().any(has_hidden_subjects) {
            let why = "Some objects that this fix depends on could not be read, so it is not safe. Mend the input first.";
            return Some(why.into());
        }
        let unwritable = offer
            .patches
            .iter()
            .map(|patch| &patch.object)
            .find(|object| {
                self.session(object).is_none()
                    && !(self.settings.in_place && object.origin.editable.is_some())
            });
        unwritable
            .filter(|_| self.settings.emit.is_none())
            .map(|object| match object.origin.editable {
                Some(_) => format!(
                    "{} is a file: add --in-place to change it, or use --emit DIR.",
                    self.home(object)
                ),
                None => format!(
                    "{} is an archive, a dump or a stream, which is never changed. Use --emit DIR.",
                    self.home(object)
                ),
            })
    }

    /// The flags that `--yes` lacks for this fix. One whose premise is in doubt counts as disruptive.
    fn held_back(&self, offer: &Offer, is_doubted: bool) -> Option<String> {
        let is_record = offer
            .patches
            .iter()
            .any(|patch| patch.object.origin.editable.is_none());
        let assuming = offer.fixes.iter().find(|fix| {
            fix.assumes.is_some()
                && is_record
                && !self
                    .settings
                    .strategies
                    .iter()
                    .any(|name| name == fix.strategy)
        });
        let disruptive = ((offer.is_disruptive() || is_doubted) && !self.settings.allow_disruptive)
            .then(|| "--allow-disruptive".to_owned());
        let flags: Vec<String> = assuming
            .map(|fix| format!("--strategy {}", fix.strategy))
            .into_iter()
            .chain(disruptive)
            .collect();
        (!flags.is_empty()).then(|| flags.join(" and "))
    }
}
