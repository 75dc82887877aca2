//! The substitution mappings: where each feature of the substituted type leads inside the service.

use serde::{Deserialize, Serialize};
use tela_text::Span;
use tela_yaml::{Name, Node, Value};

use super::NodeId;
use super::builder::Builder;
use crate::ast::{Mapping, MappingTarget, OperationMapping, SubstitutionMappings, TypeKind};
use crate::project::TypeId;
use crate::types::{Meaning, Symbol, Type, Types};

#[derive(Debug)]
pub struct Boundary {
    pub node_type: Option<TypeId>,
    pub routes: Vec<Route>,
}

/// A kind of member of a node type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Feature {
    Property,
    Attribute,
    Capability,
    Requirement,
}

impl Feature {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Attribute => "attribute",
            Self::Capability => "capability",
            Self::Requirement => "requirement",
        }
    }

    pub fn keyname(self) -> &'static str {
        match self {
            Self::Property => "properties",
            Self::Attribute => "attributes",
            Self::Capability => "capabilities",
            Self::Requirement => "requirements",
        }
    }

    /// The function that reads a property or an attribute.
    pub fn getter(self) -> &'static str {
        if self == Self::Attribute {
            "get_attribute"
        } else {
            "get_property"
        }
    }

    /// Whether a node type uses a name for something of this kind. Properties and attributes share their names.
    pub fn is_in(self, node_type: &Type, name: &str) -> bool {
        match self {
            Self::Property | Self::Attribute => node_type.members.attribute(name).is_some(),
            Self::Capability => node_type.capabilities.contains_key(name),
            Self::Requirement => node_type.requirements.contains_key(name),
        }
    }

    /// Adds one to the YAML of a node type, which lies below some keys.
    pub fn define(self, yaml: &mut Value, keys: &[&str], name: &str, definition: Value) {
        let section = [keys, &[self.keyname()]].concat();
        match self {
            Self::Requirement => yaml.push(&section, Value::map([(name, definition)])),
            _ => yaml.add(&section, Value::text(name), definition),
        }
    }

    /// Why an outer capability or requirement cannot be mapped to an inner one, as the rest of a sentence about the
    /// inner one. Each is given as a node type and a name.
    pub fn mapping_misfit(self, types: &Types, outer: (&Type, &str), inner: (&Type, &str)) -> Option<String> {
        let offered = |(of, name): (&Type, &str)| of.capabilities.get(name)?.members.of;
        let wanted = |(of, name): (&Type, &str)| of.requirements.get(name)?.capability.type_id();
        match self {
            Self::Capability => {
                let (outer, inner) = (offered(outer)?, offered(inner)?);
                (!types.is_a(inner, outer)).then(|| format!("is not of type `{}`", types.name(outer)))
            }
            Self::Requirement => {
                let (outer, inner) = (wanted(outer)?, wanted(inner)?);
                let is_related = types.is_a(outer, inner) || types.is_a(inner, outer);
                (!is_related).then(|| {
                    format!(
                        "needs a `{}`, but the outer requirement finds a `{}`",
                        types.name(inner),
                        types.name(outer)
                    )
                })
            }
            Self::Property | Self::Attribute => None,
        }
    }
}

/// One target of one mapping.
#[derive(Debug)]
pub struct Route {
    pub feature: Feature,
    /// The name of the outer feature, or in 2.0 a path to it.
    pub outer: Vec<Name>,
    pub inside: Inside,
    /// What to remove in order to unmap it.
    pub holder: Span,
    /// The text that says where it leads.
    pub target: Node,
    /// The position of its mapping among those of its kind. The targets of one 2.0 requirement mapping share it.
    pub mapping: usize,
}

/// How many of a node's assignments a requirement mapping takes (2.0 section 15.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quota {
    /// All of them if it is the requirement's only mapping, and otherwise one.
    Unstated,
    Count(u64),
    Rest,
    Malformed,
}

impl Route {
    /// Whether it maps the capability or requirement of a name.
    pub fn is_of(&self, feature: Feature, name: &str) -> bool {
        self.feature == feature && self.outer.first().is_some_and(|first| first.as_str() == name)
    }

    /// The inner node and its capability or requirement. A selectable node has none.
    pub fn port(&self) -> Option<(NodeId, Option<&Name>)> {
        if let Inside::Node(Some(id), path) = &self.inside {
            Some((*id, path.first()))
        } else {
            None
        }
    }

