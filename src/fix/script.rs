//! `--emit`: patch files and the POSIX sh scripts that apply and reverse them.

use super::steps::Offer;
use crate::compare::patch;
use crate::model::printable::pretty;
use crate::model::printable::{printable, shell_line, shell_word};
use crate::model::{Key, Obj, Object, Op, Patch, Path, World};
use anyhow::Context;
use serde_json::Value;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Script {
    /// The objects to patch, in the order in which they were first accepted.
    patched: Vec<Key>,
    /// The objects that a fix was worked out from, with the places that mattered.
    premises: Vec<(Key, Vec<Path>)>,
    remarks: Vec<String>,
}

/// The operations, after tests of the object's uid and of the values that they overwrite.
pub fn guarded(object: &Object, before: &Value, ops: &[Op]) -> Vec<Value> {
    let uid = object
        .uid
        .as_deref()
        .map(|uid| patch::test(&"metadata.uid".into(), &uid.into()));
    uid.into_iter().chain(patch::guarded(before, ops)).collect()
}

/// What `kubectl patch` needs, but for the patch. No name can be taken for a flag, or for shell syntax.
pub fn arguments(patch: &Patch) -> String {
    let Object {
        kind,
        namespace,
        name,
        ..
    } = &*patch.object;
    let version = patch.object.version();
    let namespace = Some(namespace.as_str())
        .filter(|namespace| !namespace.is_empty())
        .or(kind.info().home);
    let words = [
        Some(format!(
            "{}.{version}.{}/{name}",
            kind.info().plural,
            kind.info().group
        )),
        namespace.map(|namespace| format!("--namespace={namespace}")),
        patch
            .subresource()
            .map(|name| format!("--subresource={name}")),
        Some("--type=json".into()),
    ];
    shell_line(words.iter().flatten())
}

/// One `kubectl patch`. With no operations of its own it only tests.
struct Command {
    patch: Patch,
    json: Vec<Value>,
}

