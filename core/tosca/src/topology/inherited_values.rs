//! The values with functions in them that a node or a relationship inherits from its type.
//!
//! A rewrite that moves a node may have to change such a function. It then assigns the changed value in the template.

use tela_yaml::{Name, Node, Path, Value};

use super::{Owner, SemanticModel};
use crate::ast::{Assignments, Interface, PropertyDefinition};
use crate::grammar::Version;
use crate::types::{Members, Properties, Property};

/// A default or a fixed value that contains a function such as `get_property`, and that the template does not override.
pub struct InheritedValue<'a> {
    /// The keys under which the template would assign the value, such as `["capabilities", "host", "properties",
    /// "num_cpus"]`. For a relationship, they start inside its `relationship`.
    pub keys: Vec<&'a str>,
    /// The value in the type.
    pub value: &'a Node,
    /// Whether the type allows no other value.
    pub is_fixed: bool,
}

impl<'a> SemanticModel<'a> {
    /// The value that a property or an input has if nothing assigns one. In 2.0, one that is not required does not take
    /// its default (section 9.4).
    pub fn implied_value(self, property: &Property) -> Option<&Node> {
        let applies =
            |default: &&Node| !default.is_null() && (property.is_required || !self.version_at(default.span()).is_2());
        property.fixed.as_ref().or(property.default.as_ref().filter(applies))
    }

    /// The inherited values of a node and its capabilities, or of a relationship. Any other owner has none.
    pub fn inherited_values(self, owner: Owner) -> Vec<InheritedValue<'a>> {
        let mut collector = InheritedValueCollector {
            model: self,
            values: Vec::new(),
        };
        if let Some(members) = self.members_of_owner(owner) {
            collector.add_members(&[], members, self.assignments_of_owner(owner));
        }
        if let Owner::Node(node) = owner
            && let Some(node_type) = self.type_of(node)
        {
            for (name, capability) in &node_type.capabilities {
                let assignments = self.topology[node].template.capability(name);
                collector.add_members(
                    &["capabilities", name],
                    &capability.members,
                    assignments.map(AsRef::as_ref),
                );
            }
        }
        collector.values
    }

    /// Puts a value into the YAML of a template, at the [keys](InheritedValue::keys) of an inherited value. The input
    /// of an operation is written in the notation that the template already uses for that operation.
    pub fn override_inherited_value(self, template: &mut Value, keys: &[&str], value: Value) {
        let ["interfaces", interface, section, operation, "inputs", input] = *keys else {
            template.set_at_keys(keys, value);
            return;
        };

        // Up to 1.2, operations are written directly under their interface, and some 1.3 files still do that.
        let interface_yaml = template
            .get("interfaces")
            .and_then(|interfaces| interfaces.get(interface));
        let has_key = |key: &str| interface_yaml.is_some_and(|yaml| yaml.get(key).is_some());
        let mut path = if has_key(operation) || (self.entry_version() < Version::V1_3 && !has_key(section)) {
            vec!["interfaces", interface, operation]
        } else {
            vec!["interfaces", interface, section, operation]
        };

        // The short notation `create: install.sh` cannot have inputs.
        if let Some(body) = template.at_mut(&Path::of(&path))
            && body.as_text().is_some()
        {
            *body = Value::map([("implementation", body.clone())]);
        }
        path.extend(["inputs", input]);
        template.set_at_keys(&path, value);
    }
}

struct InheritedValueCollector<'a> {
    model: SemanticModel<'a>,
    values: Vec<InheritedValue<'a>>,
}

impl<'a> InheritedValueCollector<'a> {
    /// `prefix` has the keys that lead from the template to the place where `assignments` are written.
    fn add_members(&mut self, prefix: &[&'a str], members: &'a Members, assignments: Option<&Assignments>) {
        let properties = assignments.map_or(&[][..], |assignments| &assignments.properties);
        self.add_section(prefix, &["properties"], &members.properties, |name| {
            properties.iter().any(|(assigned, _)| assigned == name)
        });

        let attributes = assignments.map_or(&[][..], |assignments| &assignments.attributes);
        self.add_section(prefix, &["attributes"], &members.attributes, |name| {
            attributes.iter().any(|(assigned, _)| assigned == name)
        });

        for (name, interface) in &members.interfaces {
            let assigned = assignments.and_then(|assignments| assignments.interface(name));
            self.add_interface(prefix, name, interface, assigned);
        }
    }

    fn add_interface(
        &mut self,
        prefix: &[&'a str],
        interface: &'a str,
        members: &'a Members,
        assigned: Option<&Interface>,
    ) {
        let has_input = |inputs: &[PropertyDefinition], name: &Name| inputs.iter().any(|input| input.name == *name);
        let shared_inputs = assigned.map_or(&[][..], |assigned| &assigned.inputs);
        self.add_section(
            prefix,
            &["interfaces", interface, "inputs"],
            &members.properties,
            |name| has_input(shared_inputs, name),
        );

        for (operation_name, operation) in &members.operations {
            let keyname = if operation.is_notification {
                "notifications"
            } else {
                "operations"
            };
            let section = ["interfaces", interface, keyname, operation_name, "inputs"];
            let assigned_operation = assigned.and_then(|assigned| assigned.operation_or_notification(operation_name));
            let inputs = assigned_operation.map_or(&[][..], |assigned| &assigned.inputs);
            self.add_section(prefix, &section, &operation.inputs, |name| {
                has_input(shared_inputs, name) || has_input(inputs, name)
            });
        }
    }

    fn add_section(
        &mut self,
        prefix: &[&'a str],
        section: &[&'a str],
        definitions: &'a Properties,
        is_assigned: impl Fn(&Name) -> bool,
    ) {
        for (name, definition) in definitions {
            if let Some(value) = self.model.implied_value(definition)
                && !self.model.getter_calls_in(value).is_empty()
                && !is_assigned(name)
            {
                self.values.push(InheritedValue {
                    keys: [prefix, section, &[name]].concat(),
                    value,
                    // A template can override an attribute or an input even if the type gives it a `value`.
                    is_fixed: definition.fixed.is_some() && section == ["properties"],
                });
            }
        }
    }
}
