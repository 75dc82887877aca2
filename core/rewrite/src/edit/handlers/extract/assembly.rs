//! Puts together the data of the two services, from the entry file and from what the extraction has worked out.

use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::topology::{Owner, Relationship};
use tela_yaml::{Entry, Node, Path, Value};

use super::extraction::{Extraction, Level};
use crate::edit::error::EditResult;
use crate::edit::handlers::split::EntryDefinitions;

/// The result of an extraction, as data.
pub(super) struct AssembledServices {
    /// The whole entry file.
    pub outer_file: Value,
    /// The service template of the implementation.
    pub inner_service: Value,
    /// Whether the types and functions of the entry file must move, because the implementation needs some of them.
    pub entry_definitions: EntryDefinitions,
}

/// A definition of the entry file that the inner service gets.
struct InnerDefinition<'a> {
    /// The keyname of its section.
    section: &'static str,
    entry: &'a Entry,
}

impl<'a> Extraction<'a> {
    /// Writes the new values of relationships into their requirement assignments.
    pub fn write_relationship_values(&mut self) -> EditResult {
        for new_assignment in self.new_assignments.clone() {
            let Owner::Relationship(id) = new_assignment.owner else {
                continue;
            };
            let relationship = &self.model.topology.relationships[id.0];
            let assignment = &relationship.assignment;
            let level = self.level_of(relationship.source);

            let mut body = match self.rewritten(level, &assignment.item).get(&assignment.key) {
                Some(long @ Value::Map { .. }) => long.clone(),
                Some(target) => Value::map([("node", target.clone())]),
                None => Value::map([]),
            };
            let written = body.take(&Path::of(&["relationship"]));
            let mut long_relationship = self.long_relationship(level, relationship, written)?;
            new_assignment.write_into(self.model, &mut long_relationship);
            body.set_at_keys(&["relationship"], long_relationship);

            let item = Value::map([(assignment.key.as_str(), body.in_block())]);
            self.replace(level, assignment.item.span(), Some(item));
        }
        Ok(())
    }

    /// The `relationship` of an assignment as a map. `written` is what the assignment has under that keyname. A
    /// relationship template is written out, since other relationships may share it.
    fn long_relationship(
        &self,
        level: Level,
        relationship: &Relationship,
        written: Option<Value>,
    ) -> EditResult<Value> {
        Ok(match (written, self.relationship_template_of(relationship)) {
            (Some(long @ Value::Map { .. }), _) => long,
            (_, Some(template)) => self.rewritten(level, template),
            (Some(type_name), None) => Value::map([("type", type_name)]),
            (None, None) => match relationship.members.type_id {
                Some(type_id) => Value::map([("type", self.writer.type_name(type_id)?)]),
                None => Value::map([]),
            },
        })
    }

    /// The last step of an extraction. It needs the results of all the others.
    pub fn assemble(&mut self) -> AssembledServices {
        let mut inner_definitions = self.move_nodes_and_groupings();
        inner_definitions.extend(self.distribute_relationship_templates());
        self.replace_inner_members();

        let mut inner_service = self.inner_service_with(&inner_definitions);
        let root = self.model.entry().document().root.as_ref();
        let mut outer_file = root.map_or(Value::Null, |root| self.rewritten(Level::Outer, root));
        self.write_node_values(&mut inner_service, &mut outer_file);
        self.insert_abstract_node(&mut outer_file);

        AssembledServices {
            outer_file,
            entry_definitions: self.entry_definitions_for(&inner_service),
            inner_service: inner_service.with_key_order(CUSTOMARY_ORDER),
        }
    }

