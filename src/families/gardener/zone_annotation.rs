//! The zone annotation of an Infrastructure, against the subnets that it has.

use super::analysis::{OPERATION, Phase, Shoot};
use super::zones::{Layout, carried_zone, no_record};
use crate::families::legacy::compare::patch;
use crate::families::legacy::model::{Fix, Json, Kind, Obj, Path, Severity, ZONE_ANNOTATION};
use crate::families::legacy::{Decided, Missing, Outcome};

impl Shoot<'_> {
    /// What is wrong with an Infrastructure's annotation, under the zones that it has now.
    pub fn annotation_fault(&self, object: &Obj) -> Result<Option<(Fault, Layout)>, Missing> {
        let layout = self.layout_under(
            object,
            Some(object.items("spec.providerConfig.networks.zones")),
        );
        if layout.has_zones != Some(true) {
            return Ok(None);
        }
        if !layout.has_record && !matches!(object.text("status.lastOperation.type"), "" | "Create")
        {
            return Err(no_record());
        }
        if object.is_masked(annotation_path()) {
            return Err(
                "an Infrastructure's zone annotation is masked (give the objects unmasked)".into(),
            );
        }
        // The ShootState is not copied again once the object has a state.
        let state = if object.has("status.state") {
            object.at("status.state")
        } else {
            self.saved_state()
        };
        let webhook_will_act = object.annotation(OPERATION).as_deref() == Some("wait-for-state")
            && carried_zone(state).is_some_and(|zone| !layout.is_bad(&zone));
        Ok(match object.annotation(ZONE_ANNOTATION) {
            None if layout.has_old_subnet && !webhook_will_act => Some((Fault::Missing, layout)),
            Some(zone) if layout.is_bad(&zone) => Some((Fault::Wrong, layout)),
            _ => None,
        })
    }

    pub fn has_annotation_fault(&self, object: &Obj) -> bool {
        object.kind == crate::families::legacy::kinds::INFRASTRUCTURE
            && matches!(self.annotation_fault(object), Ok(Some(_)))
    }

    /// The two annotation rules, which differ only in the fault that they report.
    pub fn report_annotation(
        &self,
        wanted: Fault,
        summary: &str,
        outcome: &mut Outcome,
    ) -> Decided {
        let infrastructures: Vec<&Obj> = self
            .on_seeds(crate::families::legacy::kinds::INFRASTRUCTURE)
            .collect();
        if !self.is_azure() || (infrastructures.is_empty() && self.shoot.is_none()) {
            return outcome.not_applicable();
        }
        if infrastructures.is_empty()
            && self.declares_zones()
            && self.phase() != Some(Phase::Restoring)
        {
            return Err(self.lacks_on_seed(
                "a shoot with zones has no Infrastructure in the input",
                "infrastructures.extensions.gardener.cloud",
            ));
        }
        for object in infrastructures {
            match self.annotation_fault(object) {
                Ok(Some((fault, layout))) if fault == wanted => {
                    let path = annotation_path();
                    let finding = self
                        .finding(Severity::Error, object, summary)
                        .expecting(&path, layout.expected());
                    outcome.report(
                        layout.advise(
                            finding.fixes(
                                (!layout.is_ambiguous())
                                    .then(|| self.annotate_zone(object, &path, &layout)),
                            ),
                        ),
                    );
                }
                Ok(_) => {}
                Err(missing) => outcome.skip(missing),
            }
        }
        Ok(())
    }

    fn annotate_zone(&self, object: &Obj, path: &Path, layout: &Layout) -> Fix {
        let description = if layout.has_old_subnet {
            "Annotate the Infrastructure with the old subnet's zone."
        } else {
            "Remove the annotation: there is no old subnet."
        };
        let failed = self
            .shoot
            .is_some_and(|shoot| shoot.text("status.lastOperation.state") == "Failed");
        let retry = if failed {
            " The Shoot has Failed, so annotate it with gardener.cloud/operation=retry afterwards."
        } else {
            ""
        };
        let effect =
            format!("The next reconcile or restore keeps the subnets that are in use.{retry}");
        Fix::new(
            "annotate-zone",
            description,
            effect,
            [patch::set(object, path, layout.zone())],
        )
    }
}

fn annotation_path() -> Path {
    Path::from("metadata.annotations").key(ZONE_ANNOTATION)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Missing,
    Wrong,
}
