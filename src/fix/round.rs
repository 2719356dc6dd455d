//! Steps that can be planned from one audit, because none patches what another rests on.

use super::foresight::{Foresight, Present, foresee};
use super::offer::{Offer, evidence_of};
use super::steps::Step;
use crate::model::{Finding, Key, Safety};
use std::collections::{HashSet, VecDeque};

/// A step, as it is put to the user.
pub struct Proposal {
    pub step: Step,
    /// Empty if they have gone.
    pub findings: Vec<Finding>,
    /// The strategies that were asked for.
    pub named: Vec<String>,
    pub offer: Option<Offer>,
    pub foresight: Foresight,
}

impl Proposal {
    fn unforeseen(present: Present, step: Step, named: &[String]) -> Proposal {
        let findings = present.findings.findings(&step);
        Proposal {
            offer: Offer::choose(&findings, named),
            findings,
            step,
            named: named.to_vec(),
            foresight: Foresight::default(),
        }
    }

    pub fn alone(present: Present, step: Step, named: &[String]) -> Proposal {
        let mut proposal = Proposal::unforeseen(present, step, named);
        add_foresight(present, std::slice::from_mut(&mut proposal));
        proposal
    }

    /// What the fixes declare, unless the plan of their patches shows worse.
    pub fn safety(&self) -> Safety {
        let mut fixes = self.offer.iter().flat_map(|offer| &offer.fixes);
        match fixes.find(|fix| fix.is_disruptive()) {
            Some(fix) => fix.safety,
            None if self.foresight.removes_machines() => {
                Safety::Disruptive("its plan shows that machines go at once")
            }
            None => Safety::Safe,
        }
    }

    pub fn is_disruptive(&self) -> bool {
        self.safety() != Safety::Safe
    }

    /// Whether it comes with a warning that "all of this kind" would pass over.
    pub fn needs_own_consent(&self) -> bool {
        self.is_disruptive()
            || self.foresight.false_premise.is_some()
            || !self.foresight.revealed.is_empty()
    }

    /// Whether consent to `earlier` covers this too.
    pub fn is_within(&self, earlier: &Proposal) -> bool {
        let (Some(offer), Some(shown)) = (&self.offer, &earlier.offer) else {
            return false;
        };
        offer.is_within(shown) && (earlier.is_disruptive() || !self.is_disruptive())
    }
}

/// Takes the next rule's steps off the queue. One that rests on an object which an earlier one
/// patches stays, to be judged again in the next round.
pub fn next_round(present: Present, queue: &mut VecDeque<Step>, named: &[String]) -> Vec<Proposal> {
    let rule = queue.front().map(|step| step.rule);
    let (mut round, mut waiting) = (Vec::new(), Vec::new());
    let mut patched: HashSet<Key> = HashSet::new();
    while let Some(step) = queue.pop_front_if(|step| Some(step.rule) == rule) {
        let proposal = Proposal::unforeseen(present, step, named);
        let patches = proposal.offer.iter().flat_map(|offer| &offer.patches);
        let targets: Vec<Key> = patches.map(|patch| patch.object.key()).collect();
        let rests_on_a_patch = (proposal.findings.iter().flat_map(evidence_of))
            .any(|object| patched.contains(&object.key()));
        if rests_on_a_patch || targets.iter().any(|key| patched.contains(key)) {
            waiting.push(proposal.step);
        } else {
            patched.extend(targets);
            round.push(proposal);
        }
    }
    waiting
        .into_iter()
        .rev()
        .for_each(|step| queue.push_front(step));
    add_foresight(present, &mut round);
    round
}

fn add_foresight(present: Present, proposals: &mut [Proposal]) {
    let offers: Vec<&Offer> = proposals
        .iter()
        .filter_map(|proposal| proposal.offer.as_ref())
        .collect();
    let foreseen = foresee(present, &offers);
    let offering = proposals
        .iter_mut()
        .filter(|proposal| proposal.offer.is_some());
    for (proposal, foresight) in offering.zip(foreseen) {
        proposal.foresight = foresight;
    }
}
