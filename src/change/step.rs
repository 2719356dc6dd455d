//! One operation on one object: with the server's answer if there is one, and else locally.

use super::admission::Admission;
use super::clock::Clock;
use super::draft::Draft;
use super::merge::{self, Failed, Target};
use super::operation::{Operation, Verb};
use super::refusal::Refusal;
use super::removals;
use super::result::Merged;
use super::server::{Answer, Untried};
use super::version::written_part;
use crate::compare::diff;
use crate::compare::merge::server_side::{self, Applier};
use crate::compare::schema::{self, Schema};
use crate::families::FAMILIES;
use crate::model::{Cluster, Coverage, Effect, Json, KindName, Path, Problem, Scope, World};
use serde_json::Value;

/// What a step has to say of the run as a whole.
#[derive(Default)]
pub struct Said {
    pub notes: Vec<String>,
    pub problem: Option<Problem>,
}

/// An operation, and where it is made.
#[derive(Clone, Copy)]
pub struct Step<'s> {
    pub world: &'s World,
    pub cluster: &'s Cluster,
    pub operation: &'s Operation,
    pub schema: &'s Schema,
    pub applier: Option<&'s Applier>,
}

impl<'s> Step<'s> {
    pub fn take(self, draft: &mut Draft, answer: Option<Answer>, clock: &mut Clock) -> Said {
        let mut said = Said::default();
        if self.operation.origin.file.is_some() {
            draft.origin = Some(self.operation.origin.clone());
        }
        let outcome = match answer {
            Some(Answer::Taken(reply)) => self.take_reply(draft, reply, clock),
            Some(Answer::Refused(refusal)) => {
                if let Ok(merged) = self.target(draft).merge(&self.operation.verb) {
                    draft.asked = Some(draft.current.with(merged));
                }
                Err(refusal)
            }
            Some(Answer::Untried(why)) => {
                draft.remark(format!("merged locally, since {why}"));
                if matches!(why, Untried::NoRights) {
                    said.notes.push(format!(
                        "{}: the server's dry run is refused for want of rights, so the change is merged locally",
                        self.cluster.name
                    ));
                }
                self.take_locally(draft, clock, &mut said)
            }
            Some(Answer::Failed(why)) => {
                let outcome = self.take_locally(draft, clock, &mut said);
                said.problem = outcome.is_ok().then(|| Problem {
                    cluster: Some(self.cluster.name.to_string()),
                    ..Problem::new(format!(
                        "the dry run of {} failed, so it is merged locally: {why}",
                        draft.current.object.title()
                    ))
                });
                outcome
            }
            None => self.take_locally(draft, clock, &mut said),
        };
        if let Err(refusal) = outcome {
            draft.refusal.get_or_insert(refusal);
        }
        said
    }

