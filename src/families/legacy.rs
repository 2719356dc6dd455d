//! Runs the rules that do not yet read through views. It goes with the last of them.
#![allow(dead_code, unused_imports)]

use super::judging::Folding;
pub use super::{Explanation, PLAIN_SIDES};
use super::{Faults, Judging, RuleInfo, RunBy};
use crate::model::printable::some_of;
use crate::model::{Cluster, Coverage, Json, Kind, Object, Path, Scope, Subject};
use model::Finding;
use serde_json::Value;

pub mod kinds {
    pub use crate::families::capz::kinds::AZURE_MACHINE_POOL;
    pub use crate::families::capz::kinds::AZURE_POOL_MACHINE;
    pub use crate::families::capz::kinds::CAPI_CLUSTER;
    pub use crate::families::capz::kinds::MACHINE_POOL;
    pub use crate::families::capz::kinds::PROVIDER;
    pub use crate::families::common::kubernetes::DEPLOYMENT;
    pub use crate::families::common::kubernetes::NODE;
    pub use crate::families::common::kubernetes::SECRET;
    pub use crate::families::common::machine_api::CLUSTER_VERSION;
    pub use crate::families::common::machine_api::CONTROL_PLANE_MACHINE_SET;
    pub use crate::families::common::machine_api::INFRASTRUCTURE as OPEN_SHIFT_INFRASTRUCTURE;
    pub use crate::families::common::machine_api::MACHINE;
    pub use crate::families::common::machine_api::MACHINE_HEALTH_CHECK;
    pub use crate::families::common::machine_api::MACHINE_SET;
    pub use crate::families::gardener::kinds::CLOUD_PROFILE;
    pub use crate::families::gardener::kinds::CLUSTER as GARDENER_CLUSTER;
    pub use crate::families::gardener::kinds::CONTAINER_RUNTIME;
    pub use crate::families::gardener::kinds::CONTROL_PLANE;
    pub use crate::families::gardener::kinds::CONTROLLER_DEPLOYMENT;
    pub use crate::families::gardener::kinds::CONTROLLER_INSTALLATION;
    pub use crate::families::gardener::kinds::CONTROLLER_REGISTRATION;
    pub use crate::families::gardener::kinds::DNS_RECORD;
    pub use crate::families::gardener::kinds::EXTENSION;
    pub use crate::families::gardener::kinds::INFRASTRUCTURE;
    pub use crate::families::gardener::kinds::MACHINE as MCM_MACHINE;
    pub use crate::families::gardener::kinds::MACHINE_DEPLOYMENT as MCM_MACHINE_DEPLOYMENT;
    pub use crate::families::gardener::kinds::MACHINE_SET as MCM_MACHINE_SET;
    pub use crate::families::gardener::kinds::NAMESPACED_CLOUD_PROFILE;
    pub use crate::families::gardener::kinds::NETWORK;
    pub use crate::families::gardener::kinds::OPERATING_SYSTEM_CONFIG;
    pub use crate::families::gardener::kinds::SEED;
    pub use crate::families::gardener::kinds::SHOOT;
    pub use crate::families::gardener::kinds::SHOOT_STATE;
    pub use crate::families::gardener::kinds::WORKER;
    pub use crate::families::mapi::kinds::AWS_MACHINE;
    pub use crate::families::mapi::kinds::AZURE_MACHINE;
    pub use crate::families::mapi::kinds::CAPI_MACHINE;
    pub use crate::families::mapi::kinds::CAPI_MACHINE_SET;
    pub use crate::families::mapi::kinds::GCP_MACHINE;
    pub use crate::families::mapi::kinds::IBM_VPC_MACHINE;
    pub use crate::families::mapi::kinds::NUTANIX_MACHINE;
    pub use crate::families::mapi::kinds::OPENSTACK_MACHINE as OPEN_STACK_MACHINE;
    pub use crate::families::mapi::kinds::POWER_VS_MACHINE;
    pub use crate::families::mapi::kinds::VSPHERE_MACHINE;
}

pub mod compare {
    pub use crate::compare::*;
    pub mod selector {
        use crate::model::Json;
        use serde_json::Value;

