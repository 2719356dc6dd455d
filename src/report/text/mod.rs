//! The report for a terminal: the answer, what is wrong, and then what the answer rests on.

pub mod page;

use super::answer::Tone;
use super::digest::{Aside, Compared, Digest, limits_of_a_go, some_lines};
use super::gaps::Gap;
use super::missing::Reason;
use super::summary::identity;
use super::telling::{Advice, Brief, Telling};
use super::words::and_more;
use super::{Form, Report};
use crate::change::Outcome;
use crate::model::printable::count;
use page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, style_of};

/// The column of labels beside a list.
const LABELS: usize = 9;
const OBJECTS_IN_A_LINE: usize = 3;
const MOST_COMMANDS: usize = 5;
/// With more clusters than this, the table of them says what was read.
const MOST_DESCRIBED: usize = 3;
/// A cluster's name that is longer would leave the other columns no room.
const LONGEST_IN_A_COLUMN: usize = 30;

pub fn render(report: &Report, form: Form) -> String {
    let (digest, mut page) = (Digest::of(report), Page::new(form.width));
    page.paragraph(0, &digest.answer.text, style_of_tone(digest.answer.tone));
    below_the_answer(&mut page, report, &digest, form);
    page.finish().trim_end().to_owned() + "\n"
}

pub(super) fn style_of_tone(tone: Tone) -> anstyle::Style {
    match tone {
        Tone::Good => GREEN,
        Tone::Doubtful => YELLOW,
        Tone::Bad => RED,
    }
}

pub(super) fn below_the_answer(page: &mut Page, report: &Report, digest: &Digest, form: Form) {
    let audit = report.audit;
    for line in some_lines(&digest.progress(report)) {
        page.lead_in(("Progress:", BOLD), &line);
    }
    page.gap();
    for problem in &digest.problems {
        page.hanging(("problem", RED), LABELS, problem, PLAIN);
    }
    if let Some(sentence) = &digest.hindered {
        page.paragraph(LABELS, sentence, DIM);
    }
    let (full, others) = report.tell(&digest.messages);
    for telling in &full {
        page.gap();
        message(page, telling);
    }
    briefs(page, "More of the same rules:", &others);
    briefs(
        page,
        "Known from the last run:",
        &report.briefs(&digest.standing),
    );
    asides(page, &report.asides(OBJECTS_IN_A_LINE));
    if !form.is_quiet {
        for (position, table) in digest.compared(report).into_iter().enumerate() {
            page.gap();
            // Right below the answer, a table needs no title.
            if position == 0 && !(audit.findings.is_empty() && audit.problems.is_empty()) {
                page.paragraph(0, "What was compared:", BOLD);
            }
            compared(page, &table);
        }
    }
    gaps(page, report, &digest.gaps);
    if let Some(sentence) = report.left_out() {
        page.gap();
        page.paragraph(0, &sentence, YELLOW);
    }
    cleared(page, &digest.cleared(report), form);
    page.gap();
    what_was_read(page, report, digest);
}

pub(super) fn asides(page: &mut Page, asides: &[Aside]) {
    for aside in asides {
        page.gap();
        page.paragraph(0, &format!("{}:", aside.title), BOLD);
        for line in some_lines(&aside.lines) {
            page.item(&line, PLAIN);
        }
    }
}

/// What stands before a changed object in `plan` and `diff`.
pub(super) fn sign(outcome: Outcome) -> (&'static str, anstyle::Style) {
    match outcome {
        Outcome::Create => ("  +", GREEN),
        Outcome::Update => ("  ~", YELLOW),
        Outcome::Delete => ("  -", RED),
        Outcome::Unchanged => ("  =", DIM),
        Outcome::Refused => ("  !", RED),
    }
}

fn message(page: &mut Page, telling: &Telling) {
    let mut heading = telling.rules.clone();
    if !telling.aside.is_empty() {
        heading += &format!("  ({})", telling.aside);
    }
    page.heading(telling.label, style_of(telling.severity), &heading);
    for summary in &telling.summaries {
        page.paragraph(2, summary, PLAIN);
    }
    for block in &telling.blocks {
        page.gap();
        for object in &block.objects {
            page.placed(&object.title, object.place.as_deref());
        }
        if !block.rows.is_empty() {
            page.gap();
            page.values(&telling.header, &block.rows);
        }
    }
    if let Some(rest) = &telling.rest {
        page.gap();
        page.paragraph(2, rest, PLAIN);
    }
    for own in &telling.advice {
        page.gap();
        if telling.advice.len() > 1 {
            page.paragraph(2, own.rule, DIM);
        }
        advice(page, own);
    }
}

