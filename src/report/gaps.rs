//! What could not be checked: one entry for each input that would supply it.

use super::Report;
use super::missing::{self, Class, Reason};
use super::words::{as_clause, distinct};
use crate::families::{self, RuleInfo};
use crate::model::printable::{count, some_of};
use crate::model::{Coverage, Missing, Problem};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// More rules than this are counted and named, but not described.
const MOST_DESCRIBED: usize = 2;
const MOST_NAMED: usize = 6;

/// Evidence that was missing: the rules that needed it, and the clusters or shoots that lack it.
pub struct Gap<'r> {
    /// In the order of the checks. Empty for a doubt about a whole move.
    pub rules: Vec<&'static str>,
    pub scopes: BTreeSet<&'r str>,
    pub reason: Reason,
}

impl Gap<'_> {
    pub fn leaves_the_same_open(&self, other: &Gap) -> bool {
        self.rules == other.rules && self.scopes == other.scopes
    }

    /// What stays unknown, to follow "Not checked: ".
    pub fn question(&self) -> String {
        if self.rules.is_empty() {
            return "whether the input is that of this move".into();
        }
        if self.rules.len() > MOST_DESCRIBED {
            return counted(&self.rules);
        }
        let describe = |rule: &RuleInfo| {
            format!(
                "whether {} ({})",
                as_clause(rule.explanation.title),
                rule.id
            )
        };
        let rules = self.rules.iter().filter_map(|id| families::find_rule(id));
        Vec::from_iter(rules.map(describe)).join(", or ")
    }
}

/// "3 rules (a, b, c)".
pub fn counted(rules: &[&str]) -> String {
    let names = some_of(rules, MOST_NAMED);
    format!("{} ({names})", count(rules.len(), "rule"))
}

/// The pieces of one class, and who missed them.
#[derive(Default)]
struct Lack<'r> {
    rules: BTreeSet<usize>,
    scopes: BTreeSet<&'r str>,
    pieces: Vec<&'r Missing>,
}

/// What the user does about a lack. Those with the same are one gap.
#[derive(PartialEq)]
enum Supply {
    Export(String, Option<&'static str>),
    Other(String, Vec<String>),
}

impl<'r> Report<'r> {
    /// Less the evidence that a problem hides, of which the problem says enough.
    pub fn gaps(&self) -> Vec<Gap<'r>> {
        let hiding = Hiding::of(self);
        let mut lacks: BTreeMap<Class, Lack> = BTreeMap::new();
        for (position, check) in self.audit.checks.iter().enumerate() {
            for result in &check.by_subject {
                for piece in result
                    .missing
                    .iter()
                    .filter(|piece| !hiding.explains(piece))
                {
                    let lack = lacks.entry(Class::of(piece)).or_default();
                    lack.rules.insert(position);
                    lack.scopes.insert(&result.scope);
                    lack.pieces.push(piece);
                }
            }
        }
        // Seeds that are the wrong ones are a problem already.
        if self.audit.problems.is_empty() {
            let shoots = self.audit.shoots.iter().flatten();
            for doubt in shoots.filter_map(|judged| judged.shoot.doubt.as_ref()) {
                lacks
                    .entry(Class::of(doubt))
                    .or_default()
                    .pieces
                    .push(doubt);
            }
        }
        let mut by_supply: Vec<(Supply, Vec<Lack>)> = Vec::new();
        for lack in lacks.into_values() {
            let reason = missing::reason(&lack.pieces);
            let supply = match reason.export {
                Some(kind) => Supply::Export(reason.how, missing::usual_namespace(kind)),
                None => Supply::Other(reason.how, reason.commands),
            };
            match by_supply.iter_mut().find(|(other, _)| *other == supply) {
                Some((_, alike)) => alike.push(lack),
                None => by_supply.push((supply, vec![lack])),
            }
        }
        let gaps = by_supply.iter().map(|(_, alike)| self.gap(alike));
        let mut gaps: Vec<Gap> = gaps.collect();
        // The gaps of the same rules stand together, so that they can share a heading.
        let order = distinct(gaps.iter().map(|gap| gap.rules.clone()));
        gaps.sort_by_key(|gap| order.iter().position(|rules| *rules == gap.rules));
        gaps
    }

