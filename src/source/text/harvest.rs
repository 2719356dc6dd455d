//! What some fragments of a text have given.

use super::refusal::Refused;
use super::request::Request;
use super::summary::Leftover;
use crate::families::common::kubernetes::SECRET;
use crate::model::{Key, Kinds, Object};
use crate::source::content::{Content, RefusedRead};
use std::collections::BTreeMap;

/// It is gathered on several cores, and joined in the text's order.
#[derive(Default)]
pub struct Harvest {
    pub content: Content,
    /// Of watch events, the last for each object counts. A deletion leaves nothing.
    pub watched: BTreeMap<Key, Option<Object>>,
    pub leftover: Option<Leftover>,
    /// The kinds of what looked like a reference to an object. In damaged text it may be one.
    pub referred_to: Kinds,
    /// It has the id of a scale set or a VM, be its record whole or not.
    pub names_azure: bool,
}

impl Harvest {
    pub fn append(&mut self, later: Harvest) {
        self.content.absorb(later.content);
        self.watched.extend(later.watched);
        self.referred_to.extend(later.referred_to);
        self.names_azure |= later.names_azure;
        self.leftover = self.leftover.take().or(later.leftover);
    }

    pub fn add_refusal(&mut self, request: &Request, line: usize, refused: Refused) {
        let kind = match refused {
            // Secrets are optional evidence.
            Refused::Kind(kind) if kind == SECRET || !request.filter.wanted().contains(&kind) => {
                return;
            }
            Refused::Kind(kind) => Some(kind),
            Refused::Unnamed => None,
        };
        let refusals = &mut self.content.loose_mut().refusals;
        if refusals.iter().all(|known| known.kind != kind) {
            refusals.push(RefusedRead {
                kind,
                file: request.file().to_owned(),
                line,
            });
        }
    }
}
