//! [`MemberPath`], which names a property or an attribute of a node, of one of its capabilities, or of one of its
//! relationships.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_yaml::{Name, Node, Value};

use super::{Feature, NodeId, Owner, SemanticModel};
use crate::ast::{Assignments, Call};
use crate::grammar::Version;
use crate::types::{Members, Property, Type};

/// The path from a node to a property or an attribute, such as `port` or `[CAPABILITY, host, num_cpus]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MemberPath {
    /// The part of the node that has the property or the attribute.
    pub via: MemberLocation,
    /// The name of the property or the attribute.
    pub name: String,
}

/// The part of a node that has a property or an attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum MemberLocation {
    /// The node itself.
    Node,
    /// The capability with this name.
    Capability(String),
    /// The relationship at an index among those of the requirement with this name. With no index, it is all of them.
    Relationship(String, Option<usize>),
}

impl MemberPath {
    /// The path to a member of a capability, or with `None` to a member of the node itself.
    pub fn new(capability: Option<&str>, name: &str) -> Self {
        Self {
            via: capability.map_or(MemberLocation::Node, |name| MemberLocation::Capability(name.to_owned())),
            name: name.to_owned(),
        }
    }

    /// The properties of a node type, followed by those of its capabilities, the last capability first.
    pub fn all_properties(node_type: Option<&Type>) -> Vec<(Self, &Property)> {
        let Some(node_type) = node_type else {
            return Vec::new();
        };
        let mut properties = Vec::new();
        for property in node_type.members.properties.values() {
            properties.push((Self::new(None, property.name()), &**property));
        }
        for capability in node_type.capabilities.values().rev() {
            for property in capability.members.properties.values() {
                properties.push((Self::new(Some(&capability.name), property.name()), &**property));
            }
        }
        properties
    }

    /// Parses the key of a property or attribute mapping (2.0 section 15.2).
    pub fn from_mapping_key(key: &[Name]) -> Option<Self> {
        let words: Vec<&str> = key.iter().map(Name::as_str).collect();
        let (name, prefix) = words.split_last()?;
        let via = match *prefix {
            [] => MemberLocation::Node,
            ["CAPABILITY", capability] => MemberLocation::Capability(capability.to_owned()),
            ["RELATIONSHIP", requirement] => MemberLocation::Relationship(requirement.to_owned(), Some(0)),
            ["RELATIONSHIP", requirement, "ALL"] => MemberLocation::Relationship(requirement.to_owned(), None),
            ["RELATIONSHIP", requirement, index] => {
                MemberLocation::Relationship(requirement.to_owned(), Some(index.parse().ok()?))
            }
            _ => return None,
        };
        Some(Self {
            via,
            name: (*name).to_owned(),
        })
    }

    /// Parses what follows the node in the destination of a 1.x mapping, such as `host, num_cpus` in
    /// `[server, host, num_cpus]`.
    pub fn from_mapping_destination(path: &[Name]) -> Option<Self> {
        match path {
            [name] => Some(Self::new(None, name)),
            [capability, name] => Some(Self::new(Some(capability), name)),
            _ => None,
        }
    }

    /// The path as YAML, for the arguments of a function or the key of a mapping. Only 2.0 has keywords in it.
    pub fn to_steps(&self, version: Version) -> Vec<Value> {
        let keyword = |word: &str| version.is_2().then(|| Value::text(word));
        let mut steps = Vec::new();
        match &self.via {
            MemberLocation::Node => {}
            MemberLocation::Capability(capability) => {
                steps.extend(keyword("CAPABILITY"));
                steps.push(Value::text(capability));
            }
            MemberLocation::Relationship(requirement, index) => {
                steps.extend(keyword("RELATIONSHIP"));
                steps.push(Value::text(requirement));
                steps.push(index.map_or(Value::text("ALL"), Value::literal));
            }
        }
        steps.push(Value::text(&self.name));
        steps
    }

    /// The key of a mapping for this member.
    pub fn to_mapping_key(&self) -> Value {
        if self.via == MemberLocation::Node {
            Value::text(&self.name)
        } else {
            Value::list(self.to_steps(Version::V2_0)).in_flow()
        }
    }

