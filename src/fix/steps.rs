//! Which findings `fix` takes, in which order, and with which patches.

use crate::audit::{Audit, Options};
use crate::families;
use crate::families::common::machine_api::{MACHINE, is_master};
use crate::model::View;
use crate::model::{Finding, Fix, Key, Kind, Obj, Patch, World};
use std::sync::Arc;

/// One question to the user: a finding, or those of one rule on one cluster's masters.
pub struct Step {
    pub rule: &'static str,
    objects: Vec<Key>,
    pub of_masters: bool,
    pub shoot: Option<String>,
}

/// In the order of the rules, which puts `mapi/` before `cpms/`.
pub fn steps(audit: &Audit, options: &Options) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    for rule in families::rules() {
        for finding in audit
            .findings
            .iter()
            .filter(|finding| finding.rule == rule.id && options.fails_on(finding.severity))
        {
            let of_masters = finding.object.kind == MACHINE
                && (is_master(View::of(&finding.object)) == Ok(true) || rule.family() == "cpms");
            let is_same = |step: &&mut Step| {
                step.of_masters
                    && step.rule == rule.id
                    && step.objects[0].cluster == finding.object.cluster
            };
            match steps.iter_mut().filter(|_| of_masters).find(is_same) {
                Some(step) => step.objects.push(finding.object.key()),
                None => steps.push(Step {
                    rule: rule.id,
                    objects: vec![finding.object.key()],
                    of_masters,
                    shoot: finding.subject.shoot().map(str::to_owned),
                }),
            }
        }
    }
    steps
}

impl Step {
    /// Its findings as they are now. One that has gone is dropped.
    pub fn findings(&self, audit: &Audit) -> Vec<Finding> {
        audit
            .findings
            .iter()
            .filter(|finding| {
                finding.rule == self.rule && self.objects.contains(&finding.object.key())
            })
            .cloned()
            .collect()
    }
}

/// The fixes chosen for a step's findings.
pub struct Offer {
    pub findings: Vec<Finding>,
    pub fixes: Vec<Fix>,
    /// A patch that several fixes share is here once.
    pub patches: Vec<Patch>,
}

impl Offer {
    /// For each finding, the first strategy of `named` that it has; with none named, its first that is not `optIn`.
    pub fn choose(findings: &[Finding], named: &[String]) -> Option<Offer> {
        let mut offer = Offer {
            findings: Vec::new(),
            fixes: Vec::new(),
            patches: Vec::new(),
        };
        for finding in findings {
            let chosen = match named {
                [] => finding.fixes.iter().find(|fix| !fix.opt_in),
                _ => named
                    .iter()
                    .find_map(|name| finding.fixes.iter().find(|fix| fix.strategy == name)),
            };
            // Two different patches to one object were each planned without the other. The later waits for another run.
            let clashes = |patch: &Patch| {
                offer
                    .patches
                    .iter()
                    .any(|taken| taken.object.key() == patch.object.key() && taken != patch)
            };
            let Some(fix) = chosen.filter(|fix| !fix.patches.iter().any(clashes)) else {
                continue;
            };
            let new: Vec<Patch> = fix
                .patches
                .iter()
                .filter(|patch| !offer.patches.contains(patch))
                .cloned()
                .collect();
            offer.patches.extend(new);
            offer.findings.push(finding.clone());
            offer.fixes.push(fix.clone());
        }
        (!offer.patches.is_empty()).then_some(offer)
    }

    pub fn is_disruptive(&self) -> bool {
        self.fixes.iter().any(|fix| fix.is_disruptive())
    }

    /// Whether consent to `earlier` covers this too.
    pub fn is_within(&self, earlier: &Offer) -> bool {
        let was_shown = |patch: &Patch| {
            earlier
                .patches
                .iter()
                .any(|shown| shown == patch && shown.object.uid == patch.object.uid)
        };
        self.patches.iter().all(was_shown) && (earlier.is_disruptive() || !self.is_disruptive())
    }

    /// Every object that the patches were worked out from, once.
    pub fn evidence(&self) -> Vec<&Obj> {
        let related = self
            .findings
            .iter()
            .flat_map(|finding| &finding.related)
            .filter(|object| !object.kind.info().is_external);
        let mut objects: Vec<&Obj> = self
            .findings
            .iter()
            .map(|finding| &finding.object)
            .chain(self.patches.iter().map(|patch| &patch.object))
            .chain(related)
            .collect();
        objects.sort_by_key(|object| object.key());
        objects.dedup_by(|a, b| Arc::ptr_eq(a, b));
        objects
    }
}

/// The strategies that any of the findings has, each with one of its fixes.
pub fn alternatives(findings: &[Finding]) -> Vec<&Fix> {
    let mut fixes: Vec<&Fix> = Vec::new();
    for fix in findings.iter().flat_map(|finding| &finding.fixes) {
        if fixes.iter().all(|known| known.strategy != fix.strategy) {
            fixes.push(fix);
        }
    }
    fixes
}
