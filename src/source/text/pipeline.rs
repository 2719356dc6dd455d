//! Scans a text on one thread, and has its fragments parsed in batches on the others.

use super::conclude::conclude;
use super::fragment::Fragment;
use super::harvest::Harvest;
use super::job::Job;
use super::lines::may_hold_anchor;
use super::lists::Lists;
use super::parsed::{MAP_WEIGHT, NODE_WEIGHT};
use super::request::Request;
use super::{objects, scan, yaml};
use crate::model::limits::{self, Limit};
use crate::source::budget::Budget;
use crate::source::content::Content;
use crate::source::error::ReadError;
use std::collections::BTreeMap;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

const BATCH_BYTES: usize = 256 << 10;
/// With so much waiting, the scanner does a batch itself. That bounds the memory.
const MOST_WAITING: usize = 8;

/// For a text that was not unpacked from anything.
pub fn read(stream: &mut dyn Read, request: &Request) -> (Content, Result<(), ReadError>) {
    read_within(&Budget::ample(), stream, request)
}

/// What was whole comes back even if the stream fails.
pub fn read_within(
    budget: &Budget,
    stream: &mut dyn Read,
    request: &Request,
) -> (Content, Result<(), ReadError>) {
    let done: Mutex<BTreeMap<usize, Harvest>> = Mutex::default();
    let waiting = &AtomicUsize::new(0);
    let work = &|batch: Batch| {
        let mut harvest = Harvest::default();
        for job in batch.jobs {
            objects::read(job, request, budget, &mut harvest);
        }
        harvest.content.shorten_problems();
        let mut done = done.lock().unwrap_or_else(PoisonError::into_inner);
        done.insert(batch.number, harvest);
    };
    let mut lists = Lists::new(request);
    let (summary, read) = rayon::in_place_scope(|scope| {
        let (mut batch, mut copied) = (Batch::default(), 0);
        let mut queue = |job: Job| match batch.add(job) {
            Some(full) if waiting.load(Relaxed) >= MOST_WAITING => work(full),
            Some(full) => {
                waiting.fetch_add(1, Relaxed);
                scope.spawn(move |_| {
                    work(full);
                    waiting.fetch_sub(1, Relaxed);
                });
            }
            None => {}
        };
        let scanned = scan::scan_within(budget, stream, true, &mut |mut fragment| {
            count_aliases(&mut fragment, &mut copied, request);
            lists.take(fragment, &mut queue);
        });
        work(batch);
        scanned
    });
    let mut harvest = Harvest::default();
    for problem in lists.problems {
        harvest.content.damage(problem);
    }
    let batches = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    batches
        .into_values()
        .for_each(|later| harvest.append(later));
    (conclude(harvest, summary, request), read)
}

#[derive(Default)]
struct Batch {
    number: usize,
    jobs: Vec<Job>,
    bytes: usize,
}

impl Batch {
    /// Returns the batch once it is full, and starts the next.
    fn add(&mut self, job: Job) -> Option<Batch> {
        self.bytes += size_of::<Job>() + job.fragment.text.len();
        self.jobs.push(job);
        let next = Batch {
            number: self.number + 1,
            ..Batch::default()
        };
        (self.bytes >= BATCH_BYTES).then(|| std::mem::replace(self, next))
    }
}

/// The limit is for the whole file, so it is counted in the text's order.
fn count_aliases(fragment: &mut Fragment, copied: &mut usize, request: &Request) {
    if fragment.is_json
        || !may_hold_anchor(&fragment.text)
        || !request.filter.may_hold(&fragment.text)
    {
        return;
    }
    let own = yaml::copied_nodes(&fragment.as_str());
    if *copied + own > limits::ALIAS_NODES {
        return fragment.spoil(fragment.line, Limit::Aliases);
    }
    *copied += own;
    fragment.weight = own * (NODE_WEIGHT + MAP_WEIGHT / 2);
}
