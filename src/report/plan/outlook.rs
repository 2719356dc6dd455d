//! A plan in words, with effects that say the same merged, for the formats that people read.

use super::headline;
use super::words;
use crate::change::{Entry, Outcome, Plan, Planned};
use crate::model::printable::some_of;
use crate::model::{Action, Edit, Finding, Key, Kind, Origin, Path, Severity};
use crate::report::Report;
use crate::report::groups::{self, Group, field, shown};
use crate::report::machines::Tally;
use crate::report::words::{by_rule, grouped};
use std::collections::HashMap;

/// How many objects one line names. The JSON report has them all.
const MOST_NAMED: usize = 8;

/// All that the text, Markdown and HTML reports say.
pub struct Outlook {
    pub headline: String,
    pub status: u8,
    /// Those that are not `unchanged`.
    pub changes: Vec<ChangeRow>,
    pub unchanged: usize,
    pub effects: Vec<EffectRow>,
    /// Less those that only restate an effect.
    pub findings: Vec<FindingRow>,
    pub resolved: Vec<String>,
    pub accepted: Vec<String>,
    pub gaps: Vec<String>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
    pub sources: Vec<String>,
    /// The counts, and then advice.
    pub closing: Vec<String>,
}

/// One changed object.
pub struct ChangeRow {
    pub outcome: Outcome,
    pub title: String,
    pub place: Option<String>,
    pub reason: Option<String>,
    pub fields: Vec<FieldRow>,
}

/// One changed field.
pub struct FieldRow {
    pub name: String,
    /// None if they are never shown.
    pub values: Option<[String; 2]>,
    /// What it sets off.
    pub action: Option<Action>,
}

/// The effects that differ only in their object.
pub struct EffectRow {
    pub action: Action,
    pub when: &'static str,
    pub objects: String,
    /// Empty where machines are not counted.
    pub machines: String,
    pub summary: String,
    pub already: bool,
    pub fails: bool,
}

/// The findings that say the same.
pub struct FindingRow {
    pub severity: Severity,
    pub rule: &'static str,
    pub summary: String,
    pub objects: String,
    pub consequence: String,
    pub remedy: String,
}

impl Outlook {
    pub fn of(plan: &Plan, report: &Report) -> Outlook {
        let wording = Wording { plan };
        let changed = plan
            .changes
            .iter()
            .filter(|entry| entry.outcome != Outcome::Unchanged || entry.reason.is_some());
        let causes = Causes::of(plan);
        let changes: Vec<ChangeRow> = changed
            .map(|entry| wording.change(entry, &causes))
            .collect();
        let findings = plan
            .audit
            .findings
            .iter()
            .filter(|finding| !plan.is_restatement(finding));
        let accepted = plan.audit.accepted.iter().map(|known| {
            format!(
                "{} on {}: {}",
                known.finding.rule,
                known.finding.object.title(),
                known.why()
            )
        });
        let gaps = report.gaps().into_iter();
        let sources = plan.world.clusters.iter();
        let sources = sources.filter(|cluster| !report.is_unread(cluster));
        Outlook {
            headline: headline::headline(plan, report.options),
            status: report.status,
            unchanged: plan.changes.len() - changes.len(),
            changes,
            effects: wording.effects(),
            findings: groups::by_cause(findings)
                .iter()
                .map(|group| wording.finding(group))
                .collect(),
            resolved: wording.resolved(),
            accepted: accepted.collect(),
            gaps: gaps
                .map(|gap| format!("{}: {}", some_of(&gap.rules, 3), gap.reason))
                .collect(),
            problems: report.problem_lines(),
            notes: plan.audit.notes.clone(),
            sources: sources.map(|cluster| report.source_line(cluster)).collect(),
            closing: closing(plan),
        }
    }
}

impl ChangeRow {
    pub fn word(&self) -> &'static str {
        words::outcome(self.outcome)
    }
}

impl FieldRow {
    pub fn before(&self) -> &str {
        self.values
            .as_ref()
            .map_or("(not shown)", |[before, _]| before)
    }

    pub fn after(&self) -> &str {
        self.values
            .as_ref()
            .map_or("(not shown)", |[_, after]| after)
    }

    pub fn mark(&self) -> &'static str {
        self.action.map_or("", words::verb)
    }
}

impl EffectRow {
    pub fn word(&self) -> &'static str {
        words::action(self.action)
    }

    /// With whether it was due anyway.
    pub fn timing(&self) -> String {
        if self.already && self.action != Action::Unknown {
            return format!("{} (already due)", self.when);
        }
        self.when.to_owned()
    }
}

fn closing(plan: &Plan) -> Vec<String> {
    if !plan.is_made {
        return Vec::new();
    }
    let mut lines = vec![headline::totals(plan)];
    let brought = plan.effects.iter().filter(|planned| !planned.already);
    for advice in brought.filter_map(|planned| planned.effect.advice) {
        if !lines.iter().any(|line| line == advice) {
            lines.push(advice.to_owned());
        }
    }
    lines.extend(headline::way_to_accept(plan));
    lines
}

