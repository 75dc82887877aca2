//! What takes the model, and not the grammar alone, to upgrade. It is worked out ahead of the walk.

use tela_text::path;
use tela_tosca::ast::TypeKind;
use tela_tosca::substitution::is_abstract;
use tela_tosca::topology::{NodeId, Owner};
use tela_tosca::types::Property;
use tela_yaml::Value;

use super::filters::Candidates;
use super::upgrader::{EntryAction, Upgrader};

impl Upgrader<'_> {
    pub(super) fn settle_types(&mut self) {
        let (types, index, file) = (self.model.types, self.model.index, self.file.id);
        for id in types.scope.type_ids().filter(|&id| types.name(id).span().file == file) {
            self.settle_ranges_of_type(id);
            for definition in &types.scope.definition(id).requirements {
                let Some((filter, requirement)) = definition
                    .dialect_filter
                    .as_ref()
                    .zip(types[id].requirements.get(&definition.name))
                else {
                    continue;
                };
                let end = requirement.capability.type_id();
                self.settle_filter(
                    filter,
                    Candidates {
                        node_type: requirement.node,
                        is_target: true,
                        end,
                        owner: Owner::Type,
                    },
                );
            }
            // A condition in a policy type is about nodes that only a policy can name.
            for condition in types
                .scope
                .definition(id)
                .triggers
                .iter()
                .flat_map(|trigger| &trigger.condition)
            {
                self.settle(condition, EntryAction::Lost);
            }
        }
        for (definition, schema) in &index.schemas {
            self.settle_constraints(&definition.clauses, schema);
        }
        for property in &index.properties {
            self.settle_default(property);
        }
    }

    /// In 2.0 only a required value takes its default (sections 9.3, 9.4 and 9.7). With a default it is still no
    /// template's duty to give one.
    fn settle_default(&mut self, property: &Property) {
        let definition = &property.definition;
        let is_bare_default = definition.is_short && self.has_bare_defaults();
        let has_default = is_bare_default || property.default.as_ref().is_some_and(|default| !default.is_null());
        let is_stated = is_bare_default || definition.default.is_some() || definition.required.is_some();
        if has_default && is_stated && !property.is_required {
            self.required_by_default.insert(definition.name.span());
        }
    }

    pub(super) fn settle_service(&mut self) {
        let topology = self.model.topology;
        for id in topology.node_ids() {
            self.within(topology.name(id).span(), |this| this.settle_node(id));
        }
        for policy in &topology.service.policies {
            self.within(policy.name.span(), |this| this.settle_triggers(policy));
        }
        for workflow in &topology.service.workflows {
            self.within(workflow.name.span(), |this| this.settle_workflow(workflow));
        }
    }

    fn settle_node(&mut self, id: NodeId) {
        let (model, topology) = (self.model, self.model.topology);
        let template = &topology[id].template;
        if let Some(filter) = &template.node_filter {
            self.settle_filter(filter, Candidates::nodes(topology[id].type_id, Owner::Node(id)));
        }
        // In 1.x a filter, or an imported implementation, says as much as a directive.
        let is_directed = template.has_directive(&["select", "selectable", "substitute", "substitutable"]);
        let implied = template
            .node_filter
            .as_ref()
            .map(|_| "select")
            .or(is_abstract(model, id).then_some("substitute"));
        if let Some(implied) = implied.filter(|_| !is_directed) {
            let stated = template.directives.iter().map(|directive| directive.as_str());
            self.gain(&template.name, &["directives"], Value::names(stated.chain([implied])));
        }
        for relationship in topology.relationships_of(id) {
            let Some(filter) = &relationship.assignment.node_filter else {
                continue;
            };
            let requirement = relationship.requirement.as_ref();
            let candidates = Candidates {
                node_type: topology.target_type(relationship.target).or_else(|| requirement?.node),
                is_target: true,
                end: relationship
                    .capability
                    .type_id()
                    .or_else(|| requirement?.capability.type_id()),
                owner: Owner::Relationship(relationship.id),
            };
            self.settle_filter(filter, candidates);
        }
        self.settle_artifacts(id);
        self.settle_counts_of_node(id);
        self.settle_inherited_reads(id);
    }

    /// In 1.x, an artifact of a template may leave its type and its file to the one that it refines.
    fn settle_artifacts(&mut self, id: NodeId) {
        let (model, types) = (self.model, self.model.types);
        for artifact in &model.topology[id].template.artifacts {
            let ancestors = model.topology[id].type_id.into_iter().flat_map(|of| types.ancestry(of));
            let mut inherited = ancestors.flat_map(|of| &types.scope.definition(of).artifacts);
            let Some(refined) = inherited.find(|other| other.name == artifact.name) else {
                continue;
            };
            if let Some(name) = refined
                .type_name
                .as_ref()
                .filter(|_| artifact.omitted.contains(&"type"))
                && let Some(of) = types.lookup(name, TypeKind::Artifact).found()
            {
                let name = self.type_name(name.node(), of);
                self.gain(&artifact.name, &["type"], name);
            }
            if let Some(file) = refined.file.as_ref().filter(|_| artifact.omitted.contains(&"file")) {
                let place = model
                    .script(file.node())
                    .filter(|_| path::names_a_file(file) && !file.starts_with('/'));
                let file = place.map_or(file.to_string(), |(place, _)| path::relative(&self.file.path, &place));
                self.gain(&artifact.name, &["file"], Value::Text(file));
            }
        }
    }

    /// Before 1.3, a bare value in place of a property's definition was a default, and not fixed.
    pub(super) fn has_bare_defaults(&self) -> bool {
        !self.file.document().version.language().has_fixed_values
    }
}
