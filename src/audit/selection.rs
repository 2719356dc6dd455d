//! `--rule` and `--skip`.

use crate::families::{self, RuleInfo, RunBy};
use crate::model::printable::some_of;

/// The rules of a run.
#[derive(Clone, Default)]
pub struct Selection {
    pub rules: Vec<&'static RuleInfo>,
    /// Rules that the command would have run. With any of these, no shoot is a `go`.
    pub deselected: Vec<&'static RuleInfo>,
}

impl Selection {
    pub fn new(preflight: bool, only: &[String], skip: &[String]) -> Result<Selection, String> {
        let own = if preflight {
            RunBy::Preflight
        } else {
            RunBy::Audit
        };
        Selection::among(&[own, RunBy::AuditAndPreflight], only, skip)
    }

    /// The rules of `audit`, and those that compare two states.
    pub fn for_diff(only: &[String], skip: &[String]) -> Result<Selection, String> {
        let sorts = [RunBy::Audit, RunBy::AuditAndPreflight, RunBy::Diff];
        Selection::among(&sorts, only, skip)
    }

    fn among(sorts: &[RunBy], only: &[String], skip: &[String]) -> Result<Selection, String> {
        let belongs = |rule: &&RuleInfo| sorts.contains(&rule.run_by);
        for name in only.iter().chain(skip) {
            Selection::named(name)?;
        }
        if let Some(name) = only.iter().find(|name| {
            !families::rules()
                .filter(belongs)
                .any(|rule| is_named(rule, name))
        }) {
            let command = match Selection::named(name)?[0].run_by {
                RunBy::Audit | RunBy::AuditAndPreflight => "audit",
                RunBy::Preflight => "preflight",
                RunBy::Diff => "diff",
            };
            return Err(format!("{name} is run by `{command}`, not by this command"));
        }
        let listed = |names: &[String], rule| names.iter().any(|name| is_named(rule, name));
        let (rules, deselected): (Vec<_>, _) = families::rules()
            .filter(belongs)
            .partition(|rule| (only.is_empty() || listed(only, rule)) && !listed(skip, rule));
        if rules.is_empty() {
            return Err("--rule and --skip leave no rule to run".into());
        }
        Ok(Selection { rules, deselected })
    }

    /// As [`Selection::named`], but the last words of an id name it too.
    pub fn ending_in(name: &str) -> Result<Vec<&'static RuleInfo>, String> {
        let ends_in_name = |rule: &&RuleInfo| {
            let start = rule.id.strip_suffix(name);
            !name.is_empty() && start.is_some_and(|start| start.ends_with(['/', '-']))
        };
        Selection::named(name).or_else(|why| {
            let mut found: Vec<&RuleInfo> = families::rules().filter(ends_in_name).collect();
            let is_whole = |rule: &&RuleInfo| rule.id == format!("{}/{name}", rule.family());
            if found.iter().any(is_whole) {
                found.retain(is_whole);
            }
            match found[..] {
                [] => Err(why),
                [_] => Ok(found),
                _ => Err(format!(
                    "several rules end in {name}: {}",
                    some_of(found.iter().map(|rule| rule.id), usize::MAX)
                )),
            }
        })
    }

    /// The rules that an id or a family names. For a name that is neither, the error suggests the nearest.
    pub fn named(name: &str) -> Result<Vec<&'static RuleInfo>, String> {
        let found: Vec<&RuleInfo> = families::rules()
            .filter(|rule| is_named(rule, name))
            .collect();
        if !found.is_empty() {
            return Ok(found);
        }
        let hint = suggestion(
            name,
            families::rules().flat_map(|rule| [rule.id, rule.family()]),
        );
        Err(format!(
            "no rule or family is called {name}.{hint} `kubectl drift explain` lists them"
        ))
    }
}

pub fn is_named(rule: &RuleInfo, name: &str) -> bool {
    rule.id == name || rule.family() == name.trim_end_matches('/')
}

pub fn check_strategy(name: &str) -> Result<(), String> {
    let known = || families::rules().flat_map(|rule| rule.strategies).copied();
    if known().any(|strategy| strategy == name) {
        return Ok(());
    }
    Err(format!(
        "no fix has the strategy {name}.{} `kubectl drift explain RULE` lists a rule's",
        suggestion(name, known())
    ))
}

fn suggestion<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> String {
    let likeness = |known: &str| {
        let short = known.rsplit('/').next().unwrap_or(known);
        strsim::normalized_damerau_levenshtein(name, known)
            .max(strsim::normalized_damerau_levenshtein(name, short))
    };
    let nearest = known
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .filter(|known| likeness(known) >= 0.5);
    nearest
        .map(|known| format!(" Did you mean {known}?"))
        .unwrap_or_default()
}
