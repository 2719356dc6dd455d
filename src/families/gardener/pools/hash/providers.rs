//! What each provider extension adds to the hash, in the order in which it adds it.

use super::assigned;
use super::config::Row::{Always, Each, Optional, Within};
use super::config::{ConfigTable, Row, add_rows};
use super::ingredient::{Ingredient, Reading, Topic};
use crate::compare::version::Version;
use crate::families::gardener::pools::pool::Pool;
use crate::families::gardener::pools::setting::Setting;
use crate::model::Known;

/// A provider extension whose hash is modelled.
pub struct Provider {
    pub name: &'static str,
    pub rolling: &'static [Ingredient],
    pub in_place: &'static [Ingredient],
    /// None if every release takes the same few fields of a `providerConfig`.
    pub config: Option<&'static ConfigTable>,
    /// A MachineDeployment ends in its zone's name rather than its position, and so does its class.
    pub names_zones: bool,
}

pub fn of(pool: &Pool) -> Known<Option<&'static Provider>> {
    let name = pool.shoot.provider()?;
    Ok(PROVIDERS.iter().find(|provider| provider.name == name))
}

/// None if the pool's provider is not modelled, or if all its releases hash alike.
pub fn config_table(pool: &Pool) -> Known<Option<&'static ConfigTable>> {
    Ok(of(pool)?.and_then(|provider| provider.config))
}

const PROVIDERS: &[Provider] = &[
    Provider {
        name: "aws",
        rolling: &[
            ENCRYPTED,
            data(|pool| in_order(pool, AWS_VOLUME)),
            data(|pool| AWS.read(pool)),
        ],
        in_place: &[ENCRYPTED],
        config: Some(&AWS),
        names_zones: false,
    },
    Provider {
        name: "azure",
        rolling: &[
            data(|pool| in_order(pool, &[Optional("size"), Optional("type")])),
            Ingredient::new(Topic::Other, identity).assigned(assigned::identity),
            CONSTANT.assigned(assigned::scale_set),
            CONSTANT.assigned(assigned::own_subnet),
            data(|pool| AZURE.read(pool)),
        ],
        in_place: &[],
        config: Some(&AZURE),
        names_zones: true,
    },
    Provider {
        name: "gcp",
        rolling: &[
            data(|pool| {
                by_name(
                    pool,
                    &[Optional("name"), Optional("size"), Optional("type")],
                )
            }),
            data(|pool| GCP.read(pool)),
        ],
        in_place: &[],
        config: Some(&GCP),
        names_zones: false,
    },
    Provider {
        name: "openstack",
        rolling: &[
            data(|pool| Reading::of(pool.config(), &["serverGroup.policy"]))
                .assigned(assigned::server_group),
            data(rolling_labels),
            data(security_groups),
        ],
        in_place: &[],
        config: None,
        names_zones: false,
    },
];

const ENCRYPTED: Ingredient = Ingredient::new(Topic::Other, |pool| {
    Reading::of(pool.volume(), &["encrypted"])
});
/// For a name that no edit of a pool changes.
const CONSTANT: Ingredient =
    Ingredient::new(Topic::Other, |pool| Ok(Reading::at(pool.entry.into())));
pub const AWS_VOLUME: &[Row] = &[Optional("size"), Optional("type"), Optional("encrypted")];

const AWS: ConfigTable = ConfigTable {
    modelled_since: Version(1, 62, 0),
    rows_since: Version(1, 67, 0),
    rows_for: Version(1, 34, 0),
    rows: &[
        Optional("volume.iops"),
        Optional("volume.throughput"),
        Each(
            "dataVolumes",
            &[
                Always("name", ""),
                Optional("iops"),
                Optional("throughput"),
                Optional("snapshotID"),
            ],
        ),
        Optional("iamInstanceProfile.name"),
        Optional("iamInstanceProfile.arn"),
        Optional("instanceMetadataOptions.httpTokens"),
        Optional("instanceMetadataOptions.httpPutResponseHopLimit"),
        Optional("cpuOptions.coreCount"),
        Optional("cpuOptions.threadsPerCore"),
        Optional("capacityReservation.capacityReservationPreference"),
        Optional("capacityReservation.capacityReservationId"),
        Optional("capacityReservation.capacityReservationResourceGroupArn"),
        Within("instanceMarketOptions", &[Always("marketType", "")]),
        Each(
            "networkInterfaces",
            &[
                Always("type", "interface"),
                Always("deviceIndex", "0"),
                Optional("networkCardIndex"),
                Within(
                    "networkCardIndexRange",
                    &[Always("from", "0"), Always("to", "0")],
                ),
                Optional("subnetID"),
            ],
        ),
        Optional("placement.groupId"),
        Optional("placement.tenancy"),
        Optional("placement.hostId"),
        Optional("placement.partitionNumber"),
        Optional("placement.affinity"),
    ],
};

