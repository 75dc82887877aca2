//! The text that a new playbook or script starts with. It names the inputs and the outputs of the operations that run it.

use tela_text::collections::IndexSet;
use tela_text::{is_variable_name, path};
use tela_tosca::ast::implementation_parts;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Members;
use tela_yaml::{Node, Value};

/// The names that a script shares with the orchestrator. Only those that can be variables are listed.
#[derive(Default)]
struct Variables<'a> {
    inputs: IndexSet<&'a str>,
    outputs: IndexSet<&'a str>,
}

/// The skeleton for the file that `file` names. It is empty for a language other than Ansible's and the shell's.
pub(super) fn script_skeleton(model: SemanticModel, file: &Node) -> String {
    let name = file.text().unwrap_or_default();
    let mut variables = variables_of(model, name);
    variables.inputs.retain(|name| is_variable_name(name));
    variables.outputs.retain(|name| is_variable_name(name));

    if path::is_yaml(name) {
        playbook(&variables)
    } else if path::has_extension(name, &["sh", "bash"]) {
        shell_script(&variables)
    } else {
        String::new()
    }
}

fn variables_of<'a>(model: SemanticModel<'a>, file: &str) -> Variables<'a> {
    let mut variables = Variables::default();
    for members in model.types.scope.type_ids().map(|id| &model.types[id].members) {
        for interface in members.interfaces.values() {
            for (name, operation) in &interface.operations {
                let primary = operation.implementation.iter().flat_map(implementation_parts).next();
                if primary.and_then(Node::text) == Some(file) {
                    variables.add_defined(interface, name);
                }
            }
        }
    }

    for owner in model.topology.nodes_and_relationships() {
        for operation in model.bound_operations(owner) {
            if model.primary_file(owner, operation).and_then(Node::text) != Some(file) {
                continue;
            }
            if let Some(interface) = model
                .members_of_owner(owner)
                .and_then(|members| members.interfaces.get(operation.interface))
            {
                variables.add_defined(interface, operation.name);
            }
            let assignments = model.assignments_of_owner(owner).into_iter();
            let inputs = assignments.flat_map(|assignments| assignments.inputs_of(operation.interface, operation.name));
            variables.inputs.extend(inputs.map(|input| input.name.as_str()));
            let outputs = operation.assigned.into_iter().flat_map(|assigned| &assigned.outputs);
            variables.outputs.extend(outputs.map(|output| output.name.as_str()));
        }
    }
    variables
}

impl<'a> Variables<'a> {
    fn add_defined(&mut self, interface: &'a Members, operation: &str) {
        self.inputs
            .extend(interface.inputs_of(operation).into_keys().map(|name| name.as_str()));
        let outputs = interface
            .operations
            .get(operation)
            .into_iter()
            .flat_map(|operation| operation.outputs.keys());
        self.outputs.extend(outputs.map(|name| name.as_str()));
    }
}

fn playbook(Variables { inputs, outputs }: &Variables) -> String {
    let task =
        |name: &str, module: &str, arguments: Value| Value::map([("name", Value::text(name)), (module, arguments)]);
    let mut tasks = Vec::new();
    if !inputs.is_empty() {
        let conditions = Value::list(inputs.iter().map(|name| Value::Text(format!("{name} is defined"))));
        tasks.push(task(
            "Check the inputs",
            "ansible.builtin.assert",
            Value::map([("that", conditions)]),
        ));
    }
    tasks.push(task(
        "Do the work",
        "ansible.builtin.debug",
        Value::map([("msg", Value::text("Replace this task"))]),
    ));
    if !outputs.is_empty() {
        let data = Value::map(outputs.iter().map(|&name| (name, Value::text(""))));
        tasks.push(task(
            "Return the outputs",
            "ansible.builtin.set_stats",
            Value::map([("data", data)]),
        ));
    }
    let play = Value::map([
        ("hosts", Value::text("all")),
        ("gather_facts", Value::literal(false)),
        ("tasks", Value::list(tasks)),
    ]);
    Value::list([play]).to_yaml()
}

fn shell_script(Variables { inputs, outputs }: &Variables) -> String {
    let mut paragraphs = vec!["#!/bin/sh\nset -eu\n".to_owned()];
    if !inputs.is_empty() {
        let checks: String = inputs.iter().map(|name| format!(": \"${{{name}?}}\"\n")).collect();
        paragraphs.push(format!("# The inputs are environment variables.\n{checks}"));
    }
    if !outputs.is_empty() {
        let exports: String = outputs.iter().map(|name| format!("export {name}=''\n")).collect();
        paragraphs.push(format!(
            "# The orchestrator reads the outputs from the environment.\n{exports}"
        ));
    }
    paragraphs.join("\n")
}
