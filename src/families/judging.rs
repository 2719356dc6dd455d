//! Runs rules on units, and folds their causes. Here alone a rule comes to pass.

use super::rule::{Faults, Rule, RuleInfo, Unit};
use super::verdict::{Candidate, ShootVerdict, Verdict};
use crate::compare::patch::meets_a_mask;
use crate::model::{Fault, Finding, Key, Missing, Overview, Problem, Severity, Subject};
use std::collections::HashMap;

/// Which shoots are to move, and where.
#[derive(Clone, Default)]
pub struct Batch {
    pub to: Option<String>,
    /// `[NAMESPACE/]NAME`.
    pub shoots: Vec<String>,
}

/// What a run asks of the families.
#[derive(Clone, Copy)]
pub struct Question<'q> {
    pub rules: &'q [&'static RuleInfo],
    /// Rules that the command would have run. With any of these, no shoot is a `go`.
    pub deselected: &'q [&'static RuleInfo],
    /// Set for `preflight`.
    pub batch: Option<&'q Batch>,
    /// An input with nothing to judge is no problem.
    pub allow_empty: bool,
    /// A report will show what was compared.
    pub wants_overviews: bool,
}

/// What one rule made of one unit.
pub struct Judgement {
    pub rule: &'static RuleInfo,
    pub subject: Subject,
    pub subjects: usize,
    pub findings: Vec<Finding>,
    pub missing: Vec<Missing>,
}

/// Gathers what the families make of a world.
pub struct Judging<'q> {
    pub question: Question<'q>,
    pub judgements: Vec<Judgement>,
    pub shoots: Vec<ShootVerdict>,
    pub overviews: Vec<Overview>,
    pub problems: Vec<Problem>,
    pub notes: Vec<String>,
}

impl<'q> Judging<'q> {
    pub fn new(question: Question<'q>) -> Judging<'q> {
        Judging {
            question,
            judgements: Vec::new(),
            shoots: Vec::new(),
            overviews: Vec::new(),
            problems: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn is_selected(&self, rule: &RuleInfo) -> bool {
        let mut selected = self.question.rules.iter();
        selected.any(|selected| selected.id == rule.id)
    }

    /// Whether a unit for these rules is worth working out.
    pub fn wants<U: Unit>(&self, rules: &[&Rule<U>]) -> bool {
        rules.iter().any(|rule| self.is_selected(&rule.info))
    }

    /// Runs those of the rules that are selected.
    pub fn apply<U: Unit>(
        &mut self,
        rules: &[&'static Rule<U>],
        unit: &U::Of<'_>,
        subject: &Subject,
    ) {
        for rule in rules {
            if self.is_selected(&rule.info) {
                self.judgements.push(judge(rule, unit, subject));
            }
        }
    }

    /// Adds the tables of what was compared. They are made only if a report will show them.
    pub fn show<I: IntoIterator<Item = Overview>>(&mut self, tables: impl FnOnce() -> I) {
        if self.question.wants_overviews {
            self.overviews.extend(tables());
        }
    }

    /// Keeps a selected rule from passing on the subject, for want of something that no unit shows.
    pub fn lack(&mut self, rule: &'static RuleInfo, subject: &Subject, missing: Missing) {
        if self.is_selected(rule) {
            let mut judgement = Judgement::new(rule, subject);
            judgement.missing.push(missing);
            self.judgements.push(judgement);
        }
    }

    /// The verdict on the shoot whose rules have just been run.
    pub fn conclude(&mut self, subject: &Subject, shoot: Candidate) -> Verdict {
        let own = self
            .judgements
            .iter()
            .rev()
            .take_while(|judgement| judgement.subject == *subject);
        let own: Vec<&Judgement> = own.collect();
        let rules_where = |holds: &dyn Fn(&Judgement) -> bool| -> Vec<&'static str> {
            let ids = self.question.rules.iter().map(|rule| rule.id);
            ids.filter(|id| {
                own.iter()
                    .any(|judgement| judgement.rule.id == *id && holds(judgement))
            })
            .collect()
        };
        let errors = rules_where(&|judgement| judgement.has(Severity::Error));
        let warnings = rules_where(&|judgement| judgement.has(Severity::Warning));
        let deselected = self.question.deselected.iter();
        let mut skipped: Vec<&str> = deselected.map(|rule| rule.id).collect();
        skipped.extend(rules_where(&|judgement| !judgement.missing.is_empty()));

        let concluded = ShootVerdict::new(shoot, errors, warnings, skipped);
        let verdict = concluded.verdict;
        self.shoots.push(concluded);
        verdict
    }
}

fn judge<U: Unit>(rule: &'static Rule<U>, unit: &U::Of<'_>, subject: &Subject) -> Judgement {
    let mut folding = Folding::new(&rule.info, subject);
    match (rule.subjects)(unit) {
        Ok(0) => {}
        Ok(subjects) => {
            folding.judgement.subjects = subjects;
            for cause in rule.causes {
                folding.add(cause.id, (cause.test)(unit).into());
            }
        }
        Err(missing) => {
            folding.judgement.subjects = 1;
            folding.judgement.missing.push(missing);
        }
    }
    folding.judgement
}

/// Makes one finding of all the faults that a rule's causes have with one object.
struct Folding {
    judgement: Judgement,
    positions: HashMap<Key, usize>,
}

impl Folding {
    fn new(rule: &'static RuleInfo, subject: &Subject) -> Folding {
        Folding {
            judgement: Judgement::new(rule, subject),
            positions: HashMap::new(),
        }
    }

    fn add(&mut self, cause: &'static str, faults: Faults) {
        let Judgement {
            rule,
            subject,
            findings,
            missing,
            ..
        } = &mut self.judgement;
        missing.extend(faults.lacking);
        for mut fault in faults.found {
            fault
                .fixes
                .retain(|fix| !fix.patches.iter().any(meets_a_mask));
            if fault.consequence.is_empty() {
                fault.consequence.push_str(rule.explanation.consequence);
            }
            if fault.remedy.is_empty() {
                fault.remedy.push_str(rule.explanation.remedy);
            }
            let position = *self
                .positions
                .entry(fault.object.key())
                .or_insert(findings.len());
            match findings.get_mut(position) {
                Some(finding) => merge(finding, cause, fault),
                None => findings.push(Finding {
                    rule: rule.id,
                    causes: vec![cause],
                    subject: subject.clone(),
                    fault,
                }),
            }
        }
    }
}

/// The graver fault leads.
fn merge(finding: &mut Finding, cause: &'static str, mut other: Fault) {
    if !finding.causes.contains(&cause) {
        finding.causes.push(cause);
    }
    let lead = &mut finding.fault;
    if other.severity > lead.severity {
        std::mem::swap(lead, &mut other);
    }
    append(&mut lead.summary, "; ", &other.summary);
    append(&mut lead.consequence, " ", &other.consequence);
    append(&mut lead.remedy, " ", &other.remedy);
    other
        .differences
        .retain(|difference| !lead.differences.contains(difference));
    lead.differences.extend(other.differences);
    lead.fixes.extend(other.fixes);
    if lead.related.is_empty() {
        lead.related = other.related;
    }
}

fn append(text: &mut String, separator: &str, more: &str) {
    if !text.contains(more) {
        text.push_str(separator);
        text.push_str(more);
    }
}

impl Judgement {
    fn new(rule: &'static RuleInfo, subject: &Subject) -> Judgement {
        Judgement {
            rule,
            subject: subject.clone(),
            subjects: 0,
            findings: Vec::new(),
            missing: Vec::new(),
        }
    }

    fn has(&self, severity: Severity) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.severity == severity)
    }
}
