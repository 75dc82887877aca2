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
// RENAME: MemberPath
pub struct Member {
    /// The part of the node that has the property or the attribute.
    pub via: Via,
    /// The name of the property or the attribute.
    pub name: String,
}

/// The part of a node that has a property or an attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
// RENAME: MemberLocation
pub enum Via {
    /// The node itself.
    Node,
    /// The capability with this name.
    Capability(String),
    /// The relationship at an index among those of the requirement with this name. With no index, it is all of them.
    Relationship(String, Option<usize>),
}

impl Member {
    /// The path to a member of a capability, or with `None` to a member of the node itself.
    // RENAME: new
    pub fn of(capability: Option<&str>, name: &str) -> Self {
        Self {
            via: capability.map_or(Via::Node, |name| Via::Capability(name.to_owned())),
            name: name.to_owned(),
        }
    }

    /// The properties of a node type, followed by those of its capabilities, the last capability first.
    // RENAME: all_properties
    pub fn all(node_type: Option<&Type>) -> Vec<(Self, &Property)> {
        let Some(node_type) = node_type else {
            return Vec::new();
        };
        let mut properties = Vec::new();
        for property in node_type.members.properties.values() {
            properties.push((Self::of(None, property.name()), &**property));
        }
        for capability in node_type.capabilities.values().rev() {
            for property in capability.members.properties.values() {
                properties.push((Self::of(Some(&capability.name), property.name()), &**property));
            }
        }
        properties
    }

    /// Parses the key of a property or attribute mapping (2.0 section 15.2).
    // RENAME: from_mapping_key
    pub fn from_key(key: &[Name]) -> Option<Self> {
        let words: Vec<&str> = key.iter().map(Name::as_str).collect();
        let (name, prefix) = words.split_last()?;
        let via = match *prefix {
            [] => Via::Node,
            ["CAPABILITY", capability] => Via::Capability(capability.to_owned()),
            ["RELATIONSHIP", requirement] => Via::Relationship(requirement.to_owned(), Some(0)),
            ["RELATIONSHIP", requirement, "ALL"] => Via::Relationship(requirement.to_owned(), None),
            ["RELATIONSHIP", requirement, index] => {
                Via::Relationship(requirement.to_owned(), Some(index.parse().ok()?))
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
    // RENAME: from_mapping_destination
    pub fn from_target(path: &[Name]) -> Option<Self> {
        match path {
            [name] => Some(Self::of(None, name)),
            [capability, name] => Some(Self::of(Some(capability), name)),
            _ => None,
        }
    }

    /// The path as YAML, for the arguments of a function or the key of a mapping. Only 2.0 has keywords in it.
    // RENAME: to_steps
    pub fn steps(&self, version: Version) -> Vec<Value> {
        let keyword = |word: &str| version.is_2().then(|| Value::text(word));
        let mut steps = Vec::new();
        match &self.via {
            Via::Node => {}
            Via::Capability(capability) => {
                steps.extend(keyword("CAPABILITY"));
                steps.push(Value::text(capability));
            }
            Via::Relationship(requirement, index) => {
                steps.extend(keyword("RELATIONSHIP"));
                steps.push(Value::text(requirement));
                steps.push(index.map_or(Value::text("ALL"), Value::literal));
            }
        }
        steps.push(Value::text(&self.name));
        steps
    }

    /// The key of a mapping for this member.
    // RENAME: to_mapping_key
    pub fn key(&self) -> Value {
        if self.via == Via::Node {
            Value::text(&self.name)
        } else {
            Value::list(self.steps(Version::V2_0)).in_flow()
        }
    }

    /// A call of `get_property` or `get_attribute` that reads this member from a node. `nested` has the indexes and
    /// keys that select a part of its value.
    // RENAME: to_getter_call
    pub fn read(
        &self,
        feature: Feature,
        node: &str,
        nested: impl IntoIterator<Item = Value>,
        version: Version,
    ) -> Value {
        let path = std::iter::once(Value::text(node))
            .chain(self.steps(version))
            .chain(nested);
        Call::write(feature.getter(), Value::list(path).in_flow(), version)
    }

    /// The keys under which a node template assigns this property. It must not be the property of a relationship.
    // RENAME: assignment_keys
    pub fn keys(&self) -> Vec<&str> {
        match &self.via {
            Via::Capability(capability) => vec!["capabilities", capability, "properties", &self.name],
            _ => vec!["properties", &self.name],
        }
    }

    /// Whether the path goes through all the relationships of a requirement, and so gives a list of values.
    pub fn is_list(&self) -> bool {
        matches!(self.via, Via::Relationship(_, None))
    }

    /// The members of the node type, the capability or the relationship that the path leads to.
    // RENAME: containing_members
    pub fn holder<'a>(&self, node_type: &'a Type) -> Option<&'a Arc<Members>> {
        match &self.via {
            Via::Node => Some(&node_type.members),
            Via::Capability(name) => Some(&node_type.capabilities.get(name.as_str())?.members),
            Via::Relationship(name, _) => Some(&node_type.requirements.get(name.as_str())?.relationship),
        }
    }

    /// The definition of the property or the attribute that the path leads to in a node type.
    pub fn definition<'a>(&self, node_type: &'a Type, feature: Feature) -> Option<&'a Arc<Property>> {
        let members = self.holder(node_type)?;
        if feature == Feature::Attribute {
            members.attribute(&self.name)
        } else {
            members.properties.get(self.name.as_str())
        }
    }
}

/// Writes the path for the user, as `port` or `endpoint › port`.
impl fmt::Display for Member {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.via {
            Via::Node => {}
            Via::Capability(name) | Via::Relationship(name, Some(0)) => write!(formatter, "{name} › ")?,
            Via::Relationship(name, Some(index)) => write!(formatter, "{name} › {index} › ")?,
            Via::Relationship(name, None) => write!(formatter, "{name} › ALL › ")?,
        }
        formatter.write_str(&self.name)
    }
}

/// The YAML of a value, with the owner for which its functions are evaluated.
type ValueWithOwner<'a> = (&'a Node, Owner);

impl<'a> SemanticModel<'a> {
    /// The definition of a property of a node, with the value that the template or the type gives it. There is at most
    /// one value, unless the path [gives a list](MemberPath::is_list).
    // RENAME: property_with_values
    pub fn written(self, node: NodeId, member: &Member) -> Option<(&'a Arc<Property>, Vec<ValueWithOwner<'a>>)> {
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
            Via::Node => add_value(Some(&template.assignments), Owner::Node(node)),
            Via::Capability(name) => add_value(template.capability(name), Owner::Node(node)),
            Via::Relationship(name, index) => {
                for (position, relationship) in self.topology.assignments(node, name).enumerate() {
                    if index.is_none_or(|index| index == position) {
                        add_value(Some(&relationship.assignments), Owner::Relationship(relationship.id));
                    }
                }
            }
        }
        Some((property, values))
    }
}
