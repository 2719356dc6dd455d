//! Holds back the items of a list until its envelope, which may come last, has said what they are and that it is whole.

use super::Request;
use super::fragment::{Fragment, Role};
use super::objects::{Job, list_type};
use crate::model::Json;
use crate::source::content::Content;

pub const CUT_LIST: &str =
    "the List is cut: it ends before its kind. Its last item is left out; get it again whole";

pub struct Lists<'r> {
    request: &'r Request<'r>,
    kindless: Vec<Fragment>,
    /// In YAML, a cut item still parses.
    last: Option<Fragment>,
    concerns_us: bool,
}

impl<'r> Lists<'r> {
    pub fn new(request: &'r Request) -> Self {
        Lists {
            request,
            kindless: Vec::new(),
            last: None,
            concerns_us: false,
        }
    }

    /// The fragments that can be parsed now.
    pub fn take(&mut self, fragment: Fragment, content: &mut Content) -> Vec<Job> {
        match fragment.role {
            Role::Document => vec![Job {
                fragment,
                of_type: None,
            }],
            Role::Item { .. } => {
                self.concerns_us =
                    self.concerns_us || !self.request.filter.named_in(&fragment.text).is_empty();
                match self.last.replace(fragment) {
                    Some(fragment) if fragment.role == (Role::Item { has_kind: true }) => {
                        vec![Job {
                            fragment,
                            of_type: None,
                        }]
                    }
                    other => {
                        self.kindless.extend(other.filter(|item| {
                            item.too_large
                                || memchr::memmem::find(&item.text, b"metadata").is_some()
                        }));
                        Vec::new()
                    }
                }
            }
            Role::Envelope => self.close(fragment, content),
        }
    }

    fn close(&mut self, mut envelope: Fragment, content: &mut Content) -> Vec<Job> {
        let value = envelope
            .parse()
            .map(|parsed| parsed.value)
            .unwrap_or_default();
        let of_type = list_type(&value);
        let lacks_kind = !envelope.is_json
            && value.has("apiVersion")
            && !value["kind"].text("").ends_with("List");
        let is_cut = envelope.cut || lacks_kind || !value.is_object();
        let has_own_items = !value.items("items").is_empty();
        let is_ours = std::mem::take(&mut self.concerns_us)
            || !self.request.filter.named_in(&envelope.text).is_empty();
        let last = self
            .last
            .take()
            .filter(|last| !last.cut && (!is_cut || last.is_json || has_own_items));
        let mut jobs: Vec<Job> = self
            .kindless
            .drain(..)
            .chain(last)
            .map(|fragment| Job {
                fragment,
                of_type: of_type.clone(),
            })
            .collect();
        if is_cut && is_ours && !has_own_items {
            let why = match envelope.parse() {
                _ if envelope.is_json => {
                    "the JSON List is cut or damaged. Its whole items are judged; get it again whole".to_owned()
                }
                Err(error) if error.message.contains("limit") => error.message,
                _ if envelope.too_large => crate::model::limits::Limit::ObjectSize.to_string(),
                _ => CUT_LIST.to_owned(),
            };
            content.damage(self.request.problem(envelope.line, why));
        } else if !is_cut || has_own_items {
            envelope.role = Role::Document;
            jobs.push(Job {
                fragment: envelope,
                of_type: None,
            });
        }
        jobs
    }
}
