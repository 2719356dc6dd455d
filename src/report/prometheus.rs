//! Gauges in Prometheus's text exposition format. They have no timestamps, as a textfile collector
//! demands.

use super::Report;
use crate::audit::Status;
use crate::families::Verdict;
use crate::model::Severity;
use crate::model::printable::printable;
use std::collections::BTreeMap;

const PREFIX: &str = "kubectl_drift_";
const OF_FINDING: [&str; 3] = ["cluster", "rule", "severity"];

/// One metric, with a sample for each set of label values.
pub struct Gauge<'v, const N: usize> {
    name: &'static str,
    help: &'static str,
    labels: [&'static str; N],
    samples: BTreeMap<[&'v str; N], u64>,
}

impl<'v, const N: usize> Gauge<'v, N> {
    pub fn new(name: &'static str, help: &'static str, labels: [&'static str; N]) -> Self {
        Gauge {
            name,
            help,
            labels,
            samples: BTreeMap::new(),
        }
    }

    pub fn add(&mut self, values: [&'v str; N], amount: u64) {
        let sample = self.samples.entry(values).or_default();
        *sample = sample.saturating_add(amount);
    }
}

/// The gauges that have been written so far.
#[derive(Default)]
pub struct Metrics(String);

impl Metrics {
    /// A gauge with no sample is left out.
    pub fn with<const N: usize>(mut self, gauge: Gauge<N>) -> Metrics {
        if gauge.samples.is_empty() {
            return self;
        }
        let name = format!("{PREFIX}{}", gauge.name);
        self.0 += &format!("# HELP {name} {}\n# TYPE {name} gauge\n", gauge.help);
        for (values, amount) in gauge.samples {
            let pairs = gauge.labels.iter().zip(values);
            let pairs = pairs.map(|(label, value)| format!("{label}=\"{}\"", escaped(value)));
            let labels = Vec::from_iter(pairs).join(",");
            self.0 += &if labels.is_empty() {
                format!("{name} {amount}\n")
            } else {
                format!("{name}{{{labels}}} {amount}\n")
            };
        }
        self
    }

    pub fn finish(self) -> String {
        self.0
    }
}

fn escaped(value: &str) -> String {
    printable(value).replace('\\', "\\\\").replace('"', "\\\"")
}

pub fn of_audit(report: &Report) -> Metrics {
    let single = |name, help, amount| {
        let mut gauge = Gauge::new(name, help, []);
        gauge.add([], amount);
        gauge
    };
    let problems = report.audit.problems.len() as u64;
    Metrics::default()
        .with(findings(report))
        .with(news(report))
        .with(accepted(report))
        .with(skipped(report))
        .with(clusters_read(report))
        .with(verdicts(report))
        .with(single(
            "problems",
            "Inputs that could not be read.",
            problems,
        ))
        .with(single(
            "exit_status",
            "The run's exit status.",
            report.status.into(),
        ))
}

/// A rule that passed has zeros. One that was skipped has none, since nobody knows.
fn findings<'r>(report: &Report<'r>) -> Gauge<'r, 3> {
    let help = "Findings that are not accepted, with those that --since carries over.";
    let (audit, mut gauge) = (report.audit, Gauge::new("findings", help, OF_FINDING));
    for check in &audit.checks {
        for result in &check.by_subject {
            if !audit.is_preflight() && result.subjects > 0 && result.missing.is_empty() {
                for severity in [Severity::Error, Severity::Warning, Severity::Info] {
                    gauge.add([&result.scope, check.rule.id, severity.name()], 0);
                }
            }
        }
    }
    for finding in &audit.findings {
        let severity = finding.severity.name();
        gauge.add([&finding.object.cluster, finding.rule, severity], 1);
    }
    for earlier in audit.unseen() {
        let (identity, severity) = (&earlier.identity, earlier.footprint.severity.name());
        gauge.add([&identity.cluster, &identity.rule, severity], 1);
    }
    gauge
}

fn news<'r>(report: &Report<'r>) -> Gauge<'r, 3> {
    let help = "Findings that are new or changed since the report of --since.";
    let mut gauge = Gauge::new("new_findings", help, OF_FINDING);
    for finding in &report.audit.findings {
        if let Some(novelty) = report.audit.novelty(finding) {
            let values = [
                &finding.object.cluster,
                finding.rule,
                finding.severity.name(),
            ];
            gauge.add(values, novelty.is_news().into());
        }
    }
    gauge
}

fn accepted<'r>(report: &Report<'r>) -> Gauge<'r, 3> {
    let help = "Findings that a baseline or an annotation accepts.";
    let mut gauge = Gauge::new("accepted_findings", help, OF_FINDING);
    for known in &report.audit.accepted {
        let finding = &known.finding;
        let severity = finding.severity.name();
        gauge.add([&finding.object.cluster, finding.rule, severity], 1);
    }
    gauge
}

fn skipped<'r>(report: &Report<'r>) -> Gauge<'r, 2> {
    let scope = if report.audit.is_preflight() {
        "shoot"
    } else {
        "cluster"
    };
    let help = "1 for a rule that lacked evidence.";
    let mut gauge = Gauge::new("rule_skipped", help, [scope, "rule"]);
    for check in &report.audit.checks {
        for result in &check.by_subject {
            if result.status() == Status::Skipped {
                gauge.add([&result.scope, check.rule.id], 1);
            }
        }
    }
    gauge
}

fn clusters_read<'r>(report: &Report<'r>) -> Gauge<'r, 1> {
    let help = "1 if all that the rules needed of the cluster could be read, else 0.";
    let mut gauge = Gauge::new("cluster_read", help, ["cluster"]);
    for cluster in &report.world.clusters {
        gauge.add([&cluster.name], report.is_complete(cluster).into());
    }
    // A dump that cannot be opened does not give its cluster's name, but the last run knew it.
    for earlier in report.audit.unseen() {
        if report.world.cluster(&earlier.identity.cluster).is_none()
            && !report.audit.problems.is_empty()
        {
            gauge.add([&earlier.identity.cluster], 0);
        }
    }
    gauge
}

fn verdicts<'r>(report: &Report<'r>) -> Gauge<'r, 3> {
    let help = "1 for the verdict that preflight gives the shoot, and 0 for the others.";
    let mut gauge = Gauge::new("shoot_verdict", help, ["namespace", "name", "verdict"]);
    for judged in report.audit.shoots.iter().flatten() {
        for verdict in [Verdict::Go, Verdict::NoGo, Verdict::Unknown] {
            let values = [&judged.shoot.namespace, &judged.shoot.name, verdict.name()];
            gauge.add(values, (judged.verdict == verdict).into());
        }
    }
    gauge
}
