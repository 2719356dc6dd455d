//! Ctrl-C ends the run at once, except while a fix is being written: that is finished, and reported, first.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static WRITING: AtomicBool = AtomicBool::new(false);
static ASKED: AtomicBool = AtomicBool::new(false);

pub const STATUS: u8 = 130;

pub fn install() {
    // Without a handler Ctrl-C still ends the run, so a failure here is no reason to stop.
    let _ = ctrlc::set_handler(|| {
        if !WRITING.load(SeqCst) || ASKED.swap(true, SeqCst) {
            anstream::eprintln!("\nInterrupted. Nothing more was changed.");
            #[expect(clippy::exit, reason = "the main thread is blocked on the terminal")]
            std::process::exit(STATUS.into());
        }
    });
}

pub fn hold(writing: bool) {
    WRITING.store(writing, SeqCst);
}

pub fn was_asked() -> bool {
    ASKED.load(SeqCst)
}
