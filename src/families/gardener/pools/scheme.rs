//! Which hash a running pool is on, and whether the model gives the names that the seed has.

use super::hash::names::{self, SHORT_DIGITS, Zone};
use super::hash::providers::{self, Provider};
use super::kinds::{deployment, worker_pool};
use super::pool::{Form, Pool};
use super::running::Running;
use crate::compare::version::Version;
use crate::families::gardener::extension;
use crate::families::gardener::kinds::shoot;
use crate::families::gardener::shoot::Shoot;
use crate::model::{Assume, Known, Missing, Need, View};

/// The first gardenlet that gives new pools the present hash by default.
pub const NEW_HASH_BY_DEFAULT: Version = Version(1, 126, 0);

const OTHER_NAMES: Need = Need {
    what: "its MachineClass or Secret on the seed has another name than the known worker pool \
           hash gives, so it is not known which edits replace its nodes",
    how: "If a reconcile is under way, read the seed again after it. \
          Otherwise this Gardener or its extension hashes pools in a way that is not modelled.",
};
const OLD_CONFIG: Need = Need {
    what: "how the pool's older hash or extension takes providerConfig and dataVolumes \
           is not modelled",
    how: "Expect that the edit replaces the pool's nodes.",
};
const OLD_KUBELET: Need = Need {
    what: "how Gardener before v1.126 hashes the kubelet's settings is not modelled",
    how: "Expect that the edit replaces the pool's nodes.",
};
pub const OTHER_PROVIDER: Need = Need {
    what: "what this provider's extension does on such an edit is not modelled",
    how: "Look in the extension's documentation for what rolls a pool.",
};

/// Who asks. A plan must answer from a Shoot alone, so it assumes more than a rule may.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    Plan,
    Rule,
}

/// How far the model holds for one running pool.
pub struct Scheme {
    /// Fails if the seed's objects contradict the model, or cannot be checked against it.
    pub holds: Known<()>,
    /// Fails if the effect of an edit of `providerConfig` or `dataVolumes` is not known.
    pub config: Known<Form>,
    /// The same for the kubelet's hashed settings.
    pub kubelet: Known<()>,
    /// The extension's version is not known, and is taken for the latest.
    pub assumes_latest: bool,
}

impl Scheme {
    pub fn of(running: &Running, pool: &Pool, asker: Asker) -> Scheme {
        let is_v1 = is_on_v1(running, pool, asker);
        let release = release(running.shoot, pool, asker);
        let expected = expected_form(pool, release.clone());
        let first = expected
            .clone()
            .or_assume(Form::Current, "the other form is tried next");
        let fitting = fitting_form(running, pool, first);
        let config = is_v1.clone().and_then(|is_v1| {
            if is_v1 {
                return Err(OLD_CONFIG.of(about(running.shoot, pool)));
            }
            expected?;
            Ok(fitting.clone().or_assume(first, "`holds` has the doubt"))
        });
        Scheme {
            holds: fitting.map(drop),
            config,
            kubelet: takes_kubelet(running, pool, is_v1),
            assumes_latest: release == Ok(None)
                && matches!(providers::config_table(pool), Ok(Some(_))),
        }
    }
}

/// For a message about missing evidence.
fn about(shoot: &Shoot, pool: &Pool) -> String {
    format!("pool {} of {}", pool.name, shoot.title())
}

/// Whether a Worker's pool is on hash v1, whose key ends in five digits.
pub fn shows_v1(deployed: View) -> Known<bool> {
    if deployed.has(worker_pool::KEY)? {
        return Ok(false);
    }
    let key = deployed.get(worker_pool::KEY_LABEL)?.unwrap_or_default();
    let (_, digits) = key.rsplit_once('-').unwrap_or_default();
    Ok(digits.len() == SHORT_DIGITS && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn is_on_v1(running: &Running, pool: &Pool, asker: Asker) -> Known<bool> {
    if let Some(deployed) = running.deployed(pool.name)? {
        if shows_v1(deployed)? {
            return Ok(true);
        }
        if deployed.has(worker_pool::KEY)? {
            return Ok(false);
        }
    }
    Ok(asker == Asker::Plan && pool.shoot.predates(NEW_HASH_BY_DEFAULT)?)
}

fn takes_kubelet(running: &Running, pool: &Pool, is_v1: Known<bool>) -> Known<()> {
    if is_v1? && pool.shoot.predates(NEW_HASH_BY_DEFAULT)? {
        return Err(OLD_KUBELET.of(about(running.shoot, pool)));
    }
    Ok(())
}

/// The extension's version on the seed that runs the shoot. None stands for the latest.
fn release(shoot: &Shoot, pool: &Pool, asker: Asker) -> Known<Option<Version>> {
    let find = || {
        let (object, provider) = (shoot.object()?, pool.shoot.provider()?);
        let Some(seed) = object.get(shoot::CURRENT_SEED)? else {
            return Ok(None);
        };
        if extension::find(shoot, seed, provider)?.is_none() {
            return Ok(None);
        }
        extension::version(shoot, seed, provider).map(Some)
    };
    match asker {
        Asker::Plan => Ok(find().or_assume(None, "the plan's notes say what was assumed")),
        Asker::Rule => find(),
    }
}

fn expected_form(pool: &Pool, release: Known<Option<Version>>) -> Known<Form> {
    let lacks = |need: &'static Need| -> Missing { need.of(format!("pool {}", pool.name)) };
    let provider = providers::of(pool)?.ok_or_else(|| lacks(&OTHER_PROVIDER))?;
    let Some(table) = provider.config else {
        return Ok(Form::Current);
    };
    match release? {
        Some(release) if release < table.modelled_since => Err(lacks(&OLD_CONFIG)),
        Some(release) => Ok(table.form_in(release)),
        None => Ok(Form::Current),
    }
}

/// The form in which the pool gives the seed's names. Where both do, `first`.
fn fitting_form(running: &Running, pool: &Pool, first: Form) -> Known<Form> {
    let (Some(worker), Some(deployed)) = (running.worker, running.deployed(pool.name)?) else {
        return Ok(first);
    };
    let Some(key) = deployed.get(worker_pool::KEY)? else {
        return Ok(first);
    };
    if names::key(pool)? == key {
        let Some(provider) = providers::of(pool)? else {
            return Ok(first);
        };
        for form in [first, Form::Current, Form::AlwaysRaw] {
            if gives_classes(running, provider, worker, &pool.in_form(form), key)? {
                return Ok(form);
            }
        }
    }
    Err(OTHER_NAMES.of(about(running.shoot, pool)))
}

fn gives_classes(
    running: &Running,
    provider: &Provider,
    worker: View,
    pool: &Pool,
    key: &str,
) -> Known<bool> {
    for (position, name) in pool.zones()?.into_iter().enumerate() {
        let zone = Zone { position, name };
        if let Some(object) = running.deployment(pool, zone)?
            && let Some(class) = object.get(deployment::CLASS)?
            && class != names::class(provider, worker, pool, key, zone)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}
