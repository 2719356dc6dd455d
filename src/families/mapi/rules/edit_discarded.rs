//! `mapi/edit-discarded`: the installer will use its own copy of a manifest that was edited.

use crate::compare::diff;
use crate::families::mapi::controller::installer::{Manifests, STATE_FILE, WHOLE_DIRECTORY};
use crate::families::mapi::kinds::{BESIDE_MASTER_MANIFESTS, MASTER_MANIFESTS, manifest};
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Difference, Fault, InstallDirectory, Known, Missing, View};

pub const RULE: Rule<Manifests> = Rule {
    info: RuleInfo {
        id: "mapi/edit-discarded",
        run_by: RunBy::Audit,
        subjects: MASTER_MANIFESTS,
        evidence: BESIDE_MASTER_MANIFESTS,
        sides: ["as generated", "now"],
        strategies: &[],
        explanation: Explanation {
            title: "The installer will not read an edited manifest back",
            cause: "It reads the master Machines and the ControlPlaneMachineSet back only if the \
                    file of the masters' user-data Secret is there. And it generates every \
                    manifest anew if `install-config.yaml` is back in the directory and differs \
                    from the saved one.",
            consequence: "The installer uses its own copy, and the edit is lost without a word.",
            remedy: "Restore `openshift/99_openshift-cluster-api_master-user-data-secret.yaml`, or \
                     move `install-config.yaml` away.",
        },
    },
    subjects: count,
    causes: &[
        Cause {
            id: "user-data-missing",
            test: user_data_missing,
        },
        Cause {
            id: "install-config-back",
            test: install_config_back,
        },
    ],
};

fn count(manifests: &Manifests) -> Known<usize> {
    if manifests.cluster.install.is_none() {
        return Ok(0);
    }
    Ok(mapi_side(manifests)?.len() + manifests.capi_side().count() + manifests.undecided.len())
}

fn mapi_side<'w>(manifests: &Manifests<'w>) -> Known<Vec<View<'w>>> {
    let masters = manifests.masters.iter().copied();
    Ok(masters.chain(manifests.set.clone()?).collect())
}

fn user_data_missing(manifests: &Manifests) -> Known<Faults> {
    let install = manifests.cluster.install.as_ref();
    let Some(install) = install.filter(|install| !install.has_user_data_secret) else {
        return Ok(Faults::none());
    };
    if !install.has_all_of_openshift {
        return Err(WHOLE_DIRECTORY.missing());
    }
    let faults = edited(install, mapi_side(manifests)?, |object| {
        let summary =
            "The manifest was edited, but the file of the masters' user-data Secret is missing";
        Fault::error(object, summary)
            .remedy("Restore `openshift/99_openshift-cluster-api_master-user-data-secret.yaml`.")
    });
    Ok(faults.lacking(manifests.undecided.iter().cloned()))
}

fn install_config_back(manifests: &Manifests) -> Known<Faults> {
    let install = manifests.cluster.install.as_ref();
    let install = install
        .filter(|install| install.is_whole)
        .ok_or_else(|| WHOLE_DIRECTORY.missing())?;
    if !install.has_install_config {
        return Ok(Faults::none());
    }
    let objects = mapi_side(manifests)?
        .into_iter()
        .chain(manifests.capi_side());
    let faults = edited(install, objects, |object| {
        let summary = "The manifest was edited, but install-config.yaml is back in the directory";
        Fault::warning(object, summary)
            .consequence(
                "Unless that file matches the saved one exactly, the installer generates every \
                 manifest anew, and the edit is lost.",
            )
            .remedy("Move `install-config.yaml` away, or rename it to `install-config.yaml.bak`.")
    });
    Ok(faults.lacking(manifests.undecided.iter().cloned()))
}

fn edited<'w>(
    install: &InstallDirectory,
    objects: impl IntoIterator<Item = View<'w>>,
    fault: impl Fn(View) -> Fault,
) -> Faults {
    let judge = |object| {
        if !install.has_state() {
            return Err(STATE_FILE.missing());
        }
        let Some(saved) = install.saved_copy(object) else {
            return Ok(None);
        };
        Ok(edits(saved, object)?.map(|edits| fault(object).differences(edits)))
    };
    objects.into_iter().map(judge).collect()
}

/// None if the two are the same. An edit to a field that is not kept has no differences to show.
fn edits(saved: View, object: View) -> Known<Option<Vec<Difference>>> {
    let (old, new) = (
        saved.require(manifest::ALL)?,
        object.require(manifest::ALL)?,
    );
    let mut edits = diff::exact(&old.value, &new.value);
    edits.retain(|edit| old.at(&edit.path).is_ok() && new.at(&edit.path).is_ok());
    if !edits.is_empty() {
        return Ok(Some(edits));
    }
    for (_, missing) in old.unknown.into_iter().chain(new.unknown) {
        if !matches!(missing, Missing::Withheld(_)) {
            return Err(missing);
        }
    }
    Ok((saved.spelling() != object.spelling()).then_some(edits))
}
