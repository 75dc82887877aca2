//! The target passes the properties of a substituted node to the inputs of the same names, and the two do not pair up.

use tela_tosca::orchestrator::Limit;
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

use super::TargetChecker;

impl TargetChecker<'_> {
    /// Checks the service itself, and each one that it imports to implement one of its nodes.
    pub(super) fn check_inputs_of_implementations(&mut self) {
        if !self.target.has(Limit::InputsNamedAsProperties) {
            return;
        }
        let model = self.model;
        self.check_inputs_of(model);

        let scope = &model.types.scope;
        for file in scope.files().filter(|file| file.id != model.entry().id) {
            let type_name = substituted_type_name(file);
            let mut nodes = model.topology.nodes.values();
            if type_name.is_some_and(|name| nodes.any(|node| node.template.type_name.as_ref() == Some(name)))
                && let Some(implementation) = scope.project.load_service(&file.path)
            {
                self.check_inputs_of(implementation.model());
            }
        }
    }

    fn check_inputs_of(&mut self, model: SemanticModel) {
        let type_name = substituted_type_name(model.entry());
        let Some((type_name, substituted)) = type_name.zip(model.substituted_type()) else {
            return;
        };
        if !substituted.members.is_complete {
            return;
        }

        let (properties, inputs) = (&substituted.members.properties, &model.topology.inputs);
        let needed = properties
            .iter()
            .filter(|(name, property)| property.needs_value() && !inputs.contains_key(*name));
        let missing: Vec<String> = needed.map(|(name, _)| format!("`{name}`")).collect();
        if !missing.is_empty() {
            let predicate = format!(
                "needs an input of the same name for each required property: {}",
                missing.join(", ")
            );
            self.report.push(self.refusal(type_name.span(), predicate));
        }
        for (name, input) in inputs {
            if input.default.is_none() && !properties.contains_key(name) {
                let predicate =
                    format!("needs a default for `{name}`, since `{type_name}` has no property of that name");
                self.report.push(self.refusal(name.span(), predicate));
            }
        }
    }
}

fn substituted_type_name(file: &File) -> Option<&Name> {
    file.document().substitution_mappings()?.node_type.as_ref()
}