        /// An absent or empty selector matches everything.
        pub fn matches<'l>(selector: &Value, label: impl Fn(&str) -> Option<&'l str>) -> bool {
            let mut wanted = selector["matchLabels"].as_object().into_iter().flatten();
            wanted.all(|(key, value)| label(key).is_some_and(|found| found == value.spelt("")))
                && selector.items("matchExpressions").iter().all(|expression| {
                    let found = label(expression.text("key"));
                    let listed = found.is_some_and(|found| {
                        expression
                            .items("values")
                            .iter()
                            .any(|value| value == found)
                    });
                    match expression.text("operator") {
                        "In" => listed,
                        "NotIn" => !listed,
                        "Exists" => found.is_some(),
                        "DoesNotExist" => found.is_none(),
                        _ => false,
                    }
                })
        }

        pub fn matches_map(selector: &Value, labels: &Value) -> bool {
            matches(selector, |key| labels[key].as_str())
        }
    }
    pub mod patch {
        pub use crate::compare::patch::*;
        use crate::model::{Obj, Patch, Path, View};
        use serde_json::Value;
        pub fn edit(object: &Obj, change: impl FnOnce(&mut Value)) -> Patch {
            crate::compare::patch::edit(View::of(object), change)
        }
        pub fn set(object: &Obj, path: impl Into<Path>, value: impl Into<Value>) -> Patch {
            edit(object, |copy| path.into().put(copy, value.into()))
        }
    }
}

pub mod model {
    pub use crate::families::common::machine_api::ROLE_LABEL;
    pub use crate::families::gardener::kinds::ZONE_ANNOTATION;
    pub use crate::model::*;
    use serde_json::Value;

    #[derive(Clone, Default)]
    pub struct Fix {
        pub strategy: &'static str,
        pub description: String,
        pub effect: String,
        pub disruptive: bool,
        pub mitigates: bool,
        pub opt_in: bool,
        pub assumes: Option<String>,
        pub trusts: &'static [&'static str],
        pub lasting: Option<&'static str>,
        pub patches: Vec<Patch>,
    }

    impl Fix {
        pub fn new(
            strategy: &'static str,
            description: impl Into<String>,
            effect: impl Into<String>,
            patches: impl IntoIterator<Item = Patch>,
        ) -> Fix {
            let patches = patches
                .into_iter()
                .filter(|patch| !patch.ops.is_empty())
                .collect();
            Fix {
                strategy,
                description: description.into(),
                effect: effect.into(),
                patches,
                ..Fix::default()
            }
        }
    }

    #[derive(Clone)]
    pub struct Finding(pub Fault);

    impl std::ops::Deref for Finding {
        type Target = Fault;
        fn deref(&self) -> &Fault {
            &self.0
        }
    }

    impl std::ops::DerefMut for Finding {
        fn deref_mut(&mut self) -> &mut Fault {
            &mut self.0
        }
    }

    impl Finding {
        pub fn new(severity: Severity, object: &Obj, summary: impl Into<String>) -> Finding {
            Finding(Fault::new(severity, View::of(object), summary))
        }
        pub fn consequence(self, text: impl Into<String>) -> Finding {
            Finding(self.0.consequence(text))
        }
        pub fn remedy(self, text: impl Into<String>) -> Finding {
            Finding(self.0.remedy(text))
        }
        pub fn related<'o>(self, objects: impl IntoIterator<Item = &'o Obj>) -> Finding {
            Finding(self.0.related(objects.into_iter().map(View::of)))
        }
        pub fn expecting(self, path: impl Into<Path>, expected: impl Into<Value>) -> Finding {
            Finding(self.0.expecting_at(path.into(), expected))
        }
        pub fn differences(self, differences: impl IntoIterator<Item = Difference>) -> Finding {
            Finding(self.0.differences(differences))
        }
        pub fn fixes(self, fixes: impl IntoIterator<Item = Fix>) -> Finding {
            let convert = |fix: Fix| crate::model::Fix {
                strategy: fix.strategy,
                safety: if fix.disruptive {
                    Safety::Disruptive("it can replace machines")
                } else {
                    Safety::Safe
                },
                description: fix.description,
                effect: fix.effect,
                mitigates: fix.mitigates,
                opt_in: fix.opt_in,
                assumes: fix.assumes,
                trusts: fix.trusts,
                lasting: fix.lasting,
                patches: fix.patches,
            };
            Finding(self.0.fixes(fixes.into_iter().map(convert)))
        }
    }
}

impl Json for Object {
    fn at(&self, path: &str) -> &Value {
        self.value().at(path)
    }
}

