//! `mapi/unpaired-master`: a master does not have exactly its three manifests.

use crate::families::mapi::controller::installer::{Flaw, Manifests, Unpaired};
use crate::families::mapi::kinds::{BESIDE_MASTER_MANIFESTS, MASTER_MANIFESTS};
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known};

pub const RULE: Rule<Manifests> = Rule {
    info: RuleInfo {
        id: "mapi/unpaired-master",
        run_by: RunBy::Audit,
        subjects: MASTER_MANIFESTS,
        evidence: BESIDE_MASTER_MANIFESTS,
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A master lacks one of its three manifests, or has one twice",
            cause: "Each master needs three objects of one name: a Machine under `openshift/`, and \
                    under `cluster-api/machines/` a Machine and an infra machine, such as an \
                    AWSMachine. One was added, removed, renamed or copied alone.",
            consequence: "`create cluster` fails, after the network is built.",
            remedy: "Add or remove the master in both `openshift/` and `cluster-api/machines/`.",
        },
    },
    subjects: |manifests| manifests.name_count(),
    causes: &[
        Cause {
            id: "defined-twice",
            test: |manifests| flawed(manifests, &[Flaw::DefinedTwice]),
        },
        Cause {
            id: "no-mapi-machine",
            test: |manifests| flawed(manifests, &[Flaw::NoMapiMachine]),
        },
        Cause {
            id: "no-capi-side",
            test: |manifests| flawed(manifests, &[Flaw::NoCapiSide]),
        },
        Cause {
            id: "half-capi-side",
            test: |manifests| flawed(manifests, &[Flaw::NoCapiMachine, Flaw::NoInfraMachine]),
        },
        Cause {
            id: "wrong-reference",
            test: |manifests| flawed(manifests, &[Flaw::WrongReference, Flaw::WrongPlatform]),
        },
    ],
};

fn flawed(manifests: &Manifests, flaws: &[Flaw]) -> Known<Faults> {
    let unpaired = manifests
        .unpaired
        .iter()
        .filter(|own| flaws.contains(&own.flaw));
    let faults: Faults = unpaired.map(|own| fault(manifests, own)).collect();
    Ok(faults.lacking(manifests.unseen()))
}

fn fault(manifests: &Manifests, unpaired: &Unpaired) -> Fault {
    let name = unpaired.object.name();
    let error = |summary| Fault::error(unpaired.object, summary);
    let fault = match unpaired.flaw {
        Flaw::DefinedTwice => error("Two files define the same object of this master")
            .remedy("Move the copy out of the directory, or end its name in `.bak`."),
        Flaw::NoMapiMachine => error("The master has no Machine API manifest")
            .consequence("The installer builds an instance that no Machine manages."),
        Flaw::NoCapiSide => error("The master has no Cluster API manifests")
            .consequence("The installer does not build this master."),
        Flaw::NoCapiMachine => error("The master has an infra machine, but no Cluster API Machine"),
        Flaw::NoInfraMachine => error("The master has a Cluster API Machine, but no infra machine"),
        Flaw::WrongReference => {
            error("The master's Cluster API Machine refers to another's infra machine")
                .remedy("Set its `spec.infrastructureRef.name` to the master's own name.")
        }
        Flaw::WrongPlatform => {
            error("The master's provider spec is not of its infra machine's platform")
                .remedy("Correct the provider spec's `kind`, or create the manifests again.")
        }
    };
    let namesakes = manifests.capi_side().filter(|other| other.name() == name);
    fault.related(namesakes.chain(manifests.duplicates_of(name)))
}
