//! Refuses a selection of nodes that no single abstract node could replace.

use std::collections::HashSet;

use tela_tosca::topology::{MappingEntry, NodeId, SemanticModel, Topology};

use crate::edit::error::{EditResult, invalid};

pub(super) fn check_selection(model: SemanticModel, selected: &HashSet<NodeId>) -> EditResult {
    if selected.is_empty() {
        return invalid("select the nodes to extract first");
    }
    require_copies_stay_together(model.topology, selected)?;
    require_no_target_picked_by_index(model.topology, selected)?;
    require_no_node_mapped_as_a_whole(model.topology, selected)?;
    require_no_cycle_through_outer_node(model.topology, selected)
}

/// `copy` cannot name a node of another service.
fn require_copies_stay_together(topology: &Topology, selected: &HashSet<NodeId>) -> EditResult {
    for node in topology.node_ids() {
        if let Some(original) = &topology[node].template.copy
            && let Some(original_id) = topology.node_id(original)
            && selected.contains(&original_id) != selected.contains(&node)
        {
            let name = topology.name(node);
            return invalid(format!("`{name}` is a copy of `{original}`, so select both or neither"));
        }
    }
    Ok(())
}

/// A target such as `[server, 1]` picks one of several instances of a node, and there is only one abstract node.
fn require_no_target_picked_by_index(topology: &Topology, selected: &HashSet<NodeId>) -> EditResult {
    for relationship in &topology.relationships {
        let enters_selection = !selected.contains(&relationship.source)
            && relationship
                .target
                .node()
                .is_some_and(|target| selected.contains(&target));
        if enters_selection && relationship.assignment.index.is_some() {
            let source = topology.name(relationship.source);
            return invalid(format!(
                "`{source}` picks one of several nodes by its index, so select it too"
            ));
        }
    }
    Ok(())
}

/// A requirement mapping that names a node without a port replaces that node by one from outside the service.
fn require_no_node_mapped_as_a_whole(topology: &Topology, selected: &HashSet<NodeId>) -> EditResult {
    for (node, port) in topology
        .mapping_entries()
        .iter()
        .filter_map(MappingEntry::node_and_member)
    {
        if port.is_none() && selected.contains(&node) {
            let name = topology.name(node);
            return invalid(format!(
                "`{name}` stands for a node outside this service, so leave it out"
            ));
        }
    }
    Ok(())
}

/// An outer node between two selected ones would form a cycle with the abstract node.
fn require_no_cycle_through_outer_node(topology: &Topology, selected: &HashSet<NodeId>) -> EditResult {
    let depends_on_selection = topology.dependents_of_all(selected.iter().copied());
    for relationship in &topology.relationships {
        if selected.contains(&relationship.source)
            && let Some(target) = relationship.target.node()
            && !selected.contains(&target)
            && depends_on_selection[target.0]
        {
            let name = topology.name(target);
            return invalid(format!(
                "`{name}` both needs and is needed by the selected nodes, so select it too"
            ));
        }
    }
    Ok(())
}
