//! Every extension that the shoot needs must be able to run on the destination.

use crate::families::gardener::extension::admits;
use crate::families::gardener::kinds::{
    CONTROLLER_INSTALLATION, CONTROLLER_REGISTRATION, SEED, SHOOTS, installation,
};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::gardener::preflight::needs;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Scope, Severity, View, known};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/extension-unavailable",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED, CONTROLLER_REGISTRATION, CONTROLLER_INSTALLATION],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "An extension that the shoot needs cannot run on the destination",
            cause: "No ControllerRegistration that admits the destination offers it. As a \
                    warning: it is installed there, but is not healthy.",
            consequence: "The restore waits for the extension, after the source has deleted the \
                          control plane.",
            remedy: "Register the extension for the destination, or mend its installation, \
                     before the move.",
        },
    },
    subjects: Migration::always,
    causes: &[
        Cause {
            id: "not-offered",
            test: not_offered,
        },
        Cause {
            id: "not-healthy",
            test: not_healthy,
        },
    ],
};

const HEALTHY: [(&str, &str); 3] = [
    ("Installed", "True"),
    ("Healthy", "True"),
    ("Progressing", "False"),
];

fn not_offered(migration: &Migration) -> Known<Faults> {
    let name = migration.destination_name()?;
    each_needed(migration, |extension, offering| {
        if known::any(offering.iter().map(|(_, offers)| offers.clone()))? {
            return Ok(None);
        }
        migration.error_if(
            Ok(true),
            format!("No ControllerRegistration offers {extension} on {name}"),
        )
    })
}

fn not_healthy(migration: &Migration) -> Known<Faults> {
    let (garden, name) = (&migration.shoot.garden, migration.destination_name()?);
    garden.is_readable(CONTROLLER_INSTALLATION, Scope::Everywhere)?;
    let installations = garden.installations_on(name).into_iter();
    let installations: Vec<_> = installations
        .map(|(object, is_there)| Installation::of(object, is_there))
        .collect();
    each_needed(migration, |extension, offering| {
        let is_installed = known::any(installations.iter().map(|own| own.serves(offering)));
        let working = installations
            .iter()
            .map(|own| known::all([own.serves(offering), own.is_healthy.clone()]));
        if !known::all([is_installed, known::not(known::any(working))])? {
            return Ok(None);
        }
        let summary =
            format!("The ControllerInstallation for {extension} on {name} is not healthy");
        migration
            .fault(Severity::Warning, migration.destination(), summary)
            .map(Some)
    })
}

/// ControllerRegistrations by name, each with whether it offers one extension on the destination.
type Offering<'w> = [(&'w str, Known<bool>)];

/// A ControllerInstallation that may be the destination's.
struct Installation<'w> {
    is_there: Known<bool>,
    registration: Known<Option<&'w str>>,
    is_healthy: Known<bool>,
}

impl<'w> Installation<'w> {
    fn of(object: View<'w>, is_there: Known<bool>) -> Installation<'w> {
        let conditions =
            HEALTHY.map(|(name, wanted)| Ok(object.condition_status(name)? == Some(wanted)));
        Installation {
            is_there,
            registration: object.get(installation::REGISTRATION),
            is_healthy: known::all(conditions),
        }
    }

    fn serves(&self, offering: &Offering) -> Known<bool> {
        known::any(offering.iter().map(|(name, offers)| {
            let is_its = self.registration.clone().map(|own| own == Some(name));
            known::all([self.is_there.clone(), is_its, offers.clone()])
        }))
    }
}

/// `judge` gets each needed extension as `Kind/type`.
fn each_needed(
    migration: &Migration,
    judge: impl Fn(&str, &Offering) -> Known<Option<Fault>>,
) -> Known<Faults> {
    let (garden, destination) = (&migration.shoot.garden, migration.destination()?);
    garden.lists(CONTROLLER_REGISTRATION, Scope::Everywhere)?;
    let mut faults = Faults::none();
    for needed in needs::of(migration)? {
        let fault = needed.of_type.and_then(|of_type| {
            known::first(of_type, |of_type| {
                let mut offering = Vec::new();
                for offer in &garden.offers {
                    let is_for = offer.is_for(needed.kind, of_type);
                    if is_for != Ok(false) {
                        let offers =
                            known::all([is_for, admits(offer.registration, Ok(destination))]);
                        offering.push((offer.registration.name(), offers));
                    }
                }
                judge(&format!("{}/{of_type}", needed.kind), &offering)
            })
        });
        faults.add(known::provided(needed.applies, fault));
    }
    Ok(faults)
}
