//! The events, filters and operations that the triggers of a policy name, against the nodes that it reaches.

use tela_tosca::ast::{Activity, ActivityKind, Grouping, Trigger, TypeKind};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Feature, Memberships, NodeId, Owner};
use tela_tosca::types::Members;
use tela_yaml::Name;

use super::activities::{Callee, call_from_trigger};
use super::values::Checker;
use super::workflows::may_have;
use super::{Report, SemanticModel, lacks};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let memberships = Memberships::new(model.topology);
    let mut checker = Checker::new(model, Owner::Service, report);
    for policy in model
        .topology
        .service
        .policies
        .iter()
        .filter(|policy| !policy.triggers.is_empty())
    {
        checker.report.extend(
            policy
                .triggers
                .iter()
                .filter_map(|trigger| event_filter(model, trigger)),
        );
        let targets = model.targets_of(policy, &memberships);
        let members = |node: &NodeId| {
            model
                .type_of(*node)
                .map(|of| &*of.members)
                .filter(|members| members.is_complete)
        };
        let Some(known) = targets
            .iter()
            .map(members)
            .collect::<Option<Vec<&Members>>>()
            .filter(|all| !all.is_empty())
        else {
            continue;
        };
        for trigger in &policy.triggers {
            checker.report.extend(
                trigger
                    .event
                    .as_ref()
                    .and_then(|event| unknown_event(model, event, &targets)),
            );
            for activity in trigger
                .activities
                .iter()
                .filter(|activity| activity.kind == ActivityKind::CallOperation)
            {
                call(&mut checker, policy, activity, &targets, &known);
            }
        }
    }
}

fn call(checker: &mut Checker, policy: &Grouping, activity: &Activity, targets: &[NodeId], known: &[&Members]) {
    let (model, Some(operation)) = (checker.model, &activity.subject) else {
        return;
    };
    let has_it = |members: &Members| may_have(model, members, operation);
    // A policy with no targets says nothing of which nodes it is for.
    if policy.members.is_empty() && known.iter().any(|members| has_it(members)) {
        return;
    }
    if let Some((&node, _)) = targets.iter().zip(known).find(|(_, members)| !has_it(members)) {
        let message = format!(
            "the target `{}` has no operation `{operation}`",
            model.topology.name(node)
        );
        let names = model.handler_names(&[node], false);
        let diagnostic = Diagnostic::warning(Rule::UnknownOperation, operation.span(), message);
        checker
            .report
            .push(diagnostic.choices(operation, names.iter().map(String::as_str)));
    } else if let Some((&node, members)) = targets.iter().zip(known).next() {
        let assignments = Some(&*model.topology[node].template.assignments);
        call_from_trigger(checker, activity, Callee { members, assignments });
    }
}

/// The requirement or the capability that a filter names on a node template (1.3 section 3.6.21).
fn event_filter(model: SemanticModel, trigger: &Trigger) -> Option<Diagnostic> {
    let (filter, node) = (trigger.body.get("target_filter")?, trigger.target.as_ref()?);
    let node_type = model
        .type_of(model.topology.node_id(node)?)
        .filter(|node_type| node_type.members.is_complete)?;
    let (feature, name, defined): (Feature, Name, Vec<&Name>) = match filter.get("requirement") {
        Some(name) => (
            Feature::Requirement,
            name.name()?,
            node_type.requirements.keys().collect(),
        ),
        None => (
            Feature::Capability,
            filter.get("capability")?.name()?,
            node_type.capabilities.keys().collect(),
        ),
    };
    let is_type = model.types.lookup(&name, TypeKind::Capability).found().is_some();
    (!defined.contains(&&name) && !is_type)
        .then(|| lacks(&format!("`{node}`"), feature, &name, defined.into_iter()).tolerated_if(true))
}

/// An event is a notification, with or without the name of its interface (2.0 section 16.5).
fn unknown_event(model: SemanticModel, event: &Name, targets: &[NodeId]) -> Option<Diagnostic> {
    let names = model.handler_names(targets, true);
    let last = |name: &'_ str| name.rsplit('.').next().map(str::to_owned);
    let diagnostic = Diagnostic::warning(
        Rule::UnknownEvent,
        event.span(),
        format!("no target of this policy has a notification `{event}`"),
    );
    names
        .iter()
        .all(|name| last(name) != last(event))
        .then(|| diagnostic.choices(event, names.iter().map(String::as_str)))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn a_trigger_names_what_its_targets_have() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Care: { operations: { drain: {} }, notifications: { overloaded: {} } }
            node_types:
              Server: { derived_from: Compute, interfaces: { Care: { type: Care } } }
            topology_template:
              node_templates: { server: { type: Server }, plain: { type: Compute } }
              policies:
                - relief:
                    type: tosca.policies.Scaling
                    targets: [server, plain]
                    triggers:
                      fine: { event: Care.overloaded, action: [call_operation: Standard.stop] }
                      passing:
                        event: Care.overloaded
                        target_filter: { node: server, capability: hots }  #! unknown-capability (warning): `server` has no capability `hots` | did you mean `host`?
                        action: [call_operation: { operation: Standard.stop, inputs: { force: true } }]  #! operation-inputs (warning): `Standard.stop` has no input `force`
                      faulty:
                        event: Care.overlaoded  #! unknown-event (warning): no target of this policy has a notification `Care.overlaoded` | did you mean `Care.overloaded`?
                        condition:
                          - staet: [equal: started]  #! unknown-attribute (warning): the target has no attribute `staet` | did you mean `state`?
                        action:
                          - call_operation: Care.drain  #! unknown-operation (warning): the target `plain` has no operation `Care.drain` | expected `Standard.create`, `Standard.configure`, `Standard.start`, `Standard.stop` or `Standard.delete`
                          - inline: rescue  #! unknown-template: there is no workflow `rescue`
        "});
    }
}
