//! Functions that name an artifact, an operation or a node type that does not exist.

use tela_tosca::ast::{Call, Function, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::Lookup;
use tela_tosca::topology::{NodeId, Owner, Relationship};
use tela_yaml::{Name, Node};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    for site in &model.topology.sites {
        for call in site.calls(model.types) {
            report.extend(match call.function() {
                Function::GetArtifact => artifact(model, &call, site.owner),
                Function::GetOperationOutput => operation_output(model, &call, site.owner),
                _ if call.name.as_str() == "get_nodes_of_type" => node_type(model, &call),
                _ => None,
            });
        }
    }
}

/// 1.3 section 4.6.1. Tools find out only when they deploy, so it is a warning.
fn operation_output(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let [head, interface, operation, _] = call.arguments else {
        return None;
    };
    let (topology, interface, operation) = (model.topology, interface.name()?, operation.name()?);
    let relationship = if let Owner::Relationship(id) = owner {
        Some(&topology.relationships[id.0])
    } else {
        None
    };
    let id = match (head.text()?, owner) {
        ("SELF", Owner::Node(id)) => id,
        ("SOURCE", _) => relationship?.source,
        ("TARGET", _) => relationship?.target.node()?,
        (name, _) => topology.node_id(name)?,
    };
    let (node, members) = (topology.name(id), &model.type_of(id)?.members);
    // A template may bring an interface of its own.
    let assigned = topology[id].template.assignments.interface(&interface);
    if !members.is_complete || assigned.is_some_and(|assigned| assigned.handler(&operation).is_some()) {
        return None;
    }
    let warning = |name: &Name, message: String| Diagnostic::warning(Rule::UnknownOperation, name.span(), message);
    match model.types.interface(members, &interface, interface.span().file) {
        None if assigned.is_some() => None,
        None => Some(
            warning(&interface, format!("`{node}` has no interface `{interface}`"))
                .choices(&interface, members.interfaces.keys().map(Name::as_str)),
        ),
        Some(found) => (found.is_complete && !found.operations.contains_key(&operation)).then(|| {
            warning(
                &operation,
                format!("the interface `{interface}` has no operation `{operation}`"),
            )
            .choices(&operation, found.operations.keys().map(Name::as_str))
        }),
    }
}

/// 1.3 section 4.7.1. A running service may have nodes of types that this one does not import.
fn node_type(model: SemanticModel, call: &Call) -> Option<Diagnostic> {
    let name = call.head()?;
    (model.types.lookup(&name, TypeKind::Node) == Lookup::Undefined).then(|| {
        Diagnostic::warning(
            Rule::UnknownType,
            name.span(),
            format!("there is no node type `{name}`"),
        )
    })
}

/// The node template that a path leads to, if each of its steps is certain.
fn node_at_end(model: SemanticModel, head: &Node, steps: &[Node], owner: Owner) -> Option<NodeId> {
    let topology = model.topology;
    let steps: Vec<&str> = steps
        .iter()
        .filter(|step| step.integer().is_none())
        .map(Node::text)
        .collect::<Option<_>>()?;
    let end = |relationship: &Relationship, keyword: &str| match keyword {
        "SOURCE" => Some(relationship.source),
        "TARGET" => relationship.target.node(),
        _ => None,
    };
    let (mut node, mut steps) = match (head.text()?, owner, steps.as_slice()) {
        ("SELF", Owner::Node(id), steps) => (id, steps),
        ("SELF", Owner::Relationship(id), [keyword, steps @ ..]) => {
            (end(&topology.relationships[id.0], keyword)?, steps)
        }
        (keyword @ ("SOURCE" | "TARGET"), Owner::Relationship(id), steps) => {
            (end(&topology.relationships[id.0], keyword)?, steps)
        }
        (name, _, steps) => (topology.node_id(name)?, steps),
    };
    while let ["RELATIONSHIP", requirement, keyword, rest @ ..] = steps {
        let [only] = topology.assignments(node, requirement).collect::<Vec<_>>()[..] else {
            return None;
        };
        (node, steps) = (end(only, keyword)?, rest);
    }
    steps.is_empty().then_some(node)
}

fn artifact(model: SemanticModel, call: &Call, owner: Owner) -> Option<Diagnostic> {
    let (head, name, steps) = match call.arguments {
        [head, steps @ .., name] if model.language_at(name.span()).has_traversal_paths => (head, name, steps),
        [head, name, ..] => (head, name, &[][..]),
        _ => return None,
    };
    let (name, id) = (
        name.name().filter(|name| !name.starts_with('$'))?,
        node_at_end(model, head, steps, owner)?,
    );
    let node = &model.topology[id];
    model
        .type_of(id)
        .filter(|of| of.members.is_complete && !node.template.assignments.is_flawed)?;
    let mut names = model.artifact_names(id).map(Name::as_str);
    let diagnostic = Diagnostic::error(
        Rule::UnknownArtifact,
        name.span(),
        format!("`{}` has no artifact `{name}`", node.template.name),
    )
    .choices(&name, names.clone())
    // Tools for 1.x look at the ends of a relationship only when they run its operation.
    .tolerated_if(matches!(head.text(), Some("SOURCE" | "TARGET")));
    names.all(|other| other != name.as_str()).then_some(diagnostic)
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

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
