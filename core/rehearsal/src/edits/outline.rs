//! The nodes and relationships of a service and of its implementations, each with its facets.

use tela_text::collections::{IndexMap, IndexSet};
use tela_text::{Fingerprint, path};
use tela_tosca::ast::{PropertyDefinition, implementation_parts};
use tela_tosca::project::TypeId;
use tela_tosca::substitution::{NodeInstance, Tree};
use tela_tosca::topology::{Binding, NodeId, Owner, Relationship, SemanticModel, Target};
use tela_tosca::types::{Properties, Schema};
use tela_yaml::{Name, Node, Value};

use super::facets::{FacetCollector, Facets, joined};

#[derive(Debug)]
pub(super) struct Item {
    pub name: String,
    /// The node that it is or belongs to.
    pub node: String,
    pub facets: Facets,
}

/// By name, and by place among those of that name.
type Outline = IndexMap<(String, usize), Item>;

pub(super) fn outline(model: SemanticModel) -> Outline {
    let (tree, mut outline) = (Tree::grow(model), Outline::default());
    for instance in tree.instances() {
        let collector = &mut FacetCollector::new(tree.model(instance));
        for node_instance in tree.node_instances(instance) {
            let node = tree.name(node_instance);
            collector.node(node_instance.node, tree.child(node_instance).is_some());
            collector.finish(node.to_owned(), node, &mut outline);
            for relationship in collector.model.topology.relationships_of(node_instance.node) {
                let target = match relationship.target {
                    Target::Node(node) => tree.name(NodeInstance { instance, node }),
                    _ => relationship.assignment.node.as_deref().unwrap_or("any node"),
                };
                collector.relationship(relationship);
                collector.finish(
                    format!("{node} › {} → {target}", relationship.assignment.name),
                    node,
                    &mut outline,
                );
            }
        }
    }
    outline
}

