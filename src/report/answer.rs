//! The first line of an audit or a preflight, which answers the question.

use super::Report;
use super::machines::{Tally, when_in_words};
use super::message::Message;
use super::summary::identity;
use super::words::{as_clause, distinct, listed};
use crate::audit::{RuleResult, Status};
use crate::families::{FAMILIES, ShootVerdict, Verdict};
use crate::model::printable::count;
use crate::model::{Action, Effect, Overview, Severity, State, When};
use std::collections::{BTreeSet, HashSet};

/// How the answer is coloured.
#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

/// The answer, in a few short sentences.
pub struct Answer {
    pub text: String,
    pub tone: Tone,
    /// There is one problem and nothing else to say, so the text holds it.
    pub states_the_problem: bool,
}

pub fn of(report: &Report, messages: &[Message], overviews: &[&Overview]) -> Answer {
    let audit = report.audit;
    let has_result = audit.has_judged() || audit.shoots.iter().flatten().next().is_some();
    let mut states_the_problem = false;
    let mut sentences = match (&audit.shoots, &report.problem_lines()[..]) {
        (_, [only]) if !has_result => {
            states_the_problem = true;
            vec![format!("No answer: {}.", only.trim_end_matches('.'))]
        }
        (_, [_, ..]) if !has_result => vec!["No answer: the input could not be used.".to_owned()],
        (Some(shoots), _) => of_preflight(report, shoots),
        (None, _) => of_audit(report, messages, overviews),
    };
    sentences.extend(since_the_last_run(report));
    if !audit.accepted.is_empty() {
        sentences.push(format!(
            "{} accepted.",
            count(audit.accepted.len(), "finding")
        ));
    }
    if has_result && !audit.is_preflight() {
        sentences.extend(whereabouts(report));
    }
    Answer {
        text: sentences.join(" "),
        tone: tone(report),
        states_the_problem,
    }
}

fn tone(report: &Report) -> Tone {
    let audit = report.audit;
    let worst = audit.findings.first().map(|finding| finding.severity);
    if report.status == 1 || worst == Some(Severity::Error) {
        return Tone::Bad;
    }
    let is_open = report.status != 0 || skipped(report) > 0 || !audit.unseen().is_empty();
    if is_open || worst == Some(Severity::Warning) {
        return Tone::Doubtful;
    }
    Tone::Good
}

fn skipped(report: &Report) -> usize {
    let checks = report.audit.checks.iter();
    checks.filter(|check| !check.undecided.is_empty()).count()
}

fn of_preflight(report: &Report, shoots: &[ShootVerdict]) -> Vec<String> {
    let destinations = shoots
        .iter()
        .map(|judged| judged.shoot.destination.as_deref());
    let to = match Vec::from_iter(BTreeSet::from_iter(destinations))[..] {
        [Some(seed)] => format!(" to {seed}"),
        _ => String::new(),
    };
    let number = |verdict| {
        shoots
            .iter()
            .filter(|shoot| shoot.verdict == verdict)
            .count()
    };
    let mut sentences = vec![match shoots {
        [] => "No shoot is left to move.".to_owned(),
        [only] => {
            let shoot = only.title();
            match only.verdict {
                Verdict::Go => {
                    format!("Go: nothing that was checked stops the move of {shoot}{to}.")
                }
                Verdict::NoGo => format!("No-go: {shoot} is not safe to move{to}."),
                Verdict::Unknown => {
                    format!("Unknown: the input does not show whether {shoot} is safe to move{to}.")
                }
            }
        }
        _ => format!(
            "{} go, {} no-go, {} unknown, of {} shoots to move{to}.",
            number(Verdict::Go),
            number(Verdict::NoGo),
            number(Verdict::Unknown),
            shoots.len()
        ),
    }];
    if shoots.is_empty() && !report.audit.problems.is_empty() {
        sentences = vec!["No shoot was judged.".to_owned()];
    }
    let warned = shoots
        .iter()
        .filter(|shoot| shoot.verdict == Verdict::Go && !shoot.warnings.is_empty());
    match (warned.count(), shoots.len()) {
        (0, _) => {}
        (_, 1) => sentences.push("Read its warnings first.".to_owned()),
        (1, _) => sentences.push("1 of those that go has warnings.".to_owned()),
        (warned, _) => sentences.push(format!("{warned} of those that go have warnings.")),
    }
    sentences.extend(incomplete(report));
    sentences
}

