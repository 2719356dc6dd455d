//! The faults at which the operator halts: it fails on every pass, and replaces nothing.

use crate::families::common::provider_spec::SpecError;
use crate::families::common::provider_spec::webhook::Refusal;

/// The rule that reports a [`Flaw`].
pub const TEMPLATE_INVALID: &str = "cpms/template-invalid";
/// The rule that reports a [`Defect`].
pub const UNUSABLE_MACHINE: &str = "cpms/unusable-machine";
/// The rule that reports a set with no masters.
pub const OPERATOR_STALLED: &str = "cpms/operator-stalled";

/// Why the operator cannot build a master from the set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Flaw {
    #[error("the template's provider spec {0}")]
    Spec(#[from] SpecError),
    #[error("failureDomains.platform is {named}, but the template's platform is {own}")]
    OtherPlatform { named: String, own: &'static str },
    #[error("failureDomains names the platform {0}, but lists no domains for it")]
    NoList(&'static str),
    #[error("the template has no workspace, which makes the operator crash")]
    NoWorkspace,
    #[error("the Infrastructure does not define the failure domain {0}")]
    Undefined(String),
    #[error("the Machine webhook refuses a master built from the template: {0}")]
    Refused(Refusal),
    #[error("the Machine webhook refuses a master in the failure domain {0}: {1}")]
    RefusedIn(String, Refusal),
}

/// Why the operator cannot work with a master.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Defect {
    #[error("its provider spec {0}")]
    Spec(SpecError),
    #[error("its provider spec is for the platform {own}, and the template is for {template}")]
    OtherPlatform {
        own: &'static str,
        template: &'static str,
    },
    #[error("its provider spec has no workspace")]
    NoWorkspace,
    #[error("its name ends in no number, and no index has its failure domain")]
    NoIndex,
    /// The only one at which the operator goes on.
    #[error("its name ends in no number, and several indexes have its failure domain")]
    AmbiguousIndex,
}
