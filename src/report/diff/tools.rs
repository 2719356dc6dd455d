//! A diff for other programs: the audit's SARIF, JUnit or gauges, and its changes and machines.
//! Those fail only with `--exit-code`, as the run does.

use super::lines;
use crate::change::diff::Diff;
use crate::model::{Action, Obj};
use crate::report::plan::words;
use crate::report::prometheus::{self, Gauge};
use crate::report::remarks::{Remark, Topics};
use crate::report::suites::Suites;
use crate::report::{Report, junit, sarif};
use serde_json::Value;

const TOPICS: Topics = Topics {
    command: "diff",
    rules: &[
        ("create", "An object was created"),
        ("update", "An object was updated"),
        ("delete", "An object was deleted"),
        ("replace-machine", "A machine was replaced"),
        ("delete-machine", "A machine was deleted"),
        ("create-machine", "A machine was created"),
    ],
    help: "Run kubectl drift diff on the two states to see each edit with the machines that it cost.",
};

/// Where a JUnit case goes whose object lies in no cluster.
const NO_CLUSTER: &str = "cloud";

fn remarks(diff: &Diff) -> impl Iterator<Item = Remark<'_>> {
    let remark = |word, text, about, at| Remark {
        word,
        fails: diff.fails_on_change,
        text,
        about,
        pool: None,
        at,
    };
    let changes = diff.changes.iter().map(move |change| {
        let (word, object) = (words::outcome(change.outcome), &change.object);
        remark(word, lines::of_change(change), object, object)
    });
    let machines = diff.machines.iter().map(move |machine| {
        let word = match machine.action {
            Action::Replace => "replace-machine",
            Action::Delete => "delete-machine",
            _ => "create-machine",
        };
        let at: &Obj = machine.by.as_ref().unwrap_or(&machine.object);
        remark(word, lines::of_machine(machine), &machine.object, at)
    });
    changes.chain(machines)
}

pub fn sarif(diff: &Diff, report: &Report) -> Value {
    let mut log = sarif::log(report);
    TOPICS.add(&mut log, report, remarks(diff));
    log
}

pub fn junit(diff: &Diff, report: &Report) -> anyhow::Result<String> {
    let mut suites = Suites::default();
    for remark in remarks(diff) {
        let name = format!("{}: {}", remark.word, remark.about.title());
        let cluster = &*remark.at.cluster;
        let suite = if cluster.is_empty() {
            NO_CLUSTER
        } else {
            cluster
        };
        suites.add_line(suite, &name, remark.fails.into(), &remark.text);
    }
    junit::render_after(suites, report)
}

pub fn prometheus(diff: &Diff, report: &Report) -> String {
    let labels = ["cluster", "action"];
    let mut changes = Gauge::new(
        "diff_changes",
        "Objects that differ between the two sides.",
        labels,
    );
    for change in &diff.changes {
        changes.add([&change.object.cluster, words::outcome(change.outcome)], 1);
    }
    let mut machines = Gauge::new("diff_machines", "Machines that came or went.", labels);
    for machine in &diff.machines {
        let cluster = &machine.by.as_ref().unwrap_or(&machine.object).cluster;
        machines.add([cluster, words::action(machine.action)], 1);
    }
    let help = "Findings of the earlier side that are resolved.";
    let mut resolved = Gauge::new("diff_resolved_findings", help, ["rule"]);
    for finding in &diff.resolved {
        resolved.add([finding.rule], 1);
    }
    let mut compared = Gauge::new("diff_compared_objects", "Objects that both sides hold.", []);
    compared.add([], diff.compared as u64);
    let metrics = prometheus::of_audit(report).with(changes).with(machines);
    metrics.with(resolved).with(compared).finish()
}
