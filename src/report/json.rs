//! The JSON report, version 1. It has types of its own, so that no change elsewhere can change it by accident.

use super::Report;
use super::stream::{self, Each};
use crate::audit::{self, Audit, EarlierFinding, Novelty, Status};
use crate::families::Verdict;
use crate::model::printable::some_of;
use crate::model::{self, Severity};
use crate::store::baseline::SCHEMA_VERSION;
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

/// A finding of this run, or one that is carried over as an earlier report had it.
#[derive(Serialize)]
#[serde(untagged)]
enum Entry {
    Own(Box<Finding>),
    Carried(Value),
}

/// All that one rule found wrong with one object.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Finding {
    /// A hash of its cluster's name, rule and object, the same from run to run.
    id: String,
    rule: String,
    /// The stable ids of the rule's causes that hold. An entry from an earlier release's report has
    /// none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    causes: Vec<&'static str>,
    severity: Severity,
    /// What differs.
    summary: String,
    /// What the controller will do about it.
    consequence: String,
    remedy: String,
    object: Reference,
    related: Vec<Reference>,
    differences: Vec<Difference>,
    fixes: Vec<Fix>,
    /// `namespace/name` of the Gardener shoot that it concerns.
    #[serde(skip_serializing_if = "Option::is_none")]
    shoot: Option<String>,
    /// For an accepted finding: `baseline` or `annotation`.
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted_by: Option<String>,
    /// The annotation's reason.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// Only with `--since`.
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<State>,
    /// This run could not look at it, so it stands as the report of `--since` has it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    carried_over: bool,
}

/// How a finding stands to the last run's. It is changed if its severity, causes, paths or values
/// differ.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum State {
    New,
    Changed,
    Same,
}

/// A Kubernetes object, or an Azure resource, which has an `id`.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reference {
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    api_version: Option<String>,
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<String>,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// The path as given, with `!` before each archive member.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Difference {
    /// A path in the finding's object.
    path: String,
    /// Null means absent.
    expected: Value,
    actual: Value,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Fix {
    strategy: String,
    description: String,
    /// It can start replacing machines, or it overwrites a known edit.
    disruptive: bool,
    /// The finding stays.
    mitigates: bool,
    /// It is taken only when named.
    opt_in: bool,
    /// The question of intent that it settles.
    assumes: Option<String>,
    patches: Vec<Patch>,
}

