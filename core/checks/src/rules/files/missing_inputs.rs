//! The file that `--inputs` names has no value for a required input that has no default.
//!
//! Trial values in the designer may be incomplete, so this applies only if the values are all that a deployment gets.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    let Some(values_file) = &scope.trial else { return };
    // A file that is not a map of values is reported for that.
    let root = values_file.document().root.as_ref();
    let is_readable = root.is_some_and(|root| root.is_null() || root.as_map().is_some());
    if !scope.project.has_all_inputs || !is_readable {
        return;
    }

    for input in model.topology.inputs.values() {
        let name = input.name();
        let needs_value = input.is_required && input.default.is_none() && input.fixed.is_none();
        let has_value = model
            .topology
            .trial_values
            .iter()
            .any(|(key, value)| key == name && !value.is_null());
        if needs_value && !has_value {
            let message = format!("the required input `{name}` has no value");
            let help = format!(
                "give it one in `{}`, or give it a default",
                path::file_name(&values_file.path)
            );
            report.push(Diagnostic::warning(Rule::MissingInput, name.span(), message).help(help));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;
    use tela_tosca::project::ProjectFiles;

    use crate::testing::problem_messages;

    #[test]
    fn a_required_input_is_missing_only_from_values_that_are_meant_to_be_complete() {
        let mut project = ProjectFiles::new();
        let service = indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                cores: { type: integer }
                region: { type: string }
                zone: { type: string, default: a }
                note: { type: string, required: false }
        "};
        project.insert("main.yaml", service);
        project.set_deployment_inputs("values.yaml", "cores: 2");
        assert_eq!(problem_messages(&project), ["the required input `region` has no value"]);
        project.set_trial_values("values.yaml", "cores: 2");
        assert_eq!(problem_messages(&project), [""; 0]);
    }
}
