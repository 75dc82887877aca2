//! Writes the sections of the new file around its nodes.

use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT};
use tela_tosca::topology::{Feature, Inside, Owner};
use tela_yaml::{Entry, Name, Node, Path, Step, Value};

use super::{Flat, Flattener};

/// The type of a group that stands for an abstract node in a 2.0 workflow. TOSCA 2.0 has none of its own.
const GROUP_TYPE: &str = "SubstitutedNode";

impl<'t> Flattener<'t> {
    pub fn file(&mut self) -> Flat<Value> {
        let (tree, root) = (self.tree, self.tree.model(ROOT));
        let mut file = self.vocabulary.file(root);
        let mut service = Value::map([]);
        for Entry { key, value } in root.entry().document().service_node().map_or(&[][..], Node::entries) {
            let value = match key.text() {
                Some("outputs") => self.rewrite(ROOT, value, Owner::Service)?.unwrap_or(Value::map([])),
                Some("substitution_mappings") => self.mappings(value),
                _ => self.vocabulary.respelt(value),
            };
            service.add(&[], Value::of(key), value);
        }
        let mut entries = Vec::new();
        self.nodes(ROOT, &mut entries)?;
        service.put(&["node_templates"], Value::Map { entries, flow: false });
        for instance in tree.instances() {
            self.named_sections(instance, &mut service)?;
            self.note_remains(instance);
        }
        for &node_instance in &self.grouped {
            self.group_of_parts(node_instance, &mut service, &mut file);
        }
        for (name, definition) in std::mem::take(&mut self.inputs) {
            service.put(&["inputs", &name], definition);
        }
        file.put(&[root.entry_version().service_keyname()], service);
        Ok(file.ordered(CUSTOMARY_ORDER))
    }

    /// Adds the relationship templates, groups, policies and workflows of an instance.
    fn named_sections(&mut self, instance: InstanceId, service: &mut Value) -> Flat<()> {
        let (tree, model) = (self.tree, self.tree.model(instance));
        let (declared, written) = (&model.topology.service, model.entry().document().service_node());
        let body = |section: &str, name: &Name| written?.get(section)?.get(name);
        for (position, name) in model.topology.relationship_templates.keys().enumerate() {
            if let Some(body) = body("relationship_templates", name) {
                let template = self.rewrite(instance, body, Owner::RelationshipTemplate(position))?;
                service.put(
                    &["relationship_templates", tree.renamed(instance, name)],
                    template.unwrap_or(Value::Null),
                );
            }
        }
        for group in &declared.groups {
            service.put(
                &["groups", tree.renamed(instance, &group.name)],
                self.group(instance, group)?,
            );
        }
        if instance == ROOT
            && !declared.policies.is_empty()
            && service.get("policies").is_some_and(|all| all.entries().is_empty())
        {
            service.put(&["policies"], Value::list([]));
        }
        for policy in &declared.policies {
            for (name, value) in self.policies(instance, policy)? {
                // 1.x tools accept policies as a map.
                match service.get("policies").is_some_and(|all| !all.entries().is_empty()) {
                    true => service.put(&["policies", &name], value),
                    false => service.push(&["policies"], Value::map([(name.as_str(), value)])),
                }
            }
        }
        for (name, is_removal) in tree.lifecycle_names() {
            if tree.workflow_named(instance, &name).is_none() && tree.defines_below(instance, &name) {
                let workflow = self.lifecycle_workflow(instance, &name, is_removal);
                service.put(&["workflows", &tree.workflow_name(instance, &name)], workflow);
            }
        }
        for (position, workflow) in declared.workflows.iter().enumerate() {
            if let Some(body) = body("workflows", &workflow.name) {
                let value = self.workflow(instance, position, body)?;
                service.put(&["workflows", tree.renamed(instance, &workflow.name)], value);
            }
        }
        Ok(())
    }

    /// The parts of an abstract node make a group of its name, which a step can have as its target.
    fn group_of_parts(&self, node_instance: NodeInstance, service: &mut Value, file: &mut Value) {
        let tree = self.tree;
        let language = tree.model(ROOT).language();
        if !language.has_normative_types && file.at_mut(&Path::of(&["group_types", GROUP_TYPE])).is_none() {
            file.put(
                &["group_types", GROUP_TYPE],
                Value::map([("description", Value::text("The parts of a node that was substituted."))]),
            );
        }
        let members = Value::names(tree.parts(node_instance).into_iter().map(|part| tree.name(part)));
        let group = Value::map([
            (
                "type",
                Value::text(if !language.has_normative_types {
                    GROUP_TYPE
                } else {
                    "tosca.groups.Root"
                }),
            ),
            ("members", members),
        ]);
        service.put(&["groups", tree.name(node_instance)], group);
    }

    /// The service's own mappings, which now lead to the parts of the abstract nodes that they led to.
    fn mappings(&mut self, section: &Node) -> Value {
        let tree = self.tree;
        let port = |node_instance: NodeInstance, name: Option<&Name>| match name {
            Some(name) => Value::names([tree.name(node_instance), name]),
            None => Value::text(tree.name(node_instance)),
        };
        let mut value = self.vocabulary.respelt(section);
        // Going backwards keeps the places of the earlier targets in a list.
        for route in tree.model(ROOT).topology.routes().iter().rev() {
            let Inside::Node(Some(node), path) = &route.inside else {
                continue;
            };
            let node_instance = NodeInstance {
                instance: ROOT,
                node: *node,
            };
            let Some(place) = section
                .path_to(route.target.span())
                .filter(|_| tree.child(node_instance).is_some())
            else {
                continue;
            };
            let mut targets: Vec<Value> = match route.feature {
                Feature::Capability => {
                    let destinations = tree.relationship_targets(node_instance, path.first().as_slice());
                    destinations
                        .first()
                        .map(|destination| port(destination.node_instance, destination.capability))
                        .into_iter()
                        .collect()
                }
                _ => tree
                    .outlets(node_instance, path.first())
                    .into_iter()
                    .map(|(part, name)| port(part, name))
                    .collect(),
            };
            if targets.is_empty() {
                let (outer, name) = (route.outer.first().map_or("", Name::as_str), tree.name(node_instance));
                self.notes.insert(format!("the mapping of `{outer}` is left out, since the implementation of `{name}` does not take it further"));
            }
            match (
                place.0.last(),
                value.at_mut(&place.prefix(place.len() - 1)),
                targets.len(),
            ) {
                (Some(&Step::Index(at)), Some(Value::List { items, .. }), _) => _ = items.splice(at..=at, targets),
                (.., 0) => _ = section.path_to(route.holder).and_then(|holder| value.take(&holder)),
                (.., 1) => value.set(&place.0, targets.remove(0)),
                _ => value.set(&place.0, Value::list(targets)),
            }
        }
        value
    }
}
