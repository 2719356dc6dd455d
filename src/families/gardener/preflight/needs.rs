//! The extensions that a shoot needs on its destination.

use super::migration::Migration;
use crate::families::gardener::garden::Offer;
use crate::families::gardener::kinds::{dns_provider, offer, pool, seed, shoot, shoot_extension};
use crate::model::{Field, Known, Text, View, known};

/// One kind and type of extension.
pub struct Needed<'w> {
    pub kind: &'static str,
    /// Nothing is needed if the type is absent.
    pub of_type: Known<Option<&'w str>>,
    /// If this is unknown, an extension that is there anyway still passes.
    pub applies: Known<bool>,
}

fn need<'w>(kind: &'static str, holder: Known<View<'w>>, field: Field<Text>) -> Needed<'w> {
    Needed {
        kind,
        of_type: holder.and_then(|holder| holder.get(field)),
        applies: Ok(true),
    }
}

pub fn of<'w>(migration: &Migration<'w>) -> Known<Vec<Needed<'w>>> {
    let (object, destination) = (migration.object()?, migration.destination());
    let mut needs = vec![
        need("BackupBucket", destination.clone(), seed::BACKUP_PROVIDER),
        need("BackupEntry", destination.clone(), seed::BACKUP_PROVIDER),
        need("BackupEntry", migration.source(), seed::BACKUP_PROVIDER),
        need("ControlPlane", destination.clone(), seed::PROVIDER),
        need("DNSRecord", destination, seed::INTERNAL_DNS_TYPE),
    ];
    for provider in object.each_known(shoot::DNS_PROVIDERS) {
        needs.push(Needed {
            applies: provider
                .clone()
                .and_then(|entry| entry.is_true(dns_provider::PRIMARY)),
            ..need("DNSRecord", provider, dns_provider::TYPE)
        });
    }
    needs.retain(|need| need.kind != "DNSRecord" || need.of_type != Ok(Some("unmanaged")));
    let pools = migration.shoot.pools()?;
    if !pools.is_empty() {
        let of_provider = ["ControlPlane", "Infrastructure", "Worker"];
        needs.extend(of_provider.map(|kind| need(kind, Ok(object), shoot::PROVIDER)));
        needs.push(need("Network", Ok(object), shoot::NETWORK_TYPE));
    }
    for entry in &pools {
        needs.push(need("OperatingSystemConfig", Ok(*entry), pool::IMAGE));
        needs.extend(
            entry
                .each_known(pool::RUNTIMES)
                .into_iter()
                .map(|runtime| Needed {
                    kind: "ContainerRuntime",
                    of_type: runtime.map(Some),
                    applies: Ok(true),
                }),
        );
    }
    for entry in object.each_known(shoot::EXTENSIONS) {
        let is_disabled = entry
            .clone()
            .and_then(|entry| entry.is_true(shoot_extension::DISABLED));
        needs.push(Needed {
            applies: known::not(is_disabled),
            ..need("Extension", entry, shoot_extension::TYPE)
        });
    }
    let offers = migration.shoot.garden.offers.iter();
    let offers = offers.filter(|offer| offer.is_of_kind("Extension") != Ok(false));
    needs.extend(offers.map(|offer| Needed {
        kind: "Extension",
        of_type: offer.of_type().map(Some),
        applies: is_automatic(offer, object, !pools.is_empty()),
    }));
    Ok(needs)
}

/// Whether the shoot gets a registered Extension without asking for it.
fn is_automatic(offered: &Offer, object: View, has_workers: bool) -> Known<bool> {
    let entry = offered.entry.clone()?;
    let is_disabled = known::any(object.each_known(shoot::EXTENSIONS).into_iter().map(|own| {
        let own = own?;
        let is_this = offered
            .of_type()
            .and_then(|name| own.is(shoot_extension::TYPE, name));
        known::all([is_this, own.is_true(shoot_extension::DISABLED)])
    }));
    known::all([
        offered.is_of_kind("Extension"),
        known::any([
            entry.includes(offer::AUTO_ENABLE, "shoot"),
            entry.is_true(offer::GLOBALLY_ENABLED),
        ]),
        known::any([Ok(has_workers), entry.is_true(offer::WORKERLESS)]),
        known::not(is_disabled),
    ])
}
