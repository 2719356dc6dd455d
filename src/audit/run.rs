//! Calls each selected rule once for each thing that it judges. A family's analysis is made once, and only if needed.

use super::accept::accept;
use super::{Audit, Options, RuleResult, ShootVerdict, SubjectResult, Verdict};
use crate::families::gardener::Shoot;
use crate::families::gardener::preflight::Batch;
use crate::families::{self, Outcome, capz, cpms, gardener, mapi};
use crate::model::{Key, Problem, Severity, World};
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

struct Run<'o> {
    options: &'o Options,
    audit: Audit,
    cells: HashMap<(usize, String), usize>,
    reported: HashSet<(usize, Key)>,
    /// There is one cluster, and neither a label nor a context names it.
    is_nameless: bool,
}

pub fn run(world: &World, options: &Options) -> Audit {
    let checks = options
        .selection
        .rules
        .iter()
        .map(|rule| RuleResult {
            rule,
            cells: Vec::new(),
        })
        .collect();
    let audit = Audit {
        findings: Vec::new(),
        accepted: Vec::new(),
        checks,
        shoots: None,
        problems: Vec::new(),
        notes: world.notes.clone(),
    };
    let is_nameless = matches!(&world.clusters[..], [only] if &*only.name == "files" || only.sources.iter().any(|source| source.place == *only.name));
    let mut run = Run {
        options,
        audit,
        cells: HashMap::new(),
        reported: HashSet::new(),
        is_nameless,
    };
    match &options.batch {
        Some(batch) => run.preflight(world, batch),
        None => run.everything(world),
    }
    run.audit
}

impl Run<'_> {
    fn everything(&mut self, world: &World) {
        let manifests = LazyCell::new(|| mapi::analyse(world));
        let planes = LazyCell::new(|| cpms::analyse(world));
        let pools = LazyCell::new(|| capz::analyse(world));
        let shoots = LazyCell::new(|| gardener::analyse(world));
        let options = self.options;
        for (position, rule) in options.selection.rules.iter().enumerate() {
            let mut record = |cluster: &str, shoot: Option<&Shoot>, outcome| {
                self.record(position, cluster, shoot, outcome)
            };
            match rule.check {
                families::Check::Cluster(check) => world
                    .clusters
                    .iter()
                    .for_each(|unit| record(&unit.name, None, Outcome::of(check, unit))),
                families::Check::Manifests(check) => manifests
                    .iter()
                    .for_each(|unit| record(&unit.cluster.name, None, Outcome::of(check, unit))),
                families::Check::ControlPlane(check) => planes
                    .iter()
                    .for_each(|unit| record(&unit.cluster.name, None, Outcome::of(check, unit))),
                families::Check::Pool(check) => pools
                    .iter()
                    .for_each(|unit| record(&unit.object.cluster, None, Outcome::of(check, unit))),
                families::Check::Shoot(check) => {
                    shoots
                        .iter()
                        .filter(|unit| options.judges(unit))
                        .for_each(|unit| record(unit.home(), Some(unit), Outcome::of(check, unit)));
                }
                families::Check::Move(_) => {}
            }
        }
    }

    /// Shoot by shoot, because each `go` takes a slot from those after it.
    fn preflight(&mut self, world: &World, batch: &Batch) {
        let (mut shoots, mut slots) = batch.select(world);
        for wanted in batch
            .shoots
            .iter()
            .filter(|wanted| !shoots.iter().any(|shoot| Batch::names(wanted, shoot)))
        {
            self.audit.problems.push(Problem::new(format!(
                "the shoot {wanted} is not in the input"
            )));
        }
        shoots.retain(|shoot| self.options.judges(shoot));
        let mut verdicts = Vec::new();
        for shoot in &shoots {
            let mut verdict = ShootVerdict {
                namespace: shoot.namespace.clone(),
                name: shoot.name.clone(),
                destination: shoot.destination.clone(),
                verdict: Verdict::Go,
                errors: Vec::new(),
                warnings: Vec::new(),
                skipped: self
                    .options
                    .selection
                    .deselected
                    .iter()
                    .map(|rule| rule.id)
                    .collect(),
            };
            for (position, rule) in self.options.selection.rules.iter().enumerate() {
                let mut outcome = match rule.check {
                    families::Check::Shoot(check) => Outcome::of(check, shoot),
                    families::Check::Move(check) => Outcome::of(check, &slots.plan(shoot)),
                    _ => continue,
                };
                super::evidence::unreadable_for(shoot, rule).for_each(|gap| outcome.skip(gap));
                let has = |severity| {
                    outcome
                        .findings
                        .iter()
                        .any(|finding| finding.severity == severity)
                };
                verdict
                    .errors
                    .extend(has(Severity::Error).then_some(rule.id));
                verdict
                    .warnings
                    .extend(has(Severity::Warning).then_some(rule.id));
                verdict
                    .skipped
                    .extend((!outcome.gaps.is_empty() && !has(Severity::Error)).then_some(rule.id));
                self.record(position, &shoot.title(), Some(shoot), outcome);
            }
            match (verdict.errors.is_empty(), verdict.skipped.is_empty()) {
                (false, _) => verdict.verdict = Verdict::NoGo,
                (_, false) => verdict.verdict = Verdict::Unknown,
                _ => slots.reserve(shoot),
            }
            verdicts.push(verdict);
        }
        self.audit.shoots = Some(verdicts);
    }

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
                    gaps: Vec::new(),
                });
                cells.len() - 1
            });
        &mut cells[index]
    }

    fn record(&mut self, position: usize, scope: &str, shoot: Option<&Shoot>, outcome: Outcome) {
        let (rule, preflight) = (
            self.audit.checks[position].rule,
            self.options.batch.is_some(),
        );
        let cell = self.cell(position, scope);
        cell.subjects += outcome.subjects;
        for gap in outcome.gaps {
            if !cell.gaps.contains(&gap) {
                cell.gaps.push(gap);
            }
        }
        for mut finding in outcome.findings {
            if !self.reported.insert((position, finding.object.key())) {
                continue;
            }
            (finding.rule, finding.shoot) = (rule.id, shoot.map(Shoot::title));
            for (text, fallback) in [
                (&mut finding.consequence, rule.explanation.consequence),
                (&mut finding.remedy, rule.explanation.remedy),
            ] {
                if text.is_empty() {
                    fallback.clone_into(text);
                }
            }
            let accepted = if preflight {
                Err(Box::new(finding))
            } else {
                accept(
                    finding,
                    rule,
                    &self.options.baseline,
                    self.is_nameless,
                    &mut self.audit.notes,
                )
            };
            match accepted {
                Ok(accepted) => self.audit.accepted.push(accepted),
                Err(finding) => {
                    let cell = self.cell(
                        position,
                        if preflight {
                            scope
                        } else {
                            &finding.object.cluster
                        },
                    );
                    cell.worst = cell.worst.max(Some(finding.severity));
                    self.audit.findings.push(*finding);
                }
            }
        }
    }
}
