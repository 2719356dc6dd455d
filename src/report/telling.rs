//! A message in words, cut to a length that people read. Text and Markdown lay it out.

use super::Report;
use super::groups::{self, Group};
use super::message::{Message, Part};
use super::summary::tags;
use super::words::{and_more, distinct};
use crate::audit::Novelty;
use crate::model::printable::{count, some_of};
use crate::model::{Finding, Severity};
use std::collections::{BTreeSet, HashMap};

/// `-o json` and `-o html` have all that these leave out.
pub const MOST_LISTED: usize = 12;
const MOST_TABLES: usize = 5;
const MOST_OF_A_RULE: usize = 5;

/// One message in full.
pub struct Telling {
    pub severity: Severity,
    /// The severity, or `no-go`.
    pub label: &'static str,
    pub rules: String,
    /// The clusters or shoots where there are several, and whether it is news.
    pub aside: String,
    pub summaries: Vec<String>,
    pub header: Vec<String>,
    pub blocks: Vec<Block>,
    /// The objects whose values are not shown.
    pub rest: Option<String>,
    pub advice: Vec<Advice>,
}

/// Objects, and the values that they share.
pub struct Block {
    pub objects: Vec<Named>,
    pub rows: Vec<Vec<String>>,
}

/// One line of objects.
pub struct Named {
    pub title: String,
    pub place: Option<String>,
}

/// What one rule says will happen, and what to do.
pub struct Advice {
    pub rule: &'static str,
    /// One, or one for each set of objects that fare differently.
    pub consequences: Vec<String>,
    pub remedy: String,
    /// The default first.
    pub fixes: Vec<Offer>,
}

/// One fix.
pub struct Offer {
    /// With its tags.
    pub name: String,
    pub description: String,
    pub command: String,
}

/// A message in one line.
pub struct Brief {
    pub severity: Severity,
    pub label: &'static str,
    pub text: String,
}

