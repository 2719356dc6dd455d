//! One page to attach to a change request. It needs neither a network nor scripts, and the template
//! escapes every value.

mod grid;

use super::Report;
use super::answer::Tone;
use super::digest::{self, Aside, Compared, Digest};
use super::message::Message;
use super::missing;
use super::summary::{self, ClusterRow};
use super::telling::{self, Advice, Named};
use crate::audit::{RuleResult, Status};
use crate::families::{RuleInfo, ShootVerdict, Verdict};
use crate::model::printable::printable;
use crate::model::{Cluster, Missing, Severity, View, meta};
use askama::Template;
use grid::Grid;
use std::collections::{BTreeSet, HashMap};

#[derive(Template)]
#[template(path = "html/page.html")]
struct Page<'p> {
    digest: &'p Digest<'p>,
    lead: &'p str,
    tone: &'static str,
    progress: Vec<String>,
    inputs: Vec<Input>,
    /// The no-go shoots, and then the unknown ones.
    held: Vec<Held>,
    cards: Vec<Card>,
    asides: Vec<Aside>,
    left_out: Option<String>,
    compared: Vec<Compared<'p>>,
    cleared: Vec<Compared<'p>>,
    limits_of_a_go: String,
    checks: Vec<Check>,
    totals: String,
    has_many_scopes: bool,
    version: &'static str,
}

/// One cluster that was read.
struct Input {
    name: String,
    identity: String,
    read: String,
    collected: String,
    result: String,
    class: &'static str,
}

/// A shoot that is no `go`.
struct Held {
    title: String,
    verdict: &'static str,
    reasons: Vec<Link>,
}

/// Words that lead to a part of the page.
#[derive(Clone)]
struct Link {
    anchor: String,
    text: String,
}

/// One message.
struct Card {
    anchor: String,
    severity: &'static str,
    label: &'static str,
    rules: String,
    aside: String,
    summaries: Vec<String>,
    objects: Vec<Named>,
    grids: Vec<Grid>,
    advice: Vec<Advice>,
}

/// One rule that had something to judge.
struct Check {
    rule: &'static RuleInfo,
    class: &'static str,
    result: &'static str,
    is_explained: bool,
}

pub fn render(report: &Report, is_quiet: bool) -> askama::Result<String> {
    render_after("", &Digest::of(report), report, is_quiet)
}

/// `lead` is HTML that another template made. It stands below the answer.
pub(super) fn render_after(
    lead: &str,
    digest: &Digest,
    report: &Report,
    is_quiet: bool,
) -> askama::Result<String> {
    let messages: Vec<&Message> = digest.messages.iter().chain(&digest.standing).collect();
    let cards = messages.iter().enumerate();
    let cards: Vec<Card> = cards
        .map(|(position, message)| card(report, position, message))
        .collect();
    let is_shown = !is_quiet && !report.audit.is_preflight();
    let overviews = if is_shown { &digest.overviews[..] } else { &[] };
    let compared = overviews.iter().map(|overview| Compared {
        captions: vec![digest::caption(report, overview)],
        columns: overview.columns,
        rows: &overview.rows,
        more: 0,
    });
    let page = Page {
        digest,
        lead,
        tone: match digest.answer.tone {
            Tone::Good => "good",
            Tone::Doubtful => "doubtful",
            Tone::Bad => "bad",
        },
        progress: digest::some_lines(&digest.progress(report)),
        inputs: report.cluster_rows().into_iter().map(input).collect(),
        held: held(report, digest, &messages),
        cards,
        asides: report.asides(usize::MAX),
        left_out: report.left_out(),
        compared: compared.collect(),
        cleared: digest.cleared(report),
        limits_of_a_go: digest::limits_of_a_go(),
        checks: checks(report, digest),
        totals: report.totals(),
        has_many_scopes: report.has_many_scopes(),
        version: env!("CARGO_PKG_VERSION"),
    };
    finish(&page)
}

/// The page may be read with `cat` too.
pub(super) fn finish(page: &impl Template) -> askama::Result<String> {
    let text = page.render()?;
    Ok(text.lines().map(|line| printable(line) + "\n").collect())
}

fn input(row: ClusterRow) -> Input {
    let cluster = row.cluster;
    let mut read = summary::sources(cluster);
    read.push(summary::amount(cluster));
    Input {
        name: cluster.name.to_string(),
        identity: summary::identity(cluster).join(", "),
        read: read.join(", "),
        collected: collected(cluster),
        class: match row.worst {
            _ if !row.is_complete => "unknown",
            Some(worst) => worst.name(),
            None => "",
        },
        result: row.result,
    }
}

