//! Rewrites calls of `get_input`.
//!
//! The inputs of the outermost service and of workflows are still there in the result. An input of an implementation is
//! not, so a call that reads it is replaced by the first of these that exists:
//!
//! 1. The value of the abstract node's property that is mapped to the input.
//! 2. The default of the input.
//! 3. For a required input, a call that reads a new input of the result.

use tela_tosca::ast::Call;
use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::{Feature, Owner};
use tela_tosca::types::Property;
use tela_yaml::Value;

use super::ValueContext;
use super::indexes::index_of_abstract_node;
use crate::flatten::{FlattenResult, Flattener};

impl Flattener<'_> {
    pub(super) fn rewrite_get_input(&mut self, context: ValueContext, call: &Call) -> FlattenResult<Option<Value>> {
        let instance = context.instance;
        let model = self.tree.model(instance);
        let abstract_node = self.tree.parent(instance);
        let Some(name) = call.head() else {
            return match abstract_node {
                Some(_) => Err(self.error_at(context, call.node, "computes the name of an input that will be gone")),
                None => self.keep_call(context, call.node),
            };
        };

        let mut nested_steps = self.rewrite_all(context, &call.arguments[1..])?;
        // `INDEX` is what 1.3 has for `$node_index`.
        if !model.language().has_traversal_paths && self.belongs_to_abstract_node(context) {
            for step in nested_steps.iter_mut().filter(|step| step.as_text() == Some("INDEX")) {
                *step = index_of_abstract_node();
            }
        }

        if let Owner::Workflow(position) = context.owner
            && let Some((definition, _)) = model.topology.workflow_inputs[position].get_key_value(&name)
        {
            let new_name = self.workflow_input_name(instance, definition);
            return Ok(Some(with_arguments(call, new_name, nested_steps)));
        }
        let (Some(input), Some(abstract_node)) = (model.topology.inputs.get(&name), abstract_node) else {
            self.service_inputs_read.insert(name.to_string());
            return Ok(Some(with_arguments(call, &name, nested_steps)));
        };

        let value = self.input_value(instance, input, abstract_node)?;
        self.nested_value(instance, value, &input.schema, nested_steps)
    }

    /// The value of an input of `instance`, which is the implementation of `abstract_node`.
    fn input_value(
        &mut self,
        instance: InstanceId,
        input: &Property,
        abstract_node: NodeInstance,
    ) -> FlattenResult<Option<Value>> {
        let model = self.tree.model(instance);
        let mut passed = None;
        for flow in model.parameter_mappings(Feature::Property) {
            if flow.parameter.name() == input.name() {
                passed = passed.or(self.property_value(abstract_node, &flow.member)?);
            }
        }
        if let Some(value) = passed {
            return self.make_type_explicit(instance, value, &input.schema).map(Some);
        }

        if let Some(default) = model.implied_value(input)
            && let Some(value) = self.rewrite_moved(instance, default, Owner::Service, &input.schema)?
        {
            return Ok(Some(value));
        }

        if input.needs_value() {
            self.hoist_input(instance, input).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Makes an input of an implementation an input of the result, and returns a call that reads it.
    fn hoist_input(&mut self, instance: InstanceId, input: &Property) -> FlattenResult<Value> {
        let tree = self.tree;
        let new_name = tree.flat_name(instance, input.name());
        if let Some(written) = self.service_entry(instance, "inputs", input.name())
            && let Some(definition) = self.rewrite(instance, written, Owner::Service)?
        {
            self.hoisted_inputs.insert(new_name.to_owned(), definition);
        }
        self.note(format!(
            "nothing feeds the input `{}` of `{}`, so it is now the input `{new_name}`",
            input.name(),
            tree.file_name(instance)
        ));

        self.service_inputs_read.insert(new_name.to_owned());
        Ok(Call::write(
            "get_input",
            Value::text(new_name),
            tree.model(instance).entry_version(),
        ))
    }
}

/// A call of `get_input` with other arguments. It keeps its notation, which is `name` or `[name, steps..]`.
fn with_arguments(call: &Call, input_name: &str, nested_steps: Vec<Value>) -> Value {
    let has_list = call
        .node
        .entries()
        .first()
        .is_some_and(|entry| entry.value.as_list().is_some());
    let name = Value::text(input_name);
    let arguments = if has_list {
        Value::list(std::iter::once(name).chain(nested_steps)).in_flow()
    } else {
        name
    };

    let mut new_call = Value::of(call.node);
    new_call.set_at_keys(&[&call.name], arguments);
    new_call
}
