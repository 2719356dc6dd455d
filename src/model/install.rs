//! An installer's directory, as rules see it.

use super::kind::Kind;
use super::object::Obj;
use super::view::View;
use std::collections::BTreeSet;

/// What an installer's directory holds besides the cluster's objects.
#[derive(Clone, Debug, Default)]
pub struct InstallDirectory {
    /// The copies in the installer's state file, if there is one.
    pub state: Option<Vec<Obj>>,
    /// Objects that a second file defines again.
    pub duplicates: Vec<Obj>,
    /// The objects in `cluster-api/machines/`, by kind and name.
    pub builds_from: BTreeSet<(Kind, String)>,
    pub has_user_data_secret: bool,
    pub has_install_config: bool,
    /// The directory itself was given, and not only some of its folders or files.
    pub is_whole: bool,
    /// No file of `openshift/` was left out.
    pub has_all_of_openshift: bool,
    /// No file of `cluster-api/machines/` was left out.
    pub has_all_capi_machines: bool,
}

impl InstallDirectory {
    pub fn has_state(&self) -> bool {
        self.state.is_some()
    }

    /// The object as the installer last saved it, if the state file has it.
    pub fn saved_copy(&self, object: View) -> Option<View<'_>> {
        let mut copies = self.state.iter().flatten().map(View::of);
        copies.find(|copy| copy.kind() == object.kind() && copy.name() == object.name())
    }

    /// The second definitions of the objects of this name.
    pub fn duplicates_of(&self, name: &str) -> impl Iterator<Item = View<'_>> {
        let all = self.duplicates.iter().map(View::of);
        all.filter(move |copy| copy.name() == name)
    }

    /// Whether the object is among those that the installer builds instances from.
    pub fn builds_from(&self, object: View) -> bool {
        self.builds_from
            .contains(&(object.kind(), object.name().to_owned()))
    }
}
