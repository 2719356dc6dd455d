//! An audit or a preflight, sorted once for the formats that people read.

use super::Report;
use super::answer::{self, Answer};
use super::gaps::{self, Gap};
use super::message::{self, Message};
use super::telling::MOST_LISTED;
use super::words::{by_rule, grouped};
use crate::audit::{Audit, EarlierFinding};
use crate::families::{self, Verdict};
use crate::model::printable::{count, some_of};
use crate::model::{Finding, Overview};
use std::collections::{BTreeMap, HashMap, HashSet};

/// With more clusters than this, a line for each takes the place of their tables.
const MOST_CLUSTERS_IN_FULL: usize = 3;
const MOST_ROWS: usize = 10;

/// All that the text, Markdown and HTML reports say.
pub struct Digest<'r> {
    pub answer: Answer,
    /// Less one that the answer states.
    pub problems: Vec<String>,
    /// With `--since`, only news.
    pub messages: Vec<Message<'r>>,
    /// What the last run had too.
    pub standing: Vec<Message<'r>>,
    pub gaps: Vec<Gap<'r>>,
    /// The rules that the problems keep from passing, as a sentence.
    pub hindered: Option<String>,
    pub overviews: Vec<&'r Overview>,
    /// Whether any rule had a subject.
    pub has_judged: bool,
}

/// A table of what was compared, and the lines above it.
pub struct Compared<'d> {
    pub captions: Vec<String>,
    pub columns: &'static [&'static str],
    pub rows: &'d [Vec<String>],
    /// The number of rows that are left out.
    pub more: usize,
}

/// Findings that are only mentioned, under a title.
pub struct Aside {
    pub title: &'static str,
    pub lines: Vec<String>,
}

impl<'r> Digest<'r> {
    pub fn of(report: &Report<'r>) -> Digest<'r> {
        Digest::under(report, |messages, overviews| {
            answer::of(report, messages, overviews)
        })
    }

    /// With another answer than an audit's.
    pub fn under(
        report: &Report<'r>,
        answer: impl FnOnce(&[Message], &[&Overview]) -> Answer,
    ) -> Digest<'r> {
        let audit = report.audit;
        // A no-go is never old news.
        let is_news = |finding: &&Finding| {
            !audit.is_old(finding) || audit.is_failing(finding, report.options)
        };
        let (news, standing): (Vec<_>, Vec<_>) = audit.findings.iter().partition(is_news);
        let messages = message::of(news.into_iter());
        let overviews = overviews(audit);
        let answer = answer(&messages, &overviews);
        let mut problems = report.problem_lines();
        if answer.states_the_problem {
            problems.clear();
        }
        Digest {
            answer,
            problems,
            messages,
            standing: message::of(standing.into_iter()),
            gaps: report.gaps(),
            hindered: report.hindered(),
            overviews,
            has_judged: audit.has_judged(),
        }
    }

    /// The rollouts and moves that are under way.
    pub fn progress(&self, report: &Report) -> Vec<String> {
        let line = |overview: &Overview| {
            let (progress, subject) = (overview.progress.as_ref()?, &overview.subject);
            if !report.has_many_scopes() {
                return Some(progress.clone());
            }
            let scope = subject.shoot().unwrap_or(subject.cluster());
            Some(format!("{scope}: {progress}"))
        };
        self.overviews.iter().copied().filter_map(line).collect()
    }

    /// The tables of an audit, cut short.
    pub fn compared(&self, report: &Report) -> Vec<Compared<'_>> {
        let clusters = report.world.clusters.len();
        if report.audit.is_preflight() || clusters > MOST_CLUSTERS_IN_FULL {
            return Vec::new();
        }
        let tables = self.overviews.iter().map(|overview| {
            let shown = overview.rows.len().min(MOST_ROWS);
            Compared {
                captions: vec![caption(report, overview)],
                columns: overview.columns,
                rows: &overview.rows[..shown],
                more: overview.rows.len() - shown,
            }
        });
        tables.collect()
    }

    /// What each `go` rests on. Shoots that take the same way share a table, and those with
    /// warnings come first.
    pub fn cleared<'d>(&'d self, report: &Report) -> Vec<Compared<'d>> {
        let shoots = report.listed_shoots();
        let going = shoots.filter(|shoot| shoot.verdict == Verdict::Go);
        let going = going.map(|shoot| (shoot.title(), !shoot.warnings.is_empty()));
        let is_warned: HashMap<String, bool> = going.collect();
        let with_warning =
            |overview: &'d Overview| Some((overview, *is_warned.get(overview.subject.shoot()?)?));
        let mut overviews = Vec::from_iter(self.overviews.iter().copied().filter_map(with_warning));
        overviews.sort_by_key(|(_, is_warned)| !is_warned);
        let mut tables = Vec::new();
        for alike in grouped(overviews, |&(overview, _)| &overview.rows) {
            let captions = alike.iter().map(|(overview, is_warned)| {
                let warning = if *is_warned { "; see its warnings" } else { "" };
                format!("{}{warning}", overview.caption)
            });
            let (first, _) = alike[0];
            tables.push(Compared {
                captions: captions.collect(),
                columns: first.columns,
                rows: &first.rows,
                more: 0,
            });
        }
        tables
    }
}

