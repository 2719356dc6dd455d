//! The fixes that bring the Machine API masters, the Cluster API masters and the set's template
//! into step.

use super::capi_side::{self, known_image, new_image};
use super::synced::{Strategy, Synced};
use super::template::{self, Following};
use crate::compare::patch;
use crate::families::common::machine_api::machine;
use crate::families::mapi::controller::installer::Manifests;
use crate::families::mapi::kinds::aws_machine;
use crate::model::{Fix, Known, Safety, View};

pub const STRATEGIES: &[&str] = &[
    Strategy::ToCapi.name(),
    Strategy::ToMapi.name(),
    Strategy::KeepEdits.name(),
];

/// The fixes of each pair, the default first.
pub fn fixes(manifests: &Manifests) -> Vec<Vec<Fix>> {
    let plans = [Strategy::ToCapi, Strategy::ToMapi, Strategy::KeepEdits]
        .map(|strategy| plan(manifests, strategy));
    let fix_of = |strategy: Strategy, pair: usize| &plans[strategy as usize][pair];
    let natural = |pair| Strategy::natural(pair, &manifests.context);
    let naturals: Vec<Option<Strategy>> = manifests.pairs.iter().map(natural).collect();

    // Together those do what keep-edits does. Where that needs another template than one of them
    // would have alone, it is every master's default, so that one step never holds two templates.
    let naturals_fit = naturals.iter().enumerate().all(|(pair, natural)| {
        natural.is_none_or(|own| {
            fix_of(own, pair).patches == fix_of(Strategy::KeepEdits, pair).patches
        })
    });

    let mut all = Vec::new();
    for (pair, natural) in naturals.into_iter().enumerate() {
        let default = match natural {
            Some(natural) if naturals_fit => natural,
            _ => Strategy::KeepEdits,
        };
        let mut fixes = vec![fix_of(default, pair).clone()];
        // If the default can write nothing, the other direction would undo the edit.
        let opt_in = fixes[0].patches.is_empty();
        for other in [Strategy::ToCapi, Strategy::ToMapi] {
            if other != default {
                fixes.push(Fix {
                    opt_in,
                    ..fix_of(other, pair).clone()
                });
            }
        }
        all.push(fixes);
    }
    all
}

/// One fix for each pair. They are planned together, because they share the template.
fn plan(manifests: &Manifests, strategy: Strategy) -> Vec<Fix> {
    let sync = |pair| Synced::of(manifests, pair, strategy);
    let synced: Vec<Synced> = manifests.pairs.iter().map(sync).collect();
    let template = template::follow(manifests, &synced);
    let fix = |own: &Synced| {
        let mut fix = within_pair(manifests, own, strategy);
        add_template(&mut fix, own, &template);
        if new_image(own.pair, &own.capi).is_some() {
            warn_of_bare_masters(&mut fix, manifests, &synced);
        }
        fix
    };
    synced.iter().map(fix).collect()
}

fn within_pair(manifests: &Manifests, synced: &Synced, strategy: Strategy) -> Fix {
    let description = match strategy {
        Strategy::ToCapi => "Write the values of openshift/ into the Cluster API manifests.",
        Strategy::ToMapi => "Write the values of cluster-api/ into the Machine API manifests.",
        Strategy::KeepEdits => "Carry each edit to the side that lacks it.",
    };
    let master = synced.pair.objects.master;
    let mut patches = capi_side::patches(manifests, synced.pair, &synced.capi);
    patches.push(patch::set(
        master,
        machine::PROVIDER_SPEC,
        synced.mapi.value.clone(),
    ));
    let safety = if synced.overwrites_edit {
        OVERWRITES_EDIT
    } else {
        Safety::Safe
    };
    let effect = "The installer builds the instances that their Machines describe.";
    let mut fix = Fix::new(strategy.name(), safety, description, effect, patches);
    if !synced.left_out.is_empty() {
        let rows = synced.left_out.join(", ");
        fix.description += &format!(" Left out, because it cannot be written: {rows}.");
        fix.mitigates = true;
    }
    fix
}

const OVERWRITES_EDIT: Safety =
    Safety::Disruptive("it overwrites a value that was edited after the installer wrote it");

fn add_template(fix: &mut Fix, synced: &Synced, template: &Known<Option<Following>>) {
    if fix.patches.is_empty() {
        return;
    }
    match template {
        Ok(None) => {}
        Ok(Some(following)) => {
            fix.description += " The ControlPlaneMachineSet's template follows.";
            fix.patches.push(following.patch.clone());
            if following.overwrites_edit {
                fix.safety = OVERWRITES_EDIT;
            }
        }
        // The operator would replace a master that this took away from the template.
        Err(_) if synced.mapi.value != synced.pair.mapi.value => fix.patches.clear(),
        Err(_) => {
            fix.description += " The ControlPlaneMachineSet is left as it is: the input does not \
                                show whether its template needs the same.";
        }
    }
}

fn warn_of_bare_masters(fix: &mut Fix, manifests: &Manifests, synced: &[Synced]) {
    let has_image = |infra: View| {
        let own = synced
            .iter()
            .find(|own| own.pair.objects.infra_machine.is_same_object(infra));
        match own {
            Some(own) => known_image(&own.capi).is_some(),
            None => matches!(infra.get(aws_machine::IMAGE), Ok(Some(_))),
        }
    };
    let all = manifests.infra_machines.iter().copied();
    let mut bare: Vec<&str> = all
        .filter(|infra| !has_image(*infra))
        .map(View::name)
        .collect();
    if manifests.all_masters().is_err() {
        bare.push("any master that is not in the input");
    }
    if bare.is_empty() {
        return;
    }
    fix.safety = Safety::Disruptive("another master is left with no image to boot");
    fix.description += &format!(
        " One image id stops the installer from copying the image in, so give every master one. \
         Left with nothing to boot: {}.",
        bare.join(", ")
    );
}
