//! The findings of the JSON report, and the objects that they name.

use crate::audit::{self, Audit, EarlierFinding, Novelty};
use crate::model::{self, Severity};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

/// A finding of this run, or one that is carried over as an earlier report had it.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Entry {
    Own(Box<Finding>),
    Carried(Value),
}

/// All that one rule found wrong with one object.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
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
pub struct Reference {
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

pub fn findings(audit: &Audit) -> impl Iterator<Item = Entry> {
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

pub fn accepted(audit: &Audit) -> impl Iterator<Item = Entry> {
    let own = audit.accepted.iter().map(accepted_finding);
    let carried = audit.carried.iter().map(|earlier| {
        let mut entry = earlier_entry(earlier);
        entry["acceptedBy"] = "baseline".into();
        Entry::Carried(entry)
    });
    own.map(Box::new).map(Entry::Own).chain(carried)
}

/// Less what was true only of that run, and with the id that an earlier release did not write.
pub fn earlier_entry(earlier: &EarlierFinding) -> Value {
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

pub fn reference(object: &model::Object) -> Reference {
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

pub fn finding(finding: &model::Finding) -> Finding {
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
