//! What was read, and what came of it, in the words that several formats share.

use super::outcome::Report;
use super::words::listed;
use crate::audit::{RuleResult, Status, SubjectResult};
use crate::families::{self, Description};
use crate::model::printable::{count, some_of};
use crate::model::{Cluster, Finding, Fix, Problem, Severity};
use std::collections::{BTreeSet, HashMap};

/// The format of plain files, and the name of the cluster that they pool into.
const LOOSE: &str = "files";

/// One cluster, for a table.
pub struct ClusterRow<'r> {
    pub cluster: &'r Cluster,
    /// Its gravest finding.
    pub worst: Option<Severity>,
    pub is_complete: bool,
    pub result: String,
}

/// What the rules made of one cluster.
#[derive(Default)]
struct Outcome {
    worst: Option<Severity>,
    failed: Vec<&'static str>,
    skipped: usize,
    subjects: usize,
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

/// Its own name, what it runs and on what, as far as the input shows.
pub fn identity(cluster: &Cluster) -> Vec<String> {
    let Description {
        identity,
        version,
        platform,
    } = families::describe(cluster);
    if identity.is_none() && version.is_none() {
        return Vec::new();
    }
    let parts = [identity, version, platform.map(str::to_owned)];
    parts.into_iter().flatten().collect()
}

impl<'r> Report<'r> {
    pub fn has_many_scopes(&self) -> bool {
        self.audit.is_preflight() || self.world.clusters.len() > 1
    }

