//! Finds the subject for a span or for a type. A subject is something that the user can select, and that has a form.

use tela_rewrite::edit::{NameKind, Subject};
use tela_text::Span;
use tela_tosca::ast::Workflow;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, SemanticModel};

/// The subject whose text contains a span.
///
/// A type is given by the name that it has in its own file, which may not be what the entry file calls it.
pub(crate) fn subject_at(model: SemanticModel, span: Span) -> Option<Subject> {
    let scope = &model.types.scope;
    let service = &model.topology.service;

    // The trial values are edited in the form of the service.
    if scope.trial.as_ref().is_some_and(|file| file.id == span.file) {
        return Some(Subject::Service);
    }
    if let Some(id) = scope.type_around(span) {
        let definition = scope.definition(id);
        return Some(Subject::Type(definition.kind, definition.name.to_string()));
    }
    if let Some(node) = model.topology.node_at(span) {
        return Some(subject_in_node(model, node, span));
    }
    for kind in [NameKind::Group, NameKind::Policy] {
        if let Some(grouping) = kind
            .groupings(service)
            .iter()
            .find(|grouping| grouping.span().contains(span))
        {
            return Some(kind.subject(&grouping.name));
        }
    }
    if let Some(workflow) = service
        .workflows
        .iter()
        .find(|workflow| workflow.name.span().to(workflow.body.span()).contains(span))
    {
        return Some(subject_in_workflow(workflow, span));
    }
    if service
        .substitution_mappings
        .as_ref()
        .is_some_and(|mappings| mappings.span.contains(span))
    {
        return Some(Subject::Boundary);
    }

    let service_yaml = model.entry().document().service_node()?;
    let is_in_section = |keyname: &str| {
        service_yaml
            .get(keyname)
            .is_some_and(|section| section.span().contains(span))
    };
    (is_in_section("inputs") || is_in_section("outputs")).then_some(Subject::Service)
}

fn subject_in_workflow(workflow: &Workflow, span: Span) -> Subject {
    for step in &workflow.steps {
        if let Some(name) = step
            .name
            .as_ref()
            .filter(|name| name.span().to(step.body.span()).contains(span))
        {
            return step_subject(workflow, name);
        }
    }
    Subject::Workflow(workflow.name.to_string())
}

pub(crate) fn step_subject(workflow: &Workflow, step: &str) -> Subject {
    Subject::Step {
        workflow: workflow.name.to_string(),
        name: step.to_owned(),
    }
}

/// A requirement assignment is a subject of its own only if it has a target, since only then is it drawn as a line.
fn subject_in_node(model: SemanticModel, node: NodeId, span: Span) -> Subject {
    let name = model.topology.name(node).to_string();
    for relationship in model.topology.relationships_of(node) {
        if relationship.assignment.item.span().contains(span) && relationship.target.node().is_some() {
            return Subject::Relationship {
                source: name,
                position: relationship.position,
            };
        }
    }
    Subject::Node(name)
}

/// The subject for a type. Returns `None` for a primitive type, and for a type that the entry file cannot name.
pub(crate) fn type_subject(model: SemanticModel, id: TypeId) -> Option<Subject> {
    if model.types.scope.is_primitive_type(id) {
        return None;
    }
    let definition = model.types.scope.definition(id);
    let name = if model.type_named(definition.kind, &definition.name) == Some(id) {
        definition.name.to_string()
    } else {
        model.visible_types(definition.kind).swap_remove(&id)?
    };
    Some(Subject::Type(definition.kind, name))
}
