//! Evidence that a rule lacks, and logic in which "not known" is a third answer.

use super::coverage::Coverage;
use super::fragment::Fragment;
use super::kind::Kind;
use super::object::Obj;
use super::path::Path;
use std::sync::Arc;

/// An answer, or the evidence that it would take.
pub type Known<T> = Result<T, Missing>;

/// A place in an object.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub object: Obj,
    pub path: Path,
}

/// Evidence that is neither a field nor a kind, such as a flag. A family declares each as a constant.
#[derive(Debug, PartialEq)]
pub struct Need {
    /// What is lacking, as a clause: "the destination is unknown".
    pub what: &'static str,
    /// How to supply it, as a sentence.
    pub how: &'static str,
}

/// Why a question cannot be answered. The reports word it, and say how to get the evidence.
#[derive(Clone, Debug, PartialEq)]
pub enum Missing {
    /// A tool or a template put something else in the value's place.
    Masked(Place),
    /// A dump left the value out.
    Withheld(Place),
    /// The value is not of the type or form that the controller takes.
    Malformed(Place),
    /// The value is not there, as in a manifest with no status, and nothing stands in for it.
    Absent(Place),
    /// The cluster's objects of a kind are not all known.
    Kind {
        kind: Kind,
        cluster: Arc<str>,
        namespace: Option<String>,
        coverage: Coverage,
    },
    /// One object is not in the input.
    Object {
        kind: Kind,
        namespace: String,
        name: String,
    },
    /// Another object counts more of a kind than the input holds.
    Short {
        kind: Kind,
        counted_by: Place,
        counted: usize,
        found: usize,
    },
    /// The input holds a piece of an object, which was not judged.
    Fragment(Box<Fragment>),
    /// The controller stops at the fault that this rule reports, and never gets to the question.
    Halted(&'static str),
    /// `about` names the object or shoot that has the need, and `commands` supply it.
    Need {
        need: &'static Need,
        about: Option<String>,
        commands: Vec<String>,
    },
}

impl Need {
    pub fn missing(&'static self) -> Missing {
        Missing::Need {
            need: self,
            about: None,
            commands: Vec::new(),
        }
    }

    pub fn of(&'static self, about: impl Into<String>) -> Missing {
        Missing::Need {
            need: self,
            about: Some(about.into()),
            commands: Vec::new(),
        }
    }
}

/// Going on without evidence. Each use says why that cannot turn a finding into a pass.
pub trait Assume<T> {
    fn or_assume(self, value: T, why: &'static str) -> T;
}

impl<T> Assume<T> for Known<T> {
    fn or_assume(self, value: T, _why: &'static str) -> T {
        self.unwrap_or(value)
    }
}

/// The first item that is known to pass the test. With none, it matters whether any was unknown.
pub fn find<T>(
    items: impl IntoIterator<Item = T>,
    mut test: impl FnMut(&T) -> Known<bool>,
) -> Known<Option<T>> {
    let mut doubt = None;
    for item in items {
        match test(&item) {
            Ok(true) => return Ok(Some(item)),
            Ok(false) => {}
            Err(missing) => doubt = doubt.or(Some(missing)),
        }
    }
    doubt.map_or(Ok(None), Err)
}

/// True if one is known to be, whatever the others are.
pub fn any(answers: impl IntoIterator<Item = Known<bool>>) -> Known<bool> {
    includes(answers, true)
}

/// False if one is known to be, whatever the others are.
pub fn all(answers: impl IntoIterator<Item = Known<bool>>) -> Known<bool> {
    not(includes(answers, false))
}

fn includes(answers: impl IntoIterator<Item = Known<bool>>, wanted: bool) -> Known<bool> {
    let mut doubt = None;
    for answer in answers {
        match answer {
            Ok(own) if own == wanted => return Ok(true),
            Ok(_) => {}
            Err(missing) => doubt = doubt.or(Some(missing)),
        }
    }
    doubt.map_or(Ok(false), Err)
}

pub fn not(answer: Known<bool>) -> Known<bool> {
    Ok(!answer?)
}

/// The first answer that is not "absent". One that is unknown hides those after it.
pub fn first<I, T>(
    items: impl IntoIterator<Item = I>,
    mut read: impl FnMut(I) -> Known<Option<T>>,
) -> Known<Option<T>> {
    let mut items = items.into_iter();
    items.find_map(|item| read(item).transpose()).transpose()
}

/// The value, if the condition holds. Where either says no, the other need not be known.
pub fn provided<T>(condition: Known<bool>, value: Known<Option<T>>) -> Known<Option<T>> {
    match (condition, value) {
        (Ok(false), _) | (_, Ok(None)) => Ok(None),
        (Ok(true), value) => value,
        (Err(missing), _) => Err(missing),
    }
}

/// The values that are known to be there, and why there may be more.
pub fn partition<T>(answers: impl IntoIterator<Item = Known<Option<T>>>) -> (Vec<T>, Vec<Missing>) {
    let (mut values, mut doubts) = (Vec::new(), Vec::new());
    for answer in answers {
        match answer {
            Ok(value) => values.extend(value),
            Err(missing) => doubts.push(missing),
        }
    }
    (values, doubts)
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNKNOWN: Known<bool> = Err(Missing::Halted("a/rule"));

    #[test]
    fn what_is_unknown_matters_only_where_it_could_change_the_answer() {
        assert_eq!(any([UNKNOWN, Ok(true)]), Ok(true));
        assert_eq!(any([UNKNOWN, Ok(false)]), UNKNOWN);
        assert_eq!(all([UNKNOWN, Ok(false)]), Ok(false));
        assert_eq!(all([UNKNOWN, Ok(true)]), UNKNOWN);
        assert_eq!(provided(UNKNOWN, Ok(None::<u8>)), Ok(None));
        assert!(provided(UNKNOWN, Ok(Some(1))).is_err());
    }
}
