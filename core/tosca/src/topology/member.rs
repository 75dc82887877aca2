//! A property or an attribute as seen from its node: the node's own, a capability's, or a relationship's.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tela_yaml::{Name, Node, Value};

use super::{Feature, NodeId, Owner, SemanticModel};
use crate::ast::{Assignments, Call};
use crate::grammar::Version;
use crate::types::{Members, Property, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Member {
    pub via: Via,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Via {
    Node,
    Capability(String),
    /// One of the relationships of a requirement, by its position, or with None all of them.
    Relationship(String, Option<usize>),
}

impl Member {
    pub fn of(capability: Option<&str>, name: &str) -> Self {
        Self {
            via: capability.map_or(Via::Node, |name| Via::Capability(name.to_owned())),
            name: name.to_owned(),
        }
    }

    /// The properties of a node type and of its capabilities.
    pub fn all(node_type: Option<&Type>) -> Vec<(Self, &Property)> {
        let own = node_type.map(|of| (None, &of.members));
        let capabilities = node_type
            .iter()
            .flat_map(|of| of.capabilities.values().rev())
            .map(|capability| (Some(capability.name.as_str()), &capability.members));
        let all = own.into_iter().chain(capabilities);
        all.flat_map(|(capability, members)| {
            members
                .properties
                .values()
                .map(move |property| (Member::of(capability, property.name()), &**property))
        })
        .collect()
    }

    /// Reads the key of a property or attribute mapping (2.0 section 15.2).
    pub fn from_key(key: &[Name]) -> Option<Self> {
        let words: Vec<&str> = key.iter().map(Name::as_str).collect();
        let (via, name) = match *words.as_slice() {
            [name] => (Via::Node, name),
            ["CAPABILITY", capability, name] => (Via::Capability(capability.to_owned()), name),
            ["RELATIONSHIP", requirement, name] => (Via::Relationship(requirement.to_owned(), Some(0)), name),
            ["RELATIONSHIP", requirement, "ALL", name] => (Via::Relationship(requirement.to_owned(), None), name),
            ["RELATIONSHIP", requirement, index, name] => (
                Via::Relationship(requirement.to_owned(), Some(index.parse().ok()?)),
                name,
            ),
            _ => return None,
        };
        Some(Self {
            via,
            name: name.to_owned(),
        })
    }

    /// Reads what follows the node in a 1.x mapping to a node.
    pub fn from_target(path: &[Name]) -> Option<Self> {
        match path {
            [name] => Some(Self::of(None, name)),
            [capability, name] => Some(Self::of(Some(capability), name)),
            _ => None,
        }
    }

    /// The steps from a node to it, in a function's path or in the key of a mapping.
    pub fn steps(&self, version: Version) -> Vec<Value> {
        let keyword = |word: &str| version.is_2().then(|| Value::text(word));
        let via = match &self.via {
            Via::Node => Vec::new(),
            Via::Capability(name) => keyword("CAPABILITY").into_iter().chain([Value::text(name)]).collect(),
            Via::Relationship(name, index) => {
                let index = index.map_or(Value::text("ALL"), Value::literal);
                keyword("RELATIONSHIP")
                    .into_iter()
                    .chain([Value::text(name), index])
                    .collect()
            }
        };
        via.into_iter().chain([Value::text(&self.name)]).collect()
    }

    pub fn key(&self) -> Value {
        if self.via == Via::Node {
            Value::text(&self.name)
        } else {
            Value::list(self.steps(Version::V2_0)).in_flow()
        }
    }

    /// A call that reads it, or a part of it, from a node.
    pub fn read(
        &self,
        feature: Feature,
        node: &str,
        nested: impl IntoIterator<Item = Value>,
        version: Version,
    ) -> Value {
        let path = [Value::text(node)].into_iter().chain(self.steps(version)).chain(nested);
        Call::write(feature.getter(), Value::list(path).in_flow(), version)
    }

    /// The keys under which a node template assigns it, unless it is a relationship's.
    pub fn keys(&self) -> Vec<&str> {
        match &self.via {
            Via::Capability(capability) => vec!["capabilities", capability, "properties", &self.name],
            _ => vec!["properties", &self.name],
        }
    }

    /// Whether it stands for a list, with a value from each relationship.
    pub fn is_list(&self) -> bool {
        matches!(self.via, Via::Relationship(_, None))
    }

    /// The members that it is among.
    pub fn holder<'a>(&self, node_type: &'a Type) -> Option<&'a Arc<Members>> {
        match &self.via {
            Via::Node => Some(&node_type.members),
            Via::Capability(name) => node_type
                .capabilities
                .get(name.as_str())
                .map(|capability| &capability.members),
            Via::Relationship(name, _) => node_type
                .requirements
                .get(name.as_str())
                .map(|requirement| &requirement.relationship),
        }
    }

    pub fn definition<'a>(&self, node_type: &'a Type, feature: Feature) -> Option<&'a Arc<Property>> {
        let members = self.holder(node_type)?;
        if feature == Feature::Attribute {
            members.attribute(&self.name)
        } else {
            members.properties.get(self.name.as_str())
        }
    }
}

/// `port`, or `endpoint › port`.
impl fmt::Display for Member {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.via {
            Via::Node => Ok(()),
            Via::Capability(name) | Via::Relationship(name, Some(0)) => write!(formatter, "{name} › "),
            Via::Relationship(name, Some(index)) => write!(formatter, "{name} › {index} › "),
            Via::Relationship(name, None) => write!(formatter, "{name} › ALL › "),
        }?;
        formatter.write_str(&self.name)
    }
}

/// A value, and what `SELF` is in it.
type Written<'a> = (&'a Node, Owner);

impl<'a> SemanticModel<'a> {
    /// A property of a node, with the values that are written for it. It has one at most,
    /// unless it is a [list](Member::is_list).
    pub fn written(self, node: NodeId, member: &Member) -> Option<(&'a Arc<Property>, Vec<Written<'a>>)> {
        let property = member.definition(self.type_of(node)?, Feature::Property)?;
        let value = |assignments: Option<&'a Arc<Assignments>>, owner: Owner| {
            let assigned = assignments.and_then(|assignments| assignments.property(&member.name));
            property
                .fixed
                .as_ref()
                .or(assigned)
                .or(property.default.as_ref())
                .map(|value| (value, owner))
        };
        let template = &self.topology[node].template;
        let values = match &member.via {
            Via::Node => Vec::from_iter(value(Some(&template.assignments), Owner::Node(node))),
            Via::Capability(name) => Vec::from_iter(value(template.capability(name), Owner::Node(node))),
            Via::Relationship(name, index) => {
                let all = self.topology.assignments(node, name).enumerate();
                let wanted = all.filter(|&(position, _)| index.is_none_or(|index| index == position));
                wanted
                    .filter_map(|(_, relationship)| {
                        value(Some(&relationship.assignments), Owner::Relationship(relationship.id))
                    })
                    .collect()
            }
        };
        Some((property, values))
    }
}
