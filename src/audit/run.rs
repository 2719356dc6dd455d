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
        findings: Vec::new(),
        accepted: Vec::new(),
        carried: Vec::new(),
        since: None,
        checks: rules
            .iter()
            .map(|rule| RuleResult {
                rule,
                cells: Vec::new(),
                undecided: HashSet::new(),
            })
            .collect(),
        shoots: options.batch.is_some().then_some(judging.shoots),
        problems: judging.problems,
        notes: [world.notes.clone(), judging.notes].concat(),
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
        cells: HashMap::new(),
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
    /// By the rule's position and the scope.
    cells: HashMap<(usize, String), usize>,
    /// Two units may share an object, and it gets one finding of a rule.
    reported: HashSet<(usize, Key)>,
}

impl Sorter<'_> {
    fn cell(&mut self, position: usize, scope: &str) -> &mut SubjectResult {
        let cells = &mut self.audit.checks[position].cells;
        let index = *self
            .cells
            .entry((position, scope.to_owned()))
            .or_insert_with(|| {
                cells.push(SubjectResult {
                    scope: scope.to_owned(),
                    subjects: 0,
                    worst: None,
                    missing: Vec::new(),
                });
                cells.len() - 1
            });
        &mut cells[index]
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
        let cell = self.cell(position, shoot.unwrap_or(subject.cluster()));
        cell.subjects += subjects;
        cell.missing.extend(missing);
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
            let cell = self.cell(position, shoot.unwrap_or(&finding.object.cluster));
            cell.worst = cell.worst.max(Some(finding.severity));
            self.audit.findings.push(finding);
        }
    }
}
