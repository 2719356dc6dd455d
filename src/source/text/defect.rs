//! What can be wrong with a stretch of text. No message quotes the text: it may be a Secret.

use crate::model::limits::Limit;

/// Why text that may hold an object was not read whole.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Defect {
    #[error("not valid YAML: {0}")]
    Yaml(String),
    #[error("not valid JSON: {0}")]
    Json(String),
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error("the text is cut: it ends inside this document")]
    Cut,
    #[error("the JSON is cut or wrapped: a line ends inside a string")]
    Wrapped,
    #[error("the text is cut: `...` stands for lines that were left out")]
    Elided,
    #[error("not valid YAML: this line is no part of the object, which goes on below it")]
    ForeignLine,
    #[error("not valid JSON: a stray character stands before it")]
    StrayMark,
    #[error("a merge conflict is not resolved")]
    Conflict,
    #[error("this has no kind, and looks like the rest of the object above: is a line astray?")]
    Parted,
    #[error("this looks like an object that has lost its start; get it again whole")]
    Headless,
    #[error("the JSON object closes too early, and more of its fields follow")]
    ClosesEarly,
    #[error(
        "the JSON closes what it never opened: its start is lost. Its whole items are judged; \
         get it again whole"
    )]
    Unopened,
    #[error("an item of the List is no object: has a line lost its indentation?")]
    NoObject,
    #[error(
        "the List is cut: it ends before its kind. Its last item is left out; get it again whole"
    )]
    CutList,
    #[error("the JSON List is cut or damaged. Its whole items are judged; get it again whole")]
    CutJsonList,
}

/// A defect, and where it is.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{defect}")]
pub struct ParseError {
    /// Counted from the start of the text that was parsed, whose first line is 0.
    pub line: usize,
    pub defect: Defect,
}

impl ParseError {
    pub fn new(line: usize, defect: impl Into<Defect>) -> ParseError {
        ParseError {
            line,
            defect: defect.into(),
        }
    }
}
