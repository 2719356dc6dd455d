//! `cpms/boot-image-differs`: the one difference that newer operators pass over.

use crate::families::common::machine_api::{release, set};
use crate::families::common::provider_spec::Spec;
use crate::families::cpms::controller::ControlPlane;
use crate::families::cpms::kinds::{FOR_COMPARING, SUBJECTS};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Difference, Fault, Known, Path, Severity, known};

pub const RULE: Rule<ControlPlane> = Rule {
    info: RuleInfo {
        id: "cpms/boot-image-differs",
        run_by: RunBy::Audit,
        subjects: SUBJECTS,
        evidence: FOR_COMPARING,
        sides: ["Machine", "template"],
        strategies: &[],
        explanation: Explanation {
            title: "The template has another boot image than the masters",
            cause: "From OpenShift 4.21 the operator ignores the boot image on AWS, Azure and GCP, \
                    and the machine config operator updates the template's image on purpose.",
            consequence: "No master is replaced for this, but the next new one boots from the \
                          template's image.",
            remedy: "Nothing to do, unless the template's image is a mistake.",
        },
    },
    subjects: |plane| plane.one(),
    causes: &[Cause {
        id: "boot-image",
        test: other_images,
    }],
};

fn other_images(plane: &ControlPlane) -> Known<Faults> {
    plane.pass.judged()?;
    let template = &plane.pass.usable_template()?.spec;
    let places = template.boot_image();
    if places.is_empty() || plane.pass.ignores_boot_image() == Ok(false) {
        return Ok(Faults::none());
    }
    Ok(plane.of_masters(
        places
            .iter()
            .map(|place| other_image(plane, template, place)),
    ))
}

fn other_image(plane: &ControlPlane, template: &Spec, place: &Path) -> Known<Option<Fault>> {
    let image = |spec: &Spec| Ok(spec.platform.encode_at(place, spec.whole(place)?));
    let actual = image(template)?;
    let other = known::find(plane.pass.judged()?, |master| {
        let spec = master.spec()?;
        spec.at(place)?;
        Ok(place.get(&spec.value).is_some() && image(spec)? != actual)
    });
    let Some(master) = other? else {
        return Ok(None);
    };
    let mut consequence = RULE.info.explanation.consequence.to_owned();
    if release(plane.cluster)?.is_none() {
        consequence.push_str(
            " That holds from OpenShift 4.21, and the input does not name the release: 4.20 and \
             earlier replace the masters.",
        );
    }
    let difference = Difference {
        path: plane.set.path_of(set::PROVIDER_SPEC).join(place),
        expected: image(master.spec()?)?,
        actual,
    };
    let summary = "The template has another boot image than a master";
    let fault = plane.fault(Severity::Info, plane.set, summary);
    Ok(Some(
        fault.differences([difference]).consequence(consequence),
    ))
}