    /// A call of `get_property` or `get_attribute` that reads this member from a node. `nested` has the indexes and
    /// keys that select a part of its value.
    pub fn to_getter_call(
        &self,
        feature: Feature,
        node: &str,
        nested: impl IntoIterator<Item = Value>,
        version: Version,
    ) -> Value {
        let path = std::iter::once(Value::text(node))
            .chain(self.to_steps(version))
            .chain(nested);
        Call::write(feature.getter(), Value::list(path).in_flow(), version)
    }

    /// The keys under which a node template assigns this property. It must not be the property of a relationship.
    pub fn assignment_keys(&self) -> Vec<&str> {
        match &self.via {
            MemberLocation::Capability(capability) => vec!["capabilities", capability, "properties", &self.name],
            _ => vec!["properties", &self.name],
        }
    }

    /// Whether the path goes through all the relationships of a requirement, and so gives a list of values.
    pub fn is_list(&self) -> bool {
        matches!(self.via, MemberLocation::Relationship(_, None))
    }

    /// The members of the node type, the capability or the relationship that the path leads to.
    pub fn containing_members<'a>(&self, node_type: &'a Type) -> Option<&'a Arc<Members>> {
        match &self.via {
            MemberLocation::Node => Some(&node_type.members),
            MemberLocation::Capability(name) => Some(&node_type.capabilities.get(name.as_str())?.members),
            MemberLocation::Relationship(name, _) => Some(&node_type.requirements.get(name.as_str())?.relationship),
        }
    }

    /// The definition of the property or the attribute that the path leads to in a node type.
    pub fn definition<'a>(&self, node_type: &'a Type, feature: Feature) -> Option<&'a Arc<Property>> {
        let members = self.containing_members(node_type)?;
        if feature == Feature::Attribute {
            members.attribute(&self.name)
        } else {
            members.properties.get(self.name.as_str())
        }
    }
}

/// Writes the path for the user, as `port` or `endpoint › port`.
impl fmt::Display for MemberPath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.via {
            MemberLocation::Node => {}
            MemberLocation::Capability(name) | MemberLocation::Relationship(name, Some(0)) => {
                write!(formatter, "{name} › ")?
            }
            MemberLocation::Relationship(name, Some(index)) => write!(formatter, "{name} › {index} › ")?,
            MemberLocation::Relationship(name, None) => write!(formatter, "{name} › ALL › ")?,
        }
        formatter.write_str(&self.name)
    }
}

/// The YAML of a value, with the owner for which its functions are evaluated.
type ValueWithOwner<'a> = (&'a Node, Owner);

impl<'a> SemanticModel<'a> {
    /// The definition of a property of a node, with the value that the template or the type gives it. There is at most
    /// one value, unless the path [gives a list](MemberPath::is_list).
    pub fn property_with_values(
        self,
        node: NodeId,
        member: &MemberPath,
    ) -> Option<(&'a Arc<Property>, Vec<ValueWithOwner<'a>>)> {
        let property = member.definition(self.type_of(node)?, Feature::Property)?;
        let template = &self.topology[node].template;

        let mut values = Vec::new();
        let mut add_value = |assignments: Option<&'a Arc<Assignments>>, owner: Owner| {
            let assigned = assignments.and_then(|assignments| assignments.property(&member.name));
            if let Some(value) = property.effective_value(assigned) {
                values.push((value, owner));
            }
        };
        match &member.via {
            MemberLocation::Node => add_value(Some(&template.assignments), Owner::Node(node)),
            MemberLocation::Capability(name) => add_value(template.capability(name), Owner::Node(node)),
            MemberLocation::Relationship(name, index) => {
                for (position, relationship) in self.topology.relationships_for(node, name).enumerate() {
                    if index.is_none_or(|index| index == position) {
                        add_value(Some(&relationship.assignments), Owner::Relationship(relationship.id));
                    }
                }
            }
        }
        Some((property, values))
    }
}
