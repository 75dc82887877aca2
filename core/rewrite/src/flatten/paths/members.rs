//! Finds what stands behind a property or an attribute of an abstract node, or of one of its relationships.

use tela_tosca::substitution::NodeInstance;
use tela_tosca::topology::{Feature, Inside, Member, Owner, Route, Via};
use tela_yaml::{Name, Node, Value};

use super::{Edge, Read};
use crate::flatten::values::Written;
use crate::flatten::{Flat, FlattenError, Flattener};

impl<'t> Flattener<'t> {
    /// A property or an attribute of a relationship of an abstract node, which `steps` starts with.
    pub(super) fn relationship_member(&mut self, read: Read, edge: &Edge<'t>, steps: &[Node]) -> Written {
        let (name, requirement) = (
            steps.first().and_then(Node::text).unwrap_or_default(),
            edge.link.requirement,
        );
        let member = |index| Member {
            via: Via::Relationship(requirement.to_string(), index),
            name: name.to_owned(),
        };
        let nested = self.each(read.origin, steps.get(1..).unwrap_or_default())?;
        if read.feature == Feature::Attribute {
            if let Some(value) = self.output(edge.source, &member(Some(edge.index)), nested.clone())? {
                return Ok(value);
            }
            let within_list = [Value::literal(edge.index)]
                .into_iter()
                .chain(nested.iter().cloned())
                .collect();
            if let Some(value) = self.output(edge.source, &member(None), within_list)? {
                return Ok(value);
            }
        }
        // The assignment that is furthest out and has the property gives its value.
        let assignments = edge.link.own.map(|assigned| (edge.source.instance, assigned));
        for (instance, relationship) in assignments.into_iter().chain(edge.link.outer.iter().copied()).rev() {
            if let Some(property) = relationship.members.properties.get(name) {
                let written = property
                    .fixed
                    .as_ref()
                    .or(relationship.assignments.property(name))
                    .or(property.given());
                let Some(written) = written else { continue };
                let value = self.moved(
                    instance,
                    written,
                    Owner::Relationship(relationship.id),
                    &property.schema,
                )?;
                return self.part(instance, value, &property.schema, nested);
            }
        }
        match read.feature {
            Feature::Attribute if self.tree.model(edge.source.instance).language().has_traversal_paths => {
                self.continued(read, self.path_to_heir(edge), steps)
            }
            Feature::Attribute => self.continued(read, None, steps),
            _ => Ok(None),
        }
    }

    /// The value of the output that an attribute of an abstract node is mapped to. None if there is no such output.
    fn output(
        &mut self,
        node_instance: NodeInstance,
        member: &Member,
        steps: Vec<Value>,
    ) -> Flat<Option<Option<Value>>> {
        let Some(instance) = self.tree.child(node_instance) else {
            return Ok(None);
        };
        let flows = self.tree.model(instance).flows(Feature::Attribute);
        let output = flows
            .into_iter()
            .find(|flow| flow.member == *member)
            .map(|flow| flow.parameter);
        let Some((written, schema)) = output.and_then(|output| output.given().zip(Some(&output.schema))) else {
            return Ok(None);
        };
        let value = self.moved(instance, written, Owner::Service, schema)?;
        self.part(instance, value, schema, steps).map(Some)
    }

    /// A read of a member of a node or, if the node is abstract, what stands behind that member.
    pub fn member(
        &mut self,
        node_instance: NodeInstance,
        feature: Feature,
        member: &Member,
        steps: Vec<Value>,
    ) -> Written {
        let tree = self.tree;
        let node_instance = tree.resolve(node_instance);
        let outer = tree.model(node_instance.instance);
        let Some(instance) = tree.child(node_instance) else {
            return Ok(Some(member.read(
                feature,
                tree.name(node_instance),
                steps,
                outer.entry_version(),
            )));
        };
        if feature == Feature::Attribute
            && let Some(value) = self.output(node_instance, member, steps.clone())?
        {
            return Ok(value);
        }
        if let Some((property, _)) = outer.written(node_instance.node, member) {
            let value = self.property(node_instance, member)?;
            return self.part(node_instance.instance, value, &property.schema, steps);
        }
        let of_part = |route: &Route| {
            let Inside::Node(Some(node), path) = &route.inside else {
                return None;
            };
            let inner = match &member.via {
                Via::Capability(name) if route.is_of(Feature::Capability, name) => {
                    Member::of(Some(path.first().map(Name::as_str)?), &member.name)
                }
                _ if route.feature == Feature::Attribute && Member::from_key(&route.outer)? == *member => {
                    Member::from_target(path)?
                }
                _ => return None,
            };
            Some((NodeInstance { instance, node: *node }, inner))
        };
        match tree.model(instance).topology.routes().iter().find_map(of_part) {
            Some((part, inner)) if feature == Feature::Attribute => self.member(part, feature, &inner, steps),
            _ => Err(FlattenError::new(format!(
                "the attribute `{member}` of `{}` is read, but `{}` maps no output to it",
                tree.name(node_instance),
                tree.file_name(instance)
            ))),
        }
    }
}
