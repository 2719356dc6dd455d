//! One list of one kind, page by page. Each page is sanitized while the next is fetched.

use super::failure::Failure;
use super::objects::Resource;
use super::session::Session;
use crate::families::common::kubernetes::SECRET;
use crate::model::{Json, Kind, Origin, Problem};
use crate::source::Extras;
use crate::source::content::Content;
use kube::core::params::ListParams;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::HashSet;

/// How often a list starts again because its page token has expired.
const RESTARTS: usize = 3;

/// Which objects of a kind are asked for. The default is all.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Selector {
    pub labels: Option<&'static str>,
    pub fields: Option<&'static str>,
}

/// What to list.
pub struct Query<'q> {
    pub kind: Kind,
    pub version: &'q str,
    /// Empty for the whole cluster.
    pub namespace: &'q str,
    pub selector: Selector,
    pub extras: &'q Extras,
}

#[derive(Deserialize)]
struct Page<'p> {
    #[serde(default)]
    metadata: Value,
    /// It may be null, but a reply without it is no list.
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<&'p RawValue>>,
}

/// Where a kind that rules read is served.
pub fn resource_of(kind: Kind, version: &str) -> Resource {
    let api_version = match kind.info().group {
        "" => version.to_owned(),
        group => format!("{group}/{version}"),
    };
    Resource {
        api_version,
        plural: kind.info().plural.to_owned(),
        // For a kind that is not, the namespace is empty.
        is_namespaced: true,
    }
}

pub async fn list(session: &Session, query: &Query<'_>) -> Result<Content, Failure> {
    for _ in 0..RESTARTS {
        match from_the_start(session, query).await {
            // The token that comes with a 410 would give an inconsistent rest.
            Err(failure) if failure.status() == Some(410) => {}
            outcome => return outcome,
        }
    }
    from_the_start(session, query).await
}

async fn from_the_start(session: &Session, query: &Query<'_>) -> Result<Content, Failure> {
    let kind = query.kind;
    let resource = resource_of(kind, query.version);
    let requests = resource.requests(query.namespace);
    let mut params = ListParams::default().limit(kind.info().page as u32);
    params.label_selector = query.selector.labels.map(str::to_owned);
    params.field_selector = query.selector.fields.map(str::to_owned);

    let mut tokens = HashSet::new();
    let mut pages = Vec::new();
    loop {
        let request = if kind == SECRET {
            requests.list_metadata(&params)
        } else {
            requests.list(&params)
        };
        let reply = session.send(request?).await?;
        let token = parse(&reply)?.metadata.spelt("continue");
        let (api_version, extras) = (resource.api_version.clone(), query.extras.clone());
        pages.push(tokio::task::spawn_blocking(move || {
            sanitize(&reply, kind, &api_version, &extras)
        }));
        if token.is_empty() {
            break;
        }
        if !tokens.insert(token.clone()) {
            return Err(Failure::SamePage);
        }
        params.continue_token = Some(token);
    }
    let mut content = Content::default();
    for page in pages {
        content.absorb(page.await.map_err(|_| Failure::BadObject)??);
    }
    Ok(content)
}

fn parse(reply: &[u8]) -> Result<Page<'_>, Failure> {
    serde_json::from_slice(reply).map_err(|_| Failure::NotAnApi)
}

fn sanitize(
    reply: &[u8],
    kind: Kind,
    api_version: &str,
    extras: &Extras,
) -> Result<Content, Failure> {
    let mut content = Content {
        bytes: reply.len() as u64,
        ..Content::default()
    };
    for item in parse(reply)?.items.unwrap_or_default() {
        let value = serde_json::from_str(item.get())
            .ok()
            .filter(Value::is_object);
        let mut value = value.ok_or(Failure::BadObject)?;
        // The items of built-in and aggregated kinds come without these.
        value["apiVersion"] = api_version.into();
        value["kind"] = kind.name().into();
        if let Some(sanitized) = extras.sanitize(kind, value, Origin::live()) {
            content.problems.extend(sanitized.refusal.map(Problem::new));
            content.objects.push(sanitized.object.into());
        }
    }
    Ok(content)
}