impl FacetCollector<'_> {
    /// Puts the facets that were collected into the outline.
    fn finish(&mut self, name: String, node: &str, outline: &mut Outline) {
        let mut key = (name.clone(), 0);
        while outline.contains_key(&key) {
            key.1 += 1;
        }
        outline.insert(
            key,
            Item {
                name,
                node: node.to_owned(),
                facets: std::mem::take(&mut self.facets),
            },
        );
    }

    /// What a node that `has_parts` passes in shows in those, as far as it is known.
    fn node(&mut self, id: NodeId, has_parts: bool) {
        let (model, owner) = (self.model, Owner::Node(id));
        let (template, of) = (&model.topology[id].template, model.type_of(id));
        self.type_name(model.topology[id].type_id, template.type_name.as_ref());
        self.assigned(
            "",
            of.map(|of| &of.members.properties),
            &template.assignments.properties,
            owner,
            has_parts,
        );
        let capabilities: IndexSet<&Name> = of
            .iter()
            .flat_map(|of| of.capabilities.keys())
            .chain(template.capabilities.iter().map(|(name, _)| name))
            .collect();
        for name in capabilities {
            let defined = of
                .and_then(|of| of.capabilities.get(name))
                .map(|capability| &capability.members.properties);
            let given = template
                .capability(name)
                .map_or(&[][..], |capability| &capability.properties);
            self.assigned(name, defined, given, owner, has_parts);
        }
        self.assigned("attributes", None, &template.assignments.attributes, owner, false);
        self.operations(owner);
        for artifact in model.artifact_names(id).filter_map(|name| model.artifact(id, name)) {
            self.artifact(&joined("artifacts", &artifact.name), &artifact.body, owner);
        }
        self.optional(
            [
                ("count", template.count.as_ref()),
                ("node_filter", template.node_filter.as_ref().map(|filter| &filter.node)),
            ],
            owner,
        );
        if !template.directives.is_empty() {
            self.plain("directives", Value::names(template.directives.iter().map(Name::as_str)));
        }
    }

    fn relationship(&mut self, relationship: &Relationship) {
        let (owner, assignment) = (Owner::Relationship(relationship.id), &relationship.assignment);
        self.type_name(relationship.members.of, assignment.relationship.as_ref());
        if let Some(name) = self
            .model
            .capabilities_for(relationship)
            .first()
            .copied()
            .or(assignment.capability.as_ref())
        {
            self.plain("capability", Value::text(name));
        }
        self.assigned(
            "",
            Some(&relationship.members.properties),
            &relationship.assignments.properties,
            owner,
            false,
        );
        self.assigned("allocation", None, &assignment.allocation, owner, false);
        self.operations(owner);
        let filter = assignment.node_filter.as_ref().map(|filter| &filter.node);
        self.optional(
            [
                ("count", assignment.count.as_ref()),
                ("index", assignment.index.as_ref()),
                ("node_filter", filter),
            ],
            owner,
        );
    }

    /// A type goes by the name of its definition, however it is spelt.
    fn type_name(&mut self, id: Option<TypeId>, written: Option<&Name>) {
        if let Some(name) = id.map(|id| self.model.types.name(id)).or(written) {
            self.plain("type", Value::text(name));
        }
    }

    fn optional<const N: usize>(&mut self, values: [(&str, Option<&Node>); N], owner: Owner) {
        for (label, value) in values {
            value
                .into_iter()
                .for_each(|value| _ = self.value(label, value, Schema::unknown(), owner));
        }
    }

    /// Each property with the value that it gets, from the template or from its definition.
    fn assigned(
        &mut self,
        label: &str,
        defined: Option<&Properties>,
        given: &[(Name, Node)],
        owner: Owner,
        is_passed_on: bool,
    ) {
        let names: IndexSet<&Name> = defined
            .into_iter()
            .flat_map(Properties::keys)
            .chain(given.iter().map(|(name, _)| name))
            .collect();
        for name in names {
            let property = defined.and_then(|all| all.get(name));
            let own = given
                .iter()
                .find(|(given_name, _)| given_name == name)
                .map(|(_, value)| value);
            let Some(value) = own.or_else(|| property?.given()) else {
                continue;
            };
            let schema = property.map_or(Schema::unknown(), |property| &property.schema);
            self.without_effect(|collector| {
                collector.value(&joined(label, name), value, schema, owner) && is_passed_on
            });
        }
    }

    fn operations(&mut self, owner: Owner) {
        let values = |parameters: &[PropertyDefinition]| -> Vec<(Name, Node)> {
            parameters
                .iter()
                .filter_map(|parameter| {
                    Some((
                        parameter.name.clone(),
                        parameter.value.clone().or(parameter.mapping.clone())?,
                    ))
                })
                .collect()
        };
        let bindings = self.model.bindings(owner);
        for &binding @ Binding { defined, assigned, .. } in &bindings {
            let label = binding.full_name();
            for (position, part) in binding
                .implementation()
                .into_iter()
                .flat_map(implementation_parts)
                .enumerate()
            {
                let part_label = if position == 0 {
                    label.clone()
                } else {
                    joined(&label, &format!("dependency {position}"))
                };
                self.artifact(&part_label, part, owner);
            }
            for keyname in ["timeout", "operation_host"] {
                if let Some(value) = binding
                    .implementation()
                    .and_then(|implementation| implementation.get(keyname))
                {
                    self.value(&joined(&label, keyname), value, Schema::unknown(), owner);
                }
            }
            let inputs = assigned.map(|operation| values(&operation.inputs)).unwrap_or_default();
            self.assigned(
                &joined(&label, "inputs"),
                defined.map(|handler| &handler.inputs),
                &inputs,
                owner,
                false,
            );
            let outputs = assigned.map(|operation| values(&operation.outputs)).unwrap_or_default();
            self.assigned(&joined(&label, "outputs"), None, &outputs, owner, false);
        }
        let Some((members, assignments)) = self.model.halves(owner) else {
            return;
        };
        let inherited = members.into_iter().flat_map(|members| members.interfaces.keys());
        for name in inherited
            .chain(assignments.interfaces.iter().map(|interface| &interface.name))
            .collect::<IndexSet<&Name>>()
        {
            let defined = members
                .and_then(|members| members.interfaces.get(name))
                .map(|interface| &interface.properties);
            let inputs = assignments
                .interface(name)
                .map(|interface| values(&interface.inputs))
                .unwrap_or_default();
            self.assigned(&joined(name, "inputs"), defined, &inputs, owner, false);
        }
    }

    /// An artifact, and the content of its file if the project has that.
    fn artifact(&mut self, label: &str, written: &Node, owner: Owner) {
        self.value(label, written, Schema::unknown(), owner);
        let Some((place, file)) = self.model.script(written.get("file").unwrap_or(written)) else {
            return;
        };
        // A script means the same with other line breaks.
        let text = file.map(|file| Fingerprint::of(Vec::from_iter(file.source.text().lines()).join("\n").as_bytes()));
        if let Some(content) = text.or_else(|| self.model.types.scope.project.binaries.as_ref()?.get(&place)?.clone()) {
            self.plain(
                &joined(label, path::file_name(&place)),
                Value::Text(format!("checksum {:.8}", content.as_str())),
            );
        }
    }
}