impl Object {
    pub fn value(&self) -> &Value {
        self.tree.get_or_init(|| self.to_value())
    }
    pub fn view<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_value(self.to_value()).ok()
    }
    pub fn label(&self, key: &str) -> Option<&str> {
        self.at("metadata.labels")
            .get(key)
            .map(|value| value.text(""))
    }
    pub fn is_master(&self) -> bool {
        matches!(
            self.label(model::ROLE_LABEL),
            Some("master" | "control-plane")
        )
    }
    pub fn annotation(&self, key: &str) -> Option<String> {
        self.at("metadata.annotations")
            .get(key)
            .map(|value| value.spelt(""))
    }
    pub fn created(&self) -> Option<jiff::Timestamp> {
        self.text("metadata.creationTimestamp").parse().ok()
    }
    pub fn is_masked(&self, path: impl Into<Path>) -> bool {
        let path = path.into();
        self.masked().iter().any(|masked| masked.overlaps(&path))
    }
    pub fn unknown_below(&self, prefix: &str) -> Vec<Path> {
        let prefix = Path::from(prefix);
        let relative = |path: &Path| {
            path.strip_prefix(&prefix)
                .or_else(|| prefix.starts_with(path).then(Path::default))
        };
        self.masked().iter().filter_map(relative).collect()
    }
}

impl Cluster {
    pub fn is_complete(&self, kind: Kind, namespace: Option<&str>) -> bool {
        self.covers(kind, namespace.map_or(Scope::Everywhere, Scope::In))
            .is_ok()
            || self.coverage(kind, Scope::Everywhere) == Coverage::Implied
    }
}

#[derive(Clone, Debug)]
pub struct Missing(pub String);

impl<T: Into<String>> From<T> for Missing {
    fn from(what: T) -> Missing {
        Missing(what.into())
    }
}

pub type Decided = Result<(), Missing>;

pub struct Outcome {
    pub subjects: usize,
    pub findings: Vec<Finding>,
    pub gaps: Vec<String>,
}

impl Outcome {
    pub fn not_applicable(&mut self) -> Decided {
        self.subjects = 0;
        Ok(())
    }
    pub fn skip(&mut self, missing: impl Into<Missing>) {
        self.gaps.push(missing.into().0);
    }
    pub fn skip_masked<'p>(&mut self, paths: impl IntoIterator<Item = &'p Path>) {
        let paths = some_of(paths.into_iter().map(Path::to_string), 3);
        if !paths.is_empty() {
            self.skip(format!(
                "masked values could not be compared: {paths} (give the objects unmasked)"
            ));
        }
    }
    pub fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }
}

pub struct Rule<C> {
    pub id: &'static str,
    pub subjects: &'static [Kind],
    pub evidence: &'static [Kind],
    pub sides: [&'static str; 2],
    pub strategies: &'static [&'static str],
    pub check: C,
    pub explanation: Explanation,
}

impl<C> Rule<C> {
    pub fn info(&self, run_by: RunBy) -> &'static RuleInfo {
        let Rule {
            id,
            subjects,
            evidence,
            sides,
            strategies,
            ..
        } = *self;
        Box::leak(Box::new(RuleInfo {
            id,
            run_by,
            subjects,
            evidence,
            sides,
            strategies,
            explanation: Explanation { ..self.explanation },
        }))
    }
}

pub fn run<T>(
    judging: &mut Judging,
    id: &str,
    check: impl FnOnce(&T, &mut Outcome) -> Decided,
    unit: &T,
    subject: &Subject,
) {
    let Some(rule) = judging.question.rules.iter().find(|rule| rule.id == id) else {
        return;
    };
    let mut outcome = Outcome {
        subjects: 1,
        findings: Vec::new(),
        gaps: Vec::new(),
    };
    if let Err(missing) = check(unit, &mut outcome) {
        outcome.skip(missing);
    }
    let mut folding = Folding::new(rule, subject);
    let faults: Faults = outcome
        .findings
        .into_iter()
        .map(|finding| finding.0)
        .collect();
    folding.add(
        "fault",
        faults.lacking(outcome.gaps.into_iter().map(crate::model::Missing::Legacy)),
    );
    folding.judgement.subjects = outcome.subjects;
    judging.judgements.push(folding.judgement);
}

impl crate::model::InstallDirectory {
    pub fn state_copy(&self, object: &Object) -> Option<&crate::model::Obj> {
        self.state
            .as_ref()?
            .iter()
            .find(|copy| copy.kind == object.kind && copy.name == object.name)
    }
}
