//! Where a scale set differs from its pool in what CAPZ calls the model. It compares exactly.

use super::image::Form;
use super::pool::Pool;
use super::scale_set::Resource;
use crate::families::capz::kinds::{owner, pool, resource};
use crate::model::{Known, Text, known};

const OWN_TAGS: [&str; 2] = [
    "sigs.k8s.io_cluster-api-provider-azure_",
    "kubernetes.io_cluster_",
];

/// A tag of a scale set.
pub struct Tag<'w> {
    pub key: &'w str,
    pub value: Known<Option<&'w str>>,
}

impl<'w> Pool<'w> {
    /// A default image that the status does not name is not compared.
    pub fn image_differs(&self, model: Resource) -> Known<bool> {
        match self.request()? {
            Some(request) => Ok(!request.is_exactly(&model.reference())?),
            None => Ok(false),
        }
    }

    /// The same, or `thirdPartyImage` does not fit whether the resource has a plan.
    pub fn reads_back_another_image(&self, resource: Resource) -> Known<bool> {
        known::any([self.image_differs(resource), self.flag_differs(resource)])
    }

    fn flag_differs(&self, resource: Resource) -> Known<bool> {
        match self.image()? {
            Some(image) if image.form == Form::Marketplace => {
                Ok(image.is_third_party()? != resource.has_plan()?)
            }
            _ => Ok(false),
        }
    }

    pub fn size_differs(&self, model: Resource<'w>) -> Known<bool> {
        Ok(self.size_of(model)? != self.view.require(pool::SIZE)?)
    }

    pub fn zones(&self) -> Known<Vec<&'w str>> {
        self.require_owner()?.each(owner::ZONE)
    }

    /// Whether the spec has a tag that the scale set lacks, or has with another value.
    pub fn has_new_tags(&self, model: Resource<'w>) -> Known<bool> {
        let held = model.0.entries::<Text>(resource::TAGS)?;
        let declared = self.view.entries::<Text>(pool::TAG_MAP)?.into_iter();
        known::any(declared.map(
            |(key, value)| match held.iter().find(|(own, _)| *own == key) {
                Some((_, theirs)) => Ok(theirs.clone()? != value?),
                None => Ok(true),
            },
        ))
    }

    /// The tags that this controller takes for a change of the model.
    pub fn foreign_tags(&self, model: Resource<'w>) -> Known<Vec<Tag<'w>>> {
        let compares_tags = self.controller.compares_tags();
        if compares_tags == Ok(false) {
            return Ok(Vec::new());
        }
        let declared = self.view.entries::<Text>(pool::TAG_MAP)?;
        let mut foreign = Vec::new();
        for (key, value) in model.0.entries::<Text>(resource::TAGS)? {
            let is_own = key == "Name" || OWN_TAGS.iter().any(|own| key.starts_with(own));
            if !is_own && !declared.iter().any(|(own, _)| *own == key) {
                compares_tags.clone()?;
                foreign.push(Tag { key, value });
            }
        }
        Ok(foreign)
    }
}
