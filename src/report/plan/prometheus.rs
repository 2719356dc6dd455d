//! A plan as gauges: those of its audit, and what is due.

use super::words;
use crate::change::Plan;
use crate::report::Report;
use crate::report::prometheus::{self, Gauge};

pub fn render(plan: &Plan, report: &Report) -> String {
    let mut changes = Gauge::new(
        "plan_changes",
        "Objects that the change names.",
        ["cluster", "action"],
    );
    for entry in &plan.changes {
        changes.add([&entry.object.cluster, words::outcome(entry.outcome)], 1);
    }
    let labels = ["cluster", "action", "when", "already"];
    let mut effects = Gauge::new(
        "plan_effects",
        "Effects that are due once the change is in.",
        labels,
    );
    let mut machines = Gauge::new(
        "plan_machines",
        "The least number of machines that those effects reach.",
        labels,
    );
    for planned in &plan.effects {
        let effect = &planned.effect;
        let values = [
            &*effect.object.cluster,
            words::action(effect.action),
            effect.when.map_or("", words::when),
            if planned.already { "true" } else { "false" },
        ];
        effects.add(values, 1);
        if let Some(count) = effect.machines {
            machines.add(values, count.least);
        }
    }
    let metrics = prometheus::of_audit(report);
    metrics.with(changes).with(effects).with(machines).finish()
}