fn of_audit(report: &Report, messages: &[Message], overviews: &[&Overview]) -> Vec<String> {
    let audit = report.audit;
    let is_grave = |severity| severity > Severity::Info;
    let grave = messages
        .iter()
        .filter(|message| is_grave(message.severity()));
    let grave: Vec<&Message> = grave.collect();
    let mut sentences = Vec::new();
    if !grave.is_empty() {
        sentences.extend(what_is_due(report, &grave));
        sentences.push(what_was_found(report, &grave));
        sentences.extend(incomplete(report));
        return sentences;
    }
    if let Some(incomplete) = incomplete(report) {
        if !audit
            .subject_results()
            .any(|result| result.status().is_decided())
        {
            return vec!["No answer.".to_owned(), incomplete];
        }
        let news = if audit.since.is_some() {
            "new"
        } else {
            "wrong"
        };
        return vec![incomplete, format!("Nothing {news} was found in the rest.")];
    }
    let is_standing = audit
        .findings
        .iter()
        .any(|finding| is_grave(finding.severity));
    let skipped = skipped(report);
    if is_standing || !audit.unseen().is_empty() {
        sentences.push("No new error or warning since the last run.".to_owned());
    } else if !audit.has_judged() && skipped == 0 {
        sentences.push("There is nothing here for the selected rules to judge.".to_owned());
    } else {
        sentences = all_clear(report, overviews);
    }
    if sentences.is_empty() {
        sentences.push(no_harm(report).to_owned());
    }
    if skipped > 0 {
        sentences.push(format!("{} could not be checked.", count(skipped, "rule")));
    }
    sentences
}

/// For when no family can give its all clear.
fn no_harm(report: &Report) -> &'static str {
    let mut checks = report.audit.checks.iter();
    if !checks.any(|check| check.status().is_decided()) {
        "No answer."
    } else if !report.audit.accepted.is_empty() {
        "Found no error or warning, but for what is accepted."
    } else {
        "Found no error or warning."
    }
}

/// A family's sentence stands only if all of its rules ran, lacked nothing and found nothing.
fn all_clear(report: &Report, overviews: &[&Overview]) -> Vec<String> {
    let audit = report.audit;
    let is_open = |check: &&RuleResult| check.status() < Status::Passed;
    let open = audit.checks.iter().filter(is_open).map(|check| check.rule);
    let rules = open.chain(report.options.selection.deselected.iter().copied());
    let mut doubted: HashSet<&str> = rules.map(|rule| rule.family()).collect();
    let accepted = audit.accepted.iter().map(|known| known.finding.rule);
    doubted.extend(accepted.filter_map(|rule| rule.split('/').next()));
    let clear = overviews.iter().filter(|overview| {
        let mut families = overview.speaks_for.iter();
        !families.any(|family| doubted.contains(family))
    });
    let mut sentences = distinct(clear.map(|overview| overview.all_clear));
    // Where clusters differ, the sentence with the reservation holds for all.
    let all = sentences.clone();
    sentences.retain(|own| {
        let stem = own.trim_end_matches('.');
        !all.iter()
            .any(|other| other != own && other.starts_with(stem))
    });
    sentences.into_iter().map(str::to_owned).collect()
}

fn incomplete(report: &Report) -> Option<String> {
    if report.audit.problems.is_empty() {
        return None;
    }
    let clusters = &report.world.clusters;
    let what = match report.unread().len() {
        0 => "a part of the input could not be used".to_owned(),
        unread => format!(
            "{unread} of {} could not be read",
            count(clusters.len(), "cluster")
        ),
    };
    Some(format!("The check is incomplete: {what}."))
}

