//! The prompts. They read whole lines, so the terminal's mode is never changed and Ctrl-C cannot leave it broken.

use crate::model::Fix;
use crate::model::printable::printable;
use dialoguer::theme::{SimpleTheme, Theme};
use std::io::IsTerminal;

pub enum Answer {
    Take,
    Pass,
    Switch(&'static str),
    Stop,
}

pub fn is_possible() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// `None` at the end of input. dialoguer's own reader goes key by key in raw mode, which a signal would leave on.
fn line(prompt: &str) -> Option<String> {
    let (mut shown, mut typed) = (String::new(), String::new());
    SimpleTheme
        .format_input_prompt(&mut shown, &printable(prompt), None)
        .ok()?;
    anstream::eprint!("{shown}");
    let read = std::io::stdin().read_line(&mut typed).ok()?;
    (read > 0).then(|| typed.trim().to_owned())
}

/// With no `target` there is nothing to take yet, only other strategies. `name` must be typed for a disruptive fix.
pub fn ask(target: Option<&str>, name: Option<&str>, others: &[&Fix]) -> Answer {
    let numbered: String = others
        .iter()
        .enumerate()
        .map(|(index, fix)| format!("{} = {}, ", index + 1, fix.strategy))
        .collect();
    let prompt = match target {
        Some(target) => format!("Apply to {target}? (y = yes, n = no, {numbered}q = stop) [y/N]"),
        None => format!("Look at another strategy? (n = no, {numbered}q = stop) [N]"),
    };
    loop {
        let Some(typed) = line(&prompt).map(|typed| typed.to_lowercase()) else {
            return Answer::Stop;
        };
        let picked = others
            .iter()
            .enumerate()
            .find(|(index, fix)| typed == (index + 1).to_string() || typed == fix.strategy);
        return match (typed.as_str(), picked, name) {
            (_, Some((_, fix)), _) => Answer::Switch(fix.strategy),
            ("" | "n" | "no", ..) => Answer::Pass,
            ("q" | "quit" | "stop", ..) => Answer::Stop,
            ("y" | "yes", _, None) if target.is_some() => Answer::Take,
            ("y" | "yes", _, Some(name)) => match line(&format!(
                "This is disruptive. Type the name {name} to go on"
            )) {
                Some(typed) if typed == name => Answer::Take,
                _ => Answer::Pass,
            },
            _ => continue,
        };
    }
}
