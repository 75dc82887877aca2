//! Which nodes are abstract, and what such a node passes to the service that implements it.

use super::MatchResult;
use crate::topology::{Arguments, Evaluator, Feature, NodeId, SemanticModel};

/// The abstract node that a service has been loaded to implement.
#[derive(Debug)]
pub struct ImplementedNode {
    /// The name of the node in the outer service.
    pub node: String,
    /// The values that the node passes to the inputs of the service.
    pub arguments: Arguments,
    /// How well the service matches the node. It is `None` if the service has no substitution mappings.
    pub match_result: Option<MatchResult>,
}

/// Whether a node is to be replaced by a service that implements it.
///
/// A directive makes a node abstract. In 1.x, a node with no directives is also abstract if its service imports an
/// implementation of exactly its type, which is how ETSI packages are written.
pub fn is_abstract(model: SemanticModel, node: NodeId) -> bool {
    let node = &model.topology[node];
    if node.template.asks_for_substitution() {
        return true;
    }
    if model.entry_version().is_2() || !node.template.directives.is_empty() {
        return false;
    }
    // An ETSI deployment flavour has a node of the very type that it implements, to hold the operations of that type.
    node.type_id.is_some_and(|id| {
        model.types.scope.imports_implementation_of(id) && model.topology.substituted_type_id() != Some(id)
    })
}

/// The values that a node of the service `outer` passes to the inputs of its implementation `inner`.
pub fn passed_arguments(outer: SemanticModel, node: NodeId, inner: SemanticModel) -> Arguments {
    let mut evaluator = Evaluator::new(outer);
    let mut values = Arguments::default();
    for mapping in inner.parameter_mappings(Feature::Property) {
        if let Some(value) = evaluator.property_value(node, &mapping.member) {
            values.insert(mapping.parameter.name().to_string(), value.without_type_ids());
        }
    }
    values
}
