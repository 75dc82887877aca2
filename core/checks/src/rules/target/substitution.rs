//! The target passes the properties of a substituted node to the inputs of the same names, and the two do not pair up.

use tela_tosca::orchestrator::Limit;

use super::TargetChecker;

impl TargetChecker<'_> {
    pub(super) fn check_inputs_of_implementation(&mut self) {
        let model = self.model;
        let type_name = model
            .entry()
            .document()
            .substitution_mappings()
            .and_then(|mappings| mappings.node_type.as_ref());
        let Some((type_name, substituted)) = type_name.zip(model.substituted_type()) else {
            return;
        };
        if !self.target.has(Limit::InputsNamedAsProperties) || !substituted.members.is_complete {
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
