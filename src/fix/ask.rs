//! The prompts. They read whole lines, so the terminal's mode is never changed and Ctrl-C cannot
//! leave it broken.

use crate::model::Fix;
use crate::model::printable::printable;
use dialoguer::theme::{SimpleTheme, Theme};
use std::io::IsTerminal;

/// What is to become of a step.
pub enum Answer {
    Take,
    /// This one, and the later ones of its rule and strategy.
    TakeAll,
    Pass,
    Switch(&'static str),
    Stop,
}

/// What the user is asked.
pub struct Prompt<'p> {
    /// "2 of 3".
    pub progress: String,
    /// Where the patches go. With none there is nothing to take yet, only other strategies.
    pub target: Option<String>,
    /// For a disruptive fix: the name that must be typed.
    pub name_to_type: Option<&'p str>,
    pub offers_all: bool,
    pub others: &'p [&'p Fix],
}

pub fn is_possible() -> bool {
    std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// `None` at the end of input. dialoguer's own reader goes key by key in raw mode, which a signal
/// would leave on.
fn line(prompt: &str) -> Option<String> {
    let (mut shown, mut typed) = (String::new(), String::new());
    SimpleTheme
        .format_input_prompt(&mut shown, &printable(prompt), None)
        .ok()?;
    std::io::Write::write_all(&mut anstream::stderr(), shown.as_bytes()).ok()?;
    let read = std::io::stdin().read_line(&mut typed).ok()?;
    (read > 0).then(|| typed.trim().to_owned())
}

impl Prompt<'_> {
    pub fn ask(&self) -> Answer {
        loop {
            let Some(typed) = line(&self.text()) else {
                return Answer::Stop;
            };
            if let Some(answer) = self.understand(&typed.to_lowercase()) {
                return answer;
            }
        }
    }

    fn text(&self) -> String {
        let numbered = (1..)
            .zip(self.others)
            .map(|(number, fix)| format!("{number} = {}, ", fix.strategy));
        let (progress, others) = (&self.progress, numbered.collect::<String>());
        let Some(target) = &self.target else {
            return format!("{progress}. Look at another strategy? (n = no, {others}q = quit) [N]");
        };
        let all = if self.offers_all {
            "a = all of this kind, "
        } else {
            ""
        };
        format!("{progress}. Apply to {target}? (y = yes, n = no, {all}{others}q = quit) [y/N]")
    }

    fn understand(&self, typed: &str) -> Option<Answer> {
        for (number, fix) in (1..).zip(self.others) {
            if typed == number.to_string() || typed == fix.strategy {
                return Some(Answer::Switch(fix.strategy));
            }
        }
        match typed {
            "" | "n" | "no" => Some(Answer::Pass),
            "q" | "quit" | "stop" => Some(Answer::Stop),
            "a" | "all" if self.offers_all => Some(Answer::TakeAll),
            "y" | "yes" if self.target.is_some() => Some(self.confirm()),
            _ => None,
        }
    }

    fn confirm(&self) -> Answer {
        let Some(name) = self.name_to_type else {
            return Answer::Take;
        };
        let typed = line(&format!(
            "This is disruptive. Type the name {name} to go on"
        ));
        if typed.as_deref() == Some(name) {
            Answer::Take
        } else {
            Answer::Pass
        }
    }
}
