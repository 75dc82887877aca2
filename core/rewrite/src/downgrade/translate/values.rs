//! Translates values: the names of types, the calls of functions, and the `$` that 2.0 doubles in a string.

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::grammar::Version;
use tela_yaml::{Node, ScalarKind, Value};

use super::Translator;

impl Translator<'_> {
    pub(super) fn translate_value(&mut self, node: &Node) -> Value {
        if let Some(call) = Call::from_node(node, Version::V2_0) {
            return self.translate_call(&call);
        }
        if let Some(&id) = self.named_types.get(&node.span()) {
            let name = self.type_name(id);
            if self.model.types.scope.is_primitive_type(id) && matches!(name, "bytes" | "scalar") {
                self.lose(format!("the type `{name}`"));
            }
            return self.respell(node, name);
        }
        if node.is(ScalarKind::String) {
            return self.unescape(node);
        }

        let mut translated = self.map_children(node, |translator, _, child| translator.translate_value(child));
        if let Value::Map { entries, .. } = &mut translated {
            for ((key, _), written) in entries.iter_mut().zip(node.entries()) {
                *key = self.unescape(&written.key);
            }
        }
        translated
    }

    fn unescape(&mut self, scalar: &Node) -> Value {
        match scalar.text().filter(|text| text.starts_with("$$")) {
            Some(text) => self.respell(scalar, &text[1..]),
            None => Value::of(scalar),
        }
    }

    fn translate_call(&mut self, call: &Call) -> Value {
        let name = call.bare_name();
        let Some(entry) = call
            .node
            .entries()
            .first()
            .filter(|_| Call::is_function(name, Version::V1_3))
        else {
            self.lose(format!("the function `{}`", call.name));
            return Value::of(call.node);
        };
        let arguments = match call.function() {
            FunctionKind::GetProperty | FunctionKind::GetAttribute | FunctionKind::GetArtifact => {
                self.translate_path(call)
            }
            FunctionKind::GetInput if entry.value.as_list().is_some() => {
                self.map_children(&entry.value, |translator, _, step| {
                    let is_node_index =
                        Call::from_node(step, Version::V2_0).is_some_and(|call| call.bare_name() == "node_index");
                    if is_node_index {
                        Value::text("INDEX")
                    } else {
                        translator.translate_value(step)
                    }
                })
            }
            _ => self.translate_value(&entry.value),
        };
        Value::Map {
            entries: vec![(self.respell(&entry.key, name), arguments)],
            flow: call.node.resolve_alias().is_flow(),
        }
    }
}
