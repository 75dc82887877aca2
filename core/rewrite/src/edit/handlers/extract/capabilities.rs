//! Makes each relationship from an outer node to an inner node end at a capability of the abstract node.
//!
//! If the entry file is itself an implementation, its mappings to inner nodes are led to the abstract node here too.

use std::collections::HashMap;

use tela_tosca::ast::CountRange;
use tela_tosca::topology::{Feature, MemberPath, NodeId, Relationship};
use tela_tosca::types::Capability;
use tela_yaml::{Name, Path, Value};

use super::extraction::{Extraction, Level, plain_and_qualified};
use crate::edit::error::{EditResult, invalid};

/// The name of the abstract node's capability for each inner node and capability that has been exposed.
type ExposedCapabilities<'a> = HashMap<(NodeId, &'a Name), String>;

impl<'a> Extraction<'a> {
    pub fn reroute_incoming_relationships(&mut self) -> EditResult {
        let model = self.model;
        let mut exposed = ExposedCapabilities::new();
        let mut redirections = Vec::new();
        for (relationship, target) in self.relationships_leaving(Level::Outer) {
            let Some(&capability) = model.target_capabilities(relationship).first() else {
                return invalid(format!(
                    "`{}` of `{}` ends at no capability of `{}`",
                    relationship.assignment.name,
                    model.topology.name(relationship.source),
                    model.topology.name(target)
                ));
            };
            redirections.push((relationship, self.expose_capability(&mut exposed, target, capability)?));
        }
        self.reroute_existing_mappings(&mut exposed)?;

        // Whether an assignment must name its capability is known only once all the capabilities are there.
        for (relationship, capability) in redirections {
            self.redirect_to_abstract_node(relationship, &capability, &exposed);
        }
        Ok(())
    }

    /// Makes each mapping of the entry file that leads to a port of an inner node lead to one of the abstract node.
    fn reroute_existing_mappings(&mut self, exposed: &mut ExposedCapabilities<'a>) -> EditResult {
        let model = self.model;
        for mapping_entry in model.topology.mapping_entries() {
            let Some((node, Some(port))) = mapping_entry.node_and_member().filter(|&(node, _)| self.is_inner(node))
            else {
                continue;
            };
            let requirement = model
                .type_of(node)
                .and_then(|node_type| node_type.requirements.get(port));
            let outer_port = match (mapping_entry.feature, requirement) {
                (Feature::Capability, _) => self.expose_capability(exposed, node, port)?,
                (Feature::Requirement, Some(requirement)) => {
                    let min = model.needs_target(node, port).into();
                    let count = CountRange {
                        min,
                        ..requirement.count
                    };
                    let outer_port = self.define_requirement(node, requirement, None, count)?;
                    self.map_requirement(&outer_port, &[(node, port)]);
                    outer_port
                }
                _ => continue,
            };
            let new_target = Value::list_of_names([self.abstract_name, &outer_port]);
            self.replace(Level::Outer, mapping_entry.destination_yaml.span(), Some(new_target));
        }
        Ok(())
    }

    /// Maps a capability of the new type to a capability of an inner node, unless one is mapped to it already. Returns
    /// the name of the outer capability.
    fn expose_capability(
        &mut self,
        exposed: &mut ExposedCapabilities<'a>,
        node: NodeId,
        name: &'a Name,
    ) -> EditResult<String> {
        if let Some(outer_name) = exposed.get(&(node, name)) {
            return Ok(outer_name.clone());
        }
        let model = self.model;
        let node_name = model.topology.name(node);
        let Some(capability) = model
            .type_of(node)
            .and_then(|node_type| node_type.capabilities.get(name))
        else {
            return invalid(format!("`{node_name}` has no capability `{name}`"));
        };

        let inherited = self.base_type.and_then(|base| model.types[base].capabilities.get(name));
        let inherits_equal_one =
            inherited.is_some_and(|inherited| inherited.members.type_id == capability.members.type_id);
        let outer_name = if inherits_equal_one && self.reserve_inherited_feature(Feature::Capability, name) {
            name.to_string()
        } else {
            let definition = self.writer.capability_definition(capability)?;
            self.define_feature(Feature::Capability, plain_and_qualified(node_name, name), definition)
        };
        let target = Value::list_of_names([node_name.as_str(), name]);
        self.inner_service
            .set_at_keys(&["substitution_mappings", "capabilities", &outer_name], target);

        if model.language().requires_capability_properties
            && let Some(capability_type) = capability.members.type_id
        {
            let properties = model.types[capability_type].members.properties.values();
            for property in properties.filter(|property| property.needs_value()) {
                let inner = MemberPath::new(Some(name), property.name());
                let outer = MemberPath::new(Some(&outer_name), property.name());
                self.pass_property(node, &inner, &outer, property)?;
            }
        }
        exposed.insert((node, name), outer_name.clone());
        Ok(outer_name)
    }

    /// Makes an assignment name the abstract node. It names the capability too, unless no other one could fit.
    fn redirect_to_abstract_node(
        &mut self,
        relationship: &Relationship,
        capability: &str,
        exposed: &ExposedCapabilities,
    ) {
        let assignment = &relationship.assignment;
        let mut body = self.long_assignment(Level::Outer, relationship);
        body.set_at_keys(&["node"], Value::text(self.abstract_name));
        // The filter was about the inner node, which has passed it.
        body.take(&Path::of(&["node_filter"]));
        if assignment.capability.is_some() || self.does_another_capability_fit(relationship, capability, exposed) {
            body.set_at_keys(&["capability"], Value::text(capability));
        }

        let can_stay_short = body.entries().len() == 1 && assignment.body().as_map().is_none();
        if can_stay_short {
            body = Value::text(self.abstract_name);
        }
        let item = Value::map([(assignment.key.as_str(), body)]);
        self.replace(Level::Outer, assignment.item.span(), Some(item));
    }

    /// Whether the abstract node has a capability besides `intended` at which a relationship could end.
    fn does_another_capability_fit(
        &self,
        relationship: &Relationship,
        intended: &str,
        exposed: &ExposedCapabilities,
    ) -> bool {
        let model = self.model;
        let fits = |capability: &Capability| {
            let requirement = relationship.requirement.as_ref();
            requirement.is_none_or(|requirement| model.types.capability_matches(capability, &requirement.capability))
        };
        let mapped = exposed.iter().filter_map(|(&(node, inner_name), outer_name)| {
            Some((outer_name.as_str(), model.type_of(node)?.capabilities.get(inner_name)?))
        });
        let inherited = self.base_type.iter().flat_map(|&base| &model.types[base].capabilities);
        let inherited = inherited.map(|(name, capability)| (name.as_str(), capability));
        mapped
            .chain(inherited)
            .any(|(name, capability)| name != intended && fits(capability))
    }
}
