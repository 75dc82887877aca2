//! The end of a path: finds the input, property or attribute that it names, and follows the nested steps into its
//! value.

use std::sync::Arc;

use tela_yaml::{Name, Node, ScalarKind};

use super::{NamedMember, PathResolver, PathResult, Position, Stop, WrittenValue, is_name, literal_name};
use crate::dialect::Quirk;
use crate::topology::{
    Feature, MemberPath, Owner, PathEnd, PathError, PathResolution, PropertyHolder, TracedStep, ValueSource,
};
use crate::types::{Members, Primitive, Property, Schema, ValueShape};

impl<'a> PathResolver<'a> {
    /// Finds an input of the workflow that owns the call, or else of the service.
    pub(super) fn find_input(&self, name: &Node, nested: &'a [Node]) -> PathResult<NamedMember<'a>> {
        // A type may be used in any service.
        if self.owner == Owner::Type {
            return Err(Stop::Unknown);
        }
        let name = literal_name(name)?;
        let input = |definition, value| NamedMember {
            definition,
            nested,
            value,
            node: None,
            capability: None,
            may_be_list: false,
        };
        if let Owner::Workflow(position) = self.owner
            && let Some(definition) = self.topology.workflow_inputs[position].get(&name)
        {
            return Ok(input(definition, None));
        }

        self.topology.log_read(self.owner, &name);
        let definition = self.topology.inputs.get(&name).ok_or(Stop::Unknown)?;
        let trial = self
            .topology
            .trial_values
            .iter()
            .find(|(input_name, _)| *input_name == name);
        let trial_value = trial.map(|(_, value)| value);
        let value = definition.effective_value(trial_value).map(|yaml| WrittenValue {
            yaml,
            owner: Owner::Service,
            is_input_default: definition.fixed.is_none() && trial_value.is_none(),
        });
        Ok(input(definition, value))
    }

    /// Finds the property or the attribute that the first step names at a position.
    pub(super) fn find_property(&mut self, position: Position<'a>, steps: &'a [Node]) -> PathResult<NamedMember<'a>> {
        let [name, nested @ ..] = steps else {
            return Err(Stop::Error(PathError::Incomplete));
        };
        let name = literal_name(name)?;
        let (members, holder) = match position {
            Position::Node(node) => (&*self.types[node.type_id].members, PropertyHolder::Node(node.type_id)),
            Position::Relationship(relationship) => {
                (relationship.members, PropertyHolder::Relationship(relationship.members))
            }
            Position::Capability { members, .. } => (members, PropertyHolder::CapabilityOrRecord(members)),
        };
        self.record(|| TracedStep::Value(name.clone(), holder));

        let reads_attribute = self.feature() == Feature::Attribute;
        let definition = if reads_attribute {
            members.attribute(&name)
        } else {
            members.properties.get(&name)
        };
        let Some(definition) = definition else {
            if !members.is_complete {
                return Err(Stop::Unknown);
            }
            let attributes = members.attributes.keys().filter(|_| reads_attribute);
            return Err(self.missing_member(
                position,
                self.feature(),
                name,
                attributes.chain(members.properties.keys()),
            ));
        };

        Ok(NamedMember {
            definition,
            nested,
            value: if reads_attribute {
                None
            } else {
                self.written_value(position, definition)
            },
            node: position.node_template(),
            capability: match position {
                Position::Capability { name, .. } => Some(name),
                _ => None,
            },
            may_be_list: false,
        })
    }

