//! The fixes and patches that are chosen for one step.

use crate::model::{Finding, Fix, Obj, Origin, Patch};

/// The fixes chosen for a step's findings.
pub struct Offer {
    pub findings: Vec<Finding>,
    /// One for each finding.
    pub fixes: Vec<Fix>,
    /// A patch that several fixes share is here once.
    pub patches: Vec<Patch>,
}

impl Offer {
    /// For each finding, the first strategy of `named` that it has; with none named, its first
    /// that is not `optIn`.
    pub fn choose(findings: &[Finding], named: &[String]) -> Option<Offer> {
        let mut offer = Offer {
            findings: Vec::new(),
            fixes: Vec::new(),
            patches: Vec::new(),
        };
        for finding in findings {
            let chosen = if named.is_empty() {
                finding.fixes.iter().find(|fix| !fix.opt_in)
            } else {
                named
                    .iter()
                    .find_map(|name| finding.fixes.iter().find(|fix| fix.strategy == name))
            };
            if let Some(fix) = chosen
                && !offer.clashes_with(fix)
            {
                offer.add(finding, fix);
            }
        }
        (!offer.patches.is_empty()).then_some(offer)
    }

    /// Two different patches to one object were each planned without the other. The later waits
    /// for another run.
    fn clashes_with(&self, fix: &Fix) -> bool {
        let clashes = |new: &Patch| {
            self.patches
                .iter()
                .any(|taken| taken.object == new.object && taken != new)
        };
        fix.patches.iter().any(clashes)
    }

    fn add(&mut self, finding: &Finding, fix: &Fix) {
        for patch in &fix.patches {
            if !self.patches.contains(patch) {
                self.patches.push(patch.clone());
            }
        }
        self.findings.push(finding.clone());
        self.fixes.push(fix.clone());
    }

    /// Whether every patch of this one was shown in `earlier`, for the very same object.
    pub fn is_within(&self, earlier: &Offer) -> bool {
        let was_shown = |patch: &Patch| {
            earlier
                .patches
                .iter()
                .any(|shown| shown == patch && shown.object.uid == patch.object.uid)
        };
        self.patches.iter().all(was_shown)
    }

    /// Where a patched object lies inside a wrapper, which would undo a change to the cluster.
    pub fn wrapped_origin(&self) -> Option<&Origin> {
        self.patches
            .iter()
            .find_map(|patch| patch.object.wrapped_origin())
    }

    /// Every object that the patches were worked out from, once.
    pub fn evidence(&self) -> Vec<&Obj> {
        let mut objects: Vec<&Obj> = self.findings.iter().flat_map(evidence_of).collect();
        objects.extend(self.patches.iter().map(|patch| &patch.object));
        objects.sort_by_cached_key(|object| object.key());
        objects.dedup();
        objects
    }
}

/// The objects that a finding names.
pub fn evidence_of(finding: &Finding) -> impl Iterator<Item = &Obj> {
    finding.related.iter().chain([&finding.object])
}

/// The strategies that any of the findings has and the offer does not use, each with one of its fixes.
pub fn alternatives<'f>(findings: &'f [Finding], offer: Option<&Offer>) -> Vec<&'f Fix> {
    let mut others: Vec<&Fix> = Vec::new();
    for fix in findings.iter().flat_map(|finding| &finding.fixes) {
        let is_chosen =
            offer.is_some_and(|offer| offer.fixes.iter().all(|own| own.strategy == fix.strategy));
        if !is_chosen && others.iter().all(|known| known.strategy != fix.strategy) {
            others.push(fix);
        }
    }
    others
}
