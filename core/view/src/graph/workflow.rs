//! Describes a workflow as a graph of the same form as that of a service, so that the canvas can draw it.
//!
//! Each step is a card with the ports `on_success` and `on_failure`, whose lines lead to the next steps.

use tela_diagram::{EdgeKind, Fulfilment, Graph, GraphEdge, GraphNode, RequirementPort};
use tela_tosca::ast::{StepResult, WorkflowStep};
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{SemanticModel, StepGraph};
use tela_yaml::Name;

use super::workflow_names;
use crate::diagnostics::{severities_in, worst_severity};
use crate::type_labels::family_of;

/// The graph of the steps of a workflow. Returns `None` if the service has no workflow of that name.
pub fn workflow_graph(model: SemanticModel, diagnostics: &[Diagnostic], name: &str) -> Option<Graph> {
    let steps = StepGraph::new(model.topology.workflow(name)?).steps;
    let mut graph = Graph {
        workflows: workflow_names(model),
        workflow: Some(name.to_owned()),
        ..Graph::default()
    };
    for (&step_name, &step) in &steps {
        graph.nodes.push(step_card(model, diagnostics, step_name, step));
        for (position, (result, next_step)) in step.transitions().enumerate() {
            if steps.contains_key(next_step) {
                graph.edges.push(GraphEdge {
                    source: step_name.to_string(),
                    position,
                    requirement: result.keyname().to_owned(),
                    target: next_step.to_string(),
                    capability: None,
                    kind: match result {
                        StepResult::Success => EdgeKind::Success,
                        StepResult::Failure => EdgeKind::Failure,
                    },
                    problem: worst_severity(diagnostics, next_step.span()),
                    region: model.region(next_step.span()),
                });
            }
        }
    }
    Some(graph)
}

fn step_card(model: SemanticModel, diagnostics: &[Diagnostic], name: &Name, step: &WorkflowStep) -> GraphNode {
    let target = step.target.as_deref().unwrap_or_default();
    let target_type = model.topology.nodes.get(target).and_then(|node| node.type_id);
    let port = |result: StepResult| RequirementPort {
        name: result.keyname().to_owned(),
        fulfilment: if step.next_steps(result).is_empty() {
            Fulfilment::Optional
        } else {
            Fulfilment::Fulfilled
        },
    };
    let span = name.span().to(step.body.span());
    GraphNode {
        type_name: target.to_owned(),
        type_label: format!("{target}: {}", step.summary()),
        family: family_of(model.types, target_type),
        // A card shows its last requirements first.
        requirements: StepResult::ALL.into_iter().rev().map(port).collect(),
        problems: severities_in(diagnostics, span).collect(),
        region: model.region(span),
        ..GraphNode::named(name)
    }
}
