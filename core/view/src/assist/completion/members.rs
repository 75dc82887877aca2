//! Completes the name of something that a type defines: a property, an attribute, a capability, a requirement, an
//! interface or an operation.

use tela_tosca::ast::{Interface, PropertyDefinition};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Feature, MappingDestination, Relationship};
use tela_tosca::types::{CapabilitySelector, Members, Properties, TargetCriteria, Type};
use tela_yaml::{Name, Node};

use super::Completer;
use super::item::{Completion, CompletionKind};
use super::marker::is_marker;

impl Completer<'_> {
    /// Completes a key that names a member, in a template, in a substitution mapping or in a type.
    pub(super) fn complete_member_key(&self) -> Option<Vec<Completion>> {
        self.complete_assigned_member()
            .or_else(|| self.complete_member_of_node())
            .or_else(|| self.complete_mapped_member())
            .or_else(|| self.complete_refined_member())
    }

    /// Completes a value that names a member: the `capability` of a requirement assignment, or the end of a mapping.
    pub(super) fn complete_capability_or_requirement(&self) -> Option<Vec<Completion>> {
        let topology = self.model.topology;
        for relationship in &topology.relationships {
            if relationship.assignment.capability.as_ref().is_some_and(is_marker) {
                return self.fitting_capabilities(relationship);
            }
        }
        topology
            .mapping_entries()
            .iter()
            .find_map(|mapping| match &mapping.destination {
                MappingDestination::Node(Some(node), path) if path.iter().any(is_marker) => {
                    Some(self.members_of_type(mapping.feature, self.model.type_of(*node)?))
                }
                _ => None,
            })
    }

    /// The members of one kind that a type has. Its own capabilities and requirements come before the inherited ones.
    pub(super) fn members_of_type(&self, feature: Feature, owner: &Type) -> Vec<Completion> {
        let completion = |name: &Name, capability_type: Option<TypeId>, description: &Option<Name>| {
            let detail = capability_type.map_or(feature.noun(), |id| self.model.types.name(id));
            Completion::new(name, CompletionKind::Member, detail).with_description(description.as_deref())
        };
        match feature {
            Feature::Property => self.property_names(&owner.members.properties),
            Feature::Attribute => self.property_names(&owner.members.attributes),
            Feature::Capability => {
                let capabilities = owner.capabilities.values().rev();
                capabilities
                    .map(|capability| completion(&capability.name, capability.members.type_id, &capability.description))
                    .collect()
            }
            Feature::Requirement => {
                let requirements = owner.requirements.values().rev();
                requirements
                    .map(|requirement| {
                        completion(
                            &requirement.name,
                            requirement.capability.type_id(),
                            &requirement.description,
                        )
                    })
                    .collect()
            }
        }
    }

    /// The names of some properties or attributes, starting with those that need a value.
    pub(super) fn property_names(&self, properties: &Properties) -> Vec<Completion> {
        let mut sorted: Vec<_> = properties.values().collect();
        sorted.sort_by_key(|property| !property.needs_value());

        let mut completions = Vec::new();
        for property in sorted {
            let mut detail = self.model.types.describe_schema(&property.schema);
            if property.needs_value() && self.context.is_key {
                detail += ", required";
            }
            let completion = Completion::new(property.name(), CompletionKind::Member, detail);
            completions.push(completion.with_description(property.description.as_deref()));
        }
        completions
    }

    /// The marker is under `properties`, `attributes` or `interfaces` of a template.
    fn complete_assigned_member(&self) -> Option<Vec<Completion>> {
        let has_marker = |assigned: &[(Name, Node)]| assigned.iter().any(|(name, _)| is_marker(name));
        self.model.topology.entities.iter().find_map(|entity| {
            if has_marker(&entity.assignments.properties) {
                Some(self.property_names(&entity.members.properties))
            } else if has_marker(&entity.assignments.attributes) {
                Some(self.property_names(&entity.members.attributes))
            } else {
                self.complete_in_interfaces(&entity.assignments.interfaces, &entity.members)
            }
        })
    }

    fn complete_in_interfaces(&self, interfaces: &[Interface], members: &Members) -> Option<Vec<Completion>> {
        interfaces
            .iter()
            .find_map(|interface| self.complete_in_interface(interface, members))
    }

    /// The marker is the name of an interface, of one of its operations, or of an input.
    fn complete_in_interface(&self, interface: &Interface, members: &Members) -> Option<Vec<Completion>> {
        if is_marker(&interface.name) {
            return Some(plain_names(members.interfaces.keys(), "interface"));
        }

        let defined = members.interfaces.get(&interface.name)?;
        let has_marker = |inputs: &[PropertyDefinition]| inputs.iter().any(|input| is_marker(&input.name));
        for operation in interface.operations_and_notifications() {
            if is_marker(&operation.name) {
                return Some(plain_names(defined.operations.keys(), "operation"));
            }
            if has_marker(&operation.inputs) {
                let mut inputs = self.property_names(&defined.operations.get(&operation.name)?.inputs);
                inputs.extend(self.property_names(&defined.properties));
                return Some(inputs);
            }
        }
        has_marker(&interface.inputs).then(|| self.property_names(&defined.properties))
    }

    /// The marker is under `capabilities` or `requirements` of a node template.
    fn complete_member_of_node(&self) -> Option<Vec<Completion>> {
        let node_type = self.model.type_of(self.model.topology.node_at(self.marker_span())?)?;
        match self.enclosing_keyname()? {
            "capabilities" => Some(self.members_of_type(Feature::Capability, node_type)),
            "requirements" => Some(self.members_of_type(Feature::Requirement, node_type)),
            _ => None,
        }
    }

    /// The marker is the key of a substitution mapping.
    fn complete_mapped_member(&self) -> Option<Vec<Completion>> {
        let mapping = self
            .model
            .topology
            .mapping_entries()
            .iter()
            .find(|mapping| mapping.key.iter().any(is_marker))?;
        Some(self.members_of_type(mapping.feature, self.model.substituted_type()?))
    }

    /// The marker is the name of a member in a type, which may refine a member that the type inherits.
    fn complete_refined_member(&self) -> Option<Vec<Completion>> {
        let types = self.model.types;
        let id = types.scope.type_around(self.marker_span())?;
        let definition = types.scope.definition(id);

        let has_marker_as_key = |map: &Node| map.span() == self.context.parent.span();
        for feature in [
            Feature::Property,
            Feature::Attribute,
            Feature::Capability,
            Feature::Requirement,
        ] {
            if let Some(section) = definition.body.get(feature.keyname())
                && (has_marker_as_key(section) || section.items().iter().any(has_marker_as_key))
            {
                let parent = types[id].derivation.parent()?;
                return Some(self.members_of_type(feature, &types[parent]));
            }
        }
        self.complete_in_interfaces(&definition.members.interfaces, &types[id].members)
    }

    /// The capabilities of a relationship's target that fulfil its requirement.
    fn fitting_capabilities(&self, relationship: &Relationship) -> Option<Vec<Completion>> {
        let types = self.model.types;
        let target_type = self.model.topology.target_type(relationship.target)?;
        let criteria = TargetCriteria {
            assigned_capability: &CapabilitySelector::Any,
            ..self.model.topology.target_criteria(relationship)?
        };
        let fitting = types.matching_capabilities(criteria, target_type).unwrap_or_default();

        let mut completions = self.members_of_type(Feature::Capability, &types[target_type]);
        completions.retain(|completion| {
            fitting
                .iter()
                .any(|capability| capability.name.as_str() == completion.label)
        });
        Some(completions)
    }
}

/// A completion for each name. In a type, the marker itself has become a member, and is left out.
fn plain_names<'a>(names: impl Iterator<Item = &'a Name>, noun: &str) -> Vec<Completion> {
    names
        .filter(|name| !is_marker(name))
        .map(|name| Completion::new(name, CompletionKind::Member, noun))
        .collect()
}
