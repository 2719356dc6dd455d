//! From two worlds to a diff.

use super::clusters::Pairing;
use super::findings::{Gaps, keep_news};
use super::notes;
use super::objects::Comparer;
use super::result::{Diff, Side};
use crate::audit::{Audit, Options, audit, gather, judge};
use crate::change::schemas::Schemas;
use crate::compare::changes::Changes;
use crate::compare::schema::OutlineError;
use crate::families::history::{Account, Counterparts, Span};
use crate::families::{FAMILIES, FollowUp};
use crate::model::{Both, Kind, Problem, State, World};

/// The optional evidence that each side is worth asking for, now that both have been read.
pub fn second_round(sides: Both<&Side>) -> Both<Vec<FollowUp>> {
    let pairing = Pairing::of(sides);
    let span = Span {
        worlds: sides.map(|side| &side.world),
        clusters: &pairing.pairs,
        compare: &|_| Changes::default(),
    };
    Both::from_fn(|era| {
        let families = FAMILIES.iter();
        let lists = families.flat_map(|family| family.second_round_between(span, era));
        lists.collect()
    })
}

pub fn diff(
    sides: Both<&Side>,
    options: &Options,
    fails_on_change: bool,
) -> Result<Diff, OutlineError> {
    let comparer = Comparer::new(Schemas::load()?);
    let pairing = Pairing::of(sides);
    let span = Span {
        worlds: sides.map(|side| &side.world),
        clusters: &pairing.pairs,
        compare: &|pair: &Counterparts| comparer.compare(pair),
    };
    let audits = || rayon::join(|| audit_old(span, options), || audit_new(span, options));
    let (account, (old, (mut new, gaps))) = rayon::join(|| account(span), audits);
    let pairs = &account.objects;
    let compared = comparer.all(pairs);
    let found = new.findings.len();
    let resolved = keep_news(span, pairs, &old, &mut new, &gaps);
    add_problems(span.worlds, old, &mut new);

    let mut limits = notes::of_unpaired_objects(pairs);
    if pairing.mismatch.is_none() {
        limits.extend(notes::of_unpaired_clusters(&pairing, pairs));
    }
    limits.extend(notes::of_hidden_values(&compared));
    let is_partial = !limits.is_empty();
    // Of a side that could not be read at all, the problem says enough.
    if compared.pairs > 0 || new.problems.is_empty() {
        new.notes.extend(limits);
        new.notes.extend(notes::of_evidence(span.worlds, pairs));
    }
    new.notes.extend(notes::of_missing_managers(&compared));
    new.problems.extend(pairing.mismatch.clone());
    Ok(Diff {
        standing: found - new.findings.len(),
        audit: new,
        changes: compared.changes,
        machines: account.machines,
        resolved,
        compared: compared.pairs,
        is_partial,
        fails_on_change,
    })
}

fn account(span: Span<'_>) -> Account<'_> {
    let mut account = Account::default();
    for family in FAMILIES {
        let own = family.account(span);
        account.objects.extend(own.objects);
        account.machines.extend(own.machines);
    }
    account
}

/// No report shows OLD's tables.
fn audit_old(span: Span, options: &Options) -> Audit {
    let options = Options {
        wants_overviews: false,
        ..options.clone()
    };
    audit(span.worlds.old, &options)
}

/// With the rules that look at both sides.
fn audit_new(span: Span, options: &Options) -> (Audit, Gaps) {
    let mut judging = judge(State::unchanged(span.worlds.new), options);
    for family in FAMILIES {
        family.judge_between(span, &mut judging);
    }
    let gaps = Gaps::of(&judging.judgements);
    (gather(span.worlds.new, options, judging), gaps)
}

fn add_problems(worlds: Both<&World>, mut old: Audit, new: &mut Audit) {
    add_hidden_subjects(worlds.old, &mut old);
    add_hidden_subjects(worlds.new, new);
    old.notes.retain(|note| !new.notes.contains(note));
    new.notes
        .splice(..0, old.notes.iter().map(|note| format!("OLD: {note}")));
    new.problems
        .splice(..0, old.problems.into_iter().map(of_old));
}

/// An audit counts what its rules needed. A diff needs every subject, whatever the rules.
fn add_hidden_subjects(world: &World, audit: &mut Audit) {
    let is_compared = |kind: &Kind| kind.info().subject && kind.reserved_to().is_none();
    for problem in &world.problems {
        if problem.kinds.iter().any(is_compared) && !audit.problems.contains(problem) {
            audit.problems.push(problem.clone());
        }
    }
}

/// The report's clusters are NEW's, and OLD's may have the same names.
fn of_old(mut problem: Problem) -> Problem {
    let cluster = problem.cluster.take();
    if problem.file.is_none() {
        let place = cluster.map(|name| format!(", {name}")).unwrap_or_default();
        problem.message = format!("OLD{place}: {}", problem.message);
    }
    problem
}
