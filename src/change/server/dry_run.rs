//! Has a cluster try the first operation on each object, as kubectl would send it.

use super::answer::{Answer, Untried};
use super::api::{Server, Servers};
use crate::change::merge::{self, Target};
use crate::change::operation::{Request, Verb};
use crate::change::place::Placed;
use crate::change::refusal::Refusal;
use crate::change::schemas::Schemas;
use crate::compare::merge::client_side;
use crate::compare::merge::server_side::KUBECTL_CLIENT_SIDE;
use crate::compare::opaque;
use crate::families::common::kubernetes::SECRET;
use crate::model::{Json, KindName, Object, Path};
use crate::source::live::{Failure, Write};
use futures_util::{StreamExt, stream};
use kube::core::params::Patch;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// The kinds that other objects cannot be created without.
const PREREQUISITES: [&str; 2] = ["Namespace", "CustomResourceDefinition"];
/// A shorter text is hidden only where the server quotes it.
const TELLING_LENGTH: usize = 8;

impl Servers<'_> {
    /// By position in `placed`. What is not for a live cluster has no answer.
    pub async fn dry_runs(
        &mut self,
        placed: &[Placed<'_>],
        request: &Request,
        schemas: &Schemas,
    ) -> BTreeMap<usize, Answer> {
        let ask = async |server: &mut Server| server.dry_runs(placed, request, schemas).await;
        let asked = stream::iter(&mut self.all).map(ask);
        asked
            .buffered(self.side_by_side)
            .concat()
            .await
            .into_iter()
            .collect()
    }
}

impl Server<'_> {
    async fn dry_runs(
        &mut self,
        placed: &[Placed<'_>],
        request: &Request,
        schemas: &Schemas,
    ) -> Vec<(usize, Answer)> {
        let (mut answers, mut tried) = (Vec::new(), BTreeSet::new());
        let mut silence: Option<String> = None;
        for (index, step) in placed.iter().enumerate() {
            let is_of_server = !step.exists || step.object.origin.is_live();
            let is_sent = !matches!(step.operation.verb, Verb::Fragment | Verb::StrategicPatch);
            if step.object.cluster != self.cluster || !is_of_server || !is_sent {
                continue;
            }
            let answer = if !tried.insert(step.object.key()) {
                Answer::Untried(Untried::SecondEdit)
            } else if let Some(why) = &silence {
                Answer::Failed(why.clone())
            } else {
                let answer = self.dry_run(step, request, schemas).await;
                answer.unwrap_or_else(|failure| {
                    // A cluster that has stopped answering is not waited for again.
                    if failure.status().is_none() {
                        silence = Some(failure.to_string());
                    }
                    Answer::Failed(without_hidden(&failure, step))
                })
            };
            answers.push((index, answer));
        }
        answers
    }

    async fn dry_run(
        &mut self,
        step: &Placed<'_>,
        request: &Request,
        schemas: &Schemas,
    ) -> Result<Answer, Failure> {
        let object = &step.object;
        let may_be_prepared = request.operations.iter().any(|other| {
            matches!(&other.kind, KindName::Exact { kind, .. } if PREREQUISITES.contains(&&**kind))
        });
        let Some(resource) = self
            .resource(&object.api_version, object.kind.name())
            .await?
        else {
            if may_be_prepared {
                return Ok(Answer::Untried(Untried::NeedsAnother));
            }
            let kind = format!("{} in {}", object.kind.name(), object.api_version);
            return Ok(Answer::Refused(Refusal::NotServed(kind)));
        };
        if matches!(&step.operation.verb, Verb::Apply(manifest) if opaque::lies_in(manifest)) {
            return Ok(Answer::Untried(Untried::Placeholders));
        }
        if let Some(field) = rebound_field(step, request, schemas) {
            return Ok(Answer::Untried(Untried::Bound(field)));
        }
        let write = write_of(step, request, schemas);
        let manager = match (&step.operation.verb, &request.applier) {
            (Verb::Apply(_), Some(applier)) => &applier.manager,
            (Verb::Apply(_), None) => KUBECTL_CLIENT_SIDE,
            _ => "kubectl-patch",
        };
        let (session, namespace, name) = (self.session, &object.namespace, &object.name);
        let failure = match session
            .dry_run(&resource, namespace, name, manager, &write)
            .await
        {
            Ok(reply) => return Ok(Answer::Taken(reply)),
            Err(failure) => failure,
        };
        let refusal = Answer::Refused(Refusal::Server(without_hidden(&failure, step)));
        match failure.status() {
            // Admission answers 403 too, so only a review of the rights tells the two apart.
            Some(403) => {
                let mut verbs = vec![write.verb()];
                verbs.extend((!step.exists && write.verb() != "create").then_some("create"));
                for verb in verbs {
                    if !matches!(
                        session.may(verb, &resource, namespace, name).await,
                        Ok(true)
                    ) {
                        return Ok(Answer::Untried(Untried::NoRights));
                    }
                }
                Ok(refusal)
            }
            // A proxy that lets only reads through.
            Some(405) => Ok(Answer::Untried(Untried::NoRights)),
            Some(404) if may_be_prepared => Ok(Answer::Untried(Untried::NeedsAnother)),
            Some(400 | 404 | 409 | 413 | 415 | 422) => Ok(refusal),
            _ => Err(failure),
        }
    }
}

