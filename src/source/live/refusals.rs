//! Words the lists that failed as problems: one for each cause, however many kinds it hides.

use super::failure::Failure;
use crate::model::printable::some_of;
use crate::model::{Kind, Problem};

/// Why a kind was not listed whole.
#[derive(PartialEq)]
pub struct Refusal {
    pub failure: Failure,
    /// The namespaces that were guessed at and read, in place of the whole cluster.
    pub read_instead: Vec<String>,
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        Refusal {
            failure,
            read_instead: Vec::new(),
        }
    }
}

/// Each 403 names its own kind. Where nothing at all could be listed, they have one cause even so.
pub fn problems(refused: Vec<(Kind, Refusal)>, is_all_refused: bool) -> Vec<Problem> {
    let is_flat_denial = |refusal: &Refusal| {
        is_all_refused && refusal.failure.status() == Some(403) && refusal.read_instead.is_empty()
    };
    let mut causes: Vec<(Refusal, Vec<Kind>)> = Vec::new();
    for (kind, refusal) in refused {
        let same = causes.iter_mut().find(|(other, _)| {
            *other == refusal || (is_flat_denial(other) && is_flat_denial(&refusal))
        });
        match same {
            Some((_, kinds)) => kinds.push(kind),
            None => causes.push((refusal, vec![kind])),
        }
    }
    causes
        .into_iter()
        .map(|(refusal, kinds)| problem(&refusal, kinds))
        .collect()
}

fn problem(refusal: &Refusal, kinds: Vec<Kind>) -> Problem {
    let names = some_of(kinds.iter().map(|kind| kind.resource()), usize::MAX);
    let mut message = format!("{names} could not be listed: {}", refusal.failure);
    let is_forbidden = refusal.failure.status() == Some(403);
    if !refusal.read_instead.is_empty() {
        message.push_str(&format!(
            ". Only {} was read: if that is all you mean to audit, say so with -n",
            refusal.read_instead.join(", ")
        ));
    } else if is_forbidden && let Some(form) = kinds.iter().find_map(|kind| kind.info().home_form) {
        message.push_str(&format!(
            ". If you may list only in your own namespace, name it with -n {form}"
        ));
    }
    Problem::new(message)
        .hiding(kinds)
        .forbidden_if(is_forbidden)
}
