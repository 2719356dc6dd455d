//! The fixes that bring the Machine API masters, the Cluster API masters and the set's template into step.

use super::analysis::{Manifests, Pair};
use super::conversions::Context;
use super::tables::MACHINE;
use crate::families::legacy::compare::mapping::{Field, Side, Side::Left, Side::Right};
use crate::families::legacy::compare::{patch, unset};
use crate::families::legacy::model::{Fix, Json, Kind, Patch, Path};
use crate::families::legacy_openshift::{DOMAINS, SPEC, TEMPLATE_SPEC};
use serde_json::Value;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
enum Strategy {
    ToCapi,
    ToMapi,
    KeepEdits,
}

/// One pair after a strategy has been carried out on it.
struct Synced {
    mapi: Value,
    capi: Value,
    left_out: Vec<&'static str>,
    overwrites_edit: bool,
}

/// The fixes of each pair, the default first. All masters are planned together, because they share the template.
pub fn fixes(manifests: &Manifests) -> Vec<Vec<Fix>> {
    let plan = |strategy| -> Vec<Fix> {
        let synced: Vec<Synced> = manifests
            .pairs
            .iter()
            .map(|pair| manifests.sync(pair, strategy))
            .collect();
        let template = manifests.follow_with_template(&synced);
        manifests
            .pairs
            .iter()
            .zip(&synced)
            .map(|(pair, synced)| manifests.fix(pair, strategy, synced, template.clone()))
            .collect()
    };
    let [to_capi, to_mapi, keep_edits] =
        [Strategy::ToCapi, Strategy::ToMapi, Strategy::KeepEdits].map(plan);
    let defaults: Vec<Option<Strategy>> = manifests
        .pairs
        .iter()
        .map(|pair| manifests.default_strategy(pair))
        .collect();
    let of = |strategy, index: usize| match strategy {
        Strategy::ToCapi => &to_capi[index],
        Strategy::ToMapi => &to_mapi[index],
        Strategy::KeepEdits => &keep_edits[index],
    };
    // The defaults together do what keep-edits does. Where that needs another template than a default would have on
    // its own, keep-edits is every master's default, so that one step never holds two templates.
    let defaults_fit = defaults.iter().enumerate().all(|(index, default)| {
        default.is_none_or(|default| of(default, index).patches == keep_edits[index].patches)
    });
    let fixes_of = |(index, default): (usize, &Option<Strategy>)| {
        let first = default
            .filter(|_| defaults_fit)
            .unwrap_or(Strategy::KeepEdits);
        let others = [Strategy::ToCapi, Strategy::ToMapi]
            .into_iter()
            .filter(|strategy| *strategy != first);
        // If the default can write nothing, the other direction would undo the edit. That must be asked for.
        let opt_in = of(first, index).patches.is_empty();
        [first]
            .into_iter()
            .chain(others)
            .map(|strategy| Fix {
                opt_in,
                ..of(strategy, index).clone()
            })
            .collect()
    };
    defaults.iter().enumerate().map(fixes_of).collect()
}

/// The rows copy a list entry field by field. The operator also minds its fields that have no row, and the list's order.
fn spell_lists_alike(old: &Value, master: &Value, new: &mut Value) {
    for (key, list) in master
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, list)| list.is_array())
    {
        let known = old[key].items("").len();
        let added = new
            .get_mut(key)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .skip(known);
        for entry in added {
            let leaves = unset::leaves(entry);
            let whole = list
                .items("")
                .iter()
                .find(|own| leaves.iter().all(|(path, value)| path.read(own) == value));
            whole.into_iter().for_each(|whole| *entry = whole.clone());
        }
        if new[key] != old[key] && unset::same(&new[key], list) {
            new[key] = list.clone();
        }
    }
}

