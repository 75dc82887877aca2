//! An operation is written as a notification or the reverse, or its implementation has an `operation_host` or a
//! `timeout` that it cannot have.

use tela_tosca::ast::{Interface, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Entity, Owner, SemanticModel};
use tela_tosca::types::Members;
use tela_yaml::{Name, Node};

use crate::Report;

/// What an interface belongs to, which decides where its operations can run.
#[derive(Clone, Copy)]
pub(crate) enum InterfaceOwner {
    Node,
    Relationship,
}

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types.scope.type_ids() {
        let definition = types.scope.definition(id);
        if let (Some(interface_type), Some(parent)) = (&definition.interface, types[id].derivation.parent()) {
            check_kinds(model, interface_type, &types[parent].members, report);
        }

        let owner = match definition.kind {
            TypeKind::Relationship => InterfaceOwner::Relationship,
            _ => InterfaceOwner::Node,
        };
        check_interfaces(model, &definition.members.interfaces, &types[id].members, owner, report);

        for requirement in &definition.requirements {
            if let Some(resolved) = types[id].requirements.get(&requirement.name) {
                let interfaces = &requirement.relationship_members.interfaces;
                check_interfaces(
                    model,
                    interfaces,
                    &resolved.relationship,
                    InterfaceOwner::Relationship,
                    report,
                );
            }
        }
    }
}

pub(crate) fn check_entity(model: SemanticModel, entity: &Entity, report: &mut Report) {
    let owner = match entity.owner {
        Owner::Relationship(_) | Owner::RelationshipTemplate(_) => InterfaceOwner::Relationship,
        _ => InterfaceOwner::Node,
    };
    check_interfaces(model, &entity.assignments.interfaces, &entity.members, owner, report);
}

fn check_interfaces(
    model: SemanticModel,
    interfaces: &[Interface],
    members: &Members,
    owner: InterfaceOwner,
    report: &mut Report,
) {
    for interface in interfaces {
        if let Some(interface_type) = members
            .interfaces
            .get(&interface.name)
            .and_then(|resolved| resolved.type_id)
        {
            check_kinds(model, interface, &model.types[interface_type].members, report);
        }
        for implementation in interface
            .notifications
            .iter()
            .flat_map(|notification| &notification.implementation)
        {
            report.extend(timeout_of_notification(model, implementation));
        }
        for implementation in interface
            .operations_and_notifications()
            .flat_map(|operation| &operation.implementation)
        {
            if let Some(host) = implementation.get("operation_host").and_then(Node::name)
                && model.language_at(host.span()).has_operation_host
            {
                report.extend(invalid_operation_host(&host, owner));
            }
        }
    }
}

/// An operation of the interface type stays an operation, and a notification a notification (2.0 section 11.2).
fn check_kinds(model: SemanticModel, interface: &Interface, interface_type: &Members, report: &mut Report) {
    let definition_of = |name: &Name| interface_type.operations.get(name);
    let misplaced = |name: &Name, message: String| {
        Diagnostic::error(Rule::UnknownOperation, name.span(), message)
            .warning_if_lenient(model.language_at(name.span()))
    };

    for name in interface.operations.iter().map(|operation| &operation.name) {
        if definition_of(name).is_some_and(|defined| defined.is_notification) {
            report.push(misplaced(
                name,
                format!("`{name}` is a notification, so it belongs under `notifications`"),
            ));
        }
    }
    for name in interface.notifications.iter().map(|notification| &notification.name) {
        if definition_of(name).is_some_and(|defined| !defined.is_notification) {
            report.push(misplaced(
                name,
                format!("`{name}` is an operation, so it belongs under `operations`"),
            ));
        }
    }
}

/// In 1.x, the implementation of a notification has no `timeout` (1.3 section 3.6.18).
fn timeout_of_notification(model: SemanticModel, implementation: &Node) -> Option<Diagnostic> {
    let span = implementation.entry("timeout")?.key.span();
    let is_forbidden = model.language_at(span).has_operation_timeout_only;
    is_forbidden.then(|| Diagnostic::warning(Rule::UnknownKeyname, span, "a notification has no `timeout`"))
}

/// Checks the value of `operation_host` (1.3 section 3.6.16.1). Workflow steps have that keyname too.
pub(crate) fn invalid_operation_host(host: &Name, owner: InterfaceOwner) -> Option<Diagnostic> {
    let (noun, valid_hosts) = match owner {
        InterfaceOwner::Node => ("node", ["SELF", "HOST", "ORCHESTRATOR"]),
        InterfaceOwner::Relationship => ("relationship", ["SOURCE", "TARGET", "ORCHESTRATOR"]),
    };
    if valid_hosts.contains(&host.as_str()) {
        return None;
    }
    let message = format!("an operation of a {noun} cannot run on `{host}`");
    Some(Diagnostic::warning(Rule::ValueConstraint, host.span(), message).suggest_among(host, valid_hosts))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn an_operation_keeps_its_kind_and_runs_on_a_host_that_it_has() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Care: { operations: { drain: {} }, notifications: { full: {} } }
            node_types:
              Tank:
                interfaces:
                  Care:
                    type: Care
                    operations:
                      full: listen.sh  #! unknown-operation (warning): `full` is a notification, so it belongs under `notifications`
                      drain: { implementation: { primary: drain.sh, operation_host: TARGET } }  #! value-constraint (warning): an operation of a node cannot run on `TARGET` | expected `SELF`, `HOST` or `ORCHESTRATOR`
                    notifications:
                      full: { implementation: { primary: listen.sh, timeout: 5 } }  #! unknown-keyname (warning): a notification has no `timeout`
        "});
    }
}
