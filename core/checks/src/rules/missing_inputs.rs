//! A required input has no value among values that are meant to be all that a deployment gets.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    let Some(values) = scope.trial.as_ref().filter(|_| scope.project.has_all_inputs) else {
        return;
    };
    // Values that cannot be read have a problem of their own.
    if !values
        .document()
        .root
        .as_ref()
        .is_some_and(|root| root.is_null() || root.as_map().is_some())
    {
        return;
    }
    for input in model.topology.inputs.values() {
        let name = input.name();
        let is_given = model
            .topology
            .trial
            .iter()
            .any(|(given, value)| given == name && !value.is_null());
        if input.is_required && input.default.is_none() && input.fixed.is_none() && !is_given {
            let message = format!("the required input `{name}` has no value");
            let help = format!(
                "give it one in `{}`, or give it a default",
                path::file_name(&values.path)
            );
            report.push(Diagnostic::warning(Rule::MissingInput, name.span(), message).help(help));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;
    use tela_tosca::project::ProjectFiles;

    use crate::rules::testing::messages;

    #[test]
    fn only_values_that_are_meant_to_be_whole_can_lack_one() {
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
        project.give_inputs("values.yaml", "cores: 2");
        assert_eq!(messages(&project), ["the required input `region` has no value"]);
        project.try_inputs("values.yaml", "cores: 2");
        assert_eq!(messages(&project), [""; 0]);
    }
}
