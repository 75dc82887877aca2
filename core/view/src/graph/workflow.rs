//! Describes a workflow as a graph of the same form as that of a service, so that the canvas can draw it.
//!
//! Each step is a node, and its `on_success` and `on_failure` are requirements whose targets are the next steps.

use tela_diagram::{EdgeKind, Fulfilment, Graph, GraphEdge, GraphNode, RequirementPort};
use tela_tosca::ast::WorkflowStep;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{SemanticModel, StepGraph};
use tela_yaml::Name;

use crate::diagnostics::severities_in;
use crate::type_labels::family_of;

/// The graph of the steps of a workflow. Returns `None` if the service has no workflow of that name.
pub fn workflow_graph(model: SemanticModel, diagnostics: &[Diagnostic], name: &str) -> Option<Graph> {
    let workflow = model
        .topology
        .service
        .workflows
        .iter()
        .find(|workflow| workflow.name.as_str() == name)?;
    let steps = StepGraph::new(workflow).steps;

    let mut graph = Graph::default();
    for (&step_name, &step) in &steps {
        graph.nodes.push(step_node(model, diagnostics, step_name, step));

        let mut position = 0;
        for branch in branches(step) {
            for next_step in branch
                .next_steps
                .iter()
                .filter(|next_step| steps.contains_key(next_step))
            {
                graph.edges.push(GraphEdge {
                    source: step_name.to_string(),
                    position,
                    requirement: branch.keyname.to_owned(),
                    target: next_step.to_string(),
                    capability: None,
                    kind: branch.edge_kind,
                    problem: None,
                    region: model.entry().region(next_step.span()),
                });
                position += 1;
            }
        }
    }
    Some(graph)
}

/// One of the two outcomes of a step.
struct StepBranch<'a> {
    keyname: &'static str,
    next_steps: &'a [Name],
    edge_kind: EdgeKind,
}

fn branches(step: &WorkflowStep) -> [StepBranch<'_>; 2] {
    [
        StepBranch {
            keyname: "on_success",
            next_steps: &step.on_success,
            edge_kind: EdgeKind::Hosting,
        },
        StepBranch {
            keyname: "on_failure",
            next_steps: &step.on_failure,
            edge_kind: EdgeKind::Connecting,
        },
    ]
}

fn step_node(model: SemanticModel, diagnostics: &[Diagnostic], name: &Name, step: &WorkflowStep) -> GraphNode {
    let target = step.target.as_deref().unwrap_or_default();
    let target_type = model.topology.nodes.get(target).and_then(|node| node.type_id);
    let used_branches = branches(step)
        .into_iter()
        .rev()
        .filter(|branch| !branch.next_steps.is_empty());
    let ports = used_branches.map(|branch| RequirementPort {
        name: branch.keyname.to_owned(),
        fulfilment: Fulfilment::Fulfilled,
    });
    GraphNode {
        type_name: target.to_owned(),
        type_label: format!("{target}: {}", step.summary()),
        family: family_of(model.types, target_type),
        requirements: ports.collect(),
        problems: severities_in(diagnostics, name.span()).collect(),
        region: model.entry().region(name.span()),
        ..GraphNode::named(name)
    }
}