impl Manifests<'_> {
    fn is_capi_edited(&self, pair: &Pair, field: &Field<Context>) -> bool {
        pair.was_edited(field, Right, &self.context) && !pair.was_edited(field, Left, &self.context)
    }

    fn default_strategy(&self, pair: &Pair) -> Option<Strategy> {
        let fields = pair.differing(&self.context);
        match fields
            .iter()
            .filter(|field| self.is_capi_edited(pair, field))
            .count()
        {
            _ if fields.is_empty() => None,
            0 => Some(Strategy::ToCapi),
            edited if edited == fields.len() => Some(Strategy::ToMapi),
            _ => Some(Strategy::KeepEdits),
        }
    }

    fn sync(&self, pair: &Pair, strategy: Strategy) -> Synced {
        let mut synced = Synced {
            mapi: pair.mapi.clone(),
            capi: pair.capi.clone(),
            left_out: Vec::new(),
            overwrites_edit: false,
        };
        let fields = pair.differing(&self.context);
        for field in &fields {
            let to = match strategy {
                Strategy::ToMapi => Left,
                Strategy::KeepEdits if self.is_capi_edited(pair, field) => Left,
                _ => Right,
            };
            let written = match to {
                Left => self.carry_to_mapi(pair, field, &mut synced.mapi),
                Right => field.carry(&pair.mapi, Right, &mut synced.capi, &self.context),
            };
            synced.overwrites_edit |= written && pair.was_edited(field, to, &self.context);
        }
        let still_differs = |field: &&Field<Context>| {
            !field.agree((Left, &synced.mapi), (Right, &synced.capi), &self.context)
        };
        synced.left_out = fields
            .iter()
            .filter(still_differs)
            .map(|field| field.row.name())
            .collect();
        synced
    }

    /// The operator tells `iops: 0` from no `iops`. So where the template or another master already has the value,
    /// it is spelt as it is there.
    fn carry_to_mapi(&self, pair: &Pair, field: &Field<Context>, mapi: &mut Value) -> bool {
        let mut converted = mapi.clone();
        if !field.carry(&pair.capi, Left, &mut converted, &self.context) {
            return false;
        }
        let models = self
            .set
            .map(|set| set.at(TEMPLATE_SPEC))
            .into_iter()
            .chain(self.pairs.iter().map(|other| &other.mapi));
        let mut models = models.filter(|_| {
            !field.row.varies && !field.place(Left).path(mapi).read(&converted).is_array()
        });
        if let Some(model) =
            models.find(|model| field.agree((Left, model), (Right, &pair.capi), &self.context))
            && field.dropped(Left, model, &self.context) == field.dropped(Left, mapi, &self.context)
        {
            field.copy(Left, model, &mut converted);
        }
        *mapi = converted;
        true
    }

    /// The patch that gives the template what all masters then agree on, and whether it overwrites an edit.
    fn follow_with_template(&self, synced: &[Synced]) -> Option<(Patch, bool)> {
        let (set, first) = (self.set?, &synced.first()?.mapi);
        let old = set.at(TEMPLATE_SPEC);
        if old["kind"] != first["kind"] {
            return None;
        }
        let (mut new, mut overwrites_edit) = (old.clone(), false);
        let unpaired = self.masters.iter().filter(|master| {
            !self
                .pairs
                .iter()
                .any(|pair| Arc::ptr_eq(pair.master, master))
        });
        let masters: Vec<&Value> = synced
            .iter()
            .map(|synced| &synced.mapi)
            .chain(unpaired.map(|master| master.at(SPEC)))
            .collect();
        for field in self
            .pairs
            .iter()
            .flat_map(|pair| pair.differing(&self.context))
        {
            let differs = |spec: &Value| field.changed(Left, first, spec, &self.context);
            let placed_by_domains = field.row.varies && set.at(DOMAINS).word("platform").is_some();
            let settled = synced.iter().all(|synced| {
                field.agree((Left, &synced.mapi), (Right, &synced.capi), &self.context)
            });
            if !placed_by_domains
                && settled
                && !masters.iter().copied().any(differs)
                && differs(&new)
            {
                field.copy(Left, first, &mut new);
                let saved = self.state_copy(set);
                overwrites_edit |= saved.is_some_and(|saved| {
                    field.changed(Left, saved.at(TEMPLATE_SPEC), old, &self.context)
                });
            }
        }
        spell_lists_alike(old, first, &mut new);
        Some((patch::set(set, TEMPLATE_SPEC, new), overwrites_edit))
    }

    fn capi_patches(&self, pair: &Pair, capi: &Value) -> Vec<Patch> {
        let mut spec = capi.clone();
        let machine = Path::default()
            .key(MACHINE)
            .remove(&mut spec)
            .unwrap_or_default();
        let mut patches = vec![
            patch::set(pair.infra, "spec", spec),
            patch::set(pair.machine, "spec", machine),
        ];
        // One image id anywhere stops the installer from copying the image in, which the bootstrap machine relied on.
        let new_image = capi
            .word("ami.id")
            .filter(|id| pair.capi.word("ami.id") != Some(id));
        let bare = self.bootstrap.filter(|bootstrap| {
            bootstrap.kind == crate::families::legacy::kinds::AWS_MACHINE
                && bootstrap.word("spec.ami.id").is_none()
        });
        if let Some((bootstrap, own)) = bare.zip(new_image) {
            let first = self.pairs.iter().find_map(|pair| pair.mapi.word("ami.id"));
            patches.push(patch::set(bootstrap, "spec.ami.id", first.unwrap_or(own)));
        }
        patches
    }

    fn fix(
        &self,
        pair: &Pair,
        strategy: Strategy,
        synced: &Synced,
        template: Option<(Patch, bool)>,
    ) -> Fix {
        let (name, what) = match strategy {
            Strategy::ToCapi => (
                "sync-to-capi",
                "Write the Machine API's values into the Cluster API manifests.",
            ),
            Strategy::ToMapi => (
                "sync-to-mapi",
                "Write Cluster API's values into the Machine API manifests.",
            ),
            Strategy::KeepEdits => ("keep-edits", "Carry each edit to the side that lacks it."),
        };
        let mut patches = self.capi_patches(pair, &synced.capi);
        patches.push(patch::set(pair.master, SPEC, synced.mapi.clone()));
        let mut fix = Fix::new(
            name,
            what,
            "The installer builds the instances that their Machines describe.",
            patches,
        );
        fix.disruptive = synced.overwrites_edit;
        if let Some((patch, overwrites_edit)) =
            template.filter(|(patch, _)| !patch.ops.is_empty() && !fix.patches.is_empty())
        {
            fix.description
                .push_str(" The ControlPlaneMachineSet's template follows.");
            fix.disruptive |= overwrites_edit;
            fix.patches.push(patch);
        }
        let has_no_image = |other: &Pair| {
            other.infra.kind == crate::families::legacy::kinds::AWS_MACHINE
                && other
                    .mapi
                    .word("ami.id")
                    .or(other.capi.word("ami.id"))
                    .is_none()
        };
        if synced.capi.at("ami") != pair.capi.at("ami") && self.pairs.iter().any(has_no_image) {
            fix.description.push_str(" One image id stops the installer from copying the image in, so give every master one: another has none.");
            fix.disruptive = true;
        }
        if !synced.left_out.is_empty() {
            fix.description.push_str(&format!(
                " Left out, because it cannot be written: {}.",
                synced.left_out.join(", ")
            ));
            fix.mitigates = true;
        }
        fix
    }

    /// What Cluster API needs in order to follow these patches to the masters, and whether they also change a field
    /// that has no row. Nothing, if a row cannot be written.
    pub fn carry_to_capi(&self, patches: &[Patch]) -> Option<(Vec<Patch>, bool)> {
        if !self.unpaired.is_empty() {
            return None;
        }
        let (mut carried, mut unmapped) = (Vec::new(), false);
        for pair in &self.pairs {
            let Some(patch) = patches
                .iter()
                .find(|patch| Arc::ptr_eq(&patch.object, pair.master))
            else {
                continue;
            };
            let new = patch::applied(pair.master.value(), &patch.ops)?
                .at(SPEC)
                .clone();
            let mut context = self.context.clone();
            if let Some((subnet, zone)) = new
                .word("subnet.id")
                .zip(new.word("placement.availabilityZone"))
            {
                context
                    .zones
                    .entry(subnet.to_owned())
                    .or_insert_with(|| zone.to_owned());
            }
            let mut fields = crate::families::legacy::compare::mapping::fields(
                pair.table.rows,
                &[(Left, &pair.mapi), (Left, &new)],
            );
            fields.retain(|field| field.changed(Left, &pair.mapi, &new, &context));
            let mut capi = pair.capi.clone();
            for field in &fields {
                field.carry(&new, Right, &mut capi, &context);
            }
            if !fields
                .iter()
                .all(|field| field.agree((Left, &new), (Right, &capi), &context))
            {
                return None;
            }
            unmapped |= pair.table.outside_rows(Side::Left, &new)
                != pair.table.outside_rows(Side::Left, &pair.mapi);
            for patch in self.capi_patches(pair, &capi) {
                if !carried
                    .iter()
                    .any(|known: &Patch| Arc::ptr_eq(&known.object, &patch.object))
                {
                    carried.push(patch);
                }
            }
        }
        Some((carried, unmapped))
    }
}
