//! Widens the `count_range` of a requirement that is assigned more or less often than it allows.
//!
//! For example, `count_range: [1, 1]` becomes `[1, 2]` if a node has two such relationships.

use tela_tosca::ast::CountRange;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, Topology};

use super::amendment::Amendment;
use super::inheritance::requirement_definitions;
use crate::upgrade::service_pair::ServicePair;

/// Widens each range that a node exceeds, or that a derived type replaces by a wider one.
pub(super) fn widen_count_ranges(pair: ServicePair) -> Vec<Amendment> {
    let (types, topology) = (pair.after.types, pair.after.topology);
    let mut amendments = Vec::new();
    for relationship in &topology.relationships {
        let name = &relationship.assignment.name;
        let (Some(source_type), Some(requirement)) = (topology[relationship.source].type_id, &relationship.requirement)
        else {
            continue;
        };
        let needed = needed_range(topology, relationship.source, name);
        if !needed.is_within(requirement.count) {
            amendments.extend(widen_to_include(pair, source_type, name, needed));
        }
    }

    for id in pair.unsettled_types() {
        let Some(parent) = types[id].derivation.parent() else {
            continue;
        };
        for definition in &types.scope.definition(id).requirements {
            if let Some(range) = definition.count_range {
                amendments.extend(widen_to_include(pair, parent, &definition.name, range));
            }
        }
    }
    amendments
}

/// The range that a requirement must allow for the assignments of a node: from the mandatory ones to all of them.
fn needed_range(topology: &Topology, source: NodeId, requirement: &str) -> CountRange {
    let mut total = 0_u64;
    let mut mandatory = 0_u64;
    for relationship in topology.relationships_for(source, requirement) {
        let assignment = &relationship.assignment;
        let count = assignment
            .count
            .as_ref()
            .and_then(|count| count.integer())
            .map_or(1, i64::unsigned_abs);
        total = total.saturating_add(count);
        if !assignment.is_optional {
            mandatory = mandatory.saturating_add(count);
        }
    }
    // A mapped requirement gets further targets from outside, so it meets any lower bound.
    let min = if topology.is_requirement_mapped(source, requirement) {
        u64::MAX
    } else {
        mandatory
    };
    CountRange { min, max: Some(total) }
}

/// Widens each definition of the requirement `name`, in a type and in its ancestors, to include `needed`.
fn widen_to_include(pair: ServicePair, node_type: TypeId, name: &str, needed: CountRange) -> Vec<Amendment> {
    let mut amendments = Vec::new();
    for definition in requirement_definitions(pair.after.types, node_type, name) {
        let Some(old) = definition.count_range.filter(|&range| !needed.is_within(range)) else {
            continue;
        };
        let new = CountRange {
            min: old.min.min(needed.min),
            max: old.max.zip(needed.max).map(|(a, b)| a.max(b)),
        };
        let message = format!("`{name}` may now be assigned {new} times, since 2.0 would insist on {old}");
        amendments.extend(pair.set_keyname(&definition.name, "count_range", Some(new.to_yaml()), message));
    }
    amendments
}
