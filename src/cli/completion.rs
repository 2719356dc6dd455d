//! Completion, for shells and for kubectl. Both ask the program itself, so contexts complete too.

use super::terminal;
use crate::families;
use crate::model::printable::printable;
use crate::report::Format;
use crate::source::live::Kubeconfigs;
use clap::ValueEnum;
use clap_complete::CompletionCandidate;
use clap_complete::engine::{PathCompleter, ValueCompleter};
use clap_complete::env::{CompleteEnv, Shells};
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};

const PROGRAM: &str = "kubectl-drift";
const VARIABLE: &str = "KUBECTL_DRIFT_COMPLETE";
const EXAMPLES: &str = "\
Examples:
  source <(kubectl drift completion bash)
  kubectl drift completion fish > ~/.config/fish/completions/kubectl-drift.fish

Those complete `kubectl-drift`. For `kubectl drift`, put a shim on PATH (likewise oc, oc_complete-drift):
  kubectl drift completion kubectl > ~/.local/bin/kubectl_complete-drift
  chmod +x ~/.local/bin/kubectl_complete-drift";

/// Print a completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_parser = ["bash", "zsh", "fish", "powershell", "kubectl", "oc"])]
    shell: String,
}

impl Args {
    pub fn run(self) -> anyhow::Result<u8> {
        let mut script = Vec::new();
        match Shells::builtins().completer(&self.shell) {
            Some(shell) => shell.write_registration(VARIABLE, PROGRAM, PROGRAM, PROGRAM, &mut script)?,
            None => {
                script = format!(
                    "#!/bin/sh\n# {} runs this to complete what follows `drift`.\nexec {PROGRAM} __complete \"$@\"\n",
                    self.shell
                )
                .into()
            }
        }
        terminal::print(&String::from_utf8(script)?)?;
        Ok(0)
    }
}

/// If this run is a request for completions, answers it.
pub fn answer(command: fn() -> clap::Command) -> anyhow::Result<bool> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    let directory = std::env::current_dir().ok();
    if words.get(1).is_none_or(|word| word != "__complete") {
        return Ok(CompleteEnv::with_factory(command)
            .var(VARIABLE)
            .try_complete(words, directory.as_deref())?);
    }
    words.remove(1);
    words.extend((words.len() == 1).then(OsString::new));
    let last = words.len() - 1;
    // Cobra wants the value alone, where the engine gives the whole of `--flag=value`.
    let flag = words[last]
        .to_str()
        .and_then(|word| word.split_inclusive('=').next())
        .filter(|flag| flag.starts_with('-') && flag.ends_with('='))
        .unwrap_or_default()
        .to_owned();
    let candidates =
        clap_complete::engine::complete(&mut command(), words, last, directory.as_deref())
            .unwrap_or_default();
    let mut lines = String::new();
    let mut is_open_ended = false;
    for candidate in candidates
        .iter()
        .filter(|candidate| !candidate.is_hide_set())
    {
        let value = candidate.get_value().to_string_lossy();
        let help = candidate.get_help().map(|help| {
            format!(
                "\t{}",
                printable(help.to_string().lines().next().unwrap_or_default())
            )
        });
        is_open_ended |= value.ends_with(['/', '=']);
        lines.push_str(&format!(
            "{}{}\n",
            printable(value.strip_prefix(&flag).unwrap_or(&value)),
            help.unwrap_or_default()
        ));
    }
    // 4: the shell is not to add files. 2: nor a space.
    terminal::print(&format!(
        "{lines}:{}\n",
        if is_open_ended && candidates.len() == 1 {
            6
        } else {
            4
        }
    ))?;
    Ok(true)
}

pub fn rules() -> Vec<CompletionCandidate> {
    let families: BTreeSet<&str> = families::rules().map(|rule| rule.family()).collect();
    let ids = families::rules()
        .map(|rule| CompletionCandidate::new(rule.id).help(Some(rule.explanation.title.into())));
    families
        .into_iter()
        .map(CompletionCandidate::new)
        .chain(ids)
        .collect()
}

pub fn strategies() -> Vec<CompletionCandidate> {
    families::rules()
        .flat_map(|rule| rule.strategies)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(CompletionCandidate::new)
        .collect()
}

/// Of the kubeconfig that the line being completed names, if it names one.
pub fn contexts() -> Vec<CompletionCandidate> {
    let words: Vec<String> = std::env::args_os()
        .flat_map(|word| {
            word.to_string_lossy()
                .splitn(2, '=')
                .map(str::to_owned)
                .collect::<Vec<_>>()
        })
        .filter(|word| !word.is_empty())
        .collect();
    let named = words
        .windows(2)
        .find(|pair| pair[0] == "--kubeconfig")
        .map(|pair| std::path::Path::new(&pair[1]))
        .filter(|path| path.is_file());
    Kubeconfigs::load(named)
        .unwrap_or_default()
        .contexts()
        .map(CompletionCandidate::new)
        .collect()
}

fn starting_with(
    typed: &OsStr,
    candidates: impl IntoIterator<Item = CompletionCandidate>,
) -> Vec<CompletionCandidate> {
    candidates
        .into_iter()
        .filter(|candidate| {
            candidate
                .get_value()
                .as_encoded_bytes()
                .starts_with(typed.as_encoded_bytes())
        })
        .collect()
}

pub fn context_or_path(typed: &OsStr) -> Vec<CompletionCandidate> {
    starting_with(typed, contexts())
        .into_iter()
        .chain(PathCompleter::any().complete(typed))
        .collect()
}

pub fn report_formats(typed: &OsStr) -> Vec<CompletionCandidate> {
    let names = Format::value_variants()
        .iter()
        .filter_map(Format::to_possible_value);
    starting_with(
        typed,
        names.map(|name| CompletionCandidate::new(format!("{}=", name.get_name()))),
    )
}
