//! Which findings `fix` takes, and in which order.

use crate::audit::{Audit, Options};
use crate::families;
use crate::families::common::machine_api::{MACHINE, is_master};
use crate::model::{Finding, Key, View};
use std::collections::{HashMap, VecDeque};

/// One question to the user: a finding, or those of one rule on one cluster's masters.
#[derive(Clone)]
pub struct Step {
    pub rule: &'static str,
    objects: Vec<Key>,
    pub of_masters: bool,
}

/// In the order of the rules, which puts `mapi/` before `cpms/`.
pub fn steps(audit: &Audit, options: &Options) -> VecDeque<Step> {
    let mut steps: VecDeque<Step> = VecDeque::new();
    for rule in families::rules() {
        let mut masters_of: HashMap<&str, usize> = HashMap::new();
        for finding in &audit.findings {
            if finding.rule != rule.id || !options.fails_on(finding.severity) {
                continue;
            }
            let object = &finding.object;
            // The set's own selector, not the role label, says which Machines `cpms/` judges.
            let of_masters = object.kind == MACHINE
                && (rule.family() == "cpms" || is_master(View::of(object)) == Ok(true));
            let position = if of_masters {
                *masters_of.entry(&object.cluster).or_insert(steps.len())
            } else {
                steps.len()
            };
            if position == steps.len() {
                steps.push_back(Step {
                    rule: rule.id,
                    objects: Vec::new(),
                    of_masters,
                });
            }
            steps[position].objects.push(object.key());
        }
    }
    steps
}

/// An audit's findings, by rule and object.
pub struct Index<'a>(HashMap<(&'static str, Key), &'a Finding>);

impl<'a> Index<'a> {
    pub fn of(audit: &'a Audit) -> Index<'a> {
        let entry = |finding: &'a Finding| ((finding.rule, finding.object.key()), finding);
        Index(audit.findings.iter().map(entry).collect())
    }

    /// The finding of the same rule and object, in this audit.
    pub fn counterpart(&self, finding: &Finding) -> Option<&'a Finding> {
        self.0.get(&(finding.rule, finding.object.key())).copied()
    }

    /// A step's findings as they are now. One that has gone is dropped.
    pub fn findings(&self, step: &Step) -> Vec<Finding> {
        let found = step
            .objects
            .iter()
            .filter_map(|key| self.0.get(&(step.rule, key.clone())));
        found.map(|finding| (*finding).clone()).collect()
    }
}
