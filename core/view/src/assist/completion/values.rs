//! Completes a value, or a key inside one: a valid value, a property of a data type, or a function.

use tela_tosca::ast::{Call, FUNCTIONS_1};
use tela_tosca::topology::{self, Site};
use tela_tosca::types::{Form, Kinds, NAMES_2, Primitive, Schema, built_in};
use tela_yaml::{Node, Value};

use super::Completer;
use super::item::{Completion, Role};
use crate::assist::cursor_context::child_containing;

impl<'a> Completer<'a> {
    pub(super) fn complete_value(&self) -> Option<Vec<Completion>> {
        let site = self.enclosing_site()?;
        let (value, schema) = self.value_being_typed(site)?;
        let mut completions = self.literals(schema);

        // The name of a function must be the only key of its map.
        let has_other_keys = self.context.is_key && value.entries().len() > 1;
        if !has_other_keys {
            let is_condition = !matches!(site.role, topology::Role::Value | topology::Role::Count);
            let is_whole_value = value.span() == site.value.span();
            let expected = if is_condition && is_whole_value {
                Kinds::BOOLEAN
            } else {
                self.model.types.kinds(schema)
            };
            completions.extend(self.functions(expected, site));
        }
        Some(completions)
    }

    /// The marker, or the map that it is a key of, with the schema that applies there.
    fn value_being_typed(&self, site: &'a Site) -> Option<(&'a Node, &'a Schema)> {
        let span = if self.context.is_key {
            self.context.parent.span()
        } else {
            self.marker_span()
        };
        let mut value = &site.value;
        let mut schema: &Schema = &site.schema;
        while value.span() != span {
            // The schema of a call says nothing about its arguments.
            let is_call = Call::of(value, self.version).is_some();
            let form = if is_call {
                Form::Unknown
            } else {
                self.model.types.form(schema)
            };
            let (key, child) = child_containing(value, span)?;
            value = child;
            schema = form.entry(key);
        }
        Some((value, schema))
    }

    /// The properties of a data type if the marker is a key. Otherwise the values of the schema, if there are few.
    fn literals(&self, schema: &Schema) -> Vec<Completion> {
        let types = self.model.types;
        let literal = |text: &str| Completion::new(text, Role::Value, types.describe(schema));
        match (types.form(schema), types.choices(schema)) {
            (Form::Record(members), _) if self.context.is_key => self.property_names(&members.properties),
            _ if self.context.is_key => Vec::new(),
            (_, Some(valid_values)) => valid_values
                .iter()
                .map(|value| literal(&Value::of(value).to_string()))
                .collect(),
            (Form::Primitive(Primitive::Boolean), _) => vec![literal("true"), literal("false")],
            _ => Vec::new(),
        }
    }

    /// The functions whose result may be of the expected kinds.
    fn functions(&self, expected: Kinds, site: &Site) -> Vec<Completion> {
        let built_in_names: Vec<&str> = if self.model.language().has_dollar_functions {
            NAMES_2.split_whitespace().collect()
        } else {
            FUNCTIONS_1.to_vec()
        };
        let is_in_validation = matches!(site.role, topology::Role::Validation(_));
        let built_in_functions = built_in_names
            .into_iter()
            .filter(|&name| name != "value" || is_in_validation)
            .filter_map(|name| Some((name, built_in(name, self.version)?.result)));

        let definitions = self.model.entry().document().all_functions();
        let defined_functions = definitions.map(|function| (function.name.as_str(), Kinds::ANY));

        built_in_functions
            .chain(defined_functions)
            .filter(|(_, result)| result.may_be(expected))
            .map(|(name, result)| self.function_completion(name, result))
            .collect()
    }

    /// In the place of a value, a function that takes arguments is inserted with the brackets around them.
    fn function_completion(&self, name: &str, result: Kinds) -> Completion {
        let label = format!("{}{name}", self.model.language().function_prefix);
        let detail = if result == Kinds::ANY {
            String::new()
        } else {
            result.describe()
        };
        let completion = Completion::new(&label, Role::Function, detail);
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
