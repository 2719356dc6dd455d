//! The edits that reach no machine that exists, and those of which nothing can be said.

use super::edits::Touch;
use super::model_change::ModelChange;
use super::roll::Roll;
use super::transition::{ImageEdit, Transition};
use crate::families::capz::kinds::pool;
use crate::model::{Effect, Known, known};

const NETWORK: &str = "No update of a scale set carries its network, so not even new VMs get this";
const NEW_VMS: &str = "No machine is replaced for this. Only VMs that are made after CAPZ's next \
                       update of the scale set get it, and Azure may refuse that update";
const PINNED: &str = "No node is upgraded: the kubelet comes with the image, and the pool names \
                      its own in spec.template.image";
const RESPELT: &str = "The image is only spelt in another way, so no machine is replaced for it";
const IN_AZURE: &str = "The scale set already has this value, so no machine is replaced for it";

pub fn ignored(
    transition: &Transition,
    model: &ModelChange,
    roll: Option<&Roll>,
) -> Known<Vec<Effect>> {
    let (pool, edits) = (&transition.after, &transition.edits);
    let mut reasons = vec![(Touch::Network, NETWORK)];
    if !roll.is_some_and(|roll| roll.takes_all) {
        reasons.extend([(Touch::NewVms, NEW_VMS), (Touch::SecretOfNewVms, NEW_VMS)]);
        let image = transition.image.clone()?;
        if edits.has(Touch::Version) && pool.view.has(pool::IMAGE)? && image != ImageEdit::Changed {
            reasons.push((Touch::Version, PINNED));
        }
        let churns = known::all([Ok(roll.is_some_and(|roll| roll.is_full)), pool.is_lossy()]);
        if image == ImageEdit::Respelt && !churns? {
            reasons.push((Touch::Image, RESPELT));
        }
        for touch in [Touch::Size, Touch::Zones] {
            if !model.others.contains(&touch) {
                reasons.push((touch, IN_AZURE));
            }
        }
    }
    reasons.retain(|(touch, _)| edits.has(*touch));
    let effect = |(touch, why)| Effect::ignore(pool.view, why).because(edits.paths(&[touch]));
    Ok(reasons.into_iter().map(effect).collect())
}

pub fn unknown(transition: &Transition) -> Vec<Effect> {
    let (view, edits) = (transition.after.view, &transition.edits);
    let reasons = [
        (
            Touch::NeedsNewPool,
            "Azure is not expected to change the location, orchestration mode or OS of a scale \
             set: this needs a new pool",
        ),
        (
            Touch::Unmodelled,
            "What the controllers do for these fields is not modelled",
        ),
    ];
    let mut effects = Vec::new();
    for (touch, why) in reasons {
        if edits.has(touch) {
            effects.push(Effect::unknown(view, why).because(edits.paths(&[touch])));
        }
    }
    for (path, missing) in &edits.doubtful {
        let summary = "Whether these fields change cannot be told";
        effects.push(Effect::lacking(view, summary, missing.clone()).because([path.clone()]));
    }
    for change in &transition.changes {
        let own = change.current();
        if change.old().is_none() && own.kind().info().group == "cluster.x-k8s.io" {
            let summary = format!(
                "The state lacks {}, so what changes in it is not known",
                own.title()
            );
            effects.push(Effect::unknown(view, summary));
        }
    }
    effects
}