fn advice(page: &mut Page, advice: &Advice) {
    for consequence in &advice.consequences {
        page.labelled("effect", consequence);
    }
    page.labelled("do", &advice.remedy);
    for (position, fix) in advice.fixes.iter().enumerate() {
        let label = if position == 0 { "fix" } else { "or" };
        page.labelled(label, &format!("{}: {}", fix.name, fix.description));
        if position == 0 {
            page.command(&fix.command);
        }
    }
}

fn briefs(page: &mut Page, title: &str, briefs: &[Brief]) {
    if briefs.is_empty() {
        return;
    }
    page.gap();
    page.paragraph(0, title, BOLD);
    for brief in briefs {
        let label = format!("  {}", brief.label);
        page.hanging(
            (&label, style_of(brief.severity)),
            LABELS + 2,
            &brief.text,
            PLAIN,
        );
    }
}

fn compared(page: &mut Page, table: &Compared) {
    for caption in table.some_captions() {
        page.item(&caption, BOLD);
    }
    if !table.rows.is_empty() {
        page.table(2, table.columns, table.rows);
    }
    if table.more > 0 {
        page.paragraph(2, &format!("and {} more", table.more), DIM);
    }
}

pub(super) fn gaps(page: &mut Page, report: &Report, gaps: &[Gap]) {
    for alike in gaps.chunk_by(Gap::leaves_the_same_open) {
        page.gap();
        not_checked(page, report, &alike[0]);
        alike.iter().for_each(|gap| supply(page, &gap.reason));
    }
}

fn not_checked(page: &mut Page, report: &Report, gap: &Gap) {
    page.lead_in(("Not checked:", YELLOW), &format!("{}.", gap.question()));
    let is_one_shoot = report
        .audit
        .shoots
        .as_ref()
        .is_some_and(|all| all.len() == 1);
    if report.has_many_scopes() && !is_one_shoot && !gap.scopes.is_empty() {
        page.labelled(
            "for",
            &report.scopes_in_words(&gap.scopes, report.most_named()),
        );
    }
}

/// Why evidence is missing, and how to get it.
fn supply(page: &mut Page, reason: &Reason) {
    page.labelled("why", &format!("{}.", reason.what));
    page.labelled("do", &reason.how);
    for command in reason.commands.iter().take(MOST_COMMANDS) {
        page.command(command);
    }
    if reason.commands.len() > MOST_COMMANDS {
        let more = reason.commands.len() - MOST_COMMANDS;
        page.labelled("", &and_more(more));
    }
}

fn cleared(page: &mut Page, tables: &[Compared], form: Form) {
    if tables.is_empty() {
        return;
    }
    page.gap();
    let shoots = tables.iter().map(|table| table.captions.len()).sum();
    page.heading("go", GREEN, &count(shoots, "shoot"));
    for table in tables {
        for caption in table.some_captions() {
            page.item(&caption, PLAIN);
        }
        page.gap();
        if !form.is_quiet {
            page.table(4, table.columns, table.rows);
            page.gap();
        }
    }
    page.paragraph(2, &limits_of_a_go(), PLAIN);
}

fn what_was_read(page: &mut Page, report: &Report, digest: &Digest) {
    let clusters = &report.world.clusters;
    let is_fleet = !report.audit.is_preflight() && clusters.len() > 1;
    if is_fleet {
        fleet(page, report);
        page.gap();
    }
    if !is_fleet || clusters.len() <= MOST_DESCRIBED {
        for cluster in clusters.iter().filter(|cluster| !report.is_unread(cluster)) {
            page.lead_in(
                ("Read", PLAIN),
                &format!("{}.", report.source_line(cluster)),
            );
        }
    }
    if digest.has_judged {
        page.paragraph(0, &report.totals(), PLAIN);
    }
}

/// A line for each cluster.
fn fleet(page: &mut Page, report: &Report) {
    let rows = report.cluster_rows().into_iter().map(|row| {
        let name = row.cluster.name.to_string();
        [name, identity(row.cluster).join(", "), row.result]
    });
    let rows = Vec::from_iter(rows);
    if rows
        .iter()
        .all(|[name, ..]| name.len() <= LONGEST_IN_A_COLUMN)
    {
        return page.table(0, &["cluster", "what it is", "result"], &rows);
    }
    page.paragraph(0, "Clusters:", BOLD);
    for [name, _, result] in rows {
        page.item(&format!("{name}: {result}"), PLAIN);
    }
}