/// The field that the write gives another value, if a write to the object itself may not.
fn rebound_field(step: &Placed, request: &Request, schemas: &Schemas) -> Option<&'static str> {
    let (field, version) = (step.object.kind.info().bound_field?, step.version());
    let target = Target {
        version: &version,
        exists: step.exists,
        schema: schemas.of(&step.object),
        applier: request.applier.as_ref(),
    };
    let merged = target.merge(&step.operation.verb).ok()?;
    (version.whole.word(field)? != merged.word(field)?).then_some(field)
}

fn write_of(step: &Placed, request: &Request, schemas: &Schemas) -> Write {
    let patch = |patch: Patch<Value>| Write::Patch {
        patch,
        is_forced: false,
        is_strict: false,
    };
    let manifest = match &step.operation.verb {
        Verb::Apply(manifest) => manifest,
        Verb::MergePatch(fields) => return patch(Patch::Merge(fields.clone())),
        Verb::JsonPatch(steps) => return patch(Patch::Json(steps.clone())),
        _ => return Write::Delete,
    };
    let mut body = merge::body(manifest);
    let namespace = Path::from("metadata.namespace");
    namespace.put(&mut body, step.object.value_at(&namespace));
    if let Some(applier) = &request.applier {
        return Write::Patch {
            patch: Patch::Apply(body),
            is_forced: applier.forces_conflicts,
            is_strict: true,
        };
    }
    if !step.exists {
        return Write::Create(client_side::create(&body));
    }
    let version = step.version();
    let target = Target {
        version: &version,
        exists: true,
        schema: schemas.of(&step.object),
        applier: None,
    };
    Write::Patch {
        patch: Patch::Merge(target.patch_for(&body)),
        is_forced: false,
        is_strict: true,
    }
}

/// The server's words, less the values that a report never shows.
fn without_hidden(failure: &Failure, step: &Placed) -> String {
    if let Some(status) = failure.status()
        && step.object.kind == SECRET
    {
        return format!("HTTP {status}. Its message may quote the Secret, and is not shown");
    }
    let written = match &step.operation.verb {
        Verb::Apply(value) | Verb::MergePatch(value) => value.clone(),
        Verb::JsonPatch(steps) => {
            let steps = serde_json::to_value(steps).unwrap_or_default();
            steps
                .items("")
                .iter()
                .map(|step| step["value"].clone())
                .collect()
        }
        _ => Value::Null,
    };
    let version = step.version();
    let mut hidden = BTreeSet::new();
    add_texts(&written, &mut hidden);
    add_texts(&version.whole, &mut hidden);
    let kept =
        [&version.with(written.clone()).object, &step.object].map(|object| kept_texts(object));
    let mut message = failure.to_string();
    for text in hidden
        .iter()
        .filter(|text| !kept.iter().any(|kept| kept.contains(*text)))
    {
        message = message.replace(&format!("\"{text}\""), "(not shown)");
        if text.len() >= TELLING_LENGTH {
            message = message.replace(text, "(not shown)");
        }
    }
    message
}

fn kept_texts(object: &Object) -> BTreeSet<String> {
    let mut texts = BTreeSet::new();
    add_texts(&object.to_value(), &mut texts);
    texts
}

fn add_texts(value: &Value, texts: &mut BTreeSet<String>) {
    match value {
        Value::String(text) => _ = texts.insert(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| add_texts(item, texts)),
        Value::Object(map) => {
            // Managers' names are no secret, and a conflict names them.
            let entries = map.iter().filter(|(key, _)| *key != "managedFields");
            entries.for_each(|(_, inner)| add_texts(inner, texts));
        }
        _ => {}
    }
}
