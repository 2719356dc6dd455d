//! Showing a step, and finding out whether it may be taken.

use super::Run;
use crate::audit::{Options, Selection, audit};
use crate::fix::ask::{self, Answer};
use crate::fix::plan::{self, Offer};
use crate::fix::show;
use crate::model::{Finding, Kind, Severity};
use std::collections::BTreeSet;

impl Run<'_> {
    /// Shows the step, and finds out whether to take it.
    pub(super) async fn consult(&mut self, findings: &[Finding], offer: Option<&Offer>, named: &[String]) -> Answer {
        let is_asking = !self.is_dry && !self.settings.yes && ask::is_possible();
        let chosen = |strategy| offer.is_some_and(|offer| offer.fixes.iter().all(|fix| fix.strategy == strategy));
        let others: Vec<_> = plan::alternatives(findings).into_iter().filter(|fix| !chosen(fix.strategy)).collect();
        let after = offer.map(|offer| plan::patched(&self.world, &offer.patches));
        let trial = after.as_ref().map(|world| audit(world, &self.options));
        let is_known = |new: &Finding| {
            self.audit
                .findings
                .iter()
                .any(|old| old.rule == new.rule && old.severity == new.severity && old.object.key() == new.object.key())
        };
        let revealed: Vec<&Finding> = trial
            .iter()
            .flat_map(|trial| &trial.findings)
            .filter(|new| new.severity == Severity::Error && !is_known(new))
            .collect();
        self.print(|page, run| {
            show::finding(page, findings);
            match offer {
                Some(offer) => show::offer(page, offer, |object| run.home(object), &revealed),
                None if named.is_empty() => page.labelled("no fix", &findings[0].remedy),
                None => page.labelled("left", "It has none of the strategies that were named."),
            }
            others.iter().for_each(|fix| {
                page.labelled(
                    "or",
                    &format!("--strategy {}{}: {}", fix.strategy, crate::report::tags(fix), fix.description),
                )
            });
        });
        let doubt = offer.and_then(|offer| self.false_premise(offer));
        doubt.iter().for_each(|doubt| _ = self.say("beware", doubt));
        let (Some(offer), Some(after)) = (offer, after) else {
            return if is_asking && named.is_empty() && !others.is_empty() {
                ask::ask(None, None, &others)
            } else {
                Answer::Pass
            };
        };
        self.shown += 1;
        if self.is_dry {
            self.validate(offer, &after).await;
            self.set_world(after);
            return Answer::Pass;
        }
        if let Some(why) = self.obstacle(offer) {
            if self.settings.in_place {
                self.fail(&why)
            } else {
                self.say("left", &why)
            };
            return Answer::Pass;
        }
        if is_asking {
            let homes: BTreeSet<String> = offer.patches.iter().map(|patch| self.home(&patch.object)).collect();
            let script = self
                .settings
                .emit
                .as_ref()
                .map(|folder| format!("the script in {}, for ", folder.display()))
                .unwrap_or_default();
            let name = offer.patches.first().filter(|_| offer.is_disruptive()).map(|patch| patch.object.name.as_str());
            return ask::ask(Some(&format!("{script}{}", crate::model::printable::some_of(homes, 2))), name, &others);
        }
        self.unasked |= !self.settings.yes;
        match self.held_back(offer) {
            None if self.settings.yes && doubt.is_some() && !self.settings.allow_disruptive => {
                _ = self.say("left", "While that finding stands, --yes takes this fix only with --allow-disruptive.");
            }
            None if self.settings.yes => return Answer::Take,
            Some(flags) if self.settings.yes => {
                _ = self.say("left", &format!("--yes takes this fix only with {flags}."))
            }
            _ => {}
        }
        Answer::Pass
    }

    /// A finding that says that the very values which this fix takes from its objects are not what runs.
    fn false_premise(&self, offer: &Offer) -> Option<String> {
        let premises = offer.fixes.iter().flat_map(|fix| fix.trusts).map(|id| (*id).to_owned()).collect::<Vec<_>>();
        let selection = Selection::new(false, &premises, &[]).ok().filter(|_| !premises.is_empty())?;
        let is_adopted = |other: &Finding| {
            let own = offer
                .findings
                .iter()
                .filter(|own| own.object.key() == other.object.key())
                .flat_map(|own| &own.differences);
            own.into_iter().any(|own| other.differences.iter().any(|other| other.path.overlaps(&own.path)))
        };
        let found =
            audit(&self.world, &Options { selection, ..self.options.clone() }).findings.into_iter().find(is_adopted)?;
        Some(format!(
            "{} has the finding {} in a field that this fix adopts. Mend that first, or this hides it.",
            found.object.title(),
            found.rule
        ))
    }

    /// Why the patches cannot be written at all.
    fn obstacle(&self, offer: &Offer) -> Option<String> {
        let subjects = offer.findings.iter().filter_map(|finding| {
            Some((crate::rules::find(finding.rule)?, self.world.cluster(&finding.object.cluster)?, finding))
        });
        for (rule, cluster, finding) in subjects {
            let is_hidden = |kind: &Kind| {
                matches!(
                    cluster.coverage(*kind, Some(&finding.object.namespace)),
                    crate::model::Coverage::Unreadable(_)
                )
            };
            if rule.subjects.iter().any(is_hidden) {
                return Some(
                    "Some objects that this fix depends on could not be read, so it is not safe. Mend the input first."
                        .into(),
                );
            }
        }
        let unwritable = offer.patches.iter().map(|patch| &patch.object).find(|object| {
            self.session(object).is_none() && !(self.settings.in_place && object.origin.editable.is_some())
        });
        unwritable.filter(|_| self.settings.emit.is_none()).map(|object| match object.origin.editable {
            Some(_) => format!("{} is a file: add --in-place to change it, or use --emit DIR.", self.home(object)),
            None => format!(
                "{} is an archive, a dump or a stream, which is never changed. Use --emit DIR.",
                self.home(object)
            ),
        })
    }

    /// The flags that `--yes` lacks for this fix.
    fn held_back(&self, offer: &Offer) -> Option<String> {
        let is_record = offer.patches.iter().any(|patch| patch.object.origin.editable.is_none());
        let assuming = offer.fixes.iter().find(|fix| {
            fix.assumes.is_some() && is_record && !self.settings.strategies.iter().any(|name| name == fix.strategy)
        });
        let disruptive =
            (offer.is_disruptive() && !self.settings.allow_disruptive).then(|| "--allow-disruptive".to_owned());
        let flags: Vec<String> =
            assuming.map(|fix| format!("--strategy {}", fix.strategy)).into_iter().chain(disruptive).collect();
        (!flags.is_empty()).then(|| flags.join(" and "))
    }
}
