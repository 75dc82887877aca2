//! Chooses the name and the first activity of a new workflow step, so that the step is valid from the start.

use tela_text::free_name;
use tela_tosca::ast::Workflow;
use tela_tosca::topology::{Memberships, NodeId, Owner, SemanticModel};
use tela_yaml::Value;

use crate::edit::error::{EditResult, invalid};

/// The operations that a new step calls, in the order in which they are tried.
const DEPLOYING: [&str; 3] = ["create", "configure", "start"];
const UNDEPLOYING: [&str; 2] = ["stop", "delete"];

/// The step calls the next lifecycle operation that the workflow does not call on its target yet, or else sets a state.
pub(super) fn name_and_body(model: SemanticModel, workflow: &Workflow, target: &str) -> EditResult<(String, Value)> {
    let node = model.topology.node_id(target);
    if node.is_none() && Memberships::new(model.topology).group(target).is_none() {
        return invalid(format!("there is no node or group `{target}`"));
    }
    let operation = node.and_then(|node| next_operation(model, workflow, node));
    let (verb, activity) = match operation {
        Some((name, full_name)) => (name, ("call_operation", Value::Text(full_name))),
        None => ("step", ("set_state", Value::text("started"))),
    };
    let name = free_name([format!("{verb}_{target}")], |name| workflow.step(name).is_some());
    let activities = Value::list([Value::map([activity])]);
    Ok((
        name,
        Value::map([("target", Value::text(target)), ("activities", activities)]),
    ))
}

/// The name of the operation, without and with its interface.
fn next_operation(model: SemanticModel, workflow: &Workflow, node: NodeId) -> Option<(&'static str, String)> {
    let owner = Owner::Node(node);
    let steps = workflow
        .steps
        .iter()
        .filter(|step| step.target.as_ref() == Some(model.topology.name(node)));
    let called = Vec::from_iter(
        steps
            .flat_map(|step| model.operations_called_by(step, owner))
            .map(|operation| operation.full_name()),
    );

    let mut callable = model.bound_operations(owner);
    callable.retain(|operation| {
        !called.contains(&operation.full_name())
            && model
                .inputs_without_value(owner, operation.interface, operation.name)
                .is_empty()
    });
    let is_undeploying = workflow.name.as_str() == "undeploy";
    let lifecycle = if is_undeploying {
        &UNDEPLOYING[..]
    } else {
        &DEPLOYING[..]
    };
    lifecycle.iter().find_map(|&name| {
        let operation = callable.iter().find(|operation| operation.name.as_str() == name)?;
        Some((name, operation.full_name()))
    })
}
