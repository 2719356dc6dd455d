//! `--emit`: patch files, and the scripts that apply and reverse them.

use super::kubectl::{Clusters, guarded};
use crate::compare::patch;
use crate::fix::homes::Homes;
use crate::fix::offer::Offer;
use crate::model::printable::pretty;
use crate::model::{Finding, Fix, Key, Obj, Patch, Path, World};
use crate::report::tags;
use crate::store::file::{self, Access, Staged, Unwritten};
use serde_json::Value;
use std::collections::HashSet;

const NAME_LENGTH: usize = 60;
const REFUSE: &str = r#"
refuse() {
  echo "Nothing was changed: the server refused $1, or its object no longer matches. Audit again." >&2
  exit 1
}

# First every patch is tried. Each tests its object's uid and the values that it replaces.
"#;

/// The offers that were accepted.
#[derive(Default)]
pub struct Script {
    /// The objects to patch, in the order in which they were first accepted.
    patched: Vec<Key>,
    is_patched: HashSet<Key>,
    /// The objects that a fix was worked out from, with the places that mattered.
    premises: Vec<(Key, Vec<Path>)>,
    remarks: Vec<String>,
    clusters: Clusters,
}

/// One `kubectl patch`. With no operations of its own it only tests.
struct Command {
    patch: Patch,
    json: Vec<Value>,
}

/// The patches of two runs must not mix, and nobody should answer prompts for nothing.
pub fn check_folder(folder: &std::path::Path) -> anyhow::Result<()> {
    let shown = folder.display();
    anyhow::ensure!(
        !folder.exists() || folder.is_dir(),
        "--emit: {shown} is not a directory"
    );
    anyhow::ensure!(
        !folder.join("apply.sh").exists() && !folder.join("undo.sh").exists(),
        "--emit: {shown} already holds a script; name another directory"
    );
    file::check_folder(folder).map_err(|error| anyhow::anyhow!("--emit: {error}"))
}

impl Script {
    pub fn add(&mut self, offer: &Offer) {
        for (finding, fix) in offer.findings.iter().zip(&offer.fixes) {
            let remark = remark(finding, fix);
            if !self.remarks.contains(&remark) {
                self.remarks.push(remark);
            }
            // What only stops the harm is needed most once the harm has begun.
            if !fix.mitigates {
                let paths = finding
                    .differences
                    .iter()
                    .map(|difference| difference.path.clone());
                self.premises.push((finding.object.key(), paths.collect()));
                self.clusters.add(&finding.object.cluster);
            }
        }
        for Patch { object, .. } in &offer.patches {
            self.clusters.add(&object.cluster);
            if self.is_patched.insert(object.key()) {
                self.patched.push(object.key());
            }
        }
    }

    /// What the screen should say of the scripts.
    pub fn caveats(&self, homes: Homes) -> Vec<String> {
        self.clusters.caveats(homes)
    }

    /// Each object gets one patch, or two if its status changes too, so that all can be tried first.
    fn changes(&self, from: &World, to: &World) -> Vec<Command> {
        let mut commands = Vec::new();
        for (old, new) in self
            .patched
            .iter()
            .filter_map(|key| from.stored_one(key).zip(to.stored_one(key)))
        {
            for patch in patch::by_subresource(old, &new.to_value()) {
                commands.push(Command {
                    json: guarded(old, &old.to_value(), &patch.ops),
                    patch,
                });
            }
        }
        commands
    }

    fn premises(&self, world: &World) -> Vec<Command> {
        let mut commands = Vec::new();
        for (key, paths) in &self.premises {
            if let Some(object) = world.stored_one(key)
                && object.uid.is_some()
                && !self.is_patched.contains(key)
            {
                commands.push(test_of(object, paths));
            }
        }
        commands
    }

