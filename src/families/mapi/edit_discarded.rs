use super::analysis::Manifests;
use crate::families::legacy::compare::diff;
use crate::families::legacy::model::{Finding, Json, Obj, Severity};
use crate::families::legacy::{Decided, Explanation, Outcome, Rule};
use crate::families::mapi::Check;

pub const RULE: Rule<Check> = Rule {
    id: "mapi/edit-discarded",
    subjects: super::MANIFESTS,
    evidence: super::BESIDE_MANIFESTS,
    sides: ["as generated", "now"],
    strategies: &[],
    check: Check::Manifests(check),
    explanation: Explanation {
        title: "The installer will not read an edited manifest back",
        cause: "It reads the masters and the set back only if the master user-data Secret's file is there. And it generates \
                every manifest anew if `install-config.yaml` is back in the directory and differs from the saved one.",
        consequence: "The installer uses its own copies, and the edit is lost without a word.",
        remedy: "Restore `openshift/99_openshift-cluster-api_master-user-data-secret.yaml`, or move `install-config.yaml` away.",
    },
};

fn check(manifests: &Manifests, outcome: &mut Outcome) -> Decided {
    let Some(install) = &manifests.cluster.install else {
        return outcome.not_applicable();
    };
    let mapi: Vec<&Obj> = manifests
        .masters
        .iter()
        .copied()
        .chain(manifests.set)
        .collect();
    outcome.subjects = mapi.len() + manifests.capi_side().count();
    let lacks_secret = !install.has_user_data_secret && !mapi.is_empty();
    if (lacks_secret || install.has_install_config)
        && install.state.is_none()
        && outcome.subjects > 0
    {
        return Err(
            "edits show only against the installer's state file, and .openshift_install_state.json is not there".into(),
        );
    }
    for (object, is_mapi) in mapi
        .into_iter()
        .map(|object| (object, true))
        .chain(manifests.capi_side().map(|object| (object, false)))
    {
        let Some(saved) = install
            .state_copy(object)
            .filter(|saved| saved.at("") != object.at(""))
        else {
            continue;
        };
        let finding = if is_mapi && lacks_secret {
            Finding::new(
                Severity::Error,
                object,
                "The manifest was edited, but the master user-data Secret's file is missing",
            )
            .remedy("Restore openshift/99_openshift-cluster-api_master-user-data-secret.yaml.")
        } else if install.has_install_config {
            Finding::new(Severity::Warning, object, "The manifest was edited, but install-config.yaml is back in the directory")
                .consequence("Unless that file matches the saved one exactly, the installer generates every manifest anew, and the edit is lost.")
                .remedy("Move install-config.yaml away, or rename it to install-config.yaml.bak.")
        } else {
            continue;
        };
        outcome.report(finding.differences(diff::exact(saved.value(), object.value())));
    }
    Ok(())
}
