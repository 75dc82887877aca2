//! Compares the new service with what the old one means once its abstract nodes are substituted.

use tela_tosca::resolved::{Decomposition, Intent, MeaningChange, Options, Role};
use tela_tosca::substitution::{InstanceId, ROOT};
use tela_tosca::topology::SemanticModel;

use super::Flattener;

impl<'t> Flattener<'t> {
    pub fn changes_in(&self, result: SemanticModel) -> Vec<MeaningChange> {
        let before = self.decomposition(ROOT, result).substitute(&self.intent());
        let after = Decomposition::new(
            result,
            &Options {
                role: Role::Outer,
                ..Options::default()
            },
        );
        before.changes_in_flattened(after.substitute(&Intent::default()))
    }

    /// An instance and those below it, resolved under the names that they are meant to have in the result.
    fn decomposition(&self, instance: InstanceId, result: SemanticModel) -> Decomposition<'t> {
        let (tree, model) = (self.tree, self.tree.model(instance));
        let (topology, service) = (model.topology, &model.topology.service);
        let mut options = Options {
            role: if instance == ROOT { Role::Outer } else { Role::Inner },
            base: Some(tree.model(ROOT).entry().path.clone()),
            ..Options::default()
        };
        options.renaming.rename_types(model.types, result.types, |definition| {
            self.vocabulary.new_name(definition)
        });
        let templates = topology.nodes.keys().chain(topology.relationship_templates.keys());
        let groupings = service
            .groups
            .iter()
            .chain(&service.policies)
            .map(|grouping| &grouping.name);
        for name in templates.chain(groupings).chain(topology.inputs.keys()) {
            options.renaming.rename(name, tree.renamed(instance, name));
        }
        for workflow in &service.workflows {
            options
                .renaming
                .rename(&workflow.name, tree.renamed(instance, &workflow.name));
            for input in &workflow.inputs {
                options
                    .renaming
                    .rename(&input.name, self.workflow_input_name(instance, &input.name));
            }
        }
        let mut decomposition = Decomposition::new(model, &options);
        let defined = service.workflows.iter().map(|workflow| workflow.name.to_string());
        for name in defined.chain(tree.lifecycle_names().map(|(name, _)| name)) {
            decomposition
                .workflow_names
                .insert(name.clone(), tree.workflow_name(instance, &name));
        }
        for node_instance in tree.node_instances(instance) {
            if let Some(child) = tree.child(node_instance) {
                decomposition
                    .implementations
                    .insert(tree.name(node_instance).to_owned(), self.decomposition(child, result));
            }
        }
        decomposition
    }

    fn intent(&self) -> Intent {
        let tree = self.tree;
        let mut intent = Intent {
            split_policies: self.split_policies.clone(),
            lifecycle: Some(tree.lifecycle_names().map(|(name, _)| name)),
            ..Intent::default()
        };
        // A service with no abstract node stays as it is, whatever was chosen.
        for instance in tree.instances().filter(|_| tree.inner().next().is_some()) {
            for node_instance in tree.node_instances(instance) {
                let name = tree.name(node_instance).to_owned();
                if tree.resolve(node_instance) != node_instance && tree.link_onto(node_instance).is_none() {
                    intent
                        .selections
                        .insert(name.clone(), tree.name(tree.resolve(node_instance)).to_owned());
                }
                for link in tree
                    .links(node_instance)
                    .0
                    .into_iter()
                    .filter(|link| link.outer.is_empty())
                {
                    if let Some((target, _)) = link
                        .target
                        .filter(|_| link.own.is_none_or(|relationship| relationship.target.node().is_none()))
                    {
                        intent.targets.insert(
                            (name.clone(), link.requirement.to_string()),
                            tree.name(target).to_owned(),
                        );
                    }
                }
            }
            for workflow in &tree.model(instance).topology.service.workflows {
                for input in &workflow.inputs {
                    let key = (
                        tree.renamed(instance, &workflow.name).to_owned(),
                        input.name.to_string(),
                    );
                    intent
                        .workflow_inputs
                        .insert(key, self.workflow_input_name(instance, &input.name).to_owned());
                }
            }
        }
        intent
    }
}