/// The page has no time of its own, so that the same input gives the same bytes.
fn collected(cluster: &Cluster) -> String {
    if let Some(time) = summary::collected(cluster) {
        return time;
    }
    if cluster.is_live() {
        return "live, by this run".into();
    }
    let objects = cluster.stored_objects().map(View::of);
    let made = objects.filter_map(|object| object.get(meta::CREATED).ok()?);
    match made.max().map(summary::minute) {
        Some(time) => format!("not recorded; its newest object is from {time}"),
        None => "not recorded".into(),
    }
}

fn anchor(position: usize) -> String {
    format!("finding-{}", position + 1)
}

fn held(report: &Report, digest: &Digest, messages: &[&Message]) -> Vec<Held> {
    let mut errors: HashMap<&str, Vec<Link>> = HashMap::new();
    for (position, message) in messages.iter().enumerate() {
        if message.severity() < Severity::Error {
            continue;
        }
        let link = Link {
            anchor: anchor(position),
            text: message.lead().first().summary.clone(),
        };
        for finding in &message.lead().findings {
            let own = errors.entry(report.scope_of(finding)).or_default();
            if own.last().is_none_or(|last| last.anchor != link.anchor) {
                own.push(link.clone());
            }
        }
    }
    let mut lacks: HashMap<&str, Vec<&Missing>> = HashMap::new();
    for result in report.audit.subject_results() {
        lacks
            .entry(&result.scope)
            .or_default()
            .extend(&result.missing);
    }
    let doubt = |judged: &ShootVerdict, title: &str| {
        let pieces = lacks.get(title).into_iter().flatten().copied();
        let first = missing::reasons(pieces.chain(&judged.shoot.doubt))
            .into_iter()
            .next();
        let position = digest
            .gaps
            .iter()
            .position(|gap| gap.scopes.contains(title));
        Link {
            anchor: position.map_or("top".into(), |position| format!("gap-{}", position + 1)),
            text: match first {
                Some(reason) => format!("Not checked: {}", reason.what),
                None => report.left_out().unwrap_or_default(),
            },
        }
    };
    let mut shoots: Vec<&ShootVerdict> = report.listed_shoots().collect();
    shoots.retain(|shoot| shoot.verdict != Verdict::Go);
    shoots.sort_by_key(|shoot| shoot.verdict != Verdict::NoGo);
    let row = |shoot: &ShootVerdict| {
        let title = shoot.title();
        Held {
            verdict: shoot.verdict.name(),
            reasons: errors
                .remove(title.as_str())
                .unwrap_or_else(|| vec![doubt(shoot, &title)]),
            title,
        }
    };
    shoots.into_iter().map(row).collect()
}

fn card(report: &Report, position: usize, message: &Message) -> Card {
    let objects = message
        .lead()
        .findings
        .iter()
        .map(|finding| report.named(finding));
    let findings = message.lead().findings.iter();
    let scopes = BTreeSet::from_iter(findings.map(|finding| report.scope_of(finding)));
    // The verdicts' tables name every shoot already.
    let is_general = message.severity() == Severity::Info && report.is_whole_batch(scopes.len());
    Card {
        anchor: anchor(position),
        severity: message.severity().name(),
        label: report.label(message.severity()),
        rules: telling::rules(message),
        aside: report.aside(message),
        summaries: message.summaries(),
        objects: if is_general {
            Vec::new()
        } else {
            objects.collect()
        },
        grids: grid::of(report, message),
        advice: report.advice(message),
    }
}

/// Those that found something first.
fn checks(report: &Report, digest: &Digest) -> Vec<Check> {
    if !digest.has_judged {
        return Vec::new();
    }
    let mut results = report.applied();
    results.sort_by_key(|(_, status)| *status);
    let check = |(result, status): (&RuleResult, Status)| {
        let worst = result.by_subject.iter().filter_map(|own| own.worst).max();
        let (class, words) = match (worst, status) {
            (Some(worst), _) => (worst.name(), report.label(worst)),
            (_, Status::Skipped) => ("unknown", "not checked"),
            _ => ("go", "passed"),
        };
        Check {
            rule: result.rule,
            class,
            result: words,
            is_explained: worst.is_some(),
        }
    };
    results.into_iter().map(check).collect()
}
