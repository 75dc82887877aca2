//! Completes a value, or a key inside one: a valid value, a property of a data type, or a function.

use tela_tosca::ast::{Call, SIMPLE_PROFILE_FUNCTIONS};
use tela_tosca::topology::{self, ValueSite};
use tela_tosca::types::{BUILT_IN_FUNCTIONS_2_0, Primitive, Schema, ValueKinds, ValueShape, built_in_signature};
use tela_yaml::{Node, Value};

use super::Completer;
use super::item::{Completion, CompletionKind};
use crate::assist::cursor_context::child_containing;

impl<'a> Completer<'a> {
    pub(super) fn complete_value(&self) -> Option<Vec<Completion>> {
        let site = self.enclosing_site()?;
        let (value, schema) = self.value_being_typed(site)?;
        let mut completions = self.literals(schema);

        // The name of a function must be the only key of its map.
        let has_other_keys = self.context.is_key && value.entries().len() > 1;
        if !has_other_keys {
            let is_condition = !matches!(site.role, topology::ValueRole::Value | topology::ValueRole::Count);
            let is_whole_value = value.span() == site.value.span();
            let expected = if is_condition && is_whole_value {
                ValueKinds::BOOLEAN
            } else {
                self.model.types.kinds(schema)
            };
            completions.extend(self.functions(expected, site));
        }
        Some(completions)
    }

    /// The marker, or the map that it is a key of, with the schema that applies there.
    fn value_being_typed(&self, site: &'a ValueSite) -> Option<(&'a Node, &'a Schema)> {
        let span = if self.context.is_key {
            self.context.parent.span()
        } else {
            self.marker_span()
        };
        let mut value = &site.value;
        let mut schema: &Schema = &site.schema;
        while value.span() != span {
            // The schema of a call says nothing about its arguments.
            let is_call = Call::from_node(value, self.version).is_some();
            let form = if is_call {
                ValueShape::Unknown
            } else {
                self.model.types.shape(schema)
            };
            let (key, child) = child_containing(value, span)?;
            value = child;
            schema = form.entry_schema(key);
        }
        Some((value, schema))
    }

    /// The properties of a data type if the marker is a key. Otherwise the values of the schema, if there are few.
    fn literals(&self, schema: &Schema) -> Vec<Completion> {
        let types = self.model.types;
        let literal = |text: &str| Completion::new(text, CompletionKind::Value, types.describe_schema(schema));
        match (types.shape(schema), types.valid_values(schema)) {
            (ValueShape::Record(members), _) if self.context.is_key => self.property_names(&members.properties),
            _ if self.context.is_key => Vec::new(),
            (_, Some(valid_values)) => valid_values
                .iter()
                .map(|value| literal(&Value::of(value).to_string()))
                .collect(),
            (ValueShape::Primitive(Primitive::Boolean), _) => vec![literal("true"), literal("false")],
            _ => Vec::new(),
        }
    }

    /// The functions whose result may be of the expected kinds.
    fn functions(&self, expected: ValueKinds, site: &ValueSite) -> Vec<Completion> {
        let built_in_names: Vec<&str> = if self.model.language().has_dollar_functions {
            BUILT_IN_FUNCTIONS_2_0.split_whitespace().collect()
        } else {
            SIMPLE_PROFILE_FUNCTIONS.to_vec()
        };
        let is_in_validation = matches!(site.role, topology::ValueRole::Validation(_));
        let built_in_functions = built_in_names
            .into_iter()
            .filter(|&name| name != "value" || is_in_validation)
            .filter_map(|name| Some((name, built_in_signature(name, self.version)?.result)));

        let definitions = self.model.entry().document().all_functions();
        let defined_functions = definitions.map(|function| (function.name.as_str(), ValueKinds::ANY));

        built_in_functions
            .chain(defined_functions)
            .filter(|(_, result)| result.may_be(expected))
            .map(|(name, result)| self.function_completion(name, result))
            .collect()
    }

    /// In the place of a value, a function that takes arguments is inserted with the brackets around them.
    fn function_completion(&self, name: &str, result: ValueKinds) -> Completion {
        let label = format!("{}{name}", self.model.language().function_prefix);
        let detail = if result == ValueKinds::ANY {
            String::new()
        } else {
            result.describe()
        };
        let completion = Completion::new(&label, CompletionKind::Function, detail);
        match name {
            _ if self.context.is_key => completion,
            "value" | "node_index" | "relationship_index" => completion,
            "get_input" => Completion {
                before: format!("{{ {label}: "),
                after: " }".to_owned(),
                ..completion
            },
            _ => Completion {
                before: format!("{{ {label}: ["),
                after: "] }".to_owned(),
                ..completion
            },
        }
    }
}
