//! Finds the faults that no amendment can fix, because they are in a type of the 2.0 profile, which is built in.
//!
//! For example, the profile's `Database` requires a `port`, and `tosca.nodes.Database` does not. The next attempt
//! copies such a normative type into the project, instead of using its successor.

use std::collections::{BTreeSet, HashSet};

use tela_text::Span;
use tela_tosca::project::TypeId;

use super::required_properties::unset_required_properties;
use crate::upgrade::service_pair::ServicePair;

/// The names of the normative types whose successors do not work for the service, even after all amendments.
pub fn types_with_unsuitable_successors(pair: ServicePair) -> BTreeSet<String> {
    let old_types = whose_successor_needs_more_values(pair)
        .into_iter()
        .chain(whose_successor_lacks_a_requirement(pair));
    old_types.map(|id| pair.before.types.name(id).to_string()).collect()
}

/// The types of the old service whose successors require a property that the service gives no value.
fn whose_successor_needs_more_values(ServicePair { before, after, .. }: ServicePair) -> Vec<TypeId> {
    let demanding_types: HashSet<Span> = unset_required_properties(after)
        .into_iter()
        .filter_map(|property| after.types.scope.type_around(property.name().span()))
        .map(|id| after.types.name(id).span())
        .collect();
    let old_scope = &before.types.scope;
    old_scope
        .type_ids()
        .filter(|&id| {
            old_scope
                .successor(id)
                .is_some_and(|name| demanding_types.contains(&name.span()))
        })
        .collect()
}

/// The normative types of the old service that gave a node a requirement which it no longer has.
fn whose_successor_lacks_a_requirement(pair: ServicePair) -> Vec<TypeId> {
    let old_scope = &pair.before.types.scope;
    let mut defining_types = Vec::new();
    for node in pair.after.topology.node_ids() {
        let Some((old_type, new_type)) = pair.old_and_new_type_of(node) else {
            continue;
        };
        for requirement in old_type.requirements.values() {
            if !new_type.requirements.contains_key(&requirement.name)
                && let Some(defining_type) = old_scope.type_around(requirement.name.span())
                && old_scope.is_normative_type(defining_type)
            {
                defining_types.push(defining_type);
            }
        }
    }
    defining_types
}
