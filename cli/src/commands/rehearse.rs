//! `tela rehearse`: simulates a scenario, and prints the outcome of each node and the plan.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use tela_core::Analysis;
use tela_core::diagram::Graph;
use tela_core::rehearsal::{Mark, PlanStep, Rehearsal, Scenario, ScenarioKind};

use super::outcome::{Outcome, report_errors};
use crate::arguments::{Format, Rehearse};
use crate::input::{Input, Options};
use crate::messages;

/// The column of node names is no wider than this, so that one long name does not stretch the whole table.
const MAX_NAME_WIDTH: usize = 40;

pub(super) fn run(arguments: &Rehearse, options: Options) -> Result<Outcome> {
    let load = |path: &Path| -> Result<Arc<Analysis>> {
        let mut input = Input::open(path, options)?;
        let mut service = input.load_main_service(options.inputs)?;
        input.add_artifact_contents(&mut service)?;
        input.add_implementations(&mut service, &arguments.implementations)?;
        Ok(service.analysis)
    };
    let new = load(&arguments.path)?;
    let old = arguments.since.as_deref().map(load).transpose()?;
    let both = || old.iter().chain([&new]);
    let Some(graph) = new.graph().filter(|_| both().all(|analysis| analysis.is_readable())) else {
        for analysis in both() {
            report_errors(analysis);
        }
        return Ok(Outcome::InputHasErrors);
    };

    let scenario = to_scenario(arguments, &graph)?;
    let rehearsal = new.rehearse(&scenario, old.as_deref());
    require_marked_names(&scenario, &rehearsal, &graph)?;
    for note in &rehearsal.notes {
        messages::note(format_args!("rehearsed without its parts: {note}"));
    }

    let mut out = BufWriter::new(io::stdout());
    match arguments.format {
        Format::Text => print_text(&mut out, &rehearsal)?,
        Format::Json => writeln!(out, "{}", to_json(&rehearsal))?,
    }
    out.flush()?;
    Ok(report_errors(&new))
}

fn to_scenario(arguments: &Rehearse, graph: &Graph) -> Result<Scenario> {
    let mut scenario = Scenario {
        kind: match &arguments.workflow {
            Some(name) if !graph.workflows.contains(name) => bail!("there is no workflow `{name}`"),
            Some(name) => ScenarioKind::Workflow(name.clone()),
            None if arguments.remove => ScenarioKind::Removal,
            None if arguments.changed.is_empty() && arguments.since.is_none() => ScenarioKind::Deployment,
            None => ScenarioKind::Update,
        },
        ..Scenario::default()
    };
    for (names, mark) in [
        (&arguments.changed, Mark::Changed),
        (&arguments.fail, Mark::Failing),
        (&arguments.fail_refresh, Mark::FailingRefresh),
        (&arguments.unscheduled, Mark::Unscheduled),
    ] {
        scenario.marks.extend(names.iter().map(|name| (name.clone(), mark)));
    }
    Ok(scenario)
}

/// Fails if a flag names something that does not exist. Only the rehearsal knows the nodes inside implementations.
fn require_marked_names(scenario: &Scenario, rehearsal: &Rehearsal, graph: &Graph) -> Result<()> {
    let rehearsed = rehearsal.node_outcomes.iter().map(|node| &node.name);
    let known: HashSet<&String> = rehearsed.chain(graph.nodes.iter().map(|node| &node.name)).collect();
    match (
        scenario.marks.iter().find(|(name, _)| !known.contains(name)),
        &scenario.kind,
    ) {
        (Some((name, _)), ScenarioKind::Workflow(_)) => bail!("there is no step or node `{name}`"),
        (Some((name, _)), _) => bail!("there is no node `{name}`"),
        (None, _) => Ok(()),
    }
}

fn to_json(rehearsal: &Rehearsal) -> Value {
    let mut nodes = Map::new();
    for node in &rehearsal.node_outcomes {
        let mut value = json!({ "outcome": node.outcome, "because": node.caused_by });
        if let Some(change) = &node.change {
            value["change"] = json!(change);
        }
        nodes.insert(node.name.clone(), value);
    }
    let step_to_json = |step: &PlanStep| {
        json!({
            "round": step.round,
            "node": step.node,
            "operation": step.title(),
            "host": step.host,
            "artifacts": step.artifacts,
            "fails": step.fails,
        })
    };
    let steps: Vec<Value> = rehearsal.steps.iter().map(step_to_json).collect();
    json!({ "nodes": nodes, "steps": steps })
}

fn print_text(out: &mut impl Write, rehearsal: &Rehearsal) -> io::Result<()> {
    let name_widths = rehearsal.node_outcomes.iter().map(|node| node.name.chars().count());
    let width = name_widths.max().unwrap_or_default().min(MAX_NAME_WIDTH);
    for node in &rehearsal.node_outcomes {
        writeln!(out, "{:width$}  {:9}  {}", node.name, node.outcome.word(), node.reason)?;
    }
    for cycle in &rehearsal.cycles {
        let first = cycle.first().map_or("", String::as_str);
        writeln!(out, "\nA cycle: {} → {first}", cycle.join(" → "))?;
    }

    if !rehearsal.steps.is_empty() {
        writeln!(out, "\nThe plan, by round:")?;
    }
    for step in &rehearsal.steps {
        write!(out, "{:4}  {:width$}  {}", step.round, step.node, step.title())?;
        if step.host != step.node {
            write!(out, ", on {}", step.host)?;
        }
        if !step.artifacts.is_empty() {
            write!(out, ", with {}", step.artifacts.join(", "))?;
        }
        writeln!(out, "{}", if step.fails { " (fails)" } else { "" })?;
    }

    let chain = rehearsal.longest_chain();
    if !chain.is_empty() {
        writeln!(out, "\nThe longest chain: {}", chain.join(" → "))?;
    }
    Ok(())
}
