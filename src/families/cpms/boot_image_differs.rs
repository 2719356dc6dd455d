use super::analysis::ControlPlane;
use crate::families::cpms::Check;
use crate::families::legacy::compare::diff;
use crate::families::legacy::model::{Difference, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use crate::families::legacy_openshift::TEMPLATE_SPEC;

pub const RULE: Rule<Check> = Rule {
    id: "cpms/boot-image-differs",
    subjects: super::SUBJECTS,
    evidence: super::EVIDENCE,
    sides: ["Machine", "template"],
    strategies: &[],
    check: Check::ControlPlane(check),
    explanation: Explanation {
        title: "The template boots another image than the masters did",
        cause: "From OpenShift 4.21 the operator ignores the boot image on AWS, Azure and GCP, and the machine config \
                operator updates the template's image on purpose.",
        consequence: "Nothing is replaced, but the next master boots from the template's image.",
        remedy: "Nothing to do, unless the template's image is a mistake.",
    },
};

fn check(plane: &ControlPlane, outcome: &mut Outcome) -> Decided {
    let masters = plane.judged()?;
    let template = plane.usable_template()?;
    let Some(image) = template
        .platform
        .boot_image()
        .filter(|_| plane.ignores_boot_image())
    else {
        return Ok(());
    };
    let places = image.paths(&template.decoded.value);
    let mut differences: Vec<Difference> = Vec::new();
    for (master, decoded) in masters
        .iter()
        .filter_map(|master| Some((master, master.decoded.as_ref()?)))
    {
        for place in places
            .iter()
            .filter(|place| place.get(&decoded.value).is_some())
        {
            if master.cannot_be_compared(template, place) {
                outcome.skip_masked([place]);
                continue;
            }
            let [expected, actual] = [&decoded.value, &template.decoded.value]
                .map(|spec| template.platform.encode_at(place, place.read(spec)));
            if expected != actual && differences.iter().all(|known| known.path != *place) {
                differences.push(Difference {
                    path: place.clone(),
                    expected,
                    actual,
                });
            }
        }
    }
    if !differences.is_empty() {
        let caveat = if plane.release.is_none() {
            " The release is unknown: 4.20 and earlier would replace the masters."
        } else {
            ""
        };
        let finding = plane.finding(
            Severity::Info,
            &plane.set,
            "The template's boot image differs from a master's",
        );
        outcome.report(
            finding
                .differences(diff::below(TEMPLATE_SPEC, differences))
                .consequence(format!("{}{caveat}", RULE.explanation.consequence)),
        );
    }
    Ok(())
}
