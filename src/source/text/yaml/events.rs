//! The parser's events, with our errors and our scalars.

use super::scalar;
use crate::model::limits::Limit;
use crate::source::text::defect::{Defect, ParseError};
use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, ScanError, Span, Tag};
use serde_json::Value;

pub fn events(text: &str) -> impl Iterator<Item = Result<(Event<'_>, Span), ParseError>> {
    let mut options = Options::default();
    options.set_emit_comments(false);
    options.block_scalar_eof_without_line_feed = true;
    Parser::new_from_str_with_options(text, options).map(|event| event.map_err(describe))
}

fn describe(error: ScanError) -> ParseError {
    let defect = match error.kind() {
        ErrorKind::RecursionLimitExceeded => Limit::Nesting.into(),
        // The parser's own message quotes it.
        ErrorKind::UnexpectedCharacter { .. } => Defect::Yaml("an unexpected character".into()),
        _ => Defect::Yaml(error.info().to_string()),
    };
    ParseError::new(error.marker().line().saturating_sub(1), defect)
}

pub fn scalar_value(text: &str, style: &ScalarStyle, tag: Option<&Tag>) -> Value {
    match tag.and_then(Tag::core_suffix) {
        Some("int" | "float" | "bool" | "null") => scalar::resolve(text),
        _ if tag.is_none() && matches!(style, ScalarStyle::Plain { .. }) => scalar::resolve(text),
        _ => text.into(),
    }
}
