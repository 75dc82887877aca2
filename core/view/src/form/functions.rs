//! The calls that a field offers in place of a literal value.

use tela_rewrite::edit::{FieldHolder, FormValue};
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::types::{Primitive, Schema, ValueShape};
use tela_yaml::{Node, Path, ScalarKind, Value};

use super::builder::FormBuilder;
use super::field::FieldOption;

impl FormBuilder<'_> {
    /// The options for a value: each input that fits, the current `call`, a new input, and `concat`.
    pub(super) fn function_options(
        &self,
        holder: &FieldHolder,
        schema: &Schema,
        value: Option<&Node>,
        call: Option<&Call>,
    ) -> Vec<FieldOption> {
        let mut options = Vec::new();
        let topology = self.model.topology;
        let of_workflow = match holder.outermost(&Path::default()) {
            (FieldHolder::Workflow(name), _) => topology
                .workflow_position(name)
                .map(|position| &topology.workflow_inputs[position]),
            _ => None,
        };
        for (_, input) in of_workflow.into_iter().flatten().chain(&topology.inputs) {
            if self.model.types.is_assignable(&input.schema, schema) {
                let name = input.name();
                options.push(FieldOption::yaml(
                    format!("input: {name}"),
                    &self.write_call("get_input", Value::text(name)),
                ));
            }
        }
        options.extend(call.and_then(option_for_simple_read));

        let has_literal = value.is_some() && call.is_none();
        let label = if has_literal { "Turn into an input" } else { "New input" };
        options.push(FieldOption::new(label, FormValue::NewInput));

        let is_string = match self.model.types.shape(schema) {
            ValueShape::Primitive(Primitive::String) => true,
            ValueShape::Unknown => value.is_some_and(|value| call.is_some() || value.is(ScalarKind::String)),
            _ => false,
        };
        let is_concat = call.is_some_and(|call| call.bare_name() == "concat");
        if is_string && !is_concat {
            let parts = Value::list([value.map_or(Value::text(""), Value::of)]).in_flow();
            options.push(FieldOption::yaml(
                "Join several parts",
                &self.write_call("concat", parts),
            ));
        }
        options
    }

    /// A call in the spelling of the entry file's version.
    pub(super) fn write_call(&self, function: &str, arguments: Value) -> Value {
        Call::write(function, arguments, self.model.entry_version())
    }
}

/// The option for a `get_property` or `get_attribute` whose path has only words, with a label such as `db › port`.
fn option_for_simple_read(call: &Call) -> Option<FieldOption> {
    if !matches!(call.function(), FunctionKind::GetProperty | FunctionKind::GetAttribute) {
        return None;
    }
    let mut words: Vec<&str> = call.arguments.iter().map(Node::text).collect::<Option<_>>()?;
    // A long path is easier to read without its keywords.
    if words.len() > 3 {
        words.retain(|word| !["SELF", "RELATIONSHIP", "CAPABILITY", "TARGET"].contains(word));
    }
    Some(FieldOption::yaml(words.join(" › "), &Value::of(call.node)))
}