    fn written_entries(&self, section: &str) -> &'a [Entry] {
        self.written_section(section).map_or(&[], Node::entries)
    }

    fn is_inner_node_entry(&self, entry: &Entry) -> bool {
        entry.key.text().is_some_and(|name| self.names_inner_node(name))
    }

    /// Removes the inner nodes, and the groups and policies that move, from the outer service. Returns them.
    fn move_nodes_and_groupings(&mut self) -> Vec<InnerDefinition<'a>> {
        let mut moving = Vec::new();
        for entry in self.written_entries("node_templates") {
            if self.is_inner_node_entry(entry) {
                moving.push(InnerDefinition {
                    section: "node_templates",
                    entry,
                });
            }
        }
        for grouping in self.moving_groupings() {
            let entry = grouping.entry;
            let is_group = self
                .written_entries("groups")
                .iter()
                .any(|group| group.key.span() == entry.key.span());
            let section = if is_group { "groups" } else { "policies" };
            moving.push(InnerDefinition { section, entry });
        }

        for definition in &moving {
            self.replace(Level::Outer, definition.entry.value.span(), None);
        }
        moving
    }

    /// Returns the relationship templates that the inner service needs. Those that the outer service no longer needs
    /// are removed from it.
    fn distribute_relationship_templates(&mut self) -> Vec<InnerDefinition<'a>> {
        let section = "relationship_templates";
        let mut inner_templates = Vec::new();
        for entry in self.written_entries(section) {
            let is_needed_in = |level: Level| {
                entry
                    .key
                    .name()
                    .is_some_and(|name| self.needs_relationship_template(level, &name))
            };
            if is_needed_in(Level::Inner) {
                inner_templates.push(InnerDefinition { section, entry });
            }
            if !is_needed_in(Level::Outer) {
                self.replace(Level::Outer, entry.value.span(), None);
            }
        }
        inner_templates
    }

    /// In a group or a policy that stays, the abstract node replaces the first inner member, and the others are
    /// removed.
    fn replace_inner_members(&mut self) {
        let service = &self.model.topology.service;
        for grouping in service.groups.iter().chain(&service.policies) {
            let mut replacement = Some(Value::text(self.abstract_name));
            for member in &grouping.members {
                if self.names_inner_node(member) {
                    self.replace(Level::Outer, member.span(), replacement.take());
                }
            }
        }
    }

    fn inner_service_with(&self, definitions: &[InnerDefinition]) -> Value {
        let mut service = self.inner_service.clone();
        for &InnerDefinition { section, entry } in definitions {
            let key = Value::of(&entry.key);
            let body = self.rewritten(Level::Inner, &entry.value);
            if section == "policies" {
                service.push(
                    &[section],
                    Value::Map {
                        entries: vec![(key, body)],
                        flow: false,
                    },
                );
            } else {
                service.push_entry(&[section], key, body);
            }
        }
        if let Some(mappings) = service.at_mut(&Path::of(&["substitution_mappings"])) {
            *mappings = mappings.clone().with_key_order(CUSTOMARY_ORDER);
        }
        service
    }

    /// Writes the new values of nodes into their templates, in whichever service each is.
    fn write_node_values(&self, inner_service: &mut Value, outer_file: &mut Value) {
        let outer_service_path = Path::of(&[self.model.entry_version().service_keyname()]);
        for new_assignment in &self.new_assignments {
            let Owner::Node(node) = new_assignment.owner else {
                continue;
            };
            let path = Path::of(&["node_templates", self.model.topology.name(node)]);
            let template = match self.level_of(node) {
                Level::Inner => inner_service.at_mut(&path),
                Level::Outer => outer_file.at_mut(&outer_service_path.concat(&path)),
            };
            if let Some(template) = template {
                new_assignment.write_into(self.model, template);
            }
        }
    }

    /// Adds the abstract node at the position that the first inner node had.
    fn insert_abstract_node(&self, outer_file: &mut Value) {
        let keys = [self.model.entry_version().service_keyname(), "node_templates"];
        let template = self.abstract_node.clone().with_key_order(CUSTOMARY_ORDER);
        outer_file.push_entry(&keys, Value::text(self.abstract_name), template);

        let old_nodes = self.written_entries("node_templates").iter();
        let position = old_nodes.take_while(|entry| !self.is_inner_node_entry(entry)).count();
        if let Some(Value::Map { entries, .. }) = outer_file.at_mut(&Path::of(&keys)) {
            let position = position.min(entries.len() - 1);
            entries[position..].rotate_right(1);
        }
    }

    /// The definitions of the entry file move if the inner service or the new type has a word that is the name of one
    /// of its types, or if it has any functions, which the inner service may call.
    fn entry_definitions_for(&self, inner_service: &Value) -> EntryDefinitions {
        let document = self.model.entry().document();
        let is_type_name = |word: &str| document.types.iter().any(|definition| definition.name.as_str() == word);
        let may_need_definitions = !document.functions.is_empty()
            || contains_scalar(inner_service, &is_type_name)
            || contains_scalar(&self.node_type, &is_type_name);
        if may_need_definitions {
            EntryDefinitions::Move
        } else {
            EntryDefinitions::Stay
        }
    }
}

/// Whether some data has a scalar, at any depth and other than a key, that passes a test.
fn contains_scalar(data: &Value, test: &dyn Fn(&str) -> bool) -> bool {
    data.as_text().is_some_and(test)
        || data.items().iter().any(|item| contains_scalar(item, test))
        || data.entries().iter().any(|(_, value)| contains_scalar(value, test))
}
