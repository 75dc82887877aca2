//! Finds the nodes of the open service that a difference in another file affects.

use std::collections::BTreeSet;

use tela_tosca::ast::implementation_parts;
use tela_tosca::substitution::{ROOT_INSTANCE, SubstitutionTree};
use tela_tosca::topology::{NodeId, Owner, SemanticModel};
use tela_yaml::Name;

use super::difference::Difference;
use super::revision::Revision;

/// The names of the nodes that have a changed script or a changed implementation. A change inside an implementation, at
/// any depth, counts for the node of the open service that it implements.
pub(super) fn affected_nodes(newer: &Revision, differences: &[Difference]) -> BTreeSet<String> {
    let changed_paths: BTreeSet<&str> = differences
        .iter()
        .filter_map(|difference| difference.new_file.as_deref())
        .filter(|&path| path != newer.entry)
        .collect();
    let mut affected = BTreeSet::new();
    if changed_paths.is_empty() {
        return affected;
    }
    let Some(service) = newer.project.load_service(&newer.entry) else {
        return affected;
    };

    let tree = SubstitutionTree::build(service.model());
    for instance in tree.instances() {
        let model = tree.model(instance);
        let is_changed_implementation =
            instance != ROOT_INSTANCE && changed_paths.contains(model.entry().path.as_str());
        for node_instance in tree.node_instances(instance) {
            if is_changed_implementation || uses_any_file(model, node_instance.node, &changed_paths) {
                affected.insert(tree.flat_node_name(tree.outermost(node_instance)).to_owned());
            }
        }
    }
    affected
}

/// Whether one of the files is a script of a node's operations, or is the file of one of its artifacts.
fn uses_any_file(model: SemanticModel, node: NodeId, paths: &BTreeSet<&str>) -> bool {
    let operations = model.bound_operations(Owner::Node(node)).into_iter();
    let scripts = operations
        .filter_map(|operation| operation.implementation())
        .flat_map(implementation_parts)
        .map(|part| part.get("file").unwrap_or(part));
    let artifact_files = model
        .artifact_names(node)
        .filter_map(|name| model.artifact(node, name)?.file.as_ref())
        .map(Name::node);

    let mut files = scripts
        .chain(artifact_files)
        .filter_map(|written| model.locate_artifact_file(written));
    files.any(|(path, _)| paths.contains(path.as_str()))
}
