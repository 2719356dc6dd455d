//! The sentences that several formats share.

use super::Report;
use super::missing::{Class, reason};
use crate::audit::Status;
use crate::families::Verdict;
use crate::model::printable::count;
use crate::model::{Cluster, Fix, Missing, Problem, Severity};
use std::collections::{BTreeMap, BTreeSet};

/// Evidence that was missing: the rules that needed it, and the clusters or shoots that lack it.
#[derive(Default)]
pub struct Gap<'r> {
    pub reason: String,
    pub rules: Vec<&'static str>,
    pub scopes: BTreeSet<&'r str>,
}

pub fn problem_line(problem: &Problem) -> String {
    match (&problem.file, problem.line, &problem.cluster) {
        (Some(file), Some(line), _) => format!("{file}:{line}: {}", problem.message),
        (Some(place), ..) | (None, _, Some(place)) => format!("{place}: {}", problem.message),
        _ => problem.message.clone(),
    }
}

pub fn tags(fix: &Fix) -> String {
    let tags = [
        (fix.is_disruptive(), "disruptive"),
        (fix.mitigates, "only mitigates"),
    ];
    let tags: Vec<&str> = tags.iter().filter(|tag| tag.0).map(|tag| tag.1).collect();
    if tags.is_empty() {
        String::new()
    } else {
        format!(" ({})", tags.join(", "))
    }
}

