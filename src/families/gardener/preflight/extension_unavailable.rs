use super::Move;
use crate::families::gardener::Check;
use crate::families::gardener::{Embedded, SHOOTS, extension};
use crate::families::legacy::model::{Json, Kind, Obj, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use serde_json::Value;
use std::collections::BTreeSet;

pub const RULE: Rule<Check> = Rule {
    id: "cpm/extension-unavailable",
    subjects: SHOOTS,
    evidence: &[
        crate::families::legacy::kinds::SEED,
        crate::families::legacy::kinds::CONTROLLER_REGISTRATION,
        crate::families::legacy::kinds::CONTROLLER_INSTALLATION,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Move(check),
    explanation: Explanation {
        title: "An extension that the shoot needs cannot run on the destination",
        cause: "No ControllerRegistration that admits the destination offers it. As a warning: it is installed there, but is not healthy.",
        consequence: "The restore waits for the extension, after the source has deleted the control plane.",
        remedy: "Register the extension for the destination, or mend its installation, before the move.",
    },
};

fn check(plan: &Move, outcome: &mut Outcome) -> Decided {
    let (shoot, seed, name) = (
        plan.object()?,
        plan.destination()?,
        plan.destination_name()?,
    );
    if !plan.shoot.gardens().iter().any(|garden| {
        garden.is_complete(
            crate::families::legacy::kinds::CONTROLLER_REGISTRATION,
            None,
        )
    }) {
        return Err(
            "ControllerRegistrations are not in the input (give --garden, with them and the ControllerInstallations)"
                .into(),
        );
    }
    let registrations: Vec<&Obj> = plan
        .shoot
        .in_garden(crate::families::legacy::kinds::CONTROLLER_REGISTRATION)
        .collect();
    let admitted: Vec<&&Obj> = registrations
        .iter()
        .filter(|registration| extension::admits(registration, seed.value))
        .collect();
    let installations: Vec<&Obj> = plan
        .shoot
        .in_garden(crate::families::legacy::kinds::CONTROLLER_INSTALLATION)
        .filter(|object| object.text("spec.seedRef.name") == name)
        .collect();
    let source = plan.source().map_err(|missing| outcome.skip(missing)).ok();

    for (kind, of_type) in needed(shoot, source, seed, &registrations) {
        let offering: Vec<&str> = admitted
            .iter()
            .filter(|object| extension::offers(object, kind, of_type))
            .map(|object| object.name.as_str())
            .collect();
        let installed: Vec<&&Obj> = installations
            .iter()
            .filter(|object| offering.contains(&object.text("spec.registrationRef.name")))
            .collect();
        plan.report_faults(
            [(
                offering.is_empty(),
                format!("No extension offers {kind}/{of_type} on {name}"),
            )],
            outcome,
        )?;
        if !installed.is_empty()
            && !installed
                .iter()
                .any(|installation| is_healthy(installation))
        {
            outcome.report(plan.finding(
                Severity::Warning,
                Some(seed),
                format!("The extension for {kind}/{of_type} is not healthy on {name}"),
            )?);
        }
    }
    Ok(())
}

fn is_healthy(installation: &Obj) -> bool {
    [
        ("Installed", "True"),
        ("Healthy", "True"),
        ("Progressing", "False"),
    ]
    .iter()
    .all(|(kind, wanted)| installation.condition(kind).text("status") == *wanted)
}

fn needed<'w>(
    shoot: Embedded<'w>,
    source: Option<Embedded<'w>>,
    seed: Embedded<'w>,
    registrations: &[&'w Obj],
) -> BTreeSet<(&'static str, &'w str)> {
    let (shoot, seed) = (shoot.value, seed.value);
    let pools = shoot.items("spec.provider.workers");
    let primary = shoot
        .items("spec.dns.providers")
        .iter()
        .find(|provider| provider.is_true("primary"));
    let mut needed = vec![
        ("BackupBucket", seed.text("spec.backup.provider")),
        ("BackupEntry", seed.text("spec.backup.provider")),
        (
            "BackupEntry",
            source.map_or("", |source| source.value.text("spec.backup.provider")),
        ),
        ("ControlPlane", seed.text("spec.provider.type")),
        ("DNSRecord", seed.text("spec.dns.internal.type")),
        (
            "DNSRecord",
            primary.map_or("", |provider| provider.text("type")),
        ),
    ];
    for pool in pools {
        needed.extend(
            ["ControlPlane", "Infrastructure", "Worker"]
                .map(|kind| (kind, shoot.text("spec.provider.type"))),
        );
        needed.extend([
            ("Network", shoot.text("spec.networking.type")),
            ("OperatingSystemConfig", pool.text("machine.image.name")),
        ]);
        needed.extend(
            pool.words("cri.containerRuntimes", "type")
                .into_iter()
                .map(|runtime| ("ContainerRuntime", runtime)),
        );
    }
    let is_automatic = |resource: &&Value| {
        resource.text("kind") == "Extension"
            && (resource.is_true("globallyEnabled")
                || resource.words("autoEnable", "").contains(&"shoot"))
            && (!pools.is_empty() || resource.is_true("workerlessSupported"))
    };
    let automatic = registrations
        .iter()
        .flat_map(|registration| registration.items("spec.resources"))
        .filter(is_automatic);
    let own = shoot.items("spec.extensions");
    let is_disabled = |of_type: &str| {
        own.iter()
            .any(|entry| entry.text("type") == of_type && entry.is_true("disabled"))
    };
    needed.extend(
        own.iter()
            .chain(automatic)
            .map(|entry| ("Extension", entry.text("type")))
            .filter(|(_, of_type)| !is_disabled(of_type)),
    );
    needed
        .into_iter()
        .filter(|need| !need.1.is_empty() && *need != ("DNSRecord", "unmanaged"))
        .collect()
}