    /// The cluster or, in `preflight`, the shoot that a finding is counted under.
    pub fn scope_of<'f>(&self, finding: &'f Finding) -> &'f str {
        match finding.subject.shoot() {
            Some(shoot) if self.audit.is_preflight() => shoot,
            _ => &finding.object.cluster,
        }
    }

    pub fn is_complete(&self, cluster: &Cluster) -> bool {
        self.audit.has_read(&cluster.name)
    }

    /// Not one object of it could be read.
    pub fn is_unread(&self, cluster: &Cluster) -> bool {
        cluster.stored_objects().next().is_none() && !self.is_complete(cluster)
    }

    /// The names of the clusters that are unread.
    pub fn unread(&self) -> BTreeSet<&'r str> {
        let clusters = self.world.clusters.iter();
        let unread = clusters.filter(|cluster| self.is_unread(cluster));
        unread.map(|cluster| &*cluster.name).collect()
    }

    pub fn problem_lines(&self) -> Vec<String> {
        // With no context, the cluster's name is only a stand-in.
        let is_nameless =
            matches!(&self.world.clusters[..], [only] if only.is_live() && only.context.is_none());
        let line = |problem: &Problem| {
            if is_nameless && problem.file.is_none() {
                return problem.message.clone();
            }
            problem_line(problem)
        };
        self.audit.problems.iter().map(line).collect()
    }

    /// The rules that had something to judge, with what they came to in the clusters that were read.
    pub fn applied(&self) -> Vec<(&'r RuleResult, Status)> {
        let unread = self.unread();
        let status = |check: &'r RuleResult| {
            let results = check
                .by_subject
                .iter()
                .filter(|result| !unread.contains(&*result.scope));
            let status = results.map(SubjectResult::status).min()?;
            (status != Status::NotApplicable).then_some((check, status))
        };
        self.audit.checks.iter().filter_map(status).collect()
    }

    pub fn totals(&self) -> String {
        let applied = self.applied();
        let number = |wanted| {
            applied
                .iter()
                .filter(|(_, status)| *status == wanted)
                .count()
        };
        let parts = [
            (number(Status::Failed), "found something"),
            (number(Status::Passed), "passed"),
            (number(Status::Skipped), "could not be checked"),
        ];
        let all: usize = parts.iter().map(|(number, _)| number).sum();
        let parts = parts.iter().filter(|(number, _)| *number > 0);
        let parts = parts.map(|(number, words)| format!("{number} {words}"));
        let verb = if all == 1 { "applies" } else { "apply" };
        format!(
            "{} {verb} to this input: {}.",
            count(all, "rule"),
            listed(parts, "and")
        )
    }

    /// What the input was taken for, which cluster it is, and how much of it was read.
    pub fn describe(&self, cluster: &Cluster) -> String {
        let mut parts = sources(cluster);
        parts.extend(collected(cluster).map(|time| format!("collected {time}")));
        parts.extend(identity(cluster));
        parts.push(amount(cluster));
        parts.join(", ")
    }

    /// The same after its name. Loose files are known by their paths.
    pub fn source_line(&self, cluster: &Cluster) -> String {
        if *cluster.name == *LOOSE && cluster.formats() == LOOSE {
            return format!("{}: {}", some_of(sources(cluster), 3), amount(cluster));
        }
        format!("{}: {}", cluster.name, self.describe(cluster))
    }

    /// In `preflight` the results are the shoots', so a cluster is only read or not.
    pub fn cluster_rows(&self) -> Vec<ClusterRow<'r>> {
        let mut outcomes: HashMap<&str, Outcome> = HashMap::new();
        for check in &self.audit.checks {
            for result in &check.by_subject {
                let outcome = outcomes.entry(&result.scope).or_default();
                outcome.worst = outcome.worst.max(result.worst);
                outcome.failed.extend(result.worst.and(Some(check.rule.id)));
                outcome.skipped += usize::from(result.status() == Status::Skipped);
                outcome.subjects += result.subjects;
            }
        }
        let row = |cluster: &'r Cluster| {
            let outcome = outcomes.remove(&*cluster.name).unwrap_or_default();
            ClusterRow {
                cluster,
                worst: outcome.worst,
                is_complete: self.is_complete(cluster),
                result: self.result(cluster, &outcome),
            }
        };
        self.world.clusters.iter().map(row).collect()
    }

    fn result(&self, cluster: &Cluster, outcome: &Outcome) -> String {
        if self.is_unread(cluster) {
            return "NOT READ".into();
        }
        let mut parts = Vec::new();
        if !self.is_complete(cluster) {
            parts.push("INCOMPLETE".to_owned());
        } else if self.audit.is_preflight() {
            parts.push("read".to_owned());
        }
        if let Some(worst) = outcome.worst {
            parts.push(format!("{}: {}", worst.name(), outcome.failed.join(", ")));
        } else if outcome.subjects > 0 {
            parts.push("nothing found".to_owned());
        }
        if outcome.skipped > 0 {
            parts.push(format!("{} not checked", count(outcome.skipped, "rule")));
        }
        if parts.is_empty() {
            return "nothing to judge".into();
        }
        parts.join("; ")
    }

    /// The rules that `--rule` or `--skip` left out of a preflight.
    pub fn deselected(&self) -> Vec<&'static str> {
        if !self.audit.is_preflight() {
            return Vec::new();
        }
        let rules = self.options.selection.deselected.iter();
        rules.map(|rule| rule.id).collect()
    }
}

/// The format and the place of each, less what the cluster's name says.
pub fn sources(cluster: &Cluster) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let mut all = Vec::new();
    for source in &cluster.sources {
        let words = [source.format.as_str(), &source.place];
        let is_telling = |word: &&str| !["", LOOSE, &cluster.name].contains(word);
        let text = Vec::from_iter(words.into_iter().filter(is_telling)).join(" ");
        if !text.is_empty() && seen.insert(text.clone()) {
            all.push(text);
        }
    }
    all
}

/// "11 objects in 5 files (15.38 kB)".
pub fn amount(cluster: &Cluster) -> String {
    let objects = count(cluster.stored_objects().count(), "object");
    let files: usize = cluster.sources.iter().map(|source| source.files).sum();
    if files == 0 {
        return objects;
    }
    let bytes = cluster.sources.iter().map(|source| source.bytes).sum();
    format!(
        "{objects} in {} ({})",
        count(files, "file"),
        indicatif::DecimalBytes(bytes)
    )
}

/// When its oldest source was collected, if any says so.
pub fn collected(cluster: &Cluster) -> Option<String> {
    let times = cluster.sources.iter().filter_map(|source| source.collected);
    times.min().map(minute)
}

pub fn minute(time: jiff::Timestamp) -> String {
    time.strftime("%Y-%m-%d %H:%M UTC").to_string()
}
