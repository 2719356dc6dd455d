//! What the user sees of a fix. Patches are shown as values, never as a file's lines, which may hold secrets.

use super::script;
use super::steps::Offer;
use crate::compare::patch;
use crate::model::printable::{inert_json, shell_word};
use crate::model::{Finding, Fix, Object, Patch};
use crate::report::groups::{field, located, shown};
use crate::report::tags;
use crate::report::text::page::{BOLD, DIM, PLAIN, Page, style_of};
use serde_json::Value;

pub fn finding(page: &mut Page, findings: &[Finding]) {
    let Some(first) = findings.first() else {
        return;
    };
    page.heading(
        first.severity.name(),
        style_of(first.severity),
        &format!("{}  {}", first.rule, first.object.cluster),
    );
    page.paragraph(2, &first.summary, PLAIN);
    findings
        .iter()
        .for_each(|finding| page.paragraph(4, &finding.object.title(), PLAIN));
    page.gap();
}

pub fn offer(
    page: &mut Page,
    offer: &Offer,
    destination: impl Fn(&Object) -> String,
    revealed: &[&Finding],
) {
    let mut each = |label: &str, text: fn(&Fix) -> Option<String>| {
        let mut said: Vec<String> = Vec::new();
        for text in offer.fixes.iter().filter_map(text) {
            if !said.contains(&text) {
                page.labelled(label, &text);
                said.push(text);
            }
        }
    };
    each("fix", |fix| {
        Some(format!(
            "{}{}: {}",
            fix.strategy,
            tags(fix),
            fix.description
        ))
    });
    each("then", |fix| Some(fix.effect.clone()));
    each("assumes", |fix| {
        fix.assumes
            .clone()
            .map(|assumption| format!("that {assumption}."))
    });
    for finding in revealed {
        page.labelled(
            "beware",
            &format!(
                "Afterwards {} has the error {}: {}.",
                finding.object.title(),
                finding.rule,
                finding.summary
            ),
        );
    }
    for patch in &offer.patches {
        page.gap();
        let subresource = patch
            .subresource()
            .map(|name| format!(" (through its {name})"))
            .unwrap_or_default();
        page.paragraph(2, &format!("{}{subresource}", patch.object.title()), BOLD);
        page.paragraph(4, &destination(&patch.object), DIM);
        let value = |value: &Option<Value>| shown(value.as_ref().unwrap_or(&Value::Null));
        let rows: Vec<[String; 3]> = patch
            .ops
            .iter()
            .map(|op| [field(&op.path), value(&op.old), value(&op.new)])
            .collect();
        page.values(["before", "after"], &rows);
    }
    page.gap();
}

/// What reverses the patches that have landed, the last first. `flags` reach the cluster of a live object.
pub fn way_back(
    page: &mut Page,
    offer: &Offer,
    landed: &[Patch],
    flags: impl Fn(&Object) -> Option<String>,
) {
    for done in landed.iter().rev() {
        let undo = Patch {
            object: done.object.clone(),
            ops: patch::reversed(&done.ops),
        };
        match flags(&done.object) {
            Some(flags) => {
                let after = patch::applied(&done.object.to_value(), &done.ops).unwrap_or_default();
                let json = inert_json(
                    &Value::from(script::guarded(&done.object, &after, &undo.ops)).to_string(),
                );
                page.labelled(
                    "undo",
                    &format!("To reverse the change to {}:", done.object.title()),
                );
                page.command(&format!(
                    "kubectl {flags}patch {} -p {}",
                    script::arguments(&undo),
                    shell_word(&json)
                ));
            }
            None => {
                page.labelled(
                    "undo",
                    &format!(
                        "This JSON patch reverses the change to {}:",
                        located(&done.object)
                    ),
                );
                page.command(&inert_json(&Value::from(undo.to_json()).to_string()));
            }
        }
    }
    if let Some(lasting) = offer
        .fixes
        .iter()
        .find_map(|fix| fix.lasting)
        .filter(|_| !landed.is_empty())
    {
        page.labelled(
            "but",
            &format!("Reversing the patch does not undo its effect: {lasting}."),
        );
    }
}
