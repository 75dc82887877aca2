//! What a service can have and a Compose file cannot.

use tela_text::Span;
use tela_tosca::ast::{GroupOrPolicy, TypeKind};
use tela_tosca::compose::Kind;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Owner, SemanticModel};

use super::{ExportResult, inexpressible};
use crate::compose::PROJECT_TYPE;
use crate::compose::references::REFERENCES;

/// The first policy that has the keys for the top of the file, with its position and its type.
pub(super) fn project_policy(model: SemanticModel<'_>) -> Option<(usize, &GroupOrPolicy, TypeId)> {
    model
        .topology
        .service
        .policies
        .iter()
        .enumerate()
        .find_map(|(index, policy)| {
            let type_id = model
                .types
                .lookup(policy.type_name.as_ref()?, TypeKind::Policy)
                .found()?;
            (model.types.compose_name(Some(type_id)) == Some(PROJECT_TYPE)).then_some((index, policy, type_id))
        })
}

/// The section that a node is written in. A node that is selected from an included file is in none.
pub(super) fn kind_of(model: SemanticModel, node: NodeId, has_includes: bool) -> ExportResult<Option<Kind>> {
    let template = &model.topology[node].template;
    let refuse = |reason: &str| inexpressible(template.name.span(), reason);
    let Some(kind) = model.compose_kind(node) else {
        let type_name = template.type_name.as_deref().unwrap_or_default();
        return refuse(&format!("its type `{type_name}` is not one of the profile for Compose"));
    };

    let relationships = || model.topology.relationships_of(node);
    let owners = relationships().map(|relationship| Owner::Relationship(relationship.id));
    let has_operations = |owner: Owner| {
        model
            .bound_operations(owner)
            .iter()
            .any(|operation| operation.implementation().is_some())
    };
    let is_reference =
        |name: &str| kind == Kind::Service && REFERENCES.iter().any(|reference| reference.requirement == name);

    if template.is_selected() {
        return if has_includes {
            Ok(None)
        } else {
            refuse("Compose cannot select a node. It has `external` for one that exists already")
        };
    }
    if template.asks_for_substitution() {
        return refuse("it is abstract. Flatten the service first");
    }
    if template.count.as_ref().is_some_and(|count| count.integer() != Some(1)) {
        return refuse("Compose has no `count`. A service takes `scale` under `other_keys`");
    }
    if owners.chain([Owner::Node(node)]).any(has_operations) {
        return refuse("Compose runs no operations");
    }
    if !template.artifacts.is_empty()
        || model
            .type_of(node)
            .is_some_and(|node_type| !node_type.artifacts.is_empty())
    {
        return refuse("Compose has no artifacts");
    }
    match relationships()
        .map(|relationship| &relationship.assignment.name)
        .find(|name| !is_reference(name))
    {
        Some(name) => inexpressible(
            name.span(),
            format!("Compose has nothing like the requirement `{name}`"),
        ),
        None => Ok(Some(kind)),
    }
}

/// The parts of the service other than nodes that a deployment would act on. `project` is the position of the policy that
/// is exported.
pub(super) fn left_out(model: SemanticModel, project: Option<usize>) -> Vec<(Span, String)> {
    let service = &model.topology.service;
    let policies = service
        .policies
        .iter()
        .enumerate()
        .filter(|&(index, _)| Some(index) != project);
    // A group without values only names some nodes.
    let groups = service
        .groups
        .iter()
        .filter(|group| !group.assignments.properties.is_empty());

    let mut names = Vec::new();
    names.extend(policies.map(|(_, policy)| ("policy", &policy.name)));
    names.extend(groups.map(|group| ("group", &group.name)));
    names.extend(service.workflows.iter().map(|workflow| ("workflow", &workflow.name)));
    names.extend(service.outputs.iter().map(|output| ("output", &output.name)));
    names
        .into_iter()
        .map(|(noun, name)| (name.span(), format!("Compose has no place for the {noun} `{name}`")))
        .collect()
}
