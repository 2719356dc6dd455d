use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::{Embedded, SHOOTS};
use crate::families::legacy::model::{Json, Kind, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "cpm/dns-domain-mismatch",
    subjects: SHOOTS,
    evidence: &[crate::families::legacy::kinds::SEED],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(|plan, outcome| plan.before_restore(outcome, check)),
    explanation: Explanation {
        title: "The destination does not serve the shoot's DNS domains",
        cause: "The seeds have different internal domains, or the shoot uses a default domain of the source that the destination lacks.",
        consequence: "Admission refuses the binding.",
        remedy: "Give the destination the source's internal and default domains, or choose another destination.",
    },
};

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    let (shoot, source, seed, name) = (
        plan.object()?,
        plan.source()?,
        plan.destination()?,
        plan.destination_name()?,
    );
    let internal = source.text("spec.dns.internal.domain");
    if internal != seed.text("spec.dns.internal.domain") {
        let summary = format!("The internal domain of {name} is not the source's");
        outcome.report(match lists_internal_domains(shoot, seed) {
            true => plan.finding(Severity::Warning, Some(seed), summary)?.consequence("Admission refuses the binding, unless the alpha gate MutableShootDomains is on, which cannot be seen from here."),
            false => plan.finding(Severity::Error, Some(seed), summary)?,
        });
    }
    let used = source
        .words("spec.dns.defaults", "domain")
        .into_iter()
        .find(|domain| {
            shoot
                .text("spec.dns.domain")
                .ends_with(&format!(".{domain}"))
        });
    let served = seed.words("spec.dns.defaults", "domain");
    plan.report_faults(
        used.map(|domain| {
            (
                !served.contains(&domain),
                format!("{name} lacks the default domain {domain}"),
            )
        }),
        outcome,
    )
}

/// Whether the shoot advertises internal addresses, and the seed lists the domain of each.
fn lists_internal_domains(shoot: Embedded, seed: Embedded) -> bool {
    let addresses = shoot.items("status.advertisedAddresses").iter();
    let urls: Vec<&str> = addresses
        .filter(|address| matches!(address.text("name"), "internal" | "prior-internal"))
        .map(|address| address.text("url"))
        .collect();
    let domains = seed.words("spec.dns.internalDomains", "domain");
    let host = |url: &str| {
        url.trim_start_matches("https://")
            .split([':', '/'])
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    !urls.is_empty()
        && urls.iter().all(|url| {
            domains
                .iter()
                .any(|domain| host(url).ends_with(&format!(".{domain}")))
        })
}
