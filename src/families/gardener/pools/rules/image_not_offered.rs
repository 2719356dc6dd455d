//! A pool runs an image that only the source's Worker still knows where to find.

use super::subjects::{PROFILES, has_pools};
use crate::families::gardener::kinds::SHOOTS;
use crate::families::gardener::pools::controller::restore::Restore;
use crate::families::gardener::pools::kinds::{mapped_image, offered};
use crate::families::gardener::pools::pool::Pool;
use crate::families::{Cause, Explanation, Faults, Rule, RuleInfo, RunBy};
use crate::model::{Fault, Known, View, known};
use serde_json::Value;

pub const RULE: Rule<Restore> = Rule {
    info: RuleInfo {
        id: "cpm/image-not-offered",
        run_by: RunBy::Preflight,
        subjects: SHOOTS,
        evidence: PROFILES,
        sides: ["in the CloudProfile", "in the Shoot"],
        strategies: &[],
        explanation: Explanation {
            title: "The CloudProfile no longer maps a pool's image",
            cause: "The image's version is not in the CloudProfile's \
                    providerConfig.machineImages. The source gets by on what its Worker's status \
                    remembers, and that status does not travel.",
            consequence: "The restore of the Worker fails, after the source has deleted the \
                          control plane.",
            remedy: "Put the version back in providerConfig.machineImages, or update the pool's \
                     image before the move, which rolls the pool.",
        },
    },
    subjects: |restore| {
        let shoot = restore.shoot;
        known::all([has_pools(shoot), known::not(shoot.is_restoring())]).map(usize::from)
    },
    causes: &[Cause {
        id: "not-mapped",
        test: not_mapped,
    }],
};

fn not_mapped(restore: &Restore) -> Known<Faults> {
    let profile = restore.shoot.cloud_profile()?;
    let images = profile.each(offered::MAPPED_IMAGES)?;
    if images.is_empty() {
        return Ok(Faults::none());
    }
    let pools = restore.pools.as_ref().map_err(Clone::clone)?;
    Ok(pools
        .iter()
        .map(|pool| fault(profile, &images, pool))
        .collect())
}

fn fault(profile: View, images: &[View], pool: &Pool) -> Known<Option<Fault>> {
    let name = pool.image_name().required_text()?;
    let version = pool.image_version().required_text()?;
    let maps_it = |image: &View| {
        known::all([
            image.is(mapped_image::NAME, name),
            image.includes(mapped_image::VERSIONS, version),
        ])
    };
    if known::any(images.iter().map(maps_it))? {
        return Ok(None);
    }
    let summary = format!(
        "Pool {} runs {name} {version}, which the CloudProfile's providerConfig does not map",
        pool.name
    );
    let fault = Fault::error(pool.shoot.object, summary).related([profile.holder()]);
    Ok(Some(
        fault.expecting_at(pool.image_version().path(), Value::Null),
    ))
}
