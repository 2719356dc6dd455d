use super::analysis::{Shoot, is_settled};
use super::{extension, zones};
use crate::families::gardener::Check;
use crate::families::legacy::compare::version::Version;
use crate::families::legacy::model::{Finding, Json, Kind, ZONE_ANNOTATION};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "gardener/extension-too-old",
    subjects: super::SHOOTS,
    evidence: &[
        crate::families::legacy::kinds::INFRASTRUCTURE,
        crate::families::legacy::kinds::SHOOT_STATE,
        crate::families::legacy::kinds::DEPLOYMENT,
        crate::families::legacy::kinds::SEED,
        crate::families::legacy::kinds::CONTROLLER_REGISTRATION,
        crate::families::legacy::kinds::CONTROLLER_INSTALLATION,
        crate::families::legacy::kinds::CONTROLLER_DEPLOYMENT,
    ],
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "The provider extension is too old to restore this shoot",
        cause: "The Azure extension restores the zone annotation only from v1.50.0, and the OpenStack extension restores \
                server groups only from v1.53.0.",
        consequence: "On Azure the restore drops the annotation whatever the state holds, and tries to delete a subnet in \
                      use. On OpenStack the Worker's restore fails for want of its server group.",
        remedy: "Upgrade the extension on the seed that will restore, before the move.",
    },
};

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    let (provider, needed, consequence) = if shoot.is_azure() {
        let layouts = shoot.layouts();
        if shoot.declares_zones() && !layouts.iter().any(|layout| layout.has_record) {
            return Err(format!(
                "{}; an old subnet would need the extension v1.50.0",
                zones::no_record().0
            )
            .into());
        }
        let is_annotated = shoot
            .on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE)
            .any(|object| !is_settled(object) && object.annotation(ZONE_ANNOTATION).is_some());
        if is_annotated
            || !layouts
                .iter()
                .any(|layout| layout.has_old_subnet && layout.has_zones != Some(false))
        {
            return Ok(());
        }
        (
            "azure",
            Version(1, 50, 0),
            "The restore drops the zone annotation whatever the state holds, and tries to delete a subnet that is in use.",
        )
    } else if shoot
        .shoot
        .is_some_and(|shoot| shoot.text("spec.provider.type") == "openstack")
    {
        if !shoot
            .pools()
            .iter()
            .any(|pool| pool.word("providerConfig.serverGroup.policy").is_some())
        {
            return Ok(());
        }
        (
            "openstack",
            Version(1, 53, 0),
            "The Worker's restore fails for want of its server group.",
        )
    } else {
        return outcome.not_applicable();
    };
    let unknown =
        |what| format!("the restore needs the {provider} extension {needed} or later, and {what}");
    let object = shoot.shoot.ok_or_else(|| {
        unknown("the Shoot is not in the input (add: kubectl get shoots -A -o yaml)")
    })?;
    let version = extension::version(shoot, provider).ok_or_else(|| {
        unknown("its version is unknown (add its Deployment from the seed that will restore, or the garden's ControllerRegistrations, ControllerInstallations and ControllerDeployments)")
    })?;
    if version < needed {
        let seed = shoot.destination.as_deref().unwrap_or_default();
        let finding = Finding::new(
            shoot.on_move(),
            object.holder,
            format!(
                "The seed {seed} runs the {provider} extension {version}, and the restore needs {needed}"
            ),
        );
        outcome.report(finding.consequence(consequence).remedy(format!(
            "Upgrade the extension on {seed} to {needed} or later, before the move."
        )));
    }
    Ok(())
}
