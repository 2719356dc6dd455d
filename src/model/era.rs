//! Two states of one thing, and which of their parts stand for each other.

use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::hash::Hash;

/// One of the two states that `diff` compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Era {
    Old,
    New,
}

/// One thing of each state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Both<T> {
    pub old: T,
    pub new: T,
}

impl Era {
    pub const BOTH: [Era; 2] = [Era::Old, Era::New];

    /// As the command line names it.
    pub fn name(self) -> &'static str {
        match self {
            Era::Old => "OLD",
            Era::New => "NEW",
        }
    }

    pub fn other(self) -> Era {
        match self {
            Era::Old => Era::New,
            Era::New => Era::Old,
        }
    }
}

impl<T> Both<T> {
    pub fn from_fn(mut make: impl FnMut(Era) -> T) -> Both<T> {
        Both {
            old: make(Era::Old),
            new: make(Era::New),
        }
    }

    pub fn of(&self, era: Era) -> &T {
        match era {
            Era::Old => &self.old,
            Era::New => &self.new,
        }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Both<U> {
        Both {
            old: convert(self.old),
            new: convert(self.new),
        }
    }

    pub fn as_ref(&self) -> Both<&T> {
        Both::from_fn(|era| self.of(era))
    }
}

impl<T> Both<Vec<T>> {
    /// Takes out the items that have the same key on both sides. Several with one key pair in order.
    pub fn take_pairs<K: Hash + Eq>(&mut self, key: impl Fn(Era, &T) -> Option<K>) -> Vec<Both<T>> {
        if self.old.is_empty() || self.new.is_empty() {
            return Vec::new();
        }
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, item) in self.old.iter().enumerate() {
            if let Some(key) = key(Era::Old, item) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        let mut olds: Vec<Option<T>> = self.old.drain(..).map(Some).collect();
        let mut pairs = Vec::new();
        for new in std::mem::take(&mut self.new) {
            let index = key(Era::New, &new).and_then(|key| waiting.get_mut(&key)?.pop_front());
            match index.and_then(|index| olds[index].take()) {
                Some(old) => pairs.push(Both { old, new }),
                None => self.new.push(new),
            }
        }
        self.old = olds.into_iter().flatten().collect();
        pairs
    }
}
