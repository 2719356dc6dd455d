//! Has each family judge the world, and sorts what they found by rule and by subject.

use super::options::Options;
use super::results::{Accepted, Audit, RuleResult, SubjectResult};
use super::{accept, evidence, since};
use crate::families::{FAMILIES, Judgement, Judging};
use crate::model::{Key, State, World};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

pub fn audit(world: &World, options: &Options) -> Audit {
    audit_after(State::unchanged(world), options)
}

/// Of the world that a change leads to.
pub fn audit_after(state: State, options: &Options) -> Audit {
    gather(state.after, options, judge(state, options))
}

/// What the families make of that world.
pub fn judge<'o>(state: State, options: &'o Options) -> Judging<'o> {
    let world = state.after;
    let mut judging = Judging::new(options.question());
    for family in FAMILIES {
        if family.rules().iter().any(|rule| judging.is_selected(rule)) {
            family.judge_after(state, &mut judging);
        }
    }
    evidence::skip_where_subjects_are_hidden(world, &mut judging);
    judging
}

/// The result of what has been judged.
pub fn gather(world: &World, options: &Options, judging: Judging) -> Audit {
    let rules = &options.selection.rules;
    let audit = Audit {
        checks: rules
            .iter()
            .map(|rule| RuleResult {
                rule,
                by_subject: Vec::new(),
                undecided: HashSet::new(),
            })
            .collect(),
        shoots: options.batch.is_some().then_some(judging.shoots),
        overviews: judging.overviews,
        problems: judging.problems,
        notes: [world.notes.clone(), judging.notes].concat(),
        ..Audit::default()
    };
    let position =
        |judgement: &Judgement| rules.iter().position(|rule| rule.id == judgement.rule.id);
    let mut judgements = judging.judgements;
    if !audit.is_preflight() {
        judgements.sort_by_cached_key(position);
    }
    let mut sorter = Sorter {
        world,
        options,
        audit,
        indexes: HashMap::new(),
        reported: HashSet::new(),
    };
    for judgement in judgements {
        if let Some(position) = position(&judgement) {
            sorter.record(position, judgement);
        }
    }
    let mut audit = sorter.audit;
    evidence::weigh(world, options, &mut audit);
    audit
        .findings
        .sort_by_key(|finding| Reverse(finding.severity));
    if !audit.is_preflight() {
        audit.carried = accept::carried(&audit, &options.baseline, world);
    }
    if let Some(earlier) = &options.since {
        since::compare(&mut audit, earlier, world);
    }
    audit
}

struct Sorter<'s> {
    world: &'s World,
    options: &'s Options,
    audit: Audit,
    /// Where each result lies in `by_subject`, by the rule's position and the scope.
    indexes: HashMap<(usize, String), usize>,
    /// Two units may share an object, and it gets one finding of a rule.
    reported: HashSet<(usize, Key)>,
}

impl Sorter<'_> {
    fn result(&mut self, position: usize, scope: &str) -> &mut SubjectResult {
        let results = &mut self.audit.checks[position].by_subject;
        let index = *self
            .indexes
            .entry((position, scope.to_owned()))
            .or_insert_with(|| {
                results.push(SubjectResult {
                    scope: scope.to_owned(),
                    subjects: 0,
                    worst: None,
                    missing: Vec::new(),
                });
                results.len() - 1
            });
        &mut results[index]
    }

    fn record(&mut self, position: usize, judgement: Judgement) {
        let Judgement {
            rule,
            subject,
            subjects,
            findings,
            missing,
        } = judgement;
        if !missing.is_empty() {
            self.audit.checks[position]
                .undecided
                .insert(subject.clone());
        }
        let shoot = if self.audit.is_preflight() {
            subject.shoot()
        } else {
            None
        };
        let result = self.result(position, shoot.unwrap_or(subject.cluster()));
        result.subjects += subjects;
        result.missing.extend(missing);
        for finding in findings {
            if !self.reported.insert((position, finding.object.key())) {
                continue;
            }
            // A migration accepts nothing.
            if !self.audit.is_preflight()
                && let Some(by) = accept::acceptance(
                    &finding,
                    rule,
                    &self.options.baseline,
                    self.world,
                    &mut self.audit.notes,
                )
            {
                self.audit.accepted.push(Accepted { finding, by });
                continue;
            }
            let result = self.result(position, shoot.unwrap_or(&finding.object.cluster));
            result.worst = result.worst.max(Some(finding.severity));
            self.audit.findings.push(finding);
        }
    }
}
