//! Logs in to many clusters and reads them side by side. One that is down holds up no other.

use super::discovery;
use super::failure::Failure;
use super::kubeconfig::Target;
use super::list;
use super::options::ReadOptions;
use super::session::Session;
use super::sessions::Sessions;
use super::trace;
use crate::model::{Coverage, Kinds, Listing, Problem, Source};
use crate::source::ClusterInput;
use crate::source::content::Content;
use futures_util::future::join_all;
use indicatif::{ProgressBar, ProgressDrawTarget};
use std::num::NonZeroUsize;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::Instant;

/// Logins, and servers that have not answered yet, cost little but an open file each.
const CONTACTED_AT_ONCE: usize = 64;
/// Lists cost memory, and time on the CPU.
const LISTED_AT_ONCE: usize = 8;

/// A cluster, and what came of logging in to it.
pub struct Connected {
    target: Target,
    session: Result<Session, Failure>,
}

/// Bounds how many clusters are at one step.
struct Slots(Semaphore);

impl Slots {
    fn new(parallel: Option<NonZeroUsize>, usual: usize) -> Slots {
        let count = parallel.map_or(usual, NonZeroUsize::get);
        Slots(Semaphore::new(count.min(Semaphore::MAX_PERMITS)))
    }

    async fn run<T>(&self, step: impl Future<Output = T>) -> T {
        let _slot = self.0.acquire().await;
        step.await
    }
}

/// Credential plugins run here, before anything else draws on the terminal.
pub async fn connect(targets: Vec<Target>, parallel: Option<NonZeroUsize>) -> Vec<Connected> {
    let slots = Slots::new(parallel, CONTACTED_AT_ONCE);
    let connect = async |target: Target| {
        let session = slots.run(Session::open(&target)).await;
        Connected { target, session }
    };
    join_all(targets.into_iter().map(connect)).await
}

pub async fn read(
    connected: Vec<Connected>,
    wanted: &Kinds,
    options: &ReadOptions,
    progress: &ProgressBar,
) -> (Vec<ClusterInput>, Sessions) {
    if trace::is_on() {
        progress.set_draw_target(ProgressDrawTarget::hidden());
    }
    let fleet = Fleet {
        contacted: Slots::new(options.parallel, CONTACTED_AT_ONCE),
        listed: Slots::new(options.parallel, LISTED_AT_ONCE),
        options,
        progress,
    };
    let inputs = join_all(connected.iter().map(|cluster| fleet.read(cluster, wanted))).await;
    let open = connected
        .into_iter()
        .filter_map(|cluster| Some((cluster.target.name, cluster.session.ok()?)));
    (
        inputs,
        Sessions::new(open.collect(), options.extras.clone()),
    )
}

/// What the readings of all clusters share.
struct Fleet<'f> {
    contacted: Slots,
    listed: Slots,
    options: &'f ReadOptions,
    progress: &'f ProgressBar,
}

impl Fleet<'_> {
    /// A cluster that cannot be read is one problem, and hides every kind.
    async fn read(&self, cluster: &Connected, wanted: &Kinds) -> ClusterInput {
        let Connected { target, session } = cluster;
        let wanted: Kinds = wanted
            .iter()
            .copied()
            .filter(|kind| target.may_have(*kind))
            .collect();
        let source = Source {
            format: "live".into(),
            place: session
                .as_ref()
                .map(|session| session.server.clone())
                .unwrap_or_default(),
            is_live: true,
            ..Source::default()
        };
        let mut input = ClusterInput::new(&target.name, source, Content::default());
        input.cluster.role = target.role;
        input.cluster.context = target.context.clone();

        let outcome = match session {
            Ok(session) => {
                self.contacted
                    .run(self.fill(session, &wanted, &mut input))
                    .await
            }
            Err(failure) => Err(failure.clone()),
        };
        if let Err(failure) = outcome {
            let unreadable = wanted
                .iter()
                .map(|kind| (*kind, Listing::of(Coverage::Unreadable)));
            input.cluster.listings = unreadable.collect();
            input
                .content
                .problems
                .push(Problem::new(failure.to_string()));
        }
        self.progress.inc(1);
        input
    }

    /// The time spent waiting for a slot does not count against the cluster.
    async fn fill(
        &self,
        session: &Session,
        wanted: &Kinds,
        input: &mut ClusterInput,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let served = session
            .in_time(Duration::ZERO, discovery::discover(session, wanted))
            .await?;
        let spent = started.elapsed();
        input.cluster.answered = true;
        let list = async {
            list::cluster(session, wanted, &served, self.options, input, self.progress).await;
            Ok(())
        };
        self.listed.run(session.in_time(spent, list)).await
    }
}