const AZURE: ConfigTable = ConfigTable {
    modelled_since: Version(1, 53, 0),
    rows_since: Version(1, 60, 0),
    rows_for: Version(1, 35, 0),
    rows: &[
        Optional("volume.caching"),
        Each(
            "dataVolumes",
            &[
                Always("name", ""),
                Optional("imageRef.urn"),
                Optional("imageRef.id"),
                Optional("imageRef.communityGalleryImageID"),
                Optional("imageRef.sharedGalleryImageID"),
            ],
        ),
        Within(
            "diagnosticsProfile",
            &[Always("enabled", "false"), Optional("storageURI")],
        ),
        Optional("capacityReservation.capacityReservationGroupID"),
    ],
};

const GCP: ConfigTable = ConfigTable {
    modelled_since: Version(1, 44, 0),
    rows_since: Version(1, 50, 0),
    rows_for: Version(1, 35, 0),
    rows: &[
        Within(
            "gpu",
            &[Always("acceleratorType", ""), Always("count", "0")],
        ),
        Within("volume", &[Always("interface", "")]),
        Within(
            "volume.encryption",
            &[Always("kmsKeyName", ""), Always("kmsKeyServiceAccount", "")],
        ),
        Optional("bootVolume.provisionedIops"),
        Optional("bootVolume.provisionedThroughput"),
        Within("bootVolume", &[Always("storagePool", "")]),
        Each(
            "dataVolumes",
            &[
                Always("name", ""),
                Optional("provisionedIops"),
                Optional("provisionedThroughput"),
                Optional("sourceImage"),
            ],
        ),
        Optional("minCpuPlatform"),
        Within("serviceAccount", &[Always("email", "")]),
        Each("serviceAccount.scopes", &[Optional("")]),
    ],
};

const fn data(read: super::ingredient::Read) -> Ingredient {
    Ingredient::new(Topic::ProviderData, read)
}

/// The data volumes, as they are listed.
pub fn in_order<'w>(pool: &Pool<'w>, rows: &[Row]) -> Known<Reading<'w>> {
    volumes(pool, pool.data_volumes().entries()?, rows)
}

/// The data volumes, sorted by name.
pub fn by_name<'w>(pool: &Pool<'w>, rows: &[Row]) -> Known<Reading<'w>> {
    volumes(pool, sorted_volumes(pool)?, rows)
}

pub fn sorted_volumes<'w>(pool: &Pool<'w>) -> Known<Vec<Setting<'w>>> {
    let mut named = Vec::new();
    for volume in pool.data_volumes().entries()? {
        named.push((volume.at("name").text()?, volume));
    }
    named.sort_by_key(|(name, _)| *name);
    Ok(named.into_iter().map(|(_, volume)| volume).collect())
}

fn volumes<'w>(pool: &Pool<'w>, entries: Vec<Setting<'w>>, rows: &[Row]) -> Known<Reading<'w>> {
    let mut reading = Reading::at(pool.data_volumes());
    for volume in entries {
        add_rows(&mut reading, volume, rows)?;
    }
    Ok(reading)
}

fn identity<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    Reading::of(
        pool.shoot.infrastructure,
        &["identity.name", "identity.resourceGroup"],
    )
}

fn rolling_labels<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    let mut reading = Reading::at(pool.config());
    for label in pool.config().at("machineLabels").entries()? {
        if label.at("triggerRollingOnUpdate").is_true()? {
            let name = label.at("name").text()?.unwrap_or_default();
            let value = label.at("value").text()?.unwrap_or_default();
            reading.add(format!("{name}={value}"), label);
        } else {
            reading.depends_on("", label);
        }
    }
    reading.items.sort();
    Ok(reading)
}

fn security_groups<'w>(pool: &Pool<'w>) -> Known<Reading<'w>> {
    let mut reading = Reading::at(pool.config());
    let rows = [Each("additionalSecurityGroups", &[Optional("")])];
    add_rows(&mut reading, pool.config(), &rows)?;
    reading.items.sort();
    Ok(reading)
}
