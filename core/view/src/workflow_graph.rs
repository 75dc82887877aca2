//! A workflow as a graph like that of a service, so that the canvas can draw it: a card for each step, with a port for
//! `on_success` and one for `on_failure`.

use tela_diagram::{Edge, Fulfilment, Graph, GraphNode, RequirementPort, Stroke};
use tela_tosca::ast::WorkflowStep;
use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::topology::{SemanticModel, StepGraph};
use tela_yaml::Name;

use crate::problem::within;

fn exits(step: &WorkflowStep) -> [(&'static str, &[Name], Stroke); 2] {
    [
        ("on_success", &step.on_success, Stroke::Hosting),
        ("on_failure", &step.on_failure, Stroke::Connecting),
    ]
}

pub fn workflow_graph(model: SemanticModel, diagnostics: &[Diagnostic], name: &str) -> Option<Graph> {
    let steps = StepGraph::new(
        model
            .topology
            .service
            .workflows
            .iter()
            .find(|workflow| workflow.name.as_str() == name)?,
    )
    .steps;
    let mut graph = Graph::default();
    for (&name, &step) in &steps {
        let target = step.target.as_deref().unwrap_or_default();
        let used = exits(step).into_iter().rev().filter(|(_, next, _)| !next.is_empty());
        graph.nodes.push(GraphNode {
            name: name.to_string(),
            type_name: target.to_owned(),
            type_label: format!("{target}: {}", step.summary()),
            family: crate::palette::family_of(
                model.types,
                model.topology.nodes.get(target).and_then(|node| node.type_id),
            ),
            capabilities: Vec::new(),
            requirements: used
                .map(|(name, ..)| RequirementPort {
                    name: name.to_owned(),
                    fulfilment: Fulfilment::Fulfilled,
                })
                .collect(),
            hosting: None,
            directives: Vec::new(),
            implementations: None,
            policies: Vec::new(),
            parent: None,
            position: None,
            problems: within(diagnostics, name.span())
                .map(|diagnostic| diagnostic.severity)
                .collect(),
            region: model.entry().region(name.span()),
        });
        let ways = exits(step)
            .into_iter()
            .flat_map(|(keyname, next, stroke)| next.iter().map(move |to| (keyname, to, stroke)));
        for (position, (keyname, to, stroke)) in ways.filter(|(_, to, _)| steps.contains_key(to)).enumerate() {
            graph.edges.push(Edge {
                source: name.to_string(),
                position,
                requirement: keyname.to_owned(),
                target: to.to_string(),
                capability: None,
                stroke,
                problem: None,
                region: model.entry().region(to.span()),
            });
        }
    }
    Some(graph)
}
