//! Checks of requirements, and of the relationships that their assignments make.
//!
//! `assignments`, `unfulfillable` and `node_filters` ask whether a target fits. `counts`, `occurrences` and
//! `allocations` add up the relationships of a node or a capability. `dependency_cycles` looks at the whole graph.

pub(super) mod allocations;
pub(super) mod assignments;
pub(super) mod counts;
pub(super) mod dependency_cycles;
pub(super) mod node_filters;
pub(super) mod occurrences;
pub(super) mod unfulfillable;

use tela_yaml::Node;

/// The value of a node that is an integer from 0 up.
fn whole_number(node: &Node) -> Option<u64> {
    node.integer()?.try_into().ok()
}