impl Script {
    pub fn add(&mut self, offer: &Offer) {
        for (finding, fix) in offer.findings.iter().zip(&offer.fixes) {
            let assumes = fix
                .assumes
                .as_ref()
                .map(|assumption| format!(" It assumes that {assumption}."))
                .unwrap_or_default();
            let lasting = fix
                .lasting
                .map(|lasting| format!(" undo.sh does not undo its effect: {lasting}."))
                .unwrap_or_default();
            let remark = format!(
                "{}, {}{}: {} {}{assumes}{lasting}",
                finding.rule,
                fix.strategy,
                crate::report::tags(fix),
                fix.description,
                fix.effect
            );
            if !self.remarks.contains(&remark) {
                self.remarks.push(remark);
            }
            self.premises.push((
                finding.object.key(),
                finding
                    .differences
                    .iter()
                    .map(|difference| difference.path.clone())
                    .collect(),
            ));
        }
        for patch in offer
            .patches
            .iter()
            .filter(|patch| !self.patched.contains(&patch.object.key()))
            .collect::<Vec<_>>()
        {
            self.patched.push(patch.object.key());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.patched.is_empty()
    }

    /// Each object gets one patch from `from` to `to`, or two if its status changes too, so all can be tried first.
    fn changes(&self, from: &World, to: &World) -> Vec<Command> {
        let pairs = self
            .patched
            .iter()
            .filter_map(|key| from.stored_one(key).zip(to.stored_one(key)));
        let patches = pairs.flat_map(|(old, new)| patch::by_subresource(old, &new.to_value()));
        patches
            .map(|patch| Command {
                json: guarded(&patch.object, &patch.object.to_value(), &patch.ops),
                patch,
            })
            .collect()
    }

    fn premises(&self, world: &World) -> Vec<Command> {
        let unpatched = self
            .premises
            .iter()
            .filter(|(key, _)| !self.patched.contains(key));
        let stored = unpatched.filter_map(|(key, paths)| {
            Some((
                world
                    .stored_one(key)
                    .filter(|object| object.uid.is_some())?,
                paths,
            ))
        });
        let command = |(object, paths): (&Obj, &Vec<Path>)| {
            let testable = paths.iter().filter(|path| {
                !object.is_unknown(*path)
                    && path
                        .split_last()
                        .is_some_and(|(parent, _)| parent.read(&object.to_value()).is_object())
            });
            let tests = testable.map(|path| patch::test(path, path.read(&object.to_value())));
            Command {
                json: guarded(object, &object.to_value(), &[])
                    .into_iter()
                    .chain(tests)
                    .collect(),
                patch: Patch {
                    object: object.clone(),
                    ops: Vec::new(),
                },
            }
        };
        stored.map(command).collect()
    }

    pub fn write(
        &self,
        folder: &std::path::Path,
        before: &World,
        after: &World,
    ) -> anyhow::Result<()> {
        let mut files: Vec<(String, String)> = Vec::new();
        let forward: Vec<Command> = self
            .premises(before)
            .into_iter()
            .chain(self.changes(before, after))
            .collect();
        let back: Vec<Command> = self.changes(after, before).into_iter().rev().collect();
        // apply.sh comes last, so that it is never there without all that it needs.
        for (name, commands) in [("undo", back), ("apply", forward)] {
            let mut lines = Vec::new();
            for (number, command) in commands.iter().enumerate() {
                let tame = |c: char| {
                    if c.is_ascii_alphanumeric() || c == '-' {
                        c
                    } else {
                        '_'
                    }
                };
                let object = &command.patch.object;
                let verb = if command.patch.ops.is_empty() {
                    "check"
                } else {
                    name
                };
                let file = format!(
                    "{verb}-{:03}-{}-{}.json",
                    number + 1,
                    object.kind.name().to_lowercase(),
                    object.name.chars().take(60).map(tame).collect::<String>()
                );
                files.push((file.clone(), pretty(&command.json)?));
                lines.push((command, file));
            }
            files.push((format!("{name}.sh"), self.shell(name, before, &lines)));
        }
        std::fs::create_dir_all(folder)
            .with_context(|| format!("{} cannot be created", folder.display()))?;
        for (name, text) in files {
            let mut options = std::fs::OpenOptions::new();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(
                &mut options,
                if name.ends_with(".sh") { 0o755 } else { 0o644 },
            );
            let written = options
                .write(true)
                .create_new(true)
                .open(folder.join(&name))
                .and_then(|mut file| std::io::Write::write_all(&mut file, text.as_bytes()));
            written
                .with_context(|| format!("{} cannot be written", folder.join(name).display()))?;
        }
        Ok(())
    }

    fn shell(&self, name: &str, world: &World, commands: &[(&Command, String)]) -> String {
        let clusters: Vec<&str> = commands
            .iter()
            .map(|(command, _)| &*command.patch.object.cluster)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        let usage = format!("sh {name}.sh{}", " CONTEXT".repeat(clusters.len()));
        let purpose = if name == "apply" {
            "Written by kubectl drift fix. undo.sh reverses it."
        } else {
            "Reverses apply.sh, which brings the faults back."
        };
        let mut lines = vec![
            "#!/bin/sh".to_owned(),
            format!("# {purpose}"),
            format!("# Usage: {usage}    (set KUBECTL=oc to use oc)"),
            "#".into(),
        ];
        lines.extend(self.remarks.iter().flat_map(|remark| {
            textwrap::wrap(&printable(remark), 100)
                .into_iter()
                .map(|line| format!("# {line}"))
                .collect::<Vec<_>>()
        }));
        lines.extend(
            [
                "set -eu",
                "here=$(dirname -- \"$0\")",
                "kubectl=${KUBECTL:-kubectl}",
            ]
            .map(str::to_owned),
        );
        for (number, cluster) in (1..).zip(&clusters) {
            lines.extend([
                String::new(),
                format!("# The context of the cluster {}.", printable(cluster)),
            ]);
            lines.push(
                match world
                    .cluster(cluster)
                    .and_then(|cluster| cluster.context.as_deref())
                {
                    Some(context) => {
                        format!(
                            "context{number}={}\ncontext{number}=${{{number}:-$context{number}}}",
                            shell_word(context)
                        )
                    }
                    None => format!(
                        "context{number}=${{{number}:?name the kubeconfig context: {usage}}}"
                    ),
                },
            );
        }
        let kubectl = |(command, file): &(&Command, String)| {
            let number = clusters
                .iter()
                .position(|cluster| **cluster == *command.patch.object.cluster)
                .unwrap_or(0)
                + 1;
            format!(
                "\"$kubectl\" --context=\"$context{number}\" patch {} --field-manager=kubectl-drift --patch-file=\"$here/{file}\"",
                arguments(&command.patch)
            )
        };
        lines.push("\nrefuse() {\n  echo \"Nothing was changed: the server refused $1, or its object no longer matches. Audit again.\" >&2\n  exit 1\n}".into());
        lines.push(
            "\n# First every patch is tried. Each tests its object's uid and the values that it replaces.".into(),
        );
        lines.extend(commands.iter().map(|command| {
            format!(
                "{} --dry-run=server >/dev/null || refuse {}",
                kubectl(command),
                command.1
            )
        }));
        lines.push(String::new());
        lines.extend(
            commands
                .iter()
                .filter(|(command, _)| !command.patch.ops.is_empty())
                .map(kubectl),
        );
        lines.join("\n") + "\n"
    }
}

/// The patches of two runs must not mix.
pub fn check_folder(folder: &std::path::Path) -> anyhow::Result<()> {
    anyhow::ensure!(
        !folder.exists() || folder.is_dir(),
        "--emit: {} is not a directory",
        folder.display()
    );
    anyhow::ensure!(
        !folder.join("apply.sh").exists() && !folder.join("undo.sh").exists(),
        "--emit: {} already holds a script; name another directory",
        folder.display()
    );
    Ok(())
}
