//! The objects of a message side by side, with each value that differs marked.

use crate::families::common::machine_api::MACHINE;
use crate::model::printable::some_of;
use crate::model::{Finding, Obj, Path};
use crate::report::Report;
use crate::report::groups::{field, shown};
use crate::report::machines::is_master;
use crate::report::message::{Message, Part};
use crate::report::words::distinct;
use std::collections::BTreeSet;

/// More objects than this get a table for each set of values, not a column each.
const SIDE_BY_SIDE: usize = 6;

/// A table of fields.
pub struct Grid {
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// One value.
pub struct Cell {
    pub text: String,
    pub differs: bool,
}

impl Cell {
    fn plain(text: String) -> Cell {
        Cell {
            text,
            differs: false,
        }
    }
}

pub fn of(report: &Report, message: &Message) -> Vec<Grid> {
    let lead = message.lead();
    let is_small = lead.findings.len() <= SIDE_BY_SIDE && lead.by_cluster().len() == 1;
    let mut grids = if is_small {
        vec![side_by_side(report, message)]
    } else {
        let parts = message.parts();
        let is_only = parts.len() == 1;
        let grid = |part| of_part(report, message, part, is_only);
        parts.into_iter().map(grid).collect()
    };
    grids.retain(|grid| !grid.rows.is_empty());
    grids
}

fn of_part(report: &Report, message: &Message, part: Part, is_only: bool) -> Grid {
    let row = |texts: Vec<String>| {
        let mut cells = Vec::from_iter(texts.into_iter().map(Cell::plain));
        if let Some(actual) = cells.last_mut() {
            actual.differs = true;
        }
        cells
    };
    let titles = part.findings.iter().map(|finding| report.title(finding));
    Grid {
        caption: if is_only {
            String::new()
        } else {
            some_of(titles, SIDE_BY_SIDE)
        },
        header: message.header(),
        rows: part.rows.into_iter().map(row).collect(),
    }
}

fn side_by_side(report: &Report, message: &Message) -> Grid {
    let findings = || message.groups.iter().flat_map(|group| &group.findings);
    let objects = with_other_masters(report, &message.lead().findings);
    let differences = findings().flat_map(|finding| &finding.differences);
    let actual = |object: &Obj, path: &Path| {
        let own = findings().filter(|finding| finding.object == *object);
        let mut differences = own.flat_map(|finding| &finding.differences);
        match differences.find(|difference| difference.path == *path) {
            Some(difference) => Cell {
                text: shown(&difference.actual),
                differs: true,
            },
            None => Cell::plain(shown(&object.value_at(path))),
        }
    };
    let row = |path: &Path| {
        let mut cells = vec![Cell::plain(field(path))];
        for group in &message.groups {
            let own = group
                .findings
                .iter()
                .flat_map(|finding| &finding.differences);
            let here = own.filter(|difference| difference.path == *path);
            let expected = distinct(here.map(|difference| shown(&difference.expected)));
            cells.push(Cell::plain(expected.join(" / ")));
        }
        cells.extend(objects.iter().map(|object| actual(object, path)));
        cells
    };
    let mut header = message.header();
    header.pop();
    header.extend(objects.iter().map(|object| object.name.clone()));
    let paths = BTreeSet::from_iter(differences.map(|difference| &difference.path));
    Grid {
        caption: String::new(),
        header,
        rows: paths.into_iter().map(row).collect(),
    }
}

/// Beside a master stand those that do not differ.
fn with_other_masters<'r>(report: &Report<'r>, findings: &[&'r Finding]) -> Vec<&'r Obj> {
    let own: Vec<&Obj> = findings.iter().map(|finding| &finding.object).collect();
    if !own.iter().all(|object| is_master(object)) {
        return own;
    }
    let cluster = report.world.cluster(&own[0].cluster).into_iter();
    let machines = cluster.flat_map(|cluster| cluster.stored_in(MACHINE, &own[0].namespace));
    let mut all =
        Vec::from_iter(machines.filter(|machine| is_master(machine) && !own.contains(machine)));
    if own.len() + all.len() > SIDE_BY_SIDE {
        return own;
    }
    all.extend(own);
    all.sort_by_key(|object| &object.name);
    all
}
