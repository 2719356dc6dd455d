//! Which findings of NEW are news, and which of OLD's are resolved.

use crate::audit::Audit;
use crate::families::history::{Counterparts, Span, shows_absence};
use crate::families::{Judgement, find_rule};
use crate::model::{
    Alteration, Both, Cluster, Era, Finding, Footprint, Identity, Key, Side, Subject,
};
use std::collections::{HashMap, HashSet};

/// The subjects on which a rule lacked evidence, by rule.
pub struct Gaps(HashMap<&'static str, HashSet<Subject>>);

impl Gaps {
    pub fn of(judgements: &[Judgement]) -> Gaps {
        let mut gaps: HashMap<_, HashSet<Subject>> = HashMap::new();
        for judgement in judgements.iter().filter(|own| !own.missing.is_empty()) {
            let subjects = gaps.entry(judgement.rule.id).or_default();
            subjects.insert(judgement.subject.clone());
        }
        Gaps(gaps)
    }

    /// A shoot's evidence may lie in any cluster.
    fn may_hide(&self, finding: &Finding, partner: Option<&Cluster>) -> bool {
        let mut subjects = self.0.get(finding.rule).into_iter().flatten();
        subjects.any(|subject| match (subject, finding.subject.shoot()) {
            (Subject::Cluster(_), Some(_)) => true,
            (Subject::Cluster(name), None) => partner.is_some_and(|own| own.name == *name),
            (Subject::Shoot { .. }, shoot) => subject.shoot() == shoot,
        })
    }
}

/// Says where OLD's objects are in NEW.
struct Translator<'t, 'w> {
    span: Span<'w>,
    by_old: HashMap<Key, &'t Counterparts<'w>>,
}

/// Leaves in `new` only the findings that are new or altered, and returns those that are resolved.
pub fn keep_news<'w>(
    span: Span<'w>,
    pairs: &[Counterparts<'w>],
    old: &Audit,
    new: &mut Audit,
    gaps: &Gaps,
) -> Vec<Finding> {
    if all_findings(old).next().is_none() {
        return Vec::new();
    }
    let held = |pair| Some((Counterparts::held(pair, Era::Old)?.key(), pair));
    let translator = Translator {
        span,
        by_old: pairs.iter().filter_map(held).collect(),
    };
    let remaining: HashSet<Identity> = all_findings(new).map(identity).collect();
    let is_resolved = |finding: &&Finding| {
        let is_gone = |identity| !remaining.contains(&identity);
        translator.identity_in_new(finding).is_some_and(is_gone)
            && translator.shows(finding)
            && !gaps.may_hide(finding, translator.partner(finding))
    };
    let resolved = old.findings.iter().filter(is_resolved).cloned().collect();

    let mut known: HashMap<Identity, Vec<Footprint>> = HashMap::new();
    for finding in all_findings(old) {
        if let Some(identity) = translator.identity_in_new(finding) {
            known.entry(identity).or_default().push(finding.footprint());
        }
    }
    let is_news = |finding: &Finding| {
        let mut earlier = known.get(&identity(finding)).into_iter().flatten();
        earlier.all(|earlier| finding.footprint().since(earlier) == Alteration::Changed)
    };
    new.findings.retain(is_news);
    new.accepted.retain(|accepted| is_news(&accepted.finding));
    resolved
}

fn all_findings(audit: &Audit) -> impl Iterator<Item = &Finding> {
    let accepted = audit.accepted.iter().map(|accepted| &accepted.finding);
    audit.findings.iter().chain(accepted)
}

/// A shoot's finding is the same one on any seed.
fn identity(finding: &Finding) -> Identity {
    match finding.subject {
        Subject::Cluster(_) => finding.identity(),
        Subject::Shoot { .. } => finding.identity().in_any_cluster(),
    }
}

impl<'w> Translator<'_, 'w> {
    fn partner(&self, finding: &Finding) -> Option<&'w Cluster> {
        self.span.partner(Era::Old, &finding.object.cluster)
    }

    /// None if its cluster has no partner.
    fn identity_in_new(&self, finding: &Finding) -> Option<Identity> {
        let mut identity = identity(finding);
        if finding.subject.shoot().is_some() {
            return Some(identity);
        }
        identity.cluster = self.partner(finding)?.name.to_string();
        let pair = self.by_old.get(&finding.object.key());
        if let Some(Both { new, .. }) = pair.and_then(|pair| pair.both()) {
            identity.namespace = new.namespace().to_owned();
        }
        Some(identity)
    }

    /// Whether NEW has what it takes to find it again, or shows that its object is gone.
    fn shows(&self, finding: &Finding) -> bool {
        let object = &finding.object;
        match self.by_old.get(&object.key()).map(|pair| &pair.sides.new) {
            Some(Err(_)) => false,
            Some(Ok(None)) => true,
            Some(Ok(Some(new))) => new.kind() == object.kind && self.has_subjects(finding),
            None => self.holds_or_lacks(finding) && self.has_subjects(finding),
        }
    }

    /// For an object that is only evidence.
    fn holds_or_lacks(&self, finding: &Finding) -> bool {
        let object = &finding.object;
        let holds = |own: &Cluster| {
            own.stored_one(object.kind, &object.namespace, &object.name)
                .is_some()
        };
        let lacks = |own: &Cluster| shows_absence(own, object.kind, &object.namespace).is_ok();
        if finding.subject.shoot().is_none() {
            let partner = self.partner(finding);
            return partner.is_some_and(|own| holds(own) || lacks(own));
        }
        // Any seed but the shoot's own lacks its objects.
        let is_in_garden = object.kind.info().side == Side::Garden;
        let mut clusters = self.span.worlds.new.clusters.iter();
        clusters.any(|own| holds(own) || (is_in_garden && lacks(own)))
    }

    /// A rule whose subjects were not collected has nothing to judge, and is not even skipped.
    fn has_subjects(&self, finding: &Finding) -> bool {
        let (Some(rule), None) = (find_rule(finding.rule), finding.subject.shoot()) else {
            return true;
        };
        let old = self.span.worlds.old.cluster(&finding.object.cluster);
        let (Some(old), Some(new)) = (old, self.partner(finding)) else {
            return false;
        };
        rule.subjects.iter().all(|kind| {
            let namespace = &finding.object.namespace;
            old.stored(*kind).is_empty()
                || !new.stored(*kind).is_empty()
                || shows_absence(new, *kind, namespace).is_ok()
        })
    }
}
