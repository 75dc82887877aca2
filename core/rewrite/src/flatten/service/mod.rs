//! Writes the result as data, one section of the service after the other.
//!
//! The sections of the outermost service are the starting point. Each instance then adds its entries under their new
//! names:
//!
//! - [`nodes`] writes the node templates, with the help of [`requirements`] and [`inherited_values`].
//! - [`groupings`] writes the groups and the policies.
//! - [`workflows`] writes the workflows, and [`lifecycle_workflows`] adds those that the result needs besides.
//! - [`substitution_mappings`] redirects the mappings of the outermost service to the parts.
//! - [`notes`] tells the user what is lost on the way.

mod groupings;
mod inherited_values;
mod lifecycle_workflows;
mod nodes;
mod notes;
mod requirements;
mod substitution_mappings;
mod workflows;

use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE};
use tela_tosca::topology::Owner;
use tela_yaml::{Entry, Node, Path, Value};

use super::{FlattenResult, Flattener};

/// The type of the group that replaces an abstract node in a 2.0 workflow. TOSCA 2.0 has no built-in group type.
const GROUP_TYPE: &str = "SubstitutedNode";

impl<'t> Flattener<'t> {
    /// Writes the whole result: the entry file, with its service flattened.
    pub(super) fn write_file(&mut self) -> FlattenResult<Value> {
        let tree = self.tree;
        let root = tree.model(ROOT_INSTANCE);
        let mut file = self.definitions.write_into_entry_file(root);
        let mut service = self.write_outermost_sections()?;

        let mut entries = Vec::new();
        self.write_nodes(ROOT_INSTANCE, &mut entries)?;
        service.set_at_keys(&["node_templates"], Value::Map { entries, flow: false });

        for instance in tree.instances() {
            self.add_relationship_templates(instance, &mut service)?;
            self.add_groups(instance, &mut service)?;
            self.add_policies(instance, &mut service)?;
            self.add_lifecycle_workflows(instance, &mut service);
            self.add_workflows(instance, &mut service)?;
            self.note_lookups_by_type(instance);
        }
        for &abstract_node in &self.nodes_needing_group {
            self.add_group_of_parts(abstract_node, &mut service, &mut file);
        }
        for (name, definition) in std::mem::take(&mut self.hoisted_inputs) {
            service.set_at_keys(&["inputs", &name], definition);
        }

        file.set_at_keys(&[root.entry_version().service_keyname()], service);
        Ok(file.with_key_order(CUSTOMARY_ORDER))
    }

    /// Copies the sections of the outermost service. Only its outputs and its mappings are final after this.
    fn write_outermost_sections(&mut self) -> FlattenResult<Value> {
        let written = self.tree.model(ROOT_INSTANCE).entry().document().service_node();
        let mut service = Value::map([]);
        for Entry { key, value } in written.map_or(&[][..], Node::entries) {
            let section = match key.text() {
                Some("outputs") => self
                    .rewrite(ROOT_INSTANCE, value, Owner::Service)?
                    .unwrap_or(Value::map([])),
                Some("substitution_mappings") => self.write_substitution_mappings(value),
                _ => self.definitions.with_new_spellings(value),
            };
            service.push_entry(&[], Value::of(key), section);
        }
        Ok(service)
    }

    /// The YAML of an entry in a section of an instance's service, such as the input `port` in `inputs`.
    pub(super) fn service_entry(&self, instance: InstanceId, section: &str, name: &str) -> Option<&'t Node> {
        let service = self.tree.model(instance).entry().document().service_node()?;
        service.get(section)?.get(name)
    }

    fn add_relationship_templates(&mut self, instance: InstanceId, service: &mut Value) -> FlattenResult<()> {
        let tree = self.tree;
        for (position, name) in tree.model(instance).topology.relationship_templates.keys().enumerate() {
            if let Some(body) = self.service_entry(instance, "relationship_templates", name) {
                let template = self.rewrite(instance, body, Owner::RelationshipTemplate(position))?;
                let keys = ["relationship_templates", tree.flat_name(instance, name)];
                service.set_at_keys(&keys, template.unwrap_or(Value::Null));
            }
        }
        Ok(())
    }

    /// Adds a group that has the name of an abstract node and its parts as members, so that a step can target them all.
    fn add_group_of_parts(&self, abstract_node: NodeInstance, service: &mut Value, file: &mut Value) {
        let tree = self.tree;
        let group_type = if tree.model(ROOT_INSTANCE).language().has_normative_types {
            "tosca.groups.Root"
        } else {
            let keys = ["group_types", GROUP_TYPE];
            if file.at_mut(&Path::of(&keys)).is_none() {
                let description = Value::text("The parts of a node that was substituted.");
                file.set_at_keys(&keys, Value::map([("description", description)]));
            }
            GROUP_TYPE
        };

        let members = Value::list_of_names(
            tree.leaf_nodes(abstract_node)
                .into_iter()
                .map(|part| tree.flat_node_name(part)),
        );
        let group = Value::map([("type", Value::text(group_type)), ("members", members)]);
        service.set_at_keys(&["groups", tree.flat_node_name(abstract_node)], group);
    }
}

/// Puts a value at a path. In the first `depth` levels, a map is merged into the existing map instead of replacing it.
fn overlay(base: &mut Value, path: Path, value: &Value, depth: usize) {
    if depth == 0 || !matches!(value, Value::Map { .. }) || base.at_mut(&path).is_none() {
        base.set(&path.0, value.clone());
        return;
    }
    for (key, inner) in value.entries() {
        overlay(base, path.join(key.as_text().unwrap_or_default()), inner, depth - 1);
    }
}