/// Each cause of some effects, as a field's short path, with the gravest action that it has.
type Gravest = HashMap<Path, Action>;

/// What the change brings, and why. Thousands of effects have the same few causes.
#[derive(Default)]
struct Causes<'p> {
    by_object: HashMap<Key, Gravest>,
    /// By cluster and namespace, and then by kind.
    by_place: HashMap<(&'p str, &'p str), HashMap<Kind, Gravest>>,
}

impl<'p> Causes<'p> {
    fn of(plan: &'p Plan) -> Causes<'p> {
        let mut causes = Causes::default();
        for Planned { effect, .. } in plan.effects.iter().filter(|planned| !planned.already) {
            let object = &effect.object;
            let near = causes.by_place.entry((&object.cluster, &object.namespace));
            let of_kind = near.or_default().entry(object.kind).or_default();
            for gravest in [of_kind, causes.by_object.entry(object.key()).or_default()] {
                for path in &effect.because {
                    let action = gravest.entry(short(path)).or_insert(effect.action);
                    *action = effect.action.min(*action);
                }
            }
        }
        causes
    }

    fn action_of(&self, entry: &Entry, edit: &Edit) -> Option<Action> {
        let (object, own) = (&entry.object, short(&edit.path));
        let action_in = |gravest: &Gravest| {
            let caused = gravest.iter().filter(|(path, _)| path.overlaps(&own));
            caused.map(|(_, action)| *action).min()
        };
        let near = self.by_place.get(&(&*object.cluster, &*object.namespace))?;
        let others = near.iter().filter(|(kind, _)| **kind != object.kind);
        let on_itself = self.by_object.get(&object.key()).and_then(action_in);
        on_itself.or_else(|| others.filter_map(|(_, gravest)| action_in(gravest)).min())
    }
}

/// A template's field is the same as the field of a Machine that is built from it.
fn short(path: &Path) -> Path {
    field(path).as_str().into()
}

struct Wording<'p> {
    plan: &'p Plan,
}

impl Wording<'_> {
    /// The cluster's name, where there are several.
    fn on(&self, cluster: &str) -> String {
        if self.plan.world.clusters.len() > 1 {
            return format!("{cluster}: ");
        }
        String::new()
    }

    fn change(&self, entry: &Entry, causes: &Causes) -> ChangeRow {
        let is_taken = entry.outcome != Outcome::Refused;
        let row = |edit: &Edit| FieldRow {
            name: field(&edit.path),
            values: (!edit.is_hidden).then(|| [shown(&edit.before), shown(&edit.after)]),
            action: is_taken.then(|| causes.action_of(entry, edit)).flatten(),
        };
        ChangeRow {
            outcome: entry.outcome,
            title: self.on(&entry.object.cluster) + &entry.object.title(),
            place: entry.source.as_ref().and_then(Origin::place),
            reason: entry.reason.clone(),
            fields: entry.differences.iter().map(row).collect(),
        }
    }

    fn effects(&self) -> Vec<EffectRow> {
        let mut groups = grouped(&self.plan.effects, |&planned| {
            let effect = &planned.effect;
            let place = (&effect.object.cluster, effect.object.kind, &effect.pool);
            let saying = (
                effect.action,
                effect.when,
                planned.already,
                words::summary(effect),
            );
            (place, saying)
        });
        groups.sort_by_key(|group| group[0].already);
        groups.iter().map(|group| self.effect(group)).collect()
    }

    fn effect(&self, group: &[&Planned]) -> EffectRow {
        let Planned { effect, already } = group[0];
        let names = some_of(
            group.iter().map(|planned| &planned.effect.object.name),
            MOST_NAMED,
        );
        let pool = effect.pool.as_ref().map(|pool| format!(", pool {pool}"));
        let is_counted = group
            .iter()
            .any(|planned| planned.effect.machines.is_some());
        EffectRow {
            action: effect.action,
            when: effect.when.map_or("", words::when),
            objects: format!(
                "{}{} {names}{}",
                self.on(&effect.object.cluster),
                effect.object.kind.name(),
                pool.unwrap_or_default()
            ),
            machines: if is_counted {
                Tally::of(group.iter().map(|planned| &planned.effect)).to_string()
            } else {
                String::new()
            },
            summary: words::summary(effect),
            already: *already,
            fails: self.plan.status_of(group[0]) > 0,
        }
    }

    fn title(&self, finding: &Finding) -> String {
        let object = &finding.object;
        format!(
            "{}{} {}",
            self.on(&object.cluster),
            object.kind.name(),
            object.name
        )
    }

    fn finding(&self, group: &Group) -> FindingRow {
        let first = group.first();
        let titles = group.findings.iter().map(|finding| self.title(finding));
        FindingRow {
            severity: first.severity,
            rule: first.rule,
            summary: first.summary.clone(),
            objects: some_of(titles, MOST_NAMED),
            consequence: first.consequence.clone(),
            remedy: first.remedy.clone(),
        }
    }

    fn resolved(&self) -> Vec<String> {
        let resolved = self.plan.resolved.iter();
        by_rule(resolved.map(|own| (own.rule, self.title(own))), MOST_NAMED)
    }
}
