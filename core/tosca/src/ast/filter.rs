//! Node filters, which are an expression in 2.0 and lists of constraints in 1.x (1.3 section 3.6.5).

use tela_yaml::{Name, Node};

use super::Clause;

/// A `node_filter` or a `substitution_filter`.
#[derive(Clone, Debug)]
pub struct NodeFilter {
    /// The YAML of the whole filter. In 2.0 it is the condition, and the other fields are empty.
    pub node: Node,
    /// The constraints of a 1.x filter on the properties of the node and of its capabilities.
    pub properties: Vec<PropertyFilter>,
    /// The names or types of the capabilities that a 1.x filter asks for without constraining their properties.
    pub capabilities: Vec<Name>,
}

/// The constraints of a 1.x filter on one property.
#[derive(Clone, Debug)]
pub struct PropertyFilter {
    /// The name or type of the capability that has the property. It is `None` for a property of the node itself.
    pub capability: Option<Name>,
    /// The name of the property.
    pub name: Name,
    /// The constraints, all of which must hold.
    pub clauses: Vec<Clause>,
}
