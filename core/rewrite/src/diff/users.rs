//! Finds the nodes of the open service that a difference in another file reaches.

use std::collections::BTreeSet;

use tela_tosca::ast::implementation_parts;
use tela_tosca::substitution::{ROOT, Tree};
use tela_tosca::topology::Owner;
use tela_yaml::Name;

use super::{Difference, Revision};

/// The nodes that have a script or an implementation which differs, at any depth.
pub(super) fn affected_nodes(revision: &Revision, differences: &[Difference]) -> BTreeSet<String> {
    let files = differences
        .iter()
        .filter_map(|difference| difference.new_file.as_deref());
    let changed: BTreeSet<&str> = files.filter(|&path| path != revision.entry).collect();
    let Some(loaded) = revision
        .project
        .load_service(&revision.entry)
        .filter(|_| !changed.is_empty())
    else {
        return BTreeSet::new();
    };
    let (tree, mut affected) = (Tree::grow(loaded.model()), BTreeSet::new());
    for instance in tree.instances() {
        let model = tree.model(instance);
        let is_changed_implementation = instance != ROOT && changed.contains(model.entry().path.as_str());
        for node_instance in tree.node_instances(instance) {
            let implementations = model
                .bindings(Owner::Node(node_instance.node))
                .into_iter()
                .filter_map(|binding| binding.implementation());
            let scripts = implementations
                .flat_map(implementation_parts)
                .map(|part| part.get("file").unwrap_or(part));
            let artifacts = model
                .artifact_names(node_instance.node)
                .filter_map(|name| model.artifact(node_instance.node, name)?.file.as_ref());
            let mut paths = scripts
                .chain(artifacts.map(Name::node))
                .filter_map(|file| model.script(file));
            if is_changed_implementation || paths.any(|(path, _)| changed.contains(path.as_str())) {
                affected.insert(tree.name(tree.outermost(node_instance)).to_owned());
            }
        }
    }
    affected
}