impl Report<'_> {
    /// The first few messages of each rule in full, and the others in brief.
    pub fn tell(&self, messages: &[Message]) -> (Vec<Telling>, Vec<Brief>) {
        let (mut full, mut others) = (Vec::new(), Vec::new());
        let mut told: HashMap<&str, usize> = HashMap::new();
        for message in messages {
            let number = told.entry(message.lead().first().rule).or_default();
            *number += 1;
            if *number <= MOST_OF_A_RULE {
                full.push(self.telling(message));
            } else {
                others.push(message);
            }
        }
        (full, self.briefs(others))
    }

    /// In `preflight` none is left out, since each may be the only one to name a shoot.
    pub fn briefs<'m>(&self, messages: impl IntoIterator<Item = &'m Message<'m>>) -> Vec<Brief> {
        let messages: Vec<&Message> = messages.into_iter().collect();
        let (listed, rest) = messages.split_at(messages.len().min(self.most_named()));
        let mut briefs: Vec<Brief> = listed.iter().map(|message| self.brief(message)).collect();
        if let Some(gravest) = rest.first() {
            briefs.push(Brief {
                text: and_more(rest.len()),
                ..self.brief(gravest)
            });
        }
        briefs
    }

    pub fn most_named(&self) -> usize {
        if self.audit.is_preflight() {
            usize::MAX
        } else {
            MOST_LISTED
        }
    }

    pub fn label(&self, severity: Severity) -> &'static str {
        if self.audit.is_preflight() && severity == Severity::Error {
            return "no-go";
        }
        severity.name()
    }

    fn brief(&self, message: &Message) -> Brief {
        let lead = message.lead();
        Brief {
            severity: message.severity(),
            label: self.label(message.severity()),
            text: format!(
                "{} on {}: {}",
                rules(message),
                self.names(&lead.findings, 3),
                lead.first().summary
            ),
        }
    }

    /// Clusters or shoots by name, unless they are all of a large batch.
    pub fn scopes_in_words(&self, scopes: &BTreeSet<&str>, most: usize) -> String {
        if self.is_whole_batch(scopes.len()) {
            return format!("all {} shoots", scopes.len());
        }
        some_of(scopes, most)
    }

    pub fn is_whole_batch(&self, shoots: usize) -> bool {
        let batch = self.audit.shoots.as_ref();
        shoots > MOST_LISTED && batch.is_some_and(|all| all.len() == shoots)
    }

    /// The first few objects. In `preflight` the shoots, and each that has a warning or an error.
    fn names(&self, findings: &[&Finding], most: usize) -> String {
        if self.audit.is_preflight() {
            let shoots = findings.iter().map(|finding| self.scope_of(finding));
            let matters = findings
                .iter()
                .any(|finding| finding.severity > Severity::Info);
            let most = if matters { usize::MAX } else { most };
            return self.scopes_in_words(&BTreeSet::from_iter(shoots), most);
        }
        let titles = findings
            .iter()
            .take(most)
            .map(|finding| self.title(finding));
        let shown = some_of(titles, most);
        match findings.len().saturating_sub(most) {
            0 => shown,
            more => format!("{shown} and {more} more"),
        }
    }

    /// The object, after its cluster or shoot where there are several.
    pub fn title(&self, finding: &Finding) -> String {
        let (scope, title) = (self.scope_of(finding), finding.object.title());
        if !self.has_many_scopes() || title.ends_with(&format!(" {scope}")) {
            return title;
        }
        format!("{scope}: {title}")
    }

    pub fn named(&self, finding: &Finding) -> Named {
        Named {
            title: self.title(finding),
            place: finding.object.origin.place(),
        }
    }

    fn telling(&self, message: &Message) -> Telling {
        let parts = message.parts();
        let (shown, rest) = parts.split_at(parts.len().min(MOST_TABLES));
        let rest: Vec<&Finding> = rest
            .iter()
            .flat_map(|part| &part.findings)
            .copied()
            .collect();

        Telling {
            severity: message.severity(),
            label: self.label(message.severity()),
            rules: rules(message),
            aside: self.aside(message),
            summaries: message.summaries(),
            header: message.header(),
            blocks: shown.iter().map(|part| self.block(part)).collect(),
            rest: (!rest.is_empty())
                .then(|| format!("With other values: {}", self.names(&rest, MOST_LISTED))),
            advice: self.advice(message),
        }
    }

    pub fn aside(&self, message: &Message) -> String {
        let findings = &message.lead().findings;
        let scopes = BTreeSet::from_iter(findings.iter().map(|finding| self.scope_of(finding)));
        let mut parts = Vec::new();
        if scopes.len() > 1 {
            let is_preflight = self.audit.is_preflight();
            parts.push(count(
                scopes.len(),
                if is_preflight { "shoot" } else { "cluster" },
            ));
        }
        let states = findings
            .iter()
            .filter_map(|finding| self.audit.novelty(finding));
        parts.extend(distinct(states.map(|state| match state {
            Novelty::New => "new".to_owned(),
            Novelty::Changed => "changed".to_owned(),
            Novelty::Milder => "less severe than in the last run".to_owned(),
            Novelty::Same => "as in the last run".to_owned(),
        })));
        parts.join(", ")
    }

    fn block(&self, part: &Part) -> Block {
        let (listed, rest) = part.findings.split_at(part.findings.len().min(MOST_LISTED));
        let bare = |title| Named { title, place: None };
        let named = |finding: &&Finding| self.named(finding);
        let objects = if rest.is_empty() {
            listed.iter().map(named).collect()
        } else if self.audit.is_preflight() {
            vec![bare(self.names(&part.findings, MOST_LISTED))]
        } else {
            let more = bare(and_more(rest.len()));
            listed.iter().map(named).chain([more]).collect()
        };
        Block {
            objects,
            rows: part.rows.clone(),
        }
    }

    fn consequences(&self, group: &Group) -> Vec<String> {
        let fates = groups::by_cause(group.findings.iter().copied());
        if let [only] = &fates[..] {
            return vec![only.first().consequence.clone()];
        }
        let line = |fate: &Group| {
            let names = fate.findings.iter().map(|finding| &finding.object.name);
            format!("{}: {}", some_of(names, 3), fate.first().consequence)
        };
        let mut lines = Vec::from_iter(fates.iter().take(MOST_TABLES).map(line));
        if fates.len() > MOST_TABLES {
            lines.push("-o json says what happens to the others.".into());
        }
        lines
    }

    pub fn advice(&self, message: &Message) -> Vec<Advice> {
        let of_group = |group: &Group| {
            let first = group.first();
            let mut fixes = Vec::from_iter(&first.fixes);
            fixes.sort_by_key(|fix| fix.opt_in);
            let offers = fixes.into_iter().map(|fix| Offer {
                name: format!("{}{}", fix.strategy, tags(fix)),
                description: fix.description.clone(),
                command: self.fix_command(group, fix),
            });
            Advice {
                rule: first.rule,
                consequences: self.consequences(group),
                remedy: first.remedy.clone(),
                fixes: offers.collect(),
            }
        };
        message.groups.iter().map(of_group).collect()
    }
}

pub fn rules(message: &Message) -> String {
    let ids = message.groups.iter().map(|group| group.first().rule);
    some_of(ids, usize::MAX)
}
