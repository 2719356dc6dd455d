//! The binary on a pseudo-terminal.

use rexpect::session::PtySession;
use std::process::Command;

pub struct Terminal(pub PtySession);

impl Terminal {
    pub fn start(mut command: Command) -> Terminal {
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        Terminal(rexpect::session::spawn_command(command, Some(60_000)).unwrap())
    }

    /// Returns what came before the words.
    pub fn wait_for(&mut self, words: &str) -> String {
        self.0.exp_string(words).unwrap()
    }

    pub fn answer(&mut self, prompt: &str, line: &str) -> String {
        let before = self.wait_for(prompt);
        self.0.send_line(line).unwrap();
        before
    }

    pub fn finish(mut self) -> (i32, String) {
        let rest = self.0.exp_eof().unwrap();
        match self.0.process().wait().unwrap() {
            rexpect::process::WaitStatus::Exited(_, status) => (status, rest),
            other => panic!("{other:?}: {rest}"),
        }
    }
}
