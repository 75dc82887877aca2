//! The equivalence check: compares the result with what the original means once its abstract nodes are substituted.
//!
//! `tela_tosca::resolved` does the substitution a second time, and shares no code with the flattener. This module tells
//! it only which names and choices the flattener meant to use.

use tela_tosca::resolved::{MeaningChange, ResolveOptions, ResolvedTree, RewriteDecisions, SubstitutionRole};
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE};
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::Types;

use super::Flattener;

/// The types of the instance that was resolved last. Implementations usually share theirs, which are then resolved only once.
struct ResolvedTypes<'t> {
    types: &'t Types,
    options_for_sharers: ResolveOptions,
}

impl<'t> Flattener<'t> {
    /// The places where the result means something other than the original.
    pub(super) fn meaning_changes(&self, result: SemanticModel) -> Vec<MeaningChange> {
        let before = self
            .resolve_instance(ROOT_INSTANCE, result, &mut None)
            .substitute(&self.decisions());
        let options = ResolveOptions {
            role: SubstitutionRole::Outer,
            ..ResolveOptions::default()
        };
        let after = ResolvedTree::new(result, &options).substitute(&RewriteDecisions::default());
        before.changes_in_flattened(after)
    }

    /// Resolves an instance and all instances below it, under the names that they are meant to have in the result.
    fn resolve_instance(
        &self,
        instance: InstanceId,
        result: SemanticModel,
        last_types: &mut Option<ResolvedTypes<'t>>,
    ) -> ResolvedTree<'t> {
        let tree = self.tree;
        let model = tree.model(instance);
        let mut options = self.options_with_new_type_names(model.types, result, last_types);
        self.add_new_names(instance, &mut options);
        let mut resolved_tree = ResolvedTree::new(model, &options);

        let workflows = &model.topology.service.workflows;
        let defined_names = workflows.iter().map(|workflow| workflow.name.to_string());
        for name in defined_names.chain(tree.lifecycle_workflow_names().map(|(name, _)| name)) {
            let new_name = tree.flat_workflow_name(instance, &name);
            resolved_tree.workflow_names.insert(name, new_name);
        }

        for node_instance in tree.node_instances(instance) {
            if let Some(child) = tree.child(node_instance) {
                let name = tree.flat_node_name(node_instance).to_owned();
                resolved_tree
                    .implementations
                    .insert(name, self.resolve_instance(child, result, last_types));
            }
        }
        resolved_tree
    }

    /// The options that make the resolver use the result's name for each of some types.
    fn options_with_new_type_names(
        &self,
        types: &'t Types,
        result: SemanticModel,
        last_types: &mut Option<ResolvedTypes<'t>>,
    ) -> ResolveOptions {
        if let Some(last) = last_types.as_ref().filter(|last| last.types.are_shared_with(types)) {
            return last.options_for_sharers.clone();
        }
        let mut options = ResolveOptions::default();
        options
            .renaming
            .rename_types(types, result.types, |definition| self.definitions.new_name(definition));
        *last_types = Some(ResolvedTypes {
            types,
            options_for_sharers: options.for_shared_types(types),
        });
        options
    }

    /// Makes the resolver use the result's name for everything else that an instance defines.
    fn add_new_names(&self, instance: InstanceId, options: &mut ResolveOptions) {
        let tree = self.tree;
        let topology = tree.model(instance).topology;
        let service = &topology.service;
        options.role = if instance == ROOT_INSTANCE {
            SubstitutionRole::Outer
        } else {
            SubstitutionRole::Inner
        };
        options.base = Some(tree.model(ROOT_INSTANCE).entry().path.clone());

        let renaming = &mut options.renaming;
        let templates = topology.nodes.keys().chain(topology.relationship_templates.keys());
        let groupings = service
            .groups
            .iter()
            .chain(&service.policies)
            .map(|grouping| &grouping.name);
        for name in templates.chain(groupings).chain(topology.inputs.keys()) {
            renaming.rename(name, tree.flat_name(instance, name));
        }
        for workflow in &service.workflows {
            renaming.rename(&workflow.name, tree.flat_name(instance, &workflow.name));
            for input in &workflow.inputs {
                renaming.rename(&input.name, self.workflow_input_name(instance, &input.name));
            }
        }
    }

    /// The decisions that flattening has written into the result on purpose, which are no changes of meaning.
    fn decisions(&self) -> RewriteDecisions {
        let tree = self.tree;
        let mut decisions = RewriteDecisions {
            split_policies: self.split_policies.clone(),
            lifecycle_workflows: Some(tree.lifecycle_workflow_names().map(|(name, _)| name)),
            ..RewriteDecisions::default()
        };
        // A service with no abstract node stays as it is, whatever the user has chosen.
        if tree.inner_models().next().is_none() {
            return decisions;
        }

        for instance in tree.instances() {
            for node_instance in tree.node_instances(instance) {
                self.add_user_choices(node_instance, &mut decisions);
            }
            for workflow in &tree.model(instance).topology.service.workflows {
                let workflow_name = tree.flat_name(instance, &workflow.name);
                for input in &workflow.inputs {
                    let key = (workflow_name.to_owned(), input.name.to_string());
                    let new_name = self.workflow_input_name(instance, &input.name);
                    decisions.workflow_inputs.insert(key, new_name.to_owned());
                }
            }
        }
        decisions
    }

    /// Records the node that the user has chosen for a selectable node, and for each of its dangling requirements.
    fn add_user_choices(&self, node_instance: NodeInstance, decisions: &mut RewriteDecisions) {
        let tree = self.tree;
        let name = tree.flat_node_name(node_instance);

        let selected = tree.resolve_selection(node_instance);
        if selected != node_instance && tree.relationship_mapped_to_selectable(node_instance).is_none() {
            decisions
                .selections
                .insert(name.to_owned(), tree.flat_node_name(selected).to_owned());
        }

        let (relationships, _) = tree.flat_relationships(node_instance);
        for relationship in relationships {
            let is_mapped = !relationship.outer.is_empty();
            let is_dangling = relationship
                .local
                .is_none_or(|assigned| assigned.target.node().is_none());
            if !is_mapped
                && is_dangling
                && let Some((target, _)) = relationship.target
            {
                let key = (name.to_owned(), relationship.requirement.to_string());
                decisions.targets.insert(key, tree.flat_node_name(target).to_owned());
            }
        }
    }
}
