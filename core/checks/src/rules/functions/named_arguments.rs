//! `get_artifact`, `get_operation_output` or `get_nodes_of_type` names an artifact, an operation or a node type that
//! does not exist.

use tela_tosca::ast::{Call, FunctionKind, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::Lookup;
use tela_tosca::topology::{NodeId, Owner, Relationship, SemanticModel, ValueSite};
use tela_yaml::{Name, Node};

use crate::Report;
use crate::messages::{unknown_interface, unknown_operation};

pub(crate) fn check_call(model: SemanticModel, site: &ValueSite, call: &Call, report: &mut Report) {
    let problem = match call.function() {
        FunctionKind::GetArtifact => unknown_artifact(model, call, site.owner),
        FunctionKind::GetOperationOutput => output_of_unknown_operation(model, call, site.owner),
        _ if call.name.as_str() == "get_nodes_of_type" => unknown_node_type(model, call),
        _ => None,
    };
    report.extend(problem);
}

fn unknown_artifact(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    // In 2.0 the artifact comes last, after a path. In 1.x it comes second, and more arguments may follow.
    let (head, steps, artifact) = match call.arguments {
        [head, steps @ .., artifact] if model.language_at(artifact.span()).has_traversal_paths => {
            (head, steps, artifact)
        }
        [head, artifact, ..] => (head, &[][..], artifact),
        _ => return None,
    };
    let name = artifact.name()?;
    let node = node_at_end_of_path(model, head, steps, owner)?;
    let template = &model.topology[node].template;

    let knows_all_artifacts = model.type_of(node)?.members.is_complete && !template.assignments.is_incomplete;
    let is_call = name.starts_with('$');
    if !knows_all_artifacts || is_call || model.artifact_names(node).any(|defined| *defined == name) {
        return None;
    }

    // Tools for 1.x look at the ends of a relationship only when they run its operation.
    let starts_at_relationship_end = matches!(head.text(), Some("SOURCE" | "TARGET"));
    let message = format!("`{}` has no artifact `{name}`", template.name);
    let diagnostic = Diagnostic::error(Rule::UnknownArtifact, name.span(), message)
        .suggest_among(&name, model.artifact_names(node).map(Name::as_str))
        .warning_if(starts_at_relationship_end);
    Some(diagnostic)
}

/// The node template that a path leads to, if each of its steps is certain.
fn node_at_end_of_path(model: SemanticModel, head: &Node, steps: &[Node], owner: Owner) -> Option<NodeId> {
    let topology = model.topology;
    // An index picks one of the nodes of a template, and all of those have the same artifacts.
    let steps_without_indexes = steps.iter().filter(|step| step.integer().is_none());
    let words: Vec<&str> = steps_without_indexes.map(Node::text).collect::<Option<_>>()?;

    let (mut node, mut remaining) = match (head.text()?, owner, words.as_slice()) {
        ("SELF", Owner::Node(node), rest) => (node, rest),
        ("SELF", Owner::Relationship(id), [end, rest @ ..]) => (node_at_end(&topology.relationships[id.0], end)?, rest),
        (end @ ("SOURCE" | "TARGET"), Owner::Relationship(id), rest) => {
            (node_at_end(&topology.relationships[id.0], end)?, rest)
        }
        (name, _, rest) => (topology.node_id(name)?, rest),
    };
    while let ["RELATIONSHIP", requirement, end, rest @ ..] = remaining {
        let relationships: Vec<&Relationship> = topology.relationships_for(node, requirement).collect();
        let [relationship] = relationships[..] else { return None };
        topology.log_target(owner, relationship);
        node = node_at_end(relationship, end)?;
        remaining = rest;
    }
    remaining.is_empty().then_some(node)
}

/// The node at the `SOURCE` or the `TARGET` of a relationship.
fn node_at_end(relationship: &Relationship, keyword: &str) -> Option<NodeId> {
    match keyword {
        "SOURCE" => Some(relationship.source),
        "TARGET" => relationship.target.node(),
        _ => None,
    }
}

/// Checks `get_operation_output` (1.3 section 4.6.1). Tools notice a mistake only as they deploy, so it is a warning.
fn output_of_unknown_operation(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let topology = model.topology;
    let [head, interface, operation, _output] = call.arguments else {
        return None;
    };
    let interface = interface.name()?;
    let operation = operation.name()?;
    let node = match (head.text()?, owner) {
        ("SELF", Owner::Node(node)) => node,
        (end @ ("SOURCE" | "TARGET"), Owner::Relationship(id)) => node_at_end(&topology.relationships[id.0], end)?,
        ("SOURCE" | "TARGET", _) => return None,
        (name, _) => topology.node_id(name)?,
    };

    // A template may add an interface of its own.
    let members = &model.type_of(node)?.members;
    let assigned = topology[node].template.assignments.interface(&interface);
    if !members.is_complete || assigned.is_some_and(|assigned| assigned.operation_or_notification(&operation).is_some())
    {
        return None;
    }

    let diagnostic = match model.types.interface(members, &interface, interface.span().file) {
        None if assigned.is_none() => unknown_interface(&format!("`{}`", topology.name(node)), &interface, members),
        Some(defined) if defined.is_complete && !defined.operations.contains_key(&operation) => {
            unknown_operation(&format!("the interface `{interface}`"), &operation, defined)
        }
        _ => return None,
    };
    Some(diagnostic.warning_if(true))
}

/// Checks `get_nodes_of_type` (1.3 section 4.7.1). It is a warning, since a running service may have nodes of types
/// that this file does not import.
fn unknown_node_type(model: SemanticModel, call: &Call) -> Option<Diagnostic> {
    let name = call.head()?;
    if model.types.lookup(&name, TypeKind::Node) != Lookup::Undefined {
        return None;
    }
    Some(Diagnostic::warning(
        Rule::UnknownType,
        name.span(),
        format!("there is no node type `{name}`"),
    ))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn functions_of_1_x_name_operations_and_types() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates: { vm: { type: Compute } }
              outputs:
                a: { value: { get_operation_output: [vm, Standard, create, id] } }
                b: { value: { get_operation_output: [vm, Standard, craete, id] } }  #! unknown-operation (warning): the interface `Standard` has no operation `craete` | did you mean `create`?
                c: { value: { get_operation_output: [vm, Care, create, id] } }  #! unknown-operation (warning): `vm` has no interface `Care` | expected `Standard`
                d: { value: { get_nodes_of_type: Machine } }  #! unknown-type (warning): there is no node type `Machine`
        "});
    }

    #[test]
    fn the_path_to_an_artifact_may_cross_relationships() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            service_template:
              node_templates:
                server: { type: Compute }
                dbms: { type: DBMS, requirements: [host: server] }
              outputs:
                a: { value: { $get_artifact: [dbms, RELATIONSHIP, host, 0, TARGET, image] } }  #! unknown-artifact: `server` has no artifact `image`
        "});
    }
}