impl Report<'_> {
    pub fn has_many_scopes(&self) -> bool {
        self.audit.is_preflight() || self.world.clusters.len() > 1
    }

    /// The cluster or, in `preflight`, the shoot that a finding is counted under.
    pub fn scope_of<'f>(&self, finding: &'f crate::model::Finding) -> &'f str {
        finding
            .subject
            .shoot()
            .filter(|_| self.audit.is_preflight())
            .unwrap_or(&finding.object.cluster)
    }

    pub fn is_complete(&self, cluster: &Cluster) -> bool {
        !self
            .audit
            .problems
            .iter()
            .any(|problem| problem.cluster.as_deref() == Some(&cluster.name))
    }

    pub fn problem_lines(&self) -> Vec<String> {
        self.audit.problems.iter().map(problem_line).collect()
    }

    fn tally(&self, cluster: Option<&str>) -> String {
        let findings = || {
            self.audit
                .findings
                .iter()
                .filter(|finding| cluster.is_none_or(|name| *finding.object.cluster == *name))
        };
        let [errors, warnings, infos] =
            [Severity::Error, Severity::Warning, Severity::Info].map(|severity| {
                findings()
                    .filter(|finding| finding.severity == severity)
                    .count()
            });
        let infos = if infos > 0 {
            format!(", {infos} info")
        } else {
            String::new()
        };
        format!(
            "{}, {}{infos}",
            count(errors, "error"),
            count(warnings, "warning")
        )
    }

    /// The answer, in one line.
    pub fn headline(&self) -> String {
        let mut line = match &self.audit.shoots {
            Some(shoots) => {
                let [go, no_go, unknown] =
                    [Verdict::Go, Verdict::NoGo, Verdict::Unknown].map(|verdict| {
                        shoots
                            .iter()
                            .filter(|shoot| shoot.verdict == verdict)
                            .count()
                    });
                let destinations: BTreeSet<&str> = shoots
                    .iter()
                    .filter_map(|shoot| shoot.shoot.destination.as_deref())
                    .collect();
                let to = destinations
                    .first()
                    .filter(|_| destinations.len() == 1)
                    .map(|seed| format!(" to {seed}"))
                    .unwrap_or_default();
                format!(
                    "{go} go, {no_go} no-go, {unknown} unknown, of {}{to}",
                    count(shoots.len(), "shoot")
                )
            }
            None => self.tally(None),
        };
        if !self.audit.accepted.is_empty() {
            line.push_str(&format!(", {} accepted", self.audit.accepted.len()));
        }
        line + match (
            self.audit.problems.is_empty(),
            self.audit.is_preflight() || self.gaps().is_empty(),
        ) {
            (false, _) => ". The audit is incomplete: see the problems.",
            (_, false) => ". Some rules lacked evidence, and were skipped.",
            _ => ".",
        }
    }

    pub fn totals(&self) -> String {
        let [failed, passed, skipped, idle] = [
            Status::Failed,
            Status::Passed,
            Status::Skipped,
            Status::NotApplicable,
        ]
        .map(|status| {
            self.audit
                .checks
                .iter()
                .filter(|check| check.status() == status)
                .count()
        });
        let objects = self.world.stored_objects().count();
        format!(
            "{} passed, {failed} found something, {skipped} skipped, {idle} had nothing to check. Read {} from {}.",
            count(passed, "rule"),
            count(objects, "object"),
            count(self.world.clusters.len(), "cluster")
        )
    }

    /// What the input was taken for, which cluster it is, and how much of it was read.
    pub fn describe(&self, cluster: &Cluster) -> String {
        let sources = cluster
            .sources
            .iter()
            .map(|source| match source.place == *cluster.name {
                true => source.format.clone(),
                false if source.format == *cluster.name => source.place.clone(),
                false => format!("{} {}", source.format, source.place)
                    .trim_end()
                    .to_owned(),
            });
        let (files, bytes) = cluster
            .sources
            .iter()
            .fold((0, 0), |(files, bytes), source| {
                (files + source.files, bytes + source.bytes)
            });
        let read = match files {
            0 => count(cluster.stored_objects().count(), "object"),
            _ => format!(
                "{} in {} ({})",
                count(cluster.stored_objects().count(), "object"),
                count(files, "file"),
                indicatif::DecimalBytes(bytes)
            ),
        };
        sources
            .chain(crate::families::describe(cluster).identity)
            .chain(crate::families::describe(cluster).version)
            .chain([read])
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn outcome_of(&self, cluster: &Cluster) -> String {
        let cells = self
            .audit
            .checks
            .iter()
            .flat_map(|check| &check.cells)
            .filter(|cell| *cell.scope == *cluster.name);
        let skipped = cells
            .filter(|cell| cell.status() == Status::Skipped)
            .count();
        match self.is_complete(cluster) {
            false if cluster.stored_objects().next().is_none() => "NOT READ".into(),
            complete => format!(
                "{}, {skipped} skipped{}",
                self.tally(Some(&cluster.name)),
                if complete { "" } else { ", INCOMPLETE" }
            ),
        }
    }

    /// Each cluster's name, description and result. In `preflight` the results are the shoots'.
    pub fn cluster_rows(&self) -> Vec<[String; 3]> {
        let result = |cluster| match (&self.audit.shoots, self.is_complete(cluster)) {
            (Some(_), complete) => if complete { "read" } else { "INCOMPLETE" }.to_owned(),
            (None, _) => self.outcome_of(cluster),
        };
        self.world
            .clusters
            .iter()
            .map(|cluster| {
                [
                    cluster.name.to_string(),
                    self.describe(cluster),
                    result(cluster),
                ]
            })
            .collect()
    }

    pub fn gaps<'r>(&'r self) -> Vec<Gap<'r>> {
        let mut classes: BTreeMap<Class, (Gap, Vec<&Missing>)> = BTreeMap::new();
        for check in &self.audit.checks {
            for cell in &check.cells {
                for missing in &cell.missing {
                    let (gap, alike) = classes.entry(Class::of(missing)).or_default();
                    if gap.rules.last() != Some(&check.rule.id) {
                        gap.rules.push(check.rule.id);
                    }
                    gap.scopes.insert(&cell.scope);
                    alike.push(missing);
                }
            }
        }
        let word = |(gap, alike): (Gap<'r>, Vec<&Missing>)| Gap {
            reason: reason(&alike).to_string(),
            ..gap
        };
        classes.into_values().map(word).collect()
    }

    /// The rules that `--rule` or `--skip` left out of a preflight.
    pub fn deselected(&self) -> Vec<&'static str> {
        let skipped = self
            .audit
            .shoots
            .iter()
            .flatten()
            .take(1)
            .flat_map(|shoot| &shoot.skipped);
        skipped
            .filter(|id| self.audit.checks.iter().all(|check| check.rule.id != **id))
            .copied()
            .collect()
    }
}
