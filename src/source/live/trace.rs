//! `-v`: a line on standard error for each request. Headers and bodies are never shown.

use crate::model::printable::printable;
use std::fmt::Arguments;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn show_requests(is_on: bool) {
    IS_ON.store(is_on, Ordering::Relaxed);
}

pub fn is_on() -> bool {
    IS_ON.load(Ordering::Relaxed)
}

pub fn line(text: Arguments) {
    if is_on() {
        let _ = writeln!(anstream::stderr(), "{}", printable(&text.to_string()));
    }
}
