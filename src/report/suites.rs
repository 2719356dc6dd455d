//! The JUnit XML document that `audit`, `plan` and `diff` each fill with their cases.

use crate::model::printable::printable;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::collections::BTreeMap;

/// The suite for what is wrong with the input.
pub const INPUT: &str = "input";

/// The cases, by the cluster or shoot that they are about.
#[derive(Default)]
pub struct Suites<'s>(BTreeMap<&'s str, Vec<TestCase>>);

impl<'s> Suites<'s> {
    pub fn add(&mut self, suite: &'s str, mut case: TestCase) {
        case.set_classname(&*printable(suite));
        self.0.entry(suite).or_default().push(case);
    }

    /// A case with one line of text. `status` is the exit status that it leads to.
    pub fn add_line(&mut self, suite: &'s str, name: &str, status: u8, text: &str) {
        let mut result = match status {
            0 => TestCaseStatus::success(),
            1 => TestCaseStatus::non_success(NonSuccessKind::Failure),
            _ => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        result.set_message(&*printable(text));
        let mut case = TestCase::new(&*printable(name), result);
        if status == 0 && !text.is_empty() {
            case.set_system_out(&*printable(text));
        }
        self.add(suite, case);
    }

    pub fn add_problems(&mut self, lines: &[String]) {
        for line in lines {
            self.add_line(INPUT, line, 2, line);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn finish(self, title: &str) -> anyhow::Result<String> {
        let mut document = quick_junit::Report::new(title);
        for (name, cases) in self.0 {
            let mut suite = TestSuite::new(&*printable(name));
            suite.add_test_cases(cases);
            document.add_test_suite(suite);
        }
        Ok(document.to_string()?)
    }
}
