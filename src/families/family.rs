//! What a family offers to the rest of the program.

use super::history::{Account, Span};
use super::judging::Judging;
use super::rule::RuleInfo;
use crate::model::{
    Change, Cluster, Effect, Era, Finding, Intake, Kind, Known, Outline, Patch, State, View, World,
    Write,
};
use serde_json::Value;

/// One product's kinds, controllers and rules. All of it is pure.
pub trait Family: Sync {
    fn kinds(&self) -> Vec<&'static Intake>;

    /// In the order in which `fix` takes their findings.
    fn rules(&self) -> Vec<&'static RuleInfo>;

    /// Works out each unit once, runs the selected rules on it, and shows what they compared.
    fn judge(&self, world: &World, judging: &mut Judging);

    /// The same for the result of a change, whose statuses its controllers have yet to update.
    fn judge_after(&self, state: State, judging: &mut Judging) {
        self.judge(state.after, judging);
    }

    /// All that its controllers will do in `state.after`, whether the change brings it or not.
    fn effects(&self, _state: State) -> Vec<Effect> {
        Vec::new()
    }

    /// Whether `effects` answers for a change. One that no family answers for, in a kind that has
    /// to do with machines, is `unknown`.
    fn answers_for(&self, _change: &Change) -> bool {
        false
    }

    /// What the schemas of its kinds say about writes: keys, defaults, merging and constraints.
    fn outlines(&self) -> &'static [Outline] {
        &[]
    }

    /// A manifest of another API version in that of the stored object, as a conversion webhook
    /// would give it.
    fn converted(&self, _manifest: &Value, _stored: View) -> Option<Value> {
        None
    }

    /// What webhooks and the like fill in beyond the outline's defaults, as a patch to `write.new`.
    fn defaults(&self, _write: Write) -> Option<Patch> {
        None
    }

    /// Why admission turns the write down, once it has its defaults and fits its outline.
    fn refusal(&self, _write: Write) -> Known<Option<String>> {
        Ok(None)
    }

    /// Whether a finding says only what one of these effects says, so that accepting the effect
    /// lets a plan pass.
    fn restates(&self, _finding: &Finding, _effects: &[Effect]) -> bool {
        false
    }

    /// Which cluster this is, and what it runs.
    fn describe(&self, _cluster: &Cluster) -> Description {
        Description::default()
    }

    /// Optional evidence that is worth a request only now that the rest has been read.
    fn second_round(&self, _world: &World) -> Vec<FollowUp> {
        Vec::new()
    }

    /// What a cluster calls itself, if that tells it from every other. `diff` pairs clusters by it.
    fn own_name<'w>(&self, _cluster: &'w Cluster) -> Option<&'w str> {
        None
    }

    /// Its objects in two worlds, paired, and the machines that came or went. A kind that no family
    /// gives here is only evidence.
    fn account<'w>(&self, _span: Span<'w>) -> Account<'w> {
        Account::default()
    }

    /// The places that its controllers rewrite all the time, in objects of any kind.
    fn noise(&self) -> &'static [&'static str] {
        &[]
    }

    /// Runs the selected rules that compare two worlds.
    fn judge_between(&self, _span: Span, _judging: &mut Judging) {}

    /// The optional evidence that those rules read of one side.
    fn second_round_between(&self, _span: Span, _era: Era) -> Vec<FollowUp> {
        Vec::new()
    }

    /// All that they could come to read of this world, for a dump that is compared later.
    fn second_round_for_later(&self, _world: &World) -> Vec<FollowUp> {
        Vec::new()
    }

    /// What no object shows, so that a `go` never implies it.
    fn not_covered(&self) -> &'static [&'static str] {
        &[]
    }
}

/// For display.
#[derive(Default)]
pub struct Description {
    pub identity: Option<String>,
    pub version: Option<String>,
    pub platform: Option<&'static str>,
}

/// A list of one kind in one namespace of a live cluster.
pub struct FollowUp {
    pub cluster: String,
    pub kind: Kind,
    pub namespace: String,
}