#[derive(Serialize, JsonSchema)]
struct Patch {
    object: Reference,
    subresource: Option<String>,
    /// RFC 6902.
    patch: Vec<Value>,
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
        let cluster = |cluster: &model::Cluster| Cluster {
            name: cluster.name.to_string(),
            source: cluster.formats(),
            objects: cluster.stored_objects().count(),
            complete: report.is_complete(cluster),
            identity: crate::families::describe(cluster).identity,
            version: crate::families::describe(cluster).version,
        };
        let check = |check: &audit::RuleResult| Check {
            rule: check.rule.id.into(),
            status: check.status(),
            subjects: check.cells.iter().map(|cell| cell.subjects).sum(),
            reason: reason(report, check),
        };
        let problem = |problem: &model::Problem| Problem {
            message: if problem.file.is_some() {
                problem.message.clone()
            } else {
                super::summary::problem_line(problem)
            },
            cluster: problem.cluster.clone(),
            file: problem.file.clone(),
            line: problem.line,
        };
        let shoot = |shoot: &crate::families::ShootVerdict| Shoot {
            namespace: shoot.shoot.namespace.clone(),
            name: shoot.shoot.name.clone(),
            phase: shoot.shoot.phase,
            verdict: shoot.verdict,
            errors: shoot.errors.clone(),
            warnings: shoot.warnings.clone(),
            skipped: shoot.skipped.clone(),
        };
        Document {
            schema_version: SCHEMA_VERSION,
            findings: Each::new(move || findings(audit)),
            accepted: Each::new(move || accepted(audit)),
            resolved: audit
                .since
                .as_ref()
                .map(|since| Each::new(move || since.resolved.iter().map(earlier_entry))),
            clusters: world.clusters.iter().map(cluster).collect(),
            checks: audit.checks.iter().map(check).collect(),
            problems: audit.problems.iter().map(problem).collect(),
            shoots: audit
                .shoots
                .as_ref()
                .map(|_| report.listed_shoots().map(shoot).collect()),
            not_covered: audit
                .shoots
                .as_ref()
                .map(|_| crate::families::not_covered()),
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

fn findings(audit: &Audit) -> impl Iterator<Item = Entry> {
    let own = audit.findings.iter().map(|found| {
        let state = audit.novelty(found).map(|novelty| match novelty {
            Novelty::New => State::New,
            Novelty::Changed | Novelty::Milder => State::Changed,
            Novelty::Same => State::Same,
        });
        Entry::Own(Box::new(Finding {
            state,
            ..finding(found)
        }))
    });
    let carried = audit.unseen().iter().map(|earlier| {
        let mut entry = earlier_entry(earlier);
        entry["state"] = json!(State::Same);
        entry["carriedOver"] = true.into();
        Entry::Carried(entry)
    });
    own.chain(carried)
}

fn accepted(audit: &Audit) -> impl Iterator<Item = Entry> {
    let own = audit.accepted.iter().map(accepted_finding);
    let carried = audit.carried.iter().map(|earlier| {
        let mut entry = earlier_entry(earlier);
        entry["acceptedBy"] = "baseline".into();
        Entry::Carried(entry)
    });
    own.map(Box::new).map(Entry::Own).chain(carried)
}

/// Less what was true only of that run, and with the id that an earlier release did not write.
fn earlier_entry(earlier: &EarlierFinding) -> Value {
    let mut entry = earlier.entry();
    entry.remove("state");
    entry.remove("carriedOver");
    entry.insert("id".into(), earlier.identity.id().into());
    entry.into()
}

fn accepted_finding(accepted: &audit::Accepted) -> Finding {
    let (by, reason) = match &accepted.by {
        audit::Acceptance::Annotation(reason) => ("annotation", Some(reason.clone())),
        audit::Acceptance::Baseline { .. } => ("baseline", None),
    };
    Finding {
        accepted_by: Some(by.into()),
        reason,
        ..finding(&accepted.finding)
    }
}

fn reason(report: &Report, check: &audit::RuleResult) -> Option<String> {
    let lacking: Vec<_> = check
        .cells
        .iter()
        .filter(|cell| !cell.missing.is_empty())
        .collect();
    if lacking.is_empty() {
        return None;
    }
    let reasons = super::missing::reasons(lacking.iter().flat_map(|cell| &cell.missing));
    let reasons = reasons
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(" Also, ");
    if !report.has_many_scopes() {
        return Some(reasons);
    }
    let scopes = some_of(lacking.iter().map(|cell| &cell.scope), usize::MAX);
    Some(format!("{scopes}: {reasons}"))
}

pub(super) fn reference(object: &model::Object) -> Reference {
    if object.kind.info().is_external {
        return Reference {
            kind: object.kind.name().into(),
            name: object.name.clone(),
            id: object.uid.clone(),
            file: object.origin.file.as_deref().map(str::to_owned),
            ..Reference::default()
        };
    }
    Reference {
        cluster: Some(object.cluster.to_string()),
        api_version: Some(object.api_version.clone()),
        kind: object.kind.name().into(),
        namespace: Some(object.namespace.clone()).filter(|namespace| !namespace.is_empty()),
        name: object.name.clone(),
        uid: object.uid.clone(),
        id: None,
        file: object.origin.file.as_deref().map(str::to_owned),
        line: object.origin.line,
    }
}

pub(super) fn finding(finding: &model::Finding) -> Finding {
    let patch = |patch: &model::Patch| Patch {
        object: reference(&patch.object),
        subresource: patch.subresource().map(str::to_owned),
        patch: patch.to_json(),
    };
    let fix = |fix: &model::Fix| Fix {
        strategy: fix.strategy.into(),
        description: format!("{} {}", fix.description, fix.effect),
        disruptive: fix.is_disruptive(),
        mitigates: fix.mitigates,
        opt_in: fix.opt_in,
        assumes: fix.assumes.clone(),
        patches: fix.patches.iter().map(patch).collect(),
    };
    let difference = |d: &model::Difference| Difference {
        path: d.path.to_string(),
        expected: d.expected.clone(),
        actual: d.actual.clone(),
    };
    Finding {
        id: finding.identity().id(),
        rule: finding.rule.into(),
        causes: finding.causes.clone(),
        severity: finding.severity,
        summary: finding.summary.clone(),
        consequence: finding.consequence.clone(),
        remedy: finding.remedy.clone(),
        object: reference(&finding.object),
        related: finding
            .related
            .iter()
            .map(|object| reference(object))
            .collect(),
        differences: finding.differences.iter().map(difference).collect(),
        fixes: finding.fixes.iter().map(fix).collect(),
        shoot: finding.subject.shoot().map(str::to_owned),
        accepted_by: None,
        reason: None,
        state: None,
        carried_over: false,
    }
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