    /// The value that a property has at a position, unless the node or relationship there is chosen at deployment.
    fn written_value(&self, position: Position<'a>, property: &'a Property) -> Option<WrittenValue<'a>> {
        let (assignments, owner) = if let Position::Relationship(relationship) = position {
            let relationship = relationship.assigned?;
            (Some(&relationship.assignments), Owner::Relationship(relationship.id))
        } else {
            let node = position.node_template()?;
            let template = &self.topology[node].template;
            match position {
                _ if template.is_selected() => return None,
                Position::Capability { name, .. } => (template.capability(name), Owner::Node(node)),
                _ => (Some(&template.assignments), Owner::Node(node)),
            }
        };
        let assigned = assignments.and_then(|assignments| assignments.property(property.name()));
        Some(WrittenValue {
            yaml: property.effective_value(assigned)?,
            owner,
            is_input_default: false,
        })
    }

    /// Follows the nested steps into a member, and describes the result.
    pub(super) fn resolve_value(&mut self, member: &NamedMember<'a>) -> PathResult<PathResolution> {
        let definition = member.definition;
        let nested = self.without_instance_index(member);
        let schema = self.follow_nested_steps(&definition.schema, nested)?;

        let source = member.value.as_ref().map(|value| ValueSource {
            value: value.yaml.clone(),
            schema: definition.schema.clone(),
            owner: value.owner,
            nested: nested.to_vec(),
            is_input_default: value.is_input_default,
        });
        let end = member.node.map(|node| PathEnd {
            node,
            member: MemberPath::new(member.capability.map(Name::as_str), definition.name()),
            nested: nested.to_vec(),
        });
        Ok(PathResolution::Value {
            schema: schema.clone(),
            source: source.map(Box::new),
            end: end.map(Box::new),
            may_be_list: member.may_be_list,
        })
    }

    /// The nested steps without a last index that selects an instance of the node. Tools for 1.x read
    /// `get_attribute: [server, address, 0]` as the address of the first of the nodes made from a scaled template.
    fn without_instance_index(&self, member: &NamedMember<'a>) -> &'a [Node] {
        let [leading @ .., last] = member.nested else {
            return member.nested;
        };
        if self.feature() != Feature::Attribute || !last.is(ScalarKind::Integer) || self.is_in_2_0(last) {
            return member.nested;
        }

        let template = member.node.map(|node| &self.topology[node].template);
        let is_scaled =
            template.is_some_and(|template| template.capability("scalable").is_some() || template.count.is_some());
        let may_have_instances = is_scaled || self.types.scope.dialect(last.span().file).has(Quirk::InstanceIndex);

        let mut shape = self.types.shape(&member.definition.schema);
        for step in leading {
            shape = self.types.shape(shape.entry_schema(step.text()));
        }
        let may_have_items = matches!(
            shape,
            ValueShape::List(_) | ValueShape::Unknown | ValueShape::Primitive(Primitive::Range)
        );
        if may_have_instances && !may_have_items {
            leading
        } else {
            member.nested
        }
    }

    /// Resolves nested steps alone, in a value of which only the schema is known.
    pub fn resolve_nested_steps(&mut self, schema: &'a Arc<Schema>, steps: &[Node]) -> PathResolution {
        match self.follow_nested_steps(schema, steps) {
            Ok(schema) => PathResolution::Value {
                schema: schema.clone(),
                source: None,
                end: None,
                may_be_list: false,
            },
            Err(stop) => stop.into_resolution(),
        }
    }

    fn follow_nested_steps(&mut self, mut schema: &'a Arc<Schema>, steps: &[Node]) -> PathResult<&'a Arc<Schema>> {
        for step in steps {
            let is_computed = step.text().is_none_or(|text| text.starts_with('$') || text == "ALL");
            schema = match self.types.shape(schema) {
                ValueShape::List(entry) if !is_name(step) || self.is_index_keyword(step) => entry,
                ValueShape::Map { entry, .. } => entry,
                ValueShape::Record(members) if is_name(step) => self.find_record_property(schema, members, step)?,
                ValueShape::Unknown | ValueShape::Primitive(Primitive::Range) => return Err(Stop::Unknown),
                _ if is_computed => return Err(Stop::Unknown),
                _ => {
                    return Err(Stop::Error(PathError::NotIndexable(
                        step.clone(),
                        self.types.describe_schema(schema),
                    )));
                }
            };
        }
        Ok(schema)
    }

    /// The schema of the property that a step names in a value of a data type.
    fn find_record_property(
        &mut self,
        record: &Schema,
        members: &'a Members,
        step: &Node,
    ) -> PathResult<&'a Arc<Schema>> {
        let name = literal_name(step)?;
        self.record(|| TracedStep::Value(name.clone(), PropertyHolder::CapabilityOrRecord(members)));

        match members.properties.get(&name) {
            Some(property) => Ok(&property.schema),
            None if members.is_complete => Err(Stop::Error(PathError::MissingMember {
                searched: format!("`{}`", self.types.describe_schema(record)),
                feature: Feature::Property,
                name,
                available_names: members.properties.keys().cloned().collect(),
                is_certain: true,
            })),
            None => Err(Stop::Unknown),
        }
    }
}
