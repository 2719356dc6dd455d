//! Holds a move against the table of known defects.

use crate::families::gardener::kinds::{SEED, SHOOT_STATE, SHOOTS};
use crate::families::gardener::preflight::defects::{DEFECTS, Defect, Exposure};
use crate::families::gardener::preflight::migration::Migration;
use crate::families::{Cause, Explanation, Faults, PLAIN_SIDES, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, Severity};

pub const RULE: Rule<Migration> = Rule {
    info: RuleInfo {
        id: "cpm/known-defect",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: &[SEED, SHOOT_STATE],
        sides: PLAIN_SIDES,
        strategies: &[],
        explanation: Explanation {
            title: "A seed runs a release with a defect that breaks this move",
            cause: "Some gardenlet releases fail to migrate or restore certain shoots. The \
                    finding names the defect, its upstream report and the first release without \
                    it.",
            consequence: "The move stops half way, or leaves the shoot unable to reconcile or \
                          wake up.",
            remedy: "Upgrade to a release without the defect, or take the way round it that the \
                     finding names.",
        },
    },
    subjects: Migration::always,
    causes: &[Cause {
        id: "defective-release",
        test: defective_release,
    }],
};

fn defective_release(migration: &Migration) -> Known<Faults> {
    Ok(DEFECTS
        .iter()
        .map(|defect| strikes(migration, defect))
        .collect())
}

fn strikes(migration: &Migration, defect: &Defect) -> Known<Option<Fault>> {
    let exposure = (defect.exposure)(migration);
    if matches!(exposure, Ok(Exposure::Safe)) {
        return Ok(None);
    }
    let version = (defect.component.version)(migration)?;
    let Some(releases) = defect.releases_with(version) else {
        return Ok(None);
    };
    let fixed = releases.fixed.map_or_else(
        || "no later release mends it".to_owned(),
        |fixed| format!("fixed in {fixed}"),
    );
    let summary = format!(
        "{} {version} {} ({}; {fixed})",
        defect.component.name, defect.what, defect.report
    );
    let seed = (defect.component.seed)(migration);
    let fault = match exposure? {
        Exposure::Safe => return Ok(None),
        Exposure::Exposed(severity) => migration
            .fault(severity, seed, summary)?
            .remedy(defect.remedy),
        Exposure::Unchecked => {
            let summary = format!(
                "{summary}. Only the ShootState shows whether this shoot is affected, and \
                 it is not in the input"
            );
            migration.fault(Severity::Info, seed, summary)?.remedy(
                "To have it checked, give --garden as an administrator's context or a fresh \
                 `kubectl drift collect` dump, or add to it the output of: \
                 kubectl get shootstates.core.gardener.cloud -A -o yaml",
            )
        }
    };
    Ok(Some(fault.consequence(defect.consequence)))
}
