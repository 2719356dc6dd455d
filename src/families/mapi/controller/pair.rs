//! One master's three manifests, and where its two descriptions differ.

use crate::compare::mapping::{self, Document, Side};
use crate::families::common::machine_api::machine;
use crate::families::mapi::kinds::manifest;
use crate::families::mapi::mapping::{CAPI, CAPI_MACHINE_KEY, Context, Link, MAPI, Table};
use crate::model::{InstallDirectory, Known, Missing, Partial, Path, View};

/// The three objects of one name.
#[derive(Clone, Copy)]
pub struct Objects<'w> {
    pub master: View<'w>,
    pub capi_machine: View<'w>,
    pub infra_machine: View<'w>,
}

/// A master as each API describes it.
pub struct Pair<'w> {
    pub table: &'static Table,
    pub objects: Objects<'w>,
    pub mapi: Partial,
    pub capi: Partial,
    saved_mapi: Option<Partial>,
    saved_capi: Option<Partial>,
    pub differing: Vec<Link>,
    /// What keeps the other rows from being compared.
    pub uncompared: Vec<Missing>,
}

impl<'w> Pair<'w> {
    pub fn of(
        table: &'static Table,
        objects: Objects<'w>,
        install: Option<&InstallDirectory>,
        context: &Context,
    ) -> Known<Pair<'w>> {
        let saved = |object| install.and_then(|install| install.saved_copy(object));
        let saved_machine = saved(objects.capi_machine).unwrap_or(objects.capi_machine);
        let saved_capi =
            saved(objects.infra_machine).map(|infra| capi_document(infra, saved_machine));
        let mut pair = Pair {
            table,
            objects,
            mapi: mapi_document(objects.master)?,
            capi: capi_document(objects.infra_machine, objects.capi_machine)?,
            saved_mapi: saved(objects.master).map(mapi_document).transpose()?,
            saved_capi: saved_capi.transpose()?,
            differing: Vec::new(),
            uncompared: Vec::new(),
        };
        for link in pair.links() {
            match link.agree(pair.document(MAPI), pair.document(CAPI), context) {
                Ok(true) => {}
                Ok(false) => pair.differing.push(link),
                Err(missing) => pair.uncompared.push(missing),
            }
        }
        Ok(pair)
    }

    pub fn document(&self, side: Side) -> Document<'_> {
        (side, if side == MAPI { &self.mapi } else { &self.capi })
    }

    /// The document as the installer's state file has it.
    pub fn saved(&self, side: Side) -> Option<&Partial> {
        if side == MAPI {
            return self.saved_mapi.as_ref();
        }
        self.saved_capi.as_ref()
    }

    pub fn links(&self) -> Vec<Link> {
        mapping::links(self.table.rows, &[self.document(MAPI), self.document(CAPI)])
    }

    /// Whether the state file shows an edit to this field on this side.
    pub fn was_edited(&self, link: &Link, side: Side, context: &Context) -> Known<bool> {
        match self.saved(side) {
            Some(saved) => link.changed(side, saved, self.document(side).1, context),
            None => Ok(false),
        }
    }
}

pub fn mapi_document(master: View) -> Known<Partial> {
    Ok(master.get(machine::PROVIDER_SPEC)?.unwrap_or_default())
}

fn capi_document(infra_machine: View, capi_machine: View) -> Known<Partial> {
    let mut document = infra_machine.get(manifest::SPEC)?.unwrap_or_default();
    let machine = capi_machine.get(manifest::SPEC)?.unwrap_or_default();
    let place = Path::default().key(CAPI_MACHINE_KEY);
    place.set(&mut document.value, machine.value);
    for (path, missing) in machine.unknown {
        document.unknown.push((place.join(path), missing));
    }
    Ok(document)
}
