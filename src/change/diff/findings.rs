//! Which findings of NEW are news, and which of OLD's are resolved.

use crate::audit::Audit;
use crate::families::history::{Counterparts, Span, shows_absence};
use crate::families::{Judgement, find_rule};
use crate::model::{
    Alteration, Both, Cluster, Era, Finding, Footprint, Identity, Key, Side, Subject,
};
use std::collections::{HashMap, HashSet};

/// What the audit of NEW did not get to see.
#[derive(Default)]
pub struct Gaps {
    /// The subjects on which a rule lacked evidence, by rule.
    lacking: HashMap<&'static str, HashSet<Subject>>,
    /// The shoots that it judged. The others were not in the input, or out of its scope.
    shoots: HashSet<String>,
}

impl Gaps {
    pub fn of(judgements: &[Judgement]) -> Gaps {
        let mut gaps = Gaps::default();
        for Judgement {
            rule,
            subject,
            missing,
            ..
        } in judgements
        {
            if !missing.is_empty() {
                gaps.lacking
                    .entry(rule.id)
                    .or_default()
                    .insert(subject.clone());
            }
            if let Some(shoot) = subject.shoot()
                && !gaps.shoots.contains(shoot)
            {
                gaps.shoots.insert(shoot.to_owned());
            }
        }
        gaps
    }

    /// A shoot's evidence may lie in any cluster.
    fn may_hide(&self, finding: &Finding, partner: Option<&Cluster>) -> bool {
        let mut subjects = self.lacking.get(finding.rule).into_iter().flatten();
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
    gaps: &'t Gaps,
    /// Those that have a finding are among these.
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
    if old.all_findings().next().is_none() {
        return Vec::new();
    }
    let names: HashSet<&str> = old.all_findings().map(|own| &*own.object.name).collect();
    let held = |pair| {
        let object = Counterparts::held(pair, Era::Old)?;
        names.contains(object.name()).then(|| (object.key(), pair))
    };
    let translator = Translator {
        span,
        gaps,
        by_old: pairs.iter().filter_map(held).collect(),
    };
    let remaining: HashSet<Identity> = new.all_findings().map(identity).collect();
    let is_resolved = |finding: &&Finding| {
        let is_gone = |identity| !remaining.contains(&identity);
        translator.identity_in_new(finding).is_some_and(is_gone)
            && translator.shows(finding)
            && !gaps.may_hide(finding, translator.partner(finding))
    };
    let resolved = old.findings.iter().filter(is_resolved).cloned().collect();

    // One that was accepted then, and is not now, is news.
    let known = translator.footprints(old.findings.iter());
    new.findings.retain(|finding| is_news(finding, &known));
    let known = translator.footprints(old.all_findings());
    new.accepted
        .retain(|accepted| is_news(&accepted.finding, &known));
    resolved
}

/// Two gardens may each have a shoot of one name.
type Footprints = HashMap<Identity, Vec<Footprint>>;

fn is_news(finding: &Finding, known: &Footprints) -> bool {
    let mut earlier = known.get(&identity(finding)).into_iter().flatten();
    earlier.all(|earlier| finding.footprint().since(earlier) == Alteration::Changed)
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

    fn footprints<'f>(&self, findings: impl Iterator<Item = &'f Finding>) -> Footprints {
        let mut known = Footprints::new();
        for finding in findings {
            if let Some(identity) = self.identity_in_new(finding) {
                known.entry(identity).or_default().push(finding.footprint());
            }
        }
        known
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
        let Some(shoot) = finding.subject.shoot() else {
            let partner = self.partner(finding);
            return partner
                .is_some_and(|own| own.in_scope(&object.namespace) && (holds(own) || lacks(own)));
        };
        let is_judged = self.gaps.shoots.contains(shoot);
        // Any seed but the shoot's own lacks its objects.
        let is_in_garden = object.kind.info().side == Side::Garden;
        let mut clusters = self.span.worlds.new.clusters.iter();
        clusters.any(|own| {
            if holds(own) {
                is_judged
            } else {
                is_in_garden && lacks(own)
            }
        })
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
