//! Objects out of text: YAML, JSON, and whatever terminals and tickets make of them.
//!
//! The text streams through `decode` and `scan`, which cuts it into documents and list items. Only the fragments that
//! pass a byte search are parsed, on all cores.

mod clean;
mod cursor;
pub mod decode;
mod filter;
pub mod fragment;
mod json_scan;
mod lines;
mod lists;
mod objects;
pub mod scan;
#[cfg(test)]
mod tests;
pub mod yaml;

pub use filter::Filter;

use super::content::Content;
use crate::model::{Origin, Problem};
use lists::Lists;
use objects::{Entry, Job};
use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

const BATCH_BYTES: usize = 256 << 10;
const MOST_WAITING: usize = 8;

pub struct Request<'r> {
    pub filter: &'r Filter,
    pub origin: Origin,
    /// The apiVersion and kind of a document that has none.
    pub implied: Option<(&'static str, &'static str)>,
    /// The file was named on the command line, so the user expects something of it.
    pub explicit: bool,
}

impl Request<'_> {
    fn problem(&self, line: usize, message: impl Into<String>) -> Problem {
        Problem::in_file(
            self.origin.file.as_deref().unwrap_or_default(),
            Some(line),
            message,
        )
    }
}

/// What was whole comes back even if the stream fails.
pub fn read(stream: &mut dyn Read, request: &Request) -> (Content, io::Result<()>) {
    let done: Mutex<Vec<(usize, Vec<Entry>)>> = Mutex::default();
    let waiting = AtomicUsize::new(0);
    let work = &|number: usize, jobs: Vec<Job>| {
        let entries = jobs
            .into_iter()
            .flat_map(|job| objects::entries(job, request))
            .collect();
        done.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((number, entries));
    };
    let mut content = Content::default();
    let (summary, read) = rayon::in_place_scope(|scope| {
        let (mut batch, mut bytes, mut number) = (Vec::new(), 0, 0);
        let mut lists = Lists::new(request);
        let scanned = scan::scan(stream, true, &mut |fragment| {
            for job in lists.take(fragment, &mut content) {
                bytes += job.fragment.text.len();
                batch.push(job);
            }
            if bytes >= BATCH_BYTES {
                let (jobs, own, waiting) = (std::mem::take(&mut batch), number, &waiting);
                (bytes, number) = (0, number + 1);
                // With enough work waiting, the scanner does this batch itself. That bounds the memory.
                if waiting.load(Relaxed) >= MOST_WAITING {
                    return work(own, jobs);
                }
                waiting.fetch_add(1, Relaxed);
                scope.spawn(move |_| {
                    work(own, jobs);
                    waiting.fetch_sub(1, Relaxed);
                });
            }
        });
        work(number, batch);
        scanned
    });
    let mut batches = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    batches.sort_by_key(|batch| batch.0);
    objects::gather(batches.into_iter().flat_map(|batch| batch.1), &mut content);
    (content.bytes, content.is_json) = (summary.bytes, summary.only_json);
    explain_emptiness(&summary, request, &mut content);
    (content, read)
}

fn explain_emptiness(summary: &scan::Summary, request: &Request, content: &mut Content) {
    if !content.objects.is_empty() || !content.azure.is_empty() || !content.problems.is_empty() {
        return;
    }
    let file = request.origin.file.as_deref().unwrap_or_default();
    let is_named = !request.filter.named_in(&summary.strays.text).is_empty();
    let prefixed = is_named.then_some((summary.strays.line, "an object is named here, but its lines are not YAML or JSON; take off what stands before them (times, line numbers, a prompt)"));
    // In a tree, such a file is more often a log or a page of prose.
    match summary.unusable.or(prefixed) {
        Some((line, why)) if request.explicit => content.problems.push(request.problem(line, why)),
        Some((_, why)) => content.notes.push(format!("{file}: {why}")),
        None if request.explicit && content.listed.is_empty() => content.notes.push(format!(
            "{file} holds no object that the selected rules read"
        )),
        None => {}
    }
}
