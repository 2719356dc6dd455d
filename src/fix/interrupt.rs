//! SIGINT, SIGTERM and SIGHUP end the run at once, except while a step is being written. That step
//! is finished and told first, and a second signal only stops the waiting for its server.

use std::sync::{Mutex, MutexGuard, PoisonError};
use tokio::sync::Notify;

pub const STATUS: u8 = 130;

struct Signals {
    is_writing: bool,
    received: usize,
    /// Said at a sudden end, once something has landed.
    way_back: Option<String>,
}

static SIGNALS: Mutex<Signals> = Mutex::new(Signals {
    is_writing: false,
    received: 0,
    way_back: None,
});
static INSISTED: Notify = Notify::const_new();

fn signals() -> MutexGuard<'static, Signals> {
    SIGNALS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn install() {
    // Without a handler a signal still ends the run, so a failure here is no reason to stop.
    let _ = ctrlc::set_handler(on_signal);
}

fn on_signal() {
    // The lock is held to the end, so that no write can begin meanwhile.
    let mut signals = signals();
    signals.received += 1;
    if signals.received > 1 {
        INSISTED.notify_one();
    }
    if signals.is_writing || signals.received > 1 {
        return;
    }
    let way_back = signals
        .way_back
        .as_ref()
        .map(|command| format!(" To reverse what was: {command}"));
    let message = format!(
        "\nInterrupted. Nothing more was changed.{}\n",
        way_back.unwrap_or_default()
    );
    // After SIGHUP there is no terminal to write to.
    let _ = std::io::Write::write_all(&mut anstream::stderr(), message.as_bytes());
    #[expect(clippy::exit, reason = "the main thread is blocked on the terminal")]
    std::process::exit(STATUS.into());
}

/// While one lives, a signal is only noted.
pub struct Writing(());

impl Writing {
    pub fn begin() -> Writing {
        signals().is_writing = true;
        Writing(())
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        signals().is_writing = false;
    }
}

pub fn set_way_back(command: String) {
    signals().way_back = Some(command);
}

pub fn was_asked() -> bool {
    signals().received > 0
}

/// Ends at the second signal.
pub async fn insisted() {
    INSISTED.notified().await;
}
