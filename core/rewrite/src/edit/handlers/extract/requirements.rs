//! Makes each relationship from an inner node to an outer node go through a requirement of the abstract node.
//!
//! The abstract node gets the target. The inner node keeps an assignment without a target, which a requirement mapping
//! connects to that of the abstract node.

use tela_tosca::ast::CountRange;
use tela_tosca::topology::{Feature, NodeId, Relationship};
use tela_tosca::types::{Capability, CapabilitySelector, Requirement};
use tela_yaml::{Name, Path, Value};

use super::base_type::{accepts_base, allows_as_source, target_capability};
use super::extraction::{Extraction, Level, plain_and_qualified};
use crate::edit::definition_writer::EXACTLY_ONE;
use crate::edit::error::{EditResult, invalid};

/// Relationships to one outer node that go through the same requirement of the abstract node.
struct OutgoingGroup<'a> {
    target: NodeId,
    /// There is at least one.
    relationships: Vec<&'a Relationship>,
}

impl<'a> Extraction<'a> {
    pub fn reroute_outgoing_relationships(&mut self) -> EditResult {
        for group in self.outgoing_groups() {
            self.reroute_group(&group)?;
        }
        Ok(())
    }

    fn outgoing_groups(&self) -> Vec<OutgoingGroup<'a>> {
        let mut groups: Vec<OutgoingGroup> = Vec::new();
        for (relationship, target) in self.relationships_leaving(Level::Inner) {
            let can_join = |group: &OutgoingGroup| {
                group.target == target && self.can_share_requirement(group.relationships[0], relationship)
            };
            match groups.iter_mut().find(|group| can_join(group)) {
                Some(group) => group.relationships.push(relationship),
                None => groups.push(OutgoingGroup {
                    target,
                    relationships: vec![relationship],
                }),
            }
        }
        groups
    }

    /// In 2.0, inner nodes that need the same capability of one target share a requirement of the abstract node.
    fn can_share_requirement(&self, first: &Relationship, second: &Relationship) -> bool {
        let model = self.model;
        let is_plain = |relationship: &Relationship| {
            relationship.assignment.index.is_none() && self.is_only_assignment(relationship)
        };
        model.language().has_requirement_mapping_list
            && is_plain(first)
            && is_plain(second)
            && first.assignment.name == second.assignment.name
            && first.assignment.capability == second.assignment.capability
            && model.target_capabilities(first).first() == model.target_capabilities(second).first()
    }

    /// Whether the source of a relationship has no other assignment of the same requirement.
    fn is_only_assignment(&self, relationship: &Relationship) -> bool {
        self.model
            .topology
            .relationships_for(relationship.source, &relationship.assignment.name)
            .count()
            == 1
    }

    fn reroute_group(&mut self, group: &OutgoingGroup<'a>) -> EditResult {
        let first = group.relationships[0];
        // A general requirement ends at another capability, so the name of the capability stays with the inner node.
        let (name, moving_keynames): (String, &[&str]) = match self.general_requirement(first, group.target) {
            Some(general) => (
                self.define_requirement(first.source, &general, None, EXACTLY_ONE)?,
                &["node"],
            ),
            None => (self.reuse_or_define_requirement(first)?, &["node", "capability"]),
        };
        let inner_ports: Vec<(NodeId, &Name)> = group
            .relationships
            .iter()
            .map(|relationship| (relationship.source, &relationship.assignment.name))
            .collect();
        self.map_requirement(&name, &inner_ports);

        let mut outer_body = Value::map([]);
        for relationship in &group.relationships {
            // What the assignment says about the relationship itself stays with the inner node.
            let mut inner_body = self.long_assignment(Level::Inner, relationship);
            for &keyname in moving_keynames {
                if let Some(value) = inner_body.take(&Path::of(&[keyname])) {
                    outer_body.set_at_keys(&[keyname], value);
                }
            }
            let assignment = &relationship.assignment;
            let is_needed = !inner_body.is_null_or_empty() || !self.is_only_assignment(relationship);
            let item = is_needed.then(|| Value::map([(assignment.key.as_str(), inner_body)]));
            self.replace(Level::Inner, assignment.item.span(), item);
        }

        if let [(_, target)] = outer_body.entries() {
            outer_body = target.clone();
        }
        self.abstract_node
            .push(&["requirements"], Value::map([(name.as_str(), outer_body)]));
        Ok(())
    }

    /// A requirement that asks for less than the inner one, for a target that would not accept the abstract node.
    ///
    /// A host may take only a `SoftwareComponent`, while a neighbour needs the abstract node to be a `Database`. The
    /// abstract node then only depends on the host, which is enough to pass it to the inner node (2.0 section 15.5).
    fn general_requirement(&self, relationship: &Relationship, target: NodeId) -> Option<Requirement> {
        let model = self.model;
        let types = model.types;
        let inner = relationship.requirement.as_ref()?;
        if accepts_base(model, &self.inner_nodes, relationship, self.base_type) {
            return None;
        }
        let wanted_type = inner.capability.type_id()?;
        let capabilities = &model.type_of(target)?.capabilities;

        // An inherited requirement such as `dependency` gives the relationship type, and a capability that accepts it.
        let takes_any_number = |requirement: &Requirement| {
            requirement.count.min == 0 && requirement.count.max.is_none() && !requirement.relationship.needs_values()
        };
        let inherited = types[self.base_type?].requirements.values();
        inherited
            .filter(|requirement| takes_any_number(requirement))
            .find_map(|dependency| {
                let accepts_dependency = |capability: &Capability| {
                    types.capability_matches(capability, &dependency.capability)
                        && allows_as_source(model, &capability.members, self.base_type)
                };
                let offered_type = capabilities
                    .values()
                    .find(|capability| accepts_dependency(capability))?
                    .members
                    .type_id?;
                let common_type = types
                    .ancestry(wanted_type)
                    .find(|&ancestor| types.is_a(offered_type, ancestor))?;
                Some(Requirement {
                    capability: CapabilitySelector::OfType(common_type),
                    relationship: dependency.relationship.clone(),
                    ..Requirement::clone(inner)
                })
            })
    }

    /// The name of the new type's requirement for a relationship. An inherited requirement with the same name is used
    /// if it is free and asks for the same, and is refined to take exactly one target.
    fn reuse_or_define_requirement(&mut self, relationship: &Relationship) -> EditResult<String> {
        let model = self.model;
        let name = &relationship.assignment.name;
        let Some(inner) = &relationship.requirement else {
            let source = model.topology.name(relationship.source);
            return invalid(format!("`{source}` has no requirement `{name}`"));
        };
        let offered = target_capability(model, relationship);

        let inherited = self.base_type.and_then(|base| model.types[base].requirements.get(name));
        if let Some(inherited) = inherited
            && can_be_used_for(inherited, inner)
            && self.reserve_inherited_feature(Feature::Requirement, name)
        {
            if inherited.count != EXACTLY_ONE {
                let refinement = self.writer.requirement_definition(inner, offered, EXACTLY_ONE)?;
                Feature::Requirement.add_definition(&mut self.node_type, &[], name, refinement);
            }
            return Ok(name.to_string());
        }
        self.define_requirement(relationship.source, inner, offered, EXACTLY_ONE)
    }

    /// Adds a requirement to the new type that is modelled on one of an inner node, and returns its name. `offered` is
    /// the capability that fulfils it, if that is known.
    pub fn define_requirement(
        &mut self,
        node: NodeId,
        inner: &Requirement,
        offered: Option<&Capability>,
        count: CountRange,
    ) -> EditResult<String> {
        let preferred_names = plain_and_qualified(self.model.topology.name(node), &inner.name);
        let definition = self.writer.requirement_definition(inner, offered, count)?;
        Ok(self.define_feature(Feature::Requirement, preferred_names, definition))
    }

    /// Maps a requirement of the new type to requirements of inner nodes.
    pub fn map_requirement(&mut self, name: &str, inner_ports: &[(NodeId, &Name)]) {
        let topology = self.model.topology;
        let written =
            |&(node, requirement): &(NodeId, &Name)| Value::list_of_names([topology.name(node).as_str(), requirement]);
        let target = match inner_ports {
            [only] => written(only),
            _ => Value::list(inner_ports.iter().map(written)),
        };
        if self.model.language().has_requirement_mapping_list {
            self.inner_service
                .push(&["substitution_mappings", "requirements"], Value::map([(name, target)]));
        } else {
            self.inner_service
                .set_at_keys(&["substitution_mappings", "requirements", name], target);
        }
    }
}

/// Whether an inherited requirement of the new type can be mapped to an inner one. A requirement that any number of
/// nodes may fulfil, such as `dependency`, is left free for the abstract node's own use.
fn can_be_used_for(inherited: &Requirement, inner: &Requirement) -> bool {
    let asks_for_the_same = inherited.capability == inner.capability
        && inherited.node == inner.node
        && inherited.relationship.type_id == inner.relationship.type_id;
    asks_for_the_same
        && EXACTLY_ONE.is_within(inherited.count)
        && inherited.count.max.is_some()
        && !inherited.relationship.needs_values()
}
