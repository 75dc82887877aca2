//! The values with functions that a node or a relationship takes from its type, and how a template would write them.

use tela_yaml::{Node, Path, Value};

use super::{Owner, SemanticModel};
use crate::ast::{Assignments, Interface};
use crate::grammar::Version;
use crate::types::{Members, Properties, Property};

pub struct InheritedValue<'a> {
    /// Where the template, or the relationship of an assignment, would give the value.
    pub keys: Vec<&'a str>,
    pub value: &'a Node,
    /// Whether the type allows no other value.
    pub is_fixed: bool,
}

impl<'a> SemanticModel<'a> {
    /// What a property or an input has where nothing assigns it. In 2.0, one that is not required takes no default
    /// (section 9.4).
    pub fn implied_value(self, property: &Property) -> Option<&Node> {
        let applies =
            |default: &&Node| !default.is_null() && (property.is_required || !self.version(default.span()).is_2());
        property.fixed.as_ref().or(property.default.as_ref().filter(applies))
    }

    pub fn inherited_values(self, owner: Owner) -> Vec<InheritedValue<'a>> {
        let mut values = Vec::new();
        match owner {
            Owner::Node(node) => {
                let (template, Some(of)) = (&self.topology[node].template, self.type_of(node)) else {
                    return values;
                };
                self.add_inherited(&[], &of.members, Some(&template.assignments), &mut values);
                for (name, capability) in &of.capabilities {
                    let assignments = template.capability(name).map(|assignments| &**assignments);
                    self.add_inherited(&["capabilities", name], &capability.members, assignments, &mut values);
                }
            }
            Owner::Relationship(id) => {
                let relationship = &self.topology.relationships[id.0];
                self.add_inherited(&[], &relationship.members, Some(&relationship.assignments), &mut values);
            }
            _ => {}
        }
        values
    }

    fn add_inherited(
        self,
        holder: &[&'a str],
        members: &'a Members,
        assignments: Option<&Assignments>,
        values: &mut Vec<InheritedValue<'a>>,
    ) {
        let mut add = |section: &[&'a str], definitions: &'a Properties, is_assigned: &dyn Fn(&str) -> bool| {
            for (name, definition) in definitions {
                let value = self
                    .implied_value(definition)
                    .filter(|value| !self.references_in(value).is_empty());
                if let Some(value) = value.filter(|_| !is_assigned(name)) {
                    // Templates give other values to attributes and inputs, however the type writes them.
                    let is_fixed = definition.fixed.is_some() && section.first() == Some(&"properties");
                    values.push(InheritedValue {
                        keys: [holder, section, &[name]].concat(),
                        value,
                        is_fixed,
                    });
                }
            }
        };
        add(&["properties"], &members.properties, &|name| {
            assignments.is_some_and(|all| all.property(name).is_some())
        });
        add(&["attributes"], &members.attributes, &|name| {
            assignments.is_some_and(|all| all.attributes.iter().any(|(assigned, _)| assigned.as_str() == name))
        });
        for (interface, defined) in &members.interfaces {
            let assigned: Option<&Interface> = assignments.and_then(|all| all.interface(interface));
            let is_shared =
                |name: &str| assigned.is_some_and(|all| all.inputs.iter().any(|input| input.name.as_str() == name));
            add(&["interfaces", interface, "inputs"], &defined.properties, &is_shared);
            for (operation, handler) in &defined.operations {
                let section = if handler.is_notification {
                    "notifications"
                } else {
                    "operations"
                };
                let inputs = assigned
                    .and_then(|all| all.handler(operation))
                    .map_or(&[][..], |found| &found.inputs);
                add(
                    &["interfaces", interface, section, operation, "inputs"],
                    &handler.inputs,
                    &|name| is_shared(name) || inputs.iter().any(|input| input.name.as_str() == name),
                );
            }
        }
    }

    /// Puts a value at the keys of an [`InheritedValue`], in the notation that the template has for that operation.
    pub fn assign(self, template: &mut Value, keys: &[&str], value: Value) {
        let ["interfaces", interface, section, operation, "inputs", name] = *keys else {
            return template.put(keys, value);
        };
        // Up to 1.2, operations stand beside the keynames, and some 1.3 files keep to that.
        let written = template.get("interfaces").and_then(|all| all.get(interface));
        let has = |key: &str| written.is_some_and(|written| written.get(key).is_some());
        let is_beside = has(operation) || (self.entry_version() < Version::V1_3 && !has(section));
        let mut path = vec!["interfaces", interface];
        path.extend((!is_beside).then_some(section));
        path.push(operation);
        if let Some(short) = template
            .at_mut(&Path::of(&path))
            .filter(|body| body.as_text().is_some())
        {
            *short = Value::map([("implementation", short.clone())]);
        }
        path.extend(["inputs", name]);
        template.put(&path, value);
    }
}