/// Counts causes, not findings.
fn what_was_found(report: &Report, grave: &[&Message]) -> String {
    let lead = if report.audit.since.is_some() {
        "New or changed since the last run:"
    } else {
        "Found"
    };
    let number = |severity| {
        grave
            .iter()
            .filter(|message| message.severity() == severity)
            .count()
    };
    let counts = [Severity::Error, Severity::Warning].map(|severity| (number(severity), severity));
    let counts = counts.iter().filter(|(number, _)| *number > 0);
    let counts = listed(
        counts.map(|(number, severity)| count(*number, severity.name())),
        "and",
    );
    let [only] = grave else {
        let findings = grave.iter().flat_map(|message| &message.lead().findings);
        let objects: HashSet<_> = findings.map(|finding| finding.object.key()).collect();
        return format!("{lead} {counts}, on {}.", count(objects.len(), "object"));
    };
    let families = only.groups.iter().filter_map(|group| group.rule());
    let controllers = distinct(families.map(|rule| rule.family())).len();
    if controllers > 1 {
        let extent = only.extent();
        return format!("{lead} 1 edit to {extent} that {controllers} controllers will mishandle.");
    }
    let summary = as_clause(&only.lead().first().summary);
    // A long one is better read below, beside its objects.
    const LONGEST: usize = 100;
    if summary.len() > LONGEST {
        return format!("{lead} {counts}, on {}.", only.extent());
    }
    format!("{lead} {counts}, on {}: {summary}.", only.extent())
}

/// What the controllers will do first to the machines of the objects that are at fault.
fn what_is_due(report: &Report, grave: &[&Message]) -> Option<String> {
    let groups = grave.iter().flat_map(|message| &message.groups);
    let rules: HashSet<&str> = groups.clone().map(|group| group.first().rule).collect();
    let findings = groups.flat_map(|group| &group.findings);
    let objects: HashSet<_> = findings.map(|finding| finding.object.key()).collect();
    let concerned = FAMILIES
        .iter()
        .filter(|family| family.rules().iter().any(|rule| rules.contains(rule.id)));
    let mut effects: Vec<Effect> = concerned
        .flat_map(|family| family.effects(State::unchanged(report.world)))
        .filter(|effect| effect.action.is_removal())
        .filter(|effect| objects.contains(&effect.object.key()))
        .collect();
    let when = effects.iter().filter_map(|effect| effect.when).min()?;
    effects.retain(|effect| effect.when == Some(when));
    let will = if when == When::Stalled {
        "would"
    } else {
        "will"
    };
    let mut clauses = Vec::new();
    for (action, verb) in [(Action::Replace, "replaced"), (Action::Delete, "deleted")] {
        let tally = Tally::of(effects.iter().filter(|effect| effect.action == action));
        if tally.exact() != Some(0) {
            clauses.push(format!("{} {will} be {verb}", tally.with_noun()));
        }
    }
    let mut sentence = listed(clauses, "and");
    sentence.get_mut(..1)?.make_ascii_uppercase();
    Some(match when {
        When::Now => format!("{sentence}."),
        When::Stalled => format!("{sentence}, but the controller is blocked."),
        later => format!("{sentence}, {}.", when_in_words(later)),
    })
}

fn since_the_last_run(report: &Report) -> Option<String> {
    let audit = report.audit;
    let since = audit.since.as_ref()?;
    let standing = audit
        .findings
        .iter()
        .filter(|finding| audit.is_old(finding));
    let parts = [
        (standing.count(), "still there"),
        (since.unseen.len(), "not checked again"),
        (since.resolved.len(), "resolved"),
    ];
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts = Vec::from_iter(parts.map(|(number, words)| format!("{number} {words}")));
    (!parts.is_empty()).then(|| format!("The last run's findings: {}.", parts.join(", ")))
}

/// Which cluster the answer is about.
fn whereabouts(report: &Report) -> Option<String> {
    let clusters = &report.world.clusters;
    let mut parts = match &clusters[..] {
        [only] => identity(only),
        _ => {
            let grave = report.audit.findings.iter();
            let grave = grave.filter(|finding| finding.severity > Severity::Info);
            match HashSet::<_>::from_iter(grave.map(|finding| &finding.object.cluster)).len() {
                0 => vec![count(clusters.len(), "cluster")],
                affected => vec![format!(
                    "{affected} of {} clusters affected",
                    clusters.len()
                )],
            }
        }
    };
    let scope = clusters.iter().find_map(|cluster| cluster.scope.as_ref());
    parts.extend(scope.map(|namespace| format!("only the namespace {namespace}")));
    (!parts.is_empty()).then(|| format!("({})", parts.join(", ")))
}
