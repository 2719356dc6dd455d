//! The destination must serve the domains that the shoot has on the source.

use crate::families::gardener::kinds::{SEED, SHOOTS, address, seed, shoot};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Known, Severity, View, known};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/dns-domain-mismatch",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "The destination does not serve the shoot's DNS domains",
            cause: "The seeds have different internal domains, or the shoot uses a default \
                    domain of the source that the destination lacks.",
            consequence: "Gardener refuses to start the move.",
            remedy: "Give the destination the source's internal and default domains, or choose \
                     another destination.",
        },
    },
    subjects: Migration::before_restore,
    causes: &[
        Cause {
            id: "internal-domain",
            test: internal_domain,
        },
        Cause {
            id: "default-domain",
            test: default_domain,
        },
    ],
};

fn internal_domain(migration: &Migration) -> Known<Faults> {
    let destination = migration.destination()?;
    let own = migration.source()?.get(seed::INTERNAL_DOMAIN)?;
    let theirs = destination.get(seed::INTERNAL_DOMAIN)?;
    if own == theirs {
        return Ok(Faults::none());
    }
    let summary = format!(
        "The internal domain is {} on {}, but {} on {}",
        theirs.unwrap_or("not set"),
        migration.destination_name()?,
        own.unwrap_or("not set"),
        migration.source_name()?
    );
    let is_listed = lists_internal_domains(migration.object()?, destination);
    if is_listed == Ok(false) {
        return Ok(migration.error_if(Ok(true), summary).into());
    }
    let fault = migration
        .fault(Severity::Warning, Ok(destination), summary)?
        .consequence(
            "Gardener refuses to start the move, unless its alpha feature gate \
             MutableShootDomains is on. No object shows whether it is.",
        );
    Ok(Faults::from(fault).lacking(is_listed.err()))
}

/// Whether the shoot advertises internal addresses, and the seed lists the domain of each.
fn lists_internal_domains(object: View, destination: View) -> Known<bool> {
    let domains = destination.each(seed::INTERNAL_DOMAINS)?;
    if domains.is_empty() {
        return Ok(false);
    }
    let mut hosts = Vec::new();
    for entry in object.each(shoot::ADDRESSES)? {
        if matches!(
            entry.get(address::NAME)?,
            Some("internal" | "prior-internal")
        ) {
            let url = entry.get(address::URL)?.unwrap_or_default();
            hosts.extend(url.trim_start_matches("https://").split([':', '/']).next());
        }
    }
    let is_listed = |host: &&str| domains.iter().any(|domain| is_under(host, domain));
    Ok(!hosts.is_empty() && hosts.iter().all(is_listed))
}

fn default_domain(migration: &Migration) -> Known<Faults> {
    let (object, destination) = (migration.object()?, migration.destination()?);
    let used = known::first(
        migration.source()?.each_known(seed::DEFAULT_DOMAINS),
        |domain| {
            let Some(own) = object.get(shoot::DOMAIN)? else {
                return Ok(None);
            };
            Ok(Some(domain?).filter(|domain| is_under(own, domain)))
        },
    )?;
    let Some(domain) = used else {
        return Ok(Faults::none());
    };
    let name = migration.destination_name()?;
    let is_lacking = known::not(destination.includes(seed::DEFAULT_DOMAINS, domain));
    let summary = format!("The Shoot uses the default domain {domain}, which {name} lacks");
    Ok(migration.error_if(is_lacking, summary).into())
}

fn is_under(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain)
        .is_some_and(|rest| rest.ends_with('.'))
}
