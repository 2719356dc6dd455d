//! One master against the Machine that the operator would create in its place.

use super::analysis::{ControlPlane, Master, Template, known};
use super::domains::Domain;
use super::named_domains::last_segment;
use super::provider_spec::Platform;
use super::{admission, webhook};
use crate::families::legacy::compare::typed::as_written;
use crate::families::legacy::model::{Difference, Json, Path};
use crate::families::legacy_openshift::DOMAINS;
use serde_json::Value;

#[derive(Default)]
pub struct Verdict {
    /// Relative to the provider spec. `expected` is spelt as JSON that could be written.
    pub differences: Vec<Difference>,
    /// Masked places, which may hide a difference.
    pub uncompared: Vec<Path>,
    pub moves_to: Option<Domain>,
}

/// Fails with the reasons for which the operator halts instead.
pub fn reach(
    plane: &ControlPlane,
    template: &Template,
    master: &Master,
    domain: Option<&Domain>,
) -> Result<Verdict, Vec<String>> {
    let (platform, domains) = (template.platform, plane.domains(template.platform));
    let actual = master
        .decoded
        .as_ref()
        .map_or(&Value::Null, |decoded| &decoded.value);
    let mut masked = [template.masked.as_slice(), &master.masked].concat();
    if domain.is_some() && placement_is_masked(plane, template) {
        masked.extend(domains.fields());
    }

    let mut spec = template.decoded.value.clone();
    if let Some(domain) = domain {
        domains
            .inject(domain, &mut spec)
            .map_err(|name| vec![admission::undefined_domain(&name)])?;
    }
    let mut spec = platform.encode(&spec);
    let region = plane
        .infrastructure
        .and_then(|object| known(object, "status.platformStatus.aws.region"));
    let region = region
        .or(actual.word("placement.region"))
        .unwrap_or("(the cluster's region)");
    masked.extend(webhook::apply_defaults(
        platform,
        &mut spec,
        plane.id.as_deref(),
        region,
    ));
    if !plane.ignores_boot_image() {
        webhook::default_boot_image(platform, &mut spec);
    }
    let refusals = webhook::refusals(platform, &spec, &masked);
    if !refusals.is_empty() {
        return Err(refusals
            .iter()
            .map(|why| format!("the Machine webhook refuses a master built from it: {why}"))
            .collect());
    }
    let expected = platform
        .decode(&spec, &template.masked)
        .map_err(|why| vec![format!("a master built from it {why}")])?
        .value;

    let ignored = platform
        .boot_image()
        .filter(|_| plane.ignores_boot_image())
        .map(|place| place.paths(&expected))
        .unwrap_or_default();
    let counts = |difference: &Difference| {
        let same_image = platform == Platform::Vsphere
            && difference.path == Path::from("template")
            && last_segment(difference.expected.text(""))
                == last_segment(difference.actual.text(""));
        !same_image
            && !ignored
                .iter()
                .chain(&masked)
                .any(|path| difference.path.starts_with(path))
    };
    let differences = platform
        .differences(&expected, actual)
        .into_iter()
        .filter(counts)
        .map(|Difference { path, expected, .. }| Difference {
            expected: platform.encode_at(&path, &expected),
            actual: as_written(&path, &master.written)
                .read(&master.written)
                .clone(),
            path,
        });
    Ok(Verdict {
        differences: differences.collect(),
        moves_to: domain
            .filter(|domain| master.domain.as_ref() != Some(domain))
            .cloned(),
        // The zone is compared, and it names the region.
        uncompared: masked
            .iter()
            .filter(|path| **path != Path::from("placement.region") && !ignored.contains(path))
            .cloned()
            .collect(),
    })
}

/// One masked domain can shift the domain of every index.
fn placement_is_masked(plane: &ControlPlane, template: &Template) -> bool {
    let domains = plane.domains(template.platform);
    let fields: Vec<Path> = domains
        .fields()
        .into_iter()
        .filter(|field| *field != Path::from("network"))
        .collect();
    plane.set.is_masked(DOMAINS)
        || (domains.are_named()
            && plane.infrastructure.is_some_and(|object| {
                object.is_masked(
                    format!("spec.platformSpec.{}.failureDomains", domains.list_key()).as_str(),
                )
            }))
        || plane
            .masters
            .iter()
            .flat_map(|master| &master.masked)
            .any(|path| fields.iter().any(|field| field.overlaps(path)))
}
