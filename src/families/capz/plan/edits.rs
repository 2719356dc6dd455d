//! Sorts the edits that bear on a pool by what CAPZ makes of them.

use crate::families::capz::kinds::{TOPOLOGY_LABEL, capi_cluster, owner, pool};
use crate::model::{Change, Edit, Field, Known, Missing, Path, Whole};

/// What an edit touches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Touch {
    Image,
    Version,
    WindowsVersion,
    Size,
    Zones,
    Tags,
    Replicas,
    /// A later update carries it, for the VMs that are made after that.
    NewVms,
    /// The same, for values that are never kept.
    SecretOfNewVms,
    /// No update carries it.
    Network,
    /// It may start or stall what is due.
    Pace,
    Nothing,
    /// Azure cannot make it, although no webhook stops it.
    NeedsNewPool,
    /// Cluster API's topology controller owns the object, and may undo the edit.
    Topology,
    Unmodelled,
}

/// The first prefix that fits decides.
type Table = [(&'static str, Touch)];

const POOL: &Table = &[
    (pool::IMAGE.pattern(), Touch::Image),
    (pool::WINDOWS_VERSION.pattern(), Touch::WindowsVersion),
    (pool::SIZE.pattern(), Touch::Size),
    (pool::TAGS.pattern(), Touch::Tags),
    (pool::LOCATION.pattern(), Touch::NeedsNewPool),
    (pool::MODE.pattern(), Touch::NeedsNewPool),
    (pool::OS_TYPE.pattern(), Touch::NeedsNewPool),
    (pool::OS_DISK.pattern(), Touch::NewVms),
    (pool::DATA_DISKS.pattern(), Touch::NewVms),
    (pool::SSH_KEY.pattern(), Touch::NewVms),
    (pool::SPOT.pattern(), Touch::NewVms),
    (pool::SECURITY.pattern(), Touch::NewVms),
    (pool::DIAGNOSTICS.pattern(), Touch::NewVms),
    (pool::CAPABILITIES.pattern(), Touch::NewVms),
    (pool::EXTENSIONS.pattern(), Touch::SecretOfNewVms),
    (pool::TERMINATE_TIMEOUT.pattern(), Touch::NewVms),
    (pool::NO_BOOTSTRAP_EXTENSION.pattern(), Touch::NewVms),
    (pool::IDENTITY.pattern(), Touch::NewVms),
    (pool::USER_IDENTITIES.pattern(), Touch::NewVms),
    (pool::ROLE.pattern(), Touch::NewVms),
    (pool::FAULT_DOMAINS.pattern(), Touch::NewVms),
    (pool::ZONE_BALANCE.pattern(), Touch::NewVms),
    (pool::INTERFACES.pattern(), Touch::Network),
    (pool::SUBNET.pattern(), Touch::Network),
    (pool::ACCELERATED.pattern(), Touch::Network),
    (pool::STRATEGY.pattern(), Touch::Pace),
    (pool::PAUSED.pattern(), Touch::Pace),
    (pool::PROVIDER_ID.pattern(), Touch::Nothing),
    (pool::PROVIDER_IDS.pattern(), Touch::Nothing),
];
const OWNER: &Table = &[
    (owner::VERSION.pattern(), Touch::Version),
    (owner::ZONES.pattern(), Touch::Zones),
    (owner::REPLICAS.pattern(), Touch::Replicas),
    (owner::BOOTSTRAP.pattern(), Touch::NewVms),
    (owner::MANAGED_BY.pattern(), Touch::Pace),
    (owner::PROVIDER_IDS.pattern(), Touch::Nothing),
    (owner::MIN_READY.pattern(), Touch::Nothing),
    (owner::MACHINE_MIN_READY.pattern(), Touch::Nothing),
    (owner::MACHINE_METADATA.pattern(), Touch::Nothing),
    (owner::DELETION.pattern(), Touch::Nothing),
    (owner::DRAIN_TIMEOUT.pattern(), Touch::Nothing),
    (owner::DETACH_TIMEOUT.pattern(), Touch::Nothing),
    (owner::DELETION_TIMEOUT.pattern(), Touch::Nothing),
];
const CLUSTER: &Table = &[(capi_cluster::PAUSED.pattern(), Touch::Pace)];
const BOOTSTRAP_CONFIG: &Table = &[("spec", Touch::SecretOfNewVms)];
const ANY_OBJECT: &Table = &[
    ("metadata.labels", Touch::Nothing),
    ("metadata.annotations", Touch::Nothing),
];

/// The edits of a pool, its MachinePool, its Cluster and its bootstrap config.
#[derive(Default)]
pub struct Edits {
    sorted: Vec<(Touch, Path)>,
    /// Those whose old or new value is not known, so that they may be no edit at all.
    pub doubtful: Vec<(Path, Missing)>,
}

impl Edits {
    pub fn add_pool(&mut self, change: &Change) {
        self.add(change, POOL, is_owned_by_topology(change));
    }

    pub fn add_owner(&mut self, change: &Change) {
        self.add(change, OWNER, is_owned_by_topology(change));
    }

    pub fn add_cluster(&mut self, change: &Change) {
        self.add(change, CLUSTER, Ok(false));
    }

    /// The state seldom has it, and then all of its spec may be new.
    pub fn add_bootstrap_config(&mut self, change: &Change) {
        if change.old().is_none() {
            self.sorted.push((Touch::SecretOfNewVms, "spec".into()));
        }
        self.add(change, BOOTSTRAP_CONFIG, Ok(false));
    }

    fn add(&mut self, change: &Change, table: &Table, is_owned: Known<bool>) {
        for edit in &change.edits {
            match sort(change, edit, table, &is_owned) {
                Ok(touch) => self.sorted.push((touch, edit.path.clone())),
                Err(missing) => self.doubtful.push((edit.path.clone(), missing)),
            }
        }
    }

    pub fn has(&self, touch: Touch) -> bool {
        self.sorted.iter().any(|(own, _)| *own == touch)
    }

    pub fn paths(&self, touches: &[Touch]) -> Vec<Path> {
        let wanted = self.sorted.iter().filter(|(own, _)| touches.contains(own));
        wanted.map(|(_, path)| path.clone()).collect()
    }

    pub fn all_paths(&self) -> Vec<Path> {
        let sorted = self.sorted.iter().map(|(_, path)| path);
        let doubtful = self.doubtful.iter().map(|(path, _)| path);
        sorted.chain(doubtful).cloned().collect()
    }
}

fn sort(change: &Change, edit: &Edit, table: &Table, is_owned: &Known<bool>) -> Known<Touch> {
    if edit.path.starts_with(&"spec".into()) && is_owned.clone()? {
        return Ok(Touch::Topology);
    }
    let mut rows = table.iter().chain(ANY_OBJECT);
    let Some(&(prefix, touch)) = rows.find(|(prefix, _)| edit.path.starts_with(&(*prefix).into()))
    else {
        return Ok(Touch::Unmodelled);
    };
    if edit.is_hidden && !matches!(touch, Touch::Nothing | Touch::SecretOfNewVms) {
        for side in change.old().into_iter().chain([change.current()]) {
            side.get(Field::<Whole>::new(prefix))?;
        }
    }
    Ok(touch)
}

fn is_owned_by_topology(change: &Change) -> Known<bool> {
    Ok(change.current().label(TOPOLOGY_LABEL)?.is_some())
}