impl Aside {
    /// From titles and their lines, less those that have none.
    pub fn all(asides: impl IntoIterator<Item = (&'static str, Vec<String>)>) -> Vec<Aside> {
        let asides = asides
            .into_iter()
            .map(|(title, lines)| Aside { title, lines });
        asides.filter(|aside| !aside.lines.is_empty()).collect()
    }
}

impl Compared<'_> {
    /// The first few, and a count of the other shoots.
    pub fn some_captions(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.captions.iter().take(MOST_ROWS).cloned());
        if self.captions.len() > MOST_ROWS {
            let more = self.captions.len() - MOST_ROWS;
            lines.push(format!("and {more} more (-o name --verdict go lists them)"));
        }
        lines
    }
}

pub fn caption(report: &Report, overview: &Overview) -> String {
    if report.world.clusters.len() > 1 {
        return format!("{}: {}", overview.subject.cluster(), overview.caption);
    }
    overview.caption.clone()
}

/// Of the families whose rules had a subject.
fn overviews(audit: &Audit) -> Vec<&Overview> {
    let judged = audit.checks.iter().filter(|check| check.has_subjects());
    let families: HashSet<&str> = judged.map(|check| check.rule.family()).collect();
    let mut overviews = Vec::from_iter(&audit.overviews);
    overviews.retain(|own| own.speaks_for.iter().any(|name| families.contains(name)));
    // The control plane, which most people come for, leads.
    overviews.sort_by_key(|own| own.speaks_for != ["cpms"]);
    overviews
}

/// The sentence on what no `go` covers.
pub fn limits_of_a_go() -> String {
    format!(
        "No object shows {}. A go does not cover that: check it yourself.",
        families::not_covered().join(", or ")
    )
}

impl Report<'_> {
    /// The findings that are resolved, carried over or accepted. Each line names up to `most` objects.
    pub fn asides(&self, most: usize) -> Vec<Aside> {
        let audit = self.audit;
        let resolved = audit.since.iter().flat_map(|since| &since.resolved);
        let mut accepted: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for known in &audit.accepted {
            let titles = accepted.entry((known.finding.rule, known.why()));
            titles.or_default().push(self.title(&known.finding));
        }
        let accepted = accepted.into_iter();
        let accepted = accepted
            .map(|((rule, why), titles)| format!("{rule} on {}: {why}", some_of(titles, most)));
        Aside::all([
            ("Resolved since the last run", self.by_rule(resolved, most)),
            (
                "Found by the last run, and not checked by this one",
                self.by_rule(audit.unseen(), most),
            ),
            ("Accepted", accepted.collect()),
        ])
    }

    fn by_rule<'e>(
        &self,
        findings: impl IntoIterator<Item = &'e EarlierFinding>,
        most: usize,
    ) -> Vec<String> {
        let titled = findings.into_iter().map(|earlier| {
            let identity = &earlier.identity;
            let mut title = earlier.title();
            if self.has_many_scopes() {
                title = format!("{}: {title}", identity.cluster);
            }
            (identity.rule.as_str(), title)
        });
        by_rule(titled, most)
    }

    /// Why no shoot is a go, if rules were left out.
    pub fn left_out(&self) -> Option<String> {
        let rules = self.deselected();
        if rules.is_empty() {
            return None;
        }
        Some(format!(
            "No shoot can be a go, because --rule or --skip left out {}.",
            gaps::counted(&rules)
        ))
    }
}

/// The first few lines, and a count of the others.
pub fn some_lines(lines: &[String]) -> Vec<String> {
    let mut shown = Vec::from_iter(lines.iter().take(MOST_LISTED).cloned());
    if lines.len() > MOST_LISTED {
        let more = count(lines.len() - MOST_LISTED, "more line");
        shown.push(format!("and {more} (-o html has them)"));
    }
    shown
}