    /// Nothing is put in place until all of it is on disk.
    pub fn write(
        &self,
        folder: &std::path::Path,
        homes: Homes,
        after: &World,
    ) -> anyhow::Result<()> {
        let before = homes.world;
        let mut forward = self.premises(before);
        forward.extend(self.changes(before, after));
        let mut back = self.changes(after, before);
        back.reverse();

        std::fs::create_dir_all(folder).map_err(Unwritten::at(folder))?;
        let (mut staged, mut scripts) = (Vec::new(), Vec::new());
        let purposes = [
            (
                "undo",
                "Reverses apply.sh, which brings the faults back.",
                back,
            ),
            (
                "apply",
                "Written by kubectl drift fix. undo.sh reverses it.",
                forward,
            ),
        ];
        for (verb, purpose, commands) in purposes {
            let names: Vec<String> = (1..)
                .zip(&commands)
                .map(|(number, command)| file_name(verb, number, command))
                .collect();
            for (name, command) in names.iter().zip(&commands) {
                let path = folder.join(name);
                anyhow::ensure!(
                    !path.exists(),
                    "--emit: {} is there already; name another directory",
                    path.display()
                );
                staged.push(Staged::of_bytes(
                    &path,
                    Access::Shared,
                    pretty(&command.json)?.as_bytes(),
                )?);
            }
            let script = format!("{verb}.sh");
            let text = self
                .clusters
                .preamble(&script, purpose, &self.remarks, homes)
                + &self.body(&commands, &names);
            scripts.push(Staged::of_bytes(
                &folder.join(script),
                Access::Script,
                text.as_bytes(),
            )?);
        }
        // apply.sh comes last, so that it is never there without all that it needs.
        Ok(staged
            .into_iter()
            .chain(scripts)
            .try_for_each(Staged::commit)?)
    }

    fn body(&self, commands: &[Command], names: &[String]) -> String {
        let (mut trials, mut patches) = (String::new(), String::new());
        for (command, name) in commands.iter().zip(names) {
            let line = format!(
                "{} --patch-file=\"$here/{name}\"",
                self.clusters.patch_command(&command.patch)
            );
            trials.push_str(&format!(
                "{line} --dry-run=server >/dev/null || refuse {name}\n"
            ));
            if !command.patch.ops.is_empty() {
                patches.push_str(&format!("{line}\n"));
            }
        }
        format!("{REFUSE}{trials}\n{patches}")
    }
}

fn remark(finding: &Finding, fix: &Fix) -> String {
    let mut remark = format!(
        "{}, {}{}: {} {}",
        finding.rule,
        fix.strategy,
        tags(fix),
        fix.description,
        fix.effect
    );
    remark.extend(
        fix.assumes
            .iter()
            .map(|assumption| format!(" It assumes that {assumption}.")),
    );
    remark.extend(
        fix.lasting
            .map(|lasting| format!(" undo.sh does not undo its effect: {lasting}.")),
    );
    remark
}

/// Tests that the object still has the values that a fix was worked out from.
fn test_of(object: &Obj, paths: &[Path]) -> Command {
    let value = object.to_value();
    let mut json = guarded(object, &value, &[]);
    for path in paths {
        let is_in_a_map = path
            .split_last()
            .is_some_and(|(parent, _)| parent.read(&value).is_object());
        if is_in_a_map && !object.is_unknown(path) {
            json.push(patch::test(path, path.read(&value)));
        }
    }
    Command {
        json,
        patch: Patch {
            object: object.clone(),
            ops: Vec::new(),
        },
    }
}

fn file_name(verb: &str, number: usize, command: &Command) -> String {
    let object = &command.patch.object;
    let verb = if command.patch.ops.is_empty() {
        "check"
    } else {
        verb
    };
    let tame = |c: char| {
        if c.is_ascii_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    };
    let name: String = object.name.chars().take(NAME_LENGTH).map(tame).collect();
    format!(
        "{verb}-{number:03}-{}-{name}.json",
        object.kind.name().to_lowercase()
    )
}
