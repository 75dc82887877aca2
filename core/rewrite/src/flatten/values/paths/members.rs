//! Finds the value of a property or an attribute of an abstract node, or of one of its relationships.
//!
//! A property has the value that the abstract node gives it. An attribute has the value of the output, or of the part's
//! attribute, that the implementation maps it to.

use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::{Feature, MappingDestination, MappingEntry, MemberLocation, MemberPath, Owner};
use tela_tosca::types::Schema;
use tela_yaml::{Node, Value};

use super::{IndexedRelationship, PathRead};
use crate::flatten::{FlattenError, FlattenResult, Flattener};

/// The output of an implementation that an attribute of its abstract node is mapped to.
struct MappedOutput<'t> {
    instance: InstanceId,
    value: &'t Node,
    schema: &'t Schema,
}

impl<'t> Flattener<'t> {
    /// Writes a call that reads a member of a node or, if the node is abstract, the value of that member.
    /// `nested_steps` lead further into the value.
    pub fn read_node_member(
        &mut self,
        node_instance: NodeInstance,
        feature: Feature,
        member: &MemberPath,
        nested_steps: Vec<Value>,
    ) -> FlattenResult<Option<Value>> {
        let tree = self.tree;
        let node_instance = tree.resolve_selection(node_instance);
        let model = tree.model(node_instance.instance);
        let Some(implementation) = tree.child(node_instance) else {
            let call = member.to_getter_call(
                feature,
                tree.flat_node_name(node_instance),
                nested_steps,
                model.entry_version(),
            );
            return Ok(Some(call));
        };

        if feature == Feature::Attribute
            && let Some(output) = self.mapped_output(node_instance, member)
        {
            return self.read_output(output, nested_steps);
        }
        // `get_attribute` can read a property too.
        if let Some((property, _)) = model.property_with_values(node_instance.node, member) {
            let value = self.property_value(node_instance, member)?;
            return self.nested_value(node_instance.instance, value, &property.schema, nested_steps);
        }

        let mapping_entries = tree.model(implementation).topology.mapping_entries();
        if feature == Feature::Attribute
            && let Some((part, attribute)) = mapping_entries
                .iter()
                .find_map(|mapping_entry| mapped_attribute(implementation, mapping_entry, member))
        {
            return self.read_node_member(part, feature, &attribute, nested_steps);
        }
        Err(FlattenError::new(format!(
            "the attribute `{member}` of `{}` is read, but `{}` maps no output to it",
            tree.flat_node_name(node_instance),
            tree.file_name(implementation)
        )))
    }

    /// The value of a member of a relationship of an abstract node. `steps` start with the name of the member.
    pub(super) fn read_relationship_member(
        &mut self,
        read: PathRead,
        indexed: &IndexedRelationship<'t>,
        steps: &[Node],
    ) -> FlattenResult<Option<Value>> {
        let IndexedRelationship {
            source,
            relationship,
            index,
        } = indexed;
        let name = steps.first().and_then(Node::text).unwrap_or_default();
        let mut nested_steps = self.rewrite_all(read.context, steps.get(1..).unwrap_or_default())?;

        if read.feature == Feature::Attribute {
            let member_at = |index| MemberPath {
                via: MemberLocation::Relationship(relationship.requirement.to_string(), index),
                name: name.to_owned(),
            };
            if let Some(output) = self.mapped_output(*source, &member_at(Some(*index))) {
                return self.read_output(output, nested_steps);
            }
            // An output may also be a list, with an item for each relationship of the requirement.
            if let Some(output) = self.mapped_output(*source, &member_at(None)) {
                nested_steps.insert(0, Value::literal(index));
                return self.read_output(output, nested_steps);
            }
        }

        // The outermost assignment that has a value for the property wins.
        let inner = relationship.local.map(|inner| (source.instance, inner));
        for (instance, assigned) in inner.into_iter().chain(relationship.outer.iter().copied()).rev() {
            if let Some(property) = assigned.members.properties.get(name)
                && let Some(written) = property
                    .fixed
                    .as_ref()
                    .or(assigned.assignments.property(name))
                    .or(property.fixed_or_default())
            {
                let value =
                    self.rewrite_moved(instance, written, Owner::Relationship(assigned.id), &property.schema)?;
                return self.nested_value(instance, value, &property.schema, nested_steps);
            }
        }

        if read.feature != Feature::Attribute {
            Ok(None)
        } else if self.tree.model(source.instance).language().has_traversal_paths {
            self.finish_read(read, self.path_to_mapped_relationship(indexed), steps)
        } else {
            Err(self.dead_end(read))
        }
    }

    /// The output that an attribute of a node is mapped to, if the node is abstract and the output has a value.
    fn mapped_output(&self, node_instance: NodeInstance, attribute: &MemberPath) -> Option<MappedOutput<'t>> {
        let instance = self.tree.child(node_instance)?;
        let flows = self.tree.model(instance).parameter_mappings(Feature::Attribute);
        let output = flows.into_iter().find(|flow| flow.member == *attribute)?.parameter;
        Some(MappedOutput {
            instance,
            value: output.fixed_or_default()?,
            schema: &output.schema,
        })
    }

    fn read_output(&mut self, output: MappedOutput, nested_steps: Vec<Value>) -> FlattenResult<Option<Value>> {
        let value = self.rewrite_moved(output.instance, output.value, Owner::Service, output.schema)?;
        self.nested_value(output.instance, value, output.schema, nested_steps)
    }
}

/// The part and its attribute that a mapping gives for an attribute of the abstract node. The mapping is either that
/// of the attribute itself, or that of the capability which has it.
fn mapped_attribute(
    implementation: InstanceId,
    mapping_entry: &MappingEntry,
    attribute: &MemberPath,
) -> Option<(NodeInstance, MemberPath)> {
    let MappingDestination::Node(Some(node), path) = &mapping_entry.destination else {
        return None;
    };
    let inner_attribute = match &attribute.via {
        MemberLocation::Capability(name) if mapping_entry.maps(Feature::Capability, name) => {
            MemberPath::new(Some(path.first()?.as_str()), &attribute.name)
        }
        _ if mapping_entry.feature == Feature::Attribute
            && MemberPath::from_mapping_key(&mapping_entry.key)? == *attribute =>
        {
            MemberPath::from_mapping_destination(path)?
        }
        _ => return None,
    };
    Some((
        NodeInstance {
            instance: implementation,
            node: *node,
        },
        inner_attribute,
    ))
}
