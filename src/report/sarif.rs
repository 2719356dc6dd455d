//! SARIF 2.1.0, as GitHub code scanning takes it.

use super::groups::{field, shown};
use super::{Report, explain};

use crate::model::printable::{printable, url_word};
use crate::model::{Finding, Object, Severity};
use serde_json::{Value, json};

pub fn log(report: &Report) -> Value {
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
    let accepted = audit.accepted.iter().map(|accepted| {
        let mut result = result(report, &accepted.finding);
        let justification = accepted.why();
        result["suppressions"] = json!([{"kind": if matches!(accepted.by, crate::audit::Acceptance::Annotation(_)) { "inSource" } else { "external" }, "justification": justification}]);
        result
    });
    let problems = report
        .problem_lines()
        .into_iter()
        .map(|line| json!({"level": "error", "message": message(&line)}));
    let gaps = report.gaps().into_iter().map(|gap| json!({"level": "warning", "message": message(&format!("{} skipped: {}", gap.rules.join(", "), gap.reason))}));
    let mut run = json!({
        "tool": {"driver": {"name": "kubectl-drift", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Value>()}},
        "results": audit.findings.iter().map(|finding| result(report, finding)).chain(accepted).collect::<Value>(),
        "invocations": [{"executionSuccessful": audit.problems.is_empty(), "exitCode": report.status, "toolExecutionNotifications": problems.chain(gaps).collect::<Value>()}],
    });
    if audit.is_preflight() {
        run["properties"] = json!({"shoots": report.listed_shoots().map(|shoot| (shoot.title(), shoot.verdict.name())).collect::<Value>()});
    }
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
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
    let fingerprint = finding.identity().id();
    json!({
        "ruleId": finding.rule,
        "ruleIndex": report.audit.checks.iter().position(|check| check.rule.id == finding.rule),
        "level": if finding.severity == Severity::Info { "note" } else { finding.severity.name() },
        "message": message(&format!("{}: {}.{differences} {} {}", finding.object.title(), finding.summary, finding.consequence, finding.remedy)),
        "locations": [location(report, &finding.object)],
        // GitHub reads only the first of these.
        "partialFingerprints": {"primaryLocationLineHash": format!("{fingerprint}:1"), "kubectlDrift/v1": fingerprint},
    })
}

/// Code scanning drops a result that has no file, so a live object gets a path made of its identity.
pub(super) fn location(report: &Report, object: &Object) -> Value {
    let steps = [
        &*object.cluster,
        &object.kind.resource(),
        &object.namespace,
        &object.name,
    ]
    .map(str::to_owned);
    let identity = steps
        .iter()
        .filter(|step| !step.is_empty())
        .map(|step| step.replace('/', "_"))
        .collect::<Vec<_>>()
        .join("/");
    let path = match object.origin.file.as_deref().filter(|file| *file != "-") {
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
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": object.origin.line.unwrap_or(1)}},
        "logicalLocations": [{"name": object.name, "fullyQualifiedName": identity, "kind": "resource"}],
    })
}
