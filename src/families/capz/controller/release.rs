//! The CAPZ controller of a management cluster, and how its versions differ.

use crate::compare::version::{Version, name_and_tag};
use crate::families::capz::kinds::{PROVIDER, controller, manager, provider};
use crate::families::capz::redact::CONTROLLER_IMAGE;
use crate::families::common::kubernetes::{DEPLOYMENT, container};
use crate::model::{Cluster, Kind, Known, Missing, Need, Scope, View, known};

/// The newest release whose source was read. A version that was never given behaves as this one.
const NEWEST: Version = Version(1, 26, 0);
const GATE: &str = "SkipMachinePoolModelReconciliation=";

const VERSION: Need = Need {
    what: "CAPZ's version is not in the input",
    how: "Add the output of:",
};
const GET_DEPLOYMENT: &str =
    "kubectl get deployments -A -l cluster.x-k8s.io/provider=infrastructure-azure -o yaml";

/// What is known of the running controller.
#[derive(Clone)]
pub struct Controller {
    /// `Ok(None)` if it was never given, and `Err` if it was refused or masked.
    version: Known<Option<Version>>,
    has_gate_argument: Known<bool>,
}

impl Controller {
    pub fn of(cluster: &Cluster) -> Controller {
        let manager = find_manager(cluster);
        let tagged = manager.clone().and_then(tagged_version);
        let version = match (tagged, provider_version(cluster)) {
            (Ok(Some(version)), _) | (_, Ok(Some(version))) => Ok(Some(version)),
            (Err(missing), _) | (_, Err(missing)) => Err(missing),
            _ => Ok(None),
        };
        Controller {
            version,
            has_gate_argument: manager.and_then(has_gate_argument),
        }
    }

    pub fn version(&self) -> Known<Version> {
        Ok(self.version.clone()?.unwrap_or(NEWEST))
    }

    /// For a rule that takes no default.
    pub fn given_version(&self) -> Known<Version> {
        self.version.clone()?.ok_or_else(|| Missing::Need {
            need: &VERSION,
            about: None,
            commands: vec![GET_DEPLOYMENT.to_owned()],
        })
    }

    /// It reads every image back as a marketplace image.
    pub fn has_old_converter(&self) -> Known<bool> {
        let version = self.version()?;
        Ok(version < Version(1, 7, 5) || (Version(1, 8, 0)..=Version(1, 8, 2)).contains(&version))
    }

    pub fn sends_gallery_plan(&self) -> Known<bool> {
        Ok(self.version()? >= Version(1, 23, 0))
    }

    pub fn compares_tags(&self) -> Known<bool> {
        Ok((Version(1, 11, 0)..=Version(1, 16, 0)).contains(&self.version()?))
    }

    /// It deletes by comparing an instance with its scale set, not with the spec.
    pub fn refreshes(&self) -> Known<bool> {
        let version = self.version()?;
        Ok((Version(1, 25, 2)..NEWEST).contains(&version) || version > NEWEST)
    }

    /// It counts only ready machines when it looks for a surplus.
    pub fn waits_for_unready(&self) -> Known<bool> {
        let has_backport = (Version(1, 24, 3)..Version(1, 25, 0)).contains(&self.version()?);
        Ok(!has_backport && !self.refreshes()?)
    }

    /// Whether the gate SkipMachinePoolModelReconciliation is on.
    pub fn is_gated(&self) -> Known<bool> {
        let knows_gate = self.version().map(|version| version >= Version(1, 25, 0));
        known::all([knows_gate, self.has_gate_argument.clone()])
    }
}

/// The first that passes the test. With none, it matters whether the kind could be read.
fn first_of<'w>(
    cluster: &'w Cluster,
    kind: Kind,
    pick: impl Fn(View<'w>) -> Known<Option<View<'w>>>,
) -> Known<Option<View<'w>>> {
    let (views, mut doubt) = cluster.seen(kind, Scope::Everywhere).split();
    for view in views {
        match pick(view) {
            Ok(None) => {}
            Err(missing) => doubt = Some(missing),
            found => return found,
        }
    }
    doubt.map_or(Ok(None), Err)
}

/// The Azure Service Operator shares the label and the container's name, so the image decides.
fn find_manager(cluster: &Cluster) -> Known<Option<View<'_>>> {
    first_of(cluster, DEPLOYMENT, |deployment| {
        known::find(deployment.each(controller::CONTAINERS)?, |own| {
            let image = own.get(container::IMAGE)?.unwrap_or_default();
            Ok(name_and_tag(image).0 == CONTROLLER_IMAGE)
        })
    })
}

fn tagged_version(manager: Option<View>) -> Known<Option<Version>> {
    let Some(manager) = manager else {
        return Ok(None);
    };
    Ok(manager.get(container::IMAGE)?.and_then(Version::of_image))
}

fn provider_version(cluster: &Cluster) -> Known<Option<Version>> {
    let found = first_of(cluster, PROVIDER, |view| {
        let is_capz = known::all([
            view.is(provider::NAME, "azure"),
            view.is(provider::TYPE, "InfrastructureProvider"),
        ]);
        Ok(is_capz?.then_some(view))
    });
    let Some(found) = found? else {
        return Ok(None);
    };
    Ok(found.get(provider::VERSION)?.and_then(Version::parse))
}

fn has_gate_argument(manager: Option<View>) -> Known<bool> {
    let Some(manager) = manager else {
        return Ok(false);
    };
    let arguments = manager.each(manager::ARGUMENTS)?;
    let last = arguments
        .iter()
        .filter_map(|argument| argument.strip_prefix("--feature-gates="))
        .flat_map(|gates| gates.split(','))
        .filter_map(|gate| gate.trim().strip_prefix(GATE))
        .next_back();
    // As Go's ParseBool reads it.
    Ok(matches!(
        last,
        Some("1" | "t" | "T" | "true" | "True" | "TRUE")
    ))
}
