//! Gives values to the properties that the abstract node inherits from its base type.
//!
//! Each value moves from an inner node of that type to the abstract node, which passes it back through an input.

use tela_text::free_name;
use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::grammar::Version;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Evaluator, MemberPath, NodeId, Owner};
use tela_tosca::types::{Property, Schema};
use tela_yaml::{Node, Value};

use super::extraction::{Extraction, NewAssignment, plain_and_qualified};
use crate::edit::definition_writer::{get_input, mapping_to_parameter, mark_optional};
use crate::edit::error::EditResult;

impl Extraction<'_> {
    /// Passes the inherited properties that need a value. If a neighbour asks for the base type itself, the abstract
    /// node takes the role of the inner node that the neighbour had, and all the properties of that type are passed.
    pub fn pass_inherited_properties(&mut self) -> EditResult {
        let model = self.model;
        let Some(base) = self.base_type else {
            return Ok(());
        };
        let required_node = self.inner_node_required_as(base);
        let any_node = || {
            model
                .topology
                .node_ids()
                .find(|&node| self.is_inner_node_of_type(node, base))
        };
        let Some(node) = required_node.or_else(any_node) else {
            return Ok(());
        };

        for property in model.types[base].members.properties.values() {
            if required_node.is_some() || property.needs_value() {
                let member = MemberPath::new(None, property.name());
                self.pass_property(node, &member, &member, property)?;
            }
        }

        // Tools for 1.x ask for no values for a capability that a template does not mention.
        if !model.language().requires_capability_properties {
            return Ok(());
        }
        for capability in model.types[base].capabilities.values() {
            for property in capability
                .members
                .properties
                .values()
                .filter(|property| property.needs_value())
            {
                let member = MemberPath::new(Some(&capability.name), property.name());
                self.pass_property(node, &member, &member, property)?;
            }
        }
        Ok(())
    }

    fn is_inner_node_of_type(&self, node: NodeId, ancestor: TypeId) -> bool {
        let type_id = self.model.topology[node].type_id;
        self.is_inner(node) && type_id.is_some_and(|id| self.model.types.is_a(id, ancestor))
    }

    /// An inner node that is the target of an outer node's requirement which asks for exactly this node type.
    fn inner_node_required_as(&self, node_type: TypeId) -> Option<NodeId> {
        self.model.topology.relationships.iter().find_map(|relationship| {
            let target = relationship.target.node()?;
            let asks_for_type = relationship.requirement.as_ref()?.node == Some(node_type);
            (asks_for_type && !self.is_inner(relationship.source) && self.is_inner_node_of_type(target, node_type))
                .then_some(target)
        })
    }

    /// Moves the value of the property `inner` of a node to the property `outer` of the abstract node, and passes it
    /// back through an input. If the value cannot move, the abstract node gets a copy of it where it needs one.
    pub fn pass_property(
        &mut self,
        node: NodeId,
        inner: &MemberPath,
        outer: &MemberPath,
        outer_definition: &Property,
    ) -> EditResult {
        let model = self.model;
        let Some((inner_definition, mut values)) = model.property_with_values(node, inner) else {
            return Ok(());
        };
        if self.has_property_mapping(outer) {
            return Ok(());
        }
        let value = values.pop().map(|(value, _)| value);

        let can_move = value.is_none_or(|value| means_the_same_in_any_node(value, model.entry_version()));
        let can_be_fed = inner_definition.fixed.is_none()
            && model
                .types
                .is_assignable(&outer_definition.schema, &inner_definition.schema);
        if !can_move || !can_be_fed {
            if let Some(value) = value.filter(|_| outer_definition.needs_value()) {
                let evaluated = Evaluator::new(model)
                    .evaluate(value, Schema::unknown(), Owner::Node(node))
                    .to_yaml();
                let copy = evaluated.filter(|_| !can_move).unwrap_or_else(|| Value::of(value));
                self.abstract_node.set_at_keys(&outer.assignment_keys(), copy);
            }
            return Ok(());
        }

        let preferred_names = plain_and_qualified(model.topology.name(node), &inner.name);
        let input = free_name(preferred_names, |name| self.is_input_name_taken(name));
        let mut input_definition = self.writer.validated_definition(&[&inner_definition.schema])?;
        if !outer_definition.is_required {
            mark_optional(&mut input_definition);
        }
        let version = model.entry_version();
        self.inner_service.set_at_keys(&["inputs", &input], input_definition);
        self.inner_service.push_entry(
            &["substitution_mappings", "properties"],
            outer.to_mapping_key(),
            mapping_to_parameter(&input, version),
        );
        self.new_assignments.push(NewAssignment::new(
            Owner::Node(node),
            &inner.assignment_keys(),
            get_input(&input, version),
        ));

        if let Some(value) = value {
            let is_inherited_anyway = outer_definition
                .fixed_or_default()
                .is_some_and(|default| default.span() == value.span());
            if !is_inherited_anyway {
                self.abstract_node
                    .set_at_keys(&outer.assignment_keys(), Value::of(value));
            }
            self.moved_values.insert((Owner::Node(node), value.span()));
        }
        Ok(())
    }

    fn has_property_mapping(&self, outer: &MemberPath) -> bool {
        let mappings = self
            .inner_service
            .get("substitution_mappings")
            .and_then(|mappings| mappings.get("properties"));
        mappings.is_some_and(|mappings| mappings.entries().iter().any(|(key, _)| *key == outer.to_mapping_key()))
    }
}

/// Whether a value calls only functions that read inputs or that do not read the service at all.
fn means_the_same_in_any_node(value: &Node, version: Version) -> bool {
    Call::all_in(value, version).iter().all(|call| match call.function() {
        FunctionKind::GetInput => true,
        FunctionKind::Other => call.bare_name() != "node_index",
        _ => false,
    })
}
