//! Translates function calls. The name gets a `$`, as in `{ $get_input: port }`, and some arguments change their form.

use tela_tosca::ast::{Call, FunctionKind, condition};
use tela_tosca::topology::{Owner, PathResolution};
use tela_tosca::types::{Primitive, Schema, ValueKinds, ValueShape};
use tela_yaml::{Node, Value};

use super::{Translator, list_like};

impl Translator<'_> {
    /// Translates a call whose result has to have the form `expected`.
    ///
    /// Tools for 1.x convert a number where a string is expected. In 2.0 that takes a `$concat` around the call.
    pub(super) fn translate_call_as(&mut self, call: &Call, expected: ValueShape, owner: Owner) -> Value {
        let new_call = self.translate_call(call, owner);
        let types = self.model.types;
        if matches!(expected, ValueShape::Primitive(Primitive::String))
            && let PathResolution::Value { schema, .. } = self.model.topology.resolve_call(types, call, owner)
            && !types
                .kinds(&schema)
                .may_be(ValueKinds::STRING.or(ValueKinds::LIST).or(ValueKinds::MAP))
        {
            return condition::call("concat", [new_call]);
        }
        new_call
    }

    fn translate_call(&mut self, call: &Call, owner: Owner) -> Value {
        let function = match call.name.as_str() {
            // An input artifact becomes an ordinary input.
            "get_input_artifact" => "get_input",
            name => name,
        };
        let new_name = self.rename_scalar(call.name.node(), &format!("${function}"));
        let arguments = self.translate_arguments(call, owner);
        Value::Map {
            entries: vec![(new_name, arguments)],
            flow: call.node.is_flow(),
        }
    }

    /// Translates what follows the name of the function.
    fn translate_arguments(&mut self, call: &Call, owner: Owner) -> Value {
        let written = call.node.get(&call.name).unwrap_or(call.node);
        let is_list = written.as_list().is_some();
        let items = match (call.function(), call.bare_name()) {
            (FunctionKind::GetProperty | FunctionKind::GetAttribute, _) => {
                self.translate_path(call.function(), call.arguments, owner)
            }
            (FunctionKind::GetInput, _) if is_list => call
                .arguments
                .iter()
                .map(|step| self.translate_nested_step(step, owner))
                .collect(),
            (FunctionKind::GetArtifact, _) if let [start, artifact, location @ ..] = call.arguments => {
                self.report_dropped_location(location);
                let mut path = self.path_to_artifact_owner(start, artifact.text().unwrap_or_default(), owner);
                path.push(Value::of(artifact));
                path
            }
            (_, "concat") if is_list => call
                .arguments
                .iter()
                .map(|argument| self.translate_as_string(argument, owner))
                .collect(),
            (function, name @ ("get_operation_output" | "get_nodes_of_type")) => {
                let message = format!("2.0 has no `{name}`; it stays as a function that the processor has to provide");
                self.remark(call.name.node(), message);
                let (FunctionKind::GetOperationOutput, [start, rest @ ..]) = (function, call.arguments) else {
                    return self.translate_data(written);
                };
                let mut path = self.translate_path_start(start);
                path.extend(rest.iter().map(Value::of));
                path
            }
            _ => return self.translate_value(written, Schema::unknown(), owner),
        };
        list_like(written, items)
    }

    /// Reports the arguments of `get_artifact` that follow the name of the artifact, if there are any.
    fn report_dropped_location(&mut self, location: &[Node]) {
        if let Some(first) = location.first() {
            let dropped = Value::list(location.iter().map(Value::of));
            let message = format!("`$get_artifact` takes no location in 2.0, so `{dropped}` is left out");
            self.report_meaning_change(first, message);
        }
    }

    /// Translates an argument of `concat`. A number or a boolean is quoted.
    fn translate_as_string(&mut self, argument: &Node, owner: Owner) -> Value {
        match self.translate_value(argument, Schema::unknown(), owner) {
            Value::Literal(text) => Value::Text(text),
            value => value,
        }
    }
}
