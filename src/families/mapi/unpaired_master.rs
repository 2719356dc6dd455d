use super::analysis::{Manifests, Unpaired};
use crate::families::legacy::model::{Finding, Kind, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, PLAIN_SIDES, Rule};
use crate::families::mapi::Check;

pub const RULE: Rule<Check> = Rule {
    id: "mapi/unpaired-master",
    subjects: super::MANIFESTS,
    evidence: super::BESIDE_MANIFESTS,
    sides: PLAIN_SIDES,
    strategies: &[],
    check: Check::Manifests(check),
    explanation: Explanation {
        title: "A master lacks one of its three manifests, or has one twice",
        cause: "Each master needs a Machine API Machine, a Cluster API Machine and an infra machine of one name. One was \
                added, removed, renamed or copied alone.",
        consequence: "`create cluster` fails, after the network is built.",
        remedy: "Add or remove the master on both sides. Keep backup copies outside the directory, or end their names in `.bak`.",
    },
};

fn check(manifests: &Manifests, outcome: &mut Outcome) -> Decided {
    manifests.require_both_sides(manifests.pairs.len() + manifests.unpaired.len(), outcome)?;
    let is_hidden = |kind: &Kind| {
        manifests
            .cluster
            .is_readable(
                *kind,
                manifests
                    .cluster
                    .scope
                    .as_deref()
                    .map_or(crate::model::Scope::Everywhere, crate::model::Scope::In),
            )
            .is_err()
    };
    let damaged = super::MANIFESTS
        .iter()
        .chain(&[crate::families::legacy::kinds::CAPI_MACHINE])
        .any(is_hidden);
    for (object, why) in &manifests.unpaired {
        let (summary, consequence) = match why {
            Unpaired::DefinedTwice => ("Two files define the same object of this master", ""),
            Unpaired::WrongReference => (
                "The Cluster API Machine does not refer to an infra machine of its name and platform",
                "",
            ),
            _ if damaged => {
                outcome.skip("a manifest could not be read, so it cannot be called missing");
                continue;
            }
            Unpaired::HalfCapiSide => (
                "The master lacks its Cluster API Machine or its infra machine",
                "",
            ),
            Unpaired::NoCapiSide => (
                "The master has no Cluster API manifests",
                "The installer does not build this master.",
            ),
            Unpaired::NoMapiMachine => (
                "The master has no Machine API manifest",
                "The installer builds an instance that no Machine manages.",
            ),
        };
        let copies = manifests
            .cluster
            .install
            .iter()
            .flat_map(|install| &install.duplicates);
        let namesakes = manifests
            .capi_side()
            .chain(copies)
            .filter(|other| other.name == object.name);
        outcome.report(
            Finding::new(Severity::Error, object, summary)
                .consequence(consequence)
                .related(namesakes),
        );
    }
    Ok(())
}