    pub fn quota(&self) -> Quota {
        match self.outer.as_slice() {
            [] | [_] => Quota::Unstated,
            [_, count] if count.as_str() == "UNBOUNDED" => Quota::Rest,
            [_, count] => count.parse().map_or(Quota::Malformed, Quota::Count),
            _ => Quota::Malformed,
        }
    }

    /// Where to report a fault of the mapping as a whole.
    pub fn span(&self) -> Span {
        self.outer.first().map_or(self.holder, Name::span)
    }
}

#[derive(Clone, Debug)]
pub enum Inside {
    /// An input for a property, an output for an attribute.
    Parameter(Name),
    /// A node, and the path to a feature of it. A selectable node stands alone.
    Node(Option<NodeId>, Vec<Name>),
    /// A value that is written in place. In 1.x, the service then implements only nodes that have this value.
    Constant,
    Malformed,
}

impl Builder<'_> {
    pub fn boundary(&mut self, mappings: &SubstitutionMappings) -> Boundary {
        let groups = [
            (Feature::Property, &mappings.properties),
            (Feature::Attribute, &mappings.attributes),
            (Feature::Capability, &mappings.capabilities),
            (Feature::Requirement, &mappings.requirements),
        ];
        let mut routes = Vec::new();
        for (feature, mappings) in groups {
            for (position, mapping) in mappings.iter().enumerate() {
                self.routes(feature, position, mapping, &mut routes);
            }
        }
        for OperationMapping { workflow, .. } in &mappings.operations {
            self.refer(workflow, (Symbol::Workflow, None), Some(workflow.span()));
        }
        Boundary {
            node_type: self.type_of(mappings.node_type.as_ref(), TypeKind::Node),
            routes,
        }
    }

    fn routes(&mut self, feature: Feature, position: usize, mapping: &Mapping, routes: &mut Vec<Route>) {
        let is_2 = self.types.scope.entry().document().version.is_2();
        let targets: Vec<MappingTarget> = match mapping.targets.as_slice() {
            [only] if is_2 && feature == Feature::Requirement && self.lists_nodes(only) => only
                .names
                .iter()
                .map(|name| MappingTarget {
                    names: vec![name.clone()],
                    node: name.node().clone(),
                })
                .collect(),
            targets => targets.to_vec(),
        };
        let route = |inside: Inside, holder: &Node, target: &Node| Route {
            target: target.clone(),
            mapping: position,
            feature,
            outer: mapping.feature.clone(),
            inside,
            holder: holder.span(),
        };
        if targets.is_empty() {
            routes.push(route(Inside::Constant, &mapping.holder, &mapping.value));
        }
        for target in &targets {
            let holder = if targets.len() > 1 {
                &target.node
            } else {
                &mapping.holder
            };
            let parameter = if feature == Feature::Property {
                Symbol::Input
            } else {
                Symbol::Output
            };
            let is_value = matches!(feature, Feature::Property | Feature::Attribute);
            let inside = match target.names.as_slice() {
                [] if is_value && !is_2 => Inside::Constant,
                [name]
                    if is_value
                        && !is_2
                        && target.node.scalar().is_some()
                        && self.meaning(name, parameter) == Meaning::Undefined =>
                {
                    Inside::Constant
                }
                [name] if is_value => {
                    self.refer(name, (parameter, None), Some(holder.span()));
                    Inside::Parameter(name.clone())
                }
                [node, path @ ..] if !path.is_empty() || (is_2 && feature == Feature::Requirement) => {
                    self.refer(node, (Symbol::NodeTemplate, None), Some(holder.span()));
                    Inside::Node(self.topology.node_id(node), path.to_vec())
                }
                _ => Inside::Malformed,
            };
            routes.push(route(inside, holder, &target.node));
        }
    }

    /// Whether a list names several selectable nodes, as opposed to a node and its requirement (2.0 section 15.5).
    fn lists_nodes(&self, target: &MappingTarget) -> bool {
        let is_selectable = |name: &Name| {
            self.topology
                .nodes
                .get(name)
                .is_some_and(|node| node.template.has_directive(&["select"]))
        };
        target.names.len() > 2 || (target.names.len() == 2 && target.names.iter().all(is_selectable))
    }
}
