//! Adds what 2.0 implies and 1.3 does not: the inherited parts of a refinement, and the defaults that differ.

use tela_tosca::ast::CountRange;
use tela_tosca::grammar::Section;
use tela_tosca::grammar::sections::{
    ATTRIBUTE, CAPABILITY_DEFINITION, NODE_TEMPLATE, PARAMETER, PROPERTY, REQUIREMENT_ASSIGNMENT,
    REQUIREMENT_DEFINITION, TRIGGER,
};
use tela_tosca::project::TypeId;
use tela_tosca::topology::Owner;
use tela_tosca::types::Type;
use tela_yaml::{Node, Path, Value};

use super::Translator;

impl<'a> Translator<'a> {
    /// Completes the translation of the section that is written as `body` under `key`.
    pub(super) fn complete(&mut self, section: &Section, key: &Node, body: &Node, translated: &mut Value) {
        if [&PROPERTY, &ATTRIBUTE, &PARAMETER].contains(&section) {
            self.complete_property(section, key, translated);
        } else if section == &CAPABILITY_DEFINITION && body.as_map().is_some() {
            let capability = self
                .type_around(key)
                .and_then(|node_type| node_type.capabilities.get(key.text()?));
            self.add_type_name(
                translated,
                "type",
                capability.and_then(|capability| capability.members.type_id),
            );
        } else if section == &REQUIREMENT_DEFINITION {
            self.complete_requirement_definition(key, translated);
        } else if section == &REQUIREMENT_ASSIGNMENT {
            self.complete_requirement_assignment(body, translated);
        } else if section == &NODE_TEMPLATE {
            self.complete_node_template(key, body, translated);
        } else if section == &TRIGGER
            && let Some(node) = body
                .get("condition")
                .and_then(|condition| self.node_tested_by(condition))
        {
            translated.set_at_keys(&["target_filter", "node"], Value::Text(node));
        }
    }

    fn complete_property(&mut self, section: &Section, key: &Node, translated: &mut Value) {
        let Some(property) = self
            .properties
            .get(&key.span())
            .filter(|property| !property.definition.is_short)
        else {
            return;
        };
        // 2.0 does not apply the default of a value that is not required, and 1.3 would.
        if !property.is_required && section != &ATTRIBUTE {
            translated.take(&Path::of(&["default"]));
        }
        if property.refines.is_some() {
            self.add_type_name(translated, "type", property.schema.data_type);
            if !property.is_required && section != &ATTRIBUTE {
                translated.set_at_keys(&["required"], Value::literal(false));
            }
        }
    }

    /// Without a range, a requirement takes any number of targets in 2.0, and exactly one in 1.3.
    fn complete_requirement_definition(&mut self, key: &Node, translated: &mut Value) {
        let Some(requirement) = self
            .type_around(key)
            .and_then(|node_type| node_type.requirements.get(key.text()?))
        else {
            return;
        };
        if translated.as_text().is_some() {
            *translated = Value::map([]);
        }
        if let Some(id) = requirement.capability.type_id() {
            translated.set_at_keys(&["capability"], Value::text(self.type_name(id)));
        }
        self.add_type_name(translated, "node", requirement.node);
        self.add_type_name(translated, "relationship", requirement.relationship.type_id);
        translated.set_at_keys(&["occurrences"], requirement.count.to_yaml());
    }

    fn complete_requirement_assignment(&mut self, body: &Node, translated: &mut Value) {
        let count = match body.get("count").map(literal_count) {
            None => 1,
            Some(Some(count)) => count,
            Some(None) => return self.lose("a `count` of relationships that is computed"),
        };
        let is_optional = body.get("optional").and_then(Node::boolean) == Some(true);
        if is_optional || count != 1 {
            let range = CountRange {
                min: if is_optional { 0 } else { count },
                max: Some(count),
            };
            translated.set_at_keys(&["occurrences"], range.to_yaml());
        }
    }

    fn complete_node_template(&mut self, key: &Node, body: &Node, translated: &mut Value) {
        if let Some(count) = body.get("count") {
            match literal_count(count) {
                Some(1) => {}
                Some(count) => translated.set_at_keys(
                    &["occurrences"],
                    CountRange {
                        min: count,
                        max: Some(count),
                    }
                    .to_yaml(),
                ),
                None => {
                    translated.set_at_keys(&["occurrences"], CountRange { min: 0, max: None }.to_yaml());
                    translated.set_at_keys(
                        &["instance_count"],
                        self.below("count", |translator| translator.translate_value(count)),
                    );
                }
            }
        }

        // All storage needs a `name` in 1.3, and only object storage has one in 2.0.
        let Owner::Node(node) = self.owner else { return };
        let types = self.model.types;
        let mut ancestry = self.model.topology[node]
            .type_id
            .into_iter()
            .flat_map(|id| types.ancestry(id));
        let is_storage = ancestry.any(|id| {
            types
                .scope
                .predecessor(id)
                .is_some_and(|name| name.as_str() == "tosca.nodes.Abstract.Storage")
        });
        if is_storage
            && self
                .model
                .type_of(node)
                .is_some_and(|storage| !storage.members.properties.contains_key("name"))
        {
            translated.set_at_keys(&["properties", "name"], Value::of(key));
        }
    }

    fn add_type_name(&self, translated: &mut Value, keyname: &str, id: Option<TypeId>) {
        if let Some(id) = id.filter(|_| translated.get(keyname).is_none()) {
            translated.set_at_keys(&[keyname], Value::text(self.type_name(id)));
        }
    }

    fn type_around(&self, key: &Node) -> Option<&'a Type> {
        Some(&self.model.types[self.model.types.scope.type_around(key.span())?])
    }
}

fn literal_count(count: &Node) -> Option<u64> {
    count.integer()?.try_into().ok()
}
