//! Tells the user what flattening leaves out, and what it leaves unchanged although its meaning may have changed.

use tela_tosca::ast::TypeKind;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE};
use tela_tosca::topology::MappingEntry;
use tela_yaml::Value;

use crate::flatten::Flattener;

impl Flattener<'_> {
    /// Adds a note for everything that an abstract node has and its implementation does not take over.
    pub(super) fn note_losses(&mut self, abstract_node: NodeInstance, implementation: InstanceId) {
        self.note_unmapped_requirements(abstract_node, implementation);
        self.note_dropped_target_constraints(abstract_node, implementation);

        let tree = self.tree;
        let name = tree.flat_node_name(abstract_node);
        let file = tree.file_name(implementation);
        let template = &tree.model(abstract_node.instance).topology[abstract_node.node].template;
        if !template.artifacts.is_empty() || !template.assignments.interfaces.is_empty() {
            self.note(format!(
                "the artifacts and operations of `{name}` itself are left out, since `{file}` implements it"
            ));
        }

        let result_version = tree.model(ROOT_INSTANCE).entry_version();
        let inner_version = tree.model(implementation).entry_version();
        if inner_version > result_version {
            self.note(format!(
                "`{file}` is in TOSCA {}, so the result may use what {} lacks",
                inner_version.number(),
                result_version.number()
            ));
        }
    }

    fn note_unmapped_requirements(&mut self, abstract_node: NodeInstance, implementation: InstanceId) {
        let tree = self.tree;
        let name = tree.flat_node_name(abstract_node);
        let file = tree.file_name(implementation);
        let (relationships, _) = tree.flat_relationships(abstract_node);
        for (mapping, relationship) in tree.distribute_over_mappings(implementation, relationships) {
            if mapping.is_some() {
                continue;
            }
            let to_target = match relationship.target {
                Some((target, _)) => format!(" to `{}`", tree.flat_node_name(target)),
                None => String::new(),
            };
            self.note(format!(
                "`{}` from `{name}`{to_target} is left out, since `{file}` does not map it",
                relationship.requirement
            ));
        }
    }

    /// Notes each dangling requirement that is mapped to a selectable node. Only that node's filter is in the result.
    fn note_dropped_target_constraints(&mut self, abstract_node: NodeInstance, implementation: InstanceId) {
        let tree = self.tree;
        let name = tree.flat_node_name(abstract_node);
        let maps_to_whole_node =
            |mapping_entry: &MappingEntry| matches!(mapping_entry.node_and_member(), Some((_, None)));
        for (mapping_entry, relationship) in tree.mapped_relationships(implementation, maps_to_whole_node) {
            if relationship.target.is_none()
                && let Some((node, _)) = mapping_entry.node_and_member()
            {
                let part = tree.flat_node_name(NodeInstance {
                    instance: implementation,
                    node,
                });
                self.note(format!(
                    "what `{name}` asks of the target of `{}` is left out, and `{part}` selects it",
                    relationship.requirement
                ));
            }
        }
    }

    /// Notes each call of `get_nodes_of_type` that finds an abstract node, since the parts do not have that type.
    pub(super) fn note_lookups_by_type(&mut self, instance: InstanceId) {
        let model = self.tree.model(instance);
        let (types, topology) = (model.types, model.topology);
        let calls = topology.sites.iter().flat_map(|site| site.calls(types));
        for call in calls.filter(|call| call.bare_name() == "get_nodes_of_type") {
            let Some(wanted) = call.head().and_then(|name| types.lookup(&name, TypeKind::Node).found()) else {
                continue;
            };
            let finds_abstract_node = topology.node_ids().any(|node| {
                self.is_abstract(NodeInstance { instance, node })
                    && topology[node].type_id.is_some_and(|actual| types.is_a(actual, wanted))
            });
            if finds_abstract_node {
                self.note(format!("`{}` no longer finds the abstract nodes", Value::of(call.node)));
            }
        }
    }
}
