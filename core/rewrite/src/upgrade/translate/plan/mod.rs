//! The first pass of the translation, which decides everything that needs the semantic model and not just the grammar.
//!
//! It writes no data. It records an action for an entry, or a value to add to an entity, and the walk over the YAML
//! carries these out when it gets there.
//!
//! - [`counts`] replaces `occurrences`.
//! - [`triggers`] and [`workflows`] say which nodes their [`conditions`] test.
//! - [`host_paths`] gives a node its own copy of an inherited value that reads `HOST`.

mod conditions;
mod counts;
mod host_paths;
mod triggers;
mod workflows;

use tela_text::path;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::substitution::is_abstract;
use tela_tosca::topology::{NodeId, Owner};
use tela_tosca::types::Property;
use tela_yaml::Value;

use super::filters::FilterContext;
use super::{EntryAction, Translator};

impl Translator<'_> {
    /// Plans the translation of the file's types, and of all definitions that have constraints or a default.
    pub(super) fn plan_types(&mut self) {
        let model = self.model;
        for id in model.types.scope.type_ids() {
            if model.types.name(id).span().file == self.file.id {
                self.plan_type(id);
            }
        }
        for (definition, schema) in &model.index.schemas {
            self.plan_constraints(&definition.clauses, schema);
        }
        for property in &model.index.properties {
            self.plan_default(property);
        }
    }

    fn plan_type(&mut self, id: TypeId) {
        let types = self.model.types;
        let definition = types.scope.definition(id);
        self.plan_counts_of_type(id);

        for written in &definition.requirements {
            if let Some(filter) = &written.dialect_filter
                && let Some(requirement) = types[id].requirements.get(&written.name)
            {
                let context =
                    FilterContext::of_requirement(requirement.node, requirement.capability.type_id(), Owner::Type);
                self.plan_filter(filter, context);
            }
        }
        // A 2.0 condition names the nodes that it tests, and a policy type knows of no nodes.
        for condition in definition.triggers.iter().flat_map(|trigger| &trigger.condition) {
            self.plan_action(condition, EntryAction::LoseEffect);
        }
    }

    /// Makes an optional property with a default required, since in 2.0 only a required one takes its default (sections
    /// 9.3, 9.4 and 9.7). Because of the default, a template still need not give a value.
    fn plan_default(&mut self, property: &Property) {
        let definition = &property.definition;
        let is_bare_default = definition.is_short && self.has_bare_defaults();
        let has_default = is_bare_default || property.default.as_ref().is_some_and(|default| !default.is_null());
        let is_stated_here = is_bare_default || definition.default.is_some() || definition.required.is_some();
        if has_default && is_stated_here && !property.is_required {
            self.needs_required_for_default.insert(definition.name.span());
        }
    }

    /// Plans the translation of the node templates, the policies and the workflows.
    pub(super) fn plan_service(&mut self) {
        let topology = self.model.topology;
        for id in topology.node_ids() {
            self.in_template(topology.name(id).span(), |translator| translator.plan_node(id));
        }
        for policy in &topology.service.policies {
            self.in_template(policy.name.span(), |translator| translator.plan_triggers(policy));
        }
        for workflow in &topology.service.workflows {
            self.in_template(workflow.name.span(), |translator| translator.plan_workflow(workflow));
        }
    }

    fn plan_node(&mut self, id: NodeId) {
        let node = &self.model.topology[id];
        if let Some(filter) = &node.template.node_filter {
            self.plan_filter(filter, FilterContext::of_node(node.type_id, Owner::Node(id)));
        }
        self.plan_implied_directive(id);
        self.plan_requirement_filters(id);
        self.plan_refined_artifacts(id);
        self.plan_counts_of_node(id);
        self.plan_inherited_host_paths(id);
    }

    /// Adds the directive that 1.x implies: `select` for a node with a filter, and `substitute` for a node whose
    /// implementation is imported.
    fn plan_implied_directive(&mut self, id: NodeId) {
        let template = &self.model.topology[id].template;
        if template.has_directive(&["select", "selectable", "substitute", "substitutable"]) {
            return;
        }
        let implied = if template.node_filter.is_some() {
            "select"
        } else if is_abstract(self.model, id) {
            "substitute"
        } else {
            return;
        };
        let stated = template.directives.iter().map(|directive| directive.as_str());
        self.plan_addition(
            &template.name,
            &["directives"],
            Value::list_of_names(stated.chain([implied])),
        );
    }

    fn plan_requirement_filters(&mut self, id: NodeId) {
        let topology = self.model.topology;
        for relationship in topology.relationships_of(id) {
            let Some(filter) = &relationship.assignment.node_filter else {
                continue;
            };
            let requirement = relationship.requirement.as_ref();
            let node_type = topology.target_type(relationship.target).or_else(|| requirement?.node);
            let capability_type = relationship
                .capability
                .type_id()
                .or_else(|| requirement?.capability.type_id());
            let owner = Owner::Relationship(relationship.id);
            self.plan_filter(filter, FilterContext::of_requirement(node_type, capability_type, owner));
        }
    }

    /// Adds `type` and `file` to each artifact of a node that leaves them to the artifact of its type, as 1.x allows.
    fn plan_refined_artifacts(&mut self, id: NodeId) {
        let model = self.model;
        let types = model.types;
        let node = &model.topology[id];
        for artifact in &node.template.artifacts {
            let ancestors = node.type_id.into_iter().flat_map(|node_type| types.ancestry(node_type));
            let mut inherited = ancestors.flat_map(|ancestor| &types.scope.definition(ancestor).artifacts);
            let Some(refined) = inherited.find(|candidate| candidate.name == artifact.name) else {
                continue;
            };

            if artifact.omitted_keynames.contains(&"type")
                && let Some(type_name) = &refined.type_name
                && let Some(artifact_type) = types.lookup(type_name, TypeKind::Artifact).found()
            {
                let new_name = self.translate_type_name(type_name.node(), artifact_type);
                self.plan_addition(&artifact.name, &["type"], new_name);
            }
            if artifact.omitted_keynames.contains(&"file")
                && let Some(file) = &refined.file
            {
                // The type may be in another folder than the template.
                let is_relative_path = path::looks_like_file(file) && !file.starts_with('/');
                let new_file = match model.locate_artifact_file(file.node()) {
                    Some((script_path, _)) if is_relative_path => path::relative(&self.file.path, &script_path),
                    _ => file.to_string(),
                };
                self.plan_addition(&artifact.name, &["file"], Value::Text(new_file));
            }
        }
    }
}
