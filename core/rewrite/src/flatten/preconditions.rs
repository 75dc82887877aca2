//! Refuses a service whose abstract nodes cannot all be replaced by their parts.

use tela_tosca::substitution::{InstanceId, NodeInstance, SubstitutionTree};

use super::{FlattenError, FlattenResult};

/// Checks that each abstract node has an implementation, and that the implementation can be written in its place.
pub(super) fn check(tree: &SubstitutionTree) -> FlattenResult<()> {
    if let Some(gap) = tree.unimplemented_nodes.first() {
        return Err(FlattenError {
            needs_choice: gap.needs_choice,
            ..error_at(tree, gap.node_instance, gap.reason.clone())
        });
    }
    for instance in tree.instances() {
        if let Some(abstract_node) = tree.parent(instance) {
            check_implementation(tree, abstract_node, instance)?;
        }
    }
    Ok(())
}

fn check_implementation(
    tree: &SubstitutionTree,
    abstract_node: NodeInstance,
    implementation: InstanceId,
) -> FlattenResult<()> {
    let name = tree.flat_node_name(abstract_node);
    let outer_model = tree.model(abstract_node.instance);

    let outer_version = outer_model.entry_version();
    let inner_version = tree.model(implementation).entry_version();
    if !outer_version.is_compatible_with(inner_version) {
        let message = format!(
            "`{name}` is in TOSCA {} and its implementation `{}` in {}, which one file cannot hold",
            outer_version.number(),
            tree.file_name(implementation),
            inner_version.number()
        );
        return Err(error_at(tree, abstract_node, message));
    }

    let count = outer_model.topology[abstract_node.node].template.count.as_ref();
    if count.is_some_and(|count| count.text() != Some("1")) {
        let message = format!("`{name}` has a count, and its parts would not stay together in each copy");
        return Err(error_at(tree, abstract_node, message));
    }
    Ok(())
}

/// An error that points to the node of the entry file which `node_instance` is, or is a part of.
fn error_at(tree: &SubstitutionTree, node_instance: NodeInstance, message: String) -> FlattenError {
    FlattenError {
        node: Some(tree.flat_node_name(tree.outermost(node_instance)).to_owned()),
        ..FlattenError::new(message)
    }
}
