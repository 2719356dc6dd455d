//! When a request is sent again, and after how long.

use super::failure::Failure;
use super::transport::Reply;
use http::header::RETRY_AFTER;
use std::time::Duration;
use tokio::time::Instant;

/// As many as kubectl makes.
const MOST_RETRIES: u32 = 10;
/// All the waits that a server asks for, for one request.
const ASKED_WAITS: Duration = Duration::from_secs(20);
/// How long a request is retried when the server names no time. One retry is always made.
const WINDOW: Duration = Duration::from_secs(8);
const FIRST_PAUSE: Duration = Duration::from_millis(200);

/// The retries of one request.
pub struct Retries {
    /// Whether it is harmless if the server has already acted on it.
    is_read: bool,
    started: Instant,
    made: u32,
    /// The sum of the waits that the server has asked for.
    asked: Duration,
    pause: Duration,
}

impl Retries {
    pub fn new(is_read: bool) -> Retries {
        Retries {
            is_read,
            started: Instant::now(),
            made: 0,
            asked: Duration::ZERO,
            pause: FIRST_PAUSE,
        }
    }

    /// How long to wait before the next try, or nothing if this outcome is final.
    pub fn after(&mut self, outcome: &Result<Reply, Failure>) -> Option<Duration> {
        let asked = outcome.as_ref().ok().and_then(retry_after);
        let may_pass = match outcome.as_ref().map(|reply| reply.status().as_u16()) {
            // Only a 429 is sure to have changed nothing.
            Ok(429) => true,
            Ok(502..=504) | Err(Failure::Dropped { .. }) => self.is_read,
            Ok(500..) => self.is_read && asked.is_some(),
            _ => false,
        };
        if !may_pass || self.made == MOST_RETRIES {
            return None;
        }
        self.made += 1;
        if let Some(wait) = asked {
            self.asked = self.asked.saturating_add(wait);
            return (self.asked <= ASKED_WAITS).then_some(wait);
        }
        let wait = self.pause;
        self.pause *= 2;
        let is_in_window = self.started.elapsed() + wait < WINDOW + self.asked;
        (is_in_window || wait == FIRST_PAUSE).then_some(wait)
    }
}

fn retry_after(reply: &Reply) -> Option<Duration> {
    let seconds = reply.headers().get(RETRY_AFTER)?.to_str().ok()?;
    seconds.parse().ok().map(Duration::from_secs)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn busy(status: u16, seconds: &str) -> Result<Reply, Failure> {
        let reply = http::Response::builder()
            .status(status)
            .header(RETRY_AFTER, seconds);
        Ok(reply.body(Vec::new()).expect("a reply"))
    }

    fn waits(is_read: bool, outcome: &Result<Reply, Failure>) -> Vec<u64> {
        let mut retries = Retries::new(is_read);
        std::iter::from_fn(|| Some(retries.after(outcome)?.as_secs())).collect()
    }

    #[test]
    fn a_server_may_ask_for_twenty_seconds_in_ten_waits() {
        assert_eq!(waits(true, &busy(429, "20")), [20]);
        assert_eq!(waits(true, &busy(500, "8")), [8, 8]);
        assert_eq!(waits(false, &busy(429, "1")), [1; 10]);
        assert!(waits(true, &busy(429, "21")).is_empty());
        assert!(waits(true, &busy(429, &u64::MAX.to_string())).is_empty());
    }

    #[test]
    fn a_write_that_may_have_landed_is_not_sent_again() {
        let dropped = Err(Failure::Dropped {
            route: String::new(),
        });
        assert!(!waits(true, &dropped).is_empty());
        assert!(waits(false, &dropped).is_empty());
        assert!(waits(false, &busy(503, "1")).is_empty());
    }
}
