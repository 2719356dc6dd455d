//! One master against the Machine that the operator would create in its place.

use super::domain::Domain;
use super::flaw::{Defect, TEMPLATE_INVALID, UNUSABLE_MACHINE};
use super::master::Master;
use super::placement::{Placement, indexes_of, spec_defect};
use super::template::Template;
use crate::compare::version::Version;
use crate::families::common::machine_api::release;
use crate::families::common::provider_spec::{Comparison, Spec, webhook};
use crate::model::{Cluster, Known, Missing, Path, known};

const BOOT_IMAGE_IGNORED_FROM: Version = Version(4, 21, 0);

/// A master, with what the operator makes of it.
#[derive(Clone)]
pub struct Replica<'w> {
    master: Master<'w>,
    pub defect: Known<Option<Defect>>,
    pub index: Known<i32>,
    target: Known<Option<Domain>>,
    expected: Known<Spec>,
    comparison: Known<Comparison>,
}

impl<'w> std::ops::Deref for Replica<'w> {
    type Target = Master<'w>;

    fn deref(&self) -> &Master<'w> {
        &self.master
    }
}

impl<'w> Replica<'w> {
    pub fn assess(
        cluster: &Cluster,
        template: &Template,
        placement: &Known<Placement>,
        master: Master<'w>,
    ) -> Replica<'w> {
        let indexes = indexes_of(template, placement, &master);
        let defect = first_defect(spec_defect(template, &master), &indexes);
        let target = placement.as_ref().map_err(Missing::clone).and_then(|all| {
            let first = indexes.clone()?.first().copied();
            Ok(first.and_then(|index| all.get(&index)).cloned())
        });
        let expected = template
            .build(target.as_ref().map(Option::as_ref).map_err(Missing::clone))
            .map_err(|_| Missing::Halted(TEMPLATE_INVALID));
        let comparison = match &expected {
            Ok(expected) => compare(cluster, expected, &master),
            Err(missing) => Err(missing.clone()),
        };
        let index = indexes.and_then(|indexes| match indexes[..] {
            [only] => Ok(only),
            _ => Err(Missing::Halted(UNUSABLE_MACHINE)),
        });
        Replica {
            master,
            defect,
            index,
            target,
            expected,
            comparison,
        }
    }

    pub fn halts_the_operator(&self) -> bool {
        matches!(&self.defect, Ok(Some(defect)) if *defect != Defect::AmbiguousIndex)
    }

    /// The domain of its index, if there is a list.
    pub fn target(&self) -> Known<Option<&Domain>> {
        let target = self.target.as_ref().map_err(Missing::clone)?;
        Ok(target.as_ref())
    }

    /// The provider spec of the Machine that would replace it.
    pub fn expected(&self) -> Known<&Spec> {
        self.expected.as_ref().map_err(Missing::clone)
    }

    pub fn comparison(&self) -> Known<&Comparison> {
        self.comparison.as_ref().map_err(Missing::clone)
    }

    /// Whether it needs an update.
    pub fn is_outdated(&self) -> Known<bool> {
        self.comparison()?.differs()
    }

    pub fn is_up_to_date(&self) -> Known<bool> {
        Ok(!self.is_outdated()?)
    }

    /// It is up to date, and is not being deleted.
    pub fn stays(&self) -> Known<bool> {
        known::all([Ok(!self.is_leaving()), self.is_up_to_date()])
    }

    /// It stays, and has no error. One that is still coming up is taken to become ready.
    pub fn is_good(&self) -> Known<bool> {
        known::all([self.stays(), self.error().map(|error| error.is_none())])
    }

    /// Whether the other is another master of the same index.
    pub fn is_twin_of(&self, other: &Replica) -> Known<bool> {
        if self.view.is_same_object(other.view) {
            return Ok(false);
        }
        Ok(self.index.clone()? == other.index.clone()?)
    }

    pub fn is_older_than(&self, other: &Replica) -> Known<bool> {
        Ok(self.age()? < other.age()?)
    }
}

fn first_defect(
    of_spec: Known<Option<Defect>>,
    indexes: &Known<Vec<i32>>,
) -> Known<Option<Defect>> {
    if matches!(of_spec, Ok(Some(_))) {
        return of_spec;
    }
    match indexes.clone()?.len() {
        0 => Ok(Some(Defect::NoIndex)),
        1 => of_spec,
        _ => Ok(Some(Defect::AmbiguousIndex)),
    }
}

/// A release that the input does not name is taken for the newest.
pub fn ignores_boot_image(cluster: &Cluster) -> Known<bool> {
    Ok(release(cluster)?.is_none_or(|release| release >= BOOT_IMAGE_IGNORED_FROM))
}

fn compare(cluster: &Cluster, expected: &Spec, master: &Master) -> Known<Comparison> {
    let actual = master.spec()?;
    let without_image = || {
        let ignored = [master.excused.clone(), expected.boot_image()].concat();
        Comparison::of(expected, actual, &ignored)
    };
    let with_image = || {
        let mut expected = expected.clone();
        webhook::fill_boot_image(&mut expected);
        Comparison::of(&expected, actual, &master.excused)
    };
    let no_release = match ignores_boot_image(cluster) {
        Ok(true) => return Ok(without_image()),
        Ok(false) => return Ok(with_image()),
        Err(missing) => missing,
    };
    // What differs under either release still counts.
    let mut comparison = without_image();
    if with_image().differs() != comparison.differs() {
        let in_doubt = |place: Path| (place, no_release.clone());
        let places = expected.boot_image().into_iter().map(in_doubt);
        comparison.uncompared.extend(places);
    }
    Ok(comparison)
}
