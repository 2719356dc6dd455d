//! The JSON report, version 1. It has types of its own, so that no change elsewhere can change it by accident.

pub(super) mod findings;

use super::Report;
use super::stream::{self, Each};
use crate::audit::{self, Status};
use crate::families::{self, ShootVerdict, Verdict};
use crate::model;
use crate::model::printable::some_of;
use crate::store::baseline::SCHEMA_VERSION;
use findings::{Entry, Finding, accepted, earlier_entry, findings};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};

/// The report of `kubectl drift audit` and `kubectl drift preflight`. Later releases may add fields.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "kubectl-drift report")]
pub struct Document<'r> {
    #[schemars(extend("const" = 1))]
    schema_version: u64,
    /// At most one for a rule and an object, the worst first. Those that are carried over come last.
    #[schemars(with = "Vec<Finding>")]
    findings: Each<'r, Entry>,
    /// Findings that a baseline or an annotation accepts.
    #[schemars(with = "Vec<Finding>")]
    accepted: Each<'r, Entry>,
    /// Only with `--since`: the last run's findings that are gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<Finding>>")]
    resolved: Option<Each<'r, Value>>,
    clusters: Vec<Cluster>,
    /// Every selected rule.
    checks: Vec<Check>,
    /// Input that could not be read.
    problems: Vec<Problem>,
    /// Only from `preflight`.
    #[serde(skip_serializing_if = "Option::is_none")]
    shoots: Option<Vec<Shoot>>,
    /// Only from `preflight`: what no `go` covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    not_covered: Option<Vec<&'static str>>,
}

#[derive(Serialize, JsonSchema)]
struct Cluster {
    name: String,
    /// `live`, `files`, or a dump's format. Several are joined by `+`.
    source: String,
    objects: usize,
    /// All that the rules needed of it could be read.
    complete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    identity: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Check {
    rule: String,
    status: Status,
    subjects: usize,
    /// What evidence was missing, and how to get it.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Problem {
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    message: String,
}

#[derive(Serialize, JsonSchema)]
struct Shoot {
    namespace: String,
    name: String,
    /// `idle`, `migrating` or `restoring`; null if the input does not show it.
    phase: Option<&'static str>,
    verdict: Verdict,
    /// Rule ids, as are `warnings` and `skipped`.
    errors: Vec<&'static str>,
    warnings: Vec<&'static str>,
    skipped: Vec<&'static str>,
}

impl<'r> Document<'r> {
    pub fn of(report: &Report<'r>) -> Document<'r> {
        let Report { world, audit, .. } = *report;

        Document {
            schema_version: SCHEMA_VERSION,
            findings: Each::new(move || findings(audit)),
            accepted: Each::new(move || accepted(audit)),
            resolved: audit
                .since
                .as_ref()
                .map(|since| Each::new(move || since.resolved.iter().map(earlier_entry))),
            clusters: world
                .clusters
                .iter()
                .map(|own| cluster(report, own))
                .collect(),
            checks: audit.checks.iter().map(|own| check(report, own)).collect(),
            problems: audit.problems.iter().map(problem).collect(),
            shoots: audit
                .is_preflight()
                .then(|| report.listed_shoots().map(shoot).collect()),
            not_covered: audit.is_preflight().then(families::not_covered),
        }
    }

    pub fn write_yaml(mut self, out: &mut dyn Write) -> io::Result<()> {
        let findings = std::mem::take(&mut self.findings);
        let accepted = std::mem::take(&mut self.accepted);
        let rest = serde_json::to_value(self)?;
        for (key, value) in rest.as_object().into_iter().flatten() {
            match key.as_str() {
                "findings" => stream::write_yaml_list(out, key, &findings)?,
                "accepted" => stream::write_yaml_list(out, key, &accepted)?,
                _ => stream::write_yaml(out, &json!({key: value}))?,
            }
        }
        Ok(())
    }
}

fn cluster(report: &Report, cluster: &model::Cluster) -> Cluster {
    let description = families::describe(cluster);
    Cluster {
        name: cluster.name.to_string(),
        source: cluster.formats(),
        objects: cluster.stored_objects().count(),
        complete: report.is_complete(cluster),
        identity: description.identity,
        version: description.version,
    }
}

fn check(report: &Report, check: &audit::RuleResult) -> Check {
    Check {
        rule: check.rule.id.into(),
        status: check.status(),
        subjects: check.subjects(),
        reason: reason(report, check),
    }
}

fn problem(problem: &model::Problem) -> Problem {
    Problem {
        message: if problem.file.is_some() {
            problem.message.clone()
        } else {
            super::summary::problem_line(problem)
        },
        cluster: problem.cluster.clone(),
        file: problem.file.clone(),
        line: problem.line,
    }
}

fn shoot(judged: &ShootVerdict) -> Shoot {
    Shoot {
        namespace: judged.shoot.namespace.clone(),
        name: judged.shoot.name.clone(),
        phase: judged.shoot.phase,
        verdict: judged.verdict,
        errors: judged.errors.clone(),
        warnings: judged.warnings.clone(),
        skipped: judged.skipped.clone(),
    }
}

fn reason(report: &Report, check: &audit::RuleResult) -> Option<String> {
    let lacking: Vec<_> = check
        .by_subject
        .iter()
        .filter(|result| !result.missing.is_empty())
        .collect();
    if lacking.is_empty() {
        return None;
    }
    let reasons = super::missing::reasons(check.missing());
    let reasons = reasons
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(" Also, ");
    if !report.has_many_scopes() {
        return Some(reasons);
    }
    let scopes = some_of(lacking.iter().map(|result| &result.scope), usize::MAX);
    Some(format!("{scopes}: {reasons}"))
}

pub fn schema() -> schemars::Schema {
    schema_of::<Document>()
}

pub(super) fn schema_of<T: JsonSchema>() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<T>()
}
