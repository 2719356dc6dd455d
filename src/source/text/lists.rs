//! Holds back the items of a list until its envelope, which may come last, has said what they are
//! and that it is whole.

use super::defect::Defect;
use super::fragment::{Fragment, Role};
use super::job::{ItemType, Job};
use super::naming::named_in;
use super::request::Request;
use crate::model::limits::{self, Limit};
use crate::model::{Json, Problem};

/// So many items that cannot be objects are enough to tell that a List is damaged.
const MOST_ODD_ITEMS: usize = 8;

/// Takes the fragments that can be parsed now.
pub type Queue<'q> = dyn FnMut(Job) + 'q;

/// The list that is being read.
pub struct Lists<'r> {
    request: &'r Request<'r>,
    open: Open,
    pub problems: Vec<Problem>,
}

#[derive(Default)]
struct Open {
    kindless: Vec<Fragment>,
    odd_items: usize,
    has_too_many: bool,
    /// In YAML, a cut item still parses.
    last: Option<Fragment>,
    concerns_us: bool,
}

impl<'r> Lists<'r> {
    pub fn new(request: &'r Request) -> Self {
        Lists {
            request,
            open: Open::default(),
            problems: Vec::new(),
        }
    }

    pub fn take(&mut self, fragment: Fragment, queue: &mut Queue) {
        match fragment.role {
            Role::Document => queue(Job::of(fragment)),
            Role::Envelope => self.close(fragment, queue),
            Role::Item { .. } => {
                self.open.concerns_us = self.open.concerns_us || self.is_ours(&fragment);
                match self.open.last.replace(fragment) {
                    Some(item) if item.role == (Role::Item { has_kind: true }) => {
                        queue(Job::of(item))
                    }
                    Some(item) => self.open.hold(item),
                    None => {}
                }
            }
        }
    }

    fn is_ours(&self, fragment: &Fragment) -> bool {
        !named_in(self.request.filter.wanted(), &fragment.text).is_empty()
    }

    fn close(&mut self, mut envelope: Fragment, queue: &mut Queue) {
        let mut open = std::mem::take(&mut self.open);
        let is_ours = open.concerns_us || self.is_ours(&envelope);
        let outline = Outline::of(&envelope);
        let is_last_whole = |last: &Fragment| {
            outline.defect.is_none()
                || outline.has_own_items
                || (last.is_json && last.error.is_none())
                // The damage is in it, and it may be all that names a kind.
                || (!is_ours && last.error.is_some())
        };
        open.kindless.extend(open.last.filter(is_last_whole));
        if open.has_too_many && (is_ours || outline.of_type.is_none()) {
            let problem = self.request.problem(envelope.line, Limit::KindlessItems);
            self.problems.push(problem);
            open.kindless.clear();
        }
        for fragment in open.kindless {
            queue(Job {
                of_type: outline.of_type.clone(),
                is_in_our_list: is_ours,
                ..Job::of(fragment)
            });
        }
        match outline.defect {
            Some(defect) if is_ours && !outline.has_own_items => {
                let error = envelope.error.as_ref();
                let line = envelope.line + error.map_or(0, |error| error.line);
                self.problems.push(self.request.problem(line, defect));
            }
            // Whatever else is wrong with it, its parse will say.
            _ => {
                envelope.role = Role::Document;
                queue(Job::of(envelope));
            }
        }
    }
}

impl Open {
    fn hold(&mut self, item: Fragment) {
        if !item.holds("metadata") && !item.is_too_large() {
            self.odd_items += 1;
            if self.odd_items > MOST_ODD_ITEMS {
                return;
            }
        }
        self.has_too_many |= self.kindless.len() >= limits::KINDLESS_ITEMS;
        if !self.has_too_many {
            self.kindless.push(item);
        }
    }
}

/// What an envelope says of its list.
struct Outline {
    of_type: Option<ItemType>,
    /// Some items have stayed in it, because they share anchors.
    has_own_items: bool,
    defect: Option<Defect>,
}

impl Outline {
    fn of(envelope: &Fragment) -> Outline {
        let mut has_own_items = false;
        let parsed = envelope.parse_fully(Some(&mut |_, _| has_own_items = true));
        let (value, failure) = match parsed {
            Ok(parsed) => (parsed.value, None),
            Err(error) => (Default::default(), Some(error.defect)),
        };
        let defect = envelope.error.as_ref().map(|error| error.defect.clone());
        let lacks_kind = value.has("apiVersion") && !value.text("kind").ends_with("List");
        let defect = match defect.or(failure) {
            Some(Defect::Limit(limit)) => Some(limit.into()),
            Some(_) if envelope.is_json => Some(Defect::CutJsonList),
            Some(Defect::Cut) => Some(Defect::CutList),
            None if lacks_kind && !envelope.is_json => Some(Defect::CutList),
            other => other,
        };
        Outline {
            of_type: ItemType::of_list(&value),
            has_own_items: has_own_items || !value.items("items").is_empty(),
            defect,
        }
    }
}
