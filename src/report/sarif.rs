//! SARIF 2.1.0, as GitHub code scanning takes it.

use super::groups::{field, shown};
use super::stream::{Each, write_json};
use super::{Report, explain};
use crate::audit::{EarlierFinding, Novelty};
use crate::families::catalog;
use crate::model::printable::{printable, url_word};
use crate::model::{Finding, Identity, Json, Object, Origin, Severity};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

#[derive(Serialize)]
struct Log<'r> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    runs: [Run<'r>; 1],
    version: &'static str,
}

#[derive(Serialize)]
struct Run<'r> {
    invocations: [Value; 1],
    properties: Value,
    results: Each<'r, Value>,
    tool: Value,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write_json(out, &streamed(report))
}

/// As one tree, for a command that adds to it.
pub fn log(report: &Report) -> Value {
    json!(streamed(report))
}

fn streamed<'r>(report: &'r Report) -> Log<'r> {
    let audit = report.audit;
    let rules = audit.checks.iter().map(|check| {
        let (rule, text) = (check.rule, &check.rule.explanation);
        json!({
            "id": rule.id,
            "name": rule.id,
            "shortDescription": {"text": text.title},
            "fullDescription": {"text": text.cause},
            "help": {"text": format!("{}\n\n{}\n\n{}", text.cause, text.consequence, text.remedy), "markdown": explain::markdown(rule)},
            "properties": {"tags": [rule.family()]},
        })
    });
    let problems = report
        .problem_lines()
        .into_iter()
        .map(|line| json!({"level": "error", "message": message(&line)}));
    let gaps = report.gaps().into_iter().map(|gap| json!({"level": "warning", "message": message(&format!("{} skipped: {}", gap.rules.join(", "), gap.reason))}));
    // Code scanning opens an alert even for a suppressed result, so accepted findings are only counted.
    let mut properties = json!({"accepted": audit.accepted.len() + audit.carried.len()});
    if audit.is_preflight() {
        let shoots = report.listed_shoots();
        properties["shoots"] = shoots
            .map(|shoot| (shoot.title(), shoot.verdict.name()))
            .collect();
    }
    let results = move || {
        let own = audit.findings.iter().map(|found| result(report, found));
        own.chain(
            audit
                .unseen()
                .iter()
                .map(|earlier| carried(report, earlier)),
        )
    };
    let run = Run {
        invocations: [json!({
            "executionSuccessful": audit.problems.is_empty(),
            "exitCode": report.status,
            "toolExecutionNotifications": problems.chain(gaps).collect::<Value>(),
        })],
        properties,
        results: Each::new(results),
        tool: json!({"driver": {
            "name": "kubectl-drift",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": rules.collect::<Value>(),
        }}),
    };
    Log {
        schema: SCHEMA,
        runs: [run],
        version: "2.1.0",
    }
}

/// In a SARIF message, brackets make a link and braces a placeholder.
pub(super) fn message(text: &str) -> Value {
    let escaped = printable(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({ "text": escaped })
}

fn result(report: &Report, finding: &Finding) -> Value {
    let differences: String = finding
        .differences
        .iter()
        .map(|d| {
            format!(
                " {} is {}, expected {}.",
                field(&d.path),
                shown(&d.actual),
                shown(&d.expected)
            )
        })
        .collect();
    let text = format!(
        "{}: {}.{differences} {} {}",
        finding.object.title(),
        finding.summary,
        finding.consequence,
        finding.remedy
    );
    let mut result = bare_result(report, &finding.identity(), finding.severity, &text);
    result["locations"] = json!([location(report, &finding.object)]);
    if let Some(novelty) = report.audit.novelty(finding) {
        result["baselineState"] = json!(match novelty {
            Novelty::New => "new",
            Novelty::Changed | Novelty::Milder => "updated",
            Novelty::Same => "unchanged",
        });
    }
    result
}

/// Without it, code scanning would close the alert of a cluster that is only down.
fn carried(report: &Report, earlier: &EarlierFinding) -> Value {
    let (identity, entry) = (&earlier.identity, Value::from(earlier.entry()));
    let text = format!(
        "{}: {}. This run could not check it again.",
        earlier.title(),
        entry.text("summary")
    );
    let kind = catalog::identify(entry.text("object.apiVersion"), &identity.kind);
    let resource = kind.map_or_else(|| identity.kind.clone(), |kind| kind.resource());
    let steps = [
        &*identity.cluster,
        &resource,
        &identity.namespace,
        &identity.name,
    ];
    let origin = Origin {
        file: entry.word("object.file").map(Into::into),
        line: entry["object"]["line"]
            .as_u64()
            .and_then(|line| line.try_into().ok()),
        ..Origin::default()
    };
    let mut result = bare_result(report, identity, earlier.footprint.severity, &text);
    result["locations"] = json!([place(report, steps, &origin)]);
    result["baselineState"] = "unchanged".into();
    result
}

fn bare_result(report: &Report, identity: &Identity, severity: Severity, text: &str) -> Value {
    let mut checks = report.audit.checks.iter();
    json!({
        "ruleId": identity.rule,
        "ruleIndex": checks.position(|check| check.rule.id == identity.rule),
        "level": if severity == Severity::Info { "note" } else { severity.name() },
        "message": message(text),
        "partialFingerprints": fingerprints(identity),
    })
}

pub(super) fn fingerprints(identity: &Identity) -> Value {
    let id = identity.id();
    // GitHub reads only the first of these.
    json!({"primaryLocationLineHash": format!("{id}:1"), "kubectlDrift/v1": id})
}

pub(super) fn location(report: &Report, object: &Object) -> Value {
    let steps = [
        &*object.cluster,
        &object.kind.resource(),
        &object.namespace,
        &object.name,
    ];
    place(report, steps, &object.origin)
}

/// Code scanning drops a result that has no file, so a live object gets a path made of `steps`: its
/// cluster, resource, namespace and name.
fn place(report: &Report, steps: [&str; 4], origin: &Origin) -> Value {
    let identity = steps
        .iter()
        .filter(|step| !step.is_empty())
        .map(|step| step.replace('/', "_"))
        .collect::<Vec<_>>()
        .join("/");
    let path = match origin.file.as_deref().filter(|file| *file != "-") {
        Some(file) => {
            let relative = std::path::Path::new(file)
                .strip_prefix(&report.invocation.directory)
                .map_or(file.into(), |inside| inside.to_string_lossy());
            relative
                .replace('\\', "/")
                .trim_start_matches("./")
                .trim_start_matches('/')
                .to_owned()
        }
        None => format!("clusters/{identity}"),
    };
    let uri = path.split('/').map(url_word).collect::<Vec<_>>().join("/");
    json!({
        "physicalLocation": {
            "artifactLocation": {"uri": uri},
            "region": {"startLine": origin.line.unwrap_or(1)},
        },
        "logicalLocations": [{"name": steps[3], "fullyQualifiedName": identity, "kind": "resource"}],
    })
}
