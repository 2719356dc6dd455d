//! The results that `plan` and `diff` add to an audit's SARIF log.

use super::Report;
use super::sarif::{fingerprints, location, message};
use crate::model::{Identity, Obj, Path};
use serde_json::{Value, json};

pub const RESULTS: &str = "runs[0].results";

/// A command's own rules.
pub struct Topics {
    pub command: &'static str,
    /// The last part of each rule's id, and what it means.
    pub rules: &'static [(&'static str, &'static str)],
    pub help: &'static str,
}

/// One result.
pub struct Remark<'p> {
    /// The last part of its rule's id.
    pub word: &'static str,
    pub fails: bool,
    pub text: String,
    pub about: &'p Obj,
    pub pool: Option<&'p str>,
    /// The object whose file it is shown in.
    pub at: &'p Obj,
}

impl Topics {
    pub fn add<'p>(
        &self,
        log: &mut Value,
        report: &Report,
        remarks: impl Iterator<Item = Remark<'p>>,
    ) {
        let rules = self.rules.iter().map(|(word, title)| {
            json!({
                "id": self.id(word),
                "name": self.id(word),
                "shortDescription": {"text": title},
                "fullDescription": {"text": title},
                "help": {"text": self.help},
                "properties": {"tags": [self.command]},
            })
        });
        append(log, "runs[0].tool.driver.rules", rules);
        append(
            log,
            RESULTS,
            remarks.map(|remark| self.result(report, &remark)),
        );
    }

    fn id(&self, word: &str) -> String {
        format!("{}/{word}", self.command)
    }

    fn result(&self, report: &Report, remark: &Remark) -> Value {
        let (rule, object) = (self.id(remark.word), remark.about);
        let position = self.rules.iter().position(|(word, _)| *word == remark.word);
        let identity = Identity {
            rule: rule.clone(),
            group: object.kind.info().group.to_owned(),
            kind: object.kind.name().to_owned(),
            namespace: object.namespace.clone(),
            name: format!("{}/{}", object.name, remark.pool.unwrap_or_default()),
            cluster: object.cluster.to_string(),
        };
        json!({
            "ruleId": rule,
            "ruleIndex": position.map(|position| report.audit.checks.len() + position),
            "level": if remark.fails { "error" } else { "note" },
            "message": message(&remark.text),
            "locations": [location(report, remark.at)],
            "partialFingerprints": fingerprints(&identity),
        })
    }
}

fn append(log: &mut Value, list: &str, items: impl IntoIterator<Item = Value>) {
    if let Some(Value::Array(list)) = Path::from(list).get_mut(log) {
        list.extend(items);
    }
}
