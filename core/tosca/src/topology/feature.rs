//! The four kinds of member of a node type that a substitution mapping can map.

use serde::{Deserialize, Serialize};
use tela_yaml::Value;

use crate::types::{Type, Types};

/// A kind of member of a node type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Feature {
    /// An entry of `properties`.
    Property,
    /// An entry of `attributes`.
    Attribute,
    /// An entry of `capabilities`.
    Capability,
    /// An entry of `requirements`.
    Requirement,
}

impl Feature {
    /// What a message calls a member of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Capability => "capability",
            Self::Requirement => "requirement",
        }
    }

    /// The keyname under which members of this kind are written.
    pub fn keyname(self) -> &'static str {
        match self {
            Self::Property => "properties",
            Self::Attribute => "attributes",
            Self::Capability => "capabilities",
            Self::Requirement => "requirements",
        }
    }

    /// The name of the function that reads a property or an attribute, without a `$`.
    pub fn getter(self) -> &'static str {
        if self == Self::Attribute {
            "get_attribute"
        } else {
            "get_property"
        }
    }

    /// Whether a node type has a member of this kind with a name. Properties and attributes share one namespace.
    pub fn is_defined_in(self, node_type: &Type, name: &str) -> bool {
        match self {
            Self::Property | Self::Attribute => node_type.members.attribute(name).is_some(),
            Self::Capability => node_type.capabilities.contains_key(name),
            Self::Requirement => node_type.requirements.contains_key(name),
        }
    }

    /// Adds the definition of a member of this kind to the node type that is at `keys` in `yaml`.
    pub fn add_definition(self, yaml: &mut Value, keys: &[&str], name: &str, definition: Value) {
        let section = [keys, &[self.keyname()]].concat();
        match self {
            Self::Requirement => yaml.push(&section, Value::map([(name, definition)])),
            _ => yaml.push_entry(&section, Value::text(name), definition),
        }
    }

    /// Why a capability or a requirement of the substituted type (`outer`) cannot be mapped to one of a node inside the
    /// service (`inner`). Each is given as a node type and a name.
    ///
    /// The result follows the name of the inner one in a sentence: "is not of type `Endpoint`".
    pub fn mapping_mismatch(self, types: &Types, outer: (&Type, &str), inner: (&Type, &str)) -> Option<String> {
        let capability_type = |(node_type, name): (&Type, &str)| match self {
            Self::Capability => node_type.capabilities.get(name)?.members.type_id,
            Self::Requirement => node_type.requirements.get(name)?.capability.type_id(),
            Self::Property | Self::Attribute => None,
        };
        let outer = capability_type(outer)?;
        let inner = capability_type(inner)?;

        if types.is_a(inner, outer) {
            None
        } else if self == Self::Capability {
            Some(format!("is not of type `{}`", types.name(outer)))
        } else if types.is_a(outer, inner) {
            None
        } else {
            Some(format!(
                "needs a `{}`, but the outer requirement finds a `{}`",
                types.name(inner),
                types.name(outer)
            ))
        }
    }
}
