//! Operations that are written as notifications or the reverse, and hosts that an operation cannot run on.

use tela_tosca::ast::{Interface, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::Owner;
use tela_tosca::types::Members;
use tela_yaml::Name;

use super::{Report, SemanticModel};

const HOSTS_OF_A_NODE: [&str; 3] = ["SELF", "HOST", "ORCHESTRATOR"];
const HOSTS_OF_A_RELATIONSHIP: [&str; 3] = ["SOURCE", "TARGET", "ORCHESTRATOR"];

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let types = model.types;
    for id in types.scope.type_ids() {
        let definition = types.scope.definition(id);
        if let (Some(interface), Some(parent)) = (&definition.interface, types[id].lineage.parent()) {
            kinds(model, interface, &types[parent].members, report);
        }
        let is_relationship = definition.kind == TypeKind::Relationship;
        interfaces(
            model,
            &definition.members.interfaces,
            &types[id].members,
            is_relationship,
            report,
        );
        for requirement in &definition.requirements {
            if let Some(resolved) = types[id].requirements.get(&requirement.name) {
                interfaces(
                    model,
                    &requirement.relationship_members.interfaces,
                    &resolved.relationship,
                    true,
                    report,
                );
            }
        }
    }
    for entity in &model.topology.entities {
        let is_relationship = matches!(entity.owner, Owner::Relationship(_) | Owner::RelationshipTemplate(_));
        interfaces(
            model,
            &entity.assignments.interfaces,
            &entity.members,
            is_relationship,
            report,
        );
    }
}

fn interfaces(
    model: SemanticModel,
    written: &[Interface],
    members: &Members,
    is_relationship: bool,
    report: &mut Report,
) {
    for interface in written {
        if let Some(interface_type) = members.interfaces.get(&interface.name).and_then(|resolved| resolved.of) {
            kinds(model, interface, &model.types[interface_type].members, report);
        }
        // 1.3 section 3.6.18
        for implementation in interface
            .notifications
            .iter()
            .flat_map(|notification| &notification.implementation)
        {
            let timeout = implementation
                .entry("timeout")
                .filter(|timeout| model.language_at(timeout.key.span()).has_operation_timeout_only);
            let message = "a notification has no `timeout`";
            report
                .extend(timeout.map(|timeout| Diagnostic::warning(Rule::UnknownKeyname, timeout.key.span(), message)));
        }
        for implementation in interface.handlers().flat_map(|operation| &operation.implementation) {
            let host = implementation.get("operation_host").and_then(|host| host.name());
            report.extend(
                host.filter(|host| model.language_at(host.span()).has_operation_host)
                    .and_then(|host| operation_host(&host, is_relationship)),
            );
        }
    }
}

/// 2.0 section 11.2
fn kinds(model: SemanticModel, interface: &Interface, interface_type: &Members, report: &mut Report) {
    let sections = [(&interface.operations, false), (&interface.notifications, true)];
    for (handlers, are_notifications) in sections {
        for name in handlers.iter().map(|handler| &handler.name) {
            if interface_type
                .operations
                .get(name)
                .is_none_or(|defined| defined.is_notification == are_notifications)
            {
                continue;
            }
            let message = match are_notifications {
                true => format!("`{name}` is an operation, so it belongs under `operations`"),
                false => format!("`{name}` is a notification, so it belongs under `notifications`"),
            };
            let diagnostic = Diagnostic::error(Rule::UnknownOperation, name.span(), message);
            report.push(diagnostic.tolerated_in(model.language_at(name.span())));
        }
    }
}

/// 1.3 section 3.6.16.1
pub(super) fn operation_host(host: &Name, is_relationship: bool) -> Option<Diagnostic> {
    let (hosts, noun) = if is_relationship {
        (HOSTS_OF_A_RELATIONSHIP, "relationship")
    } else {
        (HOSTS_OF_A_NODE, "node")
    };
    (!hosts.contains(&host.as_str())).then(|| {
        let message = format!("an operation of a {noun} cannot run on `{host}`");
        Diagnostic::warning(Rule::ValueConstraint, host.span(), message).choices(host, hosts)
    })
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_handler_keeps_its_kind_and_runs_on_a_host_that_it_has() {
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