    fn gap(&self, alike: &[Lack<'r>]) -> Gap<'r> {
        let rules: BTreeSet<&usize> = alike.iter().flat_map(|lack| &lack.rules).collect();
        let id = |position: &usize| self.audit.checks[*position].rule.id;
        Gap {
            rules: rules.into_iter().map(id).collect(),
            scopes: alike
                .iter()
                .flat_map(|lack| &lack.scopes)
                .copied()
                .collect(),
            reason: one_reason(alike),
        }
    }

    /// The rules that a problem keeps from passing in a cluster of which something was read, as a
    /// sentence.
    pub fn hindered(&self) -> Option<String> {
        let hiding = Hiding::of(self);
        let unread = self.unread();
        let is_hindered = |piece: &Missing| {
            let is_unread =
                matches!(piece, Missing::Kind { cluster, .. } if unread.contains(&**cluster));
            hiding.explains(piece) && !is_unread
        };
        let checks = self
            .audit
            .checks
            .iter()
            .filter(|check| check.missing().any(is_hindered));
        let rules = Vec::from_iter(checks.map(|check| check.rule.id));
        let named = match rules.len() {
            0 => return None,
            1..=MOST_NAMED => some_of(rules, MOST_NAMED),
            many => count(many, "rule"),
        };
        Some(format!("Until that is mended, {named} cannot pass."))
    }
}

/// For lacks that one step supplies, of which there is at least one.
fn one_reason(alike: &[Lack]) -> Reason {
    let is_not_given = |lack: &&Lack| {
        matches!(
            lack.pieces[0],
            Missing::Kind {
                coverage: Coverage::NotGiven,
                ..
            }
        )
    };
    let (whole_kinds, others): (Vec<&Lack>, Vec<&Lack>) = alike.iter().partition(is_not_given);
    let export = |lack: &Lack| missing::reason(&lack.pieces).export;
    let absent = distinct(whole_kinds.iter().copied().filter_map(export));
    let mut clauses = Vec::new();
    if !absent.is_empty() {
        let pieces = whole_kinds.iter().flat_map(|lack| &lack.pieces).copied();
        clauses.push(missing::not_given(&absent, &missing::namespaces(pieces)));
    }
    for lack in others {
        // Of a kind that is absent as a whole, one object need not be named.
        if !matches!(lack.pieces[0], Missing::Object { kind, .. } if absent.contains(kind)) {
            clauses.push(missing::reason(&lack.pieces).what);
        }
    }
    let mut reason = missing::reason(&alike[0].pieces);
    reason.what = clauses.join("; ");
    if reason.export.is_some() {
        reason.commands = vec![missing::get_command(&distinct(
            alike.iter().filter_map(export),
        ))];
    }
    reason
}

/// The problems that are reported, by cluster.
struct Hiding<'r>(HashMap<&'r str, Vec<&'r Problem>>);

impl<'r> Hiding<'r> {
    fn of(report: &Report<'r>) -> Hiding<'r> {
        let mut by_cluster: HashMap<&str, Vec<&Problem>> = HashMap::new();
        for problem in &report.audit.problems {
            if let Some(cluster) = &problem.cluster {
                by_cluster.entry(cluster).or_default().push(problem);
            }
        }
        Hiding(by_cluster)
    }

    fn explains(&self, piece: &Missing) -> bool {
        let Missing::Kind {
            kind,
            cluster,
            coverage: Coverage::Unreadable,
            ..
        } = piece
        else {
            return false;
        };
        let mut problems = self.0.get(&**cluster).into_iter().flatten();
        problems.any(|problem| problem.kinds.is_empty() || problem.kinds.contains(kind))
    }
}
