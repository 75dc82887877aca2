//! Translates the substitution mappings (1.3 sections 3.8.8 to 3.8.13, 2.0 chapter 15).
//!
//! | 1.x                                          | 2.0                                                   |
//! |----------------------------------------------|-------------------------------------------------------|
//! | A property mapped to an input, `port: [p]`   | `port: p`                                             |
//! | A property mapped to a constant              | A condition in `substitution_filter`                  |
//! | An attribute mapped to that of a node        | A mapping to a new output, which reads that attribute |
//! | An input or an output named like a member    | An explicit mapping                                   |
//! | A map of requirement mappings                | A list of them                                        |

use tela_text::free_name;
use tela_tosca::ast::condition::{comparison, join_conditions};
use tela_tosca::grammar::Version;
use tela_tosca::grammar::sections::SUBSTITUTION_MAPPINGS;
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{Feature, MappingDestination, MappingEntry, MemberPath, Owner};
use tela_yaml::{Entry, Name, Node, Value};

use super::filters::FilterContext;
use super::{EntryAction, Translator, entries_as_items};

impl Translator<'_> {
    /// Translates `written`, the value of `substitution_mappings`.
    pub(super) fn translate_substitution_mappings(&mut self, written: &Node) -> Value {
        let model = self.model;
        let Some(mappings) = &model.topology.service.substitution_mappings else {
            return Value::of(written);
        };

        let mut new_mappings = Value::Null;
        if let Some(node_type) = &mappings.node_type {
            new_mappings.set_at_keys(&["node_type"], self.translate_data(node_type.node()));
        }

        let mut conditions = Vec::new();
        if let Some(filter) = &mappings.filter {
            let node_type = model.topology.mapping_table.as_ref().and_then(|table| table.node_type);
            conditions = self.translate_filter(filter, FilterContext::of_node(node_type, Owner::Service));
        }
        for mapping_entry in model.topology.mapping_entries() {
            let Some(name) = mapping_entry.key.first() else {
                continue;
            };
            if let Some(target) = self.translate_mapping_target(name, mapping_entry) {
                new_mappings.set_at_keys(&[mapping_entry.feature.keyname(), name], target);
            } else if let Some(condition) = self.constant_mapping_as_condition(name, mapping_entry) {
                conditions.push(condition);
            } else {
                self.move_mapping_to_metadata(name, mapping_entry, written, &mut new_mappings);
            }
        }

        // Tools for 1.x map an input or an output to the member that has its name.
        for feature in [Feature::Property, Feature::Attribute] {
            for mapping in model
                .parameter_mappings(feature)
                .into_iter()
                .filter(|mapping| mapping.entry.is_none())
            {
                new_mappings.set_at_keys(
                    &[feature.keyname(), &mapping.member.name],
                    Value::text(mapping.parameter.name()),
                );
            }
        }
        if let Some(filter) = join_conditions("and", conditions) {
            new_mappings.set_at_keys(&["substitution_filter"], filter);
        }
        if let Some(requirements) = new_mappings.get("requirements").map(entries_as_items) {
            new_mappings.set_at_keys(&["requirements"], Value::list(requirements));
        }
        self.add_remaining_keynames(written, &mut new_mappings);
        new_mappings
    }

    /// What the member `name` of the substituted type is mapped to in 2.0. Returns `None` if 2.0 has no such mapping.
    fn translate_mapping_target(&mut self, name: &str, mapping_entry: &MappingEntry) -> Option<Value> {
        // A capability or a requirement that the type lacks is kept, since an amendment may define it.
        let is_defined = matches!(mapping_entry.feature, Feature::Capability | Feature::Requirement)
            || self
                .model
                .substituted_type()
                .is_none_or(|node_type| mapping_entry.feature.is_defined_in(node_type, name));
        if !is_defined {
            return None;
        }

        match (&mapping_entry.destination, mapping_entry.feature) {
            (MappingDestination::Parameter(parameter), _) => Some(Value::text(parameter)),
            (MappingDestination::Node(..), Feature::Capability | Feature::Requirement) => {
                Some(Value::of(&mapping_entry.destination_yaml))
            }
            // In 2.0 an attribute can only be mapped to an output.
            (MappingDestination::Node(Some(node), path), Feature::Attribute) => {
                let topology = self.model.topology;
                let value = MemberPath::from_mapping_destination(path)?.to_getter_call(
                    Feature::Attribute,
                    topology.name(*node),
                    [],
                    Version::V2_0,
                );
                let output = free_name([name.to_owned()], |candidate| topology.outputs.contains_key(candidate));
                self.new_outputs.push((output.clone(), value));
                Some(Value::Text(output))
            }
            _ => None,
        }
    }

    /// Turns a property that is mapped to a constant into a condition. Such mappings served as filters before 1.3.
    fn constant_mapping_as_condition(&mut self, name: &str, mapping_entry: &MappingEntry) -> Option<Value> {
        if mapping_entry.feature != Feature::Property
            || !matches!(mapping_entry.destination, MappingDestination::Constant)
        {
            return None;
        }
        let member = MemberPath::new(None, name);
        let property = member.definition(self.model.substituted_type()?, Feature::Property)?;
        let constant = self.translate_value(&mapping_entry.destination_yaml, &property.schema, Owner::Service);
        Some(comparison("equal", FilterSubject::Node.call_reading(&member), constant))
    }

    fn move_mapping_to_metadata(
        &mut self,
        name: &Name,
        mapping_entry: &MappingEntry,
        written: &Node,
        new_mappings: &mut Value,
    ) {
        let message = format!(
            "this mapping of the {} `{name}` has no form in 2.0, and no effect under `metadata`, where it is kept",
            mapping_entry.feature.noun()
        );
        self.report_meaning_change(name.node(), message);

        let keyname = mapping_entry.feature.keyname();
        let value = written
            .get(keyname)
            .and_then(|mappings| mappings.get(name))
            .unwrap_or(&mapping_entry.destination_yaml);
        new_mappings.set_at_keys(&["metadata", keyname, name], Value::of(value));
    }

    /// Handles the keynames of `written` that are not translated through the model.
    fn add_remaining_keynames(&mut self, written: &Node, new_mappings: &mut Value) {
        for entry @ Entry { key, value } in written.entries().iter().filter(|entry| !entry.value.is_null()) {
            match key.text().unwrap_or_default() {
                "node_type" | "substitution_filter" => {}
                "properties" | "attributes" | "capabilities" | "requirements" => {}
                "interfaces"
                    if value
                        .entries()
                        .iter()
                        .all(|interface| interface.value.as_map().is_some()) =>
                {
                    new_mappings.set_at_keys(&["interfaces"], Value::of(value));
                }
                "description" => new_mappings.set_at_keys(&["description"], Value::of(value)),
                _ => self.move_to_metadata(&SUBSTITUTION_MAPPINGS, entry, &EntryAction::LoseEffect, new_mappings),
            }
        }
    }
}
