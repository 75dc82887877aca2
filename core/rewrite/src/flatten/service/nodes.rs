//! Writes the node templates of the result.

use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE};
use tela_tosca::topology::{Feature, MappingDestination, MemberPath, NodeId, Owner};
use tela_yaml::{Entry, Path, Value};

use super::overlay;
use crate::flatten::{FlattenResult, Flattener};

impl Flattener<'_> {
    /// Appends the nodes of an instance in the order of its file, with the parts of each abstract node in its place.
    pub(super) fn write_nodes(&mut self, instance: InstanceId, entries: &mut Vec<(Value, Value)>) -> FlattenResult<()> {
        let tree = self.tree;
        for node_instance in self.remaining_nodes(instance) {
            match tree.child(node_instance) {
                Some(implementation) => {
                    self.note_losses(node_instance, implementation);
                    self.write_nodes(implementation, entries)?;
                }
                None => entries.push((
                    Value::text(tree.flat_node_name(node_instance)),
                    self.write_node(node_instance)?,
                )),
            }
        }
        Ok(())
    }

    /// Writes the body of a node template that is not abstract.
    fn write_node(&mut self, node_instance: NodeInstance) -> FlattenResult<Value> {
        let NodeInstance { instance, node } = node_instance;
        let topology = self.tree.model(instance).topology;
        let template = &topology[node].template;

        let mut body = Value::map([]);
        let expanded_original = self.original_to_expand(node_instance);
        let entries_of_original =
            expanded_original.map_or(&[][..], |original| topology[original].template.body.entries());
        for entry in entries_of_original.iter().chain(template.body.entries()) {
            let is_expanded_copy = expanded_original.is_some() && entry.key.text() == Some("copy");
            if !is_expanded_copy {
                self.add_node_entry(node_instance, entry, &mut body)?;
            }
        }
        self.add_inherited_values(instance, Owner::Node(node), &mut body)?;
        self.add_mapped_properties(node_instance, &mut body)?;

        let relationships = self.relationships_that_fit(node_instance);
        let assignments = self.write_requirements(node_instance, &relationships)?;
        let gets_all_through_copy = template.copy.is_some()
            && expanded_original.is_none()
            && body.get("requirements").is_none()
            && relationships.iter().all(|relationship| relationship.local.is_some());
        if !relationships.is_empty() && !gets_all_through_copy {
            body.set_at_keys(&["requirements"], assignments);
        }

        Ok(if instance == ROOT_INSTANCE {
            body
        } else {
            body.with_key_order(CUSTOMARY_ORDER)
        })
    }

    /// The template that a node names under `copy`, if the result has to write its entries out in the copy.
    ///
    /// `copy` can stay only in the outermost service, and only if the original is in the result. In an implementation,
    /// the copy would also get the requirements that are mapped onto its original.
    fn original_to_expand(&self, copy: NodeInstance) -> Option<NodeId> {
        let tree = self.tree;
        let topology = tree.model(copy.instance).topology;
        let node = topology.node_id(topology[copy.node].template.copy.as_ref()?)?;
        let original = NodeInstance { node, ..copy };
        let can_stay =
            copy.instance == ROOT_INSTANCE && tree.leaf_nodes(tree.resolve_selection(original)) == [original];
        (!can_stay).then_some(node)
    }

    /// Rewrites one entry of a node template, such as `properties`, and merges it into `body`.
    fn add_node_entry(&mut self, node_instance: NodeInstance, entry: &Entry, body: &mut Value) -> FlattenResult<()> {
        let written = Value::of(&entry.value);
        let rewritten = if entry.key.text() == Some("requirements") {
            // This only reserves the position of the entry. The requirements are rewritten last.
            Some(written.clone())
        } else {
            self.rewrite(node_instance.instance, &entry.value, Owner::Node(node_instance.node))?
        };
        let (Some(keyname), Some(rewritten)) = (entry.key.text(), rewritten) else {
            return Ok(());
        };

        // How many levels of maps lie above the values, as in `capabilities: { host: { properties: { .. } } }`.
        let depth = match keyname {
            "capabilities" => 3,
            "properties" | "attributes" | "interfaces" | "artifacts" => 1,
            _ => 0,
        };
        let value = if written == rewritten {
            Some(rewritten)
        } else {
            without_empty_maps(rewritten, depth)
        };
        if let Some(value) = value {
            overlay(body, Path::of(&[keyname]), &value, depth);
        }
        Ok(())
    }

    /// Sets the properties of a part that are mapped directly, as in `port: [store, port]`. This is allowed up to 1.2.
    fn add_mapped_properties(&mut self, part: NodeInstance, body: &mut Value) -> FlattenResult<()> {
        let tree = self.tree;
        let Some(abstract_node) = tree.parent(part.instance) else {
            return Ok(());
        };
        for mapping_entry in tree.model(part.instance).topology.mapping_entries() {
            if mapping_entry.feature == Feature::Property
                && let MappingDestination::Node(Some(node), path) = &mapping_entry.destination
                && *node == part.node
                && let Some(outer_property) = MemberPath::from_mapping_key(&mapping_entry.key)
                && let Some(inner_property) = MemberPath::from_mapping_destination(path)
                && let Some(value) = self.property_value(abstract_node, &outer_property)?
            {
                body.set_at_keys(&inner_property.assignment_keys(), value);
            }
        }
        Ok(())
    }
}

/// Removes the maps in the first `depth` levels that have no entries left. Returns `None` if nothing remains.
fn without_empty_maps(value: Value, depth: usize) -> Option<Value> {
    match value {
        Value::Map { entries, flow } if depth > 0 => {
            let entries: Vec<(Value, Value)> = entries
                .into_iter()
                .filter_map(|(key, inner)| Some((key, without_empty_maps(inner, depth - 1)?)))
                .collect();
            (!entries.is_empty()).then_some(Value::Map { entries, flow })
        }
        value => Some(value),
    }
}