    fn target<'d>(self, draft: &'d Draft) -> Target<'d>
    where
        's: 'd,
    {
        Target {
            version: &draft.current,
            exists: draft.exists,
            schema: self.schema,
            applier: self.applier,
        }
    }

    fn admission<'d>(self, draft: &'d Draft) -> Admission<'d>
    where
        's: 'd,
    {
        Admission {
            world: self.world,
            cluster: self.cluster,
            target: self.target(draft),
        }
    }

    fn take_reply(
        self,
        draft: &mut Draft,
        mut reply: Value,
        clock: &mut Clock,
    ) -> Result<(), Refusal> {
        let (verb, old) = (&self.operation.verb, &draft.current);
        if matches!(verb, Verb::Delete) {
            draft.delete(clock);
            return Ok(());
        }
        let merged = self.target(draft).merge(verb).ok();
        if let Some(merged) = &merged {
            restore_triggers(merged, &old.whole, &mut reply);
        }
        // A server counts the generations of some kinds by more than their spec, and that is evidence.
        if old.object.kind.info().counts_generations || !draft.exists {
            old.restore_servers_own(&mut reply);
        }
        if let (Verb::Apply(manifest), Some(applier)) = (verb, self.applier) {
            let mut finished = reply.clone();
            let body = merge::body(manifest);
            server_side::finish_takeover(self.schema, &old.whole, &body, applier, &mut finished);
            old.restore_servers_own(&mut finished);
            let finished = self.admission(draft).with_defaults(finished).whole;
            if merged.is_some() && removes_from(&reply, &finished) {
                draft.remark(
                    "merged locally, since a dry run does not show what kubectl removes as it takes over from a client-side apply",
                );
                return self.take_locally(draft, clock, &mut Said::default());
            }
        }
        if let Some(mut merged) = merged {
            let dropped = schema::prune(self.schema, &mut merged, &old.whole);
            draft.remark_on_dropped(
                dropped
                    .into_iter()
                    .filter(|path| path.get(&reply).is_none()),
            );
        }
        let version = draft.current.with(reply);
        draft.store(version, clock);
        Ok(())
    }

    fn take_locally(
        self,
        draft: &mut Draft,
        clock: &mut Clock,
        said: &mut Said,
    ) -> Result<(), Refusal> {
        draft.merged = Merged::Locally;
        match &self.operation.verb {
            Verb::Fragment => {
                let holder = self.operation.origin.wrapper.unwrap_or("manifest");
                draft.doubt(format!(
                        "the {holder} has only a part or a template of it. Plan the manifest that results"
                    ),
                );
                Ok(())
            }
            Verb::Apply(manifest) => {
                said.notes.extend(self.note_on_owners(draft));
                if let Some(converted) = self.converted(draft, manifest) {
                    let operation = &Operation {
                        verb: Verb::Apply(converted.clone()),
                        ..self.operation.clone()
                    };
                    return Step { operation, ..self }.edit(draft, Some(&converted), clock);
                }
                self.edit(draft, Some(manifest), clock)
            }
            _ if !draft.exists => Err(Refusal::NeverCreated),
            Verb::Delete => {
                draft.delete(clock);
                Ok(())
            }
            _ => self.edit(draft, None, clock),
        }
    }

    /// `manifest` is set for an apply.
    fn edit(
        self,
        draft: &mut Draft,
        manifest: Option<&Value>,
        clock: &mut Clock,
    ) -> Result<(), Refusal> {
        let merged = match self.target(draft).merge(&self.operation.verb) {
            Ok(merged) => merged,
            Err(Failed::Refused(refusal)) => return Err(refusal),
            Err(Failed::Unknown { pointer }) => {
                draft.doubt(format!(
                    "the patch reaches into {pointer}, which the input masks or leaves out"
                ));
                return Ok(());
            }
        };
        let admitted = match self
            .admission(draft)
            .admit(merged.clone(), manifest.is_some())
        {
            Ok(admitted) => admitted,
            Err(_) if self.is_in_other_version(draft) => {
                let stored = &draft.current.object.api_version;
                draft.doubt(format!(
                        "the state has it as {stored}, which the manifest does not fit. Export it in the manifest's version"
                    ),
                );
                return Ok(());
            }
            Err(_) if let Some(first_only) = self.without_takeover() => {
                let applier = Some(&first_only);
                return Step { applier, ..self }.edit(draft, manifest, clock);
            }
            Err(refusal) => {
                draft.asked.get_or_insert(draft.current.with(merged));
                return Err(refusal);
            }
        };
        if let Some(manifest) = manifest {
            let doubt = removals::doubt(self.admission(draft), manifest, &admitted.version);
            draft.doubts.extend(doubt);
        }
        for missing in admitted.doubts {
            let summary = "whether a webhook refuses the change cannot be told";
            draft
                .doubts
                .push(Effect::lacking(admitted.version.view(), summary, missing));
        }
        draft.remark_on_dropped(admitted.dropped);
        let object = &draft.current.object;
        let coverage = self
            .cluster
            .coverage(object.kind, Scope::In(&object.namespace));
        if !draft.exists && coverage != Coverage::Listed {
            draft.remark("it may exist: the state does not list its kind");
        }
        draft.store(admitted.version, clock);
        Ok(())
    }

    /// If the server refuses the takeover, kubectl only warns, and its first request stands.
    fn without_takeover(self) -> Option<Applier> {
        let applier = self.applier.filter(|applier| applier.takes_over)?;
        Some(Applier {
            takes_over: false,
            ..applier.clone()
        })
    }

    fn converted(self, draft: &Draft, manifest: &Value) -> Option<Value> {
        let stored = draft.current.view();
        FAMILIES
            .iter()
            .find_map(|family| family.converted(manifest, stored))
    }

    fn is_in_other_version(self, draft: &Draft) -> bool {
        let stored = &draft.current.object.api_version;
        matches!(&self.operation.kind, KindName::Exact { api_version, .. } if api_version != stored)
    }

    fn note_on_owners(self, draft: &Draft) -> Option<String> {
        let has_owners = draft.first.whole.has("metadata.managedFields");
        (self.applier.is_some() && draft.existed && !has_owners).then(|| {
            format!(
                "{}: the state has no managedFields, so no conflict can be seen, and only what the last-applied \
                 annotation has is removed. Export it with --show-managed-fields",
                self.cluster.name
            )
        })
    }
}

/// An annotation that only starts something is gone from the reply, but the controllers' models need it.
fn restore_triggers(merged: &Value, old: &Value, reply: &mut Value) {
    let annotations = Path::from("metadata.annotations");
    for (key, value) in annotations.read(merged).as_object().into_iter().flatten() {
        let path = annotations.key(key);
        if value.is_string() && path.get(reply).is_none() && path.read(old) != value {
            path.set(reply, value.clone());
        }
    }
}

/// Whether `lesser` lacks or alters anything that a change can write in `whole`.
fn removes_from(whole: &Value, lesser: &Value) -> bool {
    let mut is_lost = false;
    let (whole, lesser) = (written_part(whole), written_part(lesser));
    let mut visit = |_: &Path, had: Option<&Value>, _: Option<&Value>| is_lost |= had.is_some();
    diff::walk(&Path::default(), Some(&whole), Some(&lesser), &mut visit);
    is_lost
}
