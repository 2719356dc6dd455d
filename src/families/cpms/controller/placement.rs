//! Which index each master has, and which failure domain each index gets.

use super::balance;
use super::domain::Domain;
use super::flaw::Defect;
use super::master::{Master, oldest_first};
use super::observed::Observed;
use super::template::Template;
use crate::families::common::masters::name_index;
use crate::families::common::provider_spec::Platform;
use crate::model::{Known, Missing, known};
use std::collections::{BTreeMap, BTreeSet};

/// The failure domain of each index. Without a list it is empty.
pub type Placement = BTreeMap<i32, Domain>;

/// One master that is unknown or left out can shift the domain of every index.
pub fn place(
    template: &Template,
    observed: &Observed,
    replicas: &Known<usize>,
) -> Known<Placement> {
    if !template.has_list()? {
        return Ok(Placement::new());
    }
    observed.has_masters()?;
    observed.complete.clone()?;
    let mut list = template.completed_list()?;
    template.domains.sort(&mut list);

    let mut by_index: BTreeMap<i32, Vec<&Master>> = BTreeMap::new();
    for master in &observed.masters {
        if let Some(index) = name_index(master.name())
            && !matches!(spec_defect(template, master), Ok(Some(_)))
        {
            by_index.entry(index).or_default().push(master);
        }
    }
    let (mut have, mut leaving) = (Placement::new(), BTreeSet::new());
    for (index, masters) in by_index {
        if masters.iter().all(|master| master.is_leaving()) {
            leaving.insert(index);
        }
        if let Some(newest) = oldest_first(masters, |master| master.age())?.pop() {
            have.insert(index, template.domains.extract(newest.spec()?)?);
        }
    }
    Ok(balance::assign(&list, &have, &leaving, replicas.clone()?))
}

/// Why the operator cannot read the master's provider spec.
pub fn spec_defect(template: &Template, master: &Master) -> Known<Option<Defect>> {
    let spec = match master.read.as_ref().map_err(Missing::clone)? {
        Ok(spec) => spec,
        Err(error) => return Ok(Some(Defect::Spec(error.clone()))),
    };
    if spec.platform != template.spec.platform {
        return Ok(Some(Defect::OtherPlatform {
            own: spec.platform.name(),
            template: template.spec.platform.name(),
        }));
    }
    let is_vsphere = Ok(spec.platform == Platform::Vsphere);
    if known::all([is_vsphere, template.has_list(), spec.is_empty("workspace")])? {
        return Ok(Some(Defect::NoWorkspace));
    }
    spec.surely_decodes()?;
    Ok(None)
}

/// The indexes that the master may have: the number that ends its name, or else each one whose
/// domain is its own.
pub fn indexes_of(
    template: &Template,
    placement: &Known<Placement>,
    master: &Master,
) -> Known<Vec<i32>> {
    if let Some(index) = name_index(master.name()) {
        return Ok(vec![index]);
    }
    let placement = placement.as_ref().map_err(Missing::clone)?;
    if placement.is_empty() {
        return Ok(Vec::new());
    }
    let own = template.completed(&template.domains.extract(master.spec()?)?)?;
    let alike = placement.iter().filter(|(_, domain)| **domain == own);
    Ok(alike.map(|(index, _)| *index).collect())
}
