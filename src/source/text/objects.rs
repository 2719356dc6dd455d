//! Parses one fragment if it may concern us, and says what it means that it does not parse.

use super::defect::{Defect, ParseError};
use super::filter::names_azure;
use super::finder::{Finder, Place};
use super::fragment::{Fragment, Role};
use super::harvest::Harvest;
use super::job::{ItemType, Job};
use super::naming::suspected_in;
use super::parsed::heaviest;
use super::request::Request;
use super::summary::Leftover;
use crate::families::catalog;
use crate::model::{Json, Kind};
use crate::source::budget::Budget;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a parse counts for in the budget: so many pieces, and one for each so much of weight.
const PIECES_OF_A_PARSE: usize = 8;
const WEIGHT_OF_A_PIECE: usize = 2048;
/// Trees that may be heavier are built one at a time, however many cores there are.
const HEAVY: usize = 64 << 20;

pub fn read(job: Job, request: &Request, budget: &Budget, harvest: &mut Harvest) {
    let implied = || Some(ItemType::new(request.implied?.0, request.implied?.1));
    let of_type = job.of_type.or_else(implied);
    let typed = of_type
        .as_ref()
        .and_then(|of_type| catalog::identify(&of_type.api_version, &of_type.kind))
        .filter(|kind| request.filter.wanted().contains(kind));
    let fragment = &job.fragment;
    if let Some(error) = &fragment.error {
        return report(fragment, error, typed, job.is_in_our_list, request, harvest);
    }
    // A list's envelope names no kind, but may say that more pages exist.
    if typed.is_none()
        && !job.is_in_our_list
        && !request.filter.may_hold(&fragment.text)
        && !fragment.holds("continue")
    {
        return;
    }
    let _turn = wait_if_heavy(fragment);
    let mut finder = Finder::new(request, fragment, harvest);
    let packed = request.filter.takes_short_cuts().then(|| fragment.pack());
    let parsed = match packed.flatten() {
        Some(packed) if finder.take_packed(&packed).is_some() => {
            return spend_parse(budget, packed.weight);
        }
        Some(packed) => Ok(packed.into_tree()),
        None => fragment.parse_fully(Some(&mut |item, line| {
            finder.early_item(item, fragment.line + line);
        })),
    };
    let error = match parsed {
        Ok(parsed) => {
            spend_parse(budget, parsed.weight);
            let value = parsed.value;
            // In YAML, an item keeps its dash, and so is a list of one.
            let item = value.get(0).unwrap_or(&value);
            let is_object = item.has("kind") || (of_type.is_some() && item.is_object());
            if is_object || item.is_null() || !job.is_in_our_list {
                let place = Place::at(fragment.line);
                return finder.document(value, &place, &parsed.item_lines, of_type.as_ref());
            }
            ParseError::new(0, Defect::NoObject)
        }
        Err(error) => {
            spend_parse(budget, heaviest(&fragment.text));
            error
        }
    };
    report(
        fragment,
        &error,
        typed,
        job.is_in_our_list,
        request,
        harvest,
    );
}

fn spend_parse(budget: &Budget, weight: usize) {
    budget.spend_pieces(PIECES_OF_A_PARSE + weight / WEIGHT_OF_A_PIECE);
}

fn wait_if_heavy(fragment: &Fragment) -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    let is_heavy = fragment.weight > HEAVY
        || (!fragment.is_json
            && fragment.text.len() > HEAVY / 256
            && heaviest(&fragment.text) > HEAVY);
    is_heavy.then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

fn report(
    fragment: &Fragment,
    error: &ParseError,
    typed: Option<Kind>,
    is_in_our_list: bool,
    request: &Request,
    harvest: &mut Harvest,
) {
    let line = fragment.line + error.line;
    let problem = match error.defect {
        Defect::Limit(limit) => request.problem(line, format!("a document is {limit}")),
        _ => request.problem(line, error),
    };
    let mut kinds = suspected_in(request.filter.wanted(), &fragment.text);
    kinds.extend(typed);
    let may_hold_more = fragment.role == Role::Document
        && (matches!(
            error.defect,
            Defect::Cut | Defect::Wrapped | Defect::Unopened
        ) || fragment.holds("items:"));
    let content = &mut harvest.content;
    if fragment.is_too_large() || (kinds.is_empty() && is_in_our_list) {
        content.damage(problem);
    } else if !kinds.is_empty() {
        content.damage(if may_hold_more {
            problem
        } else {
            problem.hiding(kinds)
        });
    } else if names_azure(&fragment.text) {
        content.problems.push(problem);
    } else if harvest.leftover.is_none()
        && (fragment.holds("apiVersion") || fragment.holds("List\""))
    {
        harvest.leftover = Some(Leftover {
            line,
            defect: error.defect.clone(),
            rest_of: None,
        });
    }
}
