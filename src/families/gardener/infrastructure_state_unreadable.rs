use super::analysis::{OPERATION, Phase, Shoot, is_settled};
use super::zones::{self, Form, RestoreSource, form};
use crate::families::gardener::Check;
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{
    Difference, Fix, Json, Kind, Path, Severity, ZONE_ANNOTATION,
};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};

pub const RULE: Rule<Check> = Rule {
    id: "gardener/infrastructure-state-unreadable",
    subjects: super::STATES,
    evidence: super::SHOOTS,
    sides: PLAIN_SIDES,
    strategies: &["reconcile"],
    check: Check::Shoot(check),
    explanation: Explanation {
        title: "An Azure Infrastructure's state is in a form that the restore cannot read",
        cause: "It is a bare Terraform state from before extension v1.27.0, or what is left when the switch from Terraform \
                to flow stops after its first write.",
        consequence: "The extension's webhook denies the restore update, so the restore never starts.",
        remedy: "Reconcile the Infrastructure on the source before the move, which writes the state anew. During a restore, \
                 set the zone annotation on the destination's Infrastructure by hand.",
    },
};

fn check(shoot: &Shoot, outcome: &mut Outcome) -> Decided {
    if !shoot.is_azure() {
        return outcome.not_applicable();
    }
    let infrastructures = || shoot.on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE);
    if shoot.declares_zones()
        && shoot.saved_state().is_null()
        && !infrastructures().any(|object| object.has("status.state"))
    {
        return Err(shoot.lacks_on_seed(
            "a shoot with zones has no Infrastructure state in the input",
            "infrastructures.extensions.gardener.cloud",
        ));
    }
    let restoring = infrastructures()
        .filter(|object| !is_settled(object) && object.annotation(ZONE_ANNOTATION).is_none());
    for source in shoot
        .restore_sources()
        .into_iter()
        .chain(restoring.map(RestoreSource::of_infrastructure))
    {
        match (form(source.state), shoot.layout(source.object).has_zones) {
            (Form::Other, None) => outcome.skip(zones::zones_unknown()),
            (Form::Other, Some(true)) => {
                let severity = if source.periodic {
                    Severity::Warning
                } else {
                    shoot.on_move()
                };
                let path = source.path.key("apiVersion");
                let difference = Difference {
                    actual: source.state["apiVersion"].clone(),
                    expected: zones::AZURE_API.into(),
                    path,
                };
                let finding = shoot.finding(
                    severity,
                    source.object,
                    "The Infrastructure's state is in neither the flow nor the Terraformer form",
                );
                outcome.report(
                    finding
                        .differences([difference])
                        .fixes(reconcile(shoot, &source)),
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn reconcile(shoot: &Shoot, source: &RestoreSource) -> Option<Fix> {
    let object = source.object;
    // With a faulty annotation, a reconcile would do the very damage that is to be avoided.
    let is_safe = object.kind == crate::families::legacy::kinds::INFRASTRUCTURE
        && is_settled(object)
        && object.annotation(OPERATION).as_deref() != Some("migrate")
        && object.text("status.lastOperation.type") != "Migrate"
        && matches!(shoot.annotation_fault(object), Ok(None))
        && shoot.phase() != Some(Phase::Migrating);
    let patch = patch::set(
        object,
        Path::from("metadata.annotations").key(OPERATION),
        "reconcile",
    );
    let effect = "The extension reconciles the Infrastructure and writes its state anew. The finding stays until it has run.";
    is_safe.then(|| Fix {
        mitigates: true,
        lasting: Some("a reconcile that has run cannot be taken back"),
        ..Fix::new(
            "reconcile",
            "Ask the extension to reconcile the Infrastructure.",
            effect,
            [patch],
        )
    })
}
