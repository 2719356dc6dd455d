//! What the whole of a text says, once all its fragments are read.

use super::defect::Defect;
use super::harvest::Harvest;
use super::naming::named_in;
use super::refusal::Refused;
use super::request::Request;
use super::summary::{Leftover, Summary};
use crate::model::{Kinds, Obj};
use crate::source::content::Content;

/// A login that failed in a longer text is some other command's.
const LONGEST_FAILED_LOGIN: u64 = 4096;

/// What a text names, besides the objects that were taken from it.
struct Named {
    kinds: Kinds,
    azure: bool,
}

pub fn conclude(mut harvest: Harvest, mut summary: Summary, request: &Request) -> Content {
    for (line, refused) in std::mem::take(&mut summary.refusals) {
        if refused != Refused::Unnamed
            || (!summary.has_kind && summary.bytes < LONGEST_FAILED_LOGIN)
        {
            harvest.add_refusal(request, line, refused);
        }
    }
    let mut content = harvest.content;
    content
        .objects
        .extend(harvest.watched.into_values().flatten().map(Obj::new));
    summary.leftovers.extend(harvest.leftover);
    if let Some(line) = summary.headless
        && request.is_called_a_manifest()
        && content.problems.is_empty()
    {
        summary.add_leftover(line, Defect::Headless, None);
    }
    let named = Named {
        kinds: harvest.referred_to,
        azure: harvest.names_azure,
    };
    report_leftovers(&summary, named, request, &mut content);
    if summary.has_foreign {
        content.forbid_edits();
    }
    content.bytes = summary.bytes;
    content.is_json = !summary.has_yaml;
    content.holds_objects = summary.has_kind || !content.is_empty();
    explain_emptiness(&summary, request, &mut content);
    content.shorten_problems();
    content
}

/// In a file that holds any of our objects, the remains of one are a problem.
fn report_leftovers(summary: &Summary, named: Named, request: &Request, content: &mut Content) {
    let Some(first) = summary
        .leftovers
        .iter()
        .min_by_key(|leftover| leftover.line)
    else {
        return;
    };
    let mut kinds = named.kinds;
    kinds.extend(content.kinds());
    kinds.extend(named_in(request.filter.wanted(), &summary.strays.text));
    let is_told = content
        .problems
        .iter()
        .any(|problem| problem.line == Some(first.line));
    let problem = request.problem(first.line, &first.defect);
    if kinds.iter().any(|kind| !kind.is_built_in()) {
        if !is_told {
            content.damage(problem);
        }
    } else if named.azure {
        if first.defect == Defect::ClosesEarly {
            content.azure.clear();
        }
        content.problems.push(problem);
    } else if !kinds.is_empty() {
        content.damage(problem.hiding(kinds));
    }
    for leftover in &summary.leftovers {
        drop_half(leftover, &mut content.objects);
        if let Some(loose) = &mut content.loose {
            drop_half(leftover, &mut loose.objects);
        }
    }
}

/// The object that the leftover belongs to is not whole, so it is not judged.
fn drop_half(leftover: &Leftover, objects: &mut Vec<Obj>) {
    let Some(start) = leftover.rest_of else {
        return;
    };
    let lines = start..=leftover.line;
    let is_above = |object: &Obj| object.origin.line.is_some_and(|line| lines.contains(&line));
    if let Some(last) = objects.iter().rposition(is_above) {
        objects.remove(last);
    }
}

fn explain_emptiness(summary: &Summary, request: &Request, content: &mut Content) {
    const RENDERED: &str = "this is a table or the output of `describe`, which loses the fields; \
                            get the objects with -o yaml";
    const PREFIXED: &str = "an object is named here, but its lines are not YAML or JSON; \
                            take off what stands before them (times, line numbers, a prompt)";
    if !content.is_empty() {
        return;
    }
    let file = request.file();
    let named = named_in(request.filter.wanted(), &summary.strays.text);
    let (line, why) = match summary.rendered {
        Some(line) => (line, RENDERED),
        None if !named.is_empty() && request.is_called_a_manifest() && !request.is_named => {
            let problem = request.problem(summary.strays.line, PREFIXED);
            return content.damage(problem.hiding(named));
        }
        None if !named.is_empty() => (summary.strays.line, PREFIXED),
        None => {
            if request.is_named && content.listed.is_empty() {
                let note = format!("{file} holds no object that the selected rules read");
                content.notes.push(note);
            }
            return;
        }
    };
    // In a tree, such a file is more often a log or a page of prose.
    if request.is_named {
        content.problems.push(request.problem(line, why));
    } else {
        content.notes.push(format!("{file}: {why}"));
    }
}
