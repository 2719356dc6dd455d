//! A rule's explanation, for `explain` and for `docs/rules.md`.

use super::text::page::{BOLD, PLAIN, Page};
use crate::families::{self, RuleInfo, RunBy};

fn parts(rule: &RuleInfo) -> Vec<(&'static str, String)> {
    let text = &rule.explanation;
    let quoted = |names: Vec<String>| {
        names
            .iter()
            .map(|name| format!("`{name}`"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let commands = match rule.run_by {
        RunBy::Audit => "`audit`",
        RunBy::Preflight => "`preflight`",
        RunBy::AuditAndPreflight => "`audit`, `preflight`",
        RunBy::Diff => "`diff`",
    };
    let fixes = if rule.strategies.is_empty() {
        "none".into()
    } else {
        quoted(
            rule.strategies
                .iter()
                .map(|name| (*name).to_owned())
                .collect(),
        )
    };
    vec![
        ("Cause", text.cause.into()),
        ("Consequence", text.consequence.into()),
        ("Remedy", text.remedy.into()),
        ("Fixes", fixes),
        ("Run by", commands.into()),
        (
            "Reads",
            quoted(rule.reads().map(|kind| kind.resource()).collect()),
        ),
    ]
}

pub fn list(rules: &[&RuleInfo], width: usize) -> String {
    let mut page = Page::new(width);
    for family in rules.chunk_by(|a, b| a.family() == b.family()) {
        page.gap();
        let column = family.iter().map(|rule| rule.id.len()).max().unwrap_or(0) + 2;
        family
            .iter()
            .for_each(|rule| page.hanging((rule.id, BOLD), column, rule.explanation.title, PLAIN));
    }
    page.gap();
    page.paragraph(
        0,
        "`kubectl drift explain RULE` gives a rule's cause, consequence and remedy.",
        PLAIN,
    );
    page.finish()
}

pub fn one(rule: &RuleInfo, width: usize) -> String {
    let mut page = Page::new(width);
    page.paragraph(0, rule.id, BOLD);
    page.paragraph(0, rule.explanation.title, PLAIN);
    for (heading, text) in parts(rule) {
        page.gap();
        page.hanging((heading, BOLD), 13, &text, PLAIN);
    }
    page.finish()
}

pub fn markdown(rule: &RuleInfo) -> String {
    let parts: String = parts(rule)
        .iter()
        .map(|(heading, text)| format!("- **{heading}:** {text}\n"))
        .collect();
    format!("{}.\n\n{parts}", rule.explanation.title)
}

pub fn manual() -> String {
    let anchor = |rule: &RuleInfo| rule.id.replace('/', "");
    let index: String = families::rules()
        .map(|rule| {
            format!(
                "| [`{}`](#{}) | {} |\n",
                rule.id,
                anchor(rule),
                rule.explanation.title
            )
        })
        .collect();
    let sections: String = families::rules()
        .map(|rule| format!("\n## {}\n\n{}", rule.id, markdown(rule)))
        .collect();
    format!(
        "# Rules\n\n<!-- Generated from the rules' own explanations by `kubectl-drift generate rules`. -->\n\n\
         `kubectl drift explain RULE` prints the same text. [Sources and limits](sources.md) says where each behaviour was read.\n\n\
         | rule | finds |\n| --- | --- |\n{index}{sections}"
    )
}
