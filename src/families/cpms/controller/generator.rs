//! The generator, which rebuilds a set that is Inactive or missing from the masters.

use super::desired::Desired;
use super::master::oldest_first;
use super::observed::Observed;
use super::template::Template;
use crate::families::common::machine_api::CLUSTER_LABEL;
use crate::families::common::provider_spec::{Facts, Platform};
use crate::model::{Known, known};

/// The set that it writes. None on a platform that it does not know, or for a single master.
pub fn generate<'w>(observed: &Observed<'w>) -> Known<Option<Desired<'w>>> {
    let specs = observed.masters.iter().map(|master| master.spec());
    let is_generic = known::any(specs.map(|spec| Ok(spec?.platform == Platform::Generic)));
    if is_generic? {
        return Ok(None);
    }
    observed.complete.clone()?;
    let masters = oldest_first(observed.masters.iter().collect(), |master| master.age())?;
    let [_, .., newest] = masters[..] else {
        return Ok(None);
    };
    let facts = Facts::of(observed.cluster, newest.view.label(CLUSTER_LABEL));
    let mut template = Template::without_list(observed.cluster, newest.spec()?.clone(), facts);
    let held = masters
        .iter()
        .map(|master| template.domains.extract(master.spec()?));
    template.list = held
        .collect::<Known<_>>()
        .map(|held| template.domains.list_of(held).unwrap_or_default());
    Ok(Some(Desired {
        replicas: Ok(3),
        is_active: Ok(false),
        rolls: Ok(true),
        template: Ok(Ok(template)),
    }))
}
