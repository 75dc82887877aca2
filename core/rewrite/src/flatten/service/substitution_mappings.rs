//! Rewrites the `substitution_mappings` of the outermost service, which may itself be an implementation.
//!
//! A mapping that leads to an abstract node now leads to its parts: `endpoint: [db, endpoint]` becomes
//! `endpoint: [db_store, endpoint]`.

use tela_tosca::substitution::{NodeInstance, ROOT_INSTANCE};
use tela_tosca::topology::{Feature, MappingDestination, MappingEntry};
use tela_yaml::{Name, Node, Path, Step, Value};

use crate::flatten::Flattener;

impl<'t> Flattener<'t> {
    /// Rewrites `section`, the value of `substitution_mappings`.
    pub(super) fn write_substitution_mappings(&mut self, section: &Node) -> Value {
        let tree = self.tree;
        let mut mappings = self.definitions.with_new_spellings(section);
        // Going backwards keeps the positions of the earlier targets in a list valid.
        for mapping_entry in tree.model(ROOT_INSTANCE).topology.mapping_entries().iter().rev() {
            let MappingDestination::Node(Some(node), inner_path) = &mapping_entry.destination else {
                continue;
            };
            let abstract_node = NodeInstance {
                instance: ROOT_INSTANCE,
                node: *node,
            };
            if !self.is_abstract(abstract_node) {
                continue;
            }
            let Some(target_path) = section.path_to(mapping_entry.destination_yaml.span()) else {
                continue;
            };

            let targets = self.mapping_targets(abstract_node, mapping_entry.feature, inner_path.first());
            if targets.is_empty() {
                self.note(format!(
                    "the mapping of `{}` is left out, since the implementation of `{}` does not take it further",
                    mapping_entry.key.first().map_or("", Name::as_str),
                    tree.flat_node_name(abstract_node)
                ));
            }
            replace_target(&mut mappings, section, mapping_entry, &target_path, targets);
        }
        mappings
    }

    /// What replaces `[abstract_node, member]` as the target of a mapping.
    fn mapping_targets(&self, abstract_node: NodeInstance, feature: Feature, member: Option<&'t Name>) -> Vec<Value> {
        let tree = self.tree;
        let write_target = |part: NodeInstance, name: Option<&Name>| match name {
            Some(name) => Value::list_of_names([tree.flat_node_name(part), name]),
            None => Value::text(tree.flat_node_name(part)),
        };
        if feature == Feature::Capability {
            let targets = tree.relationship_targets(abstract_node, member.as_slice());
            let first = targets.iter().take(1);
            first
                .map(|target| write_target(target.node_instance, target.capability))
                .collect()
        } else {
            let requirements = tree.leaf_requirements(abstract_node, member);
            requirements
                .into_iter()
                .map(|(part, name)| write_target(part, name))
                .collect()
        }
    }
}

/// Replaces the target of a mapping, which is at `path`, by any number of targets. With none, the mapping is removed.
fn replace_target(
    mappings: &mut Value,
    section: &Node,
    mapping_entry: &MappingEntry,
    path: &Path,
    mut targets: Vec<Value>,
) {
    if let Some(&Step::Index(position)) = path.0.last()
        && let Some(Value::List { items, .. }) = mappings.at_mut(&path.prefix(path.len() - 1))
    {
        items.splice(position..=position, targets);
        return;
    }
    match targets.len() {
        0 => {
            if let Some(mapping_path) = section.path_to(mapping_entry.removable_span) {
                mappings.take(&mapping_path);
            }
        }
        1 => mappings.set(&path.0, targets.remove(0)),
        _ => mappings.set(&path.0, Value::list(targets)),
    }
}
