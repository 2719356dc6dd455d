//! An image as a pool spells it: what CAPZ sends for it, and whether it comes back equal.

use super::presence::is_set;
use super::purchase_plan::PurchasePlan;
use super::reference::Reference;
use super::release::Controller;
use crate::families::capz::kinds::{form, image};
use crate::model::{Field, Known, Part, Path, View, known};

/// The ways to spell an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Id,
    Marketplace,
    ComputeGallery,
    SharedGallery,
}

impl Form {
    const ALL: [Form; 4] = [
        Form::Id,
        Form::Marketplace,
        Form::ComputeGallery,
        Form::SharedGallery,
    ];

    fn field(self) -> Field<Part> {
        match self {
            Form::Id => Field::new(image::ID.pattern()),
            Form::Marketplace => image::MARKETPLACE,
            Form::ComputeGallery => image::COMPUTE_GALLERY,
            Form::SharedGallery => image::SHARED_GALLERY,
        }
    }

    pub fn key(self) -> &'static str {
        self.field().pattern()
    }
}

/// What stands at `spec.template.image` or `status.image`.
#[derive(Clone, Copy)]
pub enum Spec<'w> {
    /// CAPZ picks an image for the Kubernetes version.
    Absent,
    /// The webhook refuses it, for this reason.
    Invalid(&'static str),
    Given(Image<'w>),
}

impl<'w> Spec<'w> {
    pub fn at(pool: View<'w>, field: Field<Part>) -> Known<Spec<'w>> {
        let Some(view) = pool.get(field)? else {
            return Ok(Spec::Absent);
        };
        let mut forms = Vec::new();
        for form in Form::ALL {
            if is_set(view, form.field())? {
                forms.push(form);
            }
        }
        let [form] = forms[..] else {
            // A mask beside another form may stand for nothing.
            for form in &forms {
                view.has(form.field())?;
            }
            return Ok(Spec::Invalid(
                "must have exactly one of id, marketplace, computeGallery and sharedGallery",
            ));
        };
        let image = Image { form, view };
        if form == Form::ComputeGallery {
            let gallery = image.fields()?;
            if is_set(gallery, form::SUBSCRIPTION)? != is_set(gallery, form::GROUP)? {
                return Ok(Spec::Invalid(
                    "must have both subscriptionID and resourceGroup in computeGallery, or neither",
                ));
            }
        }
        Ok(Spec::Given(image))
    }

    pub fn given(self) -> Option<Image<'w>> {
        match self {
            Spec::Given(image) => Some(image),
            Spec::Absent | Spec::Invalid(_) => None,
        }
    }
}

/// An image with one form.
#[derive(Clone, Copy)]
pub struct Image<'w> {
    pub form: Form,
    /// The map that holds the form.
    pub view: View<'w>,
}

impl<'w> Image<'w> {
    pub fn fields(self) -> Known<View<'w>> {
        self.view.require(self.form.field())
    }

    pub fn path(self) -> Path {
        self.view.path_of(self.form.field())
    }

    /// Where the form has its plan, or would have it.
    pub fn plan_path(self) -> Path {
        if self.form == Form::ComputeGallery {
            return self.path().join(form::PLAN.pattern());
        }
        self.path()
    }

    pub fn is_gallery(self) -> bool {
        matches!(self.form, Form::ComputeGallery | Form::SharedGallery)
    }

    pub fn is_in_private_gallery(self) -> Known<bool> {
        Ok(self.is_gallery() && is_set(self.fields()?, form::SUBSCRIPTION)?)
    }

    pub fn is_third_party(self) -> Known<bool> {
        Ok(self.form == Form::Marketplace && self.fields()?.is_true(form::THIRD_PARTY)?)
    }

    pub fn declared_plan(self) -> Known<Option<PurchasePlan<'w>>> {
        let is_declared = match self.form {
            Form::Id => return Ok(None),
            Form::ComputeGallery => return Ok(self.fields()?.get(form::PLAN)?.map(PurchasePlan)),
            Form::Marketplace => self.is_third_party()?,
            Form::SharedGallery => {
                let gallery = self.fields()?;
                known::all(PurchasePlan::FIELDS.map(|field| is_set(gallery, field)))?
            }
        };
        Ok(is_declared.then_some(PurchasePlan(self.fields()?)))
    }

    /// Whether the image has a plan that only newer controllers send.
    pub fn has_compute_gallery_plan(self) -> Known<bool> {
        Ok(self.form == Form::ComputeGallery && self.declared_plan()?.is_some())
    }

    /// The reference that CAPZ sends.
    pub fn request(self) -> Known<Reference> {
        let [publisher, offer, sku] = PurchasePlan::FIELDS;
        Ok(match self.form {
            Form::Id => Reference::id(self.view, image::ID),
            Form::Marketplace => {
                Reference::marketplace(self.fields()?, [publisher, offer, sku, form::VERSION])
            }
            Form::ComputeGallery if !self.is_in_private_gallery()? => {
                Reference::community(self.fields()?)
            }
            Form::ComputeGallery | Form::SharedGallery => Reference::private(self.fields()?),
        })
    }

    /// Whether even a VM that Azure built exactly as asked reads back as another image.
    pub fn never_compares_equal(self, controller: &Controller) -> Known<bool> {
        match self.form {
            Form::Marketplace => Ok(false),
            Form::Id => controller.has_old_converter(),
            Form::ComputeGallery => known::any([
                self.has_compute_gallery_plan(),
                controller.has_old_converter(),
            ]),
            Form::SharedGallery => Ok(true),
        }
    }
}
