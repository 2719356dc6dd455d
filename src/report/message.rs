//! One cause, and all the rules that report it.

use super::groups::{self, Group, field, shown};
use super::words::{distinct, plural};
use crate::model::printable::count;
use crate::model::{Difference, Finding, Key, Path, Severity};
use std::collections::HashMap;

/// Groups of several rules that are about the same fields of the same objects.
pub struct Message<'f> {
    /// Never empty. The first is the gravest.
    pub groups: Vec<Group<'f>>,
    /// The findings of all groups but the first, by object.
    others: Vec<HashMap<Key, &'f Finding>>,
}

/// The objects of a message that have the very same values.
pub struct Part<'f> {
    pub findings: Vec<&'f Finding>,
    /// A field, what each rule expects there, and the actual value.
    pub rows: Vec<Vec<String>>,
}

/// Keeps the order of the findings, which is the gravest first.
pub fn of<'f>(findings: impl Iterator<Item = &'f Finding>) -> Vec<Message<'f>> {
    let mut messages: Vec<Message> = Vec::new();
    // Only groups with the same size and the same first object can have the same objects.
    let mut candidates: HashMap<_, Vec<usize>> = HashMap::new();
    for group in groups::by_advice(findings) {
        let objects = group.findings.iter().map(|finding| &finding.object);
        let least = objects.min_by_key(|object| object.identity());
        let sign = (group.findings.len(), least.map(|object| object.key()));
        let alike = candidates.entry(sign).or_default();
        let joined = alike.iter().find_map(|position| {
            let own = by_object(&group);
            messages[*position]
                .is_cause_of(&own)
                .then_some((*position, own))
        });
        if let Some((position, own)) = joined {
            messages[position].groups.push(group);
            messages[position].others.push(own);
        } else {
            alike.push(messages.len());
            messages.push(Message {
                groups: vec![group],
                others: Vec::new(),
            });
        }
    }
    messages
}

fn by_object<'f>(group: &Group<'f>) -> HashMap<Key, &'f Finding> {
    let findings = group.findings.iter();
    findings
        .map(|finding| (finding.object.key(), *finding))
        .collect()
}

fn at<'f>(finding: &'f Finding, path: &Path) -> Option<&'f Difference> {
    let mut differences = finding.differences.iter();
    differences.find(|difference| difference.path == *path)
}

impl<'f> Message<'f> {
    pub fn lead(&self) -> &Group<'f> {
        &self.groups[0]
    }

    pub fn severity(&self) -> Severity {
        self.lead().first().severity
    }

    /// What its rules say, each sentence once.
    pub fn summaries(&self) -> Vec<String> {
        distinct(
            self.groups
                .iter()
                .map(|group| group.first().summary.clone()),
        )
    }

    /// Whether each object has a value that both rules object to.
    fn is_cause_of(&self, others: &HashMap<Key, &Finding>) -> bool {
        self.lead().findings.iter().all(|own| {
            let Some(other) = others.get(&own.object.key()) else {
                return false;
            };
            own.differences.iter().any(|difference| {
                at(other, &difference.path).is_some_and(|same| same.actual == difference.actual)
            })
        })
    }

    /// "3 Machines", or the only one by name.
    pub fn extent(&self) -> String {
        let findings = &self.lead().findings;
        let kinds = distinct(findings.iter().map(|finding| finding.object.kind.name()));
        match kinds[..] {
            [kind] if findings.len() > 1 => format!("{} {}", findings.len(), plural(kind)),
            [kind] => format!("{kind} {}", findings[0].object.name),
            _ => count(findings.len(), "object"),
        }
    }

    /// Of the columns of [`Part::rows`].
    pub fn header(&self) -> Vec<String> {
        let mut header = vec!["field".to_owned()];
        for group in &self.groups {
            let [expected, _] = group.sides();
            let is_taken = header.iter().any(|other| other == expected);
            let name = if is_taken {
                group.first().rule
            } else {
                expected
            };
            header.push(name.to_owned());
        }
        header.push(self.lead().sides()[1].to_owned());
        header
    }

    /// Each rule's finding on the object of a finding of the first.
    fn beside(&self, own: &'f Finding) -> Vec<&'f Finding> {
        let others = self.others.iter();
        let others = others.filter_map(|findings| findings.get(&own.object.key()).copied());
        [own].into_iter().chain(others).collect()
    }

    fn rows(&self, own: &'f Finding) -> Vec<Vec<String>> {
        let all = self.beside(own);
        let mut rows = Vec::new();
        for (position, finding) in all.iter().enumerate() {
            for difference in &finding.differences {
                let path = &difference.path;
                if all[..position]
                    .iter()
                    .any(|other| at(other, path).is_some())
                {
                    continue;
                }
                let mut row = vec![field(path)];
                row.extend(all.iter().enumerate().map(|(column, other)| {
                    let same = if column == position {
                        Some(difference)
                    } else {
                        at(other, path)
                    };
                    same.map_or("-".into(), |same| shown(&same.expected))
                }));
                row.push(shown(&difference.actual));
                rows.push(row);
            }
        }
        rows
    }

    pub fn parts(&self) -> Vec<Part<'f>> {
        let findings = self.lead().findings.iter().copied();
        let alike = groups::merged(findings, |finding| self.rows(finding));
        let part = |group: Group<'f>| Part {
            rows: self.rows(group.first()),
            findings: group.findings,
        };
        alike.into_iter().map(part).collect()
    }
}
